import { join } from 'node:path'
import { PassThrough } from 'node:stream'
import { onTestFinished } from 'vitest'
import { Crawl, type CrawlOptions } from '../../../src/apps/crawl/crawl.ts'
import { openCrawlFile } from '../../../src/apps/crawl/database/crawl-file.ts'
import { exportTable, type Format, type Table } from '../../../src/apps/crawl/database/export.ts'
import { jobSchema } from '../../../src/apps/crawl/job.ts'
import type { RunningNode } from '../../../src/node/compose.ts'
import { nodeInfo } from '../../../src/node/node-info.ts'
import { tempFolder } from '../../support/folder.ts'
import { type Route, startOrigin } from '../../support/origin.ts'

/** Every name is this machine, so a test can have many hosts. */
export const LOOPBACK_NAMES = { lookup: async () => ['127.0.0.1'] }

interface Options extends CrawlOptions {
  path?: string
  fetch?: boolean
  retryErrors?: boolean
}

/** Runs a job on a node, by default with no delay and no adapting. */
export async function crawlWith(node: RunningNode, input: object, options: Options = {}) {
  const { path = join(tempFolder(), 'crawl.db'), fetch = true } = options
  const job = jobSchema.parse({ delay: 0, adapt: false, ...input })
  const { settings } = await node.commands.run(nodeInfo, null)
  const db = openCrawlFile(path, job, options)
  const crawl = new Crawl(node.commands, { ...settings, fetch, crawlConcurrency: 8 }, db, job, node.clock)
  const isFinished = await crawl.run(options).finally(() => db.close())
  return { path, isFinished, progress: crawl.progress, rows: (table: Table) => rowsOf(path, table) }
}

export async function exportedText(path: string, table: Table, format: Format) {
  const output = new PassThrough()
  const exported = exportTable(path, table, format, output).finally(() => output.end())
  return (await Promise.all([output.toArray(), exported]))[0].join('')
}

export async function rowsOf(path: string, table: Table) {
  const lines = (await exportedText(path, table, 'jsonl')).split('\n')
  return lines.filter(Boolean).map((line) => JSON.parse(line))
}

/** An origin that stops with the test. */
export async function site(routes: Record<string, Route>) {
  const origin = await startOrigin(routes)
  onTestFinished(() => origin.stop())
  return {
    ...origin,
    paths: () => origin.requests.map(({ url }) => url).filter((url) => url !== '/robots.txt'),
  }
}

export const linking = (...hrefs: string[]) =>
  hrefs.map((href) => `<a href="${href}">to ${href}</a>`).join(' ')
export const redirect = (location: string, status = 302) => ({ status, headers: { location } })
export const pathOf = ({ url }: { url: string }) => url.replace(/^http:\/\/[^/]+/, '')
