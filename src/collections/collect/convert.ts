import { noticeError } from '../../ingest/download.ts'
import { file } from '../../ingest/formats/file.ts'
import { page } from '../../ingest/formats/page.ts'
import type { Pipeline } from '../../ingest/pipeline.ts'
import { hasCode } from '../../model/errors.ts'
import { mediaTypeOf, PDF_TYPE } from '../../model/media-type.ts'
import { contentsOf } from '../../model/snapshot/contents.ts'
import type { Snapshot } from '../../model/snapshot/snapshot.ts'
import type { readSitemap, Sitemap } from '../../origin/crawling/sitemap.ts'
import { MAX_PAGE_BYTES } from '../../origin/limits.ts'
import { task, type Workers } from '../../workers/workers.ts'
import { inBackground } from '../background-work.ts'
import { keptPicture } from '../picture.ts'
import type { Content, Download, Redirect } from './download.ts'
import type { Role } from './frontier.ts'

const sitemapTask = task<typeof readSitemap>(import.meta.url, '../../origin/crawling/sitemap', 'readSitemap')

/** What is to be kept of a body. */
export interface Converted extends Omit<Content, 'type'> {
  type: 'converted'
  page?: Snapshot | undefined
  picture?: Snapshot | undefined
  /** Its bytes are kept as they are, perhaps beside a page or a picture. */
  isFile?: boolean
}

/** How a visit went. */
export type Outcome =
  | Exclude<Download, Content>
  | Converted
  | ({ type: 'sitemap' } & Sitemap)
  | { type: 'failed'; error: unknown }

/** The work of a visit that needs no connection, so that the next request need not wait for it. */
export async function convert(
  content: Content,
  role: Role,
  pipeline: Pipeline,
  workers: Workers,
  signal: AbortSignal,
): Promise<Outcome> {
  const { resource, format } = content
  const { url, bytes } = resource
  const options = inBackground(signal)
  const converted = { ...content, type: 'converted' } as const
  if (role === 'sitemap') return { type: 'sitemap', ...(await workers.run(sitemapTask, bytes, options)) }
  if (role === 'picture') return { ...converted, picture: await keptPicture(pipeline, url, bytes, options) }

  const mediaType = mediaTypeOf(resource.contentType)
  if (format === file) {
    // It can still be downloaded if it cannot be shown.
    const picture = await keptPicture(pipeline, url, bytes, options).catch((error) => {
      if (!hasCode(error, 'bad-image', 'too-large', 'adapt-failed', 'adapt-timeout')) throw error
      return undefined
    })
    return { ...converted, picture, isFile: true }
  }
  const isHtml = format === page && mediaType !== 'text/plain'
  if (!isHtml && bytes.length > MAX_PAGE_BYTES) return { ...converted, isFile: true }

  const { snapshot, notice, follow, isNoArchive } = await pipeline.convert(resource, options)
  if (follow !== undefined && follow !== url)
    return { type: 'redirect', to: follow, isPermanent: false, isShared: true } satisfies Redirect
  if (notice) throw noticeError(notice, { url, status: 200, retryAfterSeconds: undefined })
  const { head } = contentsOf(snapshot)
  if (head.kind !== 'page') return { ...converted, isFile: true }
  // Plain text may be data or a program, which is of use only byte for byte.
  const isFile = head.mediaType === PDF_TYPE || (format === page && !isHtml)
  return { ...converted, page: snapshot, isFile, isNoArchive: isNoArchive ?? content.isNoArchive }
}
