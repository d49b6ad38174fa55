import { scoreOf, weightOf } from '../query.ts'
import type { IdRange, Segment, TermIndex } from './term-index.ts'

/** A query reads no more postings than this, so its time is bounded however large the index is. */
export const POSTINGS_BUDGET = 60_000
/** Asking for a segment takes as long as reading this many postings. */
const SEGMENT_COST = 100

export interface Ranked {
  id: number
  /** The page's level for each term. */
  levels: number[]
}

/**
 * The best pages within `ranges`. It reads the segments that add most to a score first, until the budget is spent
 * (Lin and Trotman's anytime ranking). So what goes unread is the passing mentions of the commonest words.
 */
export function rank(
  index: TermIndex,
  terms: { segments: Segment[]; worth: number }[],
  ranges: IdRange[],
  limit: number,
  budget = POSTINGS_BUDGET,
): Ranked[] {
  const steps = terms
    .flatMap(({ segments, worth }, term) =>
      segments.map((segment) => ({ segment, term, worth, gain: worth * weightOf(segment.level) })),
    )
    .sort((a, b) => b.gain - a.gain)
  const size = Math.min(
    budget,
    steps.reduce((sum, { segment }) => sum + segment.pages, 0),
  )
  const slots = new Map<number, number>()
  const [sums, covered] = [new Float64Array(size), new Float64Array(size)]
  const levels = new Uint8Array(size * terms.length)
  let left = budget
  const isOneTerm = terms.filter(({ segments }) => segments.length > 0).length === 1
  for (const { segment, term, worth, gain } of steps) {
    // A single term's pages come in the order of their scores.
    if (isOneTerm && slots.size >= limit) break
    for (const range of ranges) {
      if (left <= 0) break
      const ids = index.pagesOf(segment, range, left)
      left -= ids.length + SEGMENT_COST
      for (const id of ids) {
        let slot = slots.get(id)
        if (slot === undefined) {
          slot = slots.size
          slots.set(id, slot)
        }
        // A term may have several keys. The best came first.
        if (levels[slot * terms.length + term] !== 0) continue
        levels[slot * terms.length + term] = segment.level
        sums[slot] = (sums[slot] as number) + gain
        covered[slot] = (covered[slot] as number) + worth
      }
    }
  }
  const best: { id: number; slot: number; score: number }[] = []
  slots.forEach((slot, id) => {
    const score = scoreOf(sums[slot] as number, covered[slot] as number)
    if (score <= (best[limit - 1]?.score ?? 0)) return
    best.splice(best.findLastIndex((one) => one.score >= score) + 1, 0, { id, slot, score })
    best.length = Math.min(best.length, limit)
  })
  return best.map(({ id, slot }) => ({
    id,
    levels: [...levels.subarray(slot * terms.length, (slot + 1) * terms.length)],
  }))
}
