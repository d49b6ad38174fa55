import { type ErrorCode, messageOf, W2mError } from '../model/errors.ts'
import type { Answer } from './answers.ts'
import { requestAnswer } from './request.ts'

/** Each byte that arrives buys its peer this much patience, so a slow link is not shared with a second copy. */
const PATIENCE_MS_PER_BYTE = 1

/** But a peer that trickles for ever buys no more than this many times the patience. */
const MAX_PATIENCE_FACTOR = 5

/** These say more about a peer than about the page. The later, the less they tell the caller. */
const PEER_FAULTS: ErrorCode[] = ['untrusted', 'bad-message', 'peer-unreachable']

export interface Question<Result> {
  path: string
  /** Throws unless the answer proves itself. */
  prove(answer: Answer, peer: string): Result
  /** Whether a result ends the search. Others are kept in case nothing better comes. */
  isFinal?(result: Result): boolean
  signal: AbortSignal | undefined
}

/** Asks peers in turn, the one that last answered first, and those that failed last. */
export class Peers {
  // Not `#` fields: for old browsers, the bundle would need 200 bytes of helpers for them.
  constructor(
    private order: string[],
    private readonly patienceMs: number,
    private readonly timeoutMs: number,
  ) {}

  /**
   * Gives the first final result alone, or else all the others. No error ends the search, since a peer
   * may lie about that too. A silent peer may be waiting for a slow origin, so it stays in the race.
   */
  ask<Result>({ path, prove, isFinal, signal }: Question<Result>): Promise<Result[]> {
    const waiting = [...this.order]
    const running = new Set<AbortController>()
    const results: Result[] = []
    const failures = new Map<string, W2mError>()
    let timer: ReturnType<typeof setTimeout> | undefined
    let isOver = false

    return new Promise((resolve, reject) => {
      const end = (settle: () => void): void => {
        isOver = true
        clearTimeout(timer)
        signal?.removeEventListener('abort', cancel)
        for (const attempt of running) attempt.abort()
        settle()
      }
      const cancel = (): void => end(() => reject(signal?.reason))
      const conclude = (): void =>
        end(() => (results.length > 0 ? resolve(results) : reject(summarise(failures))))
      const moveOnIn = (ms: number): void => {
        clearTimeout(timer)
        timer = setTimeout(moveOn, ms)
      }
      const moveOn = (): void => {
        const peer = waiting.shift()
        if (peer !== undefined) void tryPeer(peer)
        else if (running.size === 0 || results.length > 0) conclude()
      }
      const tryPeer = async (peer: string): Promise<void> => {
        const attempt = new AbortController()
        const deadline = setTimeout(() => attempt.abort(), this.timeoutMs)
        const started = Date.now()
        let patienceMs = this.patienceMs
        running.add(attempt)
        moveOnIn(patienceMs)
        try {
          const answer = await requestAnswer(peer + path, attempt.signal, (count) => {
            const mostMs = this.patienceMs * MAX_PATIENCE_FACTOR
            patienceMs = Math.min(patienceMs + count * PATIENCE_MS_PER_BYTE, mostMs)
            const leftMs = started + patienceMs - Date.now()
            if (leftMs > 0 && !isOver) moveOnIn(leftMs)
          })
          const result = prove(answer, peer)
          if (isFinal?.(result) ?? true) {
            this.order = [peer, ...this.without(peer)]
            end(() => resolve([result]))
          }
          results.push(result)
        } catch (error) {
          if (isOver) return
          const cause = attempt.signal.aborted ? 'no answer in time' : `no answer (${messageOf(error)})`
          failures.set(peer, error instanceof W2mError ? error : new W2mError('peer-unreachable', cause))
          this.order = [...this.without(peer), peer]
        } finally {
          clearTimeout(deadline)
          running.delete(attempt)
          attempt.abort()
        }
        if (!isOver && (waiting.length > 0 || running.size === 0)) moveOn()
        else if (!isOver) moveOnIn(this.patienceMs)
      }

      if (signal?.aborted) return cancel()
      signal?.addEventListener('abort', cancel)
      moveOn()
    })
  }

  private without(peer: string): string[] {
    return this.order.filter((other) => other !== peer)
  }
}

/** Takes the code that tells most, and names what each peer did. */
function summarise(failures: Map<string, W2mError>): W2mError {
  const [telling] = [...failures.values()].sort(
    (a, b) => PEER_FAULTS.indexOf(a.code) - PEER_FAULTS.indexOf(b.code),
  )
  const lines = [...failures].map(([peer, { message }]) => `${peer}: ${message}`)
  return new W2mError((telling as W2mError).code, lines.join('\n'))
}
