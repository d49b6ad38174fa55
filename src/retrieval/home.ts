import { LRUCache } from 'lru-cache'
import { steadyClock } from '../model/clock.ts'
import { W2mError } from '../model/errors.ts'
import type { IngestResult, Maker, Previous } from '../model/page.ts'
import { isValidator, keyOf, type PageRecord } from '../model/record.ts'
import { isNewer, newest, sequenceAfter } from '../model/record-order.ts'
import { earlierCopies, fateOfLastCopy, mayShare } from '../model/sharing.ts'
import { contentsOf } from '../model/snapshot/contents.ts'
import { SingleFlight, within } from '../model/waiting.ts'
import type { Origins } from '../origin/origins.ts'
import { neverReachedOrigin } from '../origin/uplink.ts'
import type { Identity } from '../p2p/membership/identity.ts'
import { isBelieved, type PageCopy, type PageQuery, settles } from '../replication/page-copy.ts'
import type { Placement } from '../replication/placement.ts'
import type { ReplicaStore } from '../replication/replica-store.ts'
import type { Meter } from '../usage/meter.ts'
import type { Workers } from '../workers/workers.ts'
import type { Memory } from './memory.ts'
import { type Pace, type RecordSearchParts, searchRecord } from './record-search.ts'
import { blameClock } from './wrong-clock.ts'

/** An origin's error answers everyone who asks within this time. */
export const ERROR_KEPT_MS = 10_000

/** After this, a reader gets the last snapshot while the fetch goes on. */
export const WAIT_BESIDE_COPY_MS = 5000

/** Cold work is shed past these. Prefetching yields long before readers do. */
const MAX_FETCHES = { reader: 256, background: 16 }
const MAX_TASKS_PER_WORKER = { reader: 32, background: 2 }

export interface HomeParts extends RecordSearchParts {
  identity: Identity
  replicas: ReplicaStore
  memory: Memory
  placement: Placement
  origins: Origins
  workers: Workers
  meter: Meter
  makers: Map<string, Maker>
  /** Ends all work when the node stops. */
  signal: AbortSignal
}

type Facts = Pick<PageRecord, 'snapshot'> &
  Omit<IngestResult, 'snapshot' | 'freshForMs' | 'shared'> &
  Pick<PageRecord, 'earlier'>

/** When a visit to the origin began, and its record's place among the others. */
type Stamp = Pick<PageRecord, 'fetchedAt' | 'sequence'>

/** A home's work: one visit to the origin for all who ask, a signed record, and the last snapshot if that fails. */
export class Home {
  readonly #parts: HomeParts
  readonly #jobs = new SingleFlight<PageCopy>()
  readonly #fetches = new SingleFlight<PageCopy>()
  readonly #errors: LRUCache<string, W2mError>
  readonly #remade: LRUCache<string, true>

  constructor(parts: HomeParts) {
    this.#parts = parts
    const briefly = { max: 2000, ttl: ERROR_KEPT_MS, ttlResolution: 0, perf: steadyClock(parts.clock) }
    this.#errors = new LRUCache(briefly)
    this.#remade = new LRUCache(briefly)
  }

  /** The visit to the origin that is under way for a key. */
  fetching(key: string): Promise<PageCopy> | undefined {
    return this.#fetches.get(key)
  }

  /** Gives a fresh record that the asker believes, or else the stale one that is held. */
  async obtain(ask: PageQuery): Promise<PageCopy> {
    const { replicas, clock } = this.#parts
    const held = replicas.find(ask)
    const wish = this.#isWorthRemaking(ask, held) ? ask : { ...ask, lost: undefined }
    if (held && settles(held.record, wish, clock)) return held
    try {
      const work = this.#refresh(wish)
      const canStandIn = held?.record.snapshot && wish.lost === undefined && !ask.background
      return (
        (await (canStandIn ? within(WAIT_BESIDE_COPY_MS, work) : work)) ?? {
          ...(held as PageCopy),
          stale: true,
        }
      )
    } catch (error) {
      // A peer with an uplink and a right clock can still get a fresh one.
      if (neverReachedOrigin(error)) {
        // If none can, the reader gets the held copy, which an outage must not let expire.
        if (held && !ask.background) this.#parts.placement.noteRead(held)
        throw error
      }
      // The other owners may have given one meanwhile.
      const last = replicas.find(ask)
      if (last === undefined || fateOfLastCopy(error) !== 'show' || ask.background) throw error
      return { ...last, stale: true }
    }
  }

  /** Asks the origin itself, whatever is held and whoever signed it. */
  async fetchAfresh(ask: PageQuery): Promise<PageCopy> {
    await this.learnLast(ask)
    return this.#fetch(ask, undefined)
  }

  /** A new record must come after the owners' one whatever this node's clock says, and may have to link to it. */
  async learnLast(ask: PageQuery): Promise<void> {
    const last = await this.#askOwners(ask, 'hurried')
    if (last) this.#parts.memory.see(last.record)
  }

