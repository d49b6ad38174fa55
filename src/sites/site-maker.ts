import { ENGINE_VERSION } from '../engine/version.ts'
import { W2mError } from '../model/errors.ts'
import { mediaTypeOf } from '../model/media-type.ts'
import type { Head } from '../model/outline.ts'
import type { PageUrl } from '../model/page-url.ts'
import { buildSnapshot, type Snapshot } from '../model/snapshot.ts'
import type { Opened } from '../origin/origins.ts'
import type { Made, MakeRequest } from '../pages/page.ts'
import { isOwn } from './addresses.ts'
import { hasCookies } from './cookies.ts'
import type { Handovers } from './handovers.ts'
import { anonymousHeaders } from './headers.ts'
import { kindOf, redirectOf, withBody } from './origin-answer.ts'
import { NOTES_VERSION, writeNotes } from './page-notes.ts'
import { ruleFor, type Site } from './site.ts'
import type { SiteOrigin } from './site-origin.ts'
import type { SiteWork } from './site-work.ts'

/** A narrow picture goes out as it is, however long its animation. One past this is not kept. */
const MAX_SHARED_IMAGE_BYTES = 1_000_000

/** Of pictures and redirects, which the engine has no part in. */
const SITE_ENGINE = 'site-1'

const PICTURE_PATH = /\.(?:jpe?g|png|gif|webp|avif)$/i

export function variantOf(site: Site): string {
  return `site:${NOTES_VERSION}.${site.digest}`
}

export function cacheSecondsFor(site: Site, url: string): number {
  return (isOwn(site, url) ? ruleFor(site, url)?.cacheSeconds : undefined) ?? site.cacheSeconds
}

/** Why an answer to an anonymous request is for one visitor alone. Nothing, if all may have it. */
export function whyUnshared(site: Site, answer: Opened): W2mError | undefined {
  const { status, headers } = answer
  const details = { originStatus: status }
  if (status === 404 || status === 410)
    return new W2mError('origin-not-found', 'the site has no such page', details)
  if (status >= 500 || status === 429)
    return new W2mError('origin-error', `the site answered ${status}`, details)
  const alone = (cause: string): W2mError => new W2mError('personal', `the answer is not shared: ${cause}`)
  if (hasCookies(headers['set-cookie'] ?? [], site.ignoreCookies)) return alone('it sets a cookie')
  if (forbidsSharing(answer)) return alone('the origin forbids it')
  // A temporary redirect may hold a session in its address.
  if ((status === 301 || status === 308) && redirectOf(answer) !== undefined) return undefined
  if (status !== 200) return alone(`its status is ${status}`)
  return kindOf(answer) === 'other' ? alone('it is neither a page nor a picture') : undefined
}

/** Turns a site's anonymous answers into snapshots, for this node's visitors or for a peer's. */
export class SiteMaker {
  readonly #origin: SiteOrigin
  readonly #site: Site
  readonly #work: SiteWork
  readonly #handovers: Handovers

  constructor(origin: SiteOrigin, site: Site, work: SiteWork, handovers: Handovers) {
    this.#origin = origin
    this.#site = site
    this.#work = work
    this.#handovers = handovers
  }

