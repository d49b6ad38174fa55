/** Gives Unix milliseconds. `Date` is one; tests pass their own. */
export interface Clock {
  now(): number
}
