import { type Clock, MAX_CLOCK_SKEW_MS } from '../model/clock.ts'
import { hasCode, W2mError } from '../model/errors.ts'
import type { Page, PageOptions } from '../model/page.ts'
import type { PageUrl } from '../model/page-url.ts'
import { keyOf, type PageRecord } from '../model/record.ts'
import { isFresh, isNewer, newest, sequenceOf } from '../model/record-order.ts'
import { earlierCopies, fateOfLastCopy } from '../model/sharing.ts'
import type { SnapshotId } from '../model/snapshot/ids.ts'
import { variantName } from '../model/variant.ts'
import { SingleFlight, unlessAborted, within } from '../model/waiting.ts'
import type { Origins } from '../origin/origins.ts'
import type { Network } from '../p2p/network.ts'
import { isBelieved, type PageCopy, type PageQuery, satisfies } from '../replication/page-copy.ts'
import type { Placement } from '../replication/placement.ts'
import type { ReplicaStore } from '../replication/replica-store.ts'
import type { MemoryCache } from '../storage/memory-cache.ts'
import type { Meter } from '../usage/meter.ts'
import { type Home, WAIT_BESIDE_COPY_MS } from './home.ts'
import type { HomeSearch } from './home-search.ts'
import type { LaterCopies } from './later/later-copies.ts'
import type { Prefetch } from './prefetch.ts'
import type { RecordSearch } from './record-search.ts'
import type { SecretAddresses } from './secret-addresses.ts'
import type { Snapshots } from './snapshots.ts'

/** The way of a request for a page, from top to bottom: memory, the store, the home, and the last copy. */
export class Retrieval {
  readonly #requests = new SingleFlight<Page>()

  constructor(
    private readonly memory: MemoryCache,
    private readonly secrets: SecretAddresses,
    private readonly replicas: ReplicaStore,
    private readonly later: LaterCopies,
    private readonly homes: HomeSearch,
    private readonly home: Home,
    private readonly records: RecordSearch,
    private readonly snapshots: Snapshots,
    private readonly placement: Placement,
    private readonly prefetch: Prefetch,
    private readonly network: Network,
    private readonly origins: Origins,
    private readonly meter: Meter,
    private readonly clock: Clock,
  ) {}

