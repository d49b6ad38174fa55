import { Readable } from 'node:stream'
import { MAX_IMAGE_BYTES } from '../../../engine/image/image-source.ts'
import { mediaTypeOf } from '../../../model/media-type.ts'
import { locationOf } from '../../../origin/headers.ts'
import type { Opened } from '../../../origin/origins.ts'
import { REDIRECTS } from '../../../origin/redirects.ts'

/** Where a redirect leads, as a whole address. */
export function redirectOf({ url, status, headers }: Opened): string | undefined {
  const location = REDIRECTS.has(status) && locationOf(headers)
  return location ? URL.parse(location, url)?.href : undefined
}

/** Pages are adapted, and images scaled. All else passes through. */
export function kindOf({ status, headers }: Opened): 'page' | 'image' | 'other' {
  const isWhole = ![204, 205, 206, 304].includes(status) && !REDIRECTS.has(status)
  if (!isWhole || /^\s*attachment/i.test(headers['content-disposition'] ?? '')) return 'other'
  const mediaType = mediaTypeOf(headers['content-type'])
  if (mediaType === 'text/html' || mediaType === 'application/xhtml+xml') return 'page'
  const isSmallEnough = !(Number(headers['content-length']) > MAX_IMAGE_BYTES)
  return status === 200 && isSmallEnough && isPicture(mediaType) ? 'image' : 'other'
}

/** The formats that can be scaled. SVG is not among them: it has no pixels, and may hold scripts. */
export function isPicture(mediaType: string): boolean {
  return /^image\/(?:p?jpe?g|(?:x-)?png|gif|webp|avif)$/.test(mediaType)
}

/** The answer again, with a body that has been read and decoded put back. */
export function withBody(answer: Opened, bytes: Uint8Array): Opened {
  const { 'content-encoding': _, ...headers } = answer.headers
  const body = Readable.from([bytes], { objectMode: false })
  return { ...answer, headers: { ...headers, 'content-length': String(bytes.length) }, body }
}
