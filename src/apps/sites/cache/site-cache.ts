import { LRUCache } from 'lru-cache'
import type { Clock } from '../../../model/clock.ts'
import { hasCode, W2mError } from '../../../model/errors.ts'
import type { PageUrl } from '../../../model/page-url.ts'
import { digestOf } from '../../../model/snapshot/digest.ts'
import { within } from '../../../model/waiting.ts'
import type { OriginHeaders } from '../../../origin/headers.ts'
import type { Opened, RequestHeaders } from '../../../origin/request.ts'
import type { Network } from '../../../p2p/network.ts'
import { hasCookies } from '../gateway/cookies.ts'
import { lifetimesFor, type Site } from '../site-file/site.ts'
import type { AnswerStore } from './answer-store.ts'
import { copyBody } from './copy-body.ts'
import type { Directives } from './directives.ts'
import { isReload, isUsable, isUsableOnError, isUsableWhileValidating, policyFor } from './policy.ts'
import { MAX_WRITES, type SharedCache, SitePeers, type Write } from './site-peers.ts'
import { ageOf, type Description, MAX_BODY_BYTES, type StoredAnswer } from './stored-answer.ts'
import { type Selector, variantOf, varyOf } from './variants.ts'

/** How long the screens of one version of a page are given without asking the origin: time to read it. */
const READING_MS = 30 * 60_000
/** After a write, a peer that has not heard of it yet may still offer the old answer. */
const WRITE_SPREAD_MS = 2000
/** A visitor waits for another's request, and then once more if that turns out to be for another variant. */
const MAX_WAITS = 2
const MAX_WAIT_MS = 30_000
const MAX_UNSHARED_ADDRESSES = 10_000

/** They describe the stored body, which a 304 does not replace: RFC 9111 section 3.2. */
const BODY_HEADERS = /^content-(?:length|encoding|range|md5|digest)$/

export type Adapted = Pick<StoredAnswer, 'content' | 'source' | 'sourceBytes'>

/** An anonymous visitor's GET or HEAD. */
export interface CacheRequest extends Selector {
  readonly url: PageUrl
  readonly directives: Directives
  /** A HEAD or a range, whose answer cannot be stored. */
  readonly isPartial: boolean
  /** The version of the page that the visitor is reading. */
  readonly snapshot?: string | undefined
  send(headers: RequestHeaders): Promise<Opened>
  /** Makes a page's or picture's content, or gives the answer back. Gives nothing for a file. */
  adapt(answer: Opened, held: StoredAnswer[]): Promise<Adapted | Opened> | undefined
}

/** How a stored answer came to be used. `failed` is a stale one, in place of the origin's failure. */
export type Use = 'hit' | 'peer' | 'fetched' | 'validated' | 'failed'

export interface StoredResult {
  stored: StoredAnswer
  use: Use
  /** The headers of a 304 that was for this visitor alone. */
  personal?: OriginHeaders
}

/** A stored answer, or the origin's own, whose body is still to be read. */
export type Result = StoredResult | { answer: Opened; storing?: Promise<unknown> }

/** One request, with what was stored for it when it came. */
interface Lookup {
  request: CacheRequest
  key: string
  held: StoredAnswer | undefined
  /** The last write to its address. If another follows, what was fetched meanwhile is out of date. */
  write: object | undefined
}

/** One site's shared cache, by RFC 9111. Read `answer` for the way of a request. */
export class SiteCache implements SharedCache {
  readonly peers: SitePeers
  /** Requests that others wait for, by key and variant. Each tells whether the origin failed. */
  readonly #inFlight = new Map<string, Map<string, Promise<boolean>>>()
  /** Keys whose last answer served one visitor only. Nobody waits for those, or asks a peer. */
  readonly #unshared = new LRUCache<string, true>({ max: MAX_UNSHARED_ADDRESSES })
  readonly #writes = new LRUCache<string, { at: number }>({ max: MAX_WRITES })

  constructor(
    private readonly site: Site,
    private readonly store: AnswerStore,
    network: Network,
    private readonly clock: Clock,
    readonly imageSecret: string,
  ) {
    this.peers = new SitePeers(network, clock, site.fingerprint, this)
  }

