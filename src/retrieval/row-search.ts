import { setTimeout as sleep } from 'node:timers/promises'
import type { Clock } from '../model/clock.ts'
import { hasCode, W2mError } from '../model/errors.ts'
import type { PageRecord } from '../model/record.ts'
import { checkRows } from '../model/snapshot/contents.ts'
import { ancestorsOf, type BlockId, type SnapshotId, snapshotOf } from '../model/snapshot/ids.ts'
import type { Row } from '../model/snapshot/snapshot.ts'
import { unlessAborted, within } from '../model/waiting.ts'
import type { Network } from '../p2p/network.ts'
import type { Contact } from '../p2p/peers/profile.ts'
import { COPIES, pointOfKey } from '../p2p/routing/distance.ts'
import type { ReplyOf } from '../p2p/rpc/operation.ts'
import type { Audit } from '../replication/audit.ts'
import { getOp, MAX_BATCH_IDS, MAX_BATCH_UNPACKED_BYTES } from '../replication/messages.ts'
import type { Owners } from '../replication/owners.ts'
import { rowUnpacker } from '../replication/packed-rows.ts'
import { checkRecord, checkSnapshotOf } from '../replication/page-copy.ts'
import type { Meter } from '../usage/meter.ts'
import { countLookUp, countLookUpRequest } from './look-ups.ts'

/** The next holder is asked too when one takes this much longer than its link explains, even if it says that it is working. */
const HEDGE_MS = 450
const GET_TIMEOUT_MS = 15_000
const USUAL_ROW_BYTES = 3000
/** A little longer than `Rpc` leaves a peer alone that has said `rate-limited`. */
const BUSY_WAIT_MS = 600

/** Former owners, whom newcomers have pushed out, keep their copies until they need the room. */
const FORMER_OWNERS = 4
const MAX_REFERRALS = 6

/** Rows of one snapshot that are wanted, and what is known of it. */
export interface Wanted {
  ids: BlockId[]
  /** With it, `outlines` has every outline above `ids`. Without it, peers must send both. */
  record?: PageRecord | undefined
  outlines?: Map<BlockId, { body: Uint8Array }> | undefined
  /** No reader waits yet, so only the known holders are asked. It gets the rows as they come. */
  ahead?: (rows: Row[]) => void
}

export type Doubt = 'unanswered' | 'away' | undefined

/** One search for rows among their owners, the signer and the peers that those name. */
export class RowSearch {
  readonly #rows = new Map<BlockId, Uint8Array>()
  record: PageRecord | undefined
  readonly #snapshot: SnapshotId
  /** For each missing row, the peers that were asked for it. */
  readonly #asked: Map<BlockId, Set<string>>
  readonly #lackedBy = new Map<string, BlockId>()
  /** The peers that gave no answer, what they were asked for, and whether they were only busy. */
  readonly #unanswered = new Map<string, { ids: BlockId[]; isBusy: boolean }>()
  readonly #running = new Set<Promise<void>>()
  readonly #done = new AbortController()
  readonly #allFound = Promise.withResolvers<void>()
  #referrals = 0

  constructor(
    private readonly network: Network,
    private readonly owners: Owners,
    private readonly audit: Audit,
    private readonly meter: Meter,
    private readonly clock: Clock,
    private readonly wanted: Wanted,
  ) {
    this.record = this.wanted.record
    this.#snapshot = snapshotOf(this.wanted.ids[0] as BlockId)
    this.#asked = new Map(this.wanted.ids.map((id) => [id, new Set([this.owners.self.id])]))
  }

