import { setMaxListeners } from 'node:events'
import { setImmediate, setTimeout as sleep } from 'node:timers/promises'
import type { Clock } from '../../../model/clock.ts'
import type { Origins, Robots } from '../../../origin/origins.ts'
import type { Meter } from '../../../usage/meter.ts'
import type { Workers } from '../../../workers/workers.ts'
import {
  type Batch,
  fittingUrls,
  MAX_LEASED_HOSTS,
  MAX_REST_MS,
  type News,
  type Outcome,
  type Plan,
  POLL_MS,
  type Visit,
} from '../peers/messages.ts'
import type { PacedRequest, Renderer } from './renderer.ts'
import type { Capacity } from './slots.ts'
import { blameRobots, failureOf, type Publisher, Visitor } from './visit.ts'

/** A batch starts no visit after this long, so that its host can soon move to a peer that has joined. */
export const BATCH_MS = 4000
/** One page is fetched while the one before is read. A crash costs each host at most these two again. */
const MAX_UNSTORED_PAGES = 2
/** Most hosts are resting at any moment, so a slot serves several. */
const HOSTS_PER_SLOT = 16
const MAX_NEWS_BYTES = 8_000_000

export interface FetcherOptions {
  plan: Plan
  capacity: Capacity
  /** Asked just before each request, since a process that was frozen may wake past its lease. */
  isLeased(): boolean
  renderer?: Renderer
}

interface Item {
  addTo(news: News): void
  bytes: number
  stored?: () => void
}

/** One host's requests: when the last one ended, and how long the next must wait. */
interface Pace {
  lastAt: number
  gapMs: number
}

/** Does one node's share of a crawl: the batches that it is leased, politely, until it is stopped. */
export class Fetcher {
  readonly maxHosts: number
  readonly #visitor: Visitor
  readonly #batches = new Map<string, Promise<void>>()
  readonly #robotsTold = new WeakSet<Robots>()
  readonly #draining = new AbortController()
  readonly #stopping = new AbortController()
  #outbox: Item[] = []
  #sent: Item[] = []
  #wake: (() => void) | undefined

