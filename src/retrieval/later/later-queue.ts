import { randomBytes } from 'node:crypto'
import type { Logger } from 'pino'
import type { Address } from '../../model/address.ts'
import { type Clock, steadyClock } from '../../model/clock.ts'
import { hasCode, W2mError } from '../../model/errors.ts'
import { secrecyOf } from '../../model/sharing.ts'
import type { Origins } from '../../origin/origins.ts'
import type { LaterCopy, LaterRequest, LaterStore } from '../../storage/later/later-store.ts'
import { DAY_MS } from '../../usage/days.ts'
import { type LaterFetcher, LINK_FAULTS, mayPass, Refusal } from './later-fetcher.ts'

export const MAX_OPEN_PER_CLIENT = 20
export const MAX_OPEN = 500
const MAX_REQUESTS = 2000
export const KEPT_MS = 30 * DAY_MS

const ROUND_MS = 30_000
/** A round ends after this many tries in a row have failed, so a dead link costs the same however many wait. */
const TRIES_PER_ROUND = 8
/** One address may fail while the rest of its site answers. */
const ERRORS_PER_SITE = 3
const MAX_REST_MS = 3600_000

/** A request is given up only after it has failed so often, and so long, while other sites answered. */
const GIVE_UP = { waiting: { misses: 20, ms: 3 * DAY_MS }, partial: { misses: 20, ms: 0 } }

/** What is remembered of a request's last try. After a restart, all are due. */
interface Try {
  /** Its place among all tries. */
  number: number
  /** The count of answers from the web when it failed. */
  answers: number
  errors: number
  restsUntil: number
}

/** Takes readers' requests, and tries them in rounds until their pages have come. */
export class LaterQueue {
  readonly #steady: Clock
  readonly #tries = new Map<string, Try>()
  /** The work under way, by origin: a site is asked for one thing at a time. */
  readonly #running = new Map<string, Promise<void>>()
  /** In this round: the requests that have failed, and each origin's errors. */
  readonly #failed = new Set<string>()
  readonly #errors = new Map<string, number>()
  #triesLeft = 0
  #tryCount = 0
  #successes = 0
  #timer: NodeJS.Timeout | undefined

  constructor(
    private readonly later: LaterStore,
    private readonly fetcher: LaterFetcher,
    private readonly origins: Origins,
    private readonly clock: Clock,
    private readonly log: Logger,
  ) {
    this.#steady = steadyClock(clock)
  }

  start(): void {
    this.#timer = setInterval(() => void this.round(), ROUND_MS).unref()
    this.#guarded(() => this.later.removeWhere((url) => this.origins.denies(url)))
    void this.round()
  }

