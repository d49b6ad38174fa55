import { setTimeout as sleep } from 'node:timers/promises'
import { LRUCache } from 'lru-cache'
import type { Clock } from '../model/clock.ts'
import { hasCode, W2mError } from '../model/errors.ts'
import type { PageUrl } from '../model/page-url.ts'
import type { Origins } from '../origin/origins.ts'
import type { Meter } from '../usage/meter.ts'
import type { Page } from './page.ts'

const LINKS_PER_BLOCK = 3
const PER_HOST_A_MINUTE = 30
const MAX_WAITING = 64
const HOSTS_AT_ONCE = 4

/** The reader's own page and its images go first. */
const HEAD_START_MS = 300
const RETRY_AFTER_MS = 10 * 60_000

/** A GET of such a link may do something, whatever HTTP says. */
const ACTION_WORDS = new RegExp(
  `(?:^|[^a-z])(?:${[
    '(?:log|sign)[-_]?(?:in|out|on|off|up)',
    'register|(?:un)?subscribe|opt[-_]?out|confirm|verify|activate|reset|cancel|approve',
    'delete|del|remove|edit|vote|like|flag|reply|share|print|download|redirect|goto',
    'add[-_]?to[-_]?\\w+|cart|basket|checkout|buy|pay',
  ].join('|')})(?:$|[/?&=;.])`,
  'i',
)
const ACTION_PARAMETERS = /[?&;](?:action|act|do|cmd|op|sid|\w{0,20}(?:token|nonce|csrf|sess(?:ion)?_?id))=/i
const NOT_A_PAGE =
  /\.(?:jpe?g|png|gif|webp|avif|svg|pdf|epub|docx?|xlsx?|pptx?|csv|zip|rar|7z|t?gz|xz|bz2|iso|exe|msi|dmg|apk|mp[34]|m4a|ogg|wav|webm|avi|mov|xml|rss)$/i

export interface PrefetchParts {
  origins: Origins
  meter: Meter
  clock: Clock
  signal: AbortSignal
  isFresh(url: PageUrl): boolean
  /** Has the page's home prepare it. */
  prepare(url: PageUrl): Promise<unknown>
}

interface Budget {
  spent: number
  since: number
  restUntil: number
}

/** Vertical processing: has the first links of a viewed block prepared, one layer deep. */
export class Prefetch {
  readonly #parts: PrefetchParts
  readonly #waiting = new Map<string, PageUrl[]>()
  readonly #running = new Set<string>()
  readonly #budgets = new LRUCache<string, Budget>({ max: 1000 })
  readonly #tried: LRUCache<PageUrl, true>

  constructor(parts: PrefetchParts) {
    this.#parts = parts
    this.#tried = new LRUCache({ max: 5000, ttl: RETRY_AFTER_MS, ttlResolution: 0, perf: parts.clock })
  }

  /** Only a reader's view comes here. A prepared page is not viewed, so this never goes deeper. */
  offer(page: Page, links: PageUrl[]): void {
    if (!page.shared || page.stale || page.record.variant !== '') return
    const from = page.contents.head.url
    const { origin } = new URL(from)
    const fitting = links.filter((url) => url.startsWith(`${origin}/`) && url !== from && isPlainLink(url))
    for (const url of [...new Set(fitting)].slice(0, LINKS_PER_BLOCK)) {
      const isFull = [...this.#waiting.values()].flat().length >= MAX_WAITING
      if (isFull || this.#tried.has(url) || this.#parts.isFresh(url) || !this.#spend(origin)) continue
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
    const { signal, meter, clock, origins } = this.#parts
    await sleep(HEAD_START_MS, undefined, { signal }).catch(() => {})
    for (let url = this.#waiting.get(origin)?.shift(); url; url = this.#waiting.get(origin)?.shift()) {
      const budget = this.#budgetOf(origin)
      if (signal.aborted || budget.restUntil > clock.now() || origins.restUntil(url) > 0) continue
      try {
        await this.#parts.prepare(url)
        meter.counter('pages_prefetched', 'Pages prepared before a reader asked').add()
      } catch (error) {
        if (hasCode(error, 'origin-busy', 'bot-check')) {
          budget.restUntil = clock.now() + (error.retryAfterSeconds ?? 60) * 1000
        }
      }
    }
    this.#waiting.delete(origin)
  }

  #spend(origin: string): boolean {
    const budget = this.#budgetOf(origin)
    const now = this.#parts.clock.now()
    if (now - budget.since >= 60_000) Object.assign(budget, { spent: 0, since: now })
    return budget.spent++ < PER_HOST_A_MINUTE
  }

  /** Told of every origin's refusal that a reader met, since another peer may have been the one to hear it. */
  rest(url: PageUrl, seconds: number): void {
    this.#budgetOf(new URL(url).origin).restUntil = this.#parts.clock.now() + seconds * 1000
  }

  #budgetOf(origin: string): Budget {
    const budget = this.#budgets.get(origin) ?? { spent: 0, since: this.#parts.clock.now(), restUntil: 0 }
    this.#budgets.set(origin, budget)
    return budget
  }
}

export function isPlainLink(url: PageUrl): boolean {
  const { pathname, search } = new URL(url)
  return (
    !NOT_A_PAGE.test(pathname) && !ACTION_WORDS.test(pathname + search) && !ACTION_PARAMETERS.test(search)
  )
}

/** The home's part, since it is the one that reaches the origin. Throws if the origin would not want it. */
export async function checkMayPrefetch(origins: Origins, url: PageUrl): Promise<void> {
  if (origins.restUntil(url) > 0) throw new W2mError('origin-busy', 'the origin has asked for a pause')
  const robots = await origins.robots(url)
  // Gateways do not know of each other, so together they could not keep to a crawl delay.
  if (!robots.allows(url) || robots.crawlDelayMs)
    throw new W2mError('declined', 'robots.txt rules this prefetch out')
}
