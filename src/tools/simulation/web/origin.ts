import { once } from 'node:events'
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { promisify } from 'node:util'
import { gzip } from 'node:zlib'
import { convertTask } from '../../../ingest/pipeline.ts'
import { W2mError } from '../../../model/errors.ts'
import { type PageUrl, parsePageUrl } from '../../../model/page-url.ts'
import { contentsOf, readingOrder } from '../../../model/snapshot/contents.ts'
import type { BlockId, SnapshotId } from '../../../model/snapshot/ids.ts'
import type { Workers } from '../../../workers/workers.ts'
import type { OriginPlan } from '../scenario/setup.ts'
import type { SourcePage } from './generated-pages.ts'

const CONTENT_TYPE = 'text/html'
const INDEX_PATH = '/list-of-all-pages'

/** A page at one time, with what an honest node makes of it. Every read is checked against that. */
export interface Edition {
  snapshot: SnapshotId
  rowIds: BlockId[]
  /** Each block's HTML, in reading order. */
  blocks: Map<BlockId, string>
  gzipped: Buffer
}

export interface OriginPage {
  url: PageUrl
  source: Buffer
  /** The oldest first. */
  editions: Edition[]
  /** How many requests for it the origin has had, and how many of them wait for their answer. */
  requests: number
  waiting: number
}

/** The site that the nodes read, on loopback. It counts its requests, and can change and fail. */
export class Origin {
  /** By address. The order is that of popularity. */
  readonly pages = new Map<string, OriginPage>()
  /** With those for `robots.txt`, and for links that lead to no page. */
  requests = 0
  isOn = true
  readonly #server: Server = createServer((request, response) => this.#answer(request, response))
  #url = ''

  constructor(
    private readonly plan: OriginPlan,
    private readonly workers: Workers,
  ) {}

  /** Leaves out pages that have nothing to read, such as bot checks, which a node would not serve. */
  async start(sources: SourcePage[], signal: AbortSignal): Promise<void> {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening')
    this.#url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`
    const pages = sources.map(async ({ path, body }) => {
      const url = parsePageUrl(this.#url + path)
      const edition = await this.#makeEdition(url, body, signal)
      return edition && { url, source: body, editions: [edition], requests: 0, waiting: 0 }
    })
    for (const page of await Promise.all(pages)) if (page) this.pages.set(page.url, page)
    if (this.pages.size === 0)
      throw new W2mError('bad-file', "none of the origin's pages has anything to read")
  }

  /** A page that links to all the others, for a collection to start at. */
  get indexUrl(): string {
    return this.#url + INDEX_PATH
  }

  /** Adds a line to every page, at one moment. */
  async change(signal: AbortSignal): Promise<void> {
    const pages = [...this.pages.values()]
    const editions = await Promise.all(
      pages.map(({ url, source, editions }) => {
        const line = Buffer.from(`<p>This is edition ${editions.length + 1} of the page.</p>`)
        return this.#makeEdition(url, Buffer.concat([source, line]), signal)
      }),
    )
    for (const [index, edition] of editions.entries()) if (edition) pages[index]?.editions.push(edition)
  }

  stop(): void {
    this.#server.close()
    this.#server.closeAllConnections()
  }

  async #makeEdition(url: PageUrl, body: Buffer, signal: AbortSignal): Promise<Edition | undefined> {
    const input = { bytes: body, url, contentType: CONTENT_TYPE }
    const { snapshot, notice, follow } = await this.workers.run(convertTask, input, { signal })
    if (notice !== undefined || follow !== undefined) return undefined
    const bodies = new Map(snapshot.rows.map(({ id, body }) => [id, Buffer.from(body).toString()]))
    return {
      snapshot: snapshot.id,
      rowIds: [...bodies.keys()],
      blocks: new Map(readingOrder(contentsOf(snapshot)).map(({ id }) => [id, bodies.get(id) as string])),
      gzipped: await promisify(gzip)(body),
    }
  }

  #answer(request: IncomingMessage, response: ServerResponse): void {
    // It keeps its port while it is off, so that no other program can come to answer there.
    if (!this.isOn) return void request.socket.destroy()
    this.requests++
    if (request.url === INDEX_PATH) {
      const items = [...this.pages.keys()].map(
        (url, at) => `<li><a href="${url.replaceAll('&', '&amp;')}">Page ${at + 1}</a>`,
      )
      response.writeHead(200, { 'Content-Type': CONTENT_TYPE })
      return void response.end(`<title>All pages</title><h1>All pages</h1><ul>${items.join('')}</ul>`)
    }
    const page = this.pages.get(this.#url + request.url)
    if (page === undefined) return void response.writeHead(404).end()
    page.requests++
    page.waiting++
    const timer = setTimeout(() => {
      const { snapshot, gzipped } = page.editions.at(-1) as Edition
      const isUnchanged = request.headers['if-none-match'] === `"${snapshot}"`
      response.writeHead(isUnchanged ? 304 : 200, {
        'Content-Type': CONTENT_TYPE,
        'Content-Encoding': 'gzip',
        'Cache-Control': `max-age=${Math.round(this.plan.freshFor / 1000)}`,
        ETag: `"${snapshot}"`,
      })
      response.end(isUnchanged ? undefined : gzipped)
    }, this.plan.delay)
    response.on('close', () => {
      clearTimeout(timer)
      page.waiting--
    })
  }
}
