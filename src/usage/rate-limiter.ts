import type { Clock } from '../model/clock.ts'
import { W2mError } from '../model/errors.ts'

/** A page and its pictures arrive together, so a quiet client may spend this much of its rate at once. */
export const BURST_SECONDS = 2

/** Clients remembered in each of two generations. One that is forgotten starts with a full bucket. */
export const MAX_ASKERS = 50_000

interface Bucket {
  tokens: number
  at: number
}

/** A token bucket for each client. */
export class RateLimiter {
  readonly #burst: number
  #young = new Map<string, Bucket>()
  #old = new Map<string, Bucket>()

  /**
   * @param perSecond 0 is no limit.
   * @param what Ends "the limit of 20 requests a second for …", as in `one client (--client-rate)`.
   */
  constructor(
    private readonly perSecond: number,
    private readonly clock: Clock,
    private readonly what: string,
  ) {
    this.#burst = Math.max(1, perSecond * BURST_SECONDS)
  }

  /** Counts one request, or throws `rate-limited`. A refused request costs the client nothing. */
  take(key: string): void {
    if (this.perSecond === 0) return
    const now = this.clock.now()
    const bucket = this.#young.get(key) ?? this.#remember(key, now)
    // A clock that was set back earns nothing, and costs nothing.
    const earned = (Math.max(0, now - bucket.at) * this.perSecond) / 1000
    bucket.tokens = Math.min(this.#burst, bucket.tokens + earned)
    bucket.at = now
    if (bucket.tokens >= 1) {
      bucket.tokens--
      return
    }
    const retryAfterSeconds = Math.ceil((1 - bucket.tokens) / this.perSecond)
    const rate = `${this.perSecond} request${this.perSecond === 1 ? '' : 's'} a second`
    throw new W2mError(
      'rate-limited',
      `the limit of ${rate} for ${this.what} is reached; try again in ${retryAfterSeconds} s`,
      { retryAfterSeconds },
    )
  }

  #remember(key: string, now: number): Bucket {
    const bucket = this.#old.get(key) ?? { tokens: this.#burst, at: now }
    if (this.#young.size >= MAX_ASKERS) {
      this.#old = this.#young
      this.#young = new Map()
    }
    this.#young.set(key, bucket)
    return bucket
  }
}
