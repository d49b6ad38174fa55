import { createWriteStream } from 'node:fs'
import { basename } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { type Command, Option } from 'commander'
import { csvHeader, csvLines } from '../../apps/crawl/database/csv.ts'
import { readLinkGraph } from '../../apps/crawl/database/link-graph.ts'
import { fileError } from '../../files/user-text.ts'
import { analyse, type VertexRow } from '../../tools/graph/analysis.ts'
import { graphReport } from '../../tools/graph/graph-report.ts'
import { readWeb } from '../../tools/graph/read-web.ts'
import { wholeNumber } from '../arguments.ts'
import { addReportOptions, checkOutputs, type ReportOptions, writeResults } from '../results.ts'

interface Options extends ReportOptions {
  by: 'pages' | 'hosts'
  compare?: string
  table?: string
  seed: number
}

const TABLE_COLUMNS = ['name', 'inDegree', 'outDegree', 'bowTie', 'community'] as const
const ROWS_AT_A_TIME = 1000

export function define(command: Command): void {
  addReportOptions(command)
    .argument('<FILE>', 'A crawl database, or an edge list with one "from to" pair a line.')
    .addOption(
      new Option('--by <WHAT>', 'Whose links are analysed.').choices(['pages', 'hosts']).default('pages'),
    )
    .option('--compare <FILE>', 'A second crawl of the same web: estimates its size from their overlap.')
    .option('--table <FILE.csv>', "Writes each page's or host's degrees, bow-tie part and community.")
    .option('--seed <N>', 'Seeds sampling and the search for communities.', wholeNumber(0, 2 ** 32 - 1), 1)
    .action(run)
}

async function run(file: string, options: Options): Promise<void> {
  checkOutputs([options.report, options.table], [file, options.compare])
  const second =
    options.compare === undefined ? undefined : (await readWeb(options.compare, readLinkGraph)).names
  const { analysis, rows } = analyse(await readWeb(file, readLinkGraph), { ...options, compare: second })
  // The tables begin with the notes, but few look for them in JSON.
  if (options.json) for (const note of analysis.notes) process.stderr.write(`w2m-node: ${note}\n`)
  await writeResults(options, analysis, graphReport(basename(file), analysis))
  if (options.table !== undefined) await writeTable(options.table, rows)
}

async function writeTable(path: string, rows: Iterable<VertexRow>): Promise<void> {
  await pipeline(tableText(rows), createWriteStream(path)).catch((error) => {
    throw fileError(path, error)
  })
}

function* tableText(rows: Iterable<VertexRow>): Generator<string> {
  yield csvHeader([...TABLE_COLUMNS])
  const batch: unknown[][] = []
  for (const row of rows) {
    if (batch.push(TABLE_COLUMNS.map((column) => row[column])) === ROWS_AT_A_TIME)
      yield csvLines(batch.splice(0))
  }
  yield csvLines(batch)
}
