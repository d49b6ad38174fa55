import { type Graph, groupSizes, type Partition } from './graph.ts'

/** The parts of the bow tie of Broder and others (2000). Tubes count as tendrils. */
export const BOW_TIE_PARTS = ['core', 'in', 'out', 'tendrils', 'disconnected'] as const
export type BowTie = Record<(typeof BOW_TIE_PARTS)[number], number>

/** Gives each vertex the index of its part in `BOW_TIE_PARTS`. The graph has one vertex or more. */
export function findBowTie(graph: Graph, reversed: Graph): Partition {
  const components = strongComponents(graph)
  const sizes = groupSizes(components)
  const largest = sizes.reduce((most, size) => Math.max(most, size))
  // Of several largest components, the one whose vertex comes first in the file is the core.
  const seed = components.groupOf.findIndex((component) => sizes[component] === largest)
  const downstream = reachable(seed, [graph])
  const upstream = reachable(seed, [reversed])
  const connected = reachable(seed, [graph, reversed])
  const partOf = (vertex: number): keyof BowTie => {
    if (upstream[vertex]) return downstream[vertex] ? 'core' : 'in'
    if (downstream[vertex]) return 'out'
    return connected[vertex] ? 'tendrils' : 'disconnected'
  }
  const groupOf = new Int32Array(graph.size).map((_, vertex) => BOW_TIE_PARTS.indexOf(partOf(vertex)))
  return { count: BOW_TIE_PARTS.length, groupOf }
}

/** Tarjan's algorithm, with its own stack: a chain of a million pages is a million calls deep. */
export function strongComponents({ size, starts, targets }: Graph): Partition {
  const groupOf = new Int32Array(size).fill(-1)
  const order = new Int32Array(size)
  const low = new Int32Array(size)
  const nextLink = starts.slice()
  const path: number[] = []
  const unassigned: number[] = []
  let visited = 0
  let count = 0

  const enter = (vertex: number): void => {
    order[vertex] = low[vertex] = ++visited
    path.push(vertex)
    unassigned.push(vertex)
  }
  for (let root = 0; root < size; root++) {
    if (order[root] === 0) enter(root)
    while (path.length > 0) {
      const vertex = path[path.length - 1]!
      if (nextLink[vertex]! < starts[vertex + 1]!) {
        const target = targets[nextLink[vertex]!++]!
        if (order[target] === 0) enter(target)
        else if (groupOf[target] === -1) low[vertex] = Math.min(low[vertex]!, order[target]!)
        continue
      }
      path.pop()
      if (low[vertex] === order[vertex]) {
        while (groupOf[vertex] === -1) groupOf[unassigned.pop()!] = count
        count++
      } else {
        const parent = path[path.length - 1]!
        low[parent] = Math.min(low[parent]!, low[vertex]!)
      }
    }
  }
  return { count, groupOf }
}

/** Marks what `seed` reaches along the links of any of `graphs`. */
function reachable(seed: number, graphs: Graph[]): Uint8Array {
  const reached = new Uint8Array(graphs[0]!.size)
  const queue = [seed]
  reached[seed] = 1
  for (const vertex of queue) {
    for (const { starts, targets } of graphs) {
      for (let at = starts[vertex]!; at < starts[vertex + 1]!; at++) {
        const target = targets[at]!
        if (reached[target] === 0) queue.push(target)
        reached[target] = 1
      }
    }
  }
  return reached
}
