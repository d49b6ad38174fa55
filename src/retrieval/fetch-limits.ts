import { W2mError } from '../model/errors.ts'
import type { PageUrl } from '../model/page-url.ts'
import type { Variant } from '../model/variant.ts'
import type { Origins } from '../origin/origins.ts'
import type { Meter } from '../usage/meter.ts'
import type { Workers } from '../workers/workers.ts'

/** New pages are refused past these. Prefetching yields long before readers do. */
const MAX_FETCHES = { reader: 256, background: 16 }
const MAX_TASKS_PER_WORKER = { reader: 32, background: 2 }
/** A picture that waits has not been downloaded, and so costs little. */
const MAX_PICTURES = 2000

/** When a home refuses to fetch: for its own sake, or for the origin's. */
export class FetchLimits {
  #pictures = 0

  constructor(
    private readonly origins: Origins,
    private readonly workers: Workers,
    private readonly meter: Meter,
  ) {}

  /** Runs a reader's fetch, unless the node is too busy. Pictures have a queue of their own, and keep no page out. */
  async admit<Result>(variant: Variant, fetches: number, fetch: () => Promise<Result>): Promise<Result> {
    if (variant.kind === 'page') {
      this.checkLoad('reader', fetches - this.#pictures)
      return fetch()
    }
    if (this.#pictures >= MAX_PICTURES) this.#shed()
    this.#pictures++
    try {
      return await fetch()
    } finally {
      this.#pictures--
    }
  }

  /** `fetches` is how many are under way. */
  checkLoad(kind: 'reader' | 'background', fetches: number): void {
    const tasks = kind === 'reader' ? this.workers.pageLoad : this.workers.load
    if (fetches >= MAX_FETCHES[kind] || tasks >= this.workers.size * MAX_TASKS_PER_WORKER[kind]) this.#shed()
  }

  #shed(): never {
    this.meter.counter('cold_work_shed', 'New pages refused because the node was busy').add()
    throw new W2mError(
      'overloaded',
      'this node is too busy to fetch a new page, and serves only those that it has; try again in 5 s',
      { retryAfterSeconds: 5 },
    )
  }

  /** Throws if the origin would not want a request that no reader has made. */
  async checkPrefetch(url: PageUrl): Promise<void> {
    if (this.origins.restUntil(url) > 0) throw new W2mError('origin-busy', 'the origin has asked for a pause')
    const robots = await this.origins.robots(url)
    // Gateways do not know of each other, so together they could not keep to a crawl delay.
    if (!robots.allows(url) || robots.crawlDelayMs)
      throw new W2mError('declined', 'robots.txt rules this prefetch out')
  }
}
