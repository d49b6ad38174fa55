import type { Opened } from '../origin/origins.ts'

/** A visitor's place in the queue for one address. */
export interface Claim {
  /** The answer that was handed over, if one was. It can be taken once. */
  take(): Opened | undefined
  /** Leaves the queue, and drops an answer that was not taken. */
  release(): void
}

/**
 * An anonymous request can get an answer that may not be shared, such as one with a new session cookie.
 * It then goes to exactly one of the visitors who wait on this node, so that it need not be fetched twice.
 */
export class Handovers {
  readonly #waiting = new Map<string, Set<(answer: Opened) => void>>()

  claim(url: string): Claim {
    let held: Opened | undefined
    const queue = this.#waiting.get(url) ?? new Set()
    const leave = (): void => {
      queue.delete(receive)
      if (queue.size === 0 && this.#waiting.get(url) === queue) this.#waiting.delete(url)
    }
    const receive = (answer: Opened): void => {
      held = answer
      leave()
    }
    const take = (): Opened | undefined => {
      const answer = held
      held = undefined
      leave()
      return answer
    }
    this.#waiting.set(url, queue.add(receive))
    return { take, release: () => void take()?.body.destroy() }
  }

  /** With no visitor here, the answer is dropped: the gateway that asked then fetches for itself. */
  offer(url: string, answer: Opened): void {
    const [receive] = this.#waiting.get(url) ?? []
    if (receive === undefined) answer.body.destroy()
    else receive(answer)
  }
}
