import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { LRUCache } from 'lru-cache'
import type { Browser, BrowserContext, Request, Route } from 'playwright-core'
import { decodePage } from '../../../engine/parse/decode.ts'
import { CHROMIUM_HINT, findChromium } from '../../../files/chromium.ts'
import { messageOf, W2mError } from '../../../model/errors.ts'
import { MAX_PAGE_BYTES } from '../../../origin/limits.ts'
import { decodeBody, type Fetched, type Origins, USER_AGENT } from '../../../origin/origins.ts'
import { Slots } from './slots.ts'

/** Makes a request to the visit's host once its delay has passed. Throws if the lease has ended. */
export type PacedRequest = <Answer>(request: () => Promise<Answer>) => Promise<Answer>

const MAX_OPEN_PAGES = 4
const MAX_REQUESTS = 100
const RENDER_MS = 60_000
/** A page is done when it has asked for nothing for this long. */
const QUIET_MS = 500
/** A page that does not give its HTML in this time is spinning. */
const CONTENT_MS = 10_000
const SCRIPT_CACHE_BYTES = 32_000_000

/** Pictures, fonts and styles add no text. */
const WANTED_TYPES = new Set(['script', 'xhr', 'fetch'])
const PASSED_HEADERS = /^(?:accept|content-type|referer|origin|x-.*)$/
const RETURNED_HEADERS = /^(?:content-type|access-control-.*|x-.*)$/

/** The browser can reach nothing itself, by name or by number, so all that it gets has passed the guard. */
const SEALED = [
  '--host-resolver-rules=MAP * ~NOTFOUND',
  '--no-proxy-server',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
]

interface Reply {
  status: number
  headers: Record<string, string>
  body: Buffer
}

