import { Argument, type Command, Option } from 'commander'
import { readCrawl } from '../../apps/crawl/database/database.ts'
import { exportTable, type Format, TABLES, type Table } from '../../apps/crawl/database/export.ts'
import { recordsReportOf } from '../../apps/crawl/report.ts'
import { W2mError } from '../../model/errors.ts'
import { checkOutputs, writeReportPage } from '../results.ts'

export function define(command: Command): void {
  command
    .addArgument(new Argument('[TABLE]', 'What to write to standard output.').choices(TABLES))
    .requiredOption('--db <FILE>', "The crawl's database.")
    .addOption(
      new Option('--format <FORMAT>', 'CSV for a spreadsheet, or JSON Lines.')
        .choices(['csv', 'jsonl'])
        .default('csv'),
    )
    .option(
      '--report <FILE.html>',
      'Writes counts and price distributions by category and shop, as one page.',
    )
    .action(
      async (
        table: Table | undefined,
        { db, format, report }: { db: string; format: Format; report?: string },
      ) => {
        if (table === undefined && report === undefined)
          throw new W2mError('bad-request', `name a table (${TABLES.join(', ')}), or give --report`)
        checkOutputs([report], [db])
        if (report !== undefined) await writeReportPage(report, readCrawl(db, recordsReportOf))
        if (table !== undefined) await exportTable(db, table, format, process.stdout)
      },
    )
}