  /** The age of an answer that is still the current one for its key, and fresh. */
  freshAgeOf(key: string, stored: StoredAnswer): number | undefined {
    const ageMs = ageOf(stored, this.clock.now())
    return ageMs < stored.lifetimeMs && this.store.current(key).includes(stored) ? ageMs : undefined
  }

  /** A stored answer that may be used without asking the origin or a peer. */
  hit(request: CacheRequest): StoredResult | undefined {
    const { key, held } = this.#lookUp(request)
    const now = this.clock.now()
    if (request.snapshot === undefined) {
      return held && isUsable(held, ageOf(held, now), request.directives)
        ? { stored: held, use: 'hit' }
        : undefined
    }
    const version = isReload(request.directives) ? undefined : this.store.version(key, request.snapshot)
    return version && isBeingRead(version, now) ? { stored: version, use: 'hit' } : undefined
  }

  /** Answers from this node's store, from a peer's, or by the visitor's own request. That is sent at most once. */
  async answer(request: CacheRequest): Promise<Result> {
    const version = request.snapshot === undefined ? undefined : await this.#versionFromPeers(request)
    if (version) return { stored: version, use: 'peer' }
    const { directives } = request
    for (let waits = 0; ; waits++) {
      const lookup = this.#lookUp(request)
      const { key, held } = lookup
      const ageMs = held ? ageOf(held, this.clock.now()) : 0
      if (held && isUsable(held, ageMs, directives)) return { stored: held, use: 'hit' }
      if (directives.has('only-if-cached')) throw new W2mError('origin-timeout', 'no fresh copy is stored')
      if (request.isPartial) return { answer: await request.send(request.headers) }

      const variant = this.#expectedVariant(lookup)
      const pending = this.#inFlight.get(key)?.get(variant)
      if (held && isUsableWhileValidating(held, ageMs, directives)) {
        if (!pending) this.#lead(lookup, variant).then(discard, () => {})
        return { stored: held, use: 'hit' }
      }
      if (isReload(directives) || this.#unshared.has(key) || waits === MAX_WAITS)
        return this.#fromOrigin(lookup)
      if (!pending) return this.#lead(lookup, variant)
      const hasFailed = await within(MAX_WAIT_MS, pending)
      const stale = hasFailed ? await this.#lastCopy(this.#lookUp(request)) : undefined
      if (stale) return stale
      if (hasFailed !== false) return this.#fromOrigin(this.#lookUp(request))
    }
  }

  /** Forgets these addresses on all the site's nodes: section 4.4. */
  async invalidate(urls: PageUrl[]): Promise<void> {
    const keys = [...new Set(urls)].map((url) => this.keyOf(url))
    this.applyWrites(keys.map((key) => [key, 0]))
    await this.peers.tellOfWrite(keys)
  }

  held(key: string, snapshot?: string): StoredAnswer[] {
    // A peer of one site must not reach another's answers.
    if (!key.startsWith(this.site.digest)) return []
    return snapshot === undefined ? this.store.current(key) : [this.store.version(key, snapshot) ?? []].flat()
  }

  recentWrites(): Write[] {
    const now = this.clock.now()
    return Array.from(this.#writes, ([key, { at }]) => [key, Math.max(0, now - at)])
  }

  applyWrites(writes: Write[]): void {
    for (const [key, agoMs] of writes.filter(([key]) => key.startsWith(this.site.digest))) {
      const at = this.clock.now() - agoMs
      if (agoMs > 0 && at <= (this.#writes.peek(key)?.at ?? Number.NEGATIVE_INFINITY)) continue
      this.#writes.set(key, { at })
      this.#inFlight.delete(key)
      this.store.remove(key, ({ requestedAt }) => agoMs === 0 || requestedAt <= at)
    }
  }

  keyOf(url: PageUrl): string {
    return this.site.digest + digestOf(url)
  }

  #lookUp(request: CacheRequest): Lookup {
    const key = this.keyOf(request.url)
    const held = this.store.current(key).find((answer) => matches(answer, request))
    return { request, key, held, write: this.#writes.peek(key) }
  }

  /** The next answer will most likely vary as the last one did. */
  #expectedVariant({ request, key }: Lookup): string {
    const [last] = this.store.current(key)
    return variantOf(request, last?.vary ?? [], last?.isPublic ?? true)
  }

  /** Makes the one request that concurrent visitors wait for. Once its answer is stored, they look it up. */
  #lead(lookup: Lookup, variant: string): Promise<Result> {
    const { key, request } = lookup
    const isFresh = (offer: Description, now: number): boolean =>
      isUsable(offer, ageOf(offer, now), request.directives)
    const result = this.#fromPeers(lookup, isFresh).then((stored): Promise<Result> | Result =>
      stored ? { stored, use: 'peer' } : this.#fromOrigin(lookup),
    )
    const byVariant = this.#inFlight.get(key) ?? new Map<string, Promise<boolean>>()
    const hasFailed = result.then(
      async (ended) => {
        if ('stored' in ended) return ended.use === 'failed'
        await ended.storing
        return false
      },
      () => true,
    )
    const pending = hasFailed.finally(() => {
      byVariant.delete(variant)
      if (byVariant.size === 0 && this.#inFlight.get(key) === byVariant) this.#inFlight.delete(key)
    })
    this.#inFlight.set(key, byVariant.set(variant, pending))
    return result
  }

  async #fromPeers(
    lookup: Lookup,
    isWanted: (offer: Description, now: number) => boolean,
  ): Promise<StoredAnswer | undefined> {
    const { key, request, held } = lookup
    const writtenAt = this.#writes.peek(key)?.at ?? Number.NEGATIVE_INFINITY
    if (this.clock.now() < writtenAt + WRITE_SPREAD_MS) return undefined
    const newerThan = Math.max(writtenAt, held?.requestedAt ?? writtenAt)
    const stored = await this.peers.find(
      { key },
      (offer) =>
        offer.requestedAt > newerThan && matches(offer, request) && isWanted(offer, this.clock.now()),
    )
    return stored && this.#keep(lookup, stored) ? stored : undefined
  }

  /** The visitor may have had the first screen from another node. */
  async #versionFromPeers(request: CacheRequest): Promise<StoredAnswer | undefined> {
    if (isReload(request.directives)) return undefined
    const { key, write } = this.#lookUp(request)
    const { snapshot } = request
    const stored = await this.peers.find({ key, snapshot }, (offer) => isBeingRead(offer, this.clock.now()))
    if (stored && this.#writes.peek(key) === write) this.store.putEarlier(key, stored)
    return stored
  }

  async #fromOrigin(lookup: Lookup): Promise<Result> {
    const { request, key, held } = lookup
    const requestedAt = this.clock.now()
    const validators = held && validatorsOf(held)
    try {
      const answer = await request.send({ ...request.headers, ...validators })
      if (answer.status === 304) {
        return held && validators ? this.#freshen(lookup, held, answer, requestedAt) : { answer }
      }
      const stale = answer.status >= 500 ? await this.#lastCopy(lookup) : undefined
      if (stale) {
        answer.body.destroy()
        return stale
      }
      const description = this.#describe(lookup, answer, requestedAt)
      // An error, or an answer that may no longer be shared, removes the stored one.
      if (held && answer.status < 500 && !description) this.store.remove(key, (other) => other === held)
      return description ? await this.#take(lookup, answer, description) : { answer }
    } catch (error) {
      const stale = error instanceof W2mError ? await this.#lastCopy(lookup) : undefined
      if (stale) return stale
      // Section 5.2.2.2 names the status for a copy that may not stand in.
      if (held && hasCode(error, 'origin-unreachable')) throw new W2mError('origin-timeout', error.message)
      throw error
    }
  }

