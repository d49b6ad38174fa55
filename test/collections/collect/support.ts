import { createHash } from 'node:crypto'
import sharp from 'sharp'
import { afterAll, beforeAll, onTestFinished } from 'vitest'
import { collectionsOf } from '../../../src/collections/library.ts'
import { startTestNetwork } from '../../support/network.ts'
import { startOrigin } from '../../support/origin.ts'

export const pictureOf = (background = 'teal') =>
  sharp({ create: { width: 200, height: 100, channels: 3, background } })
    .png()
    .toBuffer()

export function pageOf(title, links = [], more = '') {
  const items = links.map((link) => `<li><a href="${link}">See ${link}</a>`).join('')
  const text = `This is the page about ${title}, and it has a sentence or two on that subject. `.repeat(3)
  return `<!doctype html><html lang="en"><title>${title}</title><main><h1>${title}</h1><p>${text}</p>${more}<ul>${items}</ul></main>`
}

export const imageOf = (src) => `<p><img src="${src}" alt="A drawing" width="200" height="100"></p>`

export const redirect = (location, status = 302) => ({ status, headers: { location } })

/** A route that answers conditional requests. */
export function tagged(body, type = 'text/html; charset=utf-8') {
  const etag = `"${createHash('sha1').update(body).digest('hex')}"`
  return (request, response) => {
    if (request.headers['if-none-match'] === etag) return response.writeHead(304, { etag }).end()
    response.writeHead(200, { etag, 'content-type': type }).end(body)
  }
}

/** `/`, which links to `/p0` and so on. */
export function siteOf(count, more = (_index) => '') {
  const paths = Array.from({ length: count }, (_, index) => `/p${index}`)
  const pages = paths.map((path, index) => [path, tagged(pageOf(`topic ${path}`, ['/'], more(index)))])
  return { '/': tagged(pageOf('Home', paths)), ...Object.fromEntries(pages) }
}

export async function serve(routes, options) {
  const origin = await startOrigin(routes, options)
  onTestFinished(() => origin.stop())
  return origin
}

let names = 0

/** A node as the library's user sees it. */
export function keeperOf(node) {
  const library = collectionsOf(node.commands)
  return {
    node,
    ...library,
    async add(url, options = {}, name = `site${++names}`) {
      return { name, ...(await library.add(name, url, { delay: 0, ...options })) }
    },
    /** Sorted paths. */
    async listed(name, kind = 'page') {
      const paths = []
      for await (const entry of node.collections.get(name).entries())
        if (entry.kind === kind) paths.push(entry.url.slice(entry.url.indexOf('/', 8)))
      return paths.sort()
    },
    get: (route, url, name) =>
      fetch(`${node.url}${route}?${new URLSearchParams({ url, ...(name && { collection: name }) })}`),
    async read(url, name) {
      return (await this.get('/read', url, name)).text()
    },
  }
}

/** One node for all the tests of a file, and the `network` that makes others. */
export function useKeeper() {
  const keeper = {}
  beforeAll(async () => {
    const network = await startTestNetwork({ size: 1 })
    Object.assign(keeper, keeperOf(network.nodes[0]), { network })
  })
  afterAll(() => keeper.network.stop())
  return keeper
}

export const reasonsOf = (reasons) =>
  Object.fromEntries(reasons.map(({ url, reason }) => [new URL(url).pathname, reason]))
