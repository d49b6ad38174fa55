import { EventEmitter } from 'node:events'
import { LRUCache } from 'lru-cache'
import type { Logger } from 'pino'
import { type Clock, steadyClock } from '../../model/clock.ts'
import { hasCode } from '../../model/errors.ts'
import type { Meter } from '../../usage/meter.ts'

/** A first fault may be a damaged disk, so a peer is avoided only this long, times its faults. */
const AVOIDED_MS = 10 * 60_000
const MAX_AVOIDED_MS = 24 * 60 * 60_000

/** Things that an honest peer does now and then, and how many in a minute make a fault. */
const LAPSES = {
  'names peers that do not answer': 12,
  'sends outdated records as new': 6,
  'sends requests far past its rate': 1000,
}
const LAPSE_WINDOW_MS = 60_000

/** Remembers which peers misbehaved, also after they disconnect. */
export class PeerScores extends EventEmitter<{ avoid: [] }> {
  readonly #faults = new LRUCache<string, { count: number; avoidedUntil: number }>({ max: 10_000 })
  readonly #lapses = new LRUCache<string, { count: number; since: number }>({ max: 10_000 })
  readonly #blamed = new WeakSet<Error>()
  readonly #clock: Clock

  constructor(
    private readonly meter: Meter,
    private readonly log: Logger,
    clock: Clock,
  ) {
    super()
    this.#clock = steadyClock(clock)
  }

  faultsOf(peer: string): number {
    return this.#faults.peek(peer)?.count ?? 0
  }

  avoids(peer: string): boolean {
    const faults = this.#faults.peek(peer)
    return faults !== undefined && faults.avoidedUntil > this.#clock.now()
  }

  fault(peer: string, cause: string): void {
    const wasAvoided = this.avoids(peer)
    const count = this.faultsOf(peer) + 1
    this.#faults.set(peer, {
      count,
      avoidedUntil: this.#clock.now() + Math.min(count * AVOIDED_MS, MAX_AVOIDED_MS),
    })
    this.meter.add('peer', peer, 'faults', 1)
    this.meter.counter('peer_faults', 'Lies, floods and malformed messages from peers').add()
    if (wasAvoided) return
    this.log.warn({ peer, cause }, 'a peer misbehaved, and is avoided')
    this.emit('avoid')
  }

  /** Faults the peer if the error is a `bad-message`. An error counts once, against the first peer blamed for it. */
  blame(peer: string, error: unknown): void {
    if (!hasCode(error, 'bad-message') || this.#blamed.has(error)) return
    this.#blamed.add(error)
    this.fault(peer, error.message)
  }

  /** Counts a lapse. Returns true if it was one too many, and so a fault. */
  lapse(peer: string, kind: keyof typeof LAPSES): boolean {
    const key = `${peer} ${kind}`
    const now = this.#clock.now()
    const known = this.#lapses.get(key)
    const lapses = known && now - known.since < LAPSE_WINDOW_MS ? known : { count: 0, since: now }
    this.#lapses.set(key, lapses)
    if (++lapses.count < LAPSES[kind]) return false
    this.#lapses.delete(key)
    this.fault(peer, `it ${kind}`)
    return true
  }
}
