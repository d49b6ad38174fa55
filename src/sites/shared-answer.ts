import { promisify } from 'node:util'
import { gunzip } from 'node:zlib'
import fresh from 'fresh'
import { LRUCache } from 'lru-cache'
import parseRange from 'range-parser'
import type { Clock } from '../model/clock.ts'
import { contentsOf } from '../model/contents.ts'
import type { Snapshot } from '../model/snapshot.ts'
import { Flights } from '../model/waiting.ts'
import type { OriginHeaders } from '../origin/headers.ts'
import { MAX_FILE_BYTES } from '../origin/limits.ts'
import { HTML_TYPE, prepare } from '../serve/answer.ts'
import { chooseEncoding, type Encoding } from '../serve/encoding.ts'
import type { Counter, Meter } from '../usage/meter.ts'
import type { StoredResult, Use } from './cache/site-cache.ts'
import { ageOf } from './cache/stored-answer.ts'
import { composeScreen } from './compose-screen.ts'
import type { Exchange } from './exchange.ts'
import {
  headersForVisitor,
  mustUnzip,
  ofChangedBody,
  privately,
  type ResponseHeaders,
  withLengthLast,
} from './headers.ts'
import { leadOnward, pageHeaders } from './page-headers.ts'
import { type PageNotes, readNotes } from './page-notes.ts'
import type { Site } from './site.ts'
import type { SiteWork } from './site-work.ts'

const MAX_SCREENS_BYTES = 16_000_000
const SCREEN_OVERHEAD_BYTES = 1000

/** For `Cache-Status`: RFC 9211. */
const CACHE_STATUS: Record<Use, string> = {
  hit: 'w2m; hit; detail=memory',
  peer: 'w2m; fwd=uri-miss; detail=peer',
  fetched: 'w2m; fwd=uri-miss; detail=origin',
  validated: 'w2m; fwd=stale; fwd-status=304; detail=origin',
  failed: 'w2m; fwd=stale; detail=memory',
}

interface Reply {
  status: number
  headers: ResponseHeaders
  body: Uint8Array
}

interface RenderedScreen {
  body: Uint8Array
  etag: string
  notes: PageNotes
}

/** Screens as they are sent. A key names all that decides one, so none is ever out of date. */
export type RenderedScreens = LRUCache<string, RenderedScreen>

export function createRenderedScreens(): RenderedScreens {
  return new LRUCache({
    maxSize: MAX_SCREENS_BYTES,
    sizeCalculation: ({ body }, key) => body.length + 2 * key.length + SCREEN_OVERHEAD_BYTES,
  })
}

/** Gives stored answers to visitors, each under the visitor's own domain, coding, conditions and range. */
export class SharedAnswers {
  readonly #site: Site
  readonly #work: SiteWork
  readonly #clock: Clock
  readonly #screens: RenderedScreens
  readonly #rendering = new Flights<RenderedScreen>()
  readonly #hits: Counter
  readonly #saved: Counter

