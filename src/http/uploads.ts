import type { ServerResponse } from 'node:http'
import type { Socket } from 'node:net'
import type { Meter } from '../usage/meter.ts'
import type { Visit } from './handler.ts'

const SAMPLE_INTERVAL_MS = 1000

interface Tally {
  countedBytes: number
  visit: Visit
  /** Responses that have begun on this connection and not yet ended. */
  open: number
}

/**
 * Meters what goes out to browsers, headers included, from each connection's own count: so no handler can
 * forget to. A long download is counted as it goes, or many at once could run far past the day's limit.
 */
export class Uploads {
  readonly #tallies = new Map<Socket, Tally>()
  #timer: NodeJS.Timeout | undefined

  constructor(private readonly meter: Meter) {}

  start(): void {
    this.#timer = setInterval(() => {
      for (const [socket, tally] of this.#tallies) if (tally.open > 0) this.#count(socket, tally)
    }, SAMPLE_INTERVAL_MS).unref()
  }

  stop(): void {
    clearInterval(this.#timer)
  }

  watch(response: ServerResponse, visit: Visit): void {
    const { socket } = response.req
    const tally = this.#tallies.get(socket) ?? this.#begin(socket, visit)
    tally.visit = visit
    tally.open++
    response.on('close', () => {
      tally.open--
      this.#add(visit, 'requests', 1)
      this.#count(socket, tally)
    })
  }

  #begin(socket: Socket, visit: Visit): Tally {
    const tally = { countedBytes: 0, visit, open: 0 }
    this.#tallies.set(socket, tally)
    socket.once('close', () => this.#tallies.delete(socket))
    return tally
  }

  #count(socket: Socket, tally: Tally): void {
    const { bytesWritten } = socket
    this.#add(tally.visit, 'uploadBytes', bytesWritten - tally.countedBytes)
    tally.countedBytes = bytesWritten
  }

  #add({ site }: Visit, measure: 'requests' | 'uploadBytes', amount: number): void {
    this.meter.add(site === undefined ? 'node' : 'site', site ?? '', measure, amount)
  }
}
