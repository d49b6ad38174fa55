import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Clock } from '../model/clock.ts'
import { hasCode, W2mError } from '../model/errors.ts'
import { hostOf } from '../model/page-url.ts'
import { keyOf } from '../model/record.ts'
import { isNewer } from '../model/record-order.ts'
import type { SnapshotId } from '../model/snapshot/ids.ts'
import { within } from '../model/waiting.ts'
import type { Origins } from '../origin/origins.ts'
import type { Network } from '../p2p/network.ts'
import type { Caller } from '../p2p/rpc/operation.ts'
import type { MemoryCache } from '../storage/memory-cache.ts'
import type { Meter } from '../usage/meter.ts'
import { Intake, type Lack } from './intake.ts'
import {
  BATCH_BYTES,
  type Bundle,
  getOp,
  type KeptReply,
  MAX_BATCH_IDS,
  MAX_BATCH_UNPACKED_BYTES,
  offerOp,
  putOp,
} from './messages.ts'
import { BACKGROUND, OPEN_BATCHES } from './outbox.ts'
import { type PackedRow, rowUnpacker } from './packed-rows.ts'
import { checkRecord } from './page-copy.ts'
import type { Repair } from './repair.ts'
import type { Assignment, ReplicaStore } from './replica-store.ts'

/** How long a message waits for another holder that is sending rows of the same snapshot, beside the link's own time. */
const TURN_WAIT_MS = 2000
/** Text packs to about a third. */
const GET_BYTES = 3 * BATCH_BYTES

/** An owner's side of `put` and `offer`. Each step goes to disk at once, so a cut link loses only what was on it. */
export class IntakeService {
  readonly #arriving = new Map<SnapshotId | null, { sender: string; done: Promise<unknown> }>()

