import type { Stream } from '@libp2p/interface'
import { z } from 'zod'
import { fromPlainError, toPlainError, W2mError } from '../../model/errors.ts'
import { decodeValue, encodeValue, KIND, MAX_ID, parseMessage } from './frames.ts'
import type { LinkEstimate } from './link-estimate.ts'
import type { Caller, Operation, Priority, ReplyOf } from './operation.ts'
import { Pulse, TICK_MS } from './pulse.ts'
import { type Message, Wire } from './wire.ts'

/** Enough for the whole snapshot of the largest page. */
const MAX_MESSAGE_BYTES = 48_000_000

/** Unfinished messages that one peer can make us hold, and answers that can wait for it. */
const MAX_BYTES_UNDER_WAY = { trusted: 2 * MAX_MESSAGE_BYTES, stranger: 16_000_000 }
const MAX_OPEN_REQUESTS = 1024
const REQUEST_TIMEOUT_MS = 60_000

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
  /** Default `reader`. */
  priority?: Priority | undefined
  /** For the peer's own work: round trips and transfers are added. Default 60 s. */
  timeoutMs?: number | undefined
  /** Called once if the peer falls silent. The request goes on until the peer is given up. */
  onQuiet?: (() => void) | undefined
}

export interface ChannelListener {
  serve(name: string, payload: unknown, caller: Omit<Caller, 'peer'>): Promise<unknown>
  closed(cause: Error): void
}

interface PendingRequest {
  settle(outcome: { value: unknown } | { error: unknown }): void
  onQuiet: (() => void) | undefined
}

/** Requests and replies in both directions over one stream that stays open. Replies come in any order. */
export class Channel {
  readonly #wire: Wire
  readonly #pulse: Pulse
  readonly #maxBytes: number
  readonly #pending = new Map<number, PendingRequest>()
  readonly #serving = new Map<number, AbortController>()
  #lastId = 0
  #timer: NodeJS.Timeout | undefined
  #closedBy: Error | undefined
  /** Set by a request and cleared by any frame. It outlasts a cancelled request, so a frozen peer is still found. */
  #expectsFrame = false

  constructor(
    stream: Stream,
    readonly link: LinkEstimate,
    private readonly listener: ChannelListener,
    isTrusted: boolean,
  ) {
    this.#maxBytes = MAX_BYTES_UNDER_WAY[isTrusted ? 'trusted' : 'stranger']
    const heard = (): void => {
      this.#expectsFrame = false
      this.#pulse.peerSilentMs = 0
    }
    this.#wire = new Wire(
      stream,
      link,
      { heard, received: (message) => this.#receive(message), closed: (cause) => this.#end(cause) },
      this.#maxBytes,
    )
    this.#pulse = new Pulse(link, this.#wire)
  }

