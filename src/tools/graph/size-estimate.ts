export interface SizeEstimate {
  first: number
  second: number
  /** Pages that both crawls found. */
  overlap: number
  /** How many pages there are, with its 95% interval. Null without overlap, which bounds nothing. */
  total: { estimate: number; low: number; high: number } | null
  /** The share of the estimate that each crawl found, and that they found together. */
  coverage: { first: number; second: number; together: number } | null
}

/**
 * Capture and recapture, by Chapman's form of the Lincoln-Petersen estimator. The interval is
 * log-normal in the pages that neither crawl found (Chao, 1987), so it never falls below those seen.
 */
export function estimateSize(first: number, second: number, overlap: number): SizeEstimate {
  if (overlap === 0) return { first, second, overlap, total: null, coverage: null }
  const seen = first + second - overlap
  const unseen = ((first - overlap) * (second - overlap)) / (overlap + 1)
  const variance = (unseen * (first + 1) * (second + 1)) / ((overlap + 1) * (overlap + 2))
  const spread = unseen === 0 ? 1 : Math.exp(1.96 * Math.sqrt(Math.log(1 + variance / unseen ** 2)))
  const estimate = Math.round(seen + unseen)
  return {
    first,
    second,
    overlap,
    total: { estimate, low: Math.floor(seen + unseen / spread), high: Math.ceil(seen + unseen * spread) },
    coverage: { first: first / estimate, second: second / estimate, together: seen / estimate },
  }
}
