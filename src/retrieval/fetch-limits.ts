import { W2mError } from '../model/errors.ts'
import type { PageUrl } from '../model/page-url.ts'
import type { Origins } from '../origin/origins.ts'
import type { Meter } from '../usage/meter.ts'
import type { Workers } from '../workers/workers.ts'

/** New pages are refused past these. Prefetching yields long before readers do. */
const MAX_FETCHES = { reader: 256, background: 16 }
const MAX_TASKS_PER_WORKER = { reader: 32, background: 2 }

/** When a home refuses to fetch: for its own sake, or for the origin's. */
export class FetchLimits {
  constructor(
    private readonly origins: Origins,
    private readonly workers: Workers,
    private readonly meter: Meter,
  ) {}

  /** `fetches` is how many are under way. */
  checkLoad(kind: 'reader' | 'background', fetches: number): void {
    const { load, size } = this.workers
    if (fetches < MAX_FETCHES[kind] && load < size * MAX_TASKS_PER_WORKER[kind]) return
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