  /** The peer has sent nothing since a request, for longer than a live peer would take. */
  get isQuiet(): boolean {
    return this.#pulse.isQuiet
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
    const { signal, onQuiet, priority = 'reader', timeoutMs = REQUEST_TIMEOUT_MS } = options
    signal?.throwIfAborted()
    if (this.#closedBy) throw unreachable(this.#closedBy)
    const body = encodeMessage([name, payload])
    if (this.#pending.size >= MAX_OPEN_REQUESTS || this.#wire.bytesAhead(priority) > this.#maxBytes)
      throw overloaded()
    do this.#lastId = (this.#lastId + 1) & MAX_ID
    while (this.#pending.has(this.#lastId))
    const id = this.#lastId
    return new Promise((resolve, reject) => {
      const giveUp = (error: unknown): void => {
        settle({ error })
        this.#wire.withdraw(KIND.request, id)
        this.#wire.signal(KIND.cancel, id)
      }
      const abort = (): void => giveUp(signal?.reason)
      const stopTimer = this.#startTimer(timeoutMs, priority, body.length, () =>
        giveUp(unreachable(new Error(`it did not finish in ${timeoutMs / 1000} s`))),
      )
      const settle: PendingRequest['settle'] = (outcome) => {
        this.#pending.delete(id)
        stopTimer()
        signal?.removeEventListener('abort', abort)
        if ('error' in outcome) reject(outcome.error)
        else resolve(outcome.value)
      }
      signal?.addEventListener('abort', abort)
      this.#pending.set(id, { settle, onQuiet })
      this.#expectsFrame = true
      this.#send({ kind: KIND.request, id, priority, body })
    })
  }

  #startTimer(workMs: number, priority: Priority, bytes: number, late: () => void): () => void {
    const { transferMs } = this.#pulse
    const { link } = this
    let granted = transferMs[priority]
    const check = (): void => {
      const moreMs = transferMs[priority] - granted
      granted += moreMs
      if (moreMs > 0) timer = setTimeout(check, moreMs)
      else late()
    }
    const inFlightBytes = link.inFlightBytes + Math.min(bytes, link.windowBytes)
    let timer = setTimeout(check, workMs + link.expectedMs() + link.expectedMs(inFlightBytes))
    return () => clearTimeout(timer)
  }

  #send(message: Message): void {
    this.#startTicking()
    this.#wire.send(message)
  }

  #receive(message: Message): void {
    const { kind, id, body } = message
    if (kind === KIND.request) {
      if (this.#serving.has(id)) throw new W2mError('bad-message', 'a request has the ID of an open one')
      void this.#answer(message)
    } else if (kind === KIND.cancel) {
      this.#cancel(id)
    } else if (kind !== KIND.alive) {
      this.#pending.get(id)?.settle(outcomeOf(kind === KIND.reply, body))
    }
  }

  /** Even a cancelled request is answered, since its caller would take silence for a frozen peer. */
  #cancel(id: number): void {
    const error = new W2mError('declined', 'the request was cancelled')
    const serving = this.#serving.get(id)
    if (serving) serving.abort(error)
    else if (this.#wire.withdraw(KIND.reply, id)) this.#sendError(id, error)
    else this.#wire.signal(KIND.alive)
  }

  async #answer({ id, priority, body }: Message): Promise<void> {
    const cancel = new AbortController()
    this.#serving.set(id, cancel)
    this.#startTicking()
    try {
      if (this.#serving.size > MAX_OPEN_REQUESTS) throw overloaded()
      const [name, payload] = parseMessage(requestSchema, decodeValue(body))
      const value = await this.listener.serve(name, payload, { priority, signal: cancel.signal })
      cancel.signal.throwIfAborted()
      if (this.#wire.bytesAhead(priority) > this.#maxBytes) throw overloaded()
      this.#send({ kind: KIND.reply, id, priority, body: encodeMessage(value) })
    } catch (error) {
      this.#sendError(id, error)
    } finally {
      this.#serving.delete(id)
    }
  }

  #sendError(id: number, error: unknown): void {
    this.#send({ kind: KIND.error, id, priority: 'reader', body: encodeValue(toPlainError(error)) })
  }

  #startTicking(): void {
    if (this.#timer || this.#closedBy) return
    this.#pulse.ownSilentMs = 0
    this.#timer = setInterval(() => this.#tick(), TICK_MS)
  }

  #tick(): void {
    const pulse = this.#pulse
    const isWaiting = this.#expectsFrame || this.#pending.size > 0 || this.link.inFlightBytes > 0
    const isWorking = this.#serving.size > 0 || this.#wire.bytesAhead('background') > 0
    if (!isWaiting && !isWorking) {
      clearInterval(this.#timer)
      this.#timer = undefined
      return
    }
    pulse.tick(isWaiting)
    if (isWorking && pulse.isAliveDue) this.#wire.signal(KIND.alive)
    if (pulse.isDead) {
      this.close(new SilenceError(`it was silent for ${pulse.peerSilentMs / 1000} s`))
    } else if (pulse.isQuiet) {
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
