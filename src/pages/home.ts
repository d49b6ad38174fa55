import { LRUCache } from 'lru-cache'
import { hasCode, W2mError } from '../blocks/errors.ts'
import { keyOf, type PageRecord } from '../blocks/record.ts'
import type { Identity } from '../network/identity.ts'
import type { Origins } from '../origin/origins.ts'
import type { Meter } from '../usage/meter.ts'
import { type Ask, type Found, isBelieved, isFinal, newest, settles } from './found.ts'
import { contentsIn, type Holdings } from './holdings.ts'
import type { Made, Maker, Previous } from './page.ts'
import type { Placement } from './placement.ts'
import { type RecordSearchParts, searchRecord } from './record-search.ts'
import { Flights, within } from './waiting.ts'
import type { Workers } from './workers.ts'

/** An origin's error answers everyone who asks within this time. */
export const ERROR_KEPT_MS = 10_000

/** After this, a reader gets the last snapshot while the fetch goes on. */
const WAIT_BESIDE_COPY_MS = 5000

/** Cold work is shed past these. Prefetching yields long before readers do. */
const MAX_FETCHES = { reader: 256, background: 16 }
const MAX_TASKS_PER_WORKER = { reader: 32, background: 2 }

export interface HomeParts extends RecordSearchParts {
  identity: Identity
  holdings: Holdings
  placement: Placement
  origins: Origins
  workers: Workers
  meter: Meter
  makers: Map<string, Maker>
  /** Ends all work when the node stops. */
  signal: AbortSignal
}

/** A home's work: one visit to the origin for all who ask, a signed record, and the last snapshot if that fails. */
export class Home {
  readonly #parts: HomeParts
  readonly #jobs = new Flights<Found>()
  readonly #fetches = new Flights<Found>()
  readonly #errors: LRUCache<string, W2mError>
  readonly #remade: LRUCache<string, true>

  constructor(parts: HomeParts) {
    this.#parts = parts
    const briefly = { max: 2000, ttl: ERROR_KEPT_MS, ttlResolution: 0, perf: parts.clock }
    this.#errors = new LRUCache(briefly)
    this.#remade = new LRUCache(briefly)
  }

  /** The visit to the origin that is under way for a key. */
  fetching(key: string): Promise<Found> | undefined {
    return this.#fetches.get(key)
  }

  /** Gives a fresh record that the asker believes, or else the stale one that is held. */
  async obtain(ask: Ask): Promise<Found> {
    const { holdings, clock } = this.#parts
    const held = holdings.find(ask)
    const wish = this.#isWorthRemaking(ask, held) ? ask : { ...ask, lost: undefined }
    if (held && settles(held.record, wish, clock)) return held
    try {
      const work = this.#refresh(wish)
      const canStandIn = held?.record.snapshot && wish.lost === undefined && !ask.background
      return (
        (await (canStandIn ? within(WAIT_BESIDE_COPY_MS, work) : work)) ?? { ...(held as Found), stale: true }
      )
    } catch (error) {
      // The other owners may have given one meanwhile.
      const last = holdings.find(ask)
      if (last === undefined || isFinal(error) || ask.background) throw error
      return { ...last, stale: true }
    }
  }

  /** Asks the origin itself, whatever is held and whoever signed it. */
  fetchAfresh(ask: Ask): Promise<Found> {
    return this.#fetch(ask, undefined)
  }

  /** Signs what a visit to the origin gave, and sends it to its owners. */
  enter(
    ask: Pick<Ask, 'url' | 'variant'>,
    made: Made,
    previous?: Found,
  ): { found: Found; placed: Promise<void> } {
    const { placement, meter } = this.#parts
    const { snapshot, shared, freshForMs, noTransform, sourceBytes, etag, lastModified } = made
    const id = snapshot === 'unchanged' ? previous?.record.snapshot : snapshot.id
    if (!id)
      throw new W2mError('origin-error', 'the origin said "not modified" of a page that it had not given')
    const facts = { snapshot: id, sourceBytes, etag, lastModified, noTransform: noTransform || undefined }
    const record = this.#sign(ask, facts, shared ? freshForMs : 0)
    const rows = snapshot === 'unchanged' ? (previous as Found).rows : snapshot.rows
    const found: Found = { record, rows, source: 'origin', stale: false, shared }
    if (snapshot === 'unchanged')
      return { found: { ...found, shared: true }, placed: placement.confirm(found) }
    meter.counter('snapshots_made', 'Pages and images that this node adapted').add()
    if (!shared) return { found, placed: Promise.resolve() }
    // An origin without validators sends the same page again, and its rows are with their owners already.
    return {
      found,
      placed: id === previous?.record.snapshot ? placement.confirm(found) : placement.publish(record, rows),
    }
  }

