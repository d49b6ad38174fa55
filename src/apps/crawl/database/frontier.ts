import type { CrawlUrl } from '../../../origin/crawling/crawl-url.ts'
import type { Database } from '../../../storage/sqlite.ts'
import type { Visit } from '../peers/messages.ts'
import { IS_PAGE, isPage, type Kind, type State, selectJson } from './database.ts'

/** An address that a page, a sitemap or the job leads to. */
export interface Target {
  address: CrawlUrl
  kind: Kind
  source: number
  depth: number
  /** Which page of its source's list it is. A start is 1, and any other address 0. */
  pageNumber?: number
  /** Redirects, frames and fruitless lists in a row that led to it. */
  hops?: number
  /** False for an address that is only noted, with `reason` where the user may want to know why. */
  isWanted: boolean
  reason?: string | undefined
}

export interface UrlRow {
  id: number
  key: string
  url: string
  host: string
  kind: Kind
  source: number
  depth: number
  pageNumber: number
  hops: number
  tries: number
}

type Known = [id: number, state: State, kind: Kind, depth: number]

/** Every address that a crawl knows, and the queue among them. All of it is in the database, and nothing grows in memory. */
export class Frontier {
  /** Addresses in the queue, within the depth limit. */
  waiting: number
  /** Pages that were fetched or given up. */
  settledPages: number
  /** Called with a host that has gained work. */
  onWork: (host: string) => void = () => {}
  #lastId: number

