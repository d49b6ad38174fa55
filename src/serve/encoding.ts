import type { Transform } from 'node:stream'
import { promisify } from 'node:util'
import zlib from 'node:zlib'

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

/** Browsers send a handful of different headers between them. */
const chosen = new Map<string, Encoding>()

/** Reads `Accept-Encoding` (RFC 9110, 12.5.3). Among equals the smaller coding wins. */
export function chooseEncoding(header: string | undefined): Encoding {
  if (header === undefined) return 'identity'
  let encoding = chosen.get(header)
  if (encoding === undefined) {
    const weights = weightsOf(header)
    const [br = 0, gzip = 0] = ['br', 'gzip'].map((name) => weights.get(name) ?? weights.get('*'))
    encoding = br > 0 && br >= gzip ? 'br' : gzip > 0 ? 'gzip' : 'identity'
    if (chosen.size >= MAX_REMEMBERED_HEADERS) chosen.clear()
    chosen.set(header, encoding)
  }
  return encoding
}

/** Only a browser that names WebP gets it: old ones send a wildcard, and cannot show it. */
export function acceptsWebp(header: string | undefined): boolean {
  return header?.includes('image/webp') === true && (weightsOf(header).get('image/webp') ?? 0) > 0
}

function weightsOf(header: string): Map<string, number> {
  return new Map(
    header.split(',').map((item) => {
      const [name = '', ...parameters] = item.toLowerCase().split(';')
      const weight = parameters.find((parameter) => parameter.trim().startsWith('q='))
      return [name.trim(), weight === undefined ? 1 : Number(weight.trim().slice(2)) || 0]
    }),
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