  constructor(
    private readonly network: Network,
    private readonly origins: Origins,
    private readonly replicas: ReplicaStore,
    private readonly memory: MemoryCache,
    private readonly repair: Repair,
    private readonly meter: Meter,
    private readonly clock: Clock,
  ) {
    network.rpc.handle(putOp, ({ bundles }, caller) => this.#take(bundles, caller, false))
    network.rpc.handle(offerOp, ({ bundles }, caller) => this.#take(bundles, caller, true))
  }

  async #take(bundles: Bundle[], caller: Caller, isRepair: boolean): Promise<KeptReply> {
    const unpack = rowUnpacker(MAX_BATCH_UNPACKED_BYTES)
    const intakes = bundles.map(({ record, rows, ...terms }) => {
      const assignment = { ...terms, record: checkRecord(record, this.clock) }
      if (!isRepair && this.#isReplay(assignment))
        this.network.scores.lapse(caller.peer, 'sends outdated records as new')
      return new Intake(assignment, rows, unpack, this.replicas, this.memory)
    })
    const denied = new Set<Intake>()
    let records = 0
    const step = (intake: Intake): void => {
      const rows = intake.advance()
      const isLast = !intake.isReady && intake.lacks.length === 0
      if (rows.length === 0 && !isLast && !this.origins.denies(intake.assignment.record.url)) return
      // The record is filed last: a peer that finds it here takes the first screen to be here too.
      const assignment = { ...intake.assignment, ownsRecord: intake.assignment.ownsRecord && isLast }
      records += Number(assignment.ownsRecord)
      if (!this.#keep(assignment, rows, caller.peer, intake, isRepair)) denied.add(intake)
    }
    try {
      await this.#complete(intakes, caller, step, (intake) => !denied.has(intake))
    } finally {
      this.repair.noteOwed(
        intakes.flatMap(({ owed, assignment }) => [
          ...owed,
          ...(assignment.ownsRecord ? [keyOf(assignment.record)] : []),
        ]),
      )
    }
    const added = intakes.reduce((sum, intake) => sum + (denied.has(intake) ? 0 : intake.added), 0)
    if (isRepair) this.meter.counter('rows_repaired', 'Rows taken over from other holders').add(added)
    const urls = [...denied]
      .map(({ assignment }) => assignment.record.url)
      .filter((url) => this.origins.denies(url))
    return {
      refused: intakes.flatMap((intake, position) => (denied.has(intake) || !intake.isWhole ? position : [])),
      denied: [...new Set(urls.map(hostOf))],
      added: added + records,
    }
  }

  /** Takes `step` on each intake until it has all that the sender can give. */
  async #complete(
    intakes: Intake[],
    caller: Caller,
    step: (intake: Intake) => void,
    isTaken: (intake: Intake) => boolean,
  ): Promise<void> {
    const withheld = new Set<string>()
    const isOpen = (intake: Intake): boolean => isTaken(intake) && (intake.isReady || intake.lacks.length > 0)
    const settle = async (arrived: Map<string, PackedRow>): Promise<void> => {
      for (const intake of intakes.filter(isOpen)) {
        intake.lacks = intake.lacks.filter(({ digest }) => !withheld.has(digest))
        intake.retry(arrived)
        step(intake)
        while (isTaken(intake) && intake.isReady) {
          await nextTurn(undefined, { signal: caller.signal })
          step(intake)
        }
      }
    }
    for (const intake of intakes) step(intake)
    if (!intakes.some(isOpen)) return
    const turn = await this.#takeTurn(intakes.filter(isOpen), caller.peer)
    try {
      await settle(new Map())
      while (intakes.some(isOpen)) {
        const lacks = intakes.filter(isOpen).flatMap((intake) => intake.lacks)
        const arrived = new Map<string, PackedRow>()
        await Promise.all(requestsFor(lacks).map((asked) => this.#get(asked, caller, arrived, withheld)))
        await settle(arrived)
      }
    } finally {
      turn.end()
    }
  }

  /** Two holders may offer the same rows at about the same time, and one of them is enough. */
  async #takeTurn(intakes: Intake[], sender: string): Promise<{ end(): void }> {
    const snapshots = intakes.map(({ assignment }) => assignment.record.snapshot)
    const ahead = [...new Set(snapshots.flatMap((snapshot) => this.#arriving.get(snapshot) ?? []))]
    const { promise: done, resolve } = Promise.withResolvers<void>()
    const turn = { sender, done }
    for (const snapshot of snapshots) this.#arriving.set(snapshot, turn)
    const linkMs = (peer: string): number => 4 * this.network.peerTable.expectedMs(peer, BATCH_BYTES)
    await Promise.all([
      nextTurn(),
      ...ahead.map((other) => within(TURN_WAIT_MS + linkMs(other.sender), other.done)),
    ])
    return {
      end: () => {
        resolve()
        for (const snapshot of snapshots)
          if (this.#arriving.get(snapshot) === turn) this.#arriving.delete(snapshot)
      },
    }
  }

  async #get(
    asked: Lack[],
    { peer, signal }: Caller,
    arrived: Map<string, PackedRow>,
    withheld: Set<string>,
  ): Promise<void> {
    const request = { ids: asked.map(({ id }) => id), bare: true, repair: true }
    const { bundles, more } = await this.network.rpc.request(peer, getOp, request, { ...BACKGROUND, signal })
    const unpack = rowUnpacker(MAX_BATCH_UNPACKED_BYTES)
    const given = new Map(bundles.flatMap(({ rows }) => rows.map((row) => [row.id, row])))
    const isCutShort = more && asked.some(({ id }) => given.has(id))
    for (const { id, digest } of asked) {
      const row = given.get(id)
      if (row) arrived.set(digest, unpack(row))
      else if (!isCutShort) withheld.add(digest)
    }
  }

  /** A `put` carries a new record, so one that is older than ours is a replay. An `offer` may honestly be behind. */
  #isReplay({ record, ownsRecord }: Assignment): boolean {
    const held = ownsRecord && this.replicas.newestRecord({ ...record, signers: [record.signer] })
    return held ? isNewer(held, record) : false
  }

  #keep(
    assignment: Assignment,
    rows: PackedRow[],
    sender: string,
    { owed }: Intake,
    isRepair: boolean,
  ): boolean {
    try {
      return this.replicas.keep(assignment, rows, sender, { owed, isRepair })
    } catch (error) {
      if (!hasCode(error, 'store-full', 'store-failed')) throw error
      if (!isRepair || error.code === 'store-failed') this.replicas.warn(error)
      // The store's own message names its path.
      const { code, retryAfterSeconds } = error
      throw new W2mError(code, `the peer's store ${code === 'store-full' ? 'is full' : 'failed'}`, {
        retryAfterSeconds,
      })
    }
  }
}

/** The next few requests. A body that several rows share is asked for once. */
function requestsFor(lacks: Lack[]): Lack[][] {
  const requests: Lack[][] = []
  let bytes = Number.POSITIVE_INFINITY
  for (const lack of new Map(lacks.map((lack) => [lack.digest, lack])).values()) {
    if (bytes >= GET_BYTES || requests.at(-1)?.length === MAX_BATCH_IDS) {
      if (requests.length === OPEN_BATCHES) break
      requests.push([])
      bytes = 0
    }
    requests.at(-1)?.push(lack)
    bytes += lack.bytes
  }
  return requests
}
