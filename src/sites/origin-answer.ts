import { Readable } from 'node:stream'
import { MAX_IMAGE_BYTES } from '../engine/image-source.ts'
import { locationOf, mediaTypeOf } from '../origin/headers.ts'
import { MAX_PAGE_BYTES } from '../origin/limits.ts'
import { decodeBody, type Opened, type OpenOptions, type Origins } from '../origin/origins.ts'
import { Addresses } from './addresses.ts'
import { nameOf, type Site } from './site.ts'

const REDIRECTS = new Set([301, 302, 303, 307, 308])

/** Asks a site's own origin. Redirects are the visitor's to follow. */
export async function askOrigin(
  origins: Origins,
  site: Site,
  url: string,
  options: OpenOptions,
): Promise<Opened> {
  const answer = await origins.open(url, { ...options, redirect: 'manual', ownOrigin: url })
  const location = redirectOf(answer)
  if (location === undefined || options.body !== undefined || !isTwin(site, url, location)) return answer
  // From http to https, say. The visitor has one address for both, and would be sent round for ever.
  answer.body.destroy()
  const ownOrigin = new URL(location).hostname === new URL(url).hostname ? location : url
  const second = await origins.open(location, { ...options, redirect: 'manual', ownOrigin })
  const cookies = [answer, second].flatMap(({ headers }) => headers['set-cookie'] ?? [])
  return cookies.length === 0 ? second : { ...second, headers: { ...second.headers, 'set-cookie': cookies } }
}

/** Where a redirect leads, as a whole address. */
export function redirectOf({ url, status, headers }: Opened): string | undefined {
  const location = REDIRECTS.has(status) ? locationOf(headers) : undefined
  return location && URL.canParse(location, url) ? new URL(location, url).href : undefined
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

/** Reads and decodes the body of a page or an image. `sourceBytes` is its size on the wire. */
export async function readBody(answer: Opened): Promise<{ bytes: Buffer; sourceBytes: number }> {
  let sourceBytes = 0
  async function* counted(): AsyncGenerator<Buffer> {
    for await (const chunk of answer.body) {
      sourceBytes += chunk.length
      yield chunk
    }
  }
  const maxBytes = kindOf(answer) === 'image' ? MAX_IMAGE_BYTES : MAX_PAGE_BYTES
  const bytes = await decodeBody(counted(), answer.headers['content-encoding'], maxBytes)
  return { bytes, sourceBytes }
}

/** The answer again, with a body that has been read and decoded put back. */
export function withBody(answer: Opened, bytes: Uint8Array): Opened {
  const { 'content-encoding': _, ...headers } = answer.headers
  const body = Readable.from([bytes], { objectMode: false })
  return { ...answer, headers: { ...headers, 'content-length': String(bytes.length) }, body }
}

function isTwin(site: Site, url: string, location: string): boolean {
  const addresses = new Addresses(site, { scheme: 'http', domain: nameOf(site), port: '' })
  return (
    new URL(location).origin !== new URL(url).origin &&
    addresses.toMobile(location) === addresses.toMobile(url)
  )
}
