import { W2mError } from '../model/errors.ts'

/** One origin out of reach is more likely down, or mistyped, than the uplink is. */
const ORIGINS_FOR_DOUBT = 3

const FIRST_PROBE_MS = 2000
const LAST_PROBE_MS = 60_000

/**
 * Whether a fetch failed before the origin heard of it: no name, no route, no connection or no valid
 * certificate. The cause may then lie with this node, and another may do better.
 */
export function neverReachedOrigin(error: unknown): error is W2mError {
  if (!(error instanceof W2mError) || !(error.cause instanceof Error)) return false
  if (error.cause instanceof W2mError) return neverReachedOrigin(error.cause)
  // A host with several addresses gives one error for each.
  const cause = error.cause instanceof AggregateError ? error.cause.errors[0] : error.cause
  const { code = '', syscall } = cause as NodeJS.ErrnoException
  return (
    syscall === 'connect' ||
    /^(?:ENOTFOUND|EAI_|EPROXY|E(?:NET|HOST)UNREACH)|CONNECT_TIMEOUT|CERT|SIGNATURE/.test(code)
  )
}

export type LastFetch = 'none' | 'answered' | 'missed'

/** Whether this node can reach origins, as its own fetches show. While it cannot, it keeps trying. */
export class Uplink {
  readonly #probe: (origin: string) => Promise<unknown>
  readonly #listeners = new Set<() => void>()
  /** The origins that were out of reach since one last answered, the newest last. */
  #missed: string[] = []
  /** Those of them that gave no answer of any kind, not even a refusal. */
  readonly #silent = new Set<string>()
  /** The origin that last answered this node or a peer, and so the best one to probe. */
  #alive: string | undefined
  #isUp = true
  #answers = 0
  #answeredAt = performance.now()
  #lastFetchByPeer: LastFetch = 'none'
  #timer: NodeJS.Timeout | undefined
  #isStopped = false

  /** @param probe Sends the origin any request whose outcome comes back through `noteAnswer`. */
  constructor(probe: (origin: string) => Promise<unknown>) {
    this.#probe = probe
  }

  get isUp(): boolean {
    return this.#isUp
  }

  /** What readers are told. `isUp` only chooses homes, and holds until several fetches have failed. */
  get lastFetch(): LastFetch {
    if (this.#missed.length > 0) return 'missed'
    return this.#answers > 0 ? 'answered' : 'none'
  }

  get lastFetchByPeer(): LastFetch {
    return this.#lastFetchByPeer
  }

  /** How often an origin has answered this node. */
  get answers(): number {
    return this.#answers
  }

  /** Since an origin last answered this node, or a peer on its behalf. */
  get msSinceAnswer(): number {
    return performance.now() - this.#answeredAt
  }

  /** Calls `listener` when `isUp` changes, until the function that it gives is called. */
  onChange(listener: () => void): () => void {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  noteFetchByPeer(outcome: 'answered' | 'missed'): void {
    this.#lastFetchByPeer = outcome
    if (outcome === 'answered') this.#answeredAt = performance.now()
  }

  noteAnswer(origin: string): void {
    this.#answers++
    this.#answeredAt = performance.now()
    this.#alive = origin
    this.#missed = []
    this.#silent.clear()
    this.#set(true)
  }

  noteFailure(origin: string, error: unknown): void {
    if (!neverReachedOrigin(error)) return
    this.#missed = [...this.#missed.filter((other) => other !== origin), origin].slice(-ORIGINS_FOR_DOUBT)
    // A name that does not exist, or a refused connection, is some other machine's answer.
    if (!/^(?:ENOTFOUND|ECONNREFUSED|EPROXYREFUSED)$/.test((error.cause as NodeJS.ErrnoException).code ?? ''))
      this.#silent.add(origin)
    if (this.#silent.size < ORIGINS_FOR_DOUBT) return
    this.#silent.clear()
    this.#set(false)
  }

  /** An origin that answers a peer is not down. If this node has just missed it, the fault is here. */
  noteAnswerToPeer(origin: string): void {
    const isMissed = this.#missed.includes(origin)
    if (isMissed || !this.#isUp) this.#alive = origin
    if (isMissed) this.#set(false)
  }

  stop(): void {
    this.#isStopped = true
    clearTimeout(this.#timer)
  }

  #set(isUp: boolean): void {
    if (isUp === this.#isUp) return
    this.#isUp = isUp
    clearTimeout(this.#timer)
    if (!isUp) this.#probeAfter(FIRST_PROBE_MS)
    for (const listener of this.#listeners) listener()
  }

  #probeAfter(waitMs: number): void {
    if (this.#isStopped) return
    const timer = setTimeout(async () => {
      const origins = new Set([this.#alive ?? [], this.#missed.slice(0, 1)].flat())
      await Promise.allSettled(Array.from(origins, this.#probe))
      if (this.#isUp || this.#timer !== timer) return
      // With no origin that is known to answer, the probes prove nothing, and real fetches must decide anew.
      if (this.#alive === undefined && waitMs === LAST_PROBE_MS) this.#set(true)
      else this.#probeAfter(Math.min(1.5 * waitMs, LAST_PROBE_MS))
    }, waitMs).unref()
    this.#timer = timer
  }
}
