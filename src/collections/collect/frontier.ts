import type { PageUrl } from '../../model/page-url.ts'
import { digestOf } from '../../model/snapshot/digest.ts'
import { crawlUrl } from '../../origin/crawling/crawl-url.ts'
import type { Database } from '../../storage/sqlite.ts'
import type { Reasons } from './commands.ts'
import type { Plan } from './plans.ts'

/**
 * Why an address is wanted, in the order of fetching. An `article` is a feed's, a `listed` page is one that only a
 * sitemap names, and a `file` is kept unless it turns out to be a page.
 */
const ROLES = ['start', 'sitemap', 'link', 'article', 'listed', 'file', 'picture'] as const
export type Role = (typeof ROLES)[number]

export interface Wanted {
  url: PageUrl
  role: Role
  /** Links from the start. */
  depth: number
  /** Redirects in a row that led here. */
  hops?: number
}

export interface Visit extends Required<Wanted> {
  id: number
}

/** All visits of one level are done before any of the next, so that limits cut at the same place each time. */
export interface Level {
  rank: number
  depth: number
}

/**
 * How a visit ended. `replaced`: another page altogether is there now. `stale`: it failed, and keeps its last copy.
 * `doubted`: the same, but because the answer looks like a captive portal's. `left`: nothing is kept.
 */
export type Ending = 'done' | 'replaced' | 'stale' | 'doubted' | 'left'

export interface Summary {
  failures: Reasons
  stale: Reasons
  /** Of all visits but those of pictures and sitemaps. */
  endings: Partial<Record<Ending, number>>
}

/** What a run has learnt, apart from its addresses. */
export interface RunState {
  /** Where the start was found, after redirects. */
  start?: PageUrl
  isFeed?: boolean
  downloadedBytes: number
  /** Set once all is fetched, when the visits are deleted. */
  summary?: Summary
}

const BATCH = 200
/** Some reasons name a host or a figure, so there is no end to them. */
const MAX_REASONS = 20

/** The addresses of one add or refresh. They are in the store, and change in one transaction with the draft. */
export class Frontier {
  readonly state: RunState
  /** Visits that have ended, and all that are known. */
  done: number
  total: number
  readonly #db: Database
  readonly #run: number

  /** Goes on with the unfinished run of this name, if there is one. */
  constructor(db: Database, name: string, plan: Plan) {
    const sql = `INSERT INTO collect_runs (name, plan, state) VALUES (?, ?, '{"downloadedBytes":0}')
      ON CONFLICT DO UPDATE SET plan = excluded.plan`
    db.run(sql, [name, JSON.stringify(plan)])
    const run = db.get<{ id: number; state: string }>('SELECT id, state FROM collect_runs WHERE name = ?', [
      name,
    ])
    this.#db = db
    this.#run = run?.id as number
    this.state = JSON.parse(run?.state as string)
    this.total = this.#count("state != 'unwanted'")
    this.done = this.total - this.#count("state = 'queued'")
  }

  static planOf(db: Database, name: string): Plan | undefined {
    const run = db.get<{ plan: string }>('SELECT plan FROM collect_runs WHERE name = ?', [name])
    return run && JSON.parse(run.plan)
  }

  static delete(db: Database, name: string): void {
    db.transaction(() => {
      for (const table of ['collect_visits', 'collect_tallies'])
        db.run(`DELETE FROM ${table} WHERE run = (SELECT id FROM collect_runs WHERE name = ?)`, [name])
      db.run('DELETE FROM collect_runs WHERE name = ?', [name])
    })
  }

