/** Bounds the fetches of one node, over all the crawls that it works for. First come, first served. */
export class Slots {
  readonly size: number
  readonly #waiting = new Set<() => void>()
  #taken = 0

  constructor(size: number) {
    this.size = size
  }

  async take(): Promise<void> {
    if (this.#taken < this.size) this.#taken++
    else await new Promise<void>((resolve) => this.#waiting.add(resolve))
  }

  release(): void {
    const [next] = this.#waiting
    if (next === undefined) this.#taken--
    else if (this.#waiting.delete(next)) next()
  }
}
