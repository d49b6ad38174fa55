import { MAX_IMAGE_BYTES } from '../../engine/image/image-source.ts'
import { file } from '../../ingest/formats/file.ts'
import type { Format, Resource } from '../../ingest/formats/format.ts'
import { formatOf } from '../../ingest/formats/index.ts'
import { page } from '../../ingest/formats/page.ts'
import type { Clock } from '../../model/clock.ts'
import type { Validators } from '../../model/collection/entry.ts'
import { W2mError } from '../../model/errors.ts'
import { type Freshness, freshnessOf, redirectFreshnessOf } from '../../model/freshness.ts'
import { mediaTypeOf } from '../../model/media-type.ts'
import type { PageUrl } from '../../model/page-url.ts'
import { MAX_FILE_BYTES as MAX_KEPT_FILE_BYTES } from '../../model/snapshot/file.ts'
import { ACCEPT_ENCODING, decodeBody, tooLarge } from '../../origin/body.ts'
import { FetchCookies } from '../../origin/cookies.ts'
import { saysNoArchive } from '../../origin/crawling/directives.ts'
import { isSamePage, redirectOf } from '../../origin/crawling/redirect.ts'
import { MAX_SITEMAP_BYTES } from '../../origin/crawling/sitemap.ts'
import { retryAfterOf } from '../../origin/headers.ts'
import { MAX_FILE_BYTES, MAX_PAGE_BYTES } from '../../origin/limits.ts'
import { errorForStatus, type Opened, type Origins } from '../../origin/origins.ts'
import { onwardAddressOf } from '../../origin/redirects.ts'
import { sniff } from '../../origin/sniff.ts'
import type { Draft } from '../draft.ts'
import type { Role, Visit } from './frontier.ts'
import type { RoomCheck } from './room.ts'

/** A download may take as long as it needs, unless it drips: after this time it must keep up the rate below. */
const GRACE_MS = 60_000
const LEAST_BYTES_A_SECOND = 200

/** To read this much of an answer that is not wanted costs less than a new connection. */
const MAX_DRAINED_BYTES = 16_384

const ACCEPT_PAGES = 'text/html,application/xhtml+xml,*/*;q=0.8'
const ACCEPT: Partial<Record<Role, string>> = {
  picture: 'image/webp,image/jpeg,image/png,image/*;q=0.8,*/*;q=0.5',
  sitemap: '*/*',
}

export interface Redirect {
  type: 'redirect'
  to: PageUrl
  fragment?: string | undefined
  isPermanent: boolean
  isShared: boolean
}

/** A body that is still to be converted. */
export interface Content {
  type: 'content'
  resource: Resource & { bytes: Uint8Array }
  format: Format
  validators: Validators
  freshness: Freshness
  /** It is kept, as the operator asked, but not offered as the network's copy of its address. */
  isNoArchive: boolean
}

/** `kept`: it is a file, and is in the draft already. */
export type Download = Redirect | Content | { type: 'unchanged' | 'kept' } | { type: 'left'; reason: string }

/**
 * Makes one request. It follows no redirect, since each target must pass the scope and its host's robots.txt and
 * pace. Unlike a reader's fetch it has no deadline, so a large page gets through a slow link, and a file streams.
 */
export class Downloader {
  constructor(
    private readonly origins: Origins,
    private readonly draft: Draft,
    private readonly room: RoomCheck,
    private readonly clock: Clock,
    private readonly signal: AbortSignal,
    private readonly onBytes: (bytes: number) => void,
  ) {}

  /** Throws for an origin's error. */
  async download(visit: Visit, validators: Validators = {}): Promise<Download> {
    const headers = {
      accept: ACCEPT[visit.role] ?? ACCEPT_PAGES,
      'accept-encoding': ACCEPT_ENCODING,
      'if-none-match': validators.etag,
      'if-modified-since': validators.lastModified,
    }
    let answer = await this.#open(visit.url, headers)
    const target = redirectOf(answer)
    // A server that redirects to add a session ID, or to set a cookie, has only this one address for the page.
    if (target !== undefined && isSamePage(target, visit.url)) {
      const cookies = new FetchCookies()
      await cookies.take(answer.url, answer.headers)
      await this.#drain(answer)
      answer = await this.#open(target, { ...headers, cookie: cookies.headerFor(target) })
    }
    try {
      return await this.#read(visit, answer, Boolean(validators.etag ?? validators.lastModified))
    } finally {
      answer.body.destroy()
    }
  }

