import type { Adapted } from '../engine/adapt.ts'
import { MAX_IMAGE_BYTES } from '../engine/image/image-source.ts'
import { isAdaptable } from '../engine/version.ts'
import { W2mError } from '../model/errors.ts'
import { throughRoute } from '../model/freshness.ts'
import type { IngestResult, Previous } from '../model/page.ts'
import { hostOf, type PageUrl } from '../model/page-url.ts'
import { secrecyOf } from '../model/sharing.ts'
import { PAGE, type Variant } from '../model/variant.ts'
import { errorForStatus, type Fetched, type GetOptions, type Origins } from '../origin/origins.ts'
import type { Resource } from './formats/format.ts'
import { wantsBody } from './formats/index.ts'

/** Pages that only stand in for another are followed this many times. */
const MAX_STAND_INS = 3

/** The statuses that bot checks come with. */
const CHALLENGES = [401, 403, 429, 503]

const REQUESTS: Record<Variant['kind'], GetOptions> = {
  page: {},
  // AVIF is read but not asked for, since it is the slowest to decode.
  image: { accept: 'image/webp,image/jpeg,image/png,image/*;q=0.8,*/*;q=0.5', maxBytes: MAX_IMAGE_BYTES },
}

export interface DownloadRequest {
  url: PageUrl
  /** Default: the portal's page. */
  variant?: Variant | undefined
  /** What to revalidate. Given only where its snapshot is still to be had. */
  previous?: Previous | undefined
  /** Reads a page even where its origin asks that it be saved. */
  opensAttachments?: boolean
  signal?: AbortSignal | undefined
  beforeLarge?: GetOptions['beforeLarge']
}

type Remarks = Omit<Adapted, 'snapshot'>

/**
 * The pipeline's first half. Fetches an address, has `read` convert it, and goes on where it only stands in
 * for another, as a lone frame does. Such pages count among the `redirects`. There is no `output` if the
 * origin confirms the previous copy.
 */
export async function download<Output extends Remarks>(
  origins: Pick<Origins, 'get'>,
  { url, variant = PAGE, previous, opensAttachments, signal, beforeLarge }: DownloadRequest,
  read: (resource: Resource, isShared: boolean) => Promise<Output>,
): Promise<{ fetched: Fetched; output?: Output }> {
  const isPage = variant.kind === 'page'
  const labelsOf = (headers: Fetched['headers']) => ({
    contentType: headers['content-type'],
    disposition: opensAttachments ? undefined : headers['content-disposition'],
    variant,
  })
  const options: GetOptions = {
    ...REQUESTS[variant.kind],
    signal,
    beforeLarge,
    previous,
    // A PDF that is too large to read can still be downloaded.
    dropsTooLarge: (mediaType) => isPage && !isAdaptable(mediaType),
    readsBody: (_, headers) => wantsBody(labelsOf(headers)),
  }
  let route = { freshForMs: Number.POSITIVE_INFINITY, shared: true }
  for (const visited = [url]; ; ) {
    const answer = await origins.get(visited.at(-1) as PageUrl, options)
    if (isPage && leadsToSecret(url, answer)) route.shared = false
    route = throughRoute(answer, route)
    const fetched = { ...answer, ...route }
    const { status, body, headers, sourceBytes, isTooLarge } = fetched
    if (status === 304 && previous) return { fetched: { ...fetched, sourceBytes: previous.sourceBytes } }

    const isSuccess = status >= 200 && status < 300
    if (!isSuccess && !(isPage && body && CHALLENGES.includes(status))) throw errorForStatus(fetched)
    const resource = { url: fetched.url, bytes: body, size: sourceBytes, isTooLarge, ...labelsOf(headers) }
    const output = await read(resource, route.shared)
    const { notice, follow } = output
    if (!isSuccess) throw notice === 'bot-check' ? noticeError(notice, fetched) : errorForStatus(fetched)
    if (follow === undefined || visited.length > MAX_STAND_INS || visited.includes(follow))
      return { fetched, output }

    visited.push(follow)
  }
}

/** What an origin's answer says about caching the snapshot that comes from it. */
export function cachingOf(fetched: Fetched): Omit<IngestResult, 'snapshot'> {
  const { freshForMs, shared, sourceBytes, etag, lastModified, noTransform, fragment } = fetched
  const isPublic = /(?:^|,)\s*public\s*(?:,|$)/i.test(fetched.headers['cache-control'] ?? '')
  return { freshForMs, shared, isPublic, sourceBytes, etag, lastModified, noTransform, fragment }
}

export function noticeError(
  notice: NonNullable<Remarks['notice']>,
  { url, status, retryAfterSeconds }: Pick<Fetched, 'url' | 'status' | 'retryAfterSeconds'>,
): W2mError {
  const message =
    notice === 'bot-check'
      ? `${hostOf(url)} checks for robots before it shows this page`
      : `this page of ${hostOf(url)} is empty without scripts`
  return new W2mError(notice, message, { originStatus: status, retryAfterSeconds })
}

/** An ordinary address may redirect to a presigned one, or to one with a token in its fragment. */
function leadsToSecret(asked: PageUrl, { url, fragment }: Fetched): boolean {
  const targets = [url !== asked && url, fragment?.includes('=') && new URL(`?${fragment}`, asked).href]
  return targets.some((target) => target && secrecyOf(target) === 'secret')
}
