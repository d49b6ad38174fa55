import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'

export type Route =
  | string
  | Uint8Array
  | { status?: number; headers?: Record<string, string | string[] | number>; body?: string | Uint8Array }
  | ((request: IncomingMessage, response: ServerResponse) => unknown)

/**
 * A web server on loopback that counts its requests. A route's key is a path, with or without its query,
 * or `*` for all the rest. Text and bytes are served as HTML. `routes` may be changed while it runs.
 */
export async function startOrigin(routes: Record<string, Route> = {}, { host = '127.0.0.1', port = 0 } = {}) {
  const requests: Array<Pick<IncomingMessage, 'method' | 'headers'> & { url: string }> = []
  const server = createServer((request, response) => {
    const { method, url = '/', headers } = request
    requests.push({ method, url, headers })
    // Tests put the nodes' clocks forward, and by those an answer with the real date would arrive old.
    response.sendDate = false
    const route = routes[url] ??
      routes[withoutQuery(url)] ??
      routes['*'] ?? { status: 404, body: 'Not found' }
    if (typeof route === 'function') return void route(request, response)
    const answer = typeof route === 'string' || route instanceof Uint8Array ? { body: route } : route
    response.statusCode = answer.status ?? 200
    response.setHeader(
      'content-type',
      typeof answer.body === 'string' ? 'text/html; charset=utf-8' : 'text/html',
    )
    for (const [name, value] of Object.entries(answer.headers ?? {})) response.setHeader(name, value)
    response.end(answer.body)
  })
  await once(server.listen(port, host), 'listening')
  const bound = (server.address() as AddressInfo).port

  return {
    routes,
    requests,
    port: bound,
    url: (path = '/') => `http://${host}:${bound}${path}`,
    /** Requests for this path, or all requests. */
    count: (path?: string) =>
      requests.filter(({ url }) => path === undefined || url === path || withoutQuery(url) === path).length,
    async stop() {
      const closed = new Promise((resolve) => server.close(resolve))
      server.closeAllConnections()
      await closed
    },
  }
}

export type TestOrigin = Awaited<ReturnType<typeof startOrigin>>

function withoutQuery(url: string) {
  return url.replace(/\?.*/s, '')
}
