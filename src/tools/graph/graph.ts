import { W2mError } from '../../model/errors.ts'

export const MAX_LINKS = 200_000_000

/**
 * A directed graph in compressed sparse rows, at four bytes a link. Vertex `v` links to
 * `targets[starts[v]]` up to `targets[starts[v + 1] - 1]`.
 */
export interface Graph {
  size: number
  starts: Int32Array
  targets: Int32Array
}

/** Collects links between numbered vertices. Self-links and repeats are left out, and counted. */
export class GraphBuilder {
  #pairs = new Int32Array(1024)
  #length = 0
  selfLinks = 0
  repeatedLinks = 0

  add(from: number, to: number): void {
    if (from === to) return void this.selfLinks++
    if (this.#length === 2 * MAX_LINKS) {
      throw new W2mError('too-large', `the graph has more than the limit of ${MAX_LINKS} links`)
    }
    if (this.#length === this.#pairs.length) {
      const grown = new Int32Array(2 * this.#length)
      grown.set(this.#pairs)
      this.#pairs = grown
    }
    this.#pairs[this.#length++] = from
    this.#pairs[this.#length++] = to
  }

  build(size: number): Graph {
    const pairs = this.#pairs.subarray(0, this.#length)
    const starts = new Int32Array(size + 1)
    for (let at = 0; at < pairs.length; at += 2) starts[pairs[at]! + 1]!++
    const next = accumulate(starts).slice()
    const targets = new Int32Array(pairs.length / 2)
    for (let at = 0; at < pairs.length; at += 2) targets[next[pairs[at]!]!++] = pairs[at + 1]!
    const graph = withoutRepeats({ size, starts, targets })
    this.repeatedLinks = targets.length - graph.targets.length
    return graph
  }
}

function withoutRepeats(graph: Graph): Graph {
  const starts = new Int32Array(graph.size + 1)
  const lastSource = new Int32Array(graph.size).fill(-1)
  let count = 0
  forEachLink(graph, (from, to) => {
    if (lastSource[to] === from) return
    lastSource[to] = from
    graph.targets[count++] = to
    starts[from + 1]!++
  })
  return { size: graph.size, starts: accumulate(starts), targets: graph.targets.subarray(0, count) }
}

/** Turns counts into running totals, in place. */
function accumulate(counts: Int32Array): Int32Array {
  for (let at = 1; at < counts.length; at++) counts[at]! += counts[at - 1]!
  return counts
}

export function degreeOf({ starts }: Graph, vertex: number): number {
  return starts[vertex + 1]! - starts[vertex]!
}

export function verticesOf({ size }: { size: number }): Int32Array {
  return new Int32Array(size).map((_, vertex) => vertex)
}

export function forEachLink(graph: Graph, visit: (from: number, to: number) => void): void {
  const { size, starts, targets } = graph
  for (let from = 0; from < size; from++) {
    for (let at = starts[from]!; at < starts[from + 1]!; at++) visit(from, targets[at]!)
  }
}

/** The links among `vertices`, which are numbered by their place in that list. */
export function subgraph(graph: Graph, vertices: Int32Array): Graph {
  const placeOf = new Int32Array(graph.size).fill(-1)
  vertices.forEach((vertex, place) => {
    placeOf[vertex] = place
  })
  const builder = new GraphBuilder()
  vertices.forEach((vertex, place) => {
    for (const target of linksFrom(graph, vertex)) {
      if (placeOf[target] !== -1) builder.add(place, placeOf[target]!)
    }
  })
  return builder.build(vertices.length)
}

/** The same graph with every link turned round. */
export function reverse(graph: Graph): Graph {
  const starts = new Int32Array(graph.size + 1)
  for (const to of graph.targets) starts[to + 1]!++
  const next = accumulate(starts).slice()
  const targets = new Int32Array(graph.targets.length)
  forEachLink(graph, (from, to) => {
    targets[next[to]!++] = from
  })
  return { size: graph.size, starts, targets }
}

/** A division of the vertices into groups numbered from 0. */
export interface Partition {
  count: number
  groupOf: Int32Array
}

export function groupSizes({ count, groupOf }: Partition): Int32Array {
  const sizes = new Int32Array(count)
  for (const group of groupOf) sizes[group]!++
  return sizes
}

/** The members of each group, as a graph that links each group to its vertices. */
export function membersOf(partition: Partition): Graph {
  const starts = new Int32Array(partition.count + 1)
  starts.set(groupSizes(partition), 1)
  const next = accumulate(starts).slice()
  const targets = new Int32Array(partition.groupOf.length)
  partition.groupOf.forEach((group, vertex) => {
    targets[next[group]!++] = vertex
  })
  return { size: partition.count, starts, targets }
}

export function linksFrom({ starts, targets }: Graph, vertex: number): Int32Array {
  return targets.subarray(starts[vertex], starts[vertex + 1])
}

/** The `count` candidates of the highest score, the earlier first among equals. A score of 0 never ranks. */
export function topBy(
  candidates: Iterable<number>,
  count: number,
  scoreOf: (vertex: number) => number,
): number[] {
  const top: number[] = []
  for (const candidate of candidates) {
    const score = scoreOf(candidate)
    if (score <= (top.length < count ? 0 : scoreOf(top[count - 1]!))) continue
    top.splice(top.findLastIndex((other) => scoreOf(other) >= score) + 1, 0, candidate)
    top.length = Math.min(top.length, count)
  }
  return top
}
