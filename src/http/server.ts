import { once } from 'node:events'
import { createServer, type IncomingMessage, type Server, type ServerResponse, STATUS_CODES } from 'node:http'
import type { AddressInfo, Socket } from 'node:net'
import type { Logger } from 'pino'
import type { Clock } from '../model/clock.ts'
import { messageOf, W2mError } from '../model/errors.ts'
import { MAX_URL_BYTES } from '../model/page-url.ts'
import type { Meter } from '../usage/meter.ts'
import { RateLimiter } from '../usage/rate-limiter.ts'
import { PAGE_HEADERS } from './answer.ts'
import { limitConnections } from './connection-limit.ts'
import { asFailure, failureJson, failurePage, sendFailure } from './failure.ts'
import type { Handler, Visit } from './handler.ts'
import { wordsOf } from './language.ts'
import { newcomersFirst } from './newcomers-first.ts'
import { type AccessSettings, PortalAccess } from './portal-access.ts'
import { portalUrl } from './portal-url.ts'
import { Uploads } from './uploads.ts'
import { Visitors } from './visit.ts'

export interface HttpSettings extends AccessSettings {
  http: { host: string; port: number } | false
  clientRate: number
  trustedProxy: string[]
  logRequests: boolean
}

export interface HttpApps {
  portal: Handler
  /** A request's path and query as the log may have them, since they can hold a secret address. */
  loggedTarget(target: string): string
  /** Whether a request asks for the status with the key, which works under any name that is not a site's. */
  showsStatusKey?(request: IncomingMessage): boolean
  /** `host` is in lower case, without its port. */
  sites?: { handlerFor(host: string): Handler | undefined } | undefined
}

const MAX_CONNECTIONS = 20_000
const MAX_CONNECTIONS_PER_CLIENT = 256
/** The longest URL, all percent-encoded, and room for cookies. */
const MAX_HEADER_BYTES = 3 * MAX_URL_BYTES + 16_384
const HEADERS_TIMEOUT_MS = 20_000
/** A new connection costs a slow link a round trip, so an idle one stays for as long as a block takes to read. */
const KEEP_ALIVE_MS = 75_000
/** For a client that has stopped sending its request or taking its response. Longer than any wait for an origin. */
const STALL_TIMEOUT_MS = 120_000
const STOP_GRACE_MS = 2000

/** One page brings many images, so they have an allowance of their own, this many times the rate. */
const IMAGE_RATE_FACTOR = 10
const SITE_IMAGE_PATH = /^\/\.w2m\/image|^[^?]*\.(jpe?g|png|gif|webp|avif|svg|ico)(\?|$)/i
const HEALTH_PATH = /^\/healthz(\?|$)/
/** These tell a volunteer why the node refuses the rest, so the upload limit spares them. */
const WATCH_PATH = /^\/(status|metrics|api\/status)(\?|$)/

/** Listens for browsers, holds them to the limits, and hands each request to a site or the portal. */
export async function startHttp(
  meter: Meter,
  log: Logger,
  clock: Clock,
  settings: HttpSettings,
  apps: HttpApps,
): Promise<{ url: string; stop(): Promise<void> }> {
  if (settings.http === false) throw new W2mError('bad-settings', 'there is no HTTP address to listen on')
  const visitors = new Visitors(settings.trustedProxy)
  const uploads = new Uploads(meter)
  const server = createServer({
    maxHeaderSize: MAX_HEADER_BYTES,
    headersTimeout: HEADERS_TIMEOUT_MS,
    // Node would end any upload after 300 s, however well it goes. Only silence should.
    requestTimeout: 0,
    keepAliveTimeout: KEEP_ALIVE_MS,
    connectionsCheckingInterval: HEADERS_TIMEOUT_MS / 4,
  })
  server.on(
    'request',
    newcomersFirst(server, createDispatcher(meter, log, clock, settings, apps, visitors, uploads)),
  )
  server.maxConnections = MAX_CONNECTIONS
  server.timeout = STALL_TIMEOUT_MS
  server.on('clientError', refuseMalformed)
  if (settings.clientRate > 0) limitConnections(server, visitors, MAX_CONNECTIONS_PER_CLIENT)
  await listen(server, settings.http)
  server.on('error', (err) => log.error({ err }, 'a connection could not be accepted'))
  uploads.start()

  const { address, port } = server.address() as AddressInfo
  return {
    url: portalUrl(address, port),
    async stop() {
      const grace = setTimeout(() => server.closeAllConnections(), STOP_GRACE_MS)
      await new Promise((resolve) => server.close(resolve))
      clearTimeout(grace)
      uploads.stop()
    },
  }
}

