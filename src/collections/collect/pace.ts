import { setTimeout as sleep } from 'node:timers/promises'
import { LRUCache } from 'lru-cache'
import type { Clock } from '../../model/clock.ts'
import { W2mError } from '../../model/errors.ts'
import { unlessAborted } from '../../model/waiting.ts'
import type { Origins } from '../../origin/origins.ts'
import { formatDuration } from '../../usage/units.ts'

/** A host that asks for a longer pause is left for a later run. */
export const MAX_WAIT_MS = 900_000

export interface Turn {
  /** The least time since the host's last answer. */
  gapMs: number
  signal: AbortSignal
  /** Told when the host has asked for a pause. */
  onPause(reason: string): void
}

/** One request at a time to each host, over all of a node's collections, with a gap and any `Retry-After` between. */
export class Pace {
  /** Each resolves with the time at which the host's latest turn ended. */
  readonly #turns = new LRUCache<string, Promise<number>>({ max: 1000 })

  constructor(
    private readonly origins: Origins,
    private readonly clock: Clock,
  ) {}

  take<Result>(
    url: string,
    { gapMs, signal, onPause }: Turn,
    request: () => Promise<Result>,
  ): Promise<Result> {
    const { host, hostname } = new URL(url)
    const before = this.#turns.get(hostname) ?? Promise.resolve(Number.NEGATIVE_INFINITY)
    const turn = unlessAborted(before, signal).then(async (endedAt) => {
      const restMs = this.restMs(url)
      if (restMs > 0) {
        const reason = `${host} asks for a pause of ${formatDuration(restMs / 1000)}`
        if (restMs > MAX_WAIT_MS) throw new W2mError('origin-busy', reason)
        onPause(reason)
      }
      const waitMs = Math.max(restMs, endedAt + gapMs - performance.now())
      // A timer may fire a millisecond early.
      if (waitMs > 0) await sleep(Math.ceil(waitMs) + 1, undefined, { signal })
      return request()
    })
    this.#turns.set(
      hostname,
      Promise.allSettled([before, turn]).then(() => performance.now()),
    )
    return turn
  }

  restMs(url: string): number {
    const until = this.origins.restUntil(url)
    return until && until - this.clock.now()
  }
}
