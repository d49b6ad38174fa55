import { messageOf, W2mError } from '../../model/errors.ts'
import { secrecyOf } from '../../model/sharing.ts'
import type { Parts } from '../../retrieval/parts.ts'
import type { Database } from '../../storage/sqlite.ts'
import { readFact, writeFact } from './database/database.ts'
import { Frontier } from './database/frontier.ts'
import { Ledger } from './database/ledger.ts'
import { Dispatcher } from './dispatcher.ts'
import { Fetcher } from './fetch/fetcher.ts'
import { Renderer } from './fetch/renderer.ts'
import { capacityOf } from './fetch/slots.ts'
import { Hosts } from './hosts.ts'
import type { Job } from './job.ts'
import { localMember, type Member } from './peers/member.ts'
import { type Plan, POLL_MS } from './peers/messages.ts'
import { Recruiter } from './peers/recruiter.ts'
import { listUrl } from './source.ts'

/** After a stop is asked for, requests that are under way get this long to end. */
const DRAIN_MS = 5000
/** Longer than a fetch and a reading can take. A peer that holds hosts and reports nothing for so long has stalled. */
const STALL_MS = 180_000

export interface CrawlSettings {
  fetch: boolean
  crawlConcurrency: number
}

export interface CrawlOptions {
  /** Stops the crawl, so that it can be resumed with nothing fetched twice. */
  signal?: AbortSignal | undefined
  /** Told of peers that come and go, in words for the user. */
  notify?: ((notice: string) => void) | undefined
}

export interface Progress {
  /** Pages that were fetched or given up, in this run and those before. */
  pages: number
  /** Addresses that are still to be fetched, within the limits. */
  waiting: number
  /** The nodes that fetch, this one among them. */
  members: number
  /** It runs, but with no node to fetch for it. */
  needsPeer: boolean
  /** Set while every host is resting: how long until the first may be asked. */
  restingMs: number | undefined
}

/** Runs a crawl from the node that starts it: it keeps the members fed, and stores what they bring. */
export class Crawl {
  readonly #parts: Parts
  readonly #settings: CrawlSettings
  readonly #db: Database
  readonly #job: Job
  readonly #frontier: Frontier
  readonly #hosts: Hosts
  readonly #ledger: Ledger
  readonly #dispatcher: Dispatcher
  readonly #members = new Map<string, Member>()
  readonly #leaving = new Set<Promise<void>>()
  readonly #plan: Plan
  readonly #recruiter: Recruiter
  #hasFailed = false
  #phase: 'starting' | 'running' | 'draining' | 'ended' = 'starting'
  #end: (error?: unknown) => void = () => {}
  #busyUntil: number

