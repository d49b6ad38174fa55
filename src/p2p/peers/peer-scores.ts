import { LRUCache } from 'lru-cache'
import type { Logger } from 'pino'
import { type Clock, steadyClock } from '../../model/clock.ts'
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

/** Remembers which peers misbehaved, across their comings and goings. */
export class PeerScores {
  readonly #faults = new LRUCache<string, { count: number; avoidedUntil: number }>({ max: 10_000 })
  readonly #lapses = new LRUCache<string, { count: number; since: number }>({ max: 10_000 })
  readonly #parts: { meter: Meter; log: Logger; clock: Clock }
  readonly #onFault: () => void

  constructor(parts: { meter: Meter; log: Logger; clock: Clock }, onFault: () => void) {
    this.#parts = { ...parts, clock: steadyClock(parts.clock) }
    this.#onFault = onFault
  }

  faultsOf(peer: string): number {
    return this.#faults.peek(peer)?.count ?? 0
  }

  avoids(peer: string): boolean {
    const faults = this.#faults.peek(peer)
    return faults !== undefined && faults.avoidedUntil > this.#parts.clock.now()
  }

  fault(peer: string, cause: string): void {
    const { meter, log, clock } = this.#parts
    const wasAvoided = this.avoids(peer)
    const count = this.faultsOf(peer) + 1
    this.#faults.set(peer, {
      count,
      avoidedUntil: clock.now() + Math.min(count * AVOIDED_MS, MAX_AVOIDED_MS),
    })
    meter.add('peer', peer, 'faults', 1)
    meter.counter('peer_faults', 'Lies, floods and malformed messages from peers').add()
    if (wasAvoided) return
    log.warn({ peer, cause }, 'a peer misbehaved, and is avoided')
    this.#onFault()
  }

  /** Gives true if this lapse was one too many. */
  lapse(peer: string, kind: keyof typeof LAPSES): boolean {
    const key = `${peer} ${kind}`
    const now = this.#parts.clock.now()
    const known = this.#lapses.get(key)
    const lapses = known && now - known.since < LAPSE_WINDOW_MS ? known : { count: 0, since: now }
    this.#lapses.set(key, lapses)
    if (++lapses.count < LAPSES[kind]) return false
    this.#lapses.delete(key)
    this.fault(peer, `it ${kind}`)
    return true
  }
}
