import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib'
import { W2mError } from '../errors.ts'
import { digestOf } from './digest.ts'

/** Stores hold an encoding's place in this list: add to its end. */
export const BODY_ENCODINGS = ['identity', 'br'] as const
export type BodyEncoding = (typeof BODY_ENCODINGS)[number]

/** More than any block, picture or piece that a node makes. */
export const MAX_BODY_BYTES = 32 * 1024 * 1024

/** A body as it is stored and sent. The digest is that of the unpacked bytes. */
export interface PackedBody {
  digest: string
  encoding: BodyEncoding
  bytes: Uint8Array
}

/** On the Python manual, 1.4 ms a page. Quality 2 takes 1.1 ms, and is 18% larger on the wire. */
const QUICK_QUALITY = 5
/** Every read pays for unpacking, so a smaller saving is not taken. */
const WORTHWHILE_RATIO = 0.95

/** For a reader who waits. Pictures, and whatever else hardly shrinks, stay as they are. */
export function packQuickly(body: Uint8Array, digest = digestOf(body)): PackedBody {
  return pack(body, digest, QUICK_QUALITY)
}

/** Takes about a hundred times as long, so it belongs in a worker. The result is never larger. */
export function packHard(packed: PackedBody): PackedBody {
  const harder = pack(unpackBody(packed), packed.digest, constants.BROTLI_MAX_QUALITY)
  return harder.bytes.length < packed.bytes.length ? harder : packed
}

/** Unpacks a stranger's body, never to more than `maxBytes`, and checks it against its digest. */
export function unpackBody(packed: PackedBody, maxBytes = MAX_BODY_BYTES): Uint8Array {
  const body = decodeBody(packed, maxBytes)
  // Brotli can carry padding, which would be stored and passed on.
  if (packed.bytes.length > body.length) throw refused(packed, 'is larger packed than unpacked')
  if (digestOf(body) !== packed.digest) throw refused(packed, 'does not match its digest')
  return body
}

/** Unpacks without a look at the digest. */
export function decodeBody(packed: PackedBody, maxBytes = MAX_BODY_BYTES): Uint8Array {
  const { encoding, bytes } = packed
  const tooLarge = (): W2mError => refused(packed, `unpacks to more than ${maxBytes} bytes`)
  if (bytes.length > maxBytes) throw tooLarge()
  if (encoding === 'identity') return bytes
  if (encoding !== 'br') throw refused(packed, 'has an unknown encoding')
  try {
    return brotliDecompressSync(bytes, { maxOutputLength: maxBytes })
  } catch (error) {
    const isTooLarge = (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE'
    throw isTooLarge ? tooLarge() : refused(packed, 'is cut short, or is not Brotli')
  }
}

function pack(body: Uint8Array, digest: string, quality: number): PackedBody {
  const bytes = brotliCompressSync(body, {
    params: {
      [constants.BROTLI_PARAM_QUALITY]: quality,
      // Packing and unpacking both set up a whole window, which costs more than a small body itself.
      [constants.BROTLI_PARAM_LGWIN]: Math.min(22, Math.max(16, Math.ceil(Math.log2(body.length + 16)))),
      [constants.BROTLI_PARAM_SIZE_HINT]: body.length,
    },
  })
  return bytes.length < body.length * WORTHWHILE_RATIO
    ? { digest, encoding: 'br', bytes }
    : { digest, encoding: 'identity', bytes: body }
}

function refused({ digest }: PackedBody, cause: string): W2mError {
  return new W2mError('bad-message', `body ${digest.slice(0, 40)} ${cause}`)
}
