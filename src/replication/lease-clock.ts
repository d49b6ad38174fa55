import { type Clock, EARLIEST_TIME, MAX_CLOCK_SKEW_MS } from '../model/clock.ts'
import type { Network } from '../p2p/network.ts'
import { restartUndatedLeases, shortenLeases } from '../storage/lease-times.ts'
import type { Store } from '../storage/store.ts'

export interface LeaseClockParts {
  store: Store
  network: Network
  clock: Clock
}

/** Dates leases so that a wrong clock loses no page, and mends them once it is right. */
export class LeaseClock {
  readonly #parts: LeaseClockParts
  readonly #leaseMs: number
  #mayBeUndated = true
  #mayBeTooLong = true

  constructor(parts: LeaseClockParts, leaseMs: number) {
    this.#parts = parts
    this.#leaseMs = leaseMs
  }

  /** The later of this node's time and its peers': a lease that is too long can be cut, but a lapsed one looks meant. */
  now(): number {
    const { disagrees, aheadMs } = this.#parts.network.clocks.compare()
    if (disagrees) this.#mayBeTooLong = true
    return this.#parts.clock.now() + (disagrees ? Math.max(0, -aheadMs) : 0)
  }

  /** Takes how far the clock has just been set. Gives true if leases that had seemed over now run again. */
  mend(stepMs: number): boolean {
    const { store, network, clock } = this.#parts
    const now = Math.round(clock.now())
    if (stepMs !== 0) this.#mayBeUndated = this.#mayBeTooLong = true
    if (now < EARLIEST_TIME) return false
    const isRestarted = this.#mayBeUndated && restartUndatedLeases(store.db, now, this.#leaseMs)
    this.#mayBeUndated = false
    // Alone, a node cannot tell a lease from the future from a clock that is behind.
    const { peers, disagrees } = network.clocks.compare()
    if (this.#mayBeTooLong && peers > 0 && !disagrees) {
      shortenLeases(store.db, now + this.#leaseMs + MAX_CLOCK_SKEW_MS)
      this.#mayBeTooLong = false
    }
    return isRestarted || stepMs < 0
  }
}
