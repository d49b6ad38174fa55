import { promisify } from 'node:util'
import { brotliDecompress, gunzip, inflate, inflateRaw } from 'node:zlib'
import { W2mError } from '../blocks/errors.ts'

/** Node 20 has no zstd, so it is not offered. */
export const ACCEPT_ENCODING = 'gzip, deflate, br'

/** Each layer may inflate to the limit, so their number is bounded too. */
const MAX_ENCODING_LAYERS = 3

/** `identity`, and what misconfigured servers send for it. */
const NO_ENCODING = /^(|identity|none|binary|utf-?8)$/

type Decoder = (bytes: Buffer, options: { maxOutputLength: number; chunkSize: number }) => Promise<Buffer>

const DECODERS = new Map<string, Decoder>([
  ['gzip', promisify(gunzip)],
  ['x-gzip', promisify(gunzip)],
  ['br', promisify(brotliDecompress)],
  // RFC 9110 wants a zlib wrapper, which some servers leave out.
  ['deflate', (bytes, options) => promisify(hasZlibHeader(bytes) ? inflate : inflateRaw)(bytes, options)],
])

function hasZlibHeader(bytes: Buffer): boolean {
  return bytes.length >= 2 && (bytes.readUInt8(0) & 0x0f) === 8 && bytes.readUInt16BE(0) % 31 === 0
}

/** Reads a whole body and undoes its `Content-Encoding`. `maxBytes` bounds it both before and after. */
export async function decodeBody(
  stream: AsyncIterable<Uint8Array>,
  contentEncoding: string | undefined,
  maxBytes: number,
): Promise<Buffer> {
  const chunks: Uint8Array[] = []
  let size = 0
  for await (const chunk of stream) {
    size += chunk.length
    if (size > maxBytes) throw tooLarge(maxBytes)
    chunks.push(chunk)
  }
  let body: Buffer = Buffer.concat(chunks, size)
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
      body = await decode(body, { maxOutputLength: maxBytes, chunkSize: 128 * 1024 })
    } catch (cause) {
      if ((cause as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') throw tooLarge(maxBytes)
      throw new W2mError('bad-encoding', `the origin's answer is not whole, valid ${layer} data`, { cause })
    }
  }
  return body
}

export function tooLarge(maxBytes: number): W2mError {
  const limit = maxBytes >= 1e6 ? `${+(maxBytes / 1e6).toFixed(1)} MB` : `${maxBytes} bytes`
  return new W2mError('too-large', `the origin's answer is larger than the limit of ${limit}`)
}
