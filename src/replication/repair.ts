import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises'
import { hasCode, W2mError } from '../model/errors.ts'
import { isBlockId, snapshotOf } from '../model/snapshot/ids.ts'
import { within } from '../model/waiting.ts'
import type { Network } from '../p2p/network.ts'
import type { HeldKey, KeyRange } from '../storage/keys/key-index.ts'
import type { Store } from '../storage/store.ts'
import type { Comparison } from './comparison.ts'
import { KeySpace, overlap } from './key-space.ts'
import { MAX_BATCH_IDS, MAX_SHARED_RANGES, sharedOp } from './messages.ts'
import { BACKGROUND, type Outbox } from './outbox.ts'
import type { Member, Owners } from './owners.ts'
import type { ReplicaStore } from './replica-store.ts'
import { RetriedJob, SETTLE_MS } from './retried-job.ts'
import type { Supplier } from './supplier.ts'

/** A node that is still meeting its neighbours takes itself for the owner of too much. */
const MEETING_MS = 2000
const LEAVING_TRIES = 4

/** A peer that owns some keys together with this node, for as long as it stays connected. */
interface Partner {
  job: RetriedJob
  /** The ranges that it last said both own. */
  itsRanges: string
}

/**
 * Two rules serve joins, crashes, stops and cut links. Peers that own a range together compare it whenever its
 * owners change. And a node hands what it owes, but does not own, to the owners. Nothing runs on a timer.
 */
export class Repair {
  readonly #partners = new Map<Member, Partner>()
  readonly #planning = new RetriedJob(() => this.#attempt(() => this.#plan()))
  readonly #handing = new RetriedJob(() => this.#attempt(() => this.#handOverOwed()))
  /** This node's ranges and their owners, when they were last compared. */
  #layout = ''
  #isLeaving = false
  #isStopped = false

