import { setTimeout as sleep } from 'node:timers/promises'
import { LRUCache } from 'lru-cache'
import { hasCode } from '../model/errors.ts'
import { hostOf } from '../model/page-url.ts'
import type { PageRecord } from '../model/record.ts'
import type { SnapshotId } from '../model/snapshot/ids.ts'
import type { Network } from '../p2p/network.ts'
import { BATCH_BYTES, type Bundle, MAX_BATCH_BUNDLES, MAX_BATCH_IDS, offerOp, putOp } from './messages.ts'
import type { Assignment } from './replica-store.ts'

export const BACKGROUND = { priority: 'background' } as const

/** Enough to keep a link with a long round trip full. */
export const OPEN_BATCHES = 3
const SEND_TIMEOUT_MS = 120_000
const BUSY_RETRIES = 5

/** Bytes of bodies that may wait for one peer. Past it only IDs do, and the peer gets the bodies from our disk. */
const MAX_WAITING_BYTES = 4_000_000
const MAX_WAITING_PARCELS = 10_000
const MAX_DENIED_HOSTS = 200
const FULL_FOR_MS = 3600_000

/** `refused` is the peer's own decision, which asking again will not change. */
export type Delivery = 'kept' | 'refused' | 'failed'

type BatchOp = typeof putOp | typeof offerOp

/** One bundle that waits to be sent. */
interface Parcel {
  op: BatchOp
  bundle: Bundle
  bytes: number
  settle(delivery: Delivery): void
}

interface Queue {
  parcels: Parcel[]
  /** These three count what is on its way too. */
  bytes: number
  keys: number
  snapshots: Map<SnapshotId | null, number>
  drained: Promise<void>
}

/** Sends assignments to peers in batches, so that many small pages cost few requests, and remembers refusals. */
export class Outbox {
  /** Hears how many rows and records a peer has newly taken by repair. */
  onRepaired: (peer: string, count: number) => void = () => {}
  readonly #queues = new Map<string, Queue>()
  /** Both are by a peer's run: they outlast a cut link, but not a restart with other settings. */
  readonly #full = new LRUCache<string, true>({ max: 1000, ttl: FULL_FOR_MS })
  readonly #denied = new LRUCache<string, Set<string>>({ max: 1000 })

  constructor(
    private readonly network: Network,
    private readonly signal: AbortSignal,
  ) {}

  /** For what is new to the network. */
  put(peer: string, assignment: Assignment, rows: Bundle['rows']): Promise<Delivery> {
    const isTooMuch = (this.#queues.get(peer)?.bytes ?? 0) > MAX_WAITING_BYTES
    return this.#addAll(
      peer,
      putOp,
      assignment,
      isTooMuch ? rows.map(({ id, spare }) => ({ id, spare })) : rows,
    )
  }

  /** For repair. */
  offer(peer: string, assignment: Assignment, rows: Bundle['rows']): Promise<Delivery> {
    return this.#addAll(peer, offerOp, assignment, rows)
  }

  /** The peer said lately that it has no room for repair. */
  isFull(peer: string): boolean {
    return this.#full.has(this.runOf(peer))
  }

  isDenied(peer: string, { url }: PageRecord): boolean {
    return this.#denied.get(this.runOf(peer))?.has(hostOf(url)) ?? false
  }

  deniesAny(peer: string): boolean {
    return this.#denied.has(this.runOf(peer))
  }

  isSending(peer: string, snapshot: SnapshotId | null): boolean {
    return this.#queues.get(peer)?.snapshots.has(snapshot) ?? false
  }

  /** The rows and records that wait for a peer, or are on their way. */
  pendingFor(peer: string): number {
    return this.#queues.get(peer)?.keys ?? 0
  }

  /** Names a peer until it restarts. */
  runOf(peer: string): string {
    return `${peer} ${this.network.peerTable.live.get(peer)?.profile.run}`
  }

