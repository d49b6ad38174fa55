import type { Clock } from '../model/clock.ts'
import { keyOf } from '../model/record.ts'
import { type BlockId, isBlockId, type SnapshotId, snapshotOf } from '../model/snapshot/ids.ts'
import { COPIES, closest, pointOfKey } from '../p2p/routing/distance.ts'
import type { Rpc } from '../p2p/rpc/rpc.ts'
import type { HeldKey } from '../storage/keys/key-index.ts'
import type { Lease, Store } from '../storage/store.ts'
import type { Meter } from '../usage/meter.ts'
import { lacksOp } from './messages.ts'
import { BACKGROUND, type Delivery, type Outbox, worstOf } from './outbox.ts'
import type { Member } from './owners.ts'
import type { ReplicaStore } from './replica-store.ts'

/** `had`: the peer lacked nothing that it takes. `later`: some of it is on its way by other means, and may yet fail. */
export type Outcome = 'had' | 'given' | 'later'

/** Sees that a peer has some keys: asks which it lacks, and offers it those. */
export class Supplier {
  constructor(
    private readonly rpc: Rpc,
    private readonly store: Store,
    private readonly replicas: ReplicaStore,
    private readonly outbox: Outbox,
    private readonly meter: Meter,
    private readonly clock: Clock,
  ) {}

  /** `members` are those among whom the peer owns them. Rejects if the peer does not answer. */
  async supply(peer: Member, keys: HeldKey[], members: Member[]): Promise<Outcome> {
    if (keys.length === 0 || this.outbox.isFull(peer.id)) return 'had'
    const leaseOf = this.#leases()
    const isTaken = (key: HeldKey): boolean => {
      const lease = leaseOf(key)
      return lease !== undefined && !this.outbox.isDenied(peer.id, lease.record)
    }
    const asked = this.outbox.deniesAny(peer.id) ? keys.filter(isTaken) : keys
    if (asked.length === 0) return 'had'
    const names = asked.map(({ name }) => name)
    const { lacks, coming } = await this.rpc.request(peer.id, lacksOp, names, BACKGROUND)

    // A page goes as one bundle, with all of it that the peer owns, or its record would travel with each row.
    const pages = new Map<string, Lease & { ownsRecord: boolean }>()
    let isLater = coming.length > 0
    for (const key of lacks.flatMap((position) => asked[position] ?? [])) {
      const lease = leaseOf(key)
      if (lease === undefined) continue
      const { snapshot, signed } = lease.record
      if (this.outbox.isSending(peer.id, snapshot)) isLater = true
      else
        pages.set(signed.text, {
          ...lease,
          ownsRecord: !isBlockId(key.id) || !!pages.get(signed.text)?.ownsRecord,
        })
    }
    const deliveries = await Promise.all(
      Array.from(pages.values(), (page) => this.#offer(peer, page, members)),
    )
    if (isLater || worstOf(deliveries) === 'failed') return 'later'
    return deliveries.includes('kept') ? 'given' : 'had'
  }

  /** Offers only the time that is left of the lease, so that repair never extends a page's life. */
  #offer(peer: Member, page: Lease & { ownsRecord: boolean }, members: Member[]): Promise<Delivery> {
    const { record, expiresAt } = page
    const owns = (key: string): boolean => closest(pointOfKey(key), members, COPIES).includes(peer)
    const isFiled = (): boolean =>
      this.store.records(keyOf(record)).some(({ signed }) => signed.text === record.signed.text)
    const ownsRecord = page.ownsRecord || (owns(keyOf(record)) && isFiled())
    const owned = new Set<BlockId>([...this.replicas.idsOf(record.snapshot)].filter(owns))
    const firstScreen = ownsRecord && record.snapshot ? this.replicas.findSnapshot(record.snapshot)?.rows : []
    const spare = (firstScreen ?? []).flatMap(({ id }) => (owned.has(id) ? [] : { id, spare: true }))
    this.meter.counter('rows_offered', 'Rows offered to their new owners').add(owned.size)
    const leaseMs = Math.max(0, Math.round(expiresAt - this.clock.now()))
    return this.outbox.offer(peer.id, { record, ownsRecord, leaseMs }, [
      ...spare,
      ...Array.from(owned, (id) => ({ id })),
    ])
  }

  /** Reads each lease once. */
  #leases(): (key: HeldKey) => Lease | undefined {
    const known = new Map<string, Lease | undefined>()
    return ({ id }) => {
      const name = isBlockId(id) ? snapshotOf(id) : id
      if (!known.has(name))
        known.set(
          name,
          isBlockId(id) ? this.store.lease(name as SnapshotId) : this.replicas.keys.recordAt(id),
        )
      return known.get(name)
    }
  }
}
