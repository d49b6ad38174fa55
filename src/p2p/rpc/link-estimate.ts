import { type EventLoopUtilization, performance as thread } from 'node:perf_hooks'

/** Half a second of a 256 kbit/s link at first. The most stays within yamux's own window, which knows no priorities. */
const WINDOW_BYTES = { least: 4096, first: 16_384, most: 196_608 }

/** A peer could otherwise buy time without end by answering late. */
const MAX_ROUND_TRIP_MS = 5000

/** Above this share of the time at work, a late acknowledgement says more of this node than of the link. */
const SATURATED = 0.9

interface Unacknowledged {
  bytes: number
  sentAt: number
  acknowledgedBefore: number
  /** Too little was in flight for it to queue behind our own bytes. */
  wasAlone: boolean
  thread: EventLoopUtilization
}

/**
 * What acknowledgements tell of the link to one peer. Bytes that are handed to TCP cannot be overtaken, and modems
 * buffer many seconds of them. So, as in LEDBAT, a window holds those in flight to what the link carries in a little
 * more than a round trip.
 */
export class LinkEstimate {
  /** Of the empty link. */
  roundTripMs: number
  /** Of late, with the queues on the way. */
  delayMs: number
  windowBytes = WINDOW_BYTES.first
  inFlightBytes = 0
  measuredAt = Number.NEGATIVE_INFINITY
  readonly #unacknowledged: Unacknowledged[] = []
  #acknowledgedBytes = 0
  #farSamples = 0

  /** The guess serves until the first acknowledgement. */
  constructor(guessMs: number) {
    this.roundTripMs = Math.min(guessMs, MAX_ROUND_TRIP_MS)
    this.delayMs = this.roundTripMs
  }

  /** The rate that the link has shown so far. It may well be faster. */
  get bytesPerSecond(): number {
    return (1000 * this.windowBytes) / this.#allowedMs
  }

  /** How long an exchange of so many bytes should take now, without the peer's own work. */
  expectedMs(bytes = 0): number {
    return Math.max(this.delayMs, this.roundTripMs) + (1000 * bytes) / this.bytesPerSecond
  }

  /** These bytes have left, and the last of them asks for an acknowledgement. */
  sent(bytes: number, now = performance.now()): void {
    this.#unacknowledged.push({
      bytes,
      sentAt: now,
      acknowledgedBefore: this.#acknowledgedBytes,
      wasAlone: this.inFlightBytes <= WINDOW_BYTES.least,
      thread: thread.eventLoopUtilization(),
    })
    this.inFlightBytes += bytes
  }

  acknowledged(now = performance.now()): void {
    const oldest = this.#unacknowledged.shift()
    if (oldest === undefined) return
    this.inFlightBytes -= oldest.bytes
    this.#acknowledgedBytes += oldest.bytes
    const sampleMs = Math.max(now - oldest.sentAt, 0.01)
    const isSaturated = thread.eventLoopUtilization(oldest.thread).utilization > SATURATED
    if (this.measuredAt < 0) this.roundTripMs = this.delayMs = Math.min(sampleMs, MAX_ROUND_TRIP_MS)
    this.measuredAt = now
    if (isSaturated && sampleMs > this.#allowedMs) return
    this.#measureRoundTrip(Math.min(sampleMs, MAX_ROUND_TRIP_MS), oldest.wasAlone)
    const bytesPerMs = (this.#acknowledgedBytes - oldest.acknowledgedBefore) / sampleMs
    this.#moveWindow(bytesPerMs * this.#allowedMs, oldest.bytes, sampleMs > this.#allowedMs)
  }

  /** The round trip with the longest queue that a reader should find. Less would leave a long link half used. */
  get #allowedMs(): number {
    return 1.25 * this.roundTripMs + 100
  }

  #measureRoundTrip(sampleMs: number, wasAlone: boolean): void {
    // One late answer, as after a cut, must not stretch every time-out.
    this.delayMs = Math.min(sampleMs, 2 * this.delayMs + 300)
    // A queue that our own windows allow is never this long, so the route itself has changed.
    if (sampleMs <= 2 * this.#allowedMs) this.#farSamples = 0
    else if (wasAlone) this.#farSamples++
    if (sampleMs < this.roundTripMs || this.#farSamples >= 2) {
      this.roundTripMs = sampleMs
      this.#farSamples = 0
    }
  }

  /** At most doubles in a round trip. It shrinks only on a queue, since a low rate may mean that there was little to send. */
  #moveWindow(wanted: number, acknowledged: number, isQueued: boolean): void {
    const now = this.windowBytes
    const next = isQueued
      ? now - Math.max(0, now - wanted) * Math.min(1, (2 * acknowledged) / now)
      : Math.max(now, Math.min(wanted, now + acknowledged))
    this.windowBytes = Math.min(Math.max(next, WINDOW_BYTES.least), WINDOW_BYTES.most)
  }
}
