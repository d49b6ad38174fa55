import { EventEmitter } from 'node:events'
import type { Logger } from 'pino'
import { messageOf } from '../model/errors.ts'
import { hostOf } from '../model/page-url.ts'
import { keyOf, type PageRecord } from '../model/record.ts'
import { isNewer } from '../model/record-order.ts'
import { isSiteRecord } from '../model/site-records.ts'
import { type Contents, checkRows, childAt } from '../model/snapshot/contents.ts'
import { ancestorsOf, type BlockId, type SnapshotId } from '../model/snapshot/ids.ts'
import { decodeBody } from '../model/snapshot/packed-body.ts'
import type { Origins } from '../origin/origins.ts'
import type { Network } from '../p2p/network.ts'
import { dropSitePages } from '../storage/drop-site-pages.ts'
import type { Evictor } from '../storage/evictor.ts'
import { KeyIndex } from '../storage/keys/key-index.ts'
import type { MemoryCache } from '../storage/memory-cache.ts'
import type { Origin, Store } from '../storage/store.ts'
import type { Meter } from '../usage/meter.ts'
import type { LeaseClock } from './lease-clock.ts'
import type { PackedRow } from './packed-rows.ts'
import {
  checkSnapshotOf,
  contentsIn,
  firstScreenOf,
  isBelieved,
  type PageCopy,
  type PageQuery,
} from './page-copy.ts'

const SIGNERS_PER_KEY = 4

/** As the store counts them against a quota. */
const ROW_OVERHEAD_BYTES = 200
const RECORD_OVERHEAD_BYTES = 1400

/** A read renews a lease once this part of it has run: after a day, of thirty. */
const RENEW_AFTER = 1 / 30
const SAVE_READS_MS = 30_000
const WARN_EVERY_MS = 10 * 60_000

/** What a node is asked to keep. */
export interface Assignment {
  record: PageRecord
  /** The record is to be found here by its key. Otherwise it only vouches for the rows. */
  ownsRecord: boolean
  leaseMs: number
}

/** How a node came by what it keeps. */
export interface Terms {
  /** The rows that it was given as an owner, or made itself. It must see that their owners get them, and the record. */
  owed?: Set<BlockId>
  /** It is a copy of something old, so it pushes out nothing that is read. */
  isRepair?: boolean
}

/** What this node holds on disk, and the rules for taking more. `revived` says that a lease which had run out runs again. */
export class ReplicaStore extends EventEmitter<{ revived: [] }> {
  readonly leaseMs: number
  readonly keys: KeyIndex
  readonly #timer: NodeJS.Timeout
  #warnedAt = Number.NEGATIVE_INFINITY

  constructor(
    private readonly store: Store,
    private readonly evictor: Evictor,
    private readonly leaseClock: LeaseClock,
    private readonly memory: MemoryCache,
    private readonly network: Network,
    private readonly origins: Origins,
    private readonly meter: Meter,
    private readonly log: Logger,
  ) {
    super()
    this.keys = new KeyIndex(store)
    this.leaseMs = this.leaseClock.leaseMs
    this.mendLeases(0)
    this.attempt(() => dropSitePages(this.store))
    void this.evictor.tidy(
      (host) => this.origins.denies(`http://${host}/`),
      (error) => this.warn(error),
    )
    this.#timer = setInterval(() => this.attempt(() => this.evictor.saveReads()), SAVE_READS_MS)
  }

