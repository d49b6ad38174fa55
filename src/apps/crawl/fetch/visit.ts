import { isLargePage } from '../../../engine/page-input.ts'
import { cachingOf } from '../../../ingest/download.ts'
import { CRAWLED_FORMATS, wantsBody } from '../../../ingest/formats/index.ts'
import { hasCode, messageOf, W2mError } from '../../../model/errors.ts'
import { throughRoute } from '../../../model/freshness.ts'
import { mediaTypeOf } from '../../../model/media-type.ts'
import type { IngestResult } from '../../../model/page.ts'
import { type PageUrl, parsePageUrl } from '../../../model/page-url.ts'
import { FetchCookies } from '../../../origin/cookies.ts'
import { routeOf } from '../../../origin/crawling/crawl-url.ts'
import { isSamePage, redirectOf } from '../../../origin/crawling/redirect.ts'
import { MAX_SITEMAP_BYTES } from '../../../origin/crawling/sitemap.ts'
import { refreshOf } from '../../../origin/headers.ts'
import { errorForStatus, type Fetched, type GetOptions, type Origins } from '../../../origin/origins.ts'
import type { Meter } from '../../../usage/meter.ts'
import { task, type Workers } from '../../../workers/workers.ts'
import { clip, MAX_PICTURE_BYTES, type Outcome, type Plan, type Visit } from '../peers/messages.ts'
import type { Source } from '../source.ts'
import type { PageToRead, readPage } from './read-page.ts'
import type { PacedRequest, Renderer } from './renderer.ts'

/** Stores a snapshot for readers. Gives false for one that may not be shared. */
export interface Publisher {
  publish(url: PageUrl, result: IngestResult): Promise<boolean>
}

const readTask = task<typeof readPage>(import.meta.url, './read-page', 'readPage')

const SECOND_READING_MS = 60_000

const HTML = /^(?:text\/html|application\/xhtml\+xml|)$/
/** Besides pages, these may hold addresses: a sitemap is text or XML. */
const MAYBE_SITEMAP = /^(?:text\/plain|(?:text|application)\/xml)$/

/**
 * Fetches one address of a crawl, reads it in a worker, and publishes its snapshot. It follows no redirect or
 * stand-in, as the pipeline's `download` would: their targets go to the frontier, for scope, robots.txt and pace.
 */
export class Visitor {
  constructor(
    private readonly origins: Origins,
    private readonly workers: Workers,
    private readonly publisher: Publisher,
    private readonly meter: Meter,
    private readonly plan: Plan,
    private readonly renderer: Renderer | undefined,
    private readonly signal: AbortSignal,
  ) {}

  /** Throws for a visit that this node will not make. */
  check(visit: Visit): void {
    this.origins.checkHost(visit.url)
    if (this.#sourceOf(visit).render && this.renderer === undefined) {
      throw new W2mError('declined', 'only the node that starts a crawl runs a browser')
    }
  }

  /** Gives a success or a redirect, and throws for all else. */
  async fetch(visit: Visit, paced: PacedRequest): Promise<Fetched> {
    let fetched = await paced(() => this.#get(visit, visit.url))
    const target = redirectOf(fetched)
    // A server that redirects to add a session ID, or to set a cookie, has only this one address for the page.
    if (target !== undefined && isSamePage(target, visit.url)) {
      const cookies = new FetchCookies()
      await cookies.take(fetched.url, fetched.headers)
      const cookie = cookies.headerFor(target)
      if (target !== fetched.url || cookie !== undefined) {
        const again = await paced(() => this.#get(visit, target, cookie))
        fetched = { ...again, ...throughRoute(again, fetched) }
      }
    }
    if (fetched.status >= 300 && redirectOf(fetched) === undefined) throw errorForStatus(fetched)
    const isPage =
      redirectOf(fetched) === undefined &&
      visit.kind !== 'sitemap' &&
      HTML.test(mediaTypeOf(fetched.contentType))
    if (!isPage || !this.#sourceOf(visit).render || !this.renderer || !fetched.body) return fetched
    const html = await this.renderer.render(fetched, routeOf(visit.url), paced, this.signal)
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
    this.meter.counter('crawl_fetches', 'Addresses fetched for crawls').add()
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
      bytes: body.length < body.buffer.byteLength ? new Uint8Array(body) : body,
      url: fetched.url,
      contentType,
      disposition: headers['content-disposition'],
      robotsTag: String(headers['x-robots-tag'] ?? ''),
      refresh: refreshOf(headers),
      kind: visit.kind,
      source: this.#sourceOf(visit),
      // Readers ask for addresses without fragments, so a route would stand in for the page that holds it.
      adapt: this.plan.adapt && fetched.shared && routeOf(visit.url) === '',
    })
    if (snapshot === undefined) return { ...answer, ...findings }
    const result = { snapshot, ...cachingOf(fetched) }
    // A full store costs the readers a page. The crawl has what it came for.
    const saved = await this.publisher.publish(parsePageUrl(visit.url), result).catch(() => false)
    return { ...answer, ...findings, saved }
  }

  /** A page that the engine fails on, or that a starved machine could not read in time, still gives its links and records. */
  async #readInWorker(page: PageToRead): ReturnType<typeof readPage> {
    const options = { background: true, signal: this.signal, isLarge: isLargePage(page.bytes) }
    try {
      return await this.workers.run(readTask, page, options)
    } catch (error) {
      if (!hasCode(error, 'adapt-timeout', 'adapt-failed', 'too-large')) throw error
      return this.workers.run(
        readTask,
        { ...page, adapt: false },
        { ...options, timeoutMs: SECOND_READING_MS },
      )
    }
  }

  #get(visit: Visit, url: string, cookie?: string): Promise<Fetched> {
    const options = { signal: this.signal, redirect: 'manual', headers: { cookie } } as const
    if (visit.kind === 'picture') {
      const readsBody = (type: string): boolean => /^image\/|\/octet-stream$/.test(type)
      return this.origins.get(url, { ...options, accept: 'image/*', maxBytes: MAX_PICTURE_BYTES, readsBody })
    }
    if (visit.kind === 'sitemap')
      return this.origins.get(url, { ...options, accept: '*/*', maxBytes: MAX_SITEMAP_BYTES })
    if (visit.kind === 'list' && this.#sourceOf(visit).json) {
      return this.origins.get(url, { ...options, accept: 'application/json,*/*;q=0.8' })
    }
    const readsBody: GetOptions['readsBody'] = (type, headers) =>
      HTML.test(type) ||
      MAYBE_SITEMAP.test(type) ||
      (this.plan.adapt &&
        wantsBody({ contentType: type, disposition: headers['content-disposition'] }, CRAWLED_FORMATS))
    return this.origins.get(url, { ...options, readsBody })
  }

  #sourceOf({ source }: Visit): Source {
    return this.plan.sources[source] as Source
  }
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
