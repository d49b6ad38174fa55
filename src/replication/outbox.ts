import { setTimeout as sleep } from 'node:timers/promises'
import { hasCode } from '../model/errors.ts'
import type { BlockId } from '../model/snapshot/ids.ts'
import type { Row } from '../model/snapshot/snapshot.ts'
import type { Network } from '../p2p/network.ts'
import { type Contact, NEIGHBOURS } from '../p2p/peers/profile.ts'
import { COPIES, pointOfKey } from '../p2p/routing/distance.ts'
import type { RequestOf } from '../p2p/rpc/operation.ts'
import { BATCH_BYTES, MAX_BATCH_BUNDLES, MAX_BATCH_IDS, offerOp, putOp } from './messages.ts'
import { type Assignment, keysOf } from './replica-store.ts'

const SEND_TIMEOUT_MS = 120_000
const BUSY_RETRIES = 5

/** Bytes of rows that may wait for one peer. Past it, they are offered instead, and it gets them from our disk. */
const MAX_WAITING_BYTES = 8_000_000
const MAX_WAITING_PARCELS = 10_000

/** `refused` is the peer's own decision, which asking again will not change. */
export type Delivery = 'kept' | 'refused' | 'failed'

type BatchOp = typeof putOp | typeof offerOp

/** One bundle that waits to be sent. */
interface Parcel {
  op: BatchOp
  bundle: RequestOf<BatchOp>['bundles'][number]
  bytes: number
  /** Of a `put`, the keys whose owners the reply may name. */
  keys: string[]
  settle(delivery: Delivery): void
}

/** Sends assignments to peers: one batch at a time to each, so that many small pages cost few requests. */
export class Outbox {
  readonly #queues = new Map<string, { parcels: Parcel[]; bytes: number; drained: Promise<void> }>()

  constructor(
    private readonly network: Network,
    private readonly signal: AbortSignal,
  ) {}

  /** For rows that are new to the network. */
  put(peer: string, assignment: Assignment, rows: Row[]): Promise<Delivery> {
    const bytes = rows.reduce((sum, { body }) => sum + body.length, 0)
    const isTooMuch = bytes > 2 * BATCH_BYTES || (this.#queues.get(peer)?.bytes ?? 0) > MAX_WAITING_BYTES
    if (isTooMuch)
      return this.offer(
        peer,
        assignment,
        rows.map(({ id }) => id),
      )
    const bundle = { ...assignment, record: assignment.record.signed, rows }
    return this.#add(peer, { op: putOp, bundle, bytes, keys: keysOf(assignment, rows) })
  }

  /** For rows that the peer may have already. */
  async offer(peer: string, assignment: Assignment, ids: BlockId[]): Promise<Delivery> {
    const parts: Array<Promise<Delivery>> = []
    for (let start = 0; start === 0 || start < ids.length; start += MAX_BATCH_IDS) {
      const some = ids.slice(start, start + MAX_BATCH_IDS)
      // Counted at the usual size of the rows, since the peer may go on to fetch them.
      const bundle = { ...assignment, record: assignment.record.signed, ids: some }
      parts.push(this.#add(peer, { op: offerOp, bundle, bytes: some.length * 3000, keys: [] }))
    }
    const deliveries = await Promise.all(parts)
    return deliveries.includes('failed') ? 'failed' : deliveries.includes('refused') ? 'refused' : 'kept'
  }

  /** Resolves when few enough parcels wait for this peer that more may follow. */
  async hasRoom(peer: string): Promise<void> {
    const queue = this.#queues.get(peer)
    if (queue && queue.parcels.length > MAX_WAITING_PARCELS / 4) await queue.drained
  }

  async drained(): Promise<void> {
    while (this.#queues.size > 0)
      await Promise.all(Array.from(this.#queues.values(), ({ drained }) => drained))
  }

  #add(peer: string, parcel: Omit<Parcel, 'settle'>): Promise<Delivery> {
    return new Promise((settle) => {
      // The queue starts a moment later, so that one turn's parcels go together.
      const queue = this.#queues.get(peer) ?? {
        parcels: [],
        bytes: 0,
        drained: sleep(1).then(() => this.#drain(peer)),
      }
      this.#queues.set(peer, queue)
      if (queue.parcels.length >= MAX_WAITING_PARCELS) return settle('failed')
      queue.parcels.push({ ...parcel, settle })
      queue.bytes += parcel.bytes
    })
  }

  async #drain(peer: string): Promise<void> {
    const queue = this.#queues.get(peer)
    while (queue && queue.parcels.length > 0) {
      const batch = takeBatch(queue.parcels)
      const delivery = await this.#send(peer, batch)
      // After a failure the rest of the queue fails at once, rather than each batch after its own time-out.
      const settled = delivery === 'failed' ? [...batch, ...queue.parcels.splice(0)] : batch
      for (const { bytes, settle } of settled) {
        queue.bytes -= bytes
        settle(delivery)
      }
    }
    this.#queues.delete(peer)
  }

  /** In a large network a node does not know every owner. Once it has met one, repair offers it its rows. */
  #meetOwners(referrer: string, named: Contact[], batch: Parcel[]): void {
    const known = [{ point: this.network.localPeer.point }, ...this.network.peerTable.owning()]
    for (const key of batch.flatMap(({ keys }) => keys).slice(0, NEIGHBOURS)) {
      void this.network.discovery.follow(referrer, named, pointOfKey(key), known, COPIES)
    }
  }

  async #send(peer: string, batch: Parcel[]): Promise<Delivery> {
    const payload = { bundles: batch.map(({ bundle }) => bundle) } as RequestOf<BatchOp>
    const options = { signal: this.signal, timeoutMs: SEND_TIMEOUT_MS }
    for (let retries = 0; ; retries++) {
      try {
        const { refused, closer } = await this.network.rpc.request(
          peer,
          batch[0]?.op ?? putOp,
          payload,
          options,
        )
        if (closer.length > 0) this.#meetOwners(peer, closer, batch)
        return refused > 0 ? 'refused' : 'kept'
      } catch (error) {
        if (hasCode(error, 'quota-exceeded', 'store-full', 'store-failed', 'declined', 'bad-message'))
          return 'refused'
        if (!hasCode(error, 'rate-limited', 'overloaded') || retries === BUSY_RETRIES) return 'failed'
        await sleep(1000, undefined, { signal: this.signal }).catch(() => {})
      }
    }
  }
}

function takeBatch(parcels: Parcel[]): Parcel[] {
  let count = 0
  for (let bytes = 0; count < MAX_BATCH_BUNDLES && bytes < BATCH_BYTES; count++) {
    const parcel = parcels[count]
    if (parcel === undefined || parcel.op !== parcels[0]?.op) break
    bytes += parcel.bytes
  }
  return parcels.splice(0, count)
}
