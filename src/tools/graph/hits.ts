import type { Graph } from './graph.ts'

/** Scores settle slowly only where nothing stands out, and a large graph cannot wait for that. */
const ROUNDS = { least: 25, most: 200, linksInAll: 1e7 }
/** How much the hubs' scores, which sum to 1, may still change in all. */
const TOLERANCE = 1e-6

/**
 * Kleinberg's HITS: a good hub links to good authorities, and good hubs link to a good authority.
 * Each kind of score sums to 1, or to 0 in a graph without links.
 */
export function hubsAndAuthorities({
  size,
  starts,
  targets,
}: Graph): Record<'hub' | 'authority', Float64Array> {
  const hub = new Float64Array(size).fill(1 / size)
  const authority = new Float64Array(size)
  const before = new Float64Array(size)
  const rounds = Math.max(ROUNDS.least, Math.min(ROUNDS.most, ROUNDS.linksInAll / targets.length))
  for (let round = 0, change = 1; round < rounds && change > TOLERANCE; round++) {
    authority.fill(0)
    for (let vertex = 0; vertex < size; vertex++) {
      for (let at = starts[vertex]!; at < starts[vertex + 1]!; at++) authority[targets[at]!]! += hub[vertex]!
    }
    normalise(authority)

    before.set(hub)
    hub.fill(0)
    for (let vertex = 0; vertex < size; vertex++) {
      for (let at = starts[vertex]!; at < starts[vertex + 1]!; at++) hub[vertex]! += authority[targets[at]!]!
    }
    normalise(hub)
    change = 0
    for (let vertex = 0; vertex < size; vertex++) change += Math.abs(hub[vertex]! - before[vertex]!)
  }
  return { hub, authority }
}

function normalise(scores: Float64Array): void {
  let sum = 0
  for (let vertex = 0; vertex < scores.length; vertex++) sum += scores[vertex]!
  for (let vertex = 0; sum > 0 && vertex < scores.length; vertex++) scores[vertex]! /= sum
}
