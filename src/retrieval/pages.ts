import { setMaxListeners } from 'node:events'
import { MAX_CLOCK_SKEW_MS } from '../model/clock.ts'
import { hasCode, W2mError } from '../model/errors.ts'
import type { IngestResult, Maker, Page, PageOptions } from '../model/page.ts'
import type { PageUrl } from '../model/page-url.ts'
import { keyOf, type PageRecord } from '../model/record.ts'
import { freshUntilOf, isFresh, isNewer, newest, sequenceOf } from '../model/record-order.ts'
import { fateOfLastCopy, mayShare, secrecyOf } from '../model/sharing.ts'
import { isSiteRecord } from '../model/site-records.ts'
import { type BlockId, type SnapshotId, snapshotOf } from '../model/snapshot/ids.ts'
import { SingleFlight, unlessAborted, within } from '../model/waiting.ts'
import type { Identity } from '../p2p/membership/identity.ts'
import { Audit } from '../replication/audit.ts'
import { Outbox } from '../replication/outbox.ts'
import { Owners } from '../replication/owners.ts'
import { isBelieved, type PageCopy, type PageQuery, retiredError, settles } from '../replication/page-copy.ts'
import { Placement } from '../replication/placement.ts'
import { Repair } from '../replication/repair.ts'
import { ReplicaStore } from '../replication/replica-store.ts'
import { RowService } from '../replication/row-service.ts'
import { ERROR_KEPT_MS, Home } from './home.ts'
import { askHome, type HomeSearchParts } from './home-search.ts'
import { CACHE_BYTES, Memory } from './memory.ts'
import { servePages } from './page-service.ts'
import type { Parts } from './parts.ts'
import { Prefetch, type PrefetchMode } from './prefetch.ts'
import { searchRecord } from './record-search.ts'
import { type ProvenRow, Rows } from './rows.ts'
import { SecretAddresses } from './secret-addresses.ts'
import { serveUplink } from './uplink-service.ts'

/** How long a clean stop may spend on handing its rows on. */
const HAND_OVER_MS = 25_000

type PagesParts = Omit<Parts, 'pages'> & { identity: Identity }

export interface PagesSettings {
  fetch: boolean
  prefetch: PrefetchMode | false
  leaseDays: number
  cacheBytes?: number | undefined
}

interface Signalled {
  signal?: AbortSignal | undefined
}

/** The way of a request: memory, the store, the home, the owners, the origin, and the last snapshot. */
export class Pages {
  readonly #parts: PagesParts & HomeSearchParts
  readonly #memory: Memory
  readonly #rows: Rows
  readonly #placement: Placement
  readonly #repair: Repair
  readonly #secrets: SecretAddresses
  readonly #prefetch: Prefetch | undefined
  readonly #makers = new Map<string, Maker>()
  readonly #flights = new SingleFlight<Page>()
  readonly #stopping = new AbortController()

