import { statSync } from 'node:fs'
import { W2mError } from '../../model/errors.ts'
import { isSqliteFile } from '../../storage/sqlite.ts'
import { readEdgeList } from './edge-list.ts'
import { GraphBuilder } from './graph.ts'
import type { ReadWeb } from './web.ts'

/** Streams a crawl's addresses, then its links. The crawl's own layer knows its file. */
export type CrawlReader = (
  path: string,
  take: { page(id: number, url: string, fetched: boolean): void; link(fromId: number, toId: number): void },
) => void

/** Reads a crawl database or an edge list. The result has one page or more. */
export async function readWeb(path: string, readLinkGraph: CrawlReader): Promise<ReadWeb> {
  const isCrawl = statSync(path, { throwIfNoEntry: false })?.isFile() && isSqliteFile(path)
  const web = isCrawl ? readCrawl(path, readLinkGraph) : await readEdgeList(path)
  if (web.names.length > 0) return web
  const cause = isCrawl ? 'the crawl has fetched no page' : 'it holds no link; give one "from to" pair a line'
  throw new W2mError('bad-file', `${path}: ${cause}`)
}

/** The links of a page that was not fetched are unknown, and it would pass for a dead end. So it is left out. */
function readCrawl(path: string, readLinkGraph: CrawlReader): ReadWeb {
  const names: string[] = []
  const numbers = new Map<number, number>()
  const builder = new GraphBuilder()
  let unfetched = 0
  readLinkGraph(path, {
    page(id, url, fetched) {
      if (fetched) numbers.set(id, names.push(url) - 1)
      else unfetched++
    },
    link(fromId, toId) {
      const [from, to] = [numbers.get(fromId), numbers.get(toId)]
      if (from !== undefined && to !== undefined) builder.add(from, to)
    },
  })
  const graph = builder.build(names.length)
  const notes =
    unfetched === 0 ? [] : [`Addresses that the crawl met but did not fetch are left out: ${unfetched}.`]
  return { names, graph, selfLinks: builder.selfLinks, repeatedLinks: builder.repeatedLinks, notes }
}
