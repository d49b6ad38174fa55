import { type Clock, MAX_CLOCK_SKEW_MS } from '../../model/clock.ts'
import type { Peer } from './peers.ts'

/** A smaller change of the clock is not worth a ping to every peer. */
const MIN_STEP_MS = 60_000

/** How this node's clock compares with those of the peers that it believes. */
export interface ClockComparison {
  /** The peers that have told their time. */
  peers: number
  /** Most of them differ from this node by over five minutes. */
  disagrees: boolean
  /** How far this node's clock is ahead of theirs, at the median. Negative if it is behind. */
  aheadMs: number
}

/** What the peers' clocks say. Every ping, and its reply, tells its sender's time. */
export class PeerClocks {
  readonly #clock: Clock
  readonly #believed: () => Peer[]
  /** Each time is kept as its distance from `performance.now()`, so it stays true when our own clock is set. */
  readonly #epochs = new WeakMap<Peer, number>()
  readonly #startedAt = performance.now()
  #ownEpoch: number

  constructor(clock: Clock, believed: () => Peer[]) {
    this.#clock = clock
    this.#believed = believed
    this.#ownEpoch = epochOf(clock.now())
  }

  /** The time to tell a peer. */
  now(): number {
    return Math.round(this.#clock.now())
  }

  /** The time since the node started, which setting the clock does not change. */
  runningMs(): number {
    return performance.now() - this.#startedAt
  }

  /** Takes a peer's time. A peer of the first release tells none. */
  hear(peer: Peer, time: unknown): void {
    if (Number.isSafeInteger(time)) this.#epochs.set(peer, epochOf(time as number))
  }

  compare(): ClockComparison {
    const own = epochOf(this.#clock.now())
    const leads = this.#believed().flatMap((peer) => {
      const epoch = this.#epochs.get(peer)
      return epoch === undefined ? [] : [Math.round(own - epoch)]
    })
    const far = leads.filter((lead) => Math.abs(lead) > MAX_CLOCK_SKEW_MS)
    // With one peer, no one can say whose clock is wrong, so both nodes report it. With more, the odd one does.
    const disagrees = 2 * far.length > leads.length
    const counted = (disagrees ? far : leads.filter((lead) => !far.includes(lead))).sort((a, b) => a - b)
    return { peers: leads.length, disagrees, aheadMs: counted[counted.length >> 1] ?? 0 }
  }

  /** How far this node's clock has been set since the last such answer. 0 if it has only run on. */
  takeStep(): number {
    const epoch = epochOf(this.#clock.now())
    const stepMs = epoch - this.#ownEpoch
    if (Math.abs(stepMs) < MIN_STEP_MS) return 0
    this.#ownEpoch = epoch
    return stepMs
  }
}

function epochOf(time: number): number {
  return time - performance.now()
}