  /** Gives true if it found them all. */
  async run(signal: AbortSignal | undefined): Promise<boolean> {
    if (!this.wanted.ahead) countLookUp(this.meter)
    try {
      await unlessAborted(this.#askAround(), signal)
      const [missing] = this.#asked.keys()
      if (missing !== undefined && !this.wanted.ahead) {
        const walk = this.network.discovery.lookUp(missing, this.#done.signal)
        await unlessAborted(Promise.all([walk, this.#waitForBusy()]), signal)
        await unlessAborted(this.#askAround(), signal)
      }
    } finally {
      this.#done.abort(new W2mError('declined', 'the rows are no longer needed'))
    }
    this.#auditMisses()
    return this.#asked.size === 0
  }

  /** Why a row that was not found may exist all the same: a holder gave no answer, or an owner is out of reach. */
  get doubt(): Doubt {
    if ([...this.#unanswered.values()].some(({ ids }) => ids.some((id) => this.#asked.has(id))))
      return 'unanswered'
    return [...this.#asked.keys()].some((id) => this.owners.isOwnerAway(id)) ? 'away' : undefined
  }

  /** Those of `ids` that were found and checked. */
  rowsAmong(ids: BlockId[]): Row[] {
    return ids.flatMap((id) => {
      const body = this.#rows.get(id)
      return body ? { id, body } : []
    })
  }

  async #askAround(): Promise<void> {
    while (this.#asked.size > 0 && !this.#done.signal.aborted) {
      const requests = [...this.#nextStep()]
      const step = requests.map(([peer, ids]) => this.#track(this.#askPeer(peer, ids)))
      if (this.#running.size === 0) return
      const progress = step.length > 0 ? Promise.all(step) : Promise.race(this.#running)
      const linkMs = requests.map(([peer, ids]) =>
        this.network.peerTable.expectedMs(peer, ids.length * USUAL_ROW_BYTES),
      )
      await within(HEDGE_MS + Math.max(0, ...linkMs), Promise.race([progress, this.#allFound.promise]))
    }
  }

  /** A busy peer has not said that it lacks the rows, so it is asked once more. */
  async #waitForBusy(): Promise<void> {
    const busy = [...this.#unanswered].filter(([, { isBusy }]) => isBusy)
    if (busy.length > 0) await sleep(BUSY_WAIT_MS)
    for (const [peer, { ids }] of busy) {
      this.#unanswered.delete(peer)
      for (const id of ids) this.#asked.get(id)?.delete(peer)
    }
  }

  /** For each missing row, the best peer that has not been asked for it. */
  #nextStep(): Map<string, BlockId[]> {
    const signers = this.network.peerTable
      .usable()
      .flatMap(({ id }) => (id === this.record?.signer ? id : []))
    const step = new Map<string, BlockId[]>()
    for (const [id, asked] of this.#asked) {
      const near = this.owners.of(id, COPIES + FORMER_OWNERS)
      const open = [...near.slice(0, COPIES), ...signers, ...near.slice(COPIES)].filter(
        (peer) => !asked.has(peer),
      )
      const peer = open.find((candidate) => !this.network.peerTable.isQuiet(candidate)) ?? open[0]
      if (peer === undefined) continue
      const ids = step.get(peer) ?? []
      if (ids.length === MAX_BATCH_IDS) continue
      ids.push(id)
      asked.add(peer)
      step.set(peer, ids)
    }
    return step
  }

  async #askPeer(peer: string, ids: BlockId[]): Promise<void> {
    if (!this.wanted.ahead) countLookUpRequest(this.meter)
    const request = { ids, bare: this.wanted.record !== undefined }
    const options = { signal: this.#done.signal, timeoutMs: GET_TIMEOUT_MS }
    const reply = await this.network.rpc.request(peer, getOp, request, options).catch((error) => {
      const isBusy = hasCode(error, 'rate-limited', 'overloaded')
      if (isBusy || hasCode(error, 'peer-unreachable', 'quota-exceeded'))
        this.#unanswered.set(peer, { ids: [...ids, ...(this.#unanswered.get(peer)?.ids ?? [])], isBusy })
    })
    if (reply === undefined) return
    try {
      const { bundles, more, closer } = reply
      const missingBefore = this.#asked.size
      if (bundles[0]) this.#take(ids, bundles[0])
      const lacking = ids.filter((id) => this.#asked.has(id))
      if (more && this.#asked.size < missingBefore)
        for (const id of lacking) this.#asked.get(id)?.delete(peer)
      else if (lacking[0]) this.#follow(peer, lacking, closer)
    } catch (error) {
      if (!hasCode(error, 'bad-message')) throw error
      this.network.scores.blame(peer, error)
    }
  }

  #take(ids: BlockId[], bundle: ReplyOf<typeof getOp>['bundles'][number]): void {
    const rows = [...this.#outlinesAbove(ids), ...bundle.rows.map(rowUnpacker(MAX_BATCH_UNPACKED_BYTES))]
    checkSnapshotOf(rows, this.#snapshot)
    checkRows(rows)
    if (this.wanted.record === undefined) {
      if (bundle.record === undefined) return
      const record = checkRecord(bundle.record, this.clock)
      if (record.snapshot !== this.#snapshot)
        throw new W2mError('bad-message', 'a record is of another snapshot')
      if (this.network.trust.refuses(record.signer)) return
      this.record ??= record
    }
    this.wanted.ahead?.(rows.filter(({ id }) => this.#asked.has(id)))
    for (const { id, body } of rows) {
      this.#rows.set(id, body)
      this.#asked.delete(id)
    }
    if (this.#asked.size === 0) this.#allFound.resolve()
  }

  #outlinesAbove(ids: BlockId[]): Row[] {
    return [...new Set(ids.flatMap(ancestorsOf))].flatMap((id) => {
      const body = this.wanted.outlines?.get(id)?.body
      return body ? { id, body } : []
    })
  }

  #follow(peer: string, lacking: BlockId[], closer: Contact[]): void {
    const owned = lacking.find((id) => this.owners.of(id).includes(peer))
    if (owned) this.#lackedBy.set(peer, owned)
    if (closer.length === 0 || ++this.#referrals > MAX_REFERRALS) return
    const members = this.owners.members()
    const meetings = lacking
      .slice(0, COPIES)
      .map((id) => this.network.discovery.follow(peer, closer, pointOfKey(id), members, COPIES))
    this.#track(Promise.all(meetings).then(() => {}))
  }

  #track(work: Promise<void>): Promise<void> {
    const tracked = work.finally(() => this.#running.delete(tracked))
    this.#running.add(tracked)
    return tracked
  }

  #auditMisses(): void {
    for (const [peer, id] of this.#lackedBy) {
      if (!this.record || !this.#rows.has(id)) continue
      this.audit.lackedRow(peer, this.record, this.rowsAmong([...ancestorsOf(id), id]))
    }
  }
}
