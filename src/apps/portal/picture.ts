import { imageTypeOf } from '../../http/image-type.ts'
import { scaleImageTask } from '../../ingest/image-maker.ts'
import { W2mError } from '../../model/errors.ts'
import {
  IMAGE_WIDTHS,
  type ImageFormat,
  imageVariant,
  type Page,
  type PageOptions,
} from '../../model/page.ts'
import type { PageUrl } from '../../model/page-url.ts'
import { fateOfLastCopy } from '../../model/sharing.ts'
import { within } from '../../model/waiting.ts'
import { WAIT_BESIDE_COPY_MS } from '../../retrieval/home.ts'
import type { Parts } from '../../retrieval/parts.ts'

type PictureParts = Pick<Parts, 'pages' | 'workers'>

export interface PictureRequest extends Omit<PageOptions, 'variant'> {
  url: PageUrl
  width: number
  format: ImageFormat
}

export interface Picture {
  page: Page
  body: Uint8Array
  contentType: string
}

/** The picture as it was asked for. If its origin fails or is slow, one made from a copy of another width or format. */
export async function getPicture(parts: PictureParts, request: PictureRequest): Promise<Picture> {
  const variant = imageVariant(request.width, request.format)
  const wanted = parts.pages
    .page(request.url, { ...request, variant })
    .then((page) => pictureOf(parts, page, request))
  try {
    const picture = await within(WAIT_BESIDE_COPY_MS, wanted)
    if (picture) return picture
  } catch (error) {
    if (!(error instanceof W2mError) || fateOfLastCopy(error) !== 'show') throw error
  }
  return (await standIn(parts, request)) ?? wanted
}

async function standIn(parts: PictureParts, request: PictureRequest): Promise<Picture | undefined> {
  for (const from of ['here', 'peers'] as const) {
    const copies = otherVariants(request).map((variant) =>
      parts.pages.lastCopy(request.url, from, { ...request, variant }).catch(() => undefined),
    )
    for (const copy of copies) {
      const page = await copy
      // A copy whose block is lost or damaged is passed over.
      const picture = page && (await adapt(parts, page, request).catch(() => undefined))
      if (picture) return picture
    }
  }
  return undefined
}

/** The best first: the narrowest that is wide enough, and then the widest of the rest. */
function otherVariants({ width, format }: PictureRequest): string[] {
  const widths = [
    ...IMAGE_WIDTHS.filter((fixed) => fixed >= width),
    ...IMAGE_WIDTHS.filter((fixed) => fixed < width).reverse(),
  ]
  const formats = [format, format === 'webp' ? 'jpeg' : 'webp'] as const
  return widths
    .flatMap((fixed) => formats.map((each) => imageVariant(fixed, each)))
    .filter((variant) => variant !== imageVariant(width, format))
}

/** The result is marked as stale, so that no cache keeps it in place of the true one. */
async function adapt(parts: PictureParts, page: Page, request: PictureRequest): Promise<Picture> {
  const { format, signal } = request
  const width = Math.max(request.width, IMAGE_WIDTHS[0])
  const held = await pictureOf(parts, { ...page, stale: true }, request)
  const isReadable = format === 'webp' || held.contentType !== 'image/webp'
  const job = { bytes: held.body, width, format, onlyIfWider: isReadable }
  const scaled = await parts.workers.run(scaleImageTask, job, { signal })
  return scaled ? { ...held, body: scaled.body, contentType: scaled.mediaType } : held
}

/** The type comes from the bytes, never from what a peer says of them. */
async function pictureOf({ pages }: PictureParts, page: Page, { signal }: PictureRequest): Promise<Picture> {
  const [leaf] = page.contents.leaves
  const [body] = leaf === undefined ? [] : await pages.blocks(page, [leaf.id], { signal })
  const contentType = body && imageTypeOf(body)
  if (body === undefined || contentType === undefined) {
    throw new W2mError('bad-image', 'what the network holds for this image is not JPEG, PNG or WebP')
  }
  return { page, body, contentType }
}
