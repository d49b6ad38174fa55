import { LRUCache } from 'lru-cache'
import type { Pipeline } from '../ingest/pipeline.ts'
import { type Clock, steadyClock } from '../model/clock.ts'
import { W2mError } from '../model/errors.ts'
import type { IngestResult, Previous } from '../model/page.ts'
import type { PageUrl } from '../model/page-url.ts'
import { keyOf } from '../model/record.ts'
import { isNewer, newest } from '../model/record-order.ts'
import { fateOfLastCopy, mayShare, secrecyOf } from '../model/sharing.ts'
import { parseVariant, type Variant } from '../model/variant.ts'
import { SingleFlight, within } from '../model/waiting.ts'
import { neverReachedOrigin } from '../origin/uplink.ts'
import type { Network } from '../p2p/network.ts'
import { isBelieved, type PageCopy, type PageQuery, satisfies } from '../replication/page-copy.ts'
import type { Placement } from '../replication/placement.ts'
import type { Publisher } from '../replication/publisher.ts'
import type { ReplicaStore } from '../replication/replica-store.ts'
import type { MemoryCache } from '../storage/memory-cache.ts'
import type { FetchLimits } from './fetch-limits.ts'
import type { Patience, RecordSearch } from './record-search.ts'
import { blameClock } from './wrong-clock.ts'

/** An origin's error answers everyone who asks within this time. */
export const ERROR_KEPT_MS = 10_000

/** After this, a reader gets the last snapshot while the fetch goes on. */
export const WAIT_BESIDE_COPY_MS = 5000

/** This node as a page's home: it fetches the page once for everyone who asks, and publishes the result. */
export class Home {
  /** A refresh asks the other owners first, and only then starts a fetch. */
  readonly #refreshes = new SingleFlight<PageCopy>()
  readonly #fetches = new SingleFlight<PageCopy>()
  readonly #errors: LRUCache<string, W2mError>
  readonly #rebuilt: LRUCache<string, true>

  /** `signal` aborts when the node stops. */
  constructor(
    private readonly network: Network,
    private readonly replicas: ReplicaStore,
    private readonly memory: MemoryCache,
    private readonly records: RecordSearch,
    private readonly limits: FetchLimits,
    private readonly pipeline: Pipeline,
    private readonly publisher: Publisher,
    private readonly placement: Placement,
    private readonly clock: Clock,
    private readonly signal: AbortSignal,
  ) {
    const briefly = { max: 2000, ttl: ERROR_KEPT_MS, ttlResolution: 0, perf: steadyClock(clock) }
    this.#errors = new LRUCache(briefly)
    this.#rebuilt = new LRUCache(briefly)
  }

  /** The fetch that is under way for a key. */
  fetching(key: string): Promise<PageCopy> | undefined {
    return this.#fetches.get(key)
  }

  /**
   * Returns a fresh copy that the query believes. If the origin fails or is slow, it offers its stored copy,
   * marked as stale, which saves the gateway a search. The gateway's `Retrieval` decides what the reader gets.
   */
  async obtain(asked: PageQuery): Promise<PageCopy> {
    if (asked.background) await this.limits.checkPrefetch(asked.url)
    const stored = this.replicas.find(asked)
    const query = this.#isWorthRebuilding(asked, stored) ? asked : { ...asked, lost: undefined }
    if (stored && satisfies(stored.record, query, this.clock)) return stored
    try {
      const refresh = this.#refresh(query)
      if (!stored?.record.snapshot || query.lost || query.background) return await refresh
      return (await within(WAIT_BESIDE_COPY_MS, refresh)) ?? { ...stored, stale: true }
    } catch (error) {
      if (query.background) throw error
      if (neverReachedOrigin(error)) {
        // Another home may get through. If none does, the stored copy is read, so its lease must not run out.
        if (stored) this.placement.noteRead(stored)
        throw error
      }
      // The other owners may have supplied a copy meanwhile.
      const last = this.replicas.find(query)
      if (last === undefined || fateOfLastCopy(error) !== 'show') throw error
      return { ...last, stale: true }
    }
  }

  /** Asks the origin itself, whatever is stored and whoever signed it. */
  async fetchAfresh(query: PageQuery): Promise<PageCopy> {
    await this.#learnNewestRecord(query)
    return this.#fetch(query, undefined)
  }

