import { promisify } from 'node:util'
import { brotliDecompress, gunzip, gunzipSync, inflate, inflateRaw } from 'node:zlib'
import { W2mError } from '../model/errors.ts'
import { LARGE_BYTES } from './limits.ts'

/** Node 20 has no zstd, so it is not offered. */
export const ACCEPT_ENCODING = 'gzip, deflate, br'

/** Each layer may inflate to the limit, so their number is bounded too. */
const MAX_ENCODING_LAYERS = 3

/** `identity`, and what misconfigured servers send for it. */
const NO_ENCODING = /^(|identity|none|binary|utf-?8)$/

/** Up to here, inflating takes a millisecond or so: on real pages, half the cost of a trip to the thread pool. */
const MAX_INLINE_BYTES = 512_000

type Decoder = (bytes: Buffer, options: { maxOutputLength: number; chunkSize: number }) => Promise<Buffer>

const DECODERS = new Map<string, Decoder>([
  ['gzip', ungzip],
  ['x-gzip', ungzip],
  ['br', promisify(brotliDecompress)],
  // RFC 9110 wants a zlib wrapper, which some servers leave out.
  ['deflate', (bytes, options) => promisify(hasZlibHeader(bytes) ? inflate : inflateRaw)(bytes, options)],
])

/** Gzip ends with the size of what it holds, so one buffer will do. A false size costs only a second try. */
async function ungzip(bytes: Buffer, { maxOutputLength }: { maxOutputLength: number }): Promise<Buffer> {
  const claimed = bytes.length < 4 ? 0 : bytes.readUInt32LE(bytes.length - 4)
  const size = Math.min(Math.max(claimed, 16_384), maxOutputLength)
  const chunkSize = size + 64
  try {
    if (size <= MAX_INLINE_BYTES) return gunzipSync(bytes, { maxOutputLength: size, chunkSize })
  } catch (error) {
    if (!isPastLimit(error)) throw error
  }
  return promisify(gunzip)(bytes, { maxOutputLength, chunkSize })
}

function isPastLimit(error: unknown): boolean {
  return (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE'
}

function hasZlibHeader(bytes: Buffer): boolean {
  return bytes.length >= 2 && (bytes.readUInt8(0) & 0x0f) === 8 && bytes.readUInt16BE(0) % 31 === 0
}

interface BodyOptions {
  /** By `Content-Length`. */
  declaredBytes?: number
  beforeLarge?: (() => Promise<void>) | undefined
}

/** Reads a whole body and undoes its `Content-Encoding`. `maxBytes` bounds it both before and after. */
export async function decodeBody(
  stream: AsyncIterable<Uint8Array>,
  contentEncoding: string | undefined,
  maxBytes: number,
  { declaredBytes = 0, beforeLarge }: BodyOptions = {},
): Promise<Buffer> {
  if (declaredBytes > LARGE_BYTES) await beforeLarge?.()
  // Chunks that were kept until the end would outlive V8's quick collections, and pile up as garbage.
  let body: Buffer = Buffer.allocUnsafe(Math.min(declaredBytes, maxBytes))
  const more: Uint8Array[] = []
  let [size, copied] = [0, 0]
  for await (const chunk of stream) {
    size += chunk.length
    if (size > maxBytes) throw tooLarge(maxBytes)
    if (size > LARGE_BYTES && size - chunk.length <= LARGE_BYTES) await beforeLarge?.()
    if (size > body.length) more.push(chunk)
    else {
      body.set(chunk, copied)
      copied = size
    }
  }
  body = body.subarray(0, copied)
  if (more.length > 0) body = Buffer.concat([body, ...more.splice(0)], size)
  if (size === 0) return body

  const named = (contentEncoding ?? '').split(',').map((layer) => layer.trim().toLowerCase())
  const layers = named.filter((layer) => !NO_ENCODING.test(layer)).reverse()
  for (const layer of layers) {
    const decode = DECODERS.get(layer)
    if (decode === undefined || layers.length > MAX_ENCODING_LAYERS) {
      const name = contentEncoding?.slice(0, 60)
      throw new W2mError('bad-encoding', `the origin's answer is encoded as "${name}", which cannot be read`)
    }
    try {
      const upTo = (maxOutputLength: number) => decode(body, { maxOutputLength, chunkSize: 128 * 1024 })
      // A few kilobytes can inflate to a large body, so that waits its turn too.
      body = await upTo(beforeLarge ? Math.min(LARGE_BYTES, maxBytes) : maxBytes).catch(async (error) => {
        if (!beforeLarge || !isPastLimit(error)) throw error
        await beforeLarge()
        return upTo(maxBytes)
      })
    } catch (cause) {
      if (isPastLimit(cause)) throw tooLarge(maxBytes)
      throw new W2mError('bad-encoding', `the origin's answer is not whole, valid ${layer} data`, { cause })
    }
  }
  return body
}

export function tooLarge(maxBytes: number): W2mError {
  const limit = maxBytes >= 1e6 ? `${+(maxBytes / 1e6).toFixed(1)} MB` : `${maxBytes} bytes`
  return new W2mError('too-large', `the origin's answer is larger than the limit of ${limit}`)
}