  async #refresh(ask: Ask): Promise<Found> {
    const found = await this.#jobs.join(keyOf(ask), () => this.#findOrFetch(ask))
    // The job may have been another asker's, who believes other signers and misses no rows.
    const isNew =
      found.source === 'origin' && (ask.lost === undefined || this.#holdsAll(found) || !found.shared)
    if (isNew || (isBelieved(found.record, ask) && found.record.snapshot !== ask.lost)) return found
    return this.#fetch(ask, ask.lost ? undefined : found)
  }

  async #findOrFetch(ask: Ask): Promise<Found> {
    const { network, holdings, owners, clock } = this.#parts
    const remembered = this.#errors.get(keyOf(ask))
    if (remembered) throw remembered
    if (ask.lost) return this.#fetch(ask, undefined)
    // Only a signer that this node believes may be confirmed under this node's signature.
    const own = { ...ask, signers: network.trust.signersFor(ask.variant) }
    let held = holdings.find(own)
    if (held === undefined) {
      const found = await searchRecord(this.#parts, own, 'before-origin')
      const duty = found && { record: found.record, ownsRecord: true, leaseMs: holdings.leaseMs }
      if (found && duty) holdings.attempt(() => holdings.keep(duty, found.rows, owners.self.id))
      held = newest([found, holdings.find(own)])
    }
    return held && settles(held.record, ask, clock) ? held : this.#fetch(ask, held)
  }

  #fetch(ask: Ask, held: Found | undefined): Promise<Found> {
    const { makers, holdings, placement, signal } = this.#parts
    const key = keyOf(ask)
    return this.#fetches.join(key, async () => {
      const maker = makers.get(ask.variant)
      if (!maker) throw new W2mError('declined', 'this node does not make such pages')
      this.#checkLoad(ask.background ? 'background' : 'reader')
      if (ask.lost) this.#remade.set(key, true)
      try {
        const previous = held && previousOf(held)
        const made = await maker({ url: ask.url, previous, background: ask.background === true, signal })
        signal.throwIfAborted()
        this.#errors.delete(key)
        return this.enter(ask, made, previous && held).found
      } catch (error) {
        if (error instanceof W2mError && error.code !== 'personal') this.#errors.set(key, error)
        if (
          hasCode(error, 'origin-not-found') &&
          holdings.find({ ...ask, signers: undefined })?.record.snapshot
        ) {
          void placement.publish(this.#sign(ask, { snapshot: null, sourceBytes: 0 }, ERROR_KEPT_MS), [])
        }
        throw error
      }
    })
  }

  #sign(
    { url, variant }: Pick<Ask, 'url' | 'variant'>,
    facts: Pick<PageRecord, 'snapshot' | 'sourceBytes' | 'etag' | 'lastModified' | 'noTransform'>,
    freshForMs: number,
  ): PageRecord {
    const { identity, holdings, network, clock } = this.#parts
    // Later than the record that it replaces, even if that signer's clock runs ahead.
    const last = holdings.newestRecord({ url, variant, signers: network.trust.signersFor(variant) })
    const now = Math.round(clock.now())
    const fetchedAt = Math.max(now, (last?.fetchedAt ?? 0) + 1)
    const freshUntil = now + Math.round(Math.min(freshForMs, holdings.leaseMs))
    return identity.sign({ url, variant, ...facts, fetchedAt, freshUntil })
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
  #isWorthRemaking(ask: Ask, held: Found | undefined): boolean {
    if (ask.lost === undefined) return false
    if (held === undefined) return true
    return held.record.snapshot === ask.lost && !this.#holdsAll(held) && !this.#remade.has(keyOf(ask))
  }

  #holdsAll(found: Found): boolean {
    const contents = contentsIn(found)
    return contents !== undefined && this.#parts.holdings.holdsAll(contents)
  }
}

function previousOf(held: Found): Previous | undefined {
  const head = contentsIn(held)?.head
  const { etag, lastModified, sourceBytes } = held.record
  return head && { url: head.url, engine: head.engine, etag, lastModified, sourceBytes }
}
