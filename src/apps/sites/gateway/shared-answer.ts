import { promisify } from 'node:util'
import { gunzip } from 'node:zlib'
import { LRUCache } from 'lru-cache'
import { HTML_TYPE, prepare } from '../../../http/answer.ts'
import { chooseEncoding, type Encoding } from '../../../http/encoding.ts'
import type { Clock } from '../../../model/clock.ts'
import { contentsOf } from '../../../model/snapshot/contents.ts'
import type { Snapshot } from '../../../model/snapshot/snapshot.ts'
import { SingleFlight } from '../../../model/waiting.ts'
import type { OriginHeaders } from '../../../origin/headers.ts'
import { MAX_FILE_BYTES } from '../../../origin/limits.ts'
import type { Counter, Meter } from '../../../usage/meter.ts'
import { type PageNotes, readNotes } from '../adapt/page-notes.ts'
import type { StoredResult, Use } from '../cache/site-cache.ts'
import { ageOf } from '../cache/stored-answer.ts'
import { composeScreen } from '../screen/compose-screen.ts'
import type { Site } from '../site-file/site.ts'
import type { Exchange } from './exchange.ts'
import { headersForVisitor, mustUnzip, ofChangedBody, privately } from './headers.ts'
import { leadOnward, pageHeaders } from './page-headers.ts'
import { type Reply, sendReply } from './reply.ts'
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
  readonly #rendering = new SingleFlight<RenderedScreen>()
  readonly #hits: Counter
  readonly #saved: Counter

  constructor(
    private readonly site: Site,
    private readonly work: SiteWork,
    private readonly screens: RenderedScreens,
    meter: Meter,
    private readonly clock: Clock,
  ) {
    this.#hits = meter.counter(
      'response_cache_hits',
      'Requests answered from the cache of rendered responses',
    )
    this.#saved = meter.counter('bytes_saved', 'Bytes of originals, less the bytes that readers got for them')
  }

  /** Gives the reply that it sent, which `sendAgain` takes. */
  async send(exchange: Exchange, result: StoredResult): Promise<Reply> {
    const { stored, use, personal } = result
    const { content } = stored
    const reply =
      content.kind === 'page'
        ? await this.#page(exchange, result, content.snapshot)
        : await fileReply(exchange, personal ?? stored.headers, stored.status, content)
    if (personal) reply.headers = privately(reply.headers)
    if (content.kind !== 'file') reply.sourceBytes = exchange.blockId === undefined ? stored.sourceBytes : 0
    const isNew = use === 'fetched' || use === 'validated'
    this.#write(exchange, reply, use, isNew ? undefined : ageOf(stored, this.clock.now()))
    return reply
  }

  sendAgain(exchange: Pick<Exchange, 'request' | 'response'>, reply: Reply, ageMs: number): void {
    this.#write(exchange, reply, 'hit', ageMs)
  }

  #write(exchange: Pick<Exchange, 'request' | 'response'>, reply: Reply, use: Use, ageMs?: number): void {
    reply.headers['cache-status'] = CACHE_STATUS[use]
    if (ageMs !== undefined) reply.headers.age = String(Math.floor(ageMs / 1000))
    if (use === 'hit' || use === 'peer') this.#hits.add()
    const sentBytes = sendReply(exchange, reply)
    if (sentBytes > 0 && reply.sourceBytes !== undefined) this.#saved.add(reply.sourceBytes - sentBytes)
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
      this.screens.get(key) ??
      (await this.#rendering.join(key, async () => {
        const screen = await this.#render(exchange, snapshot, isStale, encoding)
        this.screens.set(key, screen)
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
      ...{ site: this.site, entrance, url, contents, notes, blockId, isStale },
      read: async (ids) => ids.map((id) => bodies.get(id) as Uint8Array),
    })
    const html = await this.work.screen(screen)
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

function capitalized(name: string): string {
  return name.replace(/\b[a-z]/g, (letter) => letter.toUpperCase())
}
