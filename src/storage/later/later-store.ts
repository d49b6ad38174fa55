import { EARLIEST_TIME } from '../../model/clock.ts'
import type { PageUrl } from '../../model/page-url.ts'
import type { PageRecord, SignedRecord } from '../../model/record.ts'
import type { SnapshotId } from '../../model/snapshot/ids.ts'
import type { Snapshot } from '../../model/snapshot/snapshot.ts'
import { SALVAGED_HOLDER } from '../mend.ts'
import type { Value } from '../sqlite.ts'
import type { Store } from '../store.ts'

/** `partial`: the page has come, and pictures or following pages are still to be tried. */
export type LaterState = 'waiting' | 'partial' | 'kept' | 'failed'

export interface LaterRequest {
  /** The secret in the reader's link. */
  ticket: string
  /** Stands for the reader's network address, which is not stored. */
  client: string
  url: PageUrl
  /** The http address, where the reader typed no scheme. */
  fallback: PageUrl | null
  state: LaterState
  /** The code of the last error, or a `Refusal`. */
  cause: string | null
  /** Tries that failed although other sites answered. */
  misses: number
  askedAt: number
  /** When its state last changed. */
  changedAt: number
}

export interface LaterCopy extends SignedRecord {
  url: PageUrl
  variant: string
  snapshot: SnapshotId
  bytes: number
}

const HOLDER = 'later:'
const REQUESTS = `SELECT ticket, client, url, fallback, state, cause, misses, asked_at AS askedAt,
  changed_at AS changedAt FROM later_requests`

/** The requests to read later, and the pins of what has come for them. All its state is in the store. */
export class LaterStore {
  constructor(private readonly store: Store) {}

  add({ ticket, client, url, fallback, state, cause, misses, askedAt, changedAt }: LaterRequest): void {
    const values = [ticket, client, url, fallback, state, cause, misses, askedAt, changedAt]
    this.store.db.run('INSERT INTO later_requests VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)', values)
  }

  update({ ticket, state, cause, misses, changedAt }: LaterRequest): void {
    const sql = 'UPDATE later_requests SET state = ?, cause = ?, misses = ?, changed_at = ? WHERE ticket = ?'
    this.store.db.run(sql, [state, cause, misses, changedAt, ticket])
  }

  get(ticket: string): LaterRequest | undefined {
    return this.#requests('ticket = ?', [ticket])[0]
  }

  /** Those with work left, the oldest first. */
  open(): LaterRequest[] {
    return this.#requests("state IN ('waiting', 'partial') ORDER BY rowid")
  }

  /** The copies of one request, its own page first. */
  copiesOf(ticket: string): LaterCopy[] {
    return this.#copies('ticket = ? ORDER BY rowid', [ticket])
  }

  /** The copy that came last. */
  copyAt(url: PageUrl, variant: string): LaterCopy | undefined {
    return this.#copies('url = ? AND variant = ? ORDER BY rowid DESC LIMIT 1', [url, variant])[0]
  }

  copiesWith(snapshot: SnapshotId): LaterCopy[] {
    return this.#copies('snapshot = ? GROUP BY url, variant', [snapshot])
  }

  /** Pins a snapshot, unless its request has been removed meanwhile. Throws `store-full`. */
  keep(ticket: string, record: PageRecord, finalUrl: PageUrl, snapshot: Snapshot, bytes: number): void {
    const { db, pins } = this.store
    const { url, variant, signed } = record
    db.transaction(() => {
      if (this.get(ticket) === undefined) return
      pins.keep(HOLDER + ticket, snapshot)
      const values = [ticket, url, variant, finalUrl, snapshot.id, bytes, signed.text, signed.signature]
      db.run('REPLACE INTO later_copies VALUES (?, ?, ?, ?, ?, ?, ?, ?)', values)
    })
  }

  remove(ticket: string): void {
    const { db, pins } = this.store
    db.transaction(() => {
      db.run('DELETE FROM later_requests WHERE ticket = ?', [ticket])
      db.run('DELETE FROM later_copies WHERE ticket = ?', [ticket])
      pins.drop(HOLDER + ticket)
    })
  }

