import type { Clock } from '../../model/clock.ts'
import { W2mError } from '../../model/errors.ts'
import { isPage } from './database/database.ts'
import type { Frontier } from './database/frontier.ts'
import { type Ledger, RETRY_MS } from './database/ledger.ts'
import { BATCH_MS } from './fetch/fetcher.ts'
import type { Host, Hosts } from './hosts.ts'
import type { Job } from './job.ts'
import type { Member } from './peers/member.ts'
import { type Batch, MAX_BATCH_VISITS, type News, type Outcome, type Visit } from './peers/messages.ts'

/** A host's rest doubles with each fault in a row, this many times. */
const MAX_DOUBLINGS = 3
/** After this many faults in a row, the rest of a host's queue waits for the next start. */
const MAX_HOST_FAILURES = 20
/** A member that hands a host back untouched this often does not get it again. */
const MAX_EMPTY_BATCHES = 3

interface Lease {
  host: Host
  first: Visit
  size: number
  /** The batch met a fault of the whole host, such as a 503, so the host gets a longer pause. */
  backsOff: boolean
  /** Set once the host has failed too often in a row: the reason that its queued addresses get. */
  givesUp?: string
}

/** Tracks which batches are leased to which member, and applies their results. All of it is synchronous. */
export class Dispatcher {
  readonly #maxPages: number
  readonly #leases = new Map<Member, Map<string, Lease>>()
  /** For each visit that is out, its lease. */
  readonly #out = new Map<number, Lease>()
  #leasedPages = 0

  constructor(
    private readonly frontier: Frontier,
    private readonly hosts: Hosts,
    private readonly ledger: Ledger,
    private readonly clock: Clock,
    { maxPages = Number.POSITIVE_INFINITY }: Job,
  ) {
    this.#maxPages = maxPages
    this.#checkLimit()
  }

  /** The hosts that members hold, or that this one does. */
  leaseCount(member?: Member): number {
    const held = member ? [this.#leases.get(member)] : [...this.#leases.values()]
    return held.reduce((sum, leases) => sum + (leases?.size ?? 0), 0)
  }

  /** Leases a member its ready hosts, as far as it has room. */
  batchesFor(member: Member): Batch[] {
    const { frontier, hosts, clock } = this
    const leases = this.#leases.get(member) ?? new Map<string, Lease>()
    this.#leases.set(member, leases)
    const batches: Batch[] = []
    while (leases.size < member.maxHosts) {
      const room = this.#maxPages - frontier.settledPages - this.#leasedPages
      const host = room > 0 || hosts.picturesOnly ? hosts.take(member.id) : undefined
      if (host === undefined) break
      // Near the page limit, each host gets its share of what is left.
      const share = hosts.picturesOnly ? MAX_BATCH_VISITS : Math.ceil(room / hosts.size)
      const size = Math.min(MAX_BATCH_VISITS, share, 1 + Math.floor(BATCH_MS / host.gapMs))
      const visits = frontier.next(host.name, size, clock.now(), hosts.picturesOnly)
      if (visits[0] === undefined) {
        hosts.release(host, 0)
        continue
      }
      const lease = { host, first: visits[0], size: visits.length, backsOff: false }
      leases.set(host.name, lease)
      for (const visit of visits) {
        host.leased?.set(visit.id, visit)
        this.#out.set(visit.id, lease)
        if (isPage(visit.kind)) this.#leasedPages++
      }
      batches.push({ host: host.name, visits })
    }
    return batches
  }

  /** Throws `bad-message`, with nothing stored, for news of work that this member does not hold. */
  check(member: Member, { results, robots, ended }: News): void {
    const leases = this.#leases.get(member)
    const isHeld = (host: string | undefined): boolean => host !== undefined && leases?.has(host) === true
    const isSound =
      results.every(({ id }) => isHeld(this.#out.get(id)?.host.name)) &&
      [...robots, ...ended].every(({ host }) => isHeld(host)) &&
      new Set(results.map(({ id }) => id)).size === results.length &&
      new Set(ended.map(({ host }) => host)).size === ended.length
    if (!isSound) throw new W2mError('bad-message', 'it reported work that it was not leased')
  }

  /** Stores news that has been checked. */
  store(member: Member, { results, robots, ended }: News): void {
    const leases = this.#leases.get(member) as Map<string, Lease>
    for (const { id, outcome } of results) this.#storeResult(member, id, outcome)
    for (const { host: name, gapMs, sitemaps } of robots) {
      const { host, first } = leases.get(name) as Lease
      host.gapMs = Math.max(host.gapMs, gapMs)
      this.ledger.addSitemaps(first.url, first.source, sitemaps)
    }
    this.#checkLimit()
    for (const { host: name, restMs } of ended) {
      const lease = leases.get(name) as Lease
      const { host } = lease
      host.emptyBatches = host.leased?.size === lease.size ? host.emptyBatches + 1 : 0
      if (host.emptyBatches > MAX_EMPTY_BATCHES && member.isPeer) {
        host.refusals.set(member.id, 'the peer that took it fetched nothing')
      }
      leases.delete(name)
      this.#release(lease, restMs)
    }
  }

  /** Takes back all that a member holds. It may go on fetching for `busyMs`, so no one gets its hosts until then. */
  takeBack(member: Member, busyMs: number): void {
    for (const lease of this.#leases.get(member)?.values() ?? [])
      this.#release(lease, busyMs + lease.host.gapMs)
    this.#leases.delete(member)
  }

  #storeResult(member: Member, id: number, outcome: Outcome): void {
    const lease = this.#out.get(id) as Lease
    const { host } = lease
    this.#forget(host, host.leased?.get(id) as Visit)
    if (outcome.type === 'refused') return void host.refusals.set(member.id, outcome.reason)
    this.ledger.enter(id, outcome, member.id)
    if (outcome.type === 'forbidden') return
    const isHostFault = outcome.type === 'failed' && outcome.retry === 'host'
    // A batch's results can arrive out of order, so a success must not cancel the pause after a fault.
    lease.backsOff ||= isHostFault
    host.failures = isHostFault ? host.failures + 1 : Number(lease.backsOff)
    // The fault may lie with the peer's own line, so the remaining tries are another member's.
    if (isHostFault && outcome.status === undefined && host.failures >= 2 && member.isPeer) {
      host.refusals.set(member.id, outcome.reason)
    }
    if (isHostFault && host.failures >= MAX_HOST_FAILURES) {
      lease.givesUp = `its host failed ${host.failures} times in a row: ${outcome.reason}`
    }
  }

  #release({ host, backsOff, givesUp }: Lease, restMs: number): void {
    for (const visit of host.leased?.values() ?? []) this.#forget(host, visit)
    if (givesUp !== undefined) this.frontier.abandon(host.name, givesUp)
    const backOffMs = backsOff
      ? Math.max(RETRY_MS, 2 * host.gapMs) * 2 ** Math.min(host.failures - 1, MAX_DOUBLINGS)
      : 0
    this.hosts.release(host, Math.max(restMs, backOffMs))
  }

  #forget(host: Host, { id, kind }: Visit): void {
    host.leased?.delete(id)
    this.#out.delete(id)
    if (isPage(kind)) this.#leasedPages--
  }

  #checkLimit(): void {
    const { frontier, hosts } = this
    if (hosts.picturesOnly || frontier.settledPages < this.#maxPages) return
    hosts.picturesOnly = true
    hosts.review()
  }
}
