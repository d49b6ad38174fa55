import { Readable } from 'node:stream'
import { LRUCache } from 'lru-cache'
import { PACKAGE_VERSION } from '../files/package-version.ts'
import { type Clock, steadyClock } from '../model/clock.ts'
import { hasCode } from '../model/errors.ts'
import { freshnessOf, revalidatedFreshnessOf, throughRoute } from '../model/freshness.ts'
import { mediaTypeOf } from '../model/media-type.ts'
import { type PageUrl, parsePageUrl } from '../model/page-url.ts'
import { unlessAborted } from '../model/waiting.ts'
import type { Meter } from '../usage/meter.ts'
import { type Lookup, lookUpInSystem } from './address-guard.ts'
import { ACCEPT_ENCODING, decodeBody, tooLarge } from './body.ts'
import { Connections, type ReachSettings } from './connections.ts'
import { errorForStatus, timeoutError, transportError } from './faults.ts'
import { foldHeaders, retryAfterOf } from './headers.ts'
import { MAX_FILE_BYTES, MAX_PAGE_BYTES } from './limits.ts'
import { ProxySettings } from './proxy/settings.ts'
import { type Answer, followRedirects, type HopAnswer, type Request } from './redirects.ts'
import {
  FETCH_TIMEOUT_SECONDS,
  type Fetched,
  type GetOptions,
  type Opened,
  type OpenOptions,
  type RequestHeaders,
} from './request.ts'
import { parseRobots, ROBOT_NAME, type Robots } from './robots.ts'
import { sniff } from './sniff.ts'
import { neverReachedOrigin, Uplink } from './uplink.ts'

export type { Fetched, GetOptions, Lookup, Opened, OpenOptions, Robots }
export { decodeBody, errorForStatus }

export const USER_AGENT = `Mozilla/5.0 (compatible; ${ROBOT_NAME}/${PACKAGE_VERSION})`
const ACCEPT_PAGES = 'text/html,application/xhtml+xml,*/*;q=0.8'

const ROBOTS_KEPT_MS = 3600_000
const ROBOTS_CACHE_BYTES = 8_000_000
const MAX_HOSTS_REMEMBERED = 10_000

export interface OriginSettings extends ReachSettings {
  fetchTimeoutSeconds?: number
}

/** All outgoing HTTP. Any status is an answer: only refusals, limits and faults of the transport throw. */
export class Origins {
  readonly uplink = new Uplink((origin) => this.reaches(origin))
  readonly #meter: Meter
  readonly #clock: Clock
  /** For pauses and cached robots.txt files, which must end on time even if the clock is set back. */
  readonly #steady: Clock
  readonly #connections: Connections
  readonly #timeoutSeconds: number
  readonly #requests: { add(): void }
  readonly #rests = new LRUCache<string, number>({ max: MAX_HOSTS_REMEMBERED })
  readonly #robots: LRUCache<string, Robots>

