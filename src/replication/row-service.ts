import type { Clock } from '../model/clock.ts'
import { hasCode, W2mError } from '../model/errors.ts'
import { isNewer } from '../model/record-order.ts'
import { type BlockId, type SnapshotId, snapshotOf } from '../model/snapshot/ids.ts'
import type { Row } from '../model/snapshot/snapshot.ts'
import { within } from '../model/waiting.ts'
import type { Network } from '../p2p/network.ts'
import { type Contact, NEIGHBOURS } from '../p2p/peers/profile.ts'
import { COPIES, pointOfKey } from '../p2p/routing/distance.ts'
import type { RequestOf } from '../p2p/rpc/operation.ts'
import type { MemoryCache } from '../storage/memory-cache.ts'
import type { Meter } from '../usage/meter.ts'
import {
  BATCH_BYTES,
  type GetReply,
  getOp,
  type KeptReply,
  MAX_BATCH_IDS,
  offerOp,
  putOp,
} from './messages.ts'
import { checkRecord, checkSnapshotOf } from './page-copy.ts'
import { type Assignment, keysOf, type ReplicaStore } from './replica-store.ts'

/** How long an offer waits for another holder that is already sending the same rows. */
const TURN_WAIT_MS = 2000

/** An owner's side of the Blocks Table: answers `get`, `put` and `offer`. */
export class RowService {
  readonly #arriving = new Map<BlockId, Promise<unknown>>()

  constructor(
    private readonly network: Network,
    private readonly replicas: ReplicaStore,
    private readonly memory: MemoryCache,
    private readonly meter: Meter,
    private readonly clock: Clock,
  ) {
    this.network.rpc.handle(getOp, (request) => this.#get(request))
    this.network.rpc.handle(putOp, (request, { peer }) => this.#put(request, peer))
    this.network.rpc.handle(offerOp, (request, { peer, signal }) => this.#offer(request, peer, signal))
  }

  #get({ ids, bare, repair }: RequestOf<typeof getOp>): GetReply {
    const bundles = new Map<SnapshotId, Map<BlockId, Row>>()
    const lacking: BlockId[] = []
    let bytes = 0
    let asked = 0
    for (; asked < ids.length && bytes < BATCH_BYTES; asked++) {
      const id = ids[asked] as BlockId
      const rows = bare ? this.#bareRow(id) : this.replicas.proven([id])
      if (rows.at(-1)?.id !== id) {
        lacking.push(id)
        continue
      }
      const bundle = bundles.get(snapshotOf(id)) ?? new Map<BlockId, Row>()
      bundles.set(snapshotOf(id), bundle)
      for (const row of rows) {
        if (!bundle.has(row.id)) bytes += row.body.length
        bundle.set(row.id, row)
      }
    }
    if (!repair) for (const snapshot of bundles.keys()) this.replicas.noteRead(snapshot)
    return {
      bundles: Array.from(bundles, ([snapshot, rows]) => ({
        record: bare ? undefined : this.replicas.recordOf(snapshot)?.signed,
        rows: [...rows.values()],
      })),
      more: asked < ids.length,
      closer: repair ? [] : this.#ownersOf(lacking),
    }
  }

  #bareRow(id: BlockId): Row[] {
    const body = this.replicas.row(id) ?? this.memory.sharedBody(id)
    return body ? [{ id, body }] : []
  }

  #ownersOf(ids: string[]): Contact[] {
    const named = ids
      .slice(0, NEIGHBOURS)
      .flatMap((id) => this.network.peerTable.contactsNear(pointOfKey(id), COPIES))
    return [...new Map(named.map((contact) => [contact.id, contact])).values()].slice(0, NEIGHBOURS)
  }

