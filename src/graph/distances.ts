import { degreeOf, type Graph, verticesOf } from './graph.ts'
import { type Random, shuffle } from './random.ts'

/** Searches from every vertex may take this many steps in all: about ten seconds at worst. */
const MAX_EXACT_STEPS = 4e9
const SAMPLED_SOURCES = 512
const SOURCES_PER_SEARCH = 32
const DIAMETER_SWEEPS = 4

export interface Distances {
  /** The longest shortest path. When sampled, the longest that was found: a lower bound. */
  diameter: number
  /** Over ordered pairs with a path. */
  meanDistance: number
  sampled: boolean
  /** How many vertices were searched from. */
  sources: number
  /** For each distance from 1, its share of the pairs with a path. */
  shares: number[]
}

export function measureDistances(
  graph: Graph,
  reversed: Graph,
  random: Random,
  maxSteps = MAX_EXACT_STEPS,
): Distances {
  // A vertex without links starts no path, so leaving it out of the sample biases nothing.
  const linking = verticesOf(graph).filter((vertex) => degreeOf(graph, vertex) > 0)
  const affordable = Math.max(SAMPLED_SOURCES, maxSteps / (graph.size + graph.targets.length))
  const sampled = linking.length > affordable
  const sources = sampled ? shuffle(linking, random).subarray(0, SAMPLED_SOURCES) : linking

  const pairsAt: number[] = []
  let deepest = { depth: 0, vertex: 0 }
  for (let first = 0; first < sources.length; first += SOURCES_PER_SEARCH) {
    const end = search(graph, sources.subarray(first, first + SOURCES_PER_SEARCH), pairsAt)
    if (end.depth > deepest.depth) deepest = end
  }
  // The far end of a long path tends to be the end of a longer one, so sweep back and forth from it.
  for (let sweep = 0; sampled && sweep < DIAMETER_SWEEPS; sweep++) {
    deepest = search(sweep % 2 === 0 ? reversed : graph, Int32Array.of(deepest.vertex), [])
  }

  const pairs = pairsAt.reduce((sum, count) => sum + count, 0)
  const steps = pairsAt.reduce((sum, count, index) => sum + count * (index + 1), 0)
  return {
    diameter: deepest.depth,
    meanDistance: pairs === 0 ? 0 : steps / pairs,
    sampled,
    sources: sources.length,
    shares: pairsAt.map((count) => count / pairs),
  }
}

/**
 * Breadth-first search from up to 32 sources at once, one bit for each, so that they share the reading
 * of links. Adds the pairs at each distance to `pairsAt`, and gives one of the farthest vertices.
 */
function search(graph: Graph, sources: Int32Array, pairsAt: number[]): { depth: number; vertex: number } {
  const { size, starts, targets } = graph
  const seen = new Int32Array(size)
  let [arrived, arriving] = [new Int32Array(size), new Int32Array(size)]
  let [frontier, nextFrontier] = [new Int32Array(size), new Int32Array(size)]
  let width = sources.length
  frontier.set(sources)
  sources.forEach((source, bit) => {
    seen[source] = arrived[source] = 1 << bit
  })

  for (let depth = 0; ; depth++) {
    let nextWidth = 0
    let pairs = 0
    for (let index = 0; index < width; index++) {
      const vertex = frontier[index]!
      const searches = arrived[vertex]!
      arrived[vertex] = 0
      for (let at = starts[vertex]!, end = starts[vertex + 1]!; at < end; at++) {
        const target = targets[at]!
        const fresh = searches & ~seen[target]!
        if (fresh === 0) continue
        if (arriving[target] === 0) nextFrontier[nextWidth++] = target
        arriving[target]! |= fresh
        seen[target]! |= fresh
        for (let bits = fresh; bits !== 0; bits &= bits - 1) pairs++
      }
    }
    if (nextWidth === 0) return { depth, vertex: frontier[0]! }
    pairsAt[depth] = (pairsAt[depth] ?? 0) + pairs
    const [spent, spentFrontier] = [arrived, frontier]
    arrived = arriving
    arriving = spent
    frontier = nextFrontier
    nextFrontier = spentFrontier
    width = nextWidth
  }
}