  constructor(
    private readonly db: Database,
    private readonly maxDepth = Number.MAX_SAFE_INTEGER,
  ) {
    this.#lastId = this.#count('SELECT coalesce(max(id), 0) AS count FROM urls')
    this.waiting = this.#count(
      `SELECT count(*) AS count FROM urls WHERE state = 'queued' AND depth <= ${maxDepth}`,
    )
    this.settledPages = this.#count(
      `SELECT count(*) AS count FROM urls WHERE state IN ('fetched', 'failed') AND ${IS_PAGE}`,
    )
  }

  /** Notes each address once, queues those that are wanted, and gives their IDs. It takes two statements, however many are new. */
  add(targets: Target[]): number[] {
    if (targets.length === 0) return []
    const keys = [...new Set(targets.map(({ address }) => address.key))]
    const found = selectJson<[number, ...Known]>(
      this.db,
      `SELECT json_group_array(json_array(keys.key, urls.id, state, kind, depth)) AS json
      FROM json_each(?) AS keys CROSS JOIN urls ON urls.key = keys.value`,
      [JSON.stringify(keys)],
    )
    const known = new Map(found.map(([index, ...row]) => [keys[index], row]))
    const fresh: unknown[] = []
    const revisions: Array<[Known, Target]> = []
    const ids = targets.map((target) => {
      const { address, kind, source, depth, pageNumber = 0, hops = 0, isWanted, reason } = target
      const { key, url, host } = address
      const row = known.get(key)
      if (row !== undefined) {
        revisions.push([row, target])
        return row[0]
      }
      const [id, state] = [++this.#lastId, isWanted ? 'queued' : 'seen'] as const
      known.set(key, [id, state, kind, depth])
      fresh.push([id, key, url, host, kind, source, depth, pageNumber, hops, state, reason])
      if (isWanted && depth <= this.maxDepth) this.waiting++
      return id
    })
    if (fresh.length > 0) {
      this.db.run(
        `INSERT INTO urls (id, key, url, host, kind, source, depth, page_number, hops, state, reason)
        SELECT value->>0, value->>1, value->>2, value->>3, value->>4, value->>5, value->>6, value->>7, value->>8, value->>9, value->>10
        FROM json_each(?)`,
        [JSON.stringify(fresh)],
      )
    }
    for (const [row, target] of revisions) this.#revise(row, target)
    const queued = targets.filter(({ address }) => known.get(address.key)?.[1] === 'queued')
    for (const host of new Set(queued.map(({ address }) => address.host))) this.onWork(host)
    return ids
  }

  /** `step` is what a link adds to the depth: 0 for a frame or a redirect. Of two links to one address the first counts. */
  link(fromId: number, toIds: number[], step: 0 | 1): void {
    if (toIds.length === 0) return
    this.db.run('INSERT OR IGNORE INTO links SELECT ?, value, ? FROM json_each(?)', [
      fromId,
      step,
      JSON.stringify(toIds),
    ])
  }

  row(id: number): UrlRow {
    const sql =
      'SELECT id, key, url, host, kind, source, depth, page_number AS pageNumber, hops, tries FROM urls WHERE id = ?'
    return this.db.get<UrlRow>(sql, [id]) as UrlRow
  }

  /** The hosts that have anything queued. */
  hosts(): string[] {
    return selectJson(
      this.db,
      "SELECT json_group_array(DISTINCT host) AS json FROM urls WHERE state = 'queued'",
    )
  }

  /** A host's next visits, breadth first. A sitemap can add very many, so it waits for the pages of its depth. */
  next(host: string, count: number, now: number, picturesOnly: boolean): Visit[] {
    const visits = selectJson<Visit>(
      this.db,
      `SELECT json_group_array(json_object('id', id, 'url', url, 'kind', kind, 'source', source)) AS json FROM (
        SELECT id, url, kind, source FROM urls WHERE ${this.#queueOf(picturesOnly)} AND not_before <= ?
        ORDER BY depth, kind = 'sitemap', id LIMIT ?)`,
      [host, now, count],
    )
    const sitemap = visits.findIndex(({ kind }) => kind === 'sitemap')
    return sitemap < 0 ? visits : visits.slice(0, sitemap + 1)
  }

  /** When a host next has something to fetch, if it has. */
  dueAt(host: string, picturesOnly: boolean): number | undefined {
    const from = `FROM urls WHERE ${this.#queueOf(picturesOnly)}`
    if (this.db.get(`SELECT 1 ${from} AND not_before = 0 LIMIT 1`, [host]) !== undefined) return 0
    return this.db.get<{ at: number | null }>(`SELECT min(not_before) AS at ${from}`, [host])?.at ?? undefined
  }

  /** Takes a visit that was made out of the queue. */
  settle({ id, kind }: UrlRow, state: State, reason: string | undefined): void {
    this.db.run('UPDATE urls SET state = ?, reason = ? WHERE id = ?', [state, reason ?? null, id])
    this.waiting--
    if (isPage(kind) && (state === 'fetched' || state === 'failed')) this.settledPages++
  }

  postpone(id: number, notBefore: number): void {
    this.db.run('UPDATE urls SET tries = tries + 1, not_before = ? WHERE id = ?', [notBefore, id])
  }

  /** Lists all that a host has queued as an error. It is queued again when the crawl is resumed. */
  abandon(host: string, reason: string): void {
    const sql = `UPDATE urls SET state = 'refused', reason = ? WHERE ${this.#queueOf(false)}`
    this.waiting -= this.db.run(sql, [reason, host]).changes
  }

  #queueOf(picturesOnly: boolean): string {
    const depth = picturesOnly ? "depth = 0 AND kind = 'picture'" : `depth <= ${this.maxDepth}`
    return `state = 'queued' AND host = ? AND ${depth}`
  }

  /** An address may be found again by a shorter way, or for a purpose that the first link did not have. */
  #revise(row: Known, { kind, source, depth, pageNumber = 0, hops = 0, isWanted }: Target): void {
    const [id, state, knownKind, knownDepth] = row
    if (isWanted && (state === 'seen' || (state === 'queued' && knownKind === 'page' && kind !== 'page'))) {
      this.db.run(
        "UPDATE urls SET state = 'queued', reason = NULL, kind = ?, source = ?, page_number = ?, hops = ? WHERE id = ?",
        [kind, source, pageNumber, hops, id],
      )
      if (state === 'seen' && knownDepth <= this.maxDepth) this.waiting++
      ;[row[1], row[2]] = ['queued', kind]
    }
    if (depth < knownDepth) this.#raise(id, depth)
    row[3] = Math.min(depth, knownDepth)
  }

  /** Hosts go at their own pace, so a long way to a page may be found first. This keeps depths the shortest. */
  #raise(id: number, depth: number): void {
    const due: Array<[id: number, depth: number]> = [[id, depth]]
    for (const [next, nextDepth] of due) {
      const row = this.db.get<{ state: State; depth: number; host: string }>(
        'SELECT state, depth, host FROM urls WHERE id = ?',
        [next],
      )
      if (row === undefined || row.depth <= nextDepth) continue
      this.db.run('UPDATE urls SET depth = ? WHERE id = ?', [nextDepth, next])
      if (row.state === 'queued' && row.depth > this.maxDepth && nextDepth <= this.maxDepth) {
        this.waiting++
        this.onWork(row.host)
      }
      if (row.state !== 'fetched') continue
      const deeper = selectJson<[number, number]>(
        this.db,
        `SELECT json_group_array(json_array(to_id, ?1 + step)) AS json FROM links JOIN urls ON id = to_id
        WHERE from_id = ?2 AND depth > ?1 + step`,
        [nextDepth, next],
      )
      for (const each of deeper) due.push(each)
    }
  }

  #count(sql: string): number {
    return this.db.get<{ count: number }>(sql)?.count ?? 0
  }
}
