import { type Random, shuffle } from '../../model/random.ts'
import { degreeOf, type Graph, verticesOf } from './graph.ts'

/** Searches from every vertex may take this many steps in all: about ten seconds at worst. */
const MAX_EXACT_STEPS = 4e9
const SAMPLED_SOURCES = 512
const SOURCES_PER_SEARCH = 32
const DIAMETER_SWEEPS = 4
/** A level that holds more of the vertices is faster to pull than to push. */
const WIDE_LEVEL_SHARE = 0.1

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
    const end = search(graph, reversed, sources.subarray(first, first + SOURCES_PER_SEARCH), pairsAt)
    if (end.depth > deepest.depth) deepest = end
  }
  // The far end of a long path tends to be the end of a longer one, so sweep back and forth from it.
  for (let sweep = 0; sampled && sweep < DIAMETER_SWEEPS; sweep++) {
    const [along, against] = sweep % 2 === 0 ? [reversed, graph] : [graph, reversed]
    deepest = search(along, against, Int32Array.of(deepest.vertex), [])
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
function search(
  graph: Graph,
  reversed: Graph,
  sources: Int32Array,
  pairsAt: number[],
): { depth: number; vertex: number } {
  const seen = new Int32Array(graph.size)
  const all = (-1 >>> (32 - sources.length)) | 0
  let [level, next] = [new Level(graph.size), new Level(graph.size)]
  sources.forEach((source, bit) => {
    seen[source] = 1 << bit
    level.add(source, 1 << bit)
  })
  for (let depth = 0; ; depth++) {
    if (level.width > graph.size * WIDE_LEVEL_SHARE) pull(reversed, level, next, seen, all)
    else push(graph, level, next, seen)
    if (next.width === 0) return { depth, vertex: level.vertices[0]! }
    pairsAt[depth] = (pairsAt[depth] ?? 0) + next.pairs
    level.clear()
    const spent = level
    level = next
    next = spent
  }
}

/** The vertices at one distance, each with the bits of the searches that reach it at that distance. */
class Level {
  readonly vertices: Int32Array
  readonly searches: Int32Array
  width = 0
  pairs = 0

  constructor(size: number) {
    this.vertices = new Int32Array(size)
    this.searches = new Int32Array(size)
  }

  add(vertex: number, searches: number): void {
    if (this.searches[vertex] === 0) this.vertices[this.width++] = vertex
    this.searches[vertex]! |= searches
    for (let bits = searches; bits !== 0; bits &= bits - 1) this.pairs++
  }

  clear(): void {
    while (this.width > 0) this.searches[this.vertices[--this.width]!] = 0
    this.pairs = 0
  }
}

function push({ starts, targets }: Graph, level: Level, next: Level, seen: Int32Array): void {
  for (let index = 0; index < level.width; index++) {
    const vertex = level.vertices[index]!
    const searches = level.searches[vertex]!
    for (let at = starts[vertex]!, end = starts[vertex + 1]!; at < end; at++) {
      const target = targets[at]!
      const fresh = searches & ~seen[target]!
      if (fresh === 0) continue
      seen[target]! |= fresh
      next.add(target, fresh)
    }
  }
}

/** Each vertex looks at those that link to it. This reads memory in order, and skips what is done. */
function pull(
  { size, starts, targets }: Graph,
  { searches }: Level,
  next: Level,
  seen: Int32Array,
  all: number,
): void {
  for (let vertex = 0; vertex < size; vertex++) {
    if (seen[vertex] === all) continue
    let fresh = 0
    for (let at = starts[vertex]!, end = starts[vertex + 1]!; at < end; at++) fresh |= searches[targets[at]!]!
    fresh &= ~seen[vertex]!
    if (fresh === 0) continue
    seen[vertex]! |= fresh
    next.add(vertex, fresh)
  }
}