  constructor(
    private readonly origins: Origins,
    workers: Workers,
    publisher: Publisher,
    meter: Meter,
    private readonly clock: Clock,
    private readonly options: FetcherOptions,
  ) {
    const { plan, renderer } = options
    this.#visitor = new Visitor(origins, workers, publisher, meter, plan, renderer, this.#stopping.signal)
    this.maxHosts = Math.min(options.capacity.requests.size * HOSTS_PER_SLOT, MAX_LEASED_HOSTS)
    setMaxListeners(0, this.#draining.signal, this.#stopping.signal)
  }

  /** Whether these batches fit beside those that it holds. */
  hasRoomFor(batches: Batch[]): boolean {
    const hosts = new Set([...this.#batches.keys(), ...batches.map(({ host }) => host)])
    return hosts.size === this.#batches.size + batches.length && hosts.size <= this.maxHosts
  }

  lease(batches: Batch[]): void {
    for (const batch of batches) this.#batches.set(batch.host, this.#run(batch))
  }

  /**
   * Waits briefly for news. Asking again confirms that the earlier news is stored.
   * With `drain`, batches end after the requests that are under way.
   */
  async collect(drain: boolean): Promise<News> {
    for (const { stored } of this.#sent.splice(0)) stored?.()
    if (drain) this.#draining.abort()
    if (this.#outbox.length === 0 && !this.#stopping.signal.aborted) {
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, POLL_MS)
        this.#wake = () => {
          clearTimeout(timer)
          resolve()
        }
      })
    }
    // What ends in the same turn of the event loop is stored in one transaction.
    await setImmediate()
    const news: News = { results: [], robots: [], ended: [] }
    let bytes = 0
    const past = this.#outbox.findIndex((item) => {
      const isPast = bytes > MAX_NEWS_BYTES
      bytes += item.bytes
      return isPast
    })
    this.#sent = this.#outbox.splice(0, past < 0 ? this.#outbox.length : past)
    for (const { addTo } of this.#sent) addTo(news)
    return news
  }

  /** Breaks off the requests that are under way. Their results are never given. */
  async stop(): Promise<void> {
    this.#draining.abort()
    this.#stopping.abort()
    for (const { stored } of [...this.#sent.splice(0), ...this.#outbox.splice(0)]) stored?.()
    this.#wake?.()
    await Promise.all(this.#batches.values())
  }

  async #run({ host, visits }: Batch): Promise<void> {
    const { origins, clock } = this
    const pace: Pace = { lastAt: Number.NEGATIVE_INFINITY, gapMs: this.options.plan.delay }
    const restMs = ({ url }: Visit): number =>
      Math.max(pace.lastAt + pace.gapMs - performance.now(), origins.restUntil(url) - clock.now(), 0)
    const endsAt = performance.now() + BATCH_MS
    const unstored: Array<Promise<void>> = []
    const told: Array<Promise<unknown>> = []
    let last = visits[0] as Visit

    for (const visit of visits) {
      last = visit
      if (unstored.length >= MAX_UNSTORED_PAGES) await unstored.shift()
      if (told.length > 0 && performance.now() + restMs(visit) > endsAt) break
      const visited = await this.#visit(host, visit, pace, restMs)
      if (visited === undefined) break
      const telling = visited.outcome.then((outcome) => ({ stored: this.#tellResult(visit, outcome) }))
      told.push(telling)
      unstored.push(telling.then(({ stored }) => stored))
      if (visited.endsBatch) break
    }
    await Promise.all(told)
    this.#batches.delete(host)
    const ended = { host, restMs: Math.min(restMs(last), MAX_REST_MS) }
    this.#tell({ addTo: (news) => news.ended.push(ended), bytes: 0 })
  }

  /** Resolves when the host is free again, which is before the page has been read. Gives nothing for a visit that is put off. */
  async #visit(
    host: string,
    visit: Visit,
    pace: Pace,
    restMs: (visit: Visit) => number,
  ): Promise<{ outcome: Promise<Outcome>; endsBatch?: boolean } | undefined> {
    const { origins } = this
    const { capacity, isLeased } = this.options
    const rest = async (signal: AbortSignal): Promise<void> => {
      // A timer may fire a little early.
      while (restMs(visit) > 0) await sleep(Math.ceil(restMs(visit)), undefined, { signal })
    }
    const paced: PacedRequest = async (request) => {
      await rest(this.#stopping.signal)
      if (!isLeased()) void this.stop()
      this.#stopping.signal.throwIfAborted()
      return request().finally(() => {
        pace.lastAt = performance.now()
      })
    }
    /** Waits until the host and the node are both ready, unless that is too far off or the batch must end. */
    const inTurn = async <Answer>(request: () => Promise<Answer>): Promise<Answer | undefined> => {
      if (restMs(visit) > BATCH_MS) return undefined
      await rest(this.#draining.signal).catch(() => {})
      await capacity.pages.take()
      await capacity.requests.take()
      let answer: Answer | undefined
      try {
        if (!this.#draining.signal.aborted) answer = await request()
        return answer
      } finally {
        capacity.requests.release()
        // An answer stays in memory, so it keeps its slot until the caller releases that.
        if (answer === undefined) capacity.pages.release()
      }
    }

    try {
      this.#visitor.check(visit)
      const readRobots = (): Promise<Robots> =>
        origins.robots(visit.url, this.#stopping.signal).catch(blameRobots)
      const isKnown = origins.knowsRobots(visit.url)
      const robots = await (isKnown ? readRobots() : inTurn(() => paced(readRobots)))
      if (robots === undefined) return undefined
      if (!isKnown) capacity.pages.release()
      pace.gapMs = Math.min(Math.max(pace.gapMs, robots.crawlDelayMs), MAX_REST_MS)
      this.#tellRobots(host, robots, pace)
      if (!robots.allows(visit.url)) return { outcome: Promise.resolve({ type: 'forbidden' }) }

      const fetched = await inTurn(() => this.#visitor.fetch(visit, paced))
      if (fetched === undefined) return undefined
      const reading = this.#visitor.read(visit, fetched).finally(() => capacity.pages.release())
      return { outcome: reading.catch(failureOf) }
    } catch (error) {
      const outcome = failureOf(error)
      const endsBatch = outcome.type !== 'failed' || outcome.retry === 'host' || this.#stopping.signal.aborted
      return { outcome: Promise.resolve(outcome), endsBatch }
    }
  }

  #tellRobots(host: string, robots: Robots, { gapMs }: Pace): void {
    if (this.#robotsTold.has(robots)) return
    this.#robotsTold.add(robots)
    const told = { host, gapMs, sitemaps: fittingUrls(robots.sitemaps) }
    this.#tell({ addTo: (news) => news.robots.push(told), bytes: robots.bytes })
  }

  /** Resolves when the starter has stored it. */
  #tellResult({ id }: Visit, outcome: Outcome): Promise<void> {
    return new Promise((stored) => {
      this.#tell({ addTo: (news) => news.results.push({ id, outcome }), bytes: bytesOf(outcome), stored })
    })
  }

  #tell(item: Item): void {
    if (this.#stopping.signal.aborted) item.stored?.()
    else this.#outbox.push(item)
    this.#wake?.()
  }
}

/** About what a value weighs in a message. */
function bytesOf(value: unknown): number {
  if (typeof value === 'string' || value instanceof Uint8Array) return value.length
  if (typeof value !== 'object' || value === null) return 8
  return Object.values(value).reduce((sum: number, member) => sum + 8 + bytesOf(member), 0)
}