  /** `env` names the proxies. A caller with a `lookup` of its own has names that the system's proxy would not know. */
  constructor(
    parts: { meter: Meter; clock: Clock; lookup?: Lookup | undefined; env?: NodeJS.ProcessEnv },
    settings: OriginSettings,
  ) {
    this.#meter = parts.meter
    this.#clock = parts.clock
    this.#steady = steadyClock(parts.clock)
    this.#timeoutSeconds = settings.fetchTimeoutSeconds ?? FETCH_TIMEOUT_SECONDS
    const proxies = new ProxySettings(parts.env ?? (parts.lookup || !settings.fetch ? {} : process.env))
    this.#connections = new Connections(
      parts.lookup ?? lookUpInSystem,
      proxies,
      settings,
      this.#timeoutSeconds * 1000,
    )
    this.#requests = parts.meter.counter('origin_requests', 'Requests sent to origins')
    this.#robots = new LRUCache({
      maxSize: ROBOTS_CACHE_BYTES,
      sizeCalculation: ({ bytes }) => bytes + ROBOTS_CACHE_BYTES / MAX_HOSTS_REMEMBERED,
      ttl: ROBOTS_KEPT_MS,
      ttlResolution: 0,
      perf: this.#steady,
      // Callers share this fetch, so one that aborts must not end it for the others.
      ignoreFetchAbort: true,
      fetchMethod: (origin) => this.#fetchRobots(origin),
    })
  }

  /** Throws `refused-host` for a host that `--allow-host` or `--deny-host` rules out. */
  checkHost(url: string): void {
    this.#connections.checkHost(new URL(url))
  }

  /** Whether `--deny-host` names this host. */
  denies(url: string): boolean {
    return this.#connections.denies(url)
  }

  /** Until when the host asked to be left alone, by `Retry-After` on a 429 or 503. Otherwise 0. */
  restUntil(url: string): number {
    const leftMs = (this.#rests.get(new URL(url).host) ?? 0) - this.#steady.now()
    return leftMs > 0 ? this.#clock.now() + leftMs : 0
  }

  /** Fetches a whole resource, decoded. The time limit covers every redirect and the body. */
  get(url: string, options: GetOptions = {}): Promise<Fetched> {
    return this.#withDeadline(url, options.signal, true, async (signal, untimed) => {
      const headers = { accept: options.accept ?? ACCEPT_PAGES, 'accept-encoding': ACCEPT_ENCODING }
      const answer = await this.#follow(url, { ...options, signal, followsRefresh: true }, headers)
      const { beforeLarge } = options
      return this.#read(answer, { ...options, beforeLarge: beforeLarge && (() => untimed(beforeLarge)) })
    })
  }

  /** Sends any request, and streams the answer's bytes untouched. Read the body to its end, or destroy it. */
  async open(url: string, options: OpenOptions = {}): Promise<Opened> {
    const { signal: caller, maxBytes = MAX_FILE_BYTES } = options
    // A slow reader's upload or download may outlast the limit. There, only silence ends it.
    const answer = await this.#withDeadline(url, caller, options.body === undefined, (signal) =>
      this.#follow(url, { ...options, signal }, { accept: '*/*' }),
    )
    if (options.method !== 'HEAD') refuseDeclaredSize(answer, maxBytes)
    const body = Readable.from(this.#meterBody(answer, options, maxBytes), { objectMode: false })
    const abort = (): void => void answer.body.destroy(caller?.reason)
    caller?.addEventListener('abort', abort, { once: true })
    // Destroying waits for the read that is under way, so the source must end first.
    const destroy = body._destroy.bind(body)
    body._destroy = (error, done) => {
      caller?.removeEventListener('abort', abort)
      answer.body.destroy()
      destroy(error, done)
    }
    return { url: answer.url, status: answer.status, headers: answer.headers, body }
  }

  /**
   * The rules of the URL's origin, kept for an hour. A missing file allows everything. One that cannot
   * be read for now throws, and until it can, nothing may be crawled: RFC 9309 section 2.3.1.
   */
  async robots(url: string, signal?: AbortSignal): Promise<Robots> {
    signal?.throwIfAborted()
    return unlessAborted(this.#robots.forceFetch(new URL(url).origin), signal)
  }

  /** Whether `robots` would answer without a request. */
  knowsRobots(url: string): boolean {
    return this.#robots.has(new URL(url).origin)
  }

  /** Whether a request gets through to the origin. It asks for something that any visitor may ask for. */
  async reaches(origin: string): Promise<boolean> {
    try {
      const { body } = await this.open(`${origin}/robots.txt`, { method: 'HEAD', redirect: 'manual' })
      body.destroy()
      return true
    } catch (error) {
      return hasCode(error, 'origin-unreachable') && !neverReachedOrigin(error)
    }
  }

  stop(): Promise<void> {
    this.uplink.stop()
    return this.#connections.stop()
  }

  async #fetchRobots(origin: string): Promise<Robots> {
    const url = `${origin}/robots.txt`
    try {
      const fetched = await this.get(url, { accept: 'text/plain,*/*;q=0.8' })
      if (fetched.status === 429 || fetched.status >= 500) throw errorForStatus(fetched)
      return parseRobots(url, fetched.status < 300 ? fetched.body : undefined)
    } catch (error) {
      if (hasCode(error, 'redirect-loop')) return parseRobots(url)
      throw error
    }
  }

  async #withDeadline<T>(
    url: string,
    caller: AbortSignal | undefined,
    isTimed: boolean,
    work: (signal: AbortSignal, untimed: (wait: () => Promise<void>) => Promise<void>) => Promise<T>,
  ): Promise<T> {
    caller?.throwIfAborted()
    const { host } = new URL(parsePageUrl(url))
    const ending = new AbortController()
    const abort = (): void => ending.abort(caller?.reason)
    const expire = (): void => ending.abort(timeoutError(host, this.#timeoutSeconds))
    let endsAt = performance.now() + this.#timeoutSeconds * 1000
    let timer = isTimed ? setTimeout(expire, this.#timeoutSeconds * 1000) : undefined
    const untimed = async (wait: () => Promise<void>): Promise<void> => {
      ending.signal.throwIfAborted()
      clearTimeout(timer)
      const leftMs = endsAt - performance.now()
      await wait()
      ending.signal.throwIfAborted()
      endsAt = performance.now() + leftMs
      timer = setTimeout(expire, leftMs)
    }
    caller?.addEventListener('abort', abort, { once: true })
    try {
      // undici sees an abort only once it has a connection, so the wait is ended here.
      return await unlessAborted(work(ending.signal, untimed), ending.signal)
    } finally {
      clearTimeout(timer)
      caller?.removeEventListener('abort', abort)
    }
  }

  #follow(url: string, options: Request, defaults: RequestHeaders): Promise<Answer> {
    const headers: RequestHeaders = { 'user-agent': USER_AGENT, ...defaults }
    for (const [name, value] of Object.entries(options.headers ?? {})) headers[name.toLowerCase()] = value
    const send = (hop: PageUrl, request: Request): Promise<HopAnswer> => this.#send(hop, request)
    return followRedirects(parsePageUrl(url), { ...options, headers }, send, this.#clock)
  }

  async #send(url: PageUrl, options: Request): Promise<HopAnswer> {
    const { method = 'GET', headers = {}, body, signal, ownOrigin } = options
    const target = new URL(url)
    const isOwn = ownOrigin !== undefined && new URL(ownOrigin).origin === target.origin
    this.#meter.check('origin')
    const sending = this.#connections.send({
      url: target,
      target: options.target,
      method,
      headers,
      body,
      signal,
      isOwn,
    })
    this.#requests.add()
    this.#meter.add('site', target.hostname, 'requests', 1)
    const response = await sending.catch((error) => {
      const failure = transportError(error, target.host, this.#timeoutSeconds)
      if (!isOwn) this.uplink.noteFailure(target.origin, failure)
      throw failure
    })
    // A site's own origin may be on the local network, and then says nothing of the uplink.
    if (!isOwn) this.uplink.noteAnswer(target.origin)
    // Whoever reads the body sees its error. One that is dropped unread must not end the process.
    response.body.on('error', () => {})
    const answer = {
      url,
      status: response.statusCode,
      headers: foldHeaders(response.headers),
      body: response.body,
    }
    if (answer.status === 429 || answer.status === 503) {
      const seconds = retryAfterOf(answer.headers, this.#clock.now())
      if (seconds !== undefined) this.#rests.set(target.host, this.#steady.now() + seconds * 1000)
    }
    return answer
  }

  async #read(answer: Answer, options: GetOptions): Promise<Fetched> {
    const { url, status, headers } = answer
    const { maxBytes = MAX_PAGE_BYTES, readsBody } = options
    const contentType = headers['content-type']
    const tally = { bytes: 0 }
    let body: Buffer | undefined
    const wanted = status !== 304 && (readsBody?.(mediaTypeOf(contentType), headers) ?? true)
    const metered = this.#meterBody(answer, options, maxBytes, tally)
    const chunks =
      typeof wanted === 'function'
        ? await sniff(metered, headers['content-encoding'], wanted)
        : wanted && metered
    if (status === 304) {
      await answer.body.dump()
    } else if (chunks) {
      try {
        refuseDeclaredSize(answer, maxBytes)
        const declaredBytes = Math.max(0, Number.parseInt(headers['content-length'] ?? '', 10) || 0)
        body = await decodeBody(chunks, headers['content-encoding'], maxBytes, { ...options, declaredBytes })
      } catch (error) {
        if (!hasCode(error, 'too-large') || !options.dropsTooLarge?.(mediaTypeOf(contentType))) throw error
      }
    }
    if (status !== 304 && body === undefined) {
      answer.body.destroy()
      tally.bytes = Number(headers['content-length']) || 0
    }

    // A 304 need not repeat the validators.
    const held = status === 304 ? options.previous : undefined
    const lastModified = headers['last-modified'] ?? held?.lastModified
    const [known, now] = [{ ...headers, 'last-modified': lastModified }, this.#clock.now()]
    const freshness = held ? revalidatedFreshnessOf(known, held, now) : freshnessOf(known, now)
    return {
      ...{ url, status, headers, contentType, body, lastModified },
      ...throughRoute(freshness, answer.route),
      fragment: answer.fragment,
      isTooLarge: Boolean(chunks) && body === undefined,
      sourceBytes: tally.bytes,
      etag: headers.etag ?? held?.etag,
      retryAfterSeconds: retryAfterOf(headers, this.#clock.now()),
    }
  }

  async *#meterBody(
    answer: Answer,
    { signal }: GetOptions | OpenOptions,
    maxBytes: number,
    tally = { bytes: 0 },
  ): AsyncGenerator<Buffer> {
    const { host, hostname } = new URL(answer.url)
    try {
      for await (const chunk of answer.body as AsyncIterable<Buffer>) {
        this.#meter.check('origin')
        this.#meter.add('site', hostname, 'originBytes', chunk.length)
        tally.bytes += chunk.length
        if (tally.bytes > maxBytes) throw tooLarge(maxBytes)
        yield chunk
      }
    } catch (error) {
      signal?.throwIfAborted()
      throw transportError(error, host, this.#timeoutSeconds)
    }
  }
}

function refuseDeclaredSize(answer: Answer, maxBytes: number): void {
  if (answer.status === 304 || !(Number(answer.headers['content-length']) > maxBytes)) return
  answer.body.destroy()
  throw tooLarge(maxBytes)
}
