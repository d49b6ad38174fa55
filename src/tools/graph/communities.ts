/**
 * The Louvain method (Blondel and others, 2008), with two ideas of its successor Leiden: only
 * vertices whose neighbours moved are looked at again, and a community that fell apart is split.
 * Direction is ignored, so two pages that link to each other are tied twice.
 */

import { type Random, shuffle } from '../../model/random.ts'
import {
  degreeOf,
  forEachLink,
  type Graph,
  groupSizes,
  linksFrom,
  membersOf,
  type Partition,
  verticesOf,
} from './graph.ts'

/** On a graph with little structure, moves go on for long and gain next to nothing. */
const SWEEPS = { least: 3, most: 50, tiesInAll: 6e7 }
/**
 * Vertices are shuffled within runs of this length, which stay in the processor's cache. With no
 * shuffling, one community would swallow a long chain of pages from end to end.
 */
const SHUFFLED_RUN = 4096
/** The result depends on the order of visits, so a small graph gets several tries. */
const TRIES = { most: 10, linksInAll: 2_000_000 }

export interface Communities extends Partition {
  modularity: number
}

/** An undirected graph: each tie is listed at both ends. `strengths` also count ties within a vertex. */
interface Ties extends Graph {
  weights: Int32Array
  strengths: Float64Array
}

/** Communities are numbered from the largest. */
export function findCommunities(graph: Graph, reversed: Graph, random: Random): Communities {
  const ties = tiesOf(graph, reversed)
  const tries = Math.min(TRIES.most, TRIES.linksInAll / graph.targets.length)
  let best: Communities | undefined
  for (let attempt = 0; best === undefined || attempt < tries; attempt++) {
    const partition = louvain(ties, random)
    const modularity = modularityOf(graph, partition)
    if (best === undefined || modularity > best.modularity) best = { ...partition, modularity }
  }
  const sizes = groupSizes(best)
  const rankOf = new Int32Array(best.count)
  verticesOf({ size: best.count })
    .sort((a, b) => sizes[b]! - sizes[a]! || a - b)
    .forEach((group, rank) => {
      rankOf[group] = rank
    })
  return { ...best, groupOf: best.groupOf.map((group) => rankOf[group]!) }
}

/** The share of links inside communities, less the share that chance would put there. */
function modularityOf(graph: Graph, { count, groupOf }: Partition): number {
  const links = graph.targets.length
  if (links === 0) return 0
  const ends = new Float64Array(count)
  let inside = 0
  forEachLink(graph, (from, to) => {
    ends[groupOf[from]!]!++
    ends[groupOf[to]!]!++
    if (groupOf[from] === groupOf[to]) inside++
  })
  return inside / links - ends.reduce((sum, end) => sum + (end / (2 * links)) ** 2, 0)
}

function tiesOf(graph: Graph, reversed: Graph): Ties {
  const starts = graph.starts.map((start, vertex) => start + reversed.starts[vertex]!)
  const targets = new Int32Array(2 * graph.targets.length)
  const strengths = new Float64Array(graph.size)
  for (let vertex = 0; vertex < graph.size; vertex++) {
    targets.set(linksFrom(graph, vertex), starts[vertex])
    targets.set(linksFrom(reversed, vertex), starts[vertex]! + degreeOf(graph, vertex))
    strengths[vertex] = starts[vertex + 1]! - starts[vertex]!
  }
  return { size: graph.size, starts, targets, weights: new Int32Array(targets.length).fill(1), strengths }
}

function louvain(finest: Ties, random: Random): Partition {
  let groupOf = verticesOf(finest)
  for (let ties = finest; ; ) {
    const level = connectedParts(ties, moveVertices(ties, verticesOf(ties), random))
    if (level.count === ties.size) break
    groupOf = groupOf.map((group) => level.groupOf[group]!)
    ties = merge(ties, level)
  }
  // Whole groups moved together, which leaves single vertices on the wrong side of a border.
  return connectedParts(finest, moveVertices(finest, groupOf, random))
}

/** Sums the weights of ties by the group at their far end. It is emptied in time proportional to its use. */
class WeightsByGroup {
  readonly weights: Int32Array
  readonly groups: Int32Array
  count = 0

