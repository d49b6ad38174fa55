import type { Socket } from 'node:net'
import {
  AbstractMultiaddrConnection,
  type AbstractMultiaddrConnectionInit,
  type SendResult,
} from '@libp2p/utils'

/** How often a cut link looks whether it has been mended. */
export const CUT_POLL_MS = 100

export interface Path {
  oneWayMs: number
  isCut(): boolean
}

/** Runs steps in order, each a fixed time after it was given. While the path is cut they wait, as TCP's segments would. */
class DelayLine {
  readonly #steps: Array<{ dueAt: number; run(): void }> = []

  constructor(private readonly path: Path) {}

  add(run: () => void): void {
    const { oneWayMs, isCut } = this.path
    if (oneWayMs === 0 && this.#steps.length === 0 && !isCut()) run()
    else if (this.#steps.push({ dueAt: performance.now() + oneWayMs, run }) === 1) this.#wait(oneWayMs)
  }

  #wait(waitMs: number): void {
    setTimeout(() => this.#runDue(), waitMs).unref()
  }

  #runDue(): void {
    for (let step = this.#steps[0]; step !== undefined; step = this.#steps[0]) {
      const waitMs = this.path.isCut() ? CUT_POLL_MS : step.dueAt - performance.now()
      if (waitMs > 0) return void this.#wait(Math.ceil(waitMs))
      // It stays in the line while it runs, so that a step that it adds starts no second timer.
      step.run()
      this.#steps.shift()
    }
  }
}

/** The dialler's end of a real TCP connection. It delays both directions, so the listener needs no change. */
export class DelayedConnection extends AbstractMultiaddrConnection {
  readonly #socket: Socket
  readonly #outgoing: DelayLine

  constructor(socket: Socket, path: Path, init: AbstractMultiaddrConnectionInit) {
    super(init)
    this.#socket = socket
    this.#outgoing = new DelayLine(path)
    const incoming = new DelayLine(path)
    socket.on('data', (data) => incoming.add(() => this.onData(data)))
    socket.on('error', (error) => incoming.add(() => this.abort(error)))
    socket.on('close', () => incoming.add(() => this.onTransportClosed()))
  }

  /** The link has no limit on bandwidth, so it never pushes back. */
  sendData(data: Parameters<AbstractMultiaddrConnection['sendData']>[0]): SendResult {
    const bytes = data.slice()
    this.#outgoing.add(() => this.#socket.writable && this.#socket.write(bytes))
    return { sentBytes: bytes.length, canSendMore: true }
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