  /** Asks the origin, and tells no peer. The answer is kept only if it shows that the address is no secret. */
  fetchSecret(query: PageQuery): Promise<PageCopy> {
    const { url, secrecy = 'secret' } = query
    // Under a key of its own, so that no peer's `page` request can join it.
    return this.#fetches.join(`${secrecy} ${keyOf(query)}`, () =>
      this.#admit(query, async (variant) => {
        const result = await this.pipeline.ingest({ url, variant, isSecret: true, signal: this.signal })
        this.signal.throwIfAborted()
        const shared = mayShare(secrecy, result)
        const { copy } = this.publisher.publish(this.publisher.draft(query), { ...result, shared })
        return { ...copy, isStorable: result.shared }
      }),
    )
  }

  /** Publishes a page that the caller ingested, and waits for its owners. False if it may not be shared. */
  async publish(url: PageUrl, result: IngestResult): Promise<boolean> {
    if (!mayShare(secrecyOf(url), result)) return false
    const query = { url, variant: '', signers: this.network.trust.signers() }
    await this.#learnNewestRecord(query)
    this.memory.forget(url)
    await this.publisher.publish(this.publisher.draft(query), result).placed
    return true
  }

  async #refresh(query: PageQuery): Promise<PageCopy> {
    const key = keyOf(query)
    // Checked before the refresh starts, since a reader may join it later.
    if (query.background && !this.#refreshes.get(key)) this.limits.checkLoad('background', this.#fetches.size)
    const copy = await this.#refreshes.join(key, () => this.#findOrFetch(query))
    // We may have joined the refresh of a caller that believes other signers, or that had lost no rows.
    const isNew =
      copy.source === 'origin' && (!query.lost || !copy.shared || this.replicas.holdsAll(copy.contents))
    if (isNew || (isBelieved(copy.record, query) && copy.record.snapshot !== query.lost)) return copy
    return this.#fetch(query, query.lost ? undefined : copy)
  }

  async #findOrFetch(query: PageQuery): Promise<PageCopy> {
    const recentError = this.#errors.get(keyOf(query))
    if (recentError) throw recentError
    if (query.lost) return this.#fetch(query, undefined)
    // After a 304 this node signs the old snapshot, so it revalidates only copies that it believes itself.
    const ownQuery = { ...query, signers: this.network.trust.signers() }
    const stored = this.replicas.find(ownQuery)
    const last = stored ?? (await this.#askOwners(ownQuery, 'before-origin'))
    if (last && satisfies(last.record, query, this.clock)) return last
    try {
      return await this.#fetch(query, last)
    } catch (error) {
      // The stored copy is about to be offered, and it may be an old one that a stranger replayed to this node.
      if (stored && stored.record.signer !== this.network.localPeer.id && fateOfLastCopy(error) === 'show')
        await this.#askOwners(ownQuery, 'hurried')
      throw error
    }
  }

  #fetch(query: PageQuery, last: PageCopy | undefined): Promise<PageCopy> {
    const { url, background, lost } = query
    const key = keyOf(query)
    return this.#fetches.join(key, () =>
      this.#admit(query, async (variant) => {
        if (lost) this.#rebuilt.set(key, true)
        // Dated before the fetch, so that a slow answer does not replace that of a fetch which began later.
        const draft = this.publisher.draft(query)
        try {
          const previous = last && previousOf(last)
          const result = await this.pipeline.ingest({
            url,
            variant,
            previous,
            background,
            signal: this.signal,
          })
          this.signal.throwIfAborted()
          this.#errors.delete(key)
          const { copy } = this.publisher.publish(draft, result, previous && last)
          const stored = copy.shared ? this.replicas.newestRecord(query) : undefined
          return (stored && isNewer(stored, copy.record) && this.replicas.find(query)) || copy
        } catch (cause) {
          const error = blameClock(cause, this.network.clocks.compare())
          if (error instanceof W2mError) this.#errors.set(key, error)
          if (fateOfLastCopy(error) === 'retire') this.publisher.retire(draft, ERROR_KEPT_MS)
          throw error
        }
      }),
    )
  }

  /** Throws if this node cannot take the fetch on. */
  async #admit(query: PageQuery, fetch: (variant: Variant) => Promise<PageCopy>): Promise<PageCopy> {
    const variant = parseVariant(query.variant)
    if (!variant) throw new W2mError('declined', 'this node does not make such pages')
    return this.limits.admit(variant, this.#fetches.size, () => fetch(variant))
  }

  /** A new record must come after the owners' one whatever this node's clock says, and may have to link to it. */
  async #learnNewestRecord(query: PageQuery): Promise<void> {
    const last = await this.#askOwners(query, 'hurried')
    if (last) this.memory.see(last.record)
  }

  async #askOwners(query: PageQuery, patience: Patience): Promise<PageCopy | undefined> {
    const copy = await this.records.find(query, patience)
    if (copy) this.placement.keepHere(copy)
    return newest([copy, this.replicas.find(query)])
  }

  /** Any peer can claim that rows are lost, so such claims cost the origin at most one request in a while. */
  #isWorthRebuilding(query: PageQuery, stored: PageCopy | undefined): boolean {
    if (query.lost === undefined) return false
    if (stored === undefined) return true
    const isLostHere = stored.record.snapshot === query.lost && !this.replicas.holdsAll(stored.contents)
    return isLostHere && !this.#rebuilt.has(keyOf(query))
  }
}

function previousOf({ record, contents }: PageCopy): Previous | undefined {
  const { etag, lastModified, sourceBytes, noTransform } = record
  const freshForMs = Math.max(0, record.freshUntil - record.fetchedAt)
  const facts = { etag, lastModified, sourceBytes, noTransform, freshForMs }
  return contents && { url: contents.head.url, engine: contents.head.engine, ...facts }
}
