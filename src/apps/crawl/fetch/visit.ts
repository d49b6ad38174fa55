import { cachingOf } from '../../../ingest/download.ts'
import { hasCode, messageOf, W2mError } from '../../../model/errors.ts'
import { throughRoute } from '../../../model/freshness.ts'
import { mediaTypeOf } from '../../../model/media-type.ts'
import { parsePageUrl } from '../../../model/page-url.ts'
import { FetchCookies } from '../../../origin/cookies.ts'
import { isAttachment } from '../../../origin/download-name.ts'
import { refreshOf } from '../../../origin/headers.ts'
import { errorForStatus, type Fetched } from '../../../origin/origins.ts'
import { onwardAddressOf } from '../../../origin/redirects.ts'
import type { Parts } from '../../../retrieval/parts.ts'
import { task } from '../../../workers/workers.ts'
import { crawlUrl, routeOf } from '../crawl-url.ts'
import { clip, MAX_PICTURE_BYTES, type Outcome, type Plan, type Visit } from '../peers/messages.ts'
import type { Source } from '../source.ts'
import type { PageToRead, readPage } from './read-page.ts'
import type { Renderer } from './renderer.ts'
import { MAX_SITEMAP_BYTES } from './sitemap.ts'

/** Makes one request to the visit's host, in its turn and within the lease. */
export type PageQuery = <Answer>(request: () => Promise<Answer>) => Promise<Answer>

const readTask = task<typeof readPage>(import.meta.url, './read-page', 'readPage')

const SECOND_READING_MS = 60_000

const HTML = /^(?:text\/html|application\/xhtml\+xml|)$/

/** Fetches one address of a crawl, reads it in a worker, and enters it in the Blocks Table. */
export class Visitor {
  readonly #parts: Parts
  readonly #plan: Plan
  readonly #renderer: Renderer | undefined
  readonly #signal: AbortSignal

  constructor(parts: Parts, plan: Plan, renderer: Renderer | undefined, signal: AbortSignal) {
    this.#parts = parts
    this.#plan = plan
    this.#renderer = renderer
    this.#signal = signal
  }

  /** Throws for a visit that this node will not make. */
  check(visit: Visit): void {
    this.#parts.origins.checkHost(visit.url)
    if (this.#sourceOf(visit).render && this.#renderer === undefined) {
      throw new W2mError('declined', 'only the node that starts a crawl runs a browser')
    }
  }