  async make(asked: MakeRequest): Promise<Made> {
    const { url, signal } = asked
    const freshForMs = cacheSecondsFor(this.#site, url) * 1000
    // No gateway of this site asks for such a page, but any peer could.
    if (freshForMs === 0) throw new W2mError('personal', 'the site shares no page at this address')
    // Another engine would give other blocks, so an unchanged page is adapted again.
    const isCurrent = [ENGINE_VERSION, SITE_ENGINE].includes(asked.previous?.engine ?? '')
    const request = { ...asked, previous: isCurrent ? asked.previous : undefined }
    // An answer that is handed over outlives the making, so it must not end with the making's signal.
    const fetching = new AbortController()
    const abort = (): void => fetching.abort(signal.reason)
    signal.addEventListener('abort', abort, { once: true })
    try {
      signal.throwIfAborted()
      const answer = isOwn(this.#site, url)
        ? await this.#askOwn(request, fetching.signal)
        : await this.#askElsewhere(url, fetching.signal)
      const { etag, 'last-modified': lastModified } = answer.headers
      const validators = answer.status === 304 ? request.previous : { etag, lastModified }
      const made = {
        freshForMs,
        shared: true,
        etag: validators?.etag,
        lastModified: validators?.lastModified,
      }
      return { ...made, ...(await this.#snapshot(request, answer)) }
    } finally {
      signal.removeEventListener('abort', abort)
    }
  }

  async #askOwn({ url, previous }: MakeRequest, signal: AbortSignal): Promise<Opened> {
    const site = this.#site
    const headers = {
      ...anonymousHeaders(site),
      // Many origins give a picture only to their own pages.
      ...(PICTURE_PATH.test(new URL(url).pathname) && { referer: `${site.origin}/` }),
    }
    const validators = { 'if-none-match': previous?.etag, 'if-modified-since': previous?.lastModified }
    const answer = await this.#origin.ask(url, {
      headers: { ...headers, ...validators },
      signal,
    })
    const isConfirmed = answer.status === 304 && previous !== undefined
    const refusal = whyUnshared(site, answer)
    if (
      refusal === undefined ||
      (isConfirmed && !hasCookies(answer.headers['set-cookie'] ?? [], site.ignoreCookies))
    )
      return answer
    // A 304 confirms this node's copy, which is nothing that a visitor could use.
    if (isConfirmed) answer.body.destroy()
    else this.#handovers.offer(url, answer)
    throw refusal
  }

  async #askElsewhere(url: PageUrl, signal: AbortSignal): Promise<Opened> {
    const answer = await this.#origin.askForPicture(url, signal)
    if (!forbidsSharing(answer)) return answer
    answer.body.destroy()
    throw new W2mError('personal', 'its host forbids sharing the picture')
  }

  async #snapshot(
    { url, previous, background, signal }: MakeRequest,
    answer: Opened,
  ): Promise<Pick<Made, 'snapshot' | 'sourceBytes'>> {
    const { status, headers } = answer
    if (status !== 200) {
      answer.body.destroy()
      if (status === 304) return { snapshot: 'unchanged', sourceBytes: previous?.sourceBytes ?? 0 }
      const site = writeNotes({ status, location: redirectOf(answer) })
      return { snapshot: buildSnapshot({ ...headFor(url, 'page'), site }, []), sourceBytes: 0 }
    }
    const { bytes, sourceBytes } = await this.#origin.read(answer)
    const refuse = (error: W2mError): never => {
      this.#handovers.offer(url, withBody(answer, bytes))
      throw error
    }
    const contentType = headers['content-type']
    if (kindOf(answer) === 'image') {
      const image = (await this.#work.scale(bytes, { background, signal })) ?? {
        body: bytes,
        mediaType: mediaTypeOf(contentType),
      }
      if (image.body.length > MAX_SHARED_IMAGE_BYTES)
        refuse(new W2mError('personal', 'the picture is too large to share'))
      return { snapshot: imageSnapshot(url, image), sourceBytes }
    }
    const job = { site: this.#site, url, bytes, contentType, usesRules: true }
    const { snapshot, isBotCheck } = await this.#work.snapshot(job, { background, signal })
    // It must not replace a good copy.
    if (isBotCheck)
      refuse(new W2mError('origin-error', 'the site answered with a bot check', { originStatus: status }))
    return { snapshot, sourceBytes }
  }
}

function forbidsSharing({ headers }: Opened): boolean {
  return /\b(?:no-store|private)\b/i.test(headers['cache-control'] ?? '')
}

function headFor(url: PageUrl, kind: Head['kind']): Head {
  return { url, engine: SITE_ENGINE, kind, title: '', language: '', direction: 'ltr' }
}

function imageSnapshot(url: PageUrl, { body, mediaType }: { body: Uint8Array; mediaType: string }): Snapshot {
  const head = { ...headFor(url, 'image'), mediaType, size: body.length }
  return buildSnapshot(head, [{ role: 'main', label: 'Image', body }])
}
