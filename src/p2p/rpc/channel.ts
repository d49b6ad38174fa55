import type { Stream } from '@libp2p/interface'
import { z } from 'zod'
import { fromPlainError, toPlainError, W2mError } from '../../model/errors.ts'
import { decodeValue, encodeValue, KIND, parseMessage } from './frames.ts'
import type { Operation, ReplyOf } from './operation.ts'
import { type Message, Wire } from './wire.ts'

/** Enough for the whole snapshot of the largest page. */
const MAX_MESSAGE_BYTES = 48_000_000

/** Unfinished messages that one peer can make us hold, and answers that can wait for it. */
const MAX_BYTES_UNDER_WAY = { trusted: 2 * MAX_MESSAGE_BYTES, stranger: 16_000_000 }
const MAX_OPEN_REQUESTS = 1024
const REQUEST_TIMEOUT_MS = 60_000

/** Silence is counted in ticks, not read from a clock, so that a stall of our own is not blamed on the peer. */
const TICK_MS = 100
const ALIVE_EVERY_MS = 200
const QUIET_AFTER_MS = 600
const DEAD_AFTER_MS = 4000
const MAX_ROUND_TRIP_MS = 1000

const NOTHING = new Uint8Array()

const requestSchema = z.tuple([z.string().max(32), z.unknown()])
const errorSchema = z.object({
  code: z.string().max(64),
  message: z.string().transform((text) => text.slice(0, 1000)),
  retryAfterSeconds: z.number().min(0).max(1e7).optional(),
  originStatus: z.int().min(100).max(999).optional(),
})

/** The cause of a channel's end when its peer is frozen or cut off. */
export class SilenceError extends Error {}

export interface RequestOptions {
  signal?: AbortSignal | undefined
  /** For a peer that keeps saying that it is working. Default 60 s. */
  timeoutMs?: number | undefined
  /** Called once if the peer falls silent. The request goes on until the peer is given up. */
  onQuiet?: (() => void) | undefined
}

export interface ChannelListener {
  serve(name: string, payload: unknown, signal: AbortSignal): Promise<unknown>
  closed(cause: Error): void
}

interface PendingRequest {
  settle(outcome: { value: unknown } | { error: unknown }): void
  onQuiet: (() => void) | undefined
}

/** Requests and replies in both directions over one stream that stays open. Replies come in any order. */
export class Channel {
  /** 0 until the first ping is answered. A longer round trip allows the peer a longer silence. */
  roundTripMs = 0
  readonly #wire: Wire
  readonly #maxBytes: number
  readonly #pending = new Map<number, PendingRequest>()
  readonly #serving = new Map<number, AbortController>()
  #lastId = 0
  #timer: NodeJS.Timeout | undefined
  #closedBy: Error | undefined
  /** Set by a request and cleared by any frame. It outlasts a cancelled request, so a frozen peer is still found. */
  #expectsFrame = false
  #peerSilentMs = 0
  #ownSilentMs = 0

  constructor(
    stream: Stream,
    private readonly listener: ChannelListener,
    isTrusted: boolean,
  ) {
    this.#maxBytes = MAX_BYTES_UNDER_WAY[isTrusted ? 'trusted' : 'stranger']
    const heard = (): void => {
      this.#expectsFrame = false
      this.#peerSilentMs = 0
      this.#startTicking()
    }
    this.#wire = new Wire(
      stream,
      { heard, received: (message) => this.#receive(message), closed: (cause) => this.#end(cause) },
      this.#maxBytes,
    )
  }

  /** The peer has sent nothing since a request, for longer than a live peer would take. */
  get isQuiet(): boolean {
    return this.#peerSilentMs >= QUIET_AFTER_MS + 2 * this.roundTripMs
  }

  /** The estimate falls at once and rises slowly. It is capped, or a peer could buy time by answering late. */
  recordRoundTrip(sampleMs: number): void {
    this.roundTripMs = Math.min(sampleMs, MAX_ROUND_TRIP_MS, this.roundTripMs * 1.5 || Infinity)
  }

