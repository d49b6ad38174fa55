import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Clock } from '../model/clock.ts'
import { keyOf } from '../model/record.ts'
import type { BlockId } from '../model/snapshot/ids.ts'
import type { PeerClocks } from '../p2p/peers/peer-clocks.ts'
import type { PeerTable } from '../p2p/peers/peer-table.ts'
import { COPIES, closest, pointOfKey } from '../p2p/routing/distance.ts'
import type { Lease, Store } from '../storage/store.ts'
import type { Meter } from '../usage/meter.ts'
import type { Outbox } from './outbox.ts'
import type { Member, Owners } from './owners.ts'
import type { ReplicaStore } from './replica-store.ts'

/** Changes come in bursts. */
const SETTLE_MS = 200
const RETRY_MS = 10_000

/** A round reads every held ID. After a long one the node rests this many times as long. */
const REST_FACTOR = 2

interface Change {
  before: Member[]
  after: Member[]
  /** Members that may lack what they were sent. */
  failed: Member[]
}

/** One routine for joins, leaves and crashes: when the owners of a held key change, it is offered to the new ones. */
export class Repair {
  /** The members that have been offered their share of what is held here. */
  #served: Set<Member>
  /** The members that were sent new rows since the last round. */
  readonly #sentTo = new Set<Member>()
  readonly #failed = new Set<Member>()
  #timer: NodeJS.Timeout | undefined
  #dueAt = Number.POSITIVE_INFINITY
  #round: Promise<void> = Promise.resolve()
  #restUntil = 0
  #isStopped = false

  constructor(
    private readonly store: Store,
    private readonly replicas: ReplicaStore,
    private readonly owners: Owners,
    private readonly outbox: Outbox,
    private readonly meter: Meter,
    private readonly clock: Clock,
    peers: PeerTable,
    peerClocks: PeerClocks,
  ) {
    this.#served = new Set([this.owners.self])
    peers.onChange(() => this.#schedule(SETTLE_MS))
    peerClocks.onCheck((stepMs) => {
      if (this.#isStopped || !this.replicas.mendLeases(stepMs)) return
      // Earlier rounds passed over what seemed to have expired.
      for (const member of this.owners.members()) this.#failed.add(member)
      this.#schedule(SETTLE_MS)
    })
  }

  /** Notes that a member was sent rows. If it leaves before the next round, that round must still replace its copies. */
  noteServed(member: Member): void {
    this.#sentTo.add(member)
  }

  /** Notes that a delivery failed. The next round offers the member its whole share again. */
  noteFailed(member: Member): void {
    this.#failed.add(member)
    this.#schedule(RETRY_MS)
  }

  /** Runs a round now, and waits until its offers are answered. */
  async run(): Promise<void> {
    this.#round = this.#round.then(() => this.#repair()).catch((error) => this.replicas.warn(error))
    await this.#round
    await this.outbox.drained()
  }

  stop(): void {
    this.#isStopped = true
    clearTimeout(this.#timer)
  }

  #schedule(waitMs: number): void {
    const dueAt = Math.max(performance.now() + waitMs, this.#restUntil)
    if (this.#isStopped || dueAt >= this.#dueAt) return
    clearTimeout(this.#timer)
    this.#dueAt = dueAt
    this.#timer = setTimeout(() => {
      this.#dueAt = Number.POSITIVE_INFINITY
      void this.run()
    }, dueAt - performance.now())
  }

  async #repair(): Promise<void> {
    const after = this.owners.members()
    const gone = [...this.#sentTo].filter((member) => !after.includes(member))
    const before = new Set([...this.#served, ...gone])
    const failed = after.filter((member) => this.#failed.has(member))
    this.#sentTo.clear()
    this.#failed.clear()
    this.#served = new Set(after)
    const isSame = before.size === after.length && after.every((member) => before.has(member))
    if ((isSame && failed.length === 0) || after.every((member) => member === this.owners.self)) return

    const change = { before: [...before], after, failed }
    let busyMs = 0
    for (const table of ['records', 'snapshots'] as const) {
      if (this.#isStopped) return
      for (const batch of this.store.live(table)) {
        const start = performance.now()
        for (const lease of batch) {
          if (table === 'records') this.#offerRecord(lease, change)
          else this.#offerRows(lease, change)
        }
        busyMs += performance.now() - start
        await Promise.all([nextTurn(), ...after.map(({ id }) => this.outbox.hasRoom(id))])
        if (this.#isStopped) return
      }
    }
    this.#restUntil = performance.now() + busyMs * REST_FACTOR
  }

  #offerRecord(lease: Lease, change: Change): void {
    const { record } = lease
    const newOwners = this.#newOwners(keyOf(record), lease, change)
    if (newOwners.length === 0) return
    const firstScreen = record.snapshot && this.replicas.findSnapshot(record.snapshot)
    const ids = firstScreen ? firstScreen.rows.map(({ id }) => id) : []
    for (const owner of newOwners) this.#offer(owner, lease, true, ids)
  }

  #offerRows(lease: Lease, change: Change): void {
    const shares = new Map<Member, BlockId[]>()
    for (const id of lease.record.snapshot ? this.store.rowIds(lease.record.snapshot) : []) {
      for (const owner of this.#newOwners(id, lease, change)) {
        const share = shares.get(owner) ?? []
        share.push(id)
        shares.set(owner, share)
      }
    }
    for (const [owner, ids] of shares) this.#offer(owner, lease, false, ids)
  }

  #newOwners(key: string, { record }: Lease, { before, after, failed }: Change): Member[] {
    const point = pointOfKey(key)
    const were = closest(point, before, COPIES)
    const are = closest(point, after, COPIES)
    const { snapshot } = record
    if (snapshot && were.includes(this.owners.self) && !are.includes(this.owners.self)) {
      this.replicas.attempt(() => this.store.markSpare(snapshot, true))
    }
    return are.filter(
      (member) => member !== this.owners.self && (!were.includes(member) || failed.includes(member)),
    )
  }

  /** Offers only the time that is left of the lease, so that repair never extends a page's life. */
  #offer(owner: Member, { record, expiresAt }: Lease, ownsRecord: boolean, ids: BlockId[]): void {
    this.meter.counter('rows_offered', 'Rows offered to their new owners').add(ids.length)
    const leaseMs = Math.max(0, expiresAt - this.clock.now())
    void this.outbox.offer(owner.id, { record, ownsRecord, leaseMs }, ids).then((delivery) => {
      if (delivery === 'failed') this.noteFailed(owner)
    })
  }
}
