import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'

export interface WebOptions {
  hosts: number
  pagesPerHost: number
  /** How long each answer takes. */
  latencyMs?: number
  /** Gives a page around its links. Default: a few lines of text. */
  pageOf?: (index: number, links: string) => { body: string | Buffer; contentType: string }
  /** Hosts are `hN.test`, for nodes that look every name up as 127.0.0.1. Default: 127.0.0.2 and up. */
  named?: boolean
}

/** Only Linux answers on all of 127.0.0.0/8 without being set up to. */
export const noLoopbackRange = process.platform !== 'linux'

/**
 * A made-up web on loopback whose pages and links are known, and which watches how it is asked. Each
 * host is a tree of pages, four wide. A page also links to its host's first page and to one on another host.
 */
export async function startWeb({
  hosts,
  pagesPerHost,
  latencyMs = 0,
  pageOf = plainPage,
  named,
}: WebOptions) {
  const names = Array.from({ length: hosts }, (_, host) => (named ? `h${host}.test` : `127.0.0.${host + 2}`))
  const origins: string[] = []
  const asked = new Uint8Array(hosts * pagesPerHost)
  const seen = {
    pages: 0,
    overlaps: 0,
    mostAtOnce: 0,
    leastGapMs: Number.POSITIVE_INFINITY,
    firstAt: 0,
    lastAt: 0,
  }
  const urlOf = (host: number, page: number) => `${origins[host]}/p/${page}`

  function linksOf(host: number, page: number): string[] {
    const children = [1, 2, 3, 4].map((child) => 4 * page + child).filter((child) => child < pagesPerHost)
    const afar = urlOf((host + page + 1) % hosts, (page * 7) % pagesPerHost)
    return [...new Set([...children.map((child) => urlOf(host, child)), urlOf(host, 0), afar])]
  }

  let allOpen = 0
  const servers = names.map((_, host) => {
    let open = 0
    let endedAt = Number.NEGATIVE_INFINITY
    return createServer((request, response) => {
      const now = performance.now()
      if (open++ > 0) seen.overlaps++
      seen.leastGapMs = Math.min(seen.leastGapMs, now - endedAt)
      seen.mostAtOnce = Math.max(seen.mostAtOnce, ++allOpen)
      seen.firstAt ||= now
      const page = Number(/^\/p\/(\d+)$/.exec(request.url ?? '')?.[1])
      const index = host * pagesPerHost + page
      if (page < pagesPerHost && (asked[index] as number)++ === 0) seen.pages++
      const answer = () => {
        open--
        allOpen--
        endedAt = seen.lastAt = performance.now()
        if (!(page < pagesPerHost)) return response.writeHead(404).end()
        const links = linksOf(host, page).map((url) => `<a href="${url}">more</a>`)
        const { body, contentType } = pageOf(index, links.join(' '))
        return response.writeHead(200, { 'content-type': contentType }).end(body)
      }
      if (latencyMs === 0) answer()
      else setTimeout(answer, latencyMs)
    })
  })
  for (const [host, server] of servers.entries()) {
    await once(server.listen(0, named ? '127.0.0.1' : names[host]), 'listening')
    origins.push(`http://${names[host]}:${(server.address() as AddressInfo).port}`)
  }
  const everyPage = () =>
    names.flatMap((_, host) => Array.from({ length: pagesPerHost }, (_, page) => [host, page] as const))

  return {
    /** `overlaps` counts requests that came while their host was answering another. */
    seen,
    starts: names.map((_, host) => urlOf(host, 0)),
    /** Lets a node fetch from these hosts, and from no others. */
    flags: ['--allow-private', ...names.flatMap((name) => ['--allow-host', name])],
    pages: () => everyPage().map(([host, page]) => urlOf(host, page)),
    links: () =>
      everyPage().flatMap(([host, page]) => linksOf(host, page).map((to) => `${urlOf(host, page)} ${to}`)),
    /** For each host, its requests for a page that had been asked for before. */
    repeats: () =>
      names.map((_, host) =>
        asked
          .subarray(host * pagesPerHost, (host + 1) * pagesPerHost)
          .reduce((sum, times) => sum + Math.max(0, times - 1), 0),
      ),
    async stop() {
      const closed = servers.map((server) => new Promise((resolve) => server.close(resolve)))
      for (const server of servers) server.closeAllConnections()
      await Promise.all(closed)
    },
  }
}

export type Web = Awaited<ReturnType<typeof startWeb>>

function plainPage(index: number, links: string) {
  const text = `This is page ${index} of a made-up web. It has a title, a paragraph and a few links.`
  return {
    body: `<!doctype html><title>Page ${index}</title><h1>Page ${index}</h1><p>${text}</p><p>${links}</p>`,
    contentType: 'text/html; charset=utf-8',
  }
}