  /** Stores the origin's answer. A file goes on to the visitor meanwhile. */
  async #take(
    lookup: Lookup,
    answer: Opened,
    description: Omit<StoredAnswer, keyof Adapted>,
  ): Promise<Result> {
    const { request, key, held } = lookup
    const adapted = await request.adapt(answer, this.store.current(key))
    if (adapted) {
      if (!('content' in adapted)) return { answer: adapted }
      const stored = { ...description, ...adapted }
      this.#keep(lookup, stored)
      return { stored, use: 'fetched' }
    }
    if (held) this.store.remove(key, (other) => other === held)
    // Without a lifetime or a validator, a copy would save nothing, and the body may be a stream without end.
    const isWorthIt = description.lifetimeMs > 0 || validatorsOf(description) !== undefined
    if (!isWorthIt || Number(answer.headers['content-length']) > MAX_BODY_BYTES) {
      this.#unshared.set(key, true)
      return { answer }
    }
    const { body, copy } = copyBody(answer.body)
    const storing = copy.then((bytes) => {
      if (bytes === undefined) return
      const content = { kind: 'file', body: bytes } as const
      const headers = { ...description.headers, 'content-length': String(bytes.length) }
      this.#keep(lookup, { ...description, headers, content, source: '', sourceBytes: bytes.length })
    })
    return { answer: { ...answer, body }, storing }
  }

  /** Takes a 304's headers into the stored answer: section 4.3.4. */
  #freshen(lookup: Lookup, held: StoredAnswer, answer: Opened, requestedAt: number): StoredResult {
    answer.body.destroy()
    const { age: _age, date: _date, ...kept } = held.headers
    const news = Object.entries(answer.headers).filter(([name]) => !BODY_HEADERS.test(name))
    const headers = { ...kept, ...Object.fromEntries(news) }
    const description = this.#describe(lookup, { status: held.status, headers }, requestedAt)
    if (description === undefined) {
      // The visitor still needs its later screens.
      this.store.remove(lookup.key, (other) => other === held)
      if (held.content.kind === 'page') this.store.putEarlier(lookup.key, { ...held, requestedAt })
      return { stored: held, use: 'validated', personal: headers }
    }
    const stored = { ...held, ...description }
    this.#keep(lookup, stored)
    return { stored, use: 'validated' }
  }

  /** Gives nothing for an answer that may not be stored. It also notes whether concurrent visitors could share it. */
  #describe(
    { request, key }: Lookup,
    answer: Pick<Opened, 'status' | 'headers'>,
    requestedAt: number,
  ): Omit<StoredAnswer, keyof Adapted> | undefined {
    const now = this.clock.now()
    const { 'set-cookie': cookies = [], ...rest } = answer.headers
    const policy = policyFor(answer, lifetimesFor(this.site, request.url), now)
    const vary = varyOf(rest)
    const isStorable = policy && vary && !hasCookies(cookies, this.site.ignoreCookies)
    if (isStorable && policy.lifetimeMs > policy.initialAgeMs) this.#unshared.delete(key)
    else if (answer.status < 500) this.#unshared.set(key, true)
    if (!isStorable || request.directives.has('no-store')) return undefined
    const headers = { date: new Date(now).toUTCString(), ...rest }
    const variant = variantOf(request, vary, policy.isPublic)
    return { ...policy, status: answer.status, headers, vary, variant, requestedAt }
  }

  /** False if a write has made the answer out of date. */
  #keep({ key, held, write }: Lookup, answer: StoredAnswer): boolean {
    if (this.#writes.peek(key) !== write) return false
    // Of two requests under way, the earlier may end last.
    const rival = this.store.current(key).find(({ variant }) => variant === answer.variant)
    const isOvertaken = rival !== undefined && rival !== held && rival.requestedAt > answer.requestedAt
    if (!isOvertaken) this.store.put(key, answer, held)
    else if (answer.content.kind === 'page') this.store.putEarlier(key, answer)
    return true
  }

  /** What may stand in for an origin that fails. */
  async #lastCopy(lookup: Lookup): Promise<StoredResult | undefined> {
    const { request } = lookup
    const mayStandIn = (offer: Description, now: number): boolean =>
      offer.status < 400 && isUsableOnError(offer, ageOf(offer, now), request.directives)
    const stored = this.#lookUp(request).held ?? (await this.#fromPeers(lookup, mayStandIn))
    return stored && mayStandIn(stored, this.clock.now()) ? { stored, use: 'failed' } : undefined
  }
}

function matches({ vary, variant, isPublic }: Description, request: Selector): boolean {
  return variantOf(request, vary, isPublic) === variant
}

function isBeingRead(version: Description, now: number): boolean {
  return ageOf(version, now) < version.lifetimeMs + READING_MS
}

/** They replace the visitor's own conditions, which are then held against the stored answer. */
function validatorsOf({ headers }: Pick<Description, 'headers'>): RequestHeaders | undefined {
  const { etag, 'last-modified': lastModified } = headers
  return etag || lastModified ? { 'if-none-match': etag, 'if-modified-since': lastModified } : undefined
}

/** Reads an answer that no visitor waits for, as far as storing it takes. */
async function discard(result: Result): Promise<void> {
  if ('stored' in result) return
  await result.storing
  result.answer.body.destroy()
}
