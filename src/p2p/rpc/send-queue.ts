import { type Frame, KIND, type Kind, MAX_CHUNK_BYTES, MIN_CHUNK_BYTES } from './frames.ts'
import type { LinkEstimate } from './link-estimate.ts'
import type { Priority } from './operation.ts'

/** Enough for most first screens to leave at once, whatever the background has in flight. */
const READER_EXTRA_BYTES = 40_000

/** A request asks for an acknowledgement, however small it is, if the round trip is older than this. */
const MEASURE_EVERY_MS = 2000

export type Outgoing = Pick<Frame, 'kind' | 'id' | 'priority' | 'isDeflated'> & { body: Uint8Array }

/** Decides which frame leaves next: signals, then readers' messages in turns, then the shortest of the background's. */
export class SendQueue {
  readonly bytes: Record<Priority, number> = { reader: 0, background: 0 }
  readonly #signals: Outgoing[] = []
  readonly #waiting: Record<Priority, Outgoing[]> = { reader: [], background: [] }
  #bytesInTurn = 0
  /** Sent since the last frame that asked for an acknowledgement. */
  #unmarkedBytes = 0

  constructor(private readonly link: LinkEstimate) {}

  get length(): number {
    return this.#signals.length + this.#waiting.reader.length + this.#waiting.background.length
  }

  add(message: Outgoing): void {
    const { priority, body } = message
    if (body.length === 0) return void this.#signals.push(message)
    const line = this.#waiting[priority]
    const isAhead = (other: Outgoing): boolean => priority === 'reader' || other.body.length <= body.length
    line.splice(line.findLastIndex(isAhead) + 1, 0, message)
    this.bytes[priority] += body.length
  }

  /** Drops what has not left of a message. Returns false if there is nothing. */
  withdraw(kind: Kind, id: number): boolean {
    for (const line of Object.values(this.#waiting)) {
      const message = line.find((other) => other.kind === kind && other.id === id)
      if (message === undefined) continue
      line.splice(line.indexOf(message), 1)
      this.bytes[message.priority] -= message.body.length
      return true
    }
    return false
  }

  /** Undefined while nothing waits, or the window is full. */
  next(): Frame | undefined {
    const signal = this.#signals.shift()
    if (signal) return { ...headOf(signal), more: false, wantsAck: false, chunk: signal.body }
    const { link } = this
    const priority = this.#waiting.reader.length > 0 ? 'reader' : 'background'
    const line = this.#waiting[priority]
    const [message] = line
    const room = link.windowBytes + (priority === 'reader' ? READER_EXTRA_BYTES : 0) - link.inFlightBytes
    if (message === undefined || room <= 0) return undefined

    // Small frames on a slow link, since the peer hears nothing of a frame until it is whole.
    const size = Math.min(Math.max(link.bytesPerSecond / 16, MIN_CHUNK_BYTES), MAX_CHUNK_BYTES)
    const chunk = message.body.subarray(0, size)
    message.body = message.body.subarray(chunk.length)
    this.bytes[priority] -= chunk.length
    const more = message.body.length > 0
    if (priority === 'reader') this.#bytesInTurn += chunk.length
    if (!more || (priority === 'reader' && this.#bytesInTurn >= MAX_CHUNK_BYTES)) {
      line.shift()
      if (more) line.push(message)
      this.#bytesInTurn = 0
    }
    return { ...headOf(message), more, wantsAck: this.#mark(message.kind, chunk.length), chunk }
  }

  #mark(kind: Kind, bytes: number): boolean {
    const { link } = this
    this.#unmarkedBytes += bytes
    const isStale = link.inFlightBytes === 0 && performance.now() - link.measuredAt > MEASURE_EVERY_MS
    if (this.#unmarkedBytes < MIN_CHUNK_BYTES && !(isStale && kind === KIND.request)) return false
    link.sent(this.#unmarkedBytes)
    this.#unmarkedBytes = 0
    return true
  }
}

function headOf({ kind, id, priority, isDeflated }: Outgoing): Omit<Outgoing, 'body'> {
  return { kind, id, priority, isDeflated }
}