function createDispatcher(
  meter: Meter,
  log: Logger,
  clock: Clock,
  settings: HttpSettings,
  { portal, sites, loggedTarget, showsStatusKey }: HttpApps,
  visitors: Visitors,
  uploads: Uploads,
): (request: IncomingMessage, response: ServerResponse) => void {
  const { clientRate, logRequests } = settings
  const access = new PortalAccess(settings)
  const pageRate = new RateLimiter(clientRate, clock, 'one client (--client-rate)')
  const imageRate = new RateLimiter(
    clientRate * IMAGE_RATE_FACTOR,
    clock,
    "one client's images (--client-rate)",
  )

  return (request, response) => {
    const { visit, key } = visitors.identify(request)
    const url = request.url as string
    const host = nameOf(request.headers.host)
    const site = sites?.handlerFor(host)
    const isHealthCheck = site === undefined && HEALTH_PATH.test(url)
    let refusal = site === undefined && !isHealthCheck ? access.refusalOf(request, host) : undefined
    if (refusal && showsStatusKey?.(request)) refusal = undefined
    const fail = (error: unknown): void => {
      // A client that left has aborted its own work, which is no fault.
      if (!response.destroyed && !(error instanceof W2mError)) log.error({ err: error }, 'a request failed')
      const isApi = site === undefined && url.startsWith('/api/')
      const answer = isApi ? failureJson(asFailure(error)) : failurePage(wordsOf(request), asFailure(error))
      // Without the API's CORS headers, a page that is refused learns nothing, not even what refused it.
      if (refusal) answer.headers = PAGE_HEADERS
      sendFailure(request, response, answer).catch(() => response.destroy())
    }
    response.on('timeout', endIfStalled)
    uploads.watch(response, visit)
    if (logRequests) logWhenDone(log, request, response, visit, loggedTarget(url))
    try {
      if (refusal) throw refusal
      if (!isHealthCheck) {
        if (clientRate > 0) (asksForImage(request, site !== undefined) ? imageRate : pageRate).take(key)
        if (site !== undefined || !WATCH_PATH.test(url)) meter.check('upload')
      }
      ;(site ?? portal)(request, response, visit)?.catch(fail)
    } catch (error) {
      fail(error)
    }
  }
}

/** A client that waits in one of the node's own queues has not stalled. */
function endIfStalled(this: ServerResponse): void {
  if (this.headersSent || !this.req.complete) this.destroy()
}

/** A site's images keep their own paths. */
function asksForImage({ url = '', headers }: IncomingMessage, isSite: boolean): boolean {
  if (!isSite) return url.startsWith('/image?')
  return SITE_IMAGE_PATH.test(url) || headers.accept?.startsWith('image/') === true
}

function nameOf(host = ''): string {
  return host.replace(/\.?(:\d*)?$/, '').toLowerCase()
}

function logWhenDone(
  log: Logger,
  request: IncomingMessage,
  response: ServerResponse,
  visit: Visit,
  url: string,
): void {
  const start = performance.now()
  const { method, headers } = request
  response.once('close', () => {
    const ms = Math.round(performance.now() - start)
    log.info(
      {
        address: visit.address,
        method,
        host: headers.host,
        url,
        status: response.statusCode,
        ms,
      },
      'request',
    )
  })
}

/** Node's own answer to these has no body, so it names no cause. */
function refuseMalformed(error: NodeJS.ErrnoException, socket: Socket): void {
  const [status, cause] =
    error.code === 'HPE_HEADER_OVERFLOW'
      ? [431, `The address or the headers are too long. An address may have ${MAX_URL_BYTES} bytes.`]
      : error.code === 'ERR_HTTP_REQUEST_TIMEOUT'
        ? [408, 'The request took too long to arrive.']
        : [400, 'The request is not valid HTTP.']
  const { _httpMessage: response } = socket as { _httpMessage?: ServerResponse }
  if (socket.writable && !response?.headersSent) {
    const head = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nContent-Type: text/plain\r\nConnection: close`
    socket.write(`${head}\r\nContent-Length: ${cause.length}\r\n\r\n${cause}`)
  }
  socket.destroy()
}

async function listen(server: Server, { host, port }: { host: string; port: number }): Promise<void> {
  try {
    // The backlog takes a crowd that connects at once. The system may cap it.
    await once(server.listen({ host, port, backlog: 8192 }), 'listening')
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    const cause =
      {
        EADDRINUSE: 'another program uses that port',
        EACCES: 'this user may not use that port',
        EADDRNOTAVAIL: 'this machine does not have that address',
      }[code as string] ?? messageOf(error)
    throw new W2mError(
      code === 'EADDRINUSE' ? 'port-busy' : 'bad-settings',
      `cannot listen for browsers on ${host}:${port}: ${cause}; choose another with --http HOST:PORT`,
      { cause: error },
    )
  }
}
