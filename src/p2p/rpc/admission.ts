import { LRUCache } from 'lru-cache'
import type { Clock } from '../../model/clock.ts'
import { W2mError } from '../../model/errors.ts'
import { RateLimiter } from '../../usage/rate-limiter.ts'
import type { Trust } from '../membership/trust.ts'
import type { PeerScores } from '../peers/peer-scores.ts'
import type { PeerTable } from '../peers/peer-table.ts'

/** One request may name hundreds of rows, so a rate alone would let a stranger take the whole thread. */
const STRANGERS_SHARE_OF_TIME = 0.25
const BURST_MS = 2000

/** Decides whether a peer's next request is taken. */
export class Admission {
  readonly #rate: RateLimiter
  /** For each stranger, the moment at which its share of our time will have covered the work done for it. */
  readonly #paidUpAt = new LRUCache<string, number>({ max: 10_000 })

  constructor(
    private readonly peers: PeerTable,
    private readonly trust: Trust,
    private readonly scores: PeerScores,
    clock: Clock,
    peerRate: number,
  ) {
    this.#rate = new RateLimiter(peerRate, clock, 'one peer (--peer-rate)')
  }

  /** Throws `rate-limited`, and disconnects a peer that keeps sending all the same. */
  admit(peer: string): void {
    try {
      this.#rate.take(peer)
      this.#checkShareOfTime(peer)
    } catch (error) {
      if (this.scores.lapse(peer, 'sends requests far past its rate'))
        this.peers.disconnect(peer, new Error('it floods this node'))
      throw error
    }
  }

  /** Charges a stranger for the synchronous part of `work`, in which rows are read, checked and written. */
  timed<Result>(peer: string, work: () => Result): Result {
    if (this.trust.knows(peer)) return work()
    const start = performance.now()
    try {
      return work()
    } finally {
      const costMs = (performance.now() - start) / STRANGERS_SHARE_OF_TIME
      this.#paidUpAt.set(peer, Math.max(this.#paidUpAt.get(peer) ?? 0, start) + costMs)
    }
  }

  #checkShareOfTime(peer: string): void {
    const waitMs = (this.#paidUpAt.get(peer) ?? 0) - performance.now() - BURST_MS / STRANGERS_SHARE_OF_TIME
    if (waitMs <= 0) return
    const retryAfterSeconds = Math.ceil(waitMs / 1000)
    throw new W2mError(
      'rate-limited',
      `a peer that this node does not know may take a quarter of its time; try again in ${retryAfterSeconds} s`,
      { retryAfterSeconds },
    )
  }
}