  constructor(
    private readonly network: Network,
    private readonly store: Store,
    private readonly replicas: ReplicaStore,
    private readonly owners: Owners,
    private readonly outbox: Outbox,
    private readonly supplier: Supplier,
    private readonly comparison: Comparison,
  ) {
    network.peerTable.onChange(() => this.#planning.start())
    network.localPeer.on('change', () => this.#planning.start())
    network.clocks.onCheck((stepMs) => this.#isStopped || replicas.mendLeases(stepMs))
    replicas.on('revived', () => {
      this.#layout = ''
      this.#planning.start()
    })
    network.rpc.handle(sharedOp, (ranges, { peer }) => this.#answerShared(ranges, peer))
    this.#planning.start()
  }

  /** About how many rows and records are still to be copied to a peer. */
  pendingFor(id: string): number {
    const peer = this.network.peerTable.live.get(id)
    if (peer === undefined) return 0
    const space = this.#spaceToHandOver()
    const ranges = overlap(space.outside(this.owners.self), space.sharedBy(peer))
    const owed = this.replicas.attempt(() =>
      ranges.reduce((sum, range) => sum + this.replicas.keys.countOwed(range), 0),
    )
    return Math.max(this.outbox.pendingFor(id), this.comparison.pendingFor(id) + (owed ?? 0))
  }

  /** Notes that these keys have become owed here. */
  noteOwed(keys: string[]): void {
    if (keys.some((key) => !this.owners.owns(key))) this.#handing.start()
  }

  /** Notes that a member may lack what it was sent. */
  noteFailed(member: Member): void {
    this.#partners.get(member)?.job.retry()
  }

  /** For a node that is leaving: gives all that it owned or owes to those who own it next. */
  async run(): Promise<void> {
    this.#isLeaving = true
    this.#stopJobs()
    await this.outbox.drained()
    const { self } = this.owners
    const supply = async (peer: Member): Promise<boolean> => {
      const after = new KeySpace<Member>(this.network.peerTable.owning())
      const ranges = overlap(this.owners.keySpace().sharedBy(self), after.sharedBy(peer))
      await this.replicas.refreshKeys()
      return this.comparison.run(peer, ranges, after, () => !this.#isStopped)
    }
    const works = [
      () => this.#handOverOwed(),
      ...this.network.peerTable.owning().map((peer) => () => supply(peer)),
    ]
    const persist = async (work: () => Promise<boolean>): Promise<void> => {
      for (let tries = 1; !(await this.#attempt(work)) && tries < LEAVING_TRIES; tries++)
        await sleep(SETTLE_MS * 2 ** tries)
    }
    await Promise.all(works.map(persist))
  }

  stop(): void {
    this.#isStopped = true
    this.#stopJobs()
  }

  #stopJobs(): void {
    for (const job of [
      this.#planning,
      this.#handing,
      ...Array.from(this.#partners.values(), ({ job }) => job),
    ])
      job.stop()
  }

  async #plan(): Promise<boolean> {
    const hasLostCopies = [...this.#partners.keys()].some(({ id }) => !this.network.peerTable.live.has(id))
    if (!hasLostCopies) await within(MEETING_MS, this.network.discovery.settled())
    if (this.#isStopped || this.#isLeaving) return true
    await this.replicas.refreshKeys()
    const { self } = this.owners
    const segments = this.network.localPeer.profile.owns ? this.owners.keySpace().segmentsOf(self) : []
    const layout = segments.map(({ range, owners }) => `${range} ${owners.map(({ id }) => id).sort()}`).join()
    const partners = new Set(segments.flatMap(({ owners }) => owners.filter((owner) => owner !== self)))
    for (const [member, { job }] of this.#partners) {
      if (partners.has(member)) continue
      job.stop()
      this.#partners.delete(member)
    }
    for (const member of partners) {
      if (layout === this.#layout && this.#partners.has(member)) continue
      const job =
        this.#partners.get(member)?.job ?? new RetriedJob(() => this.#attempt(() => this.#compare(member)))
      this.#partners.set(member, { job, itsRanges: '' })
      job.start(0)
    }
    this.#layout = layout
    this.#handing.start(0)
    return true
  }

  /** Only where both know that they are owners, since elsewhere one holds a few spare copies and the other all. */
  async #compare(peer: Member): Promise<boolean> {
    if (this.outbox.isFull(peer.id)) return true
    const partner = this.#partners.get(peer)
    const space = this.owners.keySpace()
    const ours = this.#sharedWith(peer)
    const theirs = await this.network.rpc.request(peer.id, sharedOp, ours, BACKGROUND)
    if (partner) partner.itsRanges = `${theirs}`
    await this.replicas.refreshKeys()
    const isCurrent = (): boolean =>
      !this.#isStopped && !this.#isLeaving && this.#partners.get(peer) === partner
    return this.comparison.run(peer, overlap(ours, theirs), space, isCurrent)
  }

  async #answerShared(theirs: KeyRange[], id: string): Promise<KeyRange[]> {
    const peer = this.network.peerTable.live.get(id)
    const partner = peer && this.#partners.get(peer)
    // It has learnt of a change later than this node, whose last comparison so left some ranges out.
    if (partner && partner.itsRanges !== `${theirs}`) partner.job.start()
    await this.#attempt(() => this.replicas.refreshKeys().then(() => true))
    return peer ? this.#sharedWith(peer) : []
  }

  #sharedWith(peer: Member): KeyRange[] {
    if (!this.network.localPeer.profile.owns) return []
    return this.owners.keySpace().sharedBy(this.owners.self, peer).slice(0, MAX_SHARED_RANGES)
  }

  /** A node that is being checked, or is stopping, will soon own its keys again, and stays answerable for them. */
  #spaceToHandOver(): KeySpace<Member> {
    const { owns, isPending } = this.network.reachability
    return owns || isPending || this.#isLeaving ? this.owners.keySpace() : new KeySpace(this.owners.members())
  }

  async #handOverOwed(): Promise<boolean> {
    const { self } = this.owners
    const space = this.#spaceToHandOver()
    const silent = new Set<Member>()
    let isDone = true
    for (const batch of this.replicas.keys.batches(space.outside(self), 'owed', MAX_BATCH_IDS)) {
      const keys = batch.filter(({ name }) => !space.ownersAt(name).includes(self))
      const unsettled = new Set<HeldKey>()
      const supply = async (peer: Member): Promise<void> => {
        const share = keys.filter(({ name }) => space.ownersAt(name).includes(peer))
        const outcome = silent.has(peer)
          ? 'later'
          : await this.supplier.supply(peer, share, space.members).catch(() => void silent.add(peer))
        if (outcome !== 'had' && outcome !== 'given') for (const key of share) unsettled.add(key)
      }
      await Promise.all(Array.from(new Set(keys.flatMap(({ name }) => space.ownersAt(name))), supply))
      await nextTurn()
      if (this.#isStopped) return true
      this.#settle(keys.filter((key) => !unsettled.has(key)).map(({ id }) => id))
      isDone &&= unsettled.size === 0
      // The change that did this starts it anew.
      if (`${this.#spaceToHandOver().members.map(({ id }) => id)}` !== `${space.members.map(({ id }) => id)}`)
        return !this.#isLeaving
    }
    return isDone
  }

  /** They are spare copies now, and go first when room is needed. */
  #settle(ids: string[]): void {
    this.store.db.transaction(() => {
      this.replicas.keys.settle(ids)
      for (const snapshot of new Set(ids.filter(isBlockId).map(snapshotOf)))
        this.store.markSpare(snapshot, true)
    })
  }

  /** False if the work must be tried again. */
  async #attempt(work: () => Promise<boolean>): Promise<boolean> {
    if (this.#isStopped) return true
    try {
      return await work()
    } catch (error) {
      if (this.#isStopped || hasCode(error, 'declined')) return true
      if (!(error instanceof W2mError) || hasCode(error, 'store-full', 'store-failed'))
        this.replicas.warn(error)
      return false
    }
  }
}
