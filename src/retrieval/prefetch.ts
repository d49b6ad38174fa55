import { setTimeout as sleep } from 'node:timers/promises'
import { LRUCache } from 'lru-cache'
import { mayBeAction } from '../model/action-links.ts'
import { type Clock, steadyClock } from '../model/clock.ts'
import { hasCode } from '../model/errors.ts'
import type { Page } from '../model/page.ts'
import type { PageUrl } from '../model/page-url.ts'
import type { Origins } from '../origin/origins.ts'
import type { Trust } from '../p2p/membership/trust.ts'
import type { MemoryCache } from '../storage/memory-cache.ts'
import type { Meter } from '../usage/meter.ts'
import type { HomeSearch } from './home-search.ts'

const LINKS_PER_BLOCK = 3
const PER_HOST_A_MINUTE = 30
const MAX_WAITING = 64
const HOSTS_AT_ONCE = 4

/** The reader's own page and its images go first. */
const HEAD_START_MS = 300
const RETRY_AFTER_MS = 10 * 60_000

const NOT_A_PAGE =
  /\.(?:jpe?g|png|gif|webp|avif|svg|pdf|epub|docx?|xlsx?|pptx?|csv|zip|rar|7z|t?gz|xz|bz2|iso|exe|msi|dmg|apk|mp[34]|m4a|ogg|wav|webm|avi|mov|xml|rss)$/i

/** `next` prepares only an article's next page. `links` also prepares the first links of a viewed block. */
export type PrefetchMode = 'next' | 'links'

interface Budget {
  spent: number
  since: number
  restUntil: number
}

/** Vertical processing: has the pages that a reader may want next prepared, one layer deep. */
export class Prefetch {
  readonly #waiting = new Map<string, PageUrl[]>()
  readonly #running = new Set<string>()
  readonly #budgets = new LRUCache<string, Budget>({ max: 1000 })
  readonly #clock: Clock
  readonly #tried: LRUCache<PageUrl, true>

  constructor(
    private readonly mode: PrefetchMode | false,
    private readonly homes: HomeSearch,
    private readonly memory: MemoryCache,
    private readonly trust: Trust,
    private readonly origins: Origins,
    private readonly meter: Meter,
    private readonly signal: AbortSignal,
    clock: Clock,
  ) {
    this.#clock = steadyClock(clock)
    this.#tried = new LRUCache({ max: 5000, ttl: RETRY_AFTER_MS, ttlResolution: 0, perf: this.#clock })
  }

  /** Takes the links of a block that a reader views, in order. No one views a prefetched page, so it goes no deeper. */
  offer(page: Page, links: PageUrl[]): void {
    if (!this.mode || !page.shared || page.stale || page.record.variant !== '') return
    const { url: from, next } = page.contents.head
    const { origin } = new URL(from)
    // An article's pages share their path, and an action word in it is then only a word of the title.
    const isWanted = (url: PageUrl): boolean =>
      url === next ? isPlainLink(url) || isLaterPage(url, from) : this.mode === 'links' && isPlainLink(url)
    const fitting = links.filter((url) => url.startsWith(`${origin}/`) && url !== from && isWanted(url))
    for (const url of [...new Set(fitting)].slice(0, LINKS_PER_BLOCK)) {
      const isFull = [...this.#waiting.values()].flat().length >= MAX_WAITING
      if (isFull || this.#tried.has(url) || this.memory.freshPage(url) || !this.#spend(origin)) continue
      this.#tried.set(url, true)
      this.#waiting.set(origin, [...(this.#waiting.get(origin) ?? []), url])
    }
    this.#startHosts()
  }

  #startHosts(): void {
    for (const origin of this.#waiting.keys()) {
      if (this.#running.size >= HOSTS_AT_ONCE || this.#running.has(origin)) continue
      this.#running.add(origin)
      void this.#work(origin).finally(() => {
        this.#running.delete(origin)
        this.#startHosts()
      })
    }
  }

  /** One request at a time for a host. */
  async #work(origin: string): Promise<void> {
    await sleep(HEAD_START_MS, undefined, { signal: this.signal }).catch(() => {})
    for (let url = this.#waiting.get(origin)?.shift(); url; url = this.#waiting.get(origin)?.shift()) {
      const budget = this.#budgetOf(origin)
      if (this.signal.aborted || budget.restUntil > this.#clock.now() || this.origins.restUntil(url) > 0)
        continue
      try {
        await this.homes.find({ url, variant: '', signers: this.trust.signers(), background: true })
        this.meter.counter('pages_prefetched', 'Pages prepared before a reader asked').add()
      } catch (error) {
        if (hasCode(error, 'origin-busy', 'bot-check')) this.rest(url, error.retryAfterSeconds ?? 60)
      }
    }
    this.#waiting.delete(origin)
  }

  #spend(origin: string): boolean {
    const budget = this.#budgetOf(origin)
    const now = this.#clock.now()
    if (now - budget.since >= 60_000) Object.assign(budget, { spent: 0, since: now })
    return budget.spent++ < PER_HOST_A_MINUTE
  }

  /** Pauses an origin that asked for it. `Origins` knows of a pause only if this node made the request itself. */
  rest(url: PageUrl, seconds: number): void {
    this.#budgetOf(new URL(url).origin).restUntil = this.#clock.now() + seconds * 1000
  }

  #budgetOf(origin: string): Budget {
    const budget = this.#budgets.get(origin) ?? { spent: 0, since: this.#clock.now(), restUntil: 0 }
    this.#budgets.set(origin, budget)
    return budget
  }
}

/** Whether `url` is `from` with a page number added. */
function isLaterPage(url: PageUrl, from: PageUrl): boolean {
  return url.startsWith(from) && /^[/?&](?:page[/=])?\d+\/?$/.test(url.slice(from.length))
}

export function isPlainLink(url: PageUrl): boolean {
  return !NOT_A_PAGE.test(new URL(url).pathname) && !mayBeAction(url)
}
