import type { IncomingMessage, ServerResponse } from 'node:http'
import { LRUCache } from 'lru-cache'
import type { Clock } from '../model/clock.ts'
import type { Counter, Meter } from '../usage/meter.ts'
import { type Answer, cacheFields, type Fields, type Prepared, prepare, sendPrepared } from './answer.ts'
import { chooseEncoding, type Encoding } from './encoding.ts'
import { signalOf } from './handler.ts'

export const MAX_CACHE_BYTES = 16_000_000
const MAX_ENTRY_BYTES = 1_000_000
/** An estimate of the objects and headers around one body. */
const ENTRY_OVERHEAD_BYTES = 1500

/** After this a page is asked for again, however fresh: that renews its lease, and finds a newer record. */
const MAX_KEEP_MS = 10 * 60_000

export interface CacheableAnswer extends Answer {
  /** What `drop` knows it by: the URL of its page. */
  subject?: string | undefined
  /** False once a newer version of its page is known. It is asked at every hit. */
  isCurrent?: (() => boolean) | undefined
  /** What the reader would have had to fetch in its place, for the count of bytes saved. */
  sourceBytes?: number | undefined
}

/** Renders an answer. The signal aborts once every client that waits for it has left. */
export type Render = (signal: AbortSignal, encoding: Encoding) => Promise<CacheableAnswer>

interface Entry {
  prepared: Prepared
  subject: string | undefined
  isCurrent: () => boolean
  savedBytes: number
  /** An entry from the future was made before the clock was set back, and has no known age. */
  renderedAt: number
  keepUntil: number
  /** The headers of a hit. They hold the time left, so they are made again once a second. */
  fields: Fields
  fieldsUntil: number
}

interface PendingRender {
  entry: Promise<Entry>
  waiting: number
  controller: AbortController
}

/**
 * Rendered, compressed responses, in bounded memory. A key is any text that decides the answer, such as
 * the raw request URL; the content coding is added here.
 *
 * @example if (!cache.send(request, response, key)) await cache.answer(request, response, key, render)
 */
export class ResponseCache {
  readonly #hits: Counter
  readonly #saved: Counter
  readonly #pending = new Map<string, PendingRender>()
  readonly #entries: LRUCache<string, Entry>

  constructor(
    private readonly clock: Clock,
    meter: Meter,
    maxBytes = MAX_CACHE_BYTES,
  ) {
    this.#hits = meter.counter(
      'response_cache_hits',
      'Requests answered from the cache of rendered responses',
    )
    this.#saved = meter.counter('bytes_saved', 'Bytes of originals, less the bytes that readers got for them')
    const maxSize = Math.max(1, Math.min(maxBytes, MAX_CACHE_BYTES))
    this.#entries = new LRUCache({
      maxSize,
      maxEntrySize: Math.min(MAX_ENTRY_BYTES, maxSize),
      sizeCalculation: ({ prepared, subject = '' }, key) =>
        prepared.body.length + 2 * key.length + subject.length + ENTRY_OVERHEAD_BYTES,
    })
  }

  /** Sends the answer if it is here and fresh. This is the hot path: it parses and awaits nothing. */
  send(request: IncomingMessage, response: ServerResponse, key: string): boolean {
    const entry = this.#entries.get(chooseEncoding(request.headers['accept-encoding']) + key)
    const now = this.clock.now()
    if (entry === undefined || now >= entry.keepUntil || now < entry.renderedAt || !entry.isCurrent())
      return false
    if (now >= entry.fieldsUntil) {
      entry.fields = [...entry.prepared.fields, ...cacheFields(entry.prepared, now, 'rendered')]
      entry.fieldsUntil = now + 1000
    }
    this.#hits.add()
    this.#write(request, response, entry, entry.fields)
    return true
  }

  /**
   * Renders an answer, sends it, and keeps it if it has a `freshUntil`. Clients that ask for one key
   * meanwhile get the same answer, so never pass a personal exchange through here.
   */
  async answer(
    request: IncomingMessage,
    response: ServerResponse,
    key: string,
    render: Render,
  ): Promise<void> {
    const encoding = chooseEncoding(request.headers['accept-encoding'])
    const codedKey = encoding + key
    const shared = this.#pending.get(codedKey)
    const pending = shared ?? this.#start(codedKey, render, encoding)
    pending.waiting++
    signalOf(response).addEventListener('abort', () => {
      if (--pending.waiting > 0) return
      if (this.#pending.get(codedKey) === pending) this.#pending.delete(codedKey)
      pending.controller.abort()
    })
    const entry = await pending.entry
    // This client may have come after the newer version did.
    if (shared && !entry.isCurrent()) return this.answer(request, response, key, render)
    const { prepared } = entry
    this.#write(request, response, entry, [...prepared.fields, ...cacheFields(prepared, this.clock.now())])
  }

  /** Forgets the answers about one subject; without one, all. */
  drop(subject?: string): void {
    const keys = [...this.#entries].filter(([, entry]) => subject === undefined || entry.subject === subject)
    for (const [key] of keys) this.#entries.delete(key)
  }

  #start(key: string, render: Render, encoding: Encoding): PendingRender {
    const controller = new AbortController()
    const entry = this.#prepareEntry(key, render(controller.signal, encoding), encoding).finally(() => {
      if (this.#pending.get(key) === pending) this.#pending.delete(key)
    })
    const pending = { entry, waiting: 0, controller }
    this.#pending.set(key, pending)
    return pending
  }

  async #prepareEntry(key: string, rendering: Promise<CacheableAnswer>, encoding: Encoding): Promise<Entry> {
    const { subject, isCurrent = () => true, sourceBytes = 0, ...answer } = await rendering
    const prepared = await prepare(answer, encoding)
    const now = this.clock.now()
    const keepUntil = Math.min(answer.freshUntil ?? 0, now + MAX_KEEP_MS)
    const savedBytes = sourceBytes - prepared.body.length
    const entry = {
      prepared,
      subject,
      isCurrent,
      savedBytes,
      renderedAt: now,
      keepUntil,
      fields: [],
      fieldsUntil: 0,
    }
    if (keepUntil > now) this.#entries.set(key, entry)
    else this.#entries.delete(key)
    return entry
  }

  #write(request: IncomingMessage, response: ServerResponse, entry: Entry, fields: Fields): void {
    if (sendPrepared(request, response, entry.prepared, fields) > 0) this.#saved.add(entry.savedBytes)
  }
}
