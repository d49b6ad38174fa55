import { parse as parseDomain } from 'tldts'
import { forEachLink, type Graph, GraphBuilder } from './graph.ts'

/** A `Map` holds 2^24 entries at most. */
export const MAX_PAGES = 16_000_000

/** A graph whose vertices have names: pages, or hosts. */
export interface Web {
  names: string[]
  graph: Graph
}

/** The pages of a file, and what in it did not become a link. */
export interface ReadWeb extends Web {
  selfLinks: number
  repeatedLinks: number
  /** What the reader decided and a user may want to check. */
  notes: string[]
}

export interface Hosts extends Web {
  /** How many pages each host has. */
  pages: number[]
}

/** The host of a name that is an address, with or without its scheme. */
export function hostOfName(name: string): string | undefined {
  const hasScheme = /^https?:\/\//i.test(name)
  if (!hasScheme && !/^[^\s/@.]+\.[^\s/@]+(?:\/|$)/.test(name)) return undefined
  const url = URL.parse(hasScheme ? name : `http://${name}`)
  // Without a scheme, `index.html` and `1.5` look like hosts too.
  return url !== null && (hasScheme || parseDomain(url.hostname).isIcann) ? url.hostname : undefined
}

/** One host links to another if any of its pages does. Pages whose names are not addresses are left out. */
export function hostsOf({ names, graph }: Web): Hosts {
  const ids = new Map<string, number>()
  const pages: number[] = []
  const hostOfPage = Int32Array.from(names, (name) => {
    const host = hostOfName(name)
    if (host === undefined) return -1
    const id = ids.get(host) ?? ids.size
    ids.set(host, id)
    pages[id] = (pages[id] ?? 0) + 1
    return id
  })
  const builder = new GraphBuilder()
  forEachLink(graph, (from, to) => {
    if (hostOfPage[from] !== -1 && hostOfPage[to] !== -1) builder.add(hostOfPage[from]!, hostOfPage[to]!)
  })
  return { names: [...ids.keys()], graph: builder.build(ids.size), pages }
}