  stop(): void {
    clearInterval(this.#timer)
    this.#timer = undefined
  }

  /** Gives the request's ticket once it is on disk. Nothing of a secret address is written. */
  add(
    { url, fallback }: Address,
    client: string,
  ): { ticket: string } | { refusal: 'secret' | 'client' | 'full' } {
    this.origins.checkHost(url)
    if (secrecyOf(url) !== 'ordinary') return { refusal: 'secret' }
    const open = this.later.open()
    const own = open.filter((request) => request.client === client)
    const same = own.find((request) => request.url === url)
    if (same) return { ticket: same.ticket }
    if (own.length >= MAX_OPEN_PER_CLIENT) return { refusal: 'client' }
    if (open.length >= MAX_OPEN) return { refusal: 'full' }
    if (this.later.count() >= MAX_REQUESTS) this.later.evict('count')
    const [ticket, now] = [randomBytes(16).toString('hex'), Math.round(this.clock.now())]
    const fresh = { state: 'waiting', cause: null, misses: 0, askedAt: now, changedAt: now } as const
    this.later.add({ ticket, client, url, fallback: fallback ?? null, ...fresh })
    this.#startTries()
    return { ticket }
  }

  find(ticket: string): { request: LaterRequest; copies: LaterCopy[] } | undefined {
    const request = this.later.get(ticket)
    if (request) this.origins.checkHost(request.url)
    return request && { request, copies: this.later.copiesOf(ticket) }
  }

  cancel(ticket: string): void {
    this.later.remove(ticket)
  }

  /** Makes what has failed due again. Resolves when no try is left under way. */
  async round(): Promise<void> {
    this.#failed.clear()
    this.#errors.clear()
    this.#triesLeft = TRIES_PER_ROUND
    const now = Math.round(this.clock.now())
    this.#guarded(() => this.later.expire(now - KEPT_MS, now))
    this.#startTries()
    while (this.#running.size > 0) await Promise.all(this.#running.values())
  }

  /** Pages come before anyone's pictures, and among equals whichever has waited longest for a try. */
  #startTries(): void {
    if (this.#timer === undefined || this.#triesLeft <= 0) return
    const open = this.#guarded(() => this.later.open()) ?? []
    const tickets = new Set(open.map(({ ticket }) => ticket))
    for (const ticket of this.#tries.keys()) if (!tickets.has(ticket)) this.#tries.delete(ticket)
    const isFresh = ({ ticket, state }: LaterRequest) => state === 'waiting' && !this.#tries.has(ticket)
    const turnOf = (request: LaterRequest) =>
      isFresh(request) ? -1 : (this.#tries.get(request.ticket)?.number ?? 0)
    for (const request of open.sort((a, b) => turnOf(a) - turnOf(b))) {
      if (this.#triesLeft <= 0 || this.#running.size >= TRIES_PER_ROUND) return
      const { origin } = new URL(request.url)
      if (!this.#isDue(request, origin)) continue
      this.#triesLeft--
      const work = this.#try(request, origin).then(() => {
        this.#running.delete(origin)
        this.#startTries()
      })
      this.#running.set(origin, work)
    }
  }

  #isDue({ ticket, url }: LaterRequest, origin: string): boolean {
    return (
      !this.#running.has(origin) &&
      !this.#failed.has(ticket) &&
      (this.#errors.get(origin) ?? 0) < ERRORS_PER_SITE &&
      (this.#tries.get(ticket)?.restsUntil ?? 0) <= this.#steady.now() &&
      this.origins.restUntil(url) === 0
    )
  }

  async #try(request: LaterRequest, origin: string): Promise<void> {
    const isFirst = request.state === 'waiting'
    try {
      await (isFirst ? this.fetcher.fetchPage(request) : this.fetcher.fetchRest(request))
      this.#change(request, { state: isFirst ? 'partial' : 'kept', cause: null, misses: 0 })
      this.#successes++
      this.#triesLeft = TRIES_PER_ROUND
      this.#tries.set(request.ticket, { number: ++this.#tryCount, answers: 0, errors: 0, restsUntil: 0 })
    } catch (error) {
      this.#failed.add(request.ticket)
      if (this.#timer !== undefined) this.#guarded(() => this.#noteFailure(request, origin, error))
    }
  }

  #noteFailure(request: LaterRequest, origin: string, error: unknown): void {
    const cause = error instanceof W2mError || error instanceof Refusal ? error.code : 'internal'
    const isWaiting = request.state === 'waiting'
    const ended = { state: isWaiting ? 'failed' : 'kept', cause } as const
    if (cause === 'internal') this.log.error({ err: error }, 'a page could not be fetched for reading later')
    if (!mayPass(error)) {
      this.#triesLeft = TRIES_PER_ROUND
      this.#change(request, ended)
      return
    }

    const last = this.#tries.get(request.ticket)
    // A proxy or a captive portal may report a dead link with a status of its own, above 500.
    const status = error instanceof W2mError ? (error.originStatus ?? 0) : 0
    const isSitesOwn = status > 0 && status <= 500
    const isOfLink = cause === 'captive' || hasCode(error, ...LINK_FAULTS)
    const errors = isSitesOwn ? (last?.errors ?? 0) + 1 : 0
    const restMs = isSitesOwn ? Math.min(MAX_REST_MS, (ROUND_MS / 4) * 2 ** errors) : 0
    const answers = this.origins.uplink.answers + this.#successes
    this.#tries.set(request.ticket, {
      number: ++this.#tryCount,
      answers,
      errors,
      restsUntil: this.#steady.now() + restMs,
    })
    // A picture's host may be another than the page's.
    if (isWaiting)
      this.#errors.set(origin, (this.#errors.get(origin) ?? 0) + (isOfLink ? ERRORS_PER_SITE : 1))

    // A captive portal's answers are no sign that the link works.
    const isMiss = last !== undefined && answers > last.answers && cause !== 'captive'
    const { misses: most, ms } = GIVE_UP[isWaiting ? 'waiting' : 'partial']
    const misses = Math.min(most, request.misses + Number(isMiss))
    if (isMiss && misses === most && this.clock.now() - request.askedAt >= ms) this.#change(request, ended)
    else if (misses !== request.misses || cause !== request.cause) this.#change(request, { cause, misses })
  }

  /** A request that was removed or closed during its try stays so. */
  #change(request: LaterRequest, change: Partial<LaterRequest>): void {
    if (this.later.get(request.ticket)?.state !== request.state) return
    const changedAt = change.state ? Math.round(this.clock.now()) : request.changedAt
    this.later.update({ ...request, ...change, changedAt })
  }

  /** A full or failing disk must not end the node. The next round tries again. */
  #guarded<Result>(work: () => Result): Result | undefined {
    try {
      return work()
    } catch (error) {
      this.log.warn({ err: error }, 'the queue of pages to read later cannot use the store')
      return undefined
    }
  }
}
