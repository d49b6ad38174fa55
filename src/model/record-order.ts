import { EARLIEST_TIME, MAX_CLOCK_SKEW_MS } from './clock.ts'
import type { Statement } from './record.ts'

// Which of two records is the newer never depends on the clock of the node that compares them, and
// whether a record is fresh depends on nothing else. So setting a clock right leaves nothing to undo.

/** However long a signer calls a page fresh, it is asked for again after this. */
const MAX_FRESH_MS = 24 * 3600_000

/** Further than any system clock can be set. It moves with time, so that a record at the limit can still be replaced. */
const HORIZON_MS = 300 * 365 * 24 * 3600_000

type Ordered = Pick<Statement, 'fetchedAt' | 'sequence' | 'signer'>
type Dated = Pick<Statement, 'fetchedAt' | 'freshUntil'>

/** A record's place among those of its key: a hybrid logical clock. */
export function sequenceOf({ fetchedAt, sequence = 0 }: Ordered): number {
  return Math.max(fetchedAt, sequence)
}

/** The `sequence` that puts a fetch after the last known record. Undefined if its time does that already. */
export function sequenceAfter(last: Ordered | undefined, fetchedAt: number): number | undefined {
  return last && sequenceOf(last) >= fetchedAt ? sequenceOf(last) + 1 : undefined
}

/** Ties go by signer, so that all nodes pick the same one. */
export function isNewer(a: Ordered, b: Ordered): boolean {
  return sequenceOf(a) === sequenceOf(b) ? a.signer > b.signer : sequenceOf(a) > sequenceOf(b)
}

/** Of equal records, the first. */
export function newest<Item extends { record: Ordered }>(items: Array<Item | undefined>): Item | undefined {
  return items.reduce(
    (best, item) => (item && (!best || isNewer(item.record, best.record)) ? item : best),
    undefined,
  )
}

/** A record from the future has no known age, so it is not fresh at all. It still serves as the last copy. */
export function freshUntilOf({ fetchedAt, freshUntil }: Dated, now: number): number {
  return fetchedAt > now + MAX_CLOCK_SKEW_MS ? 0 : Math.min(freshUntil, fetchedAt + MAX_FRESH_MS)
}

/** Undefined where the signer's clock or this one was plainly wrong. */
export function ageOf({ fetchedAt }: Dated, now: number): number | undefined {
  return fetchedAt < EARLIEST_TIME || fetchedAt > now + MAX_CLOCK_SKEW_MS ? undefined : now - fetchedAt
}

export function isFresh(record: Dated, now: number): boolean {
  return freshUntilOf(record, now) > now
}

/** Such a record could use up the numbers that its successors need. */
export function isBeyondHorizon(record: Ordered, now: number): boolean {
  return sequenceOf(record) > Math.max(now, EARLIEST_TIME) + HORIZON_MS
}