  async request<Op extends Operation>(
    operation: Op,
    payload: z.input<Op['request']>,
    options: RequestOptions = {},
  ): Promise<ReplyOf<Op>> {
    return parseMessage<Op['reply']>(operation.reply, await this.#exchange(operation.name, payload, options))
  }

  close(cause: Error): void {
    this.#wire.close(cause)
  }

  #exchange(name: string, payload: unknown, options: RequestOptions): Promise<unknown> {
    const { signal, onQuiet, timeoutMs = REQUEST_TIMEOUT_MS } = options
    signal?.throwIfAborted()
    if (this.#closedBy) throw unreachable(this.#closedBy)
    const body = encodeMessage([name, payload])
    if (this.#pending.size >= MAX_OPEN_REQUESTS || this.#wire.leavingBytes > this.#maxBytes)
      throw overloaded()
    this.#lastId = (this.#lastId + 1) >>> 0
    const id = this.#lastId
    return new Promise((resolve, reject) => {
      const giveUp = (error: unknown): void => {
        settle({ error })
        this.#send({ kind: KIND.cancel, id, body: NOTHING })
      }
      const abort = (): void => giveUp(signal?.reason)
      const late = (): void => giveUp(unreachable(new Error(`it did not finish in ${timeoutMs / 1000} s`)))
      const timer = setTimeout(late, timeoutMs)
      const settle: PendingRequest['settle'] = (outcome) => {
        this.#pending.delete(id)
        clearTimeout(timer)
        signal?.removeEventListener('abort', abort)
        if ('error' in outcome) reject(outcome.error)
        else resolve(outcome.value)
      }
      signal?.addEventListener('abort', abort)
      this.#pending.set(id, { settle, onQuiet })
      this.#expectsFrame = true
      this.#startTicking()
      this.#send({ kind: KIND.request, id, body })
    })
  }

  #send(message: Message): void {
    this.#ownSilentMs = 0
    this.#wire.send(message)
  }

  #receive({ kind, id, body }: Message): void {
    if (kind === KIND.request) {
      if (this.#serving.has(id)) throw new W2mError('bad-message', 'a request has the ID of an open one')
      void this.#answer(id, body)
    } else if (kind === KIND.cancel) {
      this.#serving.get(id)?.abort(new W2mError('declined', 'the request was cancelled'))
    } else if (kind !== KIND.alive) {
      this.#pending.get(id)?.settle(outcomeOf(kind === KIND.reply, body))
    }
  }

  /** Even a cancelled request is answered, since its caller would take silence for a frozen peer. */
  async #answer(id: number, body: Uint8Array): Promise<void> {
    const cancel = new AbortController()
    this.#serving.set(id, cancel)
    try {
      if (this.#serving.size > MAX_OPEN_REQUESTS) throw overloaded()
      const [name, payload] = parseMessage(requestSchema, decodeValue(body))
      const value = await this.listener.serve(name, payload, cancel.signal)
      cancel.signal.throwIfAborted()
      if (this.#wire.leavingBytes > this.#maxBytes) throw overloaded()
      this.#send({ kind: KIND.reply, id, body: encodeMessage(value) })
    } catch (error) {
      this.#send({ kind: KIND.error, id, body: encodeValue(toPlainError(error)) })
    } finally {
      this.#serving.delete(id)
    }
  }

  #startTicking(): void {
    if (this.#timer || this.#closedBy) return
    this.#ownSilentMs = 0
    this.#timer = setInterval(() => this.#tick(), TICK_MS)
  }

  #tick(): void {
    const isWaiting = this.#expectsFrame || this.#pending.size > 0
    const isWorking = this.#serving.size > 0 || this.#wire.isReceiving
    if (!isWaiting && !isWorking) {
      clearInterval(this.#timer)
      this.#timer = undefined
      return
    }
    this.#ownSilentMs += TICK_MS
    if (isWorking && this.#ownSilentMs >= ALIVE_EVERY_MS && this.#wire.leavingBytes === 0) {
      this.#send({ kind: KIND.alive, id: 0, body: NOTHING })
    }
    if (isWaiting) this.#countSilence()
  }

  #countSilence(): void {
    this.#peerSilentMs += TICK_MS
    if (this.#peerSilentMs >= DEAD_AFTER_MS + 4 * this.roundTripMs) {
      this.close(new SilenceError(`it was silent for ${this.#peerSilentMs / 1000} s`))
    } else if (this.isQuiet) {
      for (const request of [...this.#pending.values()]) {
        request.onQuiet?.()
        request.onQuiet = undefined
      }
    }
  }

  #end(cause: Error): void {
    this.#closedBy = cause
    clearInterval(this.#timer)
    this.listener.closed(cause)
    const error = unreachable(cause)
    for (const request of [...this.#pending.values()]) request.settle({ error })
    for (const cancel of this.#serving.values()) cancel.abort(error)
  }
}

function encodeMessage(value: unknown): Uint8Array {
  const body = encodeValue(value)
  if (body.length <= MAX_MESSAGE_BYTES) return body
  throw new W2mError('too-large', `a message is over the limit of ${MAX_MESSAGE_BYTES / 1e6} MB`)
}

function outcomeOf(isReply: boolean, body: Uint8Array): { value: unknown } | { error: unknown } {
  try {
    const value = decodeValue(body)
    return isReply ? { value } : { error: fromPlainError(parseMessage(errorSchema, value)) }
  } catch (error) {
    return { error }
  }
}

function unreachable(cause: Error): W2mError {
  return new W2mError('peer-unreachable', `a peer gave no answer: ${cause.message}`, { cause })
}

function overloaded(): W2mError {
  return new W2mError('overloaded', 'too much is under way between these two peers', { retryAfterSeconds: 1 })
}
