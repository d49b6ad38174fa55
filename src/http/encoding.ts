import type { Transform } from 'node:stream'
import { promisify } from 'node:util'
import zlib from 'node:zlib'
import { LRUCache } from 'lru-cache'
import Negotiator from 'negotiator'

export type Encoding = 'br' | 'gzip' | 'identity'

/** Below this, compressing takes less time than a trip to the thread pool and back can. */
const MAX_INLINE_BYTES = 24_000
const MAX_REMEMBERED_HEADERS = 200

/** On first screens, qualities 6 to 9 save next to nothing more. A larger window saves nothing. */
const BROTLI = {
  params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 5, [zlib.constants.BROTLI_PARAM_LGWIN]: 18 },
}

const brotli = promisify(zlib.brotliCompress)
const gzip = promisify(zlib.gzip)

/** The codings that a header allows, the best first. Browsers send a handful of different headers between them. */
const allowed = new LRUCache<string, Encoding[]>({
  max: MAX_REMEMBERED_HEADERS,
  memoMethod: (header) => {
    // Among equals the smaller coding wins.
    const preferred: Encoding[] = ['br', 'gzip']
    const negotiator = new Negotiator({ headers: { 'accept-encoding': header } })
    // @ts-expect-error The package's types are those of version 0.6, which had no options.
    return negotiator.encodings(preferred, { preferred }) as Encoding[]
  },
})

/** Reads `Accept-Encoding`: RFC 9110 section 12.5.3. */
export function chooseEncoding(header = ''): Encoding {
  return allowed.memo(header)[0] ?? 'identity'
}

export function takesGzip(header = ''): boolean {
  return allowed.memo(header).includes('gzip')
}

/** Only a browser that names WebP gets it: old ones send a wildcard, and cannot show it. */
export function acceptsWebp(accept = ''): boolean {
  return (
    accept.includes('image/webp') &&
    new Negotiator({ headers: { accept } }).mediaTypes().includes('image/webp')
  )
}

export function isCompressible(contentType: string): boolean {
  return /^text\/|json|javascript|xml/.test(contentType)
}

/** A large body is compressed off the main thread, so that it delays no other reader. */
export async function compress(body: Uint8Array, encoding: Encoding): Promise<Uint8Array> {
  if (encoding === 'identity') return body
  if (body.length > MAX_INLINE_BYTES) return encoding === 'br' ? brotli(body, BROTLI) : gzip(body)
  return encoding === 'br' ? zlib.brotliCompressSync(body, BROTLI) : zlib.gzipSync(body)
}

/** Quick, and a little above what `compress` gives. */
export function estimateSize(body: Uint8Array, encoding: Encoding): number {
  return encoding === 'identity' ? body.length : zlib.deflateRawSync(body, { level: 1 }).length
}

/** Every write comes out at once, so that a reader sees the start while the rest is being found. */
export function createCompressor(encoding: 'br' | 'gzip'): Transform {
  return encoding === 'br'
    ? zlib.createBrotliCompress({ ...BROTLI, flush: zlib.constants.BROTLI_OPERATION_FLUSH })
    : zlib.createGzip({ flush: zlib.constants.Z_SYNC_FLUSH })
}
