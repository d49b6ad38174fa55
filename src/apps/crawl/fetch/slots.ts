/** Pages that a node may hold, fetched or being fetched, for each request that it may have under way. */
const PAGES_PER_REQUEST = 3

/** Bounds how many do one thing at a time. First come, first served. */
export class Slots {
  readonly #waiting = new Set<() => void>()
  #taken = 0

  constructor(readonly size: number) {}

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

/** What one node gives to all the crawls that it works for. */
export interface Capacity {
  requests: Slots
  /** Kept until a page has been read and saved, which bounds the bodies that wait in memory. */
  pages: Slots
}

export function capacityOf(concurrency: number): Capacity {
  return { requests: new Slots(concurrency), pages: new Slots(concurrency * PAGES_PER_REQUEST) }
}
