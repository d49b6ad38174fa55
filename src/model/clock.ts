/** Gives Unix milliseconds. `Date` is one; tests pass their own. It may be wrong, and may be set at any time. */
export interface Clock {
  now(): number
}

/** Two clocks that differ by no more than this count as agreeing. */
export const MAX_CLOCK_SKEW_MS = 5 * 60_000

/** w2m did not exist before this. An earlier time comes from a clock that was never set, as on a box with no battery. */
export const EARLIEST_TIME = Date.UTC(2025, 0)

/**
 * Follows a clock, but never back. It is for waits and short memories: by the clock itself, ten seconds
 * would last a year if a year's error were corrected meanwhile.
 */
export function steadyClock(clock: Clock): Clock {
  let last = clock.now()
  let lastReadAt = performance.now()
  let setBackMs = 0
  return {
    now() {
      const [now, readAt] = [clock.now(), performance.now()]
      if (now < last) setBackMs += last - now + Math.round(readAt - lastReadAt)
      last = now
      lastReadAt = readAt
      return now + setBackMs
    },
  }
}
