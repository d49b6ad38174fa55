import { decode, encode, type Token, Tokenizer } from 'cborg'
import type { z } from 'zod'
import { messageOf, W2mError } from '../../model/errors.ts'

export const KIND = { request: 1, reply: 2, error: 3, cancel: 4, alive: 5 } as const
export type Kind = (typeof KIND)[keyof typeof KIND]

/** A piece of a message. Pieces of several messages alternate, so a large one holds up no other. */
export interface Frame {
  kind: Kind
  /** Chosen by the caller. A reply has the ID of its request. */
  id: number
  /** Another frame of this message follows. */
  more: boolean
  chunk: Uint8Array
}

const HEADER_BYTES = 5
const MORE = 0x80
export const MAX_CHUNK_BYTES = 16_384
export const MAX_FRAME_BYTES = HEADER_BYTES + MAX_CHUNK_BYTES

/** An item takes one byte on the wire and some fifty in memory, so their number has a limit of its own. */
const MAX_ITEMS = 500_000

const DECODING = { allowIndefinite: false, allowBigInt: false, allowNaN: false, allowInfinity: false }

/** A message that this node could not read, as opposed to a peer's reply that it could not read ours. */
export class MalformedMessageError extends W2mError {
  constructor(message: string) {
    super('bad-message', message)
  }
}

export function encodeFrame({ kind, id, more, chunk }: Frame): Uint8Array {
  const bytes = Buffer.allocUnsafe(HEADER_BYTES + chunk.length)
  bytes.writeUInt8(more ? kind | MORE : kind, 0)
  bytes.writeUInt32BE(id, 1)
  bytes.set(chunk, HEADER_BYTES)
  return bytes
}

export function decodeFrame(bytes: Uint8Array): Frame {
  if (bytes.length < HEADER_BYTES) throw new W2mError('bad-message', 'a frame is shorter than its header')
  const view = new DataView(bytes.buffer, bytes.byteOffset)
  const kind = view.getUint8(0) & ~MORE
  const more = (view.getUint8(0) & MORE) !== 0
  const chunk = bytes.subarray(HEADER_BYTES)
  if (kind < KIND.request || kind > KIND.alive) {
    throw new W2mError('bad-message', `a frame is of the unknown kind ${kind}`)
  }
  // Otherwise a peer could make us hold millions of empty pieces.
  if (more && chunk.length !== MAX_CHUNK_BYTES) {
    throw new W2mError('bad-message', 'a frame is neither full nor the last of its message')
  }
  return { kind: kind as Kind, id: view.getUint32(1), more, chunk }
}

export function encodeValue(value: unknown): Uint8Array {
  return encode(value ?? null, { ignoreUndefinedProperties: true })
}

/** Reads CBOR from a stranger. */
export function decodeValue(bytes: Uint8Array): unknown {
  // Not a Buffer, whose slices would keep the whole message alive.
  const plain = new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length)
  try {
    return decode(plain, { ...DECODING, tokenizer: new CountingTokenizer(plain, DECODING) })
  } catch (error) {
    const cause = error instanceof RangeError ? 'it is nested too deeply' : messageOf(error)
    throw new MalformedMessageError(`a message is malformed: ${cause}`)
  }
}

/** Checks a decoded message's shape. Fields that a later release adds are left out. */
export function parseMessage<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const result = schema.safeParse(value)
  if (result.success) return result.data
  const [issue] = result.error.issues
  const field = issue?.path.join('.').slice(0, 80) || 'its body'
  throw new MalformedMessageError(`a message is malformed at ${field}: ${issue?.message}`)
}

class CountingTokenizer extends Tokenizer {
  #items = 0

  override next(): Token {
    if (++this.#items > MAX_ITEMS) throw new Error(`it has more than ${MAX_ITEMS} items`)
    return super.next()
  }
}
