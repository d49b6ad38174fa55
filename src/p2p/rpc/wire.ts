import type { Stream } from '@libp2p/interface'
import * as lengthPrefixed from 'it-length-prefixed'
import { pipe } from 'it-pipe'
import { messageOf, W2mError } from '../../model/errors.ts'
import { decodeFrame, encodeFrame, type Kind, MAX_CHUNK_BYTES, MAX_FRAME_BYTES } from './frames.ts'

export interface Message {
  kind: Kind
  id: number
  body: Uint8Array
}

export interface WireListener {
  /** Called for every frame, even one that does not complete a message. */
  heard(): void
  received(message: Message): void
  closed(cause: Error): void
}

/** A peer that lets this many answers pile up is not reading them. */
const MAX_WAITING_MESSAGES = 8192

/** Carries whole messages both ways over one stream, cut into frames that take turns. */
export class Wire {
  readonly #leaving: Message[] = []
  readonly #arriving = new Map<string, Uint8Array[]>()
  #leavingBytes = 0
  #arrivingBytes = 0
  #isClosed = false

  constructor(
    private readonly stream: Stream,
    private readonly listener: WireListener,
    private readonly maxArrivingBytes: number,
  ) {
    // Not `onDrain()`, whose promise stays resolved after the first drain.
    stream.addEventListener('drain', () => queueMicrotask(() => this.#flush()))
    this.#read().then(
      () => this.close(new Error('it closed the connection')),
      (error) => this.close(asCause(error)),
    )
  }

  get leavingBytes(): number {
    return this.#leavingBytes
  }

  /** A message has begun to arrive, and is not whole yet. */
  get isReceiving(): boolean {
    return this.#arriving.size > 0
  }

  send(message: Message): void {
    if (this.#isClosed) return
    this.#leaving.push(message)
    this.#leavingBytes += message.body.length
    if (this.#leaving.length > MAX_WAITING_MESSAGES) this.close(new Error('it does not read its answers'))
    else this.#flush()
  }

  close(cause: Error): void {
    if (this.#isClosed) return
    this.#isClosed = true
    this.#leaving.length = 0
    this.#arriving.clear()
    this.stream.abort(cause)
    this.listener.closed(cause)
  }

  #flush(): void {
    try {
      while (!this.#isClosed && !this.stream.writableNeedsDrain) {
        const message = this.#leaving.shift()
        if (message === undefined) return
        const { kind, id, body } = message
        const chunk = body.subarray(0, MAX_CHUNK_BYTES)
        const more = body.length > chunk.length
        if (more) this.#leaving.push({ kind, id, body: body.subarray(MAX_CHUNK_BYTES) })
        this.#leavingBytes -= chunk.length
        this.stream.send(lengthPrefixed.encode.single(encodeFrame({ kind, id, more, chunk })))
      }
    } catch (error) {
      this.close(asCause(error))
    }
  }

  async #read(): Promise<void> {
    await pipe(
      this.stream,
      (source) => lengthPrefixed.decode(source, { maxDataLength: MAX_FRAME_BYTES }),
      async (frames) => {
        for await (const frame of frames) {
          if (this.#isClosed) return
          this.#take(frame.subarray())
        }
      },
    )
  }

  #take(bytes: Uint8Array): void {
    const { kind, id, more, chunk } = decodeFrame(bytes)
    this.listener.heard()
    const key = `${kind} ${id}`
    const earlier = this.#arriving.get(key) ?? []
    if (more) {
      earlier.push(chunk)
      this.#arriving.set(key, earlier)
      this.#arrivingBytes += chunk.length
      if (this.#arrivingBytes <= this.maxArrivingBytes) return
      throw new W2mError('too-large', `it has over ${this.maxArrivingBytes} bytes of messages under way`)
    }
    this.#arriving.delete(key)
    this.#arrivingBytes -= earlier.length * MAX_CHUNK_BYTES
    this.listener.received({
      kind,
      id,
      body: earlier.length > 0 ? Buffer.concat([...earlier, chunk]) : chunk,
    })
  }
}

function asCause(error: unknown): Error {
  if (!(error instanceof Error)) return new Error(messageOf(error))
  const isBadLength = /^Invalid(Data|Message)Length/.test(error.name)
  return isBadLength ? new W2mError('bad-message', `a frame is over ${MAX_FRAME_BYTES} bytes long`) : error
}
