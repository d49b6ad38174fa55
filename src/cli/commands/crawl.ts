import { existsSync, statSync } from 'node:fs'
import type { Command } from 'commander'
import { Crawl } from '../../apps/crawl/crawl.ts'
import { openCrawlFile, outageOf } from '../../apps/crawl/database/crawl-file.ts'
import { DEFAULT_DELAY_MS, type Job, jobSchema, MAX_DELAY_MS, readJobFile } from '../../apps/crawl/job.ts'
import { recordsReportOf, refusalOfStarts, summaryOf } from '../../apps/crawl/report.ts'
import { checkShape } from '../../files/schema-faults.ts'
import { W2mError } from '../../model/errors.ts'
import { resolveSettings, type Settings } from '../../node/settings.ts'
import { reportText } from '../../render/report.ts'
import type { Database } from '../../storage/sqlite.ts'
import { harmless } from '../../usage/harmless.ts'
import { repeatable, wholeNumber } from '../arguments.ts'
import { FOLDER_NODE_DEFAULTS, folderLimits } from '../collection/folder-node.ts'
import { withCrawlNode } from '../crawl-node.ts'
import { showProgress } from '../crawl-progress.ts'
import { checkOutputs, writeReportPage } from '../results.ts'
import { addSettingsOptions, ORIGIN_SETTINGS } from '../settings-flags.ts'
import { givenSettings } from '../settings-options.ts'
import { EXIT_INTERRUPTED, stopSignal } from '../stop-signal.ts'

interface Options {
  db: string
  maxPages?: number
  depth?: number
  delay?: number
  host?: string[]
  include?: string[]
  exclude?: string[]
  sitemaps: boolean
  adapt: boolean
  pictures?: true
  render?: true
  retryErrors?: true
  report?: string
}

const SETTINGS = [
  'data',
  'listen',
  'announce',
  'bootstrap',
  'join',
  'networkKey',
  'trust',
  'relay',
  'fetch',
  ...ORIGIN_SETTINGS,
  'crawlConcurrency',
  'peerRate',
  'maxStoreBytes',
  'maxUploadBytesPerDay',
  'maxOriginBytesPerDay',
  'workers',
  'leaseDays',
  'logLevel',
] as const

export function define(command: Command): void {
  command
    .argument('<URL|JOB.yaml...>', 'Where to start: one or more addresses, or a job file.')
    .requiredOption('--db <FILE>', "The crawl's database. If it exists, the crawl is resumed.")
    .option('--max-pages <N>', 'Stops after this many pages.', wholeNumber(1))
    .option('--depth <N>', 'Follows at most this many links from a start.', wholeNumber(0))
    .option(
      '--delay <MS>',
      `Between requests to one host. Default: ${DEFAULT_DELAY_MS}.`,
      wholeNumber(0, MAX_DELAY_MS),
    )
    .option(
      '--host <NAME|any>',
      'Also follows links to this host and its subdomains. Repeatable.',
      repeatable,
    )
    .option(
      '--include <PATTERN>',
      'Follows only links that match this regular expression. Repeatable.',
      repeatable,
    )
    .option('--exclude <PATTERN>', 'Never fetches an address that matches. Repeatable.', repeatable)
    .option('--no-sitemaps', 'Leaves out the sitemaps that robots.txt names.')
    .option('--no-adapt', 'Takes links and records only, and saves no page for readers.')
    .option('--pictures', "Saves the records' pictures in the database.")
    .option('--render', "Runs each page's scripts in the system's Chromium.")
    .option('--retry-errors', 'Tries again what an earlier run listed as an error.')
    .option('--report <FILE.html>', 'Also writes the report on the records.')
  addSettingsOptions(command, SETTINGS, FOLDER_NODE_DEFAULTS).action(
    async (starts: string[], options: Options) => {
      const job = jobOf(starts, options)
      const given = givenSettings(command)
      // A crawl reaches only as it is told, but the store that it writes to is the node's.
      const { maxStoreBytes, leaseDays } = folderLimits(given)
      const settings = resolveSettings({ ...FOLDER_NODE_DEFAULTS, maxStoreBytes, leaseDays, ...given })
      checkOutputs([options.db], starts)
      const db = openCrawlFile(options.db, job, options)
      try {
        checkOutputs([options.report], [options.db, ...starts])
        const isFinished = await runCrawl(settings, given, db, job)
        const refusal = refusalOfStarts(db)
        if (refusal !== undefined)
          throw new W2mError('declined', `nothing could be fetched: ${harmless(refusal)}`)
        process.stdout.write(reportText(summaryOf(db)))
        if (options.report !== undefined) await writeReportPage(options.report, recordsReportOf(db))
        const outage = isFinished ? outageOf(db) : undefined
        if (outage !== undefined) {
          const message = `no page could be fetched: ${harmless(outage)}. The same command tries again`
          throw new W2mError('origin-unreachable', message)
        }
        if (isFinished) return
        process.stderr.write('Stopped. The same command resumes the crawl.\n')
        process.exitCode = EXIT_INTERRUPTED
      } finally {
        db.close()
      }
    },
  )
}

async function runCrawl(
  settings: Settings,
  given: Partial<Settings>,
  db: Database,
  job: Job,
): Promise<boolean> {
  const signal = stopSignal()
  return withCrawlNode(settings, given, signal, (node, inForce) => {
    const crawl = new Crawl(node, inForce, db, job)
    const { notify, stop } = showProgress(() => crawl.progress)
    return crawl.run({ signal, notify }).finally(stop)
  })
}

/** Flags win over the job file, and add to its lists. */
function jobOf(starts: string[], options: Options): Job {
  const file = starts.find(isJobFile)
  if (file !== undefined && starts.length > 1)
    throw new W2mError('bad-request', 'give one job file, or addresses, but not both')
  const job: Partial<Job> = file === undefined ? {} : readJobFile(file)
  const sources = job.sources ?? starts.map((start) => ({ start }))
  const result = checkShape(jobSchema, {
    ...job,
    sources: sources.map((source) =>
      options.render && !('json' in source) ? { ...source, render: true } : source,
    ),
    maxPages: options.maxPages ?? job.maxPages,
    depth: options.depth ?? job.depth,
    delay: options.delay ?? job.delay,
    hosts: [...(job.hosts ?? []), ...(options.host ?? [])],
    include: [...(job.include ?? []), ...(options.include ?? [])],
    exclude: [...(job.exclude ?? []), ...(options.exclude ?? [])],
    sitemaps: options.sitemaps && job.sitemaps,
    adapt: options.adapt && job.adapt,
    pictures: options.pictures ?? job.pictures,
  })
  if ('value' in result) return result.value
  const { path = [], message = '' } = result.faults[0] ?? {}
  const flag = path[0] === 'sources' ? '' : `--${path[0] === 'hosts' ? 'host' : String(path[0])}: `
  throw new W2mError('bad-request', flag + message.slice(message.indexOf(': ') + 2))
}

/** A misspelt file name must not be taken for a host. */
function isJobFile(start: string): boolean {
  if (/^https?:\/\//i.test(start)) return false
  return /\.(?:ya?ml|json)$|^[./~]/i.test(start) || (existsSync(start) && statSync(start).isFile())
}