  /** Gives a success or a redirect, and throws for all else. */
  async fetch(visit: Visit, ask: PageQuery): Promise<Fetched> {
    let fetched = await ask(() => this.#get(visit, visit.url))
    const target = redirectOf(fetched)
    // A server that redirects to add a session ID, or to set a cookie, has only this one address for the page.
    if (target !== undefined && isSamePage(target, visit.url)) {
      const cookies = new FetchCookies()
      await cookies.take(fetched.url, fetched.headers)
      const cookie = cookies.headerFor(target)
      if (target !== fetched.url || cookie !== undefined) {
        const again = await ask(() => this.#get(visit, target, cookie))
        fetched = { ...again, ...throughRoute(again, fetched) }
      }
    }
    if (fetched.status >= 300 && redirectOf(fetched) === undefined) throw errorForStatus(fetched)
    const isPage =
      redirectOf(fetched) === undefined &&
      visit.kind !== 'sitemap' &&
      HTML.test(mediaTypeOf(fetched.contentType))
    if (!isPage || !this.#sourceOf(visit).render || !this.#renderer || !fetched.body) return fetched
    const html = await this.#renderer.render(fetched, routeOf(visit.url), ask, this.#signal)
    return {
      ...fetched,
      body: Buffer.from(html),
      contentType: 'text/html; charset=utf-8',
      etag: undefined,
      lastModified: undefined,
    }
  }

  async read(visit: Visit, fetched: Fetched): Promise<Outcome> {
    const { status, body, contentType, headers } = fetched
    const mediaType = clip(mediaTypeOf(contentType))
    const answer = { type: 'fetched', status, mediaType, bytes: fetched.sourceBytes } as const
    this.#parts.meter.counter('crawl_fetches', 'Addresses fetched for crawls').add()
    const redirect = redirectOf(fetched)
    if (redirect !== undefined) return { ...answer, redirect }
    if (visit.kind === 'picture') {
      if (body === undefined)
        throw new W2mError('bad-image', `it is ${mediaType || 'of no type'}, not a picture`)
      return { ...answer, picture: new Uint8Array(body) }
    }
    if (body === undefined) return answer

    const { findings, snapshot } = await this.#readInWorker({
      // A small Buffer is a view of a large pool, all of which would be copied to the worker.
      body: body.length < body.buffer.byteLength ? new Uint8Array(body) : body,
      url: fetched.url,
      contentType,
      robotsTag: String(headers['x-robots-tag'] ?? ''),
      refresh: refreshOf(headers),
      kind: visit.kind,
      source: this.#sourceOf(visit),
      // Readers ask for addresses without fragments, so a route would stand in for the page that holds it.
      adapt: this.#plan.adapt && fetched.shared && routeOf(visit.url) === '' && !isAttachment(headers),
    })
    if (snapshot === undefined) return { ...answer, ...findings }
    const made = { snapshot, ...cachingOf(fetched) }
    // A full store costs the readers a page. The crawl has what it came for.
    const saved = await this.#parts.pages.publish(parsePageUrl(visit.url), made).catch(() => false)
    return { ...answer, ...findings, saved }
  }

  /** A page that the engine fails on, or that a starved machine could not read in time, still gives its links and records. */
  async #readInWorker(page: PageToRead): ReturnType<typeof readPage> {
    const { workers } = this.#parts
    const options = { background: true, signal: this.#signal }
    try {
      return await workers.run(readTask, page, options)
    } catch (error) {
      if (!hasCode(error, 'adapt-timeout', 'adapt-failed', 'too-large')) throw error
      return workers.run(readTask, { ...page, adapt: false }, { ...options, timeoutMs: SECOND_READING_MS })
    }
  }

  #get(visit: Visit, url: string, cookie?: string): Promise<Fetched> {
    const options = { signal: this.#signal, redirect: 'manual', headers: { cookie } } as const
    const { origins } = this.#parts
    if (visit.kind === 'picture') {
      const readsBody = (type: string): boolean => /^image\/|\/octet-stream$/.test(type)
      return origins.get(url, { ...options, accept: 'image/*', maxBytes: MAX_PICTURE_BYTES, readsBody })
    }
    if (visit.kind === 'sitemap')
      return origins.get(url, { ...options, accept: '*/*', maxBytes: MAX_SITEMAP_BYTES })
    if (visit.kind === 'list' && this.#sourceOf(visit).json) {
      return origins.get(url, { ...options, accept: 'application/json,*/*;q=0.8' })
    }
    const readsBody = (type: string): boolean =>
      HTML.test(type) || /^(?:text\/plain|(?:text|application)\/xml)$/.test(type)
    return origins.get(url, { ...options, readsBody })
  }

  #sourceOf({ source }: Visit): Source {
    return this.#plan.sources[source] as Source
  }
}

function redirectOf(fetched: Fetched): string | undefined {
  const { status, url } = fetched
  const location = onwardAddressOf(fetched)
  if (location === undefined || crawlUrl(location, url) === undefined) return undefined
  const target = parsePageUrl(location, url)
  // A page that only reloads itself has something to show.
  return status < 300 && isSamePage(target, url) ? undefined : target
}

function isSamePage(a: string, b: string): boolean {
  return crawlUrl(a)?.key === crawlUrl(b)?.key
}

/** Says whether a fault is worth another try, and whose it is. */
export function failureOf(error: unknown): Outcome {
  const reason = clip(messageOf(error))
  if (hasCode(error, 'refused-address', 'refused-host', 'no-fetcher', 'quota-exceeded', 'declined')) {
    return { type: 'refused', reason }
  }
  const status = error instanceof W2mError ? error.originStatus : undefined
  if (hasCode(error, 'origin-busy', 'origin-timeout', 'origin-unreachable')) {
    return { type: 'failed', reason, status, retry: 'host' }
  }
  return { type: 'failed', reason, status, retry: (status ?? 0) >= 500 ? 'page' : 'never' }
}

/** A page may not be asked for until its robots.txt has been read, and the reason must say which of the two failed. */
export function blameRobots(error: unknown): never {
  if (!(error instanceof W2mError) || failureOf(error).type === 'refused') throw error
  const code = error.code === 'origin-error' ? 'origin-busy' : error.code
  throw new W2mError(code, `its robots.txt could not be read: ${error.message}`)
}