  #open(url: string, headers: Record<string, string | undefined>): Promise<Opened> {
    return this.origins.open(url, {
      headers,
      redirect: 'manual',
      signal: this.signal,
      maxBytes: MAX_KEPT_FILE_BYTES,
    })
  }

  async #read(visit: Visit, answer: Opened, isConditional: boolean): Promise<Download> {
    const { status, headers } = answer
    const now = this.clock.now()
    const to = redirectOf(answer)
    if (to !== undefined || status >= 300) await this.#drain(answer)
    if (to !== undefined) {
      if (isSamePage(to, visit.url)) throw new W2mError('redirect-loop', 'it redirects in a loop')
      const fragment = new URL(onwardAddressOf(answer) as string, answer.url).hash.slice(1) || undefined
      const isShared = redirectFreshnessOf(status, headers, now).shared
      return { type: 'redirect', to, fragment, isPermanent: status === 301 || status === 308, isShared }
    }
    const isUnchanged = status === 304 && isConditional
    if (status >= 300 && !isUnchanged)
      throw errorForStatus({ ...answer, retryAfterSeconds: retryAfterOf(headers, now) })
    const freshness = freshnessOf(headers, now)
    if (!freshness.shared && visit.role !== 'sitemap')
      return { type: 'left', reason: 'its origin marks it as private or no-store' }
    return isUnchanged ? { type: 'unchanged' } : this.#readBody(visit, answer, freshness)
  }

  async #readBody({ url, role }: Visit, answer: Opened, freshness: Freshness): Promise<Download> {
    const { headers } = answer
    const encoding = headers['content-encoding']
    const labels = { url, contentType: headers['content-type'], disposition: headers['content-disposition'] }
    const validators = { etag: headers.etag, lastModified: headers['last-modified'] }
    const isNoArchive = saysNoArchive(String(headers['x-robots-tag'] ?? ''))
    const declared = Number(headers['content-length']) || undefined
    let format = file
    const chunks = (await sniff(this.#chunksOf(answer, declared ?? MAX_FILE_BYTES), encoding, (bytes) => {
      format = formatOf({ ...labels, bytes })
      return true
    })) as AsyncIterable<Buffer>
    const contentOf = async (maxBytes: number): Promise<Content> => {
      if ((declared ?? 0) > maxBytes) throw tooLarge(maxBytes)
      const bytes = await decodeBody(chunks, encoding, maxBytes)
      return { type: 'content', resource: { ...labels, bytes }, format, validators, freshness, isNoArchive }
    }
    if (role === 'picture') return contentOf(MAX_IMAGE_BYTES)
    if (role === 'sitemap') return contentOf(MAX_SITEMAP_BYTES)

    const mediaType = mediaTypeOf(labels.contentType)
    const isHtml = format === page && mediaType !== 'text/plain'
    if (isHtml) return contentOf(MAX_PAGE_BYTES)
    const isReadable = role !== 'file' && format !== file && (declared ?? 0) <= MAX_PAGE_BYTES
    const isPicture = mediaType.startsWith('image/') && (declared ?? 0) <= MAX_IMAGE_BYTES
    if (isReadable || isPicture) return contentOf(MAX_FILE_BYTES)
    const pieces = encoding === undefined ? chunks : [await decodeBody(chunks, encoding, MAX_FILE_BYTES)]
    const { head } = await file.extract({ ...labels, bytes: undefined })
    await this.room.forFile(declared ?? 0, mediaType, () =>
      this.draft.keepFile({ url, savedAt: this.clock.now(), validators }, head, pieces),
    )
    return { type: 'kept' }
  }

  async *#chunksOf({ url, body }: Opened, maxBytes: number): AsyncGenerator<Buffer> {
    const startedAt = performance.now()
    let bytes = 0
    for await (const chunk of body as AsyncIterable<Buffer>) {
      bytes += chunk.length
      this.onBytes(chunk.length)
      if (bytes > maxBytes) throw tooLarge(maxBytes)
      if (performance.now() - startedAt > GRACE_MS + (1000 * bytes) / LEAST_BYTES_A_SECOND)
        throw new W2mError('origin-timeout', `${new URL(url).host} sends it too slowly`)
      yield chunk
    }
  }

  async #drain(answer: Opened): Promise<void> {
    try {
      for await (const _ of this.#chunksOf(answer, MAX_DRAINED_BYTES));
    } catch {
      // The status has said all that matters.
    }
  }
}
