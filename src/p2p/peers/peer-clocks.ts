import { type Clock, MAX_CLOCK_SKEW_MS } from '../../model/clock.ts'
import type { Trust } from '../membership/trust.ts'
import { ping } from '../rpc/link-operations.ts'
import type { Rpc } from '../rpc/rpc.ts'
import type { Peer, PeerTable } from './peer-table.ts'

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
  readonly #listeners: ((stepMs: number) => void)[] = []
  /** Each time is kept as its distance from `performance.now()`, so it stays true when our own clock is set. */
  readonly #epochs = new WeakMap<Peer, number>()
  readonly #startedAt = performance.now()
  #ownEpoch: number

  constructor(
    private readonly peers: PeerTable,
    rpc: Rpc,
    private readonly trust: Trust,
    private readonly clock: Clock,
  ) {
    this.#ownEpoch = epochOf(clock.now())
    rpc.handle(ping, (time, { peer }) => {
      this.record(peers.live.get(peer), time)
      return this.now()
    })
  }

  /** The time to tell a peer. */
  now(): number {
    return Math.round(this.clock.now())
  }

  /** The time since the node started, which setting the clock does not change. */
  runningMs(): number {
    return performance.now() - this.#startedAt
  }

  record(peer: Peer | undefined, time: number | null): void {
    if (peer && time !== null) this.#epochs.set(peer, epochOf(time))
  }

  compare(): ClockComparison {
    const own = epochOf(this.clock.now())
    const leads = this.peers.usable().flatMap((peer) => {
      const epoch = this.#epochs.get(peer)
      return epoch === undefined || !this.trust.believes(peer.id) ? [] : [Math.round(own - epoch)]
    })
    const far = leads.filter((lead) => Math.abs(lead) > MAX_CLOCK_SKEW_MS)
    // Two nodes cannot tell whose clock is wrong, so both report it. Among more, only the outlier does.
    const disagrees = 2 * far.length > leads.length
    const counted = (disagrees ? far : leads.filter((lead) => !far.includes(lead))).sort((a, b) => a - b)
    return { peers: leads.length, disagrees, aheadMs: counted[counted.length >> 1] ?? 0 }
  }

  /** Calls `listener` with the result of every `check`, which runs every few seconds. */
  onCheck(listener: (stepMs: number) => void): void {
    this.#listeners.push(listener)
  }

  /** Returns how far this node's clock has been set since the last step that it found. Mostly 0. */
  check(): number {
    const driftMs = epochOf(this.clock.now()) - this.#ownEpoch
    const stepMs = Math.abs(driftMs) < MIN_STEP_MS ? 0 : driftMs
    this.#ownEpoch += stepMs
    for (const listener of this.#listeners) listener(stepMs)
    return stepMs
  }
}

function epochOf(time: number): number {
  return time - performance.now()
}