/** Runs a page's scripts in the system's Chromium. Each request that they make is sent by `Origins`. */
export class Renderer {
  readonly #slots = new Slots(MAX_OPEN_PAGES)
  readonly #scripts = new LRUCache<string, Reply>({
    maxSize: SCRIPT_CACHE_BYTES,
    sizeCalculation: ({ body }) => body.length + 1000,
  })

  static async start(origins: Origins): Promise<Renderer> {
    const executablePath = findChromium()
    if (executablePath === undefined)
      throw new W2mError('bad-settings', `rendering needs Chromium: ${CHROMIUM_HINT}`)
    const { chromium } = await import('playwright-core').catch((cause) => {
      throw new W2mError(
        'bad-settings',
        'rendering needs one more package: run "npm install playwright-core", with --global if w2m was installed so',
        { cause },
      )
    })
    // Chromium has no sandbox for root. Signals are the crawl's, which stops in its own time.
    const options = { chromiumSandbox: process.getuid?.() !== 0, handleSIGINT: false, handleSIGTERM: false }
    const browser = await chromium.launch({ executablePath, args: SEALED, ...options }).catch((cause) => {
      throw new W2mError('internal', `Chromium did not start: ${messageOf(cause).split('\n')[0]}`, { cause })
    })
    return new Renderer(browser, origins)
  }

  private constructor(
    private readonly browser: Browser,
    private readonly origins: Origins,
  ) {}

  /** Gives the HTML of a fetched page once its scripts have settled. `route` is a fragment, or empty. */
  async render(fetched: Fetched, route: string, paced: PacedRequest, signal: AbortSignal): Promise<string> {
    await this.#slots.take()
    const done = new AbortController()
    const finish = (): void => done.abort()
    const timer = setTimeout(finish, RENDER_MS)
    signal.addEventListener('abort', finish)
    let context: BrowserContext | undefined
    try {
      signal.throwIfAborted()
      context = await this.browser.newContext({
        userAgent: USER_AGENT,
        serviceWorkers: 'block',
        acceptDownloads: false,
      })
      const html = await this.#load(context, fetched, route, paced, done.signal)
      if (html.length > MAX_PAGE_BYTES)
        throw new W2mError('too-large', 'the rendered page is larger than the limit of 20 MB')
      return html
    } catch (cause) {
      throw cause instanceof W2mError
        ? cause
        : new W2mError('adapt-failed', `rendering failed: ${messageOf(cause).split('\n')[0]}`, { cause })
    } finally {
      finish()
      clearTimeout(timer)
      signal.removeEventListener('abort', finish)
      await context?.close().catch(() => {})
      this.#slots.release()
    }
  }

  stop(): Promise<void> {
    return this.browser.close()
  }

  async #load(
    context: BrowserContext,
    { url, body, contentType }: Fetched,
    fragment: string,
    paced: PacedRequest,
    signal: AbortSignal,
  ): Promise<string> {
    const { charset } = decodePage(body as Buffer, contentType)
    const page = await context.newPage()
    let isServed = false
    let requests = 0
    /** Requests go one after another. */
    let queue = Promise.resolve()
    const answer = async (route: Route, request: Request): Promise<void> => {
      if (request.isNavigationRequest()) {
        const first = !isServed
        isServed = true
        // A 204 leaves the page where it is. Frames are crawled as pages of their own.
        return route.fulfill(first ? { body, contentType: `text/html; charset=${charset}` } : { status: 204 })
      }
      if (!WANTED_TYPES.has(request.resourceType()) || ++requests > MAX_REQUESTS) return route.abort()
      const inTurn: PacedRequest =
        new URL(request.url()).hostname === new URL(url).hostname ? paced : (send) => send()
      queue = queue
        .then(() => this.#send(request, inTurn, signal))
        .then(
          (reply) => route.fulfill(reply),
          () => route.abort(),
        )
        .catch(() => {})
    }
    await context.routeWebSocket(/./, (socket) => socket.close())
    await context.route(/./, (route, request) => answer(route, request).catch(() => {}))
    await page.goto(url + fragment, { waitUntil: 'commit' })
    const over = signal.aborted || once(signal, 'abort')
    await Promise.race([page.waitForLoadState('load', { timeout: 0 }).catch(() => {}), over])
    for (
      let settled: Promise<void> | undefined;
      settled !== queue && !signal.aborted;
      await sleep(QUIET_MS)
    ) {
      settled = queue
      await settled
    }
    const spinning = sleep(CONTENT_MS, undefined, { ref: false }).then(() => undefined)
    const html = await Promise.race([page.content(), spinning])
    if (html === undefined)
      throw new W2mError('adapt-timeout', 'rendering failed: a script of the page does not end')
    return html
  }

  async #send(request: Request, paced: PacedRequest, signal: AbortSignal): Promise<Reply> {
    const [url, method] = [request.url(), request.method()]
    const cached = this.#scripts.get(url)
    if (cached !== undefined) return cached
    const origins = this.origins
    const readRobots = () => origins.robots(url, signal)
    const robots = await (origins.knowsRobots(url) ? readRobots() : paced(readRobots))
    if (!robots.allows(url) || !['GET', 'POST'].includes(method))
      throw new W2mError('declined', 'it is not for robots')
    const headers = Object.fromEntries(
      Object.entries(request.headers()).filter(([name]) => PASSED_HEADERS.test(name)),
    )
    const reply = await paced(async (): Promise<Reply> => {
      const opened = await origins.open(url, {
        method,
        headers,
        body: request.postDataBuffer() ?? undefined,
        signal,
        maxBytes: MAX_PAGE_BYTES,
      })
      const returned = Object.entries(opened.headers).filter(([name]) => RETURNED_HEADERS.test(name))
      return {
        status: opened.status,
        headers: Object.fromEntries(returned.map(([name, value]) => [name, String(value)])),
        body: await decodeBody(opened.body, opened.headers['content-encoding'], MAX_PAGE_BYTES),
      }
    })
    if (request.resourceType() === 'script' && reply.status === 200) this.#scripts.set(url, reply)
    return reply
  }
}
