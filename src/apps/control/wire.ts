import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto'
import { on } from 'node:events'
import type { Socket } from 'node:net'
import { decode, encode } from 'cborg'
import * as lengthPrefixed from 'it-length-prefixed'
import { z } from 'zod'
import { W2mError } from '../../model/errors.ts'

// What passes over the control socket: a handshake, then CBOR messages that each follow their length.

const NONCE_BYTES = 32
const MAX_MESSAGE_BYTES = 256_000_000
/** Generous, as a small box under load may be slow to answer. */
const HANDSHAKE_MS = 20_000

/** `id` is the caller's number for one run of a command. Several may run at once. */
export const requestSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('run'), id: z.int(), name: z.string(), input: z.unknown() }),
  z.object({ type: z.literal('cancel'), id: z.int() }),
])
export type Request = z.output<typeof requestSchema>

const errorSchema = z.object({
  code: z.string(),
  message: z.string(),
  retryAfterSeconds: z.number().optional(),
  originStatus: z.number().optional(),
})

export const replySchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('progress'), id: z.int(), value: z.unknown() }),
  z.object({ type: z.literal('done'), id: z.int(), value: z.unknown() }),
  z.object({ type: z.literal('failed'), id: z.int(), error: errorSchema }),
  z.object({ type: z.literal('cancelled'), id: z.int() }),
])
export type Reply = z.output<typeof replySchema>

/**
 * Each side proves that it has read the secret, without sending it. File modes alone would not do: anyone
 * may open a named pipe on Windows, or listen at an address that a crashed node left behind.
 */
export async function handshake(socket: Socket, secret: string, side: 'node' | 'caller'): Promise<void> {
  const proof = (prover: string, nonce: Buffer): Buffer =>
    createHmac('sha256', secret).update(prover).update(nonce).digest()
  const nonce = randomBytes(NONCE_BYTES)
  const expected = proof(side === 'node' ? 'caller' : 'node', nonce)
  const timer = setTimeout(
    () => socket.destroy(new Error(`it was silent for ${HANDSHAKE_MS / 1000} s`)),
    HANDSHAKE_MS,
  )
  try {
    socket.write(nonce)
    socket.write(proof(side, await readBytes(socket, NONCE_BYTES)))
    if (!timingSafeEqual(await readBytes(socket, expected.length), expected)) {
      throw new W2mError('untrusted', "it does not know the data folder's secret")
    }
  } finally {
    clearTimeout(timer)
  }
}

export function send(socket: Socket, message: Request | Reply): void {
  const frame = lengthPrefixed.encode.single(encode(message), { maxDataLength: MAX_MESSAGE_BYTES })
  if (socket.writable) socket.write(frame.subarray())
}

export async function* receive<Message>(socket: Socket, schema: z.ZodType<Message>): AsyncGenerator<Message> {
  const frames = lengthPrefixed.decode(socket as AsyncIterable<Uint8Array>, {
    maxDataLength: MAX_MESSAGE_BYTES,
  })
  for await (const frame of frames) yield schema.parse(decode(frame.subarray()))
}

async function readBytes(socket: Socket, count: number): Promise<Buffer> {
  let bytes: Buffer | null = socket.read(count)
  if (bytes === null && !socket.destroyed) {
    for await (const _ of on(socket, 'readable', { close: ['close'] })) {
      bytes = socket.read(count)
      if (bytes !== null) break
    }
  }
  if (bytes?.length !== count) throw new W2mError('peer-unreachable', 'it closed the connection')
  return bytes
}