  constructor(parts: { screens: RenderedScreens; clock: Clock; meter: Meter }, site: Site, work: SiteWork) {
    this.#site = site
    this.#work = work
    this.#clock = parts.clock
    this.#screens = parts.screens
    this.#hits = parts.meter.counter(
      'response_cache_hits',
      'Requests answered from the cache of rendered responses',
    )
    this.#saved = parts.meter.counter(
      'bytes_saved',
      'Bytes of originals, less the bytes that readers got for them',
    )
  }

  async send(exchange: Exchange, result: StoredResult): Promise<void> {
    const { stored, use, personal } = result
    const { content } = stored
    const reply =
      content.kind === 'page'
        ? await this.#page(exchange, result, content.snapshot)
        : await fileReply(exchange, personal ?? stored.headers, stored.status, content)
    const headers = personal ? privately(reply.headers) : reply.headers
    headers['cache-status'] = CACHE_STATUS[use]
    if (use !== 'fetched' && use !== 'validated') {
      headers.age = String(Math.floor(ageOf(stored, this.#clock.now()) / 1000))
    }
    if (use === 'hit' || use === 'peer') this.#hits.add()
    const sentBytes = sendReply(exchange, { ...reply, headers })
    if (sentBytes > 0 && content.kind !== 'file') {
      this.#saved.add((exchange.blockId === undefined ? stored.sourceBytes : 0) - sentBytes)
    }
  }

  async #page(
    exchange: Exchange,
    { stored, use, personal }: StoredResult,
    snapshot: Snapshot,
  ): Promise<Reply> {
    const { request, url, blockId, addresses } = exchange
    const encoding = chooseEncoding(request.headers['accept-encoding'])
    const isStale = use === 'failed'
    const key = `${addresses.key} ${snapshot.id} ${blockId} ${isStale} ${encoding} ${url}`
    const { body, etag, notes } =
      this.#screens.get(key) ??
      (await this.#rendering.join(key, async () => {
        const screen = await this.#render(exchange, snapshot, isStale, encoding)
        this.#screens.set(key, screen)
        return screen
      }))
    const headers = pageHeaders(headersForVisitor({ url, headers: personal ?? stored.headers }, exchange))
    // A browser that has logged in must not show what it kept from before.
    headers.vary = [...new Set([...stored.vary, 'cookie', 'accept-encoding'])].map(capitalized).join(', ')
    const page = leadOnward({ status: stored.status, headers }, notes, exchange)
    if (page.status !== stored.status) return { ...page, body: new Uint8Array() }
    page.headers['content-type'] = HTML_TYPE
    page.headers['x-content-type-options'] = 'nosniff'
    page.headers.etag = etag
    if (encoding !== 'identity') page.headers['content-encoding'] = encoding
    return { ...page, body }
  }

  async #render(
    { url, blockId, addresses: { entrance } }: Exchange,
    snapshot: Snapshot,
    isStale: boolean,
    encoding: Encoding,
  ): Promise<RenderedScreen> {
    const contents = contentsOf(snapshot)
    const notes = readNotes(contents.head)
    const bodies = new Map(snapshot.rows.map(({ id, body }) => [id, body]))
    const screen = await composeScreen({
      ...{ site: this.#site, entrance, url, contents, notes, blockId, isStale },
      read: async (ids) => ids.map((id) => bodies.get(id) as Uint8Array),
    })
    const html = await this.#work.screen(screen, {})
    const { body, etag } = await prepare({ contentType: HTML_TYPE, body: html }, encoding)
    return { body, etag, notes: { location: notes.location, waitSeconds: notes.waitSeconds } }
  }
}

/** A picture has a `mediaType`, and is no longer the origin's bytes. */
async function fileReply(
  exchange: Exchange,
  stored: OriginHeaders,
  status: number,
  { body, mediaType }: { body: Uint8Array; mediaType?: string },
): Promise<Reply> {
  const unzips = mediaType === undefined && body.length > 0 && mustUnzip(stored, exchange.request.headers)
  const isChanged = unzips || mediaType !== undefined
  const headers = headersForVisitor(
    { url: exchange.url, headers: isChanged ? ofChangedBody(stored) : stored },
    exchange,
  )
  if (mediaType !== undefined) headers['content-type'] = mediaType
  const reply = { status, headers, body }
  if (unzips) reply.body = await promisify(gunzip)(body, { maxOutputLength: MAX_FILE_BYTES })
  return reply
}

/** Answers the visitor's conditions and range from what is stored: RFC 9111 section 4.3.2. Gives the bytes sent. */
function sendReply({ request, response }: Exchange, whole: Reply): number {
  const { 'if-none-match': noneMatch, 'if-modified-since': modifiedSince } = request.headers
  const conditions = {
    'if-none-match': noneMatch,
    'if-modified-since': noneMatch ? undefined : modifiedSince,
  }
  if (whole.status === 200 && fresh(conditions, whole.headers)) {
    const { 'content-length': _, ...headers } = whole.headers
    response.writeHead(304, headers).end()
    return 0
  }
  const { status, headers, body } = partOf(whole, request.headers)
  if (status !== 204) headers['content-length'] = String(body.length)
  response.writeHead(status, withLengthLast(headers)).end(body)
  return request.method === 'HEAD' ? 0 : body.length
}

/** One range of a file that has the origin's own bytes. For any other request the whole is a right answer too. */
function partOf(whole: Reply, { range, 'if-range': ifRange }: OriginHeaders): Reply {
  const { status, headers, body } = whole
  // Only the origin's own bytes have kept their length.
  const isDivisible = 'content-length' in headers && !('content-encoding' in headers)
  if (range === undefined || status !== 200 || !isDivisible) return whole
  const isSame = ifRange === headers['last-modified'] || (ifRange === headers.etag && ifRange?.[0] === '"')
  const ranges = ifRange === undefined || isSame ? parseRange(body.length, range, { combine: true }) : -2
  if (ranges === -1) {
    return { status: 416, headers: { 'content-range': `bytes */${body.length}` }, body: new Uint8Array() }
  }
  const [part, more] = ranges === -2 || ranges.type !== 'bytes' ? [] : ranges
  if (part === undefined || more !== undefined) return whole
  return {
    status: 206,
    headers: { ...headers, 'content-range': `bytes ${part.start}-${part.end}/${body.length}` },
    body: body.subarray(part.start, part.end + 1),
  }
}

function capitalized(name: string): string {
  return name.replace(/\b[a-z]/g, (letter) => letter.toUpperCase())
}
