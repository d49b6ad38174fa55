import { setTimeout as sleep } from 'node:timers/promises'
import type { Validators } from '../../model/collection/entry.ts'
import { hasCode, messageOf, W2mError } from '../../model/errors.ts'
import type { PageUrl } from '../../model/page-url.ts'
import { errorForStatus, type Origins, type Robots } from '../../origin/origins.ts'
import { MAX_DELAY_MS } from './commands.ts'
import type { Download, Downloader } from './download.ts'
import type { Visit } from './frontier.ts'
import { isPassing } from './keeper.ts'
import { MAX_WAIT_MS, type Pace } from './pace.ts'

const TRIES = { fault: 2, busy: 5 }
const FIRST_WAIT_MS = 250
const LONGEST_WAIT_MS = 8000
/** After this, the run stops, and the next one goes on from there. */
const OUTAGE_WAIT_MS = 60_000
/** Another host than the start's is given up after so many addresses in a row have failed. */
const MAX_HOST_FAILURES = 3

/** The site cannot be reached for now, which says nothing of the address that was asked for. */
export class Outage extends W2mError {}

export interface FetchContext {
  delayMs: number
  signal: AbortSignal
  /** An address that is known to answer. There is none until the start has. */
  start(): PageUrl | undefined
  onWait(reason: string): void
}

/** Downloads politely, tries again after a passing fault, and tells an outage from a page that fails. */
export class Fetcher {
  readonly #failures = new Map<string, { count: number; error: unknown }>()

  constructor(
    private readonly origins: Origins,
    private readonly pace: Pace,
    private readonly downloader: Downloader,
    private readonly context: FetchContext,
  ) {}

  async fetch(
    visit: Visit,
    validators: Validators | undefined,
  ): Promise<{ download: Download; robots: Robots }> {
    const { origin } = new URL(visit.url)
    const failures = this.#failures.get(origin)
    if (failures && failures.count >= MAX_HOST_FAILURES) throw failures.error
    for (let tries = 1; ; tries++) {
      try {
        const fetched = await this.#try(visit, validators)
        this.#failures.delete(origin)
        return fetched
      } catch (error) {
        // A run that is resumed under other guards must not take the rest of its site for lost.
        if (hasCode(error, 'refused-address', 'refused-host') && this.#isOwn(origin))
          throw new Outage(error.code, error.message)
        if (!isPassing(error)) throw error
        const most =
          hasCode(error, 'origin-busy') && this.pace.restMs(visit.url) <= MAX_WAIT_MS ? 'busy' : 'fault'
        if (tries < TRIES[most]) await this.#wait(tries)
        // An outage does not count among the tries.
        else if (await this.#waitOutOutage(visit.url)) tries = 0
        else throw this.#noteFailure(origin, error)
      }
    }
  }

  async #try(
    visit: Visit,
    validators: Validators | undefined,
  ): Promise<{ download: Download; robots: Robots }> {
    const robots = await this.#robotsOf(visit.url)
    const left = (reason: string) => ({ download: { type: 'left', reason } as const, robots })
    if (!robots.allows(visit.url)) return left('robots.txt forbids it')
    if (robots.crawlDelayMs > MAX_DELAY_MS) return left('robots.txt asks for over an hour between requests')
    const download = await this.#inTurn(visit.url, robots.crawlDelayMs, () =>
      this.downloader.download(visit, validators),
    )
    return { download, robots }
  }

  async #robotsOf(url: string): Promise<Robots> {
    const read = (): Promise<Robots> => this.origins.robots(url, this.context.signal)
    try {
      return await (this.origins.knowsRobots(url) ? read() : this.#inTurn(url, 0, read))
    } catch (error) {
      if (!hasCode(error, 'origin-error', 'origin-busy', 'bad-encoding', 'too-large')) throw error
      // A 404 of a page means that it is gone, so no such status of another file may pass for the page's.
      throw new W2mError('origin-unreachable', `its robots.txt could not be read: ${error.message}`)
    }
  }

  /** Gives false if the start answers at once, and true if it does so after a while. Else it throws. */
  async #waitOutOutage(failed: PageUrl): Promise<boolean> {
    const start = this.context.start()
    if (start === undefined) return false
    const givesUpAt = performance.now() + OUTAGE_WAIT_MS
    for (let tries = 1; ; tries++) {
      try {
        await this.#probe(start)
        return tries > 1
      } catch (error) {
        if (!isPassing(error)) throw error
        if (performance.now() > givesUpAt || this.pace.restMs(start) > MAX_WAIT_MS)
          throw new Outage(
            (error as W2mError).code,
            `the link or the site is down, at ${failed}: ${messageOf(error)}`,
          )
        this.context.onWait(messageOf(error))
        await this.#wait(tries)
      }
    }
  }

  async #probe(url: PageUrl): Promise<void> {
    const { signal } = this.context
    const { crawlDelayMs } = await this.#robotsOf(url)
    const answer = await this.#inTurn(url, crawlDelayMs, () =>
      this.origins.open(url, { method: 'HEAD', redirect: 'manual', signal }),
    )
    answer.body.destroy()
    // A server that does not know HEAD is there all the same.
    if (answer.status === 429 || (answer.status >= 500 && answer.status !== 501)) throw errorForStatus(answer)
  }

  #noteFailure(origin: string, error: unknown): unknown {
    if (!this.#isOwn(origin) && !hasCode(error, 'origin-error'))
      this.#failures.set(origin, { count: (this.#failures.get(origin)?.count ?? 0) + 1, error })
    return error
  }

  #isOwn(origin: string): boolean {
    return origin === new URL(this.context.start() ?? origin).origin
  }

  #inTurn<Result>(url: string, crawlDelayMs: number, request: () => Promise<Result>): Promise<Result> {
    const { delayMs, signal, onWait } = this.context
    return this.pace.take(url, { gapMs: Math.max(delayMs, crawlDelayMs), signal, onPause: onWait }, request)
  }

  #wait(tries: number): Promise<void> {
    const waitMs = Math.min(FIRST_WAIT_MS * 2 ** (tries - 1), LONGEST_WAIT_MS)
    return sleep(waitMs, undefined, { signal: this.context.signal })
  }
}
