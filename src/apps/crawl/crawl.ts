import type { Clock } from '../../model/clock.ts'
import type { CommandRunner } from '../../model/command.ts'
import { W2mError } from '../../model/errors.ts'
import { HostList, refusalOfHost } from '../../origin/host-list.ts'
import type { Database } from '../../storage/sqlite.ts'
import { readFact, writeFact } from './database/database.ts'
import { Frontier } from './database/frontier.ts'
import { Ledger } from './database/ledger.ts'
import { Dispatcher } from './dispatcher.ts'
import { Hosts } from './hosts.ts'
import type { Job } from './job.ts'
import { recruitMembers } from './node/commands.ts'
import { type MemberProxy, memberProxy } from './node/member-proxy.ts'
import { POLL_MS } from './peers/messages.ts'

/** After a stop is asked for, requests that are under way get this long to end. */
const DRAIN_MS = 5000
/** Longer than a fetch and a reading can take. A peer that holds hosts and reports nothing for so long has stalled. */
const STALL_MS = 180_000

export interface CrawlSettings {
  fetch: boolean
  crawlConcurrency: number
  allowHost: string[]
  denyHost: string[]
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

/** Runs a crawl: it keeps the members that a node recruits fed with work, and stores what they bring. */
export class Crawl {
  readonly #frontier: Frontier
  readonly #hosts: Hosts
  readonly #ledger: Ledger
  readonly #dispatcher: Dispatcher
  readonly #members = new Map<string, MemberProxy>()
  readonly #leaving = new Set<Promise<void>>()
  readonly #refusalOf: (url: string) => W2mError | undefined
  #hasFailed = false
  #phase: 'starting' | 'running' | 'draining' | 'ended' = 'starting'
  #end: (error?: unknown) => void = () => {}
  #busyUntil: number

  /** `db` comes from `openCrawlFile`, and stays the caller's to close. */
  constructor(
    private readonly node: CommandRunner,
    private readonly settings: CrawlSettings,
    private readonly db: Database,
    private readonly job: Job,
    private readonly clock: Clock = Date,
  ) {
    const [allowed, denied] = [new HostList(settings.allowHost), new HostList(settings.denyHost)]
    this.#refusalOf = (url) => refusalOfHost(new URL(url), allowed, denied)
    this.#busyUntil = readFact<number>(db, 'busyUntil') ?? 0
    const frontier = new Frontier(db, job.depth)
    this.#frontier = frontier
    this.#hosts = new Hosts(db, frontier, clock, job.delay, this.#busyUntil, (change) => this.#step(change))
    this.#ledger = new Ledger(db, frontier, clock, job, (url) => this.#refusalOf(url)?.message)
    this.#dispatcher = new Dispatcher(frontier, this.#hosts, this.#ledger, clock, job)
  }

  get progress(): Progress {
    const { settledPages: pages, waiting } = this.#frontier
    const { restingUntil } = this.#hosts
    return {
      pages,
      waiting: Math.max(0, Math.min(waiting, (this.job.maxPages ?? Number.POSITIVE_INFINITY) - pages)),
      members: this.#members.size,
      needsPeer: this.#phase === 'running' && this.#members.size === 0,
      restingMs: restingUntil && restingUntil - this.clock.now(),
    }
  }

  /** Resolves with true when nothing is left within the limits, and with false when it was stopped first. */
  async run({ signal, notify = () => {} }: CrawlOptions = {}): Promise<boolean> {
    for (const { start } of this.job.sources) {
      const refusal = this.#refusalOf(start.replaceAll('{page}', '1'))
      if (refusal) throw refusal
    }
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
    const stopRecruiting = await this.#recruit(notify)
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
    this.#hasFailed = error !== undefined
    for (const member of this.#members.values()) this.#dismiss(member)
    await Promise.all(this.#leaving)
    this.#hosts.stop()
    await stopRecruiting()
    if (error !== undefined) throw error
    // The members are closed and each host's pause is stored, so the next run need not wait for their leases.
    writeFact(this.db, 'busyUntil', earlierBusyUntil)
    return isFinished
  }

  /** Resolves when the first members have joined. More may come, until the function that it gives is called. */
  #recruit(notify: (notice: string) => void): Promise<() => Promise<void>> {
    const { sources, adapt, delay } = this.job
    const { fetch, crawlConcurrency } = this.settings
    const input = { plan: { sources, adapt, delay }, fetch, crawlConcurrency }
    const recruiting = new AbortController()
    return new Promise((ready) => {
      const stop = (): Promise<void> => {
        recruiting.abort()
        return running
      }
      const running = this.node
        .run(recruitMembers, input, {
          signal: recruiting.signal,
          onProgress: (event) => {
            if (event.type === 'joined') this.#join(memberProxy(this.node, event.member))
            else if (event.type === 'notice') notify(event.text)
            else ready(stop)
          },
        })
        .catch((error) => {
          this.#end(error)
          ready(stop)
        })
    })
  }

  #join(member: MemberProxy): void {
    if (this.#phase === 'ended') return void member.close()
    this.#members.set(member.id, member)
    this.#step(() => this.#hosts.setMembers(this.#members.keys()))
    this.#listen(member).catch((error) => this.#lose(member, error))
  }

  async #listen(member: MemberProxy): Promise<void> {
    let heardAt = performance.now()
    while (this.#phase !== 'ended' && this.#members.get(member.id) === member) {
      this.#noteBusy(member)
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
      this.db.transaction(change)
      if (this.#phase === 'starting') return
      for (const member of this.#phase === 'running' ? this.#members.values() : []) {
        const batches = this.#dispatcher.batchesFor(member)
        if (batches.length === 0) continue
        this.#noteBusy(member)
        member.lease(batches).catch((error) => this.#lose(member, error))
      }
      if (this.#hosts.size === 0 || (this.#phase === 'draining' && this.#dispatcher.leaseCount() === 0))
        this.#end()
    } catch (error) {
      // What is in memory no longer matches the file, which is whole: the crawl is resumed from there.
      this.#end(error)
    }
  }

  /** Stores how long a member could go on fetching if this process died, so that the next run waits that long. */
  #noteBusy({ leaseMs }: MemberProxy): void {
    const until = this.clock.now() + leaseMs + POLL_MS
    if (until <= this.#busyUntil) return
    this.#busyUntil = until + POLL_MS
    writeFact(this.db, 'busyUntil', this.#busyUntil)
  }

  #lose(member: MemberProxy, error: unknown): void {
    if (this.#phase === 'ended' || this.#members.get(member.id) !== member) return
    if (!member.isPeer) {
      this.#end(error)
      return
    }
    this.#dismiss(member, error)
    this.#step(() => this.#hosts.setMembers(this.#members.keys()))
  }

  #dismiss(member: MemberProxy, fault?: unknown): void {
    this.#members.delete(member.id)
    const leaving = member.close(fault).then((busyMs) => {
      const takeBack = (): void => this.#dispatcher.takeBack(member, busyMs)
      if (this.#phase !== 'ended') this.#step(takeBack)
      else if (!this.#hasFailed) this.db.transaction(takeBack)
      this.#leaving.delete(leaving)
    })
    this.#leaving.add(leaving)
  }
}
