import type { LinkEstimate } from './link-estimate.ts'
import type { Priority } from './operation.ts'
import type { Wire } from './wire.ts'

/** Silence is counted in ticks, not read from a clock, so that a stall of our own is not blamed on the peer. */
export const TICK_MS = 100

/** On loopback. A real link adds its round trips, and the time that our bytes in flight need. */
const ALIVE_EVERY_MS = 200
const QUIET_AFTER_MS = 600
const DEAD_AFTER_MS = 4000

/** A transfer that is slower than 8 kbit/s, or has stood still for this long, earns a request no more time. */
const SLOWEST_BYTES_PER_MS = 1
const MAX_CREDIT_MS = 10_000

/** The clocks of one channel: how long each side has been silent, and how long bytes have been moving. */
export class Pulse {
  peerSilentMs = 0
  ownSilentMs = 0
  /** The time in which transfers have held up requests of each priority. Their time-outs leave it out. */
  readonly transferMs: Record<Priority, number> = { reader: 0, background: 0 }
  #creditMs = 0
  #movedBytes = 0
  #writes = 0

  constructor(
    private readonly link: LinkEstimate,
    private readonly wire: Wire,
  ) {}

  get isAliveDue(): boolean {
    return this.ownSilentMs >= ALIVE_EVERY_MS + this.link.roundTripMs / 2
  }

  get isQuiet(): boolean {
    return this.peerSilentMs >= QUIET_AFTER_MS + this.#linkMs(2)
  }

  get isDead(): boolean {
    return this.peerSilentMs >= DEAD_AFTER_MS + this.#linkMs(4)
  }

  tick(isWaiting: boolean): void {
    const { wire } = this
    this.ownSilentMs = wire.writes === this.#writes ? this.ownSilentMs + TICK_MS : TICK_MS
    this.#writes = wire.writes
    if (isWaiting) this.peerSilentMs += TICK_MS
    const earnedMs = (wire.movedBytes - this.#movedBytes) / SLOWEST_BYTES_PER_MS
    this.#movedBytes = wire.movedBytes
    this.#creditMs = Math.max(0, Math.min(this.#creditMs + earnedMs, MAX_CREDIT_MS) - TICK_MS)
    if (this.#creditMs === 0) return
    for (const priority of ['reader', 'background'] as const)
      if (wire.isBusy(priority)) this.transferMs[priority] += TICK_MS
  }

  #linkMs(roundTrips: number): number {
    const { link } = this
    return link.expectedMs(link.inFlightBytes) + (roundTrips - 1) * link.expectedMs()
  }
}
