import type { Clock } from '../../model/clock.ts'
import type { Database } from '../../storage/sqlite.ts'
import type { Frontier } from './database/frontier.ts'
import { MAX_REST_MS, type Visit } from './peers/messages.ts'
import { peerFor } from './peers/rendezvous.ts'

/** A host that asks for a longer pause is left for a later run, so that this one can end. */
const MAX_WAIT_MS = 900_000

/** A host that has work queued or leased. */
export interface Host {
  name: string
  /** No one may ask it before this time. */
  notBefore: number
  /** The job's delay, or its robots.txt's if that is longer. */
  gapMs: number
  /** Faults of the whole host, in a row. */
  failures: number
  /** Batches in a row that ended with no visit made. */
  emptyBatches: number
  /** The members that will not fetch it, each with its reason. */
  refusals: Map<string, string>
  /** Set while a member holds it: the visits that have no result yet. */
  leased?: Map<number, Visit> | undefined
  timer?: NodeJS.Timeout | undefined
  wakesAt?: number
}

/**
 * Knows which hosts may be asked now, and by whom. A host is leased, resting or ready, never two of
 * these, and only a ready one is handed out: that is why no two members ever hold the same host.
 */
export class Hosts {
  /** Once the page limit is reached, only pictures are left to fetch. */
  picturesOnly = false
  readonly #hosts = new Map<string, Host>()
  /** The ready hosts of each member. */
  #members = new Map<string, { id: string; ready: Set<Host> }>()

  constructor(
    private readonly db: Database,
    private readonly frontier: Frontier,
    private readonly clock: Clock,
    private readonly delayMs: number,
    /** Until when an earlier run, or its peers, may have gone on fetching. */
    private readonly busyUntil: number,
    /** Runs a change that a timer starts, and then hands out what has become ready. */
    private readonly step: (change: () => void) => void,
  ) {}

  get size(): number {
    return this.#hosts.size
  }

  /** When the first host wakes, if all are resting. */
  get restingUntil(): number | undefined {
    let first: number | undefined
    for (const { timer, wakesAt = 0 } of this.#hosts.values()) {
      if (timer === undefined) return undefined
      first = Math.min(first ?? wakesAt, wakesAt)
    }
    return first
  }

  setMembers(ids: Iterable<string>): void {
    this.#members = new Map(Array.from(ids, (id) => [id, { id, ready: new Set() }]))
    this.review()
  }

  /** Looks again at every host that no one holds. */
  review(): void {
    for (const host of this.#hosts.values()) if (!host.leased) this.#place(host)
  }

  /** Takes note that a host has gained work. */
  wake(name: string): void {
    let host = this.#hosts.get(name)
    // One that rests only until a retry is due can start on the new work sooner.
    if (host !== undefined && !(host.timer !== undefined && (host.wakesAt ?? 0) > host.notBefore)) return
    if (host === undefined) {
      const stored = this.db.get<{ not_before: number; gap_ms: number }>(
        'SELECT not_before, gap_ms FROM hosts WHERE name = ?',
        [name],
      )
      const gapMs = Math.max(this.delayMs, stored?.gap_ms ?? 0)
      const notBefore = Math.max(stored?.not_before ?? 0, this.busyUntil && this.busyUntil + gapMs)
      host = { name, notBefore, gapMs, failures: 0, emptyBatches: 0, refusals: new Map() }
      this.#hosts.set(name, host)
    }
    this.#place(host)
  }

  /** Gives a ready host of this member. The caller leases it, or releases it. */
  take(member: string): Host | undefined {
    const ready = this.#members.get(member)?.ready
    const [host] = ready ?? []
    if (host === undefined) return undefined
    ready?.delete(host)
    host.leased = new Map()
    return host
  }

  /** Takes a host back. No one is given it for `restMs`, even after a restart. */
  release(host: Host, restMs: number): void {
    host.leased = undefined
    if (restMs > 0) {
      // The clock counts whole milliseconds, and may be nearly one behind.
      host.notBefore = this.clock.now() + Math.ceil(Math.min(restMs, MAX_REST_MS)) + 1
      // The job's own delay is not kept, since it may be lowered when the crawl is resumed.
      const gapMs = host.gapMs > this.delayMs ? host.gapMs : 0
      this.db.run('INSERT OR REPLACE INTO hosts VALUES (?, ?, ?)', [host.name, host.notBefore, gapMs])
    }
    this.#place(host)
  }

  stop(): void {
    for (const { timer } of this.#hosts.values()) clearTimeout(timer)
  }

  #place(host: Host): void {
    const { frontier, clock, step } = this
    clearTimeout(host.timer)
    host.timer = undefined
    for (const { ready } of this.#members.values()) ready.delete(host)
    const willing = [...this.#members.values()].filter(({ id }) => !host.refusals.has(id))
    if (willing.length === 0 && this.#members.size > 0) {
      // The starter comes first among the members, and its reason is the one that the user can mend.
      frontier.abandon(host.name, host.refusals.get([...this.#members.keys()][0] as string) as string)
    }
    if (host.notBefore - clock.now() > host.gapMs + MAX_WAIT_MS) {
      frontier.abandon(
        host.name,
        `its host asked for a pause until ${new Date(host.notBefore).toISOString()}`,
      )
    }
    const dueAt = frontier.dueAt(host.name, this.picturesOnly)
    if (dueAt === undefined) return void this.#hosts.delete(host.name)
    host.wakesAt = Math.max(dueAt, host.notBefore)
    const waitMs = host.wakesAt - clock.now()
    if (waitMs <= 0) return void peerFor(host.name, willing)?.ready.add(host)
    host.timer = setTimeout(() => step(() => this.#place(host)), Math.min(waitMs, MAX_REST_MS))
  }
}
