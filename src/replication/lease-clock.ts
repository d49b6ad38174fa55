import { type Clock, EARLIEST_TIME, MAX_CLOCK_SKEW_MS } from '../model/clock.ts'
import type { PeerClocks } from '../p2p/peers/peer-clocks.ts'
import { restartUndatedLeases, shortenLeases } from '../storage/lease-times.ts'
import type { Store } from '../storage/store.ts'

/** Dates leases so that a wrong clock loses no page, and mends them once it is right. */
export class LeaseClock {
  #mayBeUndated = true
  #mayBeTooLong = true

  constructor(
    private readonly store: Store,
    private readonly peerClocks: PeerClocks,
    private readonly clock: Clock,
    readonly leaseMs: number,
  ) {}

  /** The later of this node's time and its peers'. A lease that is too long can be cut later, but one that is too short loses the page. */
  now(): number {
    const { disagrees, aheadMs } = this.peerClocks.compare()
    if (disagrees) this.#mayBeTooLong = true
    return this.clock.now() + (disagrees ? Math.max(0, -aheadMs) : 0)
  }

  /** The time by which leases run out here. */
  ownNow(): number {
    return Math.round(this.clock.now())
  }

  /** `stepMs` is how far the clock has just been set. Returns true if leases that had seemed over now run again. */
  mend(stepMs: number): boolean {
    const now = this.ownNow()
    if (stepMs !== 0) this.#mayBeUndated = this.#mayBeTooLong = true
    if (now < EARLIEST_TIME) return false
    const isRestarted = this.#mayBeUndated && restartUndatedLeases(this.store.db, now, this.leaseMs)
    this.#mayBeUndated = false
    // Alone, a node cannot tell a lease from the future from a clock that is behind.
    const { peers, disagrees } = this.peerClocks.compare()
    if (this.#mayBeTooLong && peers > 0 && !disagrees) {
      shortenLeases(this.store.db, now + this.leaseMs + MAX_CLOCK_SKEW_MS)
      this.#mayBeTooLong = false
    }
    return isRestarted || stepMs < 0
  }
}