  /** Removes the requests for the addresses that match, and others' copies of them. Gives the copies' snapshots. */
  removeWhere(matches: (url: PageUrl) => boolean): SnapshotId[] {
    const { db, pins } = this.store
    return db.transaction(() => {
      const copies = db
        .all<LaterCopy & { ticket: string; finalUrl: PageUrl; isFirst: number }>(
          `SELECT ticket, url, variant, snapshot, final_url AS finalUrl,
            rowid = min(rowid) OVER (PARTITION BY ticket) AS isFirst FROM later_copies`,
        )
        .filter(({ url, finalUrl }) => matches(url) || matches(finalUrl))
      for (const { ticket, url, variant, snapshot, isFirst } of copies) {
        db.run('DELETE FROM later_copies WHERE ticket = ? AND url = ? AND variant = ?', [
          ticket,
          url,
          variant,
        ])
        // Left open, the request would fetch it again.
        db.run("UPDATE later_requests SET state = 'kept' WHERE ticket = ?", [ticket])
        if (isFirst) this.remove(ticket)
        else pins.unpin(HOLDER + ticket, snapshot)
      }
      for (const { ticket, url, fallback } of this.#requests('true'))
        if (matches(url) || (fallback && matches(fallback))) this.remove(ticket)
      return copies.map(({ snapshot }) => snapshot)
    })
  }

  /** Removes what came or failed before `before`. What was dated by a clock that was never set counts from `now`. */
  expire(before: number, now: number): void {
    if (now >= EARLIEST_TIME && this.#requests('asked_at < ? LIMIT 1', [EARLIEST_TIME]).length > 0) {
      const sql = 'UPDATE later_requests SET asked_at = ?1, changed_at = ?1 WHERE asked_at < ?2'
      this.store.db.run(sql, [now, EARLIEST_TIME])
    }
    for (const { ticket } of this.#requests("state != 'waiting' AND changed_at < ?", [before]))
      this.remove(ticket)
  }

  /** What is kept for several readers counts once. */
  bytes(): number {
    const sql = 'SELECT total(bytes) AS bytes FROM (SELECT bytes FROM later_copies GROUP BY snapshot)'
    return this.store.db.get<{ bytes: number }>(sql)?.bytes ?? 0
  }

  count(): number {
    return this.store.db.get<{ count: number }>('SELECT count(*) AS count FROM later_requests')?.count ?? 0
  }

  /** Removes the oldest request of the client that holds the most, so that one reader cannot push out the rest. */
  evict(by: 'bytes' | 'count', spared = ''): boolean {
    const victim = this.store.db.get<{ ticket: string }>(
      `SELECT ticket, sum(${by === 'bytes' ? 'bytes' : '1'}) OVER (PARTITION BY client) AS held FROM later_requests
        LEFT JOIN (SELECT ticket, sum(bytes) AS bytes FROM later_copies GROUP BY ticket) USING (ticket)
        WHERE state != 'waiting' ${by === 'bytes' ? 'AND bytes > 0' : ''}
        ORDER BY ticket = ?, held DESC, changed_at LIMIT 1`,
      [spared],
    )
    if (victim === undefined || victim.ticket === spared) return false
    this.remove(victim.ticket)
    return true
  }

  /** After a salvage of the store, pins again what lost its holder, and lets go of what lost its request. */
  reclaimPins(): void {
    const { db, pins } = this.store
    const holders = pins.holders()
    if (holders.some((holder) => holder.startsWith(SALVAGED_HOLDER))) {
      for (const { ticket } of this.#requests('true'))
        for (const { snapshot } of this.copiesOf(ticket)) pins.pin(HOLDER + ticket, snapshot)
    }
    const tickets = db
      .all<{ ticket: string }>('SELECT DISTINCT ticket FROM later_copies')
      .map((row) => row.ticket)
    for (const holder of holders) if (holder.startsWith(HOLDER)) tickets.push(holder.slice(HOLDER.length))
    for (const ticket of new Set(tickets)) if (this.get(ticket) === undefined) this.remove(ticket)
  }

  #requests(clause: string, values: Value[] = []): LaterRequest[] {
    return this.store.db.all<LaterRequest>(`${REQUESTS} WHERE ${clause}`, values)
  }

  #copies(clause: string, values: Value[]): LaterCopy[] {
    const sql = `SELECT url, variant, snapshot, bytes, text, signature FROM later_copies WHERE ${clause}`
    return this.store.db.all<LaterCopy>(sql, values)
  }
}
