/**
 * Lets a few callers work at once while the rest wait. Each has a key, such as its host, and a free turn goes
 * to the key that has the fewest, so that one slow or greedy key cannot hold up the others.
 */
export class Turns {
  readonly #running = new Map<string, number>()
  /** The key that has waited longest since its last turn comes first. */
  readonly #waiting = new Map<string, Set<() => void>>()
  #taken = 0

  constructor(
    private readonly max: number,
    private readonly maxPerKey = max,
  ) {}

  /** Waits for a turn. Gives the function that ends it, which is to be called once. */
  async take(key: string, signal?: AbortSignal): Promise<() => void> {
    signal?.throwIfAborted()
    await new Promise<void>((resolve, reject) => {
      const queue = this.#waiting.get(key) ?? new Set()
      const leave = (): void => {
        queue.delete(start)
        if (queue.size === 0) this.#waiting.delete(key)
        reject(signal?.reason)
      }
      const start = (): void => {
        signal?.removeEventListener('abort', leave)
        resolve()
      }
      signal?.addEventListener('abort', leave, { once: true })
      this.#waiting.set(key, queue.add(start))
      this.#startNext()
    })
    return () => {
      this.#count(key, -1)
      this.#startNext()
    }
  }

  #startNext(): void {
    if (this.#taken >= this.max) return
    let next: string | undefined
    let fewest = this.maxPerKey
    for (const key of this.#waiting.keys()) {
      const running = this.#running.get(key) ?? 0
      if (running < fewest) [next, fewest] = [key, running]
    }
    if (next === undefined) return
    const queue = this.#waiting.get(next) as Set<() => void>
    const start = queue.values().next().value as () => void
    queue.delete(start)
    this.#waiting.delete(next)
    if (queue.size > 0) this.#waiting.set(next, queue)
    this.#count(next, 1)
    start()
  }

  #count(key: string, change: number): void {
    this.#taken += change
    const running = (this.#running.get(key) ?? 0) + change
    if (running > 0) this.#running.set(key, running)
    else this.#running.delete(key)
  }
}