  /** The page as it is now, or as it last was if its origin is down. */
  async page(url: PageUrl, options: PageOptions = {}): Promise<Page> {
    const { signal, direct = false, foundIn, isSecret = false } = options
    const query = this.#queryFor(url, options)
    const key = keyOf(query)
    const remembered = direct ? undefined : this.memory.freshPage(key)
    const page: Page = remembered
      ? { ...remembered, source: 'memory' }
      : await unlessAborted(
          this.#requests.join(`${key} ${direct} ${isSecret} ${foundIn}`, () =>
            this.#retrieve(query, options),
          ),
          signal,
        )
    this.meter.counter(`pages_from_${page.source}`, `Pages and images whose source was: ${page.source}`).add()
    // A read renews the lease. A page that has just been fetched has a whole one.
    if (page.source !== 'origin') this.placement.noteRead(page)
    return page
  }

  /** Chooses the way: a secret address and a `direct` request go to the origin, and all else to the network. */
  async #retrieve(asked: PageQuery, options: PageOptions): Promise<Page> {
    const { direct } = options
    if (direct && !this.network.localPeer.profile.fetches)
      throw new W2mError('no-fetcher', 'this node does not fetch (--no-fetch)')
    const kept = direct || options.isSecret ? undefined : this.later.find(asked)
    const query = kept ? asked : await this.secrets.classify(asked, options)
    let copy: PageCopy
    if (query.secrecy) copy = await (direct ? this.home.fetchSecret(query) : this.secrets.fetch(query))
    else if (kept) copy = await this.#findBeside(kept, query)
    else copy = await (direct ? this.#fetchDirectly(query) : this.#findNewest(query))
    // A secret page always comes whole, so its address never reaches the home that rebuilds a page.
    return (await this.snapshots.open(copy, 'current')) ?? this.snapshots.rebuild(copy.record)
  }

  /** The page as it is now. A copy that was kept for reading later stands in as a last copy does. */
  async #findBeside(kept: PageCopy, query: PageQuery): Promise<PageCopy> {
    const copy = await within(WAIT_BESIDE_COPY_MS, this.#findNewest(query)).catch((error) => {
      const fate = fateOfLastCopy(error)
      if (fate === 'retire') this.later.forget(query.url)
      if (fate !== 'show') throw withLastCopy(error, kept.record)
    })
    if (copy?.record.snapshot === null) this.later.forget(query.url)
    if (!copy || (copy.record.snapshot !== kept.record.snapshot && isNewer(kept.record, copy.record)))
      return { ...kept, stale: true }
    // The newer one may be a captive portal's page, which the kept one is known not to be.
    const earlier = copy.contents ? earlierCopies(copy.contents, kept, this.clock.now()) : []
    const isReplaced = earlier[0]?.snapshot === kept.record.snapshot
    if (copy.stale && copy.record.snapshot && (isReplaced || !copy.contents)) return { ...kept, stale: true }
    return isReplaced ? { ...copy, record: { ...copy.record, earlier } } : copy
  }

  /** A fresh copy from the store, or else from the home, which asks the origin. Failing that, the last copy. */
  async #findNewest(query: PageQuery): Promise<PageCopy> {
    const stored = this.replicas.find(query)
    let copy: PageCopy | undefined
    let failure: unknown
    try {
      copy = stored && satisfies(stored.record, query, this.clock) ? stored : await this.homes.find(query)
      const known = newest([stored, this.#remembered(query), this.#seen(query)])?.record
      const isBehind = copy.shared && known && isNewer(known, copy.record)
      if (!copy.stale && !isBehind) return copy

      // A reader must not go back in time, and a home may be behind: it lost its store, or was cut off.
      if (!copy.stale && isBehind && !isFresh(known, this.clock.now())) {
        if (this.network.localPeer.profile.fetches) {
          // A record from this node comes after both, and brings the owners up to date.
          this.memory.see(known)
          return await this.home.fetchAfresh(query)
        }
        // Our record only seems newer if a clock that ran ahead dated it. The home's would never catch up.
        if (sequenceOf(known) > this.clock.now() + MAX_CLOCK_SKEW_MS) return copy
      }
    } catch (error) {
      failure = error
    }
    return this.#lastCopyOrThrow(query, [copy, stored], failure)
  }

  /** The one place that decides whether a reader gets a stale copy, and which. */
  async #lastCopyOrThrow(
    query: PageQuery,
    copies: Array<PageCopy | undefined>,
    failure: unknown,
  ): Promise<PageCopy> {
    if (hasCode(failure, 'origin-busy') && failure.retryAfterSeconds)
      this.prefetch.rest(query.url, failure.retryAfterSeconds)
    const fate = fateOfLastCopy(failure)
    if (fate === 'retire' || fate === 'hide') {
      this.memory.forget(keyOf(query))
      throw failure
    }
    let last = newest([...copies, this.#remembered(query)])
    // If no home gave a copy, the owners may still hold one.
    if (failure) last = newest([await this.records.find(query, last ? 'hurried' : 'patient'), last])
    if (last === undefined || fate === 'link') throw withLastCopy(failure, last?.record)
    last = newest([last, this.#seen(query)]) ?? last
    return { ...last, stale: last.stale || !isFresh(last.record, this.clock.now()) }
  }

  #fetchDirectly(query: PageQuery): Promise<PageCopy> {
    return this.home.fetchAfresh(query).catch((error) => {
      throw withLastCopy(error, this.replicas.newestRecord(query))
    })
  }

  /** The page at one snapshot, if a signer that this node believes vouches for it. Otherwise as it is now. */
  async pageAt(url: PageUrl, snapshot: SnapshotId, options: PageOptions = {}): Promise<Page> {
    const query = this.#queryFor(url, options)
    const vouches = (record: PageRecord): boolean =>
      keyOf(record) === keyOf(query) && isBelieved(record, query)
    const known = this.memory.pageAt(snapshot)
    // A link to a page that redirects may hold either of its addresses.
    const isFinalUrl = known?.contents.head.url === url && known.record.variant === query.variant
    if (known && (isFinalUrl || vouches(known.record))) return { ...known, source: 'memory' }
    const kept = this.later.find(query, snapshot)
    const page = kept
      ? this.snapshots.open(kept, 'earlier')
      : this.snapshots.find(snapshot, vouches, options.signal)
    return (await page) ?? this.page(url, options)
  }

  /** The last copy that this node or its peers hold, whatever its age. No origin is asked. */
  async heldCopy(url: PageUrl, from: 'here' | 'peers', options: PageOptions): Promise<Page | undefined> {
    const query = this.#queryFor(url, options)
    if (from === 'peers' && (await this.secrets.classify(query, options)).secrecy) return undefined
    const copy =
      from === 'here'
        ? newest([this.later.find(query), this.#remembered(query), this.replicas.find(query)])
        : await this.records.find(query, 'hurried')
    if (!copy?.record.snapshot) return undefined
    return this.snapshots.open({ ...copy, stale: !isFresh(copy.record, this.clock.now()) }, 'earlier')
  }

  /** False once this node has seen a newer record. What was rendered from this one is then outdated. */
  isNewest(record: PageRecord): boolean {
    return this.memory.isNewest(record)
  }

  #queryFor(url: PageUrl, { variant }: PageOptions): PageQuery {
    this.origins.checkHost(url)
    return { url, variant: variantName(variant), signers: this.network.trust.signers() }
  }

  /** The page that this node last served for the query. */
  #remembered(query: PageQuery): PageCopy | undefined {
    const page = this.memory.page(keyOf(query))
    return page && { ...page, rows: [], source: 'memory', stale: false }
  }

  /** The newest record that has passed through this node, without its rows. */
  #seen(query: PageQuery): PageCopy | undefined {
    const record = this.memory.newestRecord(keyOf(query))
    return record && { record, rows: [], contents: undefined, source: 'memory', stale: false, shared: true }
  }
}

/** Names the last copy in the origin's refusal, so that the reader can still choose it. */
function withLastCopy(error: unknown, last: PageRecord | undefined): unknown {
  if (!last?.snapshot || fateOfLastCopy(error) !== 'link') return error
  const { code, message, originStatus } = error as W2mError
  return new W2mError(code, message, { originStatus, lastCopy: last.snapshot })
}