  async drained(): Promise<void> {
    while (this.#queues.size > 0)
      await Promise.all(Array.from(this.#queues.values(), ({ drained }) => drained))
  }

  async #addAll(peer: string, op: BatchOp, assignment: Assignment, rows: Bundle['rows']): Promise<Delivery> {
    if (this.isDenied(peer, assignment.record)) return 'refused'
    const parts: Array<Promise<Delivery>> = []
    for (let start = 0; start === 0 || start < rows.length; start += MAX_BATCH_IDS)
      parts.push(this.#add(peer, op, assignment, rows.slice(start, start + MAX_BATCH_IDS)))
    return worstOf(await Promise.all(parts))
  }

  async #add(peer: string, op: BatchOp, assignment: Assignment, rows: Bundle['rows']): Promise<Delivery> {
    // The queue starts a moment later, so that one turn's parcels go together.
    const queue: Queue = this.#queues.get(peer) ?? {
      ...{ parcels: [], bytes: 0, keys: 0, snapshots: new Map() },
      drained: sleep(1).then(() => this.#drain(peer)),
    }
    this.#queues.set(peer, queue)
    if (queue.parcels.length >= MAX_WAITING_PARCELS) return 'failed'
    const { signed, snapshot } = assignment.record
    const bytes = rows.reduce(
      (sum, { id, body }) => sum + id.length + (body?.length ?? 0),
      signed.text.length,
    )
    const count = (sign: number): void => {
      queue.bytes += sign * bytes
      queue.keys += sign * (rows.length + Number(assignment.ownsRecord))
      const parcels = (queue.snapshots.get(snapshot) ?? 0) + sign
      if (parcels > 0) queue.snapshots.set(snapshot, parcels)
      else queue.snapshots.delete(snapshot)
    }
    count(1)
    const bundle = { ...assignment, record: signed, rows }
    return new Promise<Delivery>((settle) => queue.parcels.push({ op, bundle, bytes, settle })).finally(() =>
      count(-1),
    )
  }

  async #drain(peer: string): Promise<void> {
    const { parcels } = this.#queues.get(peer) as Queue
    while (parcels.length > 0) {
      const batches = Array.from({ length: OPEN_BATCHES }, () => takeBatch(parcels))
      const sent = await Promise.all(batches.map((batch) => this.#send(peer, batch)))
      // After a failure the rest of the queue fails at once, rather than each batch after its own time-out.
      if (sent.includes(false)) for (const { settle } of parcels.splice(0)) settle('failed')
    }
    this.#queues.delete(peer)
  }

  /** Settles the batch's parcels. Gives false if it failed. */
  async #send(peer: string, batch: Parcel[]): Promise<boolean> {
    const op = batch[0]?.op
    if (op === undefined) return true
    const run = this.runOf(peer)
    const settleAll = (delivery: Delivery): boolean => {
      for (const { settle } of batch) settle(delivery)
      return delivery !== 'failed'
    }
    if (op === offerOp && this.isFull(peer)) return settleAll('refused')
    const payload = { bundles: batch.map(({ bundle }) => bundle) }
    const options = { ...BACKGROUND, signal: this.signal, timeoutMs: SEND_TIMEOUT_MS }
    for (let retries = 0; ; retries++) {
      try {
        const { refused, denied, added } = await this.network.rpc.request(peer, op, payload, options)
        if (denied.length > 0)
          this.#denied.set(
            run,
            new Set([...denied, ...(this.#denied.get(run) ?? [])].slice(0, MAX_DENIED_HOSTS)),
          )
        for (const position of refused) batch[position]?.settle('refused')
        if (op === offerOp) this.onRepaired(peer, added)
        return settleAll('kept')
      } catch (error) {
        const isFull = hasCode(error, 'quota-exceeded', 'store-full')
        if (isFull) this.#full.set(run, true)
        if (isFull || hasCode(error, 'declined', 'bad-message')) return settleAll('refused')
        if (!hasCode(error, 'rate-limited', 'overloaded') || retries === BUSY_RETRIES)
          return settleAll('failed')
        await sleep(1000, undefined, { signal: this.signal }).catch(() => {})
      }
    }
  }
}

export function worstOf(deliveries: Delivery[]): Delivery {
  return deliveries.includes('failed') ? 'failed' : deliveries.includes('refused') ? 'refused' : 'kept'
}

function takeBatch(parcels: Parcel[]): Parcel[] {
  let count = 0
  for (
    let bytes = 0, rows = 0;
    count < MAX_BATCH_BUNDLES && bytes < BATCH_BYTES && rows < MAX_BATCH_IDS;
    count++
  ) {
    const parcel = parcels[count]
    if (parcel === undefined || parcel.op !== parcels[0]?.op) break
    bytes += parcel.bytes
    rows += parcel.bundle.rows.length
  }
  return parcels.splice(0, count)
}
