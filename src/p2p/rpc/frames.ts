import { deflateRawSync, inflateRawSync } from 'node:zlib'
import { decode, encode, type Token, Tokenizer } from 'cborg'
import type { z } from 'zod'
import { messageOf, W2mError } from '../../model/errors.ts'
import { DICTIONARY } from './dictionary.ts'
import type { Priority } from './operation.ts'

export const KIND = { request: 1, reply: 2, error: 3, cancel: 4, alive: 5, ack: 6 } as const
export type Kind = (typeof KIND)[keyof typeof KIND]

/** A piece of a message. Pieces of several messages alternate, so a large one holds up no other. */
export interface Frame {
  kind: Kind
  /** Chosen by the caller. A reply has the ID of its request. */
  id: number
  priority: Priority
  /** Another frame of this message follows. */
  more: boolean
  wantsAck: boolean
  /** Of the message as a whole. */
  isDeflated: boolean
  chunk: Uint8Array
}

const HEADER_BYTES = 3
const FLAG = { more: 0x80, background: 0x40, wantsAck: 0x20, isDeflated: 0x10 }
const KIND_BITS = 0x0f
export const MAX_ID = 0xffff
export const MIN_CHUNK_BYTES = 2048
export const MAX_CHUNK_BYTES = 16_384
export const MAX_FRAME_BYTES = HEADER_BYTES + MAX_CHUNK_BYTES

/** Less gains nothing. More is mostly bodies, which are packed already, and would hold up the thread. */
const DEFLATED_BYTES = { least: 160, most: 65_536 }

/** An item takes one byte on the wire and some fifty in memory, so their number has a limit of its own. */
const MAX_ITEMS = 500_000

const DECODING = { allowIndefinite: false, allowBigInt: false, allowNaN: false, allowInfinity: false }

/** A message that this node could not read, as opposed to a peer's reply that it could not read ours. */
export class MalformedMessageError extends W2mError {
  constructor(message: string) {
    super('bad-message', message)
  }
}

export function encodeFrame({ kind, id, priority, more, wantsAck, isDeflated, chunk }: Frame): Uint8Array {
  const bytes = Buffer.allocUnsafe(HEADER_BYTES + chunk.length)
  const flags =
    (more ? FLAG.more : 0) |
    (priority === 'background' ? FLAG.background : 0) |
    (wantsAck ? FLAG.wantsAck : 0) |
    (isDeflated ? FLAG.isDeflated : 0)
  bytes.writeUInt8(kind | flags, 0)
  bytes.writeUInt16BE(id, 1)
  bytes.set(chunk, HEADER_BYTES)
  return bytes
}

export function decodeFrame(bytes: Uint8Array): Frame {
  if (bytes.length < HEADER_BYTES) throw new W2mError('bad-message', 'a frame is shorter than its header')
  const view = new DataView(bytes.buffer, bytes.byteOffset)
  const has = (flag: number): boolean => (view.getUint8(0) & flag) !== 0
  const kind = view.getUint8(0) & KIND_BITS
  const chunk = bytes.subarray(HEADER_BYTES)
  if (kind < KIND.request || kind > KIND.ack) {
    throw new W2mError('bad-message', `a frame is of the unknown kind ${kind}`)
  }
  // Otherwise a peer could make us hold millions of empty pieces.
  if (has(FLAG.more) && chunk.length < MIN_CHUNK_BYTES) {
    throw new W2mError('bad-message', 'a frame is short, and not the last of its message')
  }
  return {
    kind: kind as Kind,
    id: view.getUint16(1),
    priority: has(FLAG.background) ? 'background' : 'reader',
    more: has(FLAG.more),
    wantsAck: has(FLAG.wantsAck),
    isDeflated: has(FLAG.isDeflated),
    chunk,
  }
}

/** Undefined unless it is shorter. */
export function deflate(body: Uint8Array): Uint8Array | undefined {
  if (body.length < DEFLATED_BYTES.least || body.length > DEFLATED_BYTES.most) return undefined
  const deflated = deflateRawSync(body, { dictionary: DICTIONARY })
  return deflated.length < body.length ? deflated : undefined
}

export function inflate(body: Uint8Array): Uint8Array {
  try {
    return inflateRawSync(body, { dictionary: DICTIONARY, maxOutputLength: DEFLATED_BYTES.most })
  } catch {
    throw new W2mError('bad-message', `a deflated message is damaged, or over ${DEFLATED_BYTES.most} bytes`)
  }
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
