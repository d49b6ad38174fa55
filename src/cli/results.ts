import { accessSync, constants, statSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import type { Command } from 'commander'
import { fileError } from '../files/user-text.ts'
import { W2mError } from '../model/errors.ts'
import { type Report, reportText } from '../render/report.ts'

export interface ReportOptions {
  json?: boolean
  report?: string
}

export function addReportOptions(command: Command): Command {
  return command
    .option('--json', 'Prints the results as JSON instead of tables.')
    .option('--report <FILE.html>', 'Also writes one self-contained page with charts.')
}

/** Refuses, before any long work, an output that cannot be written or that would replace an input. */
export function checkOutputs(outputs: Array<string | undefined>, inputs: Array<string | undefined>): void {
  const read = inputs.map(identityOf)
  for (const path of outputs) {
    if (path === undefined) continue
    const identity = identityOf(path)
    if (identity !== undefined && read.includes(identity)) {
      throw new W2mError(
        'bad-request',
        `${path} is being read, so it cannot be written too; give another name`,
      )
    }
    try {
      accessSync(dirname(path), constants.W_OK)
    } catch (error) {
      throw fileError(path, error)
    }
  }
}

/** Prints `results` or the report's tables, and writes the report's page if that was asked for. */
export async function writeResults(options: ReportOptions, results: unknown, report: Report): Promise<void> {
  process.stdout.write(options.json ? `${JSON.stringify(results)}\n` : reportText(report))
  if (options.report !== undefined) await writeReportPage(options.report, report)
}

export async function writeReportPage(path: string, report: Report): Promise<void> {
  // The chart library is slow to load.
  const page = (await import('../render/report-page.ts')).reportPage(report)
  try {
    writeFileSync(path, page)
  } catch (error) {
    throw fileError(path, error)
  }
}

function identityOf(path: string | undefined): string | undefined {
  const stats = path === undefined ? undefined : statSync(path, { throwIfNoEntry: false })
  return stats && `${stats.dev}:${stats.ino}`
}
