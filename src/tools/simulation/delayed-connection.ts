import type { Socket } from 'node:net'
import {
  AbstractMultiaddrConnection,
  type AbstractMultiaddrConnectionInit,
  type SendResult,
} from '@libp2p/utils'

/** How often a cut link looks whether it has been mended. */
export const CUT_POLL_MS = 100

/** What TCP carries in one packet on Ethernet. */
const SEGMENT_BYTES = 1448

/** One direction of a connection. */
export interface Path {
  /** Queues a packet on the links of both ends, and returns when it arrives, by `performance.now()`. */
  book(bytes: number): number
  isCut(): boolean
  /** Whether packets take any time for their size. */
  isLimited(): boolean
}

/** Delivers packets in order, each at its time. Those that meet a cut are sent again when it ends, as by TCP. */
class DelayLine {
  readonly #packets: Array<{ bytes: number; dueAt: number; deliver(): void }> = []
  #wasCut = false

  constructor(private readonly path: Path) {}

  carry(data: Uint8Array, deliver: (data: Uint8Array) => void): void {
    const step = this.path.isLimited() ? SEGMENT_BYTES : data.length
    for (let at = 0; at < data.length; at += step) {
      const part = data.subarray(at, at + step)
      this.add(() => deliver(part), part.length)
    }
  }

  add(deliver: () => void, bytes = 0): void {
    const dueAt = this.path.book(bytes)
    if (this.#packets.push({ bytes, dueAt, deliver }) === 1) this.#deliverDue()
  }

  #deliverDue(): void {
    for (let packet = this.#packets[0]; packet !== undefined; packet = this.#packets[0]) {
      const isCut = this.path.isCut()
      if (this.#wasCut && !isCut) for (const lost of this.#packets) lost.dueAt = this.path.book(lost.bytes)
      this.#wasCut = isCut
      const waitMs = isCut ? CUT_POLL_MS : packet.dueAt - performance.now()
      if (waitMs > 0) return void setTimeout(() => this.#deliverDue(), Math.ceil(waitMs)).unref()
      // It stays in the line meanwhile, so that a packet that it causes starts no second timer.
      packet.deliver()
      this.#packets.shift()
    }
  }
}

/** The bytes of IP and TCP headers for one write: 52 for each packet, and for an acknowledgement of every second one. */
export function headerBytesOf(bytes: number): number {
  return 1.5 * 52 * Math.max(1, Math.ceil(bytes / SEGMENT_BYTES))
}

/** The dialler's end of a real TCP connection. It delays both directions, so the listener needs no change. */
export class DelayedConnection extends AbstractMultiaddrConnection {
  readonly #socket: Socket
  readonly #outgoing: DelayLine

  constructor(socket: Socket, paths: { out: Path; back: Path }, init: AbstractMultiaddrConnectionInit) {
    super(init)
    this.#socket = socket
    this.#outgoing = new DelayLine(paths.out)
    const incoming = new DelayLine(paths.back)
    socket.on('data', (data: Buffer) => incoming.carry(data, (part) => this.onData(part)))
    socket.on('error', (error) => incoming.add(() => this.abort(error)))
    socket.on('close', () => incoming.add(() => this.onTransportClosed()))
  }

  /** It never pushes back, like a modem with a very deep buffer: the worst case for a reader behind a transfer. */
  sendData(data: Parameters<AbstractMultiaddrConnection['sendData']>[0]): SendResult {
    this.#outgoing.carry(data.slice(), (part) => this.#socket.writable && this.#socket.write(part))
    return { sentBytes: data.byteLength, canSendMore: true }
  }

  async sendClose(): Promise<void> {
    this.#outgoing.add(() => this.#socket.destroySoon())
  }

  sendReset(): void {
    this.#outgoing.add(() => this.#socket.destroy())
  }

  sendPause(): void {
    this.#socket.pause()
  }

  sendResume(): void {
    this.#socket.resume()
  }
}
