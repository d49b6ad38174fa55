import type { Graph } from './graph.ts'

const MAX_ROUNDS = 100
const TOLERANCE = 1e-7

export interface Scores {
  hub: Float64Array
  authority: Float64Array
}

/**
 * Kleinberg's HITS for one community: a good hub links to good authorities, and good hubs link to a
 * good authority. `inside` has no link that leaves the community. The members' scores are written
 * into `scores`, where each kind sums to 1, or to 0 without links.
 */
export function scoreHubsAndAuthorities(
  inside: Graph,
  members: Int32Array,
  { hub, authority }: Scores,
): void {
  const { starts, targets } = inside
  for (const vertex of members) hub[vertex] = 1 / members.length
  for (let round = 0; round < MAX_ROUNDS; round++) {
    for (const vertex of members) authority[vertex] = 0
    for (const vertex of members) {
      for (let at = starts[vertex]!; at < starts[vertex + 1]!; at++) authority[targets[at]!]! += hub[vertex]!
    }
    normalise(authority, members)

    const before = Float64Array.from(members, (vertex) => hub[vertex]!)
    for (const vertex of members) {
      let sum = 0
      for (let at = starts[vertex]!; at < starts[vertex + 1]!; at++) sum += authority[targets[at]!]!
      hub[vertex] = sum
    }
    normalise(hub, members)
    if (members.every((vertex, index) => Math.abs(hub[vertex]! - before[index]!) < TOLERANCE)) return
  }
}

function normalise(scores: Float64Array, members: Int32Array): void {
  const sum = members.reduce((total, vertex) => total + scores[vertex]!, 0)
  if (sum > 0) for (const vertex of members) scores[vertex]! /= sum
}
