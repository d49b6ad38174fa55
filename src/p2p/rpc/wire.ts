import type { Stream } from '@libp2p/interface'
import * as lengthPrefixed from 'it-length-prefixed'
import { pipe } from 'it-pipe'
import { messageOf, W2mError } from '../../model/errors.ts'
import {
  decodeFrame,
  deflate,
  encodeFrame,
  inflate,
  KIND,
  type Kind,
  MAX_FRAME_BYTES,
  MIN_CHUNK_BYTES,
} from './frames.ts'
import type { LinkEstimate } from './link-estimate.ts'
import type { Priority } from './operation.ts'
import { SendQueue } from './send-queue.ts'

export interface Message {
  kind: Kind
  id: number
  priority: Priority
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
const YAMUX_UPDATE_BYTES = 32_768
const NOTHING = new Uint8Array()

/** Carries whole messages both ways over one stream, cut into frames. */
export class Wire {
  /** The bytes of messages that have left or arrived. */
  movedBytes = 0
  writes = 0
  readonly #leaving: SendQueue
  readonly #arriving = new Map<string, { priority: Priority; bytes: number; chunks: Uint8Array[] }>()
  #arrivingBytes = 0
  #isFlushDue = false
  #isClosed = false

  constructor(
    private readonly stream: Stream,
    private readonly link: LinkEstimate,
    private readonly listener: WireListener,
    private readonly maxArrivingBytes: number,
  ) {
    this.#leaving = new SendQueue(link)
    batchWindowUpdates(stream)
    // Not `onDrain()`, whose promise stays resolved after the first drain.
    stream.addEventListener('drain', () => this.#flushSoon())
    this.#read().then(
      () => this.close(new Error('it closed the connection')),
      (error) => this.close(asCause(error)),
    )
  }

  /** The bytes that a new message of this priority may have to wait for. */
  bytesAhead(priority: Priority): number {
    const { reader, background } = this.#leaving.bytes
    return priority === 'reader' ? reader : reader + background
  }

  /** A message that could hold up one of this priority is on its way, in either direction. */
  isBusy(priority: Priority): boolean {
    if (this.bytesAhead(priority) > 0) return true
    return [...this.#arriving.values()].some((message) => [priority, 'reader'].includes(message.priority))
  }

  send(message: Message): void {
    if (this.#isClosed) return
    const deflated = deflate(message.body)
    this.#leaving.add({ ...message, body: deflated ?? message.body, isDeflated: deflated !== undefined })
    if (this.#leaving.length > MAX_WAITING_MESSAGES) this.close(new Error('it does not read its answers'))
    else this.#flushSoon()
  }

  /** Sends a frame without a body, ahead of all messages. */
  signal(kind: Kind, id = 0): void {
    this.send({ kind, id, priority: 'reader', body: NOTHING })
  }

  /** Stops sending a message. Returns false if it has left already. */
  withdraw(kind: Kind, id: number): boolean {
    return this.#leaving.withdraw(kind, id)
  }

  close(cause: Error): void {
    if (this.#isClosed) return
    this.#isClosed = true
    this.#arriving.clear()
    this.stream.abort(cause)
    this.listener.closed(cause)
  }

  /** Each write costs 30 bytes of yamux and Noise, and a packet, so small frames of one moment go together. */
  #flushSoon(): void {
    if (this.#isFlushDue) return
    this.#isFlushDue = true
    queueMicrotask(() => process.nextTick(() => this.#flush()))
  }

  #flush(): void {
    this.#isFlushDue = false
    try {
      while (!this.#isClosed && !this.stream.writableNeedsDrain) {
        const batch: Uint8Array[] = []
        for (let bytes = 0; bytes < MIN_CHUNK_BYTES; ) {
          const frame = this.#leaving.next()
          if (frame === undefined) break
          const encoded = lengthPrefixed.encode.single(encodeFrame(frame))
          batch.push(...encoded)
          bytes += encoded.byteLength
          this.movedBytes += frame.chunk.length
        }
        if (batch.length === 0) return
        this.writes++
        this.stream.send(Buffer.concat(batch))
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
    const { kind, id, priority, more, wantsAck, isDeflated, chunk } = decodeFrame(bytes)
    this.listener.heard()
    this.movedBytes += chunk.length
    if (wantsAck) this.signal(KIND.ack)
    if (kind === KIND.ack) {
      this.link.acknowledged()
      return void this.#flushSoon()
    }
    // These two end a message that their sender has withdrawn.
    if (kind === KIND.cancel) this.#remove(`${KIND.request} ${id}`)
    if (kind === KIND.error) this.#remove(`${KIND.reply} ${id}`)
    const key = `${kind} ${id}`
    if (more) return void this.#keep(key, priority, chunk)
    const earlier = this.#remove(key)
    const body = earlier.length > 0 ? Buffer.concat([...earlier, chunk]) : chunk
    this.listener.received({ kind, id, priority, body: isDeflated ? inflate(body) : body })
  }

  #keep(key: string, priority: Priority, chunk: Uint8Array): void {
    const message = this.#arriving.get(key) ?? { priority, bytes: 0, chunks: [] }
    this.#arriving.set(key, message)
    message.chunks.push(chunk)
    message.bytes += chunk.length
    this.#arrivingBytes += chunk.length
    if (this.#arrivingBytes > this.maxArrivingBytes)
      throw new W2mError('too-large', `it has over ${this.maxArrivingBytes} bytes of messages under way`)
  }

  #remove(key: string): Uint8Array[] {
    const { bytes = 0, chunks = [] } = this.#arriving.get(key) ?? {}
    this.#arriving.delete(key)
    this.#arrivingBytes -= bytes
    return chunks
  }
}

/** yamux answers every frame with a window update, which doubles the packets of small requests. It has no setting for this. */
function batchWindowUpdates(stream: Stream): void {
  const yamux = stream as unknown as {
    recvWindow: number
    recvWindowCapacity: number
    sendWindowUpdate(): void
  }
  const { sendWindowUpdate } = yamux
  yamux.sendWindowUpdate = () => {
    if (yamux.recvWindow - yamux.recvWindowCapacity >= YAMUX_UPDATE_BYTES) sendWindowUpdate.call(yamux)
  }
}

function asCause(error: unknown): Error {
  if (!(error instanceof Error)) return new Error(messageOf(error))
  const isBadLength = /^Invalid(Data|Message)Length/.test(error.name)
  return isBadLength ? new W2mError('bad-message', `a frame is over ${MAX_FRAME_BYTES} bytes long`) : error
}
