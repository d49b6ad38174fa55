import { mediaTypeOf } from '../../model/media-type.ts'
import { isAttachment } from '../../origin/download-name.ts'
import { SNIFF_BYTES } from '../../origin/limits.ts'
import { feed } from './feed.ts'
import { file } from './file.ts'
import type { Format, Resource } from './format.ts'
import { image } from './image.ts'
import { page } from './page.ts'
import { pdf } from './pdf.ts'

/** The first that fits is taken. `file` fits everything, so it stays last. */
export const FORMATS: Format[] = [page, feed, pdf, image, file]

type Labelled = Pick<Resource, 'contentType' | 'disposition' | 'variant'>

/** Chooses by the first bytes, and then by the media type. */
export function formatOf(resource: Labelled & Pick<Resource, 'bytes'>, formats = FORMATS): Format {
  const { bytes, contentType, disposition, variant } = resource
  const start = bytes && Buffer.from(bytes.subarray(0, SNIFF_BYTES)).toString('latin1')
  const fitting = formats.filter((format) => format.variant === (variant?.kind ?? 'page'))
  const isSaved = isAttachment({ 'content-disposition': disposition })
  const format =
    fitting.find(({ signature }) => start && signature?.test(start)) ??
    fitting.find(({ accepts }) => accepts(mediaTypeOf(contentType), isSaved))
  return format ?? file
}

/** Whether a body is worth downloading. Gives a test of its first bytes where only they can tell. */
export function wantsBody(labelled: Labelled, formats = FORMATS): boolean | ((start: Uint8Array) => boolean) {
  const isWanted = (bytes?: Uint8Array): boolean => formatOf({ ...labelled, bytes }, formats) !== file
  return isWanted() || (formats.some(({ signature }) => signature) && isWanted)
}

/** A crawl saves pages alone. It must not download every PDF that a site links to. */
export const CRAWLED_FORMATS: Format[] = [page]
