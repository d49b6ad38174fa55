import { once } from 'node:events'
import { createServer, type IncomingMessage, type Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { messageOf, W2mError } from '../../model/errors.ts'
import { decodeBody } from '../../origin/body.ts'
import { type Reply, type SampleSite, textReply } from './exchange.ts'
import { journalSite } from './journal/site.ts'
import { Members } from './news/members.ts'
import { newsSite } from './news/site.ts'
import { chineseShop } from './shops/chinese-shop.ts'
import { europeanShop } from './shops/european-shop.ts'

/** The first of four ports in a row. The files in `examples/` name these. */
export const DEMO_PORT = 8090

const MAX_UPLOAD_BYTES = 10_000_000

export interface DemoSite {
  /** The news portal's origin, with no slash at its end. */
  url: string
  /** Each has a port of its own, in this order, so that a crawl takes them for four hosts. */
  urls: { news: string; journal: string; chineseShop: string; europeanShop: string }
  /** The digits that the picture code shows to the visitor with this `Cookie` header. */
  pictureCode(cookie: string): string | undefined
  stop(): Promise<void>
}

/** Serves the sample sites on loopback, from `port` up. The default, 0, takes any free ports. */
export async function startDemoSite({ port = 0 }: { port?: number } = {}): Promise<DemoSite> {
  const members = new Members()
  const servers: Server[] = []
  const stop = async (): Promise<void> => {
    const closing = servers.map((server) => new Promise((resolve) => server.close(resolve)))
    for (const server of servers) server.closeAllConnections()
    await Promise.all(closing)
  }
  const serve = async (site: SampleSite): Promise<string> => {
    const wanted = port === 0 ? 0 : port + servers.length
    const server = createServer(async (request, response) => {
      const { status = 200, headers, body } = await answer(site, request)
      response.writeHead(status, { ...headers, 'content-length': Buffer.byteLength(body) }).end(body)
    })
    try {
      await once(server.listen(wanted, '127.0.0.1'), 'listening')
    } catch (error) {
      await stop()
      const message = `the sample sites cannot have port ${wanted} (${messageOf(error)}); choose others with --port`
      throw new W2mError('port-busy', message)
    }
    servers.push(server)
    return `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  }

  const urls = {
    news: await serve(newsSite(members)),
    journal: await serve(journalSite),
    chineseShop: await serve(chineseShop),
    europeanShop: await serve(europeanShop),
  }
  return { url: urls.news, urls, pictureCode: (cookie) => members.sessionOf(cookie)?.code, stop }
}

async function answer(site: SampleSite, request: IncomingMessage): Promise<Reply> {
  const { method = 'GET', headers } = request
  try {
    const reply = await site({
      method,
      url: new URL(`http://${headers.host}${request.url}`),
      cookie: headers.cookie ?? '',
      contentType: headers['content-type'] ?? '',
      body: await decodeBody(request, undefined, MAX_UPLOAD_BYTES),
    })
    return (
      reply ?? { ...textReply('<title>404</title><h1>Not found</h1>', 'text/html', 'utf-8'), status: 404 }
    )
  } catch (error) {
    return { ...textReply(messageOf(error), 'text/plain', 'utf-8'), status: 400 }
  }
}
