import { LRUCache } from 'lru-cache'
import type { Clock } from '../../model/clock.ts'
import { W2mError } from '../../model/errors.ts'
import { RateLimiter } from '../../usage/rate-limiter.ts'
import type { Trust } from '../membership/trust.ts'

/** One request may name hundreds of rows, so a rate alone would let a stranger take the whole thread. */
const STRANGERS_SHARE_OF_TIME = 0.25
const BURST_MS = 2000

/** Decides whether a peer's next request is taken. */
export class Admission {
  readonly #rate: RateLimiter
  readonly #trust: Trust
  /** For each stranger, when the time that it has cost will have been earned. */
  readonly #paidUpAt = new LRUCache<string, number>({ max: 10_000 })

  constructor({ clock, trust }: { clock: Clock; trust: Trust }, { peerRate }: { peerRate: number }) {
    this.#rate = new RateLimiter(peerRate, clock, 'one peer (--peer-rate)')
    this.#trust = trust
  }

  /** Throws `rate-limited`. */
  admit(peer: string): void {
    this.#rate.take(peer)
    const waitMs = (this.#paidUpAt.get(peer) ?? 0) - performance.now() - BURST_MS / STRANGERS_SHARE_OF_TIME
    if (waitMs <= 0) return
    const retryAfterSeconds = Math.ceil(waitMs / 1000)
    throw new W2mError(
      'rate-limited',
      `a peer that this node does not know may take a quarter of its time; try again in ${retryAfterSeconds} s`,
      { retryAfterSeconds },
    )
  }

  /** Charges a peer for the time until `work` first waits, which is when rows are read, checked and written. */
  timed<Result>(peer: string, work: () => Result): Result {
    if (this.#trust.knows(peer)) return work()
    const start = performance.now()
    try {
      return work()
    } finally {
      const costMs = (performance.now() - start) / STRANGERS_SHARE_OF_TIME
      this.#paidUpAt.set(peer, Math.max(this.#paidUpAt.get(peer) ?? 0, start) + costMs)
    }
  }
}