  /** Asks the origin, and tells no peer. The answer is kept only if it shows that the address is no secret. */
  fetchSecret(ask: PageQuery): Promise<PageCopy> {
    const { url, secrecy = 'secret' } = ask
    // Under a key of its own, so that no peer's `page` request can join it.
    return this.#fetches.join(`${secrecy} ${keyOf(ask)}`, async () => {
      const { signal } = this.#parts
      const made = await this.#makerFor(ask)({
        url,
        previous: undefined,
        background: false,
        isSecret: true,
        signal,
      })
      signal.throwIfAborted()
      return this.enter(ask, { ...made, shared: mayShare(secrecy, made) }).found
    })
  }

  /** Signs what a visit to the origin gave, and sends it to its owners. */
  enter(
    ask: Pick<PageQuery, 'url' | 'variant'>,
    made: IngestResult,
    last?: PageCopy,
    stamp = this.#stamp(ask),
  ): { found: PageCopy; placed: Promise<void> } {
    const { placement, replicas, network, meter, clock } = this.#parts
    const { snapshot, shared, freshForMs, ...facts } = made
    const isUnchanged = snapshot === 'unchanged'
    const { rows = [], contents } = isUnchanged
      ? { ...last }
      : { ...snapshot, contents: contentsOf(snapshot) }
    if (!contents)
      throw new W2mError('origin-error', 'the origin said "not modified" of a page that it had not given')
    const believed = { ...ask, signers: network.trust.signers() }
    const replaced = ask.variant === '' ? (last ?? replicas.find(believed)) : undefined
    const earlier = replaced ? earlierCopies(contents, replaced, Math.round(clock.now())) : []
    const claims = { ...facts, snapshot: contents.snapshot, ...(earlier.length > 0 && { earlier }) }
    const record = this.#sign(ask, claims, stamp, shared ? freshForMs : 0)
    // The replaced copy may be the good one, so it gets a whole lease.
    if (replaced && earlier[0]?.snapshot === replaced.record.snapshot) placement.noteRead(replaced)
    const found: PageCopy = {
      record,
      rows,
      contents,
      source: 'origin',
      stale: false,
      shared: shared || isUnchanged,
    }
    if (!isUnchanged) meter.counter('snapshots_made', 'Pages and images that this node adapted').add()
    if (!found.shared) return { found, placed: Promise.resolve() }
    // Also where an origin without validators sent the same page again, its rows are with their owners.
    const isPlaced = contents.snapshot === last?.record.snapshot
    return { found, placed: isPlaced ? placement.confirm(found) : placement.publish(found) }
  }

  async #refresh(ask: PageQuery): Promise<PageCopy> {
    // Checked before the job starts, since a reader may come to share it.
    if (ask.background && !this.#jobs.get(keyOf(ask))) this.#checkLoad('background')
    const found = await this.#jobs.join(keyOf(ask), () => this.#findOrFetch(ask))
    // The job may have been another asker's, who believes other signers and misses no rows.
    const hasAllRows = (): boolean => !found.shared || this.#parts.replicas.holdsAll(found.contents)
    const isNew = found.source === 'origin' && (ask.lost === undefined || hasAllRows())
    if (isNew || (isBelieved(found.record, ask) && found.record.snapshot !== ask.lost)) return found
    return this.#fetch(ask, ask.lost ? undefined : found)
  }

  async #findOrFetch(ask: PageQuery): Promise<PageCopy> {
    const { network, replicas, clock } = this.#parts
    const remembered = this.#errors.get(keyOf(ask))
    if (remembered) throw remembered
    if (ask.lost) return this.#fetch(ask, undefined)
    // Only a signer that this node believes may be confirmed under this node's signature.
    const own = { ...ask, signers: network.trust.signers() }
    const stored = replicas.find(own)
    const held = stored ?? (await this.#askOwners(own, 'before-origin'))
    if (held && settles(held.record, ask, clock)) return held
    try {
      return await this.#fetch(ask, held)
    } catch (error) {
      // What is about to stand in may be a replay that a stranger left here.
      if (stored && stored.record.signer !== network.peerId && fateOfLastCopy(error) === 'show')
        await this.#askOwners(own, 'hurried')
      throw error
    }
  }

  async #askOwners(ask: PageQuery, pace: Pace): Promise<PageCopy | undefined> {
    const { replicas, owners } = this.#parts
    const found = await searchRecord(this.#parts, ask, pace)
    if (found) {
      const assignment = { record: found.record, ownsRecord: true, leaseMs: replicas.leaseMs }
      replicas.attempt(() => replicas.keep(assignment, found.rows, owners.self.id))
    }
    return newest([found, replicas.find(ask)])
  }

  #fetch(ask: PageQuery, held: PageCopy | undefined): Promise<PageCopy> {
    const { replicas, network, signal } = this.#parts
    const key = keyOf(ask)
    return this.#fetches.join(key, async () => {
      const maker = this.#makerFor(ask)
      if (ask.lost) this.#remade.set(key, true)
      // Taken now, so that a slow answer does not replace that of a visit which began later.
      const stamp = this.#stamp(ask)
      try {
        const previous = held && previousOf(held)
        const made = await maker({
          url: ask.url,
          previous,
          background: ask.background === true,
          isSecret: false,
          signal,
        })
        signal.throwIfAborted()
        this.#errors.delete(key)
        const { found } = this.enter(ask, made, previous && held, stamp)
        const last = found.shared ? replicas.newestRecord(ask) : undefined
        return (last && isNewer(last, found.record) && replicas.find(ask)) || found
      } catch (cause) {
        const error = blameClock(cause, network.clocks.compare())
        if (error instanceof W2mError) this.#errors.set(key, error)
        if (fateOfLastCopy(error) === 'retire') this.#retire(ask, stamp)
        throw error
      }
    })
  }

  /** Throws if this node cannot take the fetch on. */
  #makerFor({ variant }: PageQuery): Maker {
    const maker = this.#parts.makers.get(variant)
    if (!maker) throw new W2mError('declined', 'this node does not make such pages')
    this.#checkLoad('reader')
    return maker
  }

  /** A page that was never had needs no record, so wrong addresses fill no store. */
  #retire(ask: PageQuery, stamp: Stamp): void {
    const { replicas, placement } = this.#parts
    if (!replicas.newestRecord({ ...ask, signers: undefined })?.snapshot) return
    const record = this.#sign(ask, { snapshot: null, sourceBytes: 0 }, stamp, ERROR_KEPT_MS)
    void placement.publish({ record, rows: [], contents: undefined })
  }

  #stamp({ url, variant }: Pick<PageQuery, 'url' | 'variant'>): Stamp {
    const { replicas, memory, network, clock } = this.#parts
    const last = newest(
      [
        replicas.newestRecord({ url, variant, signers: network.trust.signers() }),
        memory.newestRecord(keyOf({ url, variant })),
      ].map((record) => record && { record }),
    )
    const fetchedAt = Math.round(clock.now())
    return { fetchedAt, sequence: sequenceAfter(last?.record, fetchedAt) }
  }

  #sign(
    { url, variant }: Pick<PageQuery, 'url' | 'variant'>,
    facts: Facts,
    stamp: Stamp,
    freshForMs: number,
  ): PageRecord {
    const { identity, replicas } = this.#parts
    // From the request's start, as in RFC 9111 section 4.2.3. A bare 304 reads the lifetime back from the record.
    const freshUntil = Math.round(stamp.fetchedAt + Math.min(freshForMs, replicas.leaseMs))
    // These come from the origin's headers, which may hold anything.
    const sourceBytes = Number.isSafeInteger(facts.sourceBytes) ? Math.max(0, facts.sourceBytes) : 0
    const [etag, lastModified, fragment] = [facts.etag, facts.lastModified, facts.fragment].map((text) =>
      isValidator(text) ? text : undefined,
    )
    const claim = {
      url,
      variant,
      snapshot: facts.snapshot,
      ...stamp,
      freshUntil,
      sourceBytes,
      etag,
      lastModified,
      fragment,
    }
    return identity.sign({ ...claim, noTransform: facts.noTransform || undefined, earlier: facts.earlier })
  }

  #checkLoad(kind: 'reader' | 'background'): void {
    const { workers, meter } = this.#parts
    if (this.#fetches.size < MAX_FETCHES[kind] && workers.load < workers.size * MAX_TASKS_PER_WORKER[kind])
      return
    meter.counter('cold_work_shed', 'New pages refused because the node was busy').add()
    throw new W2mError(
      'overloaded',
      'this node is too busy to fetch a new page, and serves only those that it has; try again in 5 s',
      { retryAfterSeconds: 5 },
    )
  }

  /** Anyone can say that rows are lost, so that costs the origin one request in a while at most. */
  #isWorthRemaking(ask: PageQuery, held: PageCopy | undefined): boolean {
    if (ask.lost === undefined) return false
    if (held === undefined) return true
    const isLostHere = held.record.snapshot === ask.lost && !this.#parts.replicas.holdsAll(held.contents)
    return isLostHere && !this.#remade.has(keyOf(ask))
  }
}

function previousOf({ record, contents }: PageCopy): Previous | undefined {
  const { etag, lastModified, sourceBytes, noTransform } = record
  const freshForMs = Math.max(0, record.freshUntil - record.fetchedAt)
  const facts = { etag, lastModified, sourceBytes, noTransform, freshForMs }
  return contents && { url: contents.head.url, engine: contents.head.engine, ...facts }
}
