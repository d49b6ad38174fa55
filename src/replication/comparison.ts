import { setImmediate as nextTurn } from 'node:timers/promises'
import { LRUCache } from 'lru-cache'
import type { Network } from '../p2p/network.ts'
import { type KeyName, type KeyRange, PART_BITS, type RangeDigest } from '../storage/keys/key-index.ts'
import { type KeySpace, partsOf } from './key-space.ts'
import {
  BATCH_BYTES,
  digestsOp,
  lacksOp,
  MAX_BATCH_IDS,
  MAX_BATCH_RANGES,
  MAX_RANGE_BITS,
} from './messages.ts'
import { BACKGROUND, type Outbox } from './outbox.ts'
import type { Member } from './owners.ts'
import type { ReplicaStore } from './replica-store.ts'
import type { Outcome, Supplier } from './supplier.ts'

/** Naming this many keys costs as much as one more cut into 16 parts, and saves its round trip. */
const LIST_UP_TO = 24
/** How long a holder has to offer what it was told is lacking, beside the link's own time. */
const PROMISE_MS = 3000

/**
 * Finds what a peer lacks by comparing digests of ranges of keys, and cutting those that differ. It keeps no
 * place: after a cut link, what has arrived no longer differs.
 */
export class Comparison {
  /** Differences that came to nothing, since the peer has more than we, or refuses what we have. */
  readonly #fruitless = new LRUCache<string, true>({ max: 10_000 })
  /** For each holder, the keys that it was last told to offer. */
  readonly #promised = new Map<string, { names: Set<string>; until: number }>()
  readonly #toCopy = new Map<string, number>()

  constructor(
    private readonly network: Network,
    private readonly replicas: ReplicaStore,
    private readonly supplier: Supplier,
    private readonly outbox: Outbox,
  ) {
    network.rpc.handle(digestsOp, (ranges) => ranges.map((range) => replicas.keys.digests(range)))
    network.rpc.handle(lacksOp, (names, { peer }) => this.#answerLacks(names, peer))
    network.peerTable.on('lost', ({ id }) => {
      this.#promised.delete(id)
      this.#toCopy.delete(id)
    })
    outbox.onRepaired = (peer, count) => this.#toCopy.set(peer, Math.max(0, this.pendingFor(peer) - count))
  }

  /** At least so many rows and records, by the counts in the last comparison. */
  pendingFor(peer: string): number {
    return this.#toCopy.get(peer) ?? 0
  }

  /** Gives the peer what it lacks in `ranges`. False if it must be done again. It ends once `isCurrent` fails, since a newer one then follows. */
  async run(
    peer: Member,
    ranges: KeyRange[],
    space: KeySpace<Member>,
    isCurrent: () => boolean,
  ): Promise<boolean> {
    const outcomes = new Set<Outcome>()
    const differences: string[] = []
    const open = [...ranges]
    for (let unmeasured = open.length, surplus = 0; open.length > 0; ) {
      if (!isCurrent()) return true
      const asked = open.splice(0, MAX_BATCH_RANGES)
      const replies = await this.network.rpc.request(peer.id, digestsOp, asked, BACKGROUND)
      const toList: KeyRange[] = []
      for (const [index, range] of asked.entries()) {
        const parts = partsOf(range, PART_BITS)
        for (const [at, mine] of this.replicas.keys.digests(range).entries()) {
          const [part, theirs] = [parts[at] as KeyRange, replies[index]?.[at] ?? ([0, 0] as RangeDigest)]
          if (mine[0] === 0 || `${mine}` === `${theirs}`) continue
          const difference = `${this.outbox.runOf(peer.id)} ${part} ${mine} ${theirs}`
          if (this.#fruitless.get(difference)) continue
          if (differences.length < this.#fruitless.max / 4) differences.push(difference)
          if (index < unmeasured) surplus += Math.max(0, mine[0] - theirs[0])
          const isWorthCutting = mine[0] > LIST_UP_TO && theirs[0] > mine[0] / 2 && part[1] <= MAX_RANGE_BITS
          ;(isWorthCutting ? open : toList).push(part)
        }
      }
      if (unmeasured > 0) this.#toCopy.set(peer.id, surplus)
      unmeasured -= asked.length
      for (const keys of this.replicas.keys.batches(toList, 'all', MAX_BATCH_IDS)) {
        if (this.outbox.isFull(peer.id)) return true
        if (!isCurrent()) return true
        const owned = keys.filter(({ name }) => space.ownersAt(name).includes(peer))
        outcomes.add(await this.supplier.supply(peer, owned, space.members))
        await nextTurn()
      }
    }
    if (this.outbox.isFull(peer.id)) return true
    if (outcomes.has('later')) return false
    this.#toCopy.delete(peer.id)
    if (!outcomes.has('given')) for (const difference of differences) this.#fruitless.set(difference, true)
    return true
  }

  /** All the holders of a key find at about the same time that a newcomer lacks it, and one of them is enough. */
  #answerLacks(names: KeyName[], holder: string): { lacks: number[]; coming: number[] } {
    const now = performance.now()
    for (const [peer, { until }] of this.#promised)
      if (until < now || peer === holder) this.#promised.delete(peer)
    const others = [...this.#promised.values()]
    const lacking = this.replicas.keys.lacking(names)
    const isComing = (position: number): boolean =>
      others.some((other) => other.names.has(`${names[position]}`))
    const lacks = lacking.filter((position) => !isComing(position))
    const until = now + PROMISE_MS + 4 * this.network.peerTable.expectedMs(holder, BATCH_BYTES)
    if (lacks.length > 0)
      this.#promised.set(holder, { names: new Set(lacks.map((position) => `${names[position]}`)), until })
    return { lacks, coming: lacking.filter(isComing) }
  }
}