  constructor(size: number) {
    this.weights = new Int32Array(size)
    this.groups = new Int32Array(size)
  }

  addTiesOf(vertex: number, { starts, targets, weights }: Ties, groupOf: Int32Array): void {
    for (let at = starts[vertex]!, end = starts[vertex + 1]!; at < end; at++) {
      const group = groupOf[targets[at]!]!
      if (this.weights[group] === 0) this.groups[this.count++] = group
      this.weights[group]! += weights[at]!
    }
  }

  clear(): void {
    while (this.count > 0) this.weights[this.groups[--this.count]!] = 0
  }
}

/** Moves each vertex to the neighbouring group that gains most, until none gains. Changes `groupOf`. */
function moveVertices(ties: Ties, groupOf: Int32Array, random: Random): Int32Array {
  const { size, starts, targets, strengths } = ties
  const total = strengths.reduce((sum, strength) => sum + strength, 0)
  const groupStrengths = new Float64Array(size)
  for (let vertex = 0; vertex < size; vertex++) groupStrengths[groupOf[vertex]!]! += strengths[vertex]!
  const near = new WeightsByGroup(size)
  const order = verticesOf(ties)
  for (let start = 0; start < size; start += SHUFFLED_RUN)
    shuffle(order.subarray(start, start + SHUFFLED_RUN), random)
  const sweeps = Math.max(SWEEPS.least, Math.min(SWEEPS.most, SWEEPS.tiesInAll / targets.length))
  const isDue = new Uint8Array(size).fill(1)

  for (let turn = 0; turn < sweeps * size; turn++) {
    const vertex = order[turn % size]!
    if (isDue[vertex] === 0) continue
    const own = groupOf[vertex]!
    const strength = strengths[vertex]!
    isDue[vertex] = 0
    groupStrengths[own]! -= strength
    near.addTiesOf(vertex, ties, groupOf)
    let best = own
    let bestGain = near.weights[own]! * total - groupStrengths[own]! * strength
    for (let index = 0; index < near.count; index++) {
      const group = near.groups[index]!
      const gain = near.weights[group]! * total - groupStrengths[group]! * strength
      if (gain <= bestGain) continue
      best = group
      bestGain = gain
    }
    near.clear()
    groupStrengths[best]! += strength
    if (best === own) continue

    groupOf[vertex] = best
    for (let at = starts[vertex]!; at < starts[vertex + 1]!; at++) {
      if (groupOf[targets[at]!] !== best) isDue[targets[at]!] = 1
    }
  }
  return groupOf
}

/** Splits each group into its connected parts, which never lowers modularity. */
function connectedParts({ size, starts, targets }: Graph, groups: Int32Array): Partition {
  const groupOf = new Int32Array(size).fill(-1)
  let count = 0
  for (let root = 0; root < size; root++) {
    if (groupOf[root] !== -1) continue
    groupOf[root] = count
    const queue = [root]
    for (const vertex of queue) {
      for (let at = starts[vertex]!; at < starts[vertex + 1]!; at++) {
        const target = targets[at]!
        if (groupOf[target] !== -1 || groups[target] !== groups[root]) continue
        groupOf[target] = count
        queue.push(target)
      }
    }
    count++
  }
  return { count, groupOf }
}

/** The graph whose vertices are the groups. */
function merge(ties: Ties, partition: Partition): Ties {
  const size = partition.count
  const members = membersOf(partition)
  const starts = new Int32Array(size + 1)
  const targets = new Int32Array(ties.targets.length)
  const weights = new Int32Array(ties.targets.length)
  const strengths = new Float64Array(size)
  const near = new WeightsByGroup(size)
  let count = 0
  for (let group = 0; group < size; group++) {
    for (const vertex of linksFrom(members, group)) {
      strengths[group]! += ties.strengths[vertex]!
      near.addTiesOf(vertex, ties, partition.groupOf)
    }
    for (const other of near.groups.subarray(0, near.count)) {
      if (other === group) continue
      targets[count] = other
      weights[count++] = near.weights[other]!
    }
    near.clear()
    starts[group + 1] = count
  }
  return { size, starts, targets: targets.subarray(0, count), weights: weights.subarray(0, count), strengths }
}