  /**
   * Queues an address, unless it is known. Gives the spelling under which it is fetched. With a `refusal` it is only
   * noted, and another page may still queue it.
   */
  add({ url, role, depth, hops = 0 }: Wanted, refusal?: string): PageUrl {
    const rank = ROLES.indexOf(role)
    const key = keyOf(url, role)
    const known = this.#db.get<Level & { id: number; url: PageUrl; state: string }>(
      'SELECT id, url, rank, depth, state FROM collect_visits WHERE run = ? AND key = ?',
      [this.#run, key],
    )
    const isWanted = refusal === undefined
    if (known === undefined) {
      const values = [this.#run, key, url, new URL(url).hostname, rank, depth, hops]
      const sql = 'INSERT INTO collect_visits VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)'
      this.#db.run(sql, [...values, isWanted ? 'queued' : 'unwanted', refusal ?? null])
      this.total += Number(isWanted)
      return url
    }
    const isSooner = known.state === 'queued' && (rank - known.rank || depth - known.depth) < 0
    if (isWanted && (isSooner || known.state === 'unwanted')) {
      const sql =
        "UPDATE collect_visits SET rank = ?, depth = ?, state = 'queued', reason = NULL WHERE id = ?"
      this.#db.run(sql, [rank, depth, known.id])
      this.total += Number(!isSooner)
    }
    return known.url
  }

  knows(url: PageUrl, role: Role): boolean {
    const sql = 'SELECT 1 FROM collect_visits WHERE run = ? AND key = ?'
    return this.#db.get(sql, [this.#run, keyOf(url, role)]) !== undefined
  }

  nextLevel(): Level | undefined {
    const sql =
      "SELECT rank, depth FROM collect_visits WHERE run = ? AND state = 'queued' ORDER BY rank, depth LIMIT 1"
    return this.#db.get<Level>(sql, [this.#run])
  }

  hostsAt({ rank, depth }: Level): string[] {
    const sql =
      "SELECT DISTINCT host FROM collect_visits WHERE run = ? AND state = 'queued' AND rank = ? AND depth = ?"
    return this.#db.all<{ host: string }>(sql, [this.#run, rank, depth]).map(({ host }) => host)
  }

  /** In the order in which they were found. */
  *queuedAt({ rank, depth }: Level, host: string): Generator<Visit> {
    const sql = `SELECT id, url, depth, hops FROM collect_visits INDEXED BY collect_queue
      WHERE run = ? AND state = 'queued' AND rank = ? AND depth = ? AND host = ? AND id > ? ORDER BY id LIMIT ${BATCH}`
    for (let after: number | undefined = 0; after !== undefined; ) {
      const rows: Visit[] = this.#db.all<Visit>(sql, [this.#run, rank, depth, host, after])
      for (const row of rows) yield { ...row, role: ROLES[rank] as Role }
      after = rows.at(-1)?.id
    }
  }

  /** How many are still to be fetched. */
  queued(): { pictures: number; others: number } {
    const pictures = this.#count(`state = 'queued' AND rank = ${ROLES.indexOf('picture')}`)
    return { pictures, others: this.total - this.done - pictures }
  }

  end({ id }: Visit, ending: Ending, reason?: string): void {
    this.#db.run('UPDATE collect_visits SET state = ?, reason = ? WHERE id = ?', [ending, reason ?? null, id])
    this.done++
    this.save()
  }

  /** Queues a visit that has ended. */
  repeat(id: number): void {
    const sql = "UPDATE collect_visits SET state = 'queued' WHERE id = ? AND state != 'queued'"
    this.done -= this.#db.run(sql, [id]).changes
  }

  /** Adds to a named count, and gives the new count. */
  readonly tally = (name: string, amount: number): number => {
    const values = [this.#run, name]
    const sql = 'SELECT count FROM collect_tallies WHERE run = ? AND name = ?'
    const count = (this.#db.get<{ count: number }>(sql, values)?.count ?? 0) + amount
    if (amount !== 0)
      this.#db.run('INSERT OR REPLACE INTO collect_tallies VALUES (?, ?, ?)', [...values, count])
    return count
  }

  /** Sums the visits up and deletes them, so that they take no room beside the finished collection. */
  finish(): Summary {
    const sql = `SELECT state, count(*) AS count FROM collect_visits
      WHERE run = ? AND rank NOT IN (${ROLES.indexOf('sitemap')}, ${ROLES.indexOf('picture')}) GROUP BY state`
    const counts = this.#db.all<{ state: Ending; count: number }>(sql, [this.#run])
    const summary = {
      failures: this.#reasons("'left', 'unwanted'"),
      stale: this.#reasons("'stale', 'doubted'"),
      endings: Object.fromEntries(counts.map(({ state, count }) => [state, count])),
    }
    this.state.summary = summary
    this.#db.transaction(() => {
      this.save()
      for (const table of ['collect_visits', 'collect_tallies'])
        this.#db.run(`DELETE FROM ${table} WHERE run = ?`, [this.#run])
    })
    return summary
  }

  setPlan(plan: Plan): void {
    this.#db.run('UPDATE collect_runs SET plan = ? WHERE id = ?', [JSON.stringify(plan), this.#run])
  }

  save(): void {
    this.#db.run('UPDATE collect_runs SET state = ? WHERE id = ?', [JSON.stringify(this.state), this.#run])
  }

  #reasons(states: string): Reasons {
    // With min(), SQLite takes the other columns from the row that has it.
    const sql = `SELECT reason, count(*) AS count, url, min(id) FROM collect_visits
      WHERE run = ? AND state IN (${states}) GROUP BY reason ORDER BY count DESC, min(id)`
    const rows = this.#db.all<Reasons[number]>(sql, [this.#run])
    const reasons = rows.slice(0, MAX_REASONS).map(({ reason, count, url }) => ({ reason, count, url }))
    const rest = rows.slice(MAX_REASONS)
    const count = rest.reduce((sum, row) => sum + row.count, 0)
    return rest[0] ? [...reasons, { reason: 'other reasons', count, url: rest[0].url }] : reasons
  }

  #count(condition: string): number {
    const sql = `SELECT count(*) AS count FROM collect_visits WHERE run = ? AND ${condition}`
    return this.#db.get<{ count: number }>(sql, [this.#run])?.count ?? 0
  }
}

/** An address may be wanted both as a picture and as a link. A picture's query may be signed, so it is left as it is. */
function keyOf(url: PageUrl, role: Role): string {
  return digestOf(role === 'picture' || role === 'sitemap' ? `${role} ${url}` : (crawlUrl(url)?.key ?? url))
}