  #put({ bundles }: RequestOf<typeof putOp>, sender: string): KeptReply {
    const keys: string[] = []
    const kept = bundles.map(({ record, rows, ...terms }) => {
      const assignment = { ...terms, record: checkRecord(record, this.clock) }
      if (this.#isReplay(assignment)) this.network.scores.lapse(sender, 'sends outdated records as new')
      keys.push(...keysOf(assignment, rows).slice(0, NEIGHBOURS))
      return this.#keep(assignment, rows, sender)
    })
    // With few peers, everyone knows every owner.
    const closer = this.network.peerTable.owning().length < NEIGHBOURS ? undefined : this.#ownersOf(keys)
    return { refused: kept.filter((isKept) => !isKept).length, closer }
  }

  /** A `put` carries a new record, so one that is older than ours is a replay. An `offer` may honestly be behind. */
  #isReplay({ record, ownsRecord }: Assignment): boolean {
    const held = ownsRecord && this.replicas.newestRecord({ ...record, signers: [record.signer] })
    return held ? isNewer(held, record) : false
  }

  async #offer(
    { bundles }: RequestOf<typeof offerOp>,
    sender: string,
    signal: AbortSignal,
  ): Promise<KeptReply> {
    const offers = bundles.map(({ record, ids, ...terms }) => {
      const kept = this.replicas.alreadyKept(record, terms)
      const assignment = kept ?? { ...terms, record: checkRecord(record, this.clock) }
      checkSnapshotOf(ids, assignment.record.snapshot)
      return { assignment, ids, isNew: kept === undefined }
    })
    // All the holders of a row offer it at about the same time, and one of them is enough.
    for (let turns = 0; turns < COPIES + 1; turns++) {
      const ahead = new Set(offers.flatMap(({ ids }) => ids.flatMap((id) => this.#arriving.get(id) ?? [])))
      if (ahead.size === 0 || !(await within(TURN_WAIT_MS, Promise.allSettled(ahead)))) break
    }
    const assignments = new Map<SnapshotId, Assignment>()
    const wanted = new Set<BlockId>()
    let refused = 0
    for (const { assignment, ids, isNew } of offers) {
      const { snapshot } = assignment.record
      if (isNew && !this.#keep(assignment, [], sender)) refused++
      else if (snapshot !== null) {
        assignments.set(snapshot, assignment)
        const held = this.replicas.idsOf(snapshot)
        for (const id of ids) if (!held.has(id)) wanted.add(id)
      }
    }
    const arrival = this.#pull(sender, [...wanted], assignments, signal)
    for (const id of wanted) this.#arriving.set(id, arrival)
    try {
      return { refused: refused + (await arrival) }
    } finally {
      for (const id of wanted) if (this.#arriving.get(id) === arrival) this.#arriving.delete(id)
    }
  }

  /** Gives the count of bundles that it refused. */
  async #pull(
    sender: string,
    ids: BlockId[],
    assignments: Map<SnapshotId, Assignment>,
    signal: AbortSignal,
  ): Promise<number> {
    let refused = 0
    for (let rest = ids; rest.length > 0; ) {
      const asked = rest.slice(0, MAX_BATCH_IDS)
      const { bundles, more } = await this.network.rpc.request(
        sender,
        getOp,
        { ids: asked, repair: true },
        { signal },
      )
      const given = new Set(bundles.flatMap(({ rows }) => rows.map(({ id }) => id)))
      for (const { rows } of bundles) {
        const assignment = rows[0] && assignments.get(snapshotOf(rows[0].id))
        if (assignment && !this.#keep(assignment, rows, sender)) refused++
      }
      this.meter.counter('rows_repaired', 'Rows taken over from other holders').add(given.size)
      const isPartial = more && asked.some((id) => given.has(id))
      rest = isPartial ? rest.filter((id) => !given.has(id)) : rest.slice(MAX_BATCH_IDS)
    }
    return refused
  }

  #keep(assignment: Assignment, rows: Row[], sender: string): boolean {
    try {
      return this.replicas.keep(assignment, rows, sender)
    } catch (error) {
      if (!hasCode(error, 'store-full', 'store-failed')) throw error
      this.replicas.warn(error)
      // The store's own message names its path.
      const { code, retryAfterSeconds } = error
      throw new W2mError(code, `the peer's store ${code === 'store-full' ? 'is full' : 'failed'}`, {
        retryAfterSeconds,
      })
    }
  }
}
