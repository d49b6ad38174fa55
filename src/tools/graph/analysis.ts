import { W2mError } from '../../model/errors.ts'
import { seededRandom } from '../../model/random.ts'
import { BOW_TIE_PARTS, type BowTie, findBowTie } from './bow-tie.ts'
import { type Communities, findCommunities } from './communities.ts'
import { measureDistances } from './distances.ts'
import {
  degreeOf,
  type Graph,
  groupSizes,
  linksFrom,
  membersOf,
  reverse,
  subgraph,
  topBy,
  verticesOf,
} from './graph.ts'
import { hubsAndAuthorities } from './hits.ts'
import { type Tally, type TestedPowerLaw, tally, testPowerLaw } from './power-law.ts'
import { estimateSize, type SizeEstimate } from './size-estimate.ts'
import { hostsOf, type ReadWeb, type Web } from './web.ts'

const LISTED_COMMUNITIES = 10
const LISTED_MEMBERS = 5
const LISTED_MOST_LINKED = 10

export interface AnalysisOptions {
  /** Whose links make the graph that is analysed. Default: pages. */
  by?: 'pages' | 'hosts' | undefined
  /** The pages of a second crawl of the same web. */
  compare?: string[] | undefined
  seed?: number | undefined
}

export interface Community {
  size: number
  /** Links with both ends inside. */
  links: number
  hubs: Array<{ name: string; score: number }>
  authorities: Array<{ name: string; score: number }>
}

/** What `graph --json` prints, so every key is public. From `bowTie` on, it is of the graph that `by` names. */
export interface Analysis {
  version: 1
  pages: number
  links: number
  selfLinks: number
  repeatedLinks: number
  hosts: number
  hostLinks: number
  pagesByHost: Array<{ host: string; pages: number }>
  size?: SizeEstimate
  by: 'pages' | 'hosts'
  bowTie: BowTie
  inDegree: (TestedPowerLaw | { alpha: null; xMin: null }) & {
    distribution: Tally
    top: Array<{ name: string; links: number }>
  }
  diameter: number
  meanDistance: number
  sampled: boolean
  distances: { sources: number; shares: number[] }
  communities: { count: number; modularity: number; largest: Community[] }
  notes: string[]
}

/** What is known of one page or host. Communities are numbered from 1, the largest. */
export interface VertexRow {
  name: string
  inDegree: number
  outDegree: number
  bowTie: keyof BowTie
  community: number
}

export function analyse(
  pages: ReadWeb,
  options: AnalysisOptions = {},
): { analysis: Analysis; rows: Iterable<VertexRow> } {
  const { by = 'pages', compare, seed = 1 } = options
  const hosts = hostsOf(pages)
  const web = by === 'hosts' ? hosts : pages
  const { names, graph } = web
  if (graph.size === 0) {
    throw new W2mError('bad-file', '--by hosts needs pages that are named by their addresses')
  }
  const reversed = reverse(graph)
  const bowTie = findBowTie(graph, reversed)
  const partSizes = groupSizes(bowTie)
  const { sources, shares, ...distances } = measureDistances(graph, reversed, seededRandom(seed))
  const communities = findCommunities(graph, reversed, seededRandom(seed))

  const analysis: Analysis = {
    version: 1,
    pages: pages.graph.size,
    links: pages.graph.targets.length,
    selfLinks: pages.selfLinks,
    repeatedLinks: pages.repeatedLinks,
    hosts: hosts.graph.size,
    hostLinks: hosts.graph.targets.length,
    pagesByHost: hosts.names
      .map((host, id) => ({ host, pages: hosts.pages[id]! }))
      .sort((a, b) => b.pages - a.pages),
    ...(compare && { size: compareCrawls(pages.names, compare) }),
    by,
    bowTie: Object.fromEntries(BOW_TIE_PARTS.map((part, index) => [part, partSizes[index]])) as BowTie,
    inDegree: describeInDegrees(names, reversed, seed),
    ...distances,
    distances: { sources, shares },
    communities: {
      count: communities.count,
      modularity: communities.modularity,
      largest: describeCommunities(web, communities),
    },
    notes: pages.notes,
  }
  function* rows(): Generator<VertexRow> {
    for (const [vertex, name] of names.entries()) {
      yield {
        name,
        inDegree: degreeOf(reversed, vertex),
        outDegree: degreeOf(graph, vertex),
        bowTie: BOW_TIE_PARTS[bowTie.groupOf[vertex]!]!,
        community: communities.groupOf[vertex]! + 1,
      }
    }
  }
  return { analysis, rows: rows() }
}

function compareCrawls(first: string[], second: string[]): SizeEstimate {
  const known = new Set(first)
  return estimateSize(first.length, second.length, second.filter((name) => known.has(name)).length)
}

function describeInDegrees(names: string[], reversed: Graph, seed: number): Analysis['inDegree'] {
  const vertices = verticesOf(reversed)
  const degrees = vertices.map((vertex) => degreeOf(reversed, vertex))
  const distribution = tally(degrees)
  const linked = distribution.filter(([degree]) => degree > 0)
  const top = topBy(vertices, LISTED_MOST_LINKED, (vertex) => degrees[vertex]!)
  return {
    ...(testPowerLaw(linked, seededRandom(seed)) ?? { alpha: null, xMin: null }),
    distribution,
    top: top.map((vertex) => ({ name: names[vertex]!, links: degrees[vertex]! })),
  }
}

function describeCommunities({ names, graph }: Web, communities: Communities): Community[] {
  const members = membersOf(communities)
  return Array.from({ length: Math.min(communities.count, LISTED_COMMUNITIES) }, (_, community) => {
    const vertices = linksFrom(members, community)
    const inside = subgraph(graph, vertices)
    const { hub, authority } = hubsAndAuthorities(inside)
    // What HITS has not quite brought to zero is no hub or authority.
    const best = (scores: Float64Array): Community['hubs'] =>
      topBy(scores.keys(), LISTED_MEMBERS, (member) => scores[member]!)
        .filter((member, _, [first]) => scores[member]! > 1e-4 * scores[first!]!)
        .map((member) => ({ name: names[vertices[member]!]!, score: scores[member]! }))
    return { size: inside.size, links: inside.targets.length, hubs: best(hub), authorities: best(authority) }
  })
}