  stop(): void {
    clearInterval(this.#timer)
    this.attempt(() => this.evictor.saveReads())
  }

  /** See `LeaseClock.mend`. */
  mendLeases(stepMs: number): void {
    if (stepMs !== 0) this.attempt(() => this.evictor.saveReads())
    if (!this.attempt(() => this.leaseClock.mend(stepMs))) return
    this.attempt(() => this.keys.invalidate())
    this.emit('revived')
  }

  /** Brings `keys` up to date with the leases. */
  refreshKeys(): Promise<void> {
    return this.keys.refresh(this.leaseClock.ownNow())
  }

  /** A full or failing disk must not fail a read that memory, a peer or the origin can serve. */
  attempt<Result>(work: () => Result): Result | undefined {
    try {
      return work()
    } catch (error) {
      this.warn(error)
      return undefined
    }
  }

  warn(error: unknown): void {
    this.meter.counter('store_failures', 'Reads and writes that the store could not do').add()
    if (performance.now() - this.#warnedAt < WARN_EVERY_MS) return
    this.#warnedAt = performance.now()
    this.log.warn(`${messageOf(error)}. The node goes on serving what it has, and new pages from memory.`)
  }

  /** The newest record here that the query believes, with the rows of its first screen. */
  find(query: PageQuery): PageCopy | undefined {
    const record = this.newestRecord(query)
    return record && this.attempt(() => this.#withFirstScreen(record))
  }

  newestRecord(query: PageQuery): PageRecord | undefined {
    const records = this.attempt(() => this.store.records(keyOf(query))) ?? []
    return records
      .filter((record) => this.#mayGive(record) && isBelieved(record, query))
      .sort((a, b) => (isNewer(a, b) ? -1 : 1))[0]
  }

  /** Any record under the key that has this digest. */
  recordByDigest(digest: string): PageRecord | undefined {
    return this.attempt(() => this.store.recordsByDigest(digest))?.find((record) => this.#mayGive(record))
  }

  /** The record that vouches for a snapshot here, with the rows of its first screen. */
  findSnapshot(snapshot: SnapshotId): PageCopy | undefined {
    const record = this.recordOf(snapshot)
    return record && this.attempt(() => this.#withFirstScreen(record))
  }

  /** The record under which a snapshot's rows are held here. */
  recordOf(snapshot: SnapshotId): PageRecord | undefined {
    const record = this.attempt(() => this.store.lease(snapshot))?.record
    return record && this.#mayGive(record) ? record : undefined
  }

  row(id: BlockId): Uint8Array | undefined {
    return this.attempt(() => this.store.row(id))
  }

  hasRow(id: BlockId): boolean {
    return this.attempt(() => this.store.hasRow(id)) ?? false
  }

  hasBody(digest: string): boolean {
    return this.attempt(() => this.store.bodies.has(digest)) ?? false
  }

  packedRow(id: BlockId): PackedRow | undefined {
    const held = this.attempt(() => this.store.bodies.ofRow(id))
    return held && { id, ...held }
  }

  /** The row that a held body would make, whichever page it came with. */
  rowOfDigest(id: BlockId, digest: string): PackedRow | undefined {
    const packed = this.attempt(() => this.store.bodies.packed(digest))
    return packed && { id, body: decodeBody(packed), packed }
  }

  /** The stored rows among `ids`, each after the outlines above it. A row is left out if one of those is missing. */
  proven(ids: BlockId[]): PackedRow[] {
    const rows = new Map<BlockId, PackedRow>()
    for (const id of ids) {
      for (const step of [...ancestorsOf(id), id]) {
        const row = rows.get(step) ?? this.packedRow(step)
        if (row === undefined) break
        rows.set(step, row)
      }
    }
    return [...rows.values()]
  }

  /** The IDs of a snapshot's rows that are here. */
  idsOf(snapshot: SnapshotId | null): Set<BlockId> {
    return new Set(snapshot === null ? [] : this.attempt(() => this.store.rowIds(snapshot)))
  }

  holdsAll(contents: Contents | undefined): boolean {
    if (contents === undefined) return false
    const held = this.idsOf(contents.snapshot)
    return contents.leaves.every(({ id }) => held.has(id))
  }

  /** Gives true if the read renewed the lease, which the other owners should then hear of. */
  noteRead(snapshot: SnapshotId): boolean {
    const renew = (): boolean => {
      const lease = this.store.lease(snapshot)
      if (lease === undefined) return false
      this.evictor.noteRead(snapshot)
      const expiresAt = this.leaseClock.now() + this.leaseMs
      if (expiresAt - lease.expiresAt < this.leaseMs * RENEW_AFTER) return false
      this.store.renew(snapshot, expiresAt)
      this.#relistIfExpired(snapshot, lease.expiresAt)
      return true
    }
    return this.attempt(renew) ?? false
  }

  /**
   * Checks rows and puts them on disk, with their record. Gives false for a denied host, a refused signer or a
   * site's page. Throws `bad-message`, `quota-exceeded` or `store-full`.
   */
  keep(
    { record, ownsRecord, leaseMs }: Assignment,
    rows: PackedRow[],
    sender: string,
    { owed, isRepair }: Terms = {},
  ): boolean {
    const { snapshot } = record
    checkSnapshotOf(rows, snapshot)
    const outlines = checkRows(rows)
    const finalUrl = snapshot === null ? undefined : outlines.get(snapshot)?.head?.url
    if (isSiteRecord(record.variant) || !this.#mayGive(record)) return false
    if (this.origins.denies(record.url) || (finalUrl && this.origins.denies(finalUrl))) return false
    if (isBelieved(record, { signers: this.network.trust.signers() })) this.memory.see(record)

    const heldIds = this.idsOf(snapshot)
    const bytes = rows
      .filter(({ id }) => !heldIds.has(id))
      .reduce((sum, { body }) => sum + body.length + ROW_OVERHEAD_BYTES, 0)
    const standing =
      sender === this.network.localPeer.id ? 'self' : this.network.trust.knows(sender) ? 'known' : 'stranger'
    this.evictor.makeRoom(
      bytes + 2 * record.signed.text.length + RECORD_OVERHEAD_BYTES,
      sender,
      standing,
      isRepair,
    )

    const origin = { sender, expiresAt: Math.round(this.leaseClock.now() + Math.min(leaseMs, this.leaseMs)) }
    this.store.db.transaction(() => {
      const isLive = origin.expiresAt > this.leaseClock.ownNow()
      if (ownsRecord) this.#keepRecord(record, origin)
      if (ownsRecord && isLive) this.keys.addRecord(record, owed !== undefined)
      if (snapshot === null) return
      const lease = this.store.lease(snapshot)
      const held = lease?.record
      if (!held && heldIds.size + rows.length === 0 && !ownsRecord) return
      const checked = rows.map(({ id, body, packed }) => {
        const digest = childAt(id, outlines)?.digest ?? id
        return { id, body, digest, isOutline: outlines.has(id), packed: packed && { ...packed, digest } }
      })
      const voucher = held && this.#outranks(held, record) ? held : record
      this.store.keepRows(voucher, checked, finalUrl ? hostOf(finalUrl) : null, origin)
      this.store.renew(snapshot, origin.expiresAt)
      if (!isLive) return
      if (lease) this.#relistIfExpired(snapshot, lease.expiresAt)
      // Without a lease, what was held is pinned, and was not listed.
      const added = [...rows.map(({ id }) => id).filter((id) => !heldIds.has(id)), ...(lease ? [] : heldIds)]
      this.keys.addRows(
        added.filter((id) => !owed?.has(id)),
        false,
      )
      for (const id of added) heldIds.add(id)
      this.keys.addRows(
        [...(owed ?? [])].filter((id) => heldIds.has(id)),
        true,
      )
    })
    return true
  }

  /** Its owners may have changed while no one repaired it. */
  #relistIfExpired(snapshot: SnapshotId, expiredAt: number): void {
    if (expiredAt > this.leaseClock.ownNow()) return
    this.keys.addSnapshot(snapshot, true)
    this.emit('revived')
  }

  #mayGive({ signer }: PageRecord): boolean {
    return !this.network.trust.refuses(signer)
  }

  #keepRecord(record: PageRecord, origin: Origin): void {
    const held = this.store.records(keyOf(record))
    if (held.some((other) => other.signer === record.signer && !isNewer(record, other))) return
    const ranked = [record, ...held.filter(({ signer }) => signer !== record.signer)].sort((a, b) =>
      this.#outranks(a, b) ? -1 : 1,
    )
    if (ranked.indexOf(record) < SIGNERS_PER_KEY) this.store.keepRecord(record, origin)
    for (const beaten of ranked.slice(SIGNERS_PER_KEY)) this.store.dropRecord(beaten)
  }

  /** Anyone can generate signing keys, so no number of strangers may push out a signer that we know. */
  #outranks(a: PageRecord, b: PageRecord): boolean {
    const { trust } = this.network
    return trust.knows(a.signer) === trust.knows(b.signer) ? isNewer(a, b) : trust.knows(a.signer)
  }

  #withFirstScreen(record: PageRecord): PageCopy {
    const { snapshot } = record
    const rows = snapshot === null ? [] : this.proven(this.store.rowIds(snapshot, 'outlines'))
    const contents = contentsIn(record, rows)
    for (const id of firstScreenOf(contents).slice(rows.length)) {
      const row = this.packedRow(id)
      if (row) rows.push(row)
    }
    return { record, rows, contents, source: 'store', stale: false, shared: true }
  }
}