  constructor(base: PagesParts, settings: PagesSettings) {
    const { network, clock } = base
    const { signal } = this.#stopping
    setMaxListeners(0, signal)
    const owners = new Owners(network)
    const memory = new Memory(clock, settings.cacheBytes ?? CACHE_BYTES)
    const outbox = new Outbox(network, signal)
    const replicas = new ReplicaStore({ ...base, owners, memory }, settings)
    const audit = new Audit({ network, replicas, outbox })
    const parts = { ...base, owners, memory, outbox, replicas, audit, signal }
    const repair = new Repair(parts)
    const placement = new Placement({ ...parts, repair })
    const home = new Home({ ...parts, placement, makers: this.#makers })
    this.#parts = { ...parts, home }
    this.#memory = memory
    this.#rows = new Rows(parts)
    this.#placement = placement
    this.#repair = repair
    this.#prefetch = settings.prefetch
      ? new Prefetch({
          ...parts,
          mode: settings.prefetch,
          isFresh: (url) => memory.freshPage(url) !== undefined,
          prepare: (url) => askHome(this.#parts, { ...this.#ask(url, ''), background: true }),
        })
      : undefined
    this.#secrets = new SecretAddresses({ ...this.#parts, memory, row: (id) => this.row(id) })
    new RowService(parts)
    serveUplink(parts)
    servePages({ ...parts, placement, home })
    network.setProfile({ fetches: settings.fetch })
  }

  /** The page as it is now, or as it last was if its origin is down. */
  async page(url: PageUrl, options: PageOptions = {}): Promise<Page> {
    const { signal, variant = '', direct = false, foundIn, isSecret = false } = options
    const ask = this.#ask(url, variant)
    const key = keyOf(ask)
    const known = direct ? undefined : this.#memory.freshPage(key)
    const page: Page = known
      ? { ...known, source: 'memory' }
      : await unlessAborted(
          this.#flights.join(`${key} ${direct} ${isSecret} ${foundIn}`, () => this.#obtain(ask, options)),
          signal,
        )
    this.#parts.meter
      .counter(`pages_from_${page.source}`, `Pages and images whose source was: ${page.source}`)
      .add()
    // A page that has just been made has a whole lease.
    if (page.source !== 'origin') this.#placement.noteRead(page)
    return page
  }

  /** False once this node has seen a newer record than this one. What was made of its page is then outdated. */
  isNewest(record: PageRecord): boolean {
    return this.#memory.isNewest(record)
  }

  /** The last copy that this node or its peers hold, whatever its age. No origin is asked. */
  async lastCopy(url: PageUrl, from: 'here' | 'peers', options: PageOptions): Promise<Page | undefined> {
    const ask = this.#ask(url, options.variant ?? '')
    if (from === 'peers' && (await this.#secrets.judge(ask, options)).secrecy) return undefined
    const found =
      from === 'here'
        ? newest([this.#remembered(ask), this.#parts.replicas.find(ask)])
        : await searchRecord(this.#parts, ask, 'hurried')
    if (!found?.record.snapshot) return undefined
    return this.#open({ ...found, stale: !isFresh(found.record, this.#parts.clock.now()) }, false)
  }

  /** The page at one snapshot, if a signer that this node believes vouches for it. Otherwise as it is now. */
  async pageAt(url: PageUrl, snapshot: SnapshotId, options: PageOptions = {}): Promise<Page> {
    const ask = this.#ask(url, options.variant ?? '')
    const vouches = (record: PageRecord): boolean => keyOf(record) === keyOf(ask) && isBelieved(record, ask)
    const known = this.#memory.pageAt(snapshot)
    // Links are made from either address of a page that redirects.
    if (
      known &&
      (vouches(known.record) || (known.contents.head.url === url && known.record.variant === ask.variant))
    ) {
      return { ...known, source: 'memory' }
    }
    const found = await this.#rows.findSnapshot(snapshot, vouches, options.signal)
    return (found && (await this.#open(found, false))) ?? this.page(url, options)
  }

  /** Throws `not-found` if a block is lost and the page has changed since. */
  async blocks(page: Page, ids: BlockId[], { signal }: Signalled = {}): Promise<Uint8Array[]> {
    const { record, contents } = page
    const bodies = await this.#rows.bodies(page, ids, signal)
    if (bodies) return bodies
    const remade = page.shared
      ? await unlessAborted(this.#remake(record, contents.snapshot), signal)
      : undefined
    const again =
      remade?.contents.snapshot === contents.snapshot && (await this.#rows.bodies(remade, ids, signal))
    if (again) return again
    if (remade?.stale)
      throw new W2mError('origin-unreachable', 'no peer holds this block, and its origin is down')
    throw new W2mError('not-found', 'no peer holds this block, and the page has changed since')
  }

  /** A row by its ID alone, after the outlines above it. Its digests prove it, whoever signed the record. */
  async row(id: BlockId, { signal }: Signalled = {}): Promise<ProvenRow> {
    const known = this.#memory.pageAt(snapshotOf(id))
    if (known) return this.#rows.below(known, id, (ids) => this.blocks(known, ids, { signal }))
    const found = await this.#rows.findRow(id, signal)
    if (found) {
      this.#checkHosts(found)
      return found
    }
    // The root outline may have outlived the row, and it says where the page came from.
    const root = await this.#rows.findSnapshot(snapshotOf(id), (record) => this.#believes(record), signal)
    const page = root && (await this.#open(root, false))
    if (!page) throw new W2mError('not-found', `no peer holds the row ${id}`)
    return this.#rows.below(page, id, (ids) => this.blocks(page, ids, { signal }))
  }

  /** The closest first. */
  async owners(key: string, { signal = this.#stopping.signal }: Signalled = {}): Promise<string[]> {
    await this.#parts.network.lookUp(key, signal)
    return this.#parts.owners.of(key)
  }

  /** Takes a viewed block's links, in their order. */
  prefetch(page: Page, links: PageUrl[]): void {
    this.#prefetch?.offer(page, links)
  }

  /** Lets this node be the home for a variant, until the function that it gives is called. */
  register(variant: string, maker: Maker): () => void {
    const announce = (): void => this.#parts.network.setProfile({ variants: [...this.#makers.keys()] })
    this.#makers.set(variant, maker)
    announce()
    return () => {
      if (this.#makers.get(variant) === maker) this.#makers.delete(variant)
      announce()
    }
  }

  /**
   * Enters a page that the caller fetched and adapted, and resolves when its owners have answered. Gives
   * false for one that may not be shared.
   */
  async publish(url: PageUrl, made: IngestResult): Promise<boolean> {
    const { home, network } = this.#parts
    if (!mayShare(secrecyOf(url), made)) return false
    const ask = { url, variant: '', signers: network.trust.signers() }
    await home.learnLast(ask)
    this.#memory.forget(url)
    await home.enter(ask, made).placed
    return true
  }

  /** Offers all that is held to those who own it once this node has left. */
  async handOver(): Promise<void> {
    await this.#parts.network.leave()
    await within(HAND_OVER_MS, this.#repair.run())
  }

  stop(): void {
    this.#stopping.abort(new W2mError('declined', 'the node is stopping'))
    this.#repair.stop()
    this.#parts.replicas.stop()
  }

  async #obtain(wish: PageQuery, options: PageOptions): Promise<Page> {
    if (options.direct && !this.#parts.network.profile.fetches)
      throw new W2mError('no-fetcher', 'this node does not fetch (--no-fetch)')
    const ask = await this.#secrets.judge(wish, options)
    if (!ask.secrecy) return options.direct ? this.#fetchHere(ask) : this.#find(ask)
    const found = await (options.direct ? this.#parts.home.fetchSecret(ask) : this.#secrets.fetch(ask))
    return (await this.#open(found, true)) as Page
  }

  async #find(ask: PageQuery): Promise<Page> {
    const { replicas, clock } = this.#parts
    const held = replicas.find(ask)
    let found = held
    try {
      if (!held || !settles(held.record, ask, clock)) found = await askHome(this.#parts, ask)
    } catch (error) {
      found = await this.#lastSnapshot(ask, held, error)
    }
    const last = await this.#neverOlder(ask, found as PageCopy, held)
    return (await this.#open(last, true)) ?? this.#remake(last.record, last.record.snapshot as SnapshotId)
  }

  /** A home may be behind: it lost its store, was cut off, or answered before a newer record arrived here. */
  async #neverOlder(ask: PageQuery, found: PageCopy, held: PageCopy | undefined): Promise<PageCopy> {
    const { network, home, clock } = this.#parts
    const known = newest([held, this.#remembered(ask), this.#seen(ask)])
    if (!found.shared || !known || !isNewer(known.record, found.record)) return found
    if (isFresh(known.record, clock.now())) return known
    const lastCopy = { ...known, stale: true }
    if (found.stale) return lastCopy
    if (network.profile.fetches) {
      // A record from here comes after both, and brings the owners up to date.
      this.#memory.see(known.record)
      return home
        .fetchAfresh(ask)
        .catch((error) => (fateOfLastCopy(error) === 'show' ? lastCopy : Promise.reject(error)))
    }
    // The home's records catch up by themselves, unless ours owes its place to a clock that ran ahead.
    return sequenceOf(known.record) > clock.now() + MAX_CLOCK_SKEW_MS ? found : lastCopy
  }

  async #lastSnapshot(ask: PageQuery, held: PageCopy | undefined, error: unknown): Promise<PageCopy> {
    if (hasCode(error, 'origin-busy') && error.retryAfterSeconds)
      this.#prefetch?.rest(ask.url, error.retryAfterSeconds)
    const fate = fateOfLastCopy(error)
    if (fate === 'retire' || fate === 'hide') {
      this.#memory.forget(keyOf(ask))
      throw error
    }
    const own = newest([held, this.#remembered(ask)])
    const last = newest([await searchRecord(this.#parts, ask, own ? 'hurried' : 'patient'), own])
    if (last === undefined || fate === 'link') throw withLastCopy(error, last?.record)
    return { ...last, stale: !settles(last.record, ask, this.#parts.clock) }
  }

  async #fetchHere(ask: PageQuery): Promise<Page> {
    const { home, replicas } = this.#parts
    const found = await home.fetchAfresh(ask).catch((error) => {
      throw withLastCopy(error, replicas.newestRecord(ask))
    })
    return (await this.#open(found, true)) as Page
  }

  #remake({ url, variant }: PageRecord, lost: SnapshotId): Promise<Page> {
    return this.#flights.join(lost, async () => {
      const page = await this.#open(await askHome(this.#parts, { ...this.#ask(url, variant), lost }), true)
      if (page) return page
      throw new W2mError('origin-unreachable', 'parts of this page are lost, and its origin is down')
    })
  }

  /** Completes what was found into a page. Undefined if an outline is lost. */
  async #open(found: PageCopy, isCurrent: boolean): Promise<Page | undefined> {
    const { record, rows, source, stale, shared } = found
    if (record.snapshot === null) {
      this.#memory.forget(keyOf(record))
      this.#memory.see(record)
      throw retiredError(record)
    }
    const contents = found.contents ?? (await this.#rows.contents(record.snapshot, found))
    if (contents === undefined) return undefined
    this.#checkHost(record.url, record.variant)
    this.#checkHost(contents.head.url, record.variant)
    const now = this.#parts.clock.now()
    const freshUntil = stale ? now + ERROR_KEPT_MS : freshUntilOf(record, now)
    const page = { record, contents, freshUntil, stale, shared, source }
    this.#memory.keep(page, rows, isCurrent)
    return page
  }

  #remembered(ask: PageQuery): PageCopy | undefined {
    const page = this.#memory.page(keyOf(ask))
    return page && { ...page, rows: [], source: 'memory', stale: false }
  }

  #seen(ask: PageQuery): PageCopy | undefined {
    const record = this.#memory.newestRecord(keyOf(ask))
    return record && { record, rows: [], contents: undefined, source: 'memory', stale: false, shared: true }
  }

  #ask(url: PageUrl, variant: string): PageQuery {
    this.#checkHost(url, variant)
    return { url, variant, signers: this.#parts.network.trust.signers() }
  }

  #believes(record: PageRecord): boolean {
    return isBelieved(record, { signers: this.#parts.network.trust.signers() })
  }

  #checkHosts({ record, finalUrl }: { record: PageRecord; finalUrl: PageUrl }): void {
    this.#checkHost(record.url, record.variant)
    this.#checkHost(finalUrl, record.variant)
  }

  /** What a node may not fetch it does not have fetched either. */
  #checkHost(url: PageUrl, variant: string): void {
    if (isSiteRecord(variant))
      throw new W2mError('not-found', "a site's pages are served only under its domains")
    this.#parts.origins.checkHost(url)
  }
}

/** Names the last copy in the origin's refusal, so that the reader can still choose it. */
function withLastCopy(error: unknown, last: PageRecord | undefined): unknown {
  if (!last?.snapshot || fateOfLastCopy(error) !== 'link') return error
  const { code, message, originStatus } = error as W2mError
  return new W2mError(code, message, { originStatus, lastCopy: last.snapshot })
}