  /** `db` comes from `openCrawlFile`, and stays the caller's to close. */
  constructor(parts: Parts, settings: CrawlSettings, db: Database, job: Job) {
    const { clock, origins } = parts
    const refusalOf = (url: string): string | undefined => {
      try {
        return void origins.checkHost(url)
      } catch (error) {
        return messageOf(error)
      }
    }
    this.#parts = parts
    this.#settings = settings
    this.#db = db
    this.#job = job
    this.#plan = { sources: job.sources, adapt: job.adapt, delay: job.delay }
    this.#recruiter = new Recruiter(parts.network, this.#plan, (member) => this.#join(member))
    this.#busyUntil = readFact<number>(db, 'busyUntil') ?? 0
    const frontier = new Frontier(db, job.depth)
    const hosts = new Hosts(
      { db, frontier, clock, step: (change) => this.#step(change) },
      job.delay,
      this.#busyUntil,
    )
    this.#frontier = frontier
    this.#hosts = hosts
    this.#ledger = new Ledger({ db, frontier, clock, refusalOf }, job)
    this.#dispatcher = new Dispatcher({ frontier, hosts, ledger: this.#ledger, clock }, job)
  }

  get progress(): Progress {
    const { settledPages: pages, waiting } = this.#frontier
    const { restingUntil } = this.#hosts
    return {
      pages,
      waiting: Math.max(0, Math.min(waiting, (this.#job.maxPages ?? Number.POSITIVE_INFINITY) - pages)),
      members: this.#members.size,
      needsPeer: this.#phase === 'running' && this.#members.size === 0,
      restingMs: restingUntil && restingUntil - this.#parts.clock.now(),
    }
  }

  /** Resolves with true when nothing is left within the limits, and with false when it was stopped first. */
  async run({ signal, notify = () => {} }: CrawlOptions = {}): Promise<boolean> {
    const plan = this.#plan
    const { sources } = plan
    const { network, origins } = this.#parts
    for (const { start } of sources) origins.checkHost(start.replaceAll('{page}', '1'))
    const renderer = sources.some(({ render }) => render) ? await Renderer.start(origins) : undefined
    const earlierBusyUntil = this.#busyUntil
    let drainTimer: NodeJS.Timeout | undefined
    const drain = (): void => {
      drainTimer = setTimeout(this.#end, DRAIN_MS)
      this.#step(() => {
        this.#phase = 'draining'
      })
    }
    const ended = new Promise<unknown>((resolve) => {
      this.#end = (error) => {
        this.#phase = 'ended'
        resolve(error)
      }
    })
    if (this.#settings.fetch) {
      const capacity = capacityOf(this.#settings.crawlConcurrency)
      this.#join(
        localMember(
          network.peerId,
          new Fetcher(this.#parts, { plan, capacity, isLeased: () => true, renderer }),
        ),
      )
    }
    // Peers are told the job's starts. A node that cannot fetch has no other way.
    const isSecret =
      this.#settings.fetch && sources.some((source) => secrecyOf(listUrl(source, 1)) !== 'ordinary')
    if (isSecret) notify('A start looks like a secret address, so no peer takes part in this crawl.')
    else await this.#recruiter.start(notify)
    this.#step(() => {
      this.#phase = signal?.aborted ? 'draining' : 'running'
      this.#ledger.addStarts()
      this.#frontier.onWork = (host) => this.#hosts.wake(host)
      for (const host of this.#frontier.hosts()) this.#hosts.wake(host)
    })
    signal?.addEventListener('abort', drain, { once: true })

    const error = await ended
    const isFinished = this.#hosts.size === 0
    signal?.removeEventListener('abort', drain)
    clearTimeout(drainTimer)
    this.#recruiter.stop()
    this.#hasFailed = error !== undefined
    for (const member of this.#members.values()) this.#dismiss(member)
    await Promise.all(this.#leaving)
    this.#hosts.stop()
    await renderer?.stop()
    if (error !== undefined) throw error
    // Each host that a member held now has its own time of rest.
    writeFact(this.#db, 'busyUntil', earlierBusyUntil)
    return isFinished
  }

  #join(member: Member): void {
    if (this.#phase === 'ended') return void member.close()
    this.#members.set(member.id, member)
    this.#step(() => this.#hosts.setMembers(this.#members.keys()))
    this.#listen(member).catch((error) => this.#lose(member, error))
  }

  async #listen(member: Member): Promise<void> {
    let heardAt = performance.now()
    while (this.#phase !== 'ended' && this.#members.get(member.id) === member) {
      this.#cover(member)
      const news = await member.collect(this.#phase === 'draining')
      if (this.#members.get(member.id) !== member) return
      this.#dispatcher.check(member, news)
      if (news.results.length + news.ended.length > 0 || this.#dispatcher.leaseCount(member) === 0)
        heardAt = performance.now()
      if (member.isPeer && performance.now() - heardAt > STALL_MS)
        throw new W2mError('bad-message', 'it has stalled')
      this.#step(() => this.#dispatcher.store(member, news))
    }
  }

  /** Makes a change in one transaction, then hands out work or ends the crawl. */
  #step(change: () => void): void {
    if (this.#phase === 'ended') return
    try {
      this.#db.transaction(change)
      if (this.#phase === 'starting') return
      for (const member of this.#phase === 'running' ? this.#members.values() : []) {
        const batches = this.#dispatcher.batchesFor(member)
        if (batches.length === 0) continue
        this.#cover(member)
        member.lease(batches).catch((error) => this.#lose(member, error))
      }
      if (this.#hosts.size === 0 || (this.#phase === 'draining' && this.#dispatcher.leaseCount() === 0))
        this.#end()
    } catch (error) {
      // What is in memory no longer matches the file, which is whole: the crawl is resumed from there.
      this.#end(error)
    }
  }

  /** Notes beforehand how long a member could go on asking, so that a run after a crash waits that out. */
  #cover({ leaseMs }: Member): void {
    const until = this.#parts.clock.now() + leaseMs + POLL_MS
    if (until <= this.#busyUntil) return
    this.#busyUntil = until + POLL_MS
    writeFact(this.#db, 'busyUntil', this.#busyUntil)
  }

  #lose(member: Member, error: unknown): void {
    if (this.#phase === 'ended' || this.#members.get(member.id) !== member) return
    if (!member.isPeer) {
      this.#end(error)
      return
    }
    this.#dismiss(member)
    this.#recruiter.lose(member.id, error)
    this.#step(() => this.#hosts.setMembers(this.#members.keys()))
  }

  #dismiss(member: Member): void {
    this.#members.delete(member.id)
    const leaving = member.close().then((busyMs) => {
      const takeBack = (): void => this.#dispatcher.takeBack(member, busyMs)
      if (this.#phase !== 'ended') this.#step(takeBack)
      else if (!this.#hasFailed) this.#db.transaction(takeBack)
      this.#leaving.delete(leaving)
    })
    this.#leaving.add(leaving)
  }
}
