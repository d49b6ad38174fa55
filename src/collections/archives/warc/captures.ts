import { setImmediate } from 'node:timers/promises'
import type { PageUrl } from '../../../model/page-url.ts'
import type { Item } from '../archive.ts'
import { Scratch } from '../scratch.ts'

/** One answer for an address, as a record has it. */
export interface Capture {
  /** The number of its record in the whole archive. */
  record: number
  url: PageUrl
  time: number
  id: string
  /** The ID of its request, where it names one. */
  request: string
  digest: string
  outcome:
    | { size: number; isPage: boolean }
    | { location: PageUrl }
    | { revisits: { id: string; url: string } }
    | { failure: string }
}

const TABLES = `
  CREATE TEMP TABLE captures (record INTEGER PRIMARY KEY, url, time, id, request, digest, size, is_page, location, failure,
    revisits_id, revisits_url);
  CREATE INDEX by_url ON captures (url, time);
  CREATE INDEX by_id ON captures (id) WHERE size IS NOT NULL;
  CREATE INDEX by_digest ON captures (digest) WHERE size IS NOT NULL;
  CREATE TEMP TABLE not_get (id PRIMARY KEY) WITHOUT ROWID;
  CREATE TEMP TABLE chosen (url UNIQUE, rank, time, body, size, is_page, location, failure);
  CREATE INDEX by_body ON chosen (body)`

interface Row {
  record: number
  url: PageUrl
  time: number
  id: string
  request: string
  digest: string
  size: number | null
  is_page: number | null
  location: PageUrl | null
  failure: string | null
  revisits_id: string | null
  revisits_url: string | null
}

const MAX_STARTS = 50

/** Chooses one capture of each address: the newest with a body, or else the newest redirect. */
export class Captures {
  readonly #index = new Scratch(TABLES)

  add({ record, url, time, id, request, digest, outcome }: Capture): void {
    const body = 'size' in outcome ? [outcome.size, Number(outcome.isPage)] : [null, null]
    const location = 'location' in outcome ? outcome.location : null
    const failure = 'failure' in outcome ? outcome.failure : null
    const revisits = 'revisits' in outcome ? [outcome.revisits.id, outcome.revisits.url] : [null, null]
    const values = [record, url, time, id, request, digest, ...body, location, failure, ...revisits]
    this.#index.run('INSERT INTO captures VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)', values)
  }

  /** The answer to a POST or HEAD is not what a link to its address gives. Takes the ID of either record. */
  noteNotGet(id: string | undefined): void {
    if (id) this.#index.run('INSERT OR IGNORE INTO not_get VALUES (?)', [id])
  }

  /** Call it when all are added, since a revisit may come before its original. Gives the count of addresses. */
  async choose(signal: AbortSignal | undefined): Promise<number> {
    let step = 0
    for (const row of this.#index.rowsOf<Row>('captures')) {
      if (++step % 200 === 0) await setImmediate(undefined, { signal })
      if (this.#index.get('SELECT 1 FROM not_get WHERE id IN (?, ?)', [row.id, row.request])) continue
      const body = row.revisits_id === null ? row : this.#originalOf(row)
      const hasBody = body !== undefined && body.size !== null
      const failure = body ? row.failure : 'it repeats a capture that is in another archive'
      const rank = hasBody ? 2 : row.location === null ? 0 : 1
      const content = hasBody ? [body.record, body.size, body.is_page] : [null, null, null]
      this.#index.run(
        `INSERT INTO chosen VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (url) DO UPDATE
          SET (rank, time, body, size, is_page, location, failure) = (excluded.rank, excluded.time, excluded.body,
            excluded.size, excluded.is_page, excluded.location, excluded.failure)
          WHERE (excluded.rank, excluded.time) >= (rank, time)`,
        [row.url, rank, row.time, ...content, row.location, failure],
      )
    }
    return this.#index.get<{ count: number }>('SELECT count(*) AS count FROM chosen')?.count ?? 0
  }

  /** The addresses whose body is in this record. */
  usersOf(record: number): Array<{ url: PageUrl; size: number; time: number }> {
    return this.#index.all('SELECT url, size, time FROM chosen WHERE body = ? ORDER BY rowid', [record])
  }

  *withoutBody(): Generator<Item> {
    for (const { url, size, location, failure } of this.#index.rowsOf<Row>('chosen')) {
      if (location !== null) yield { kind: 'redirect', url, to: location }
      else if (size === null) yield { kind: 'failure', url, reason: failure ?? '' }
    }
  }

  /** A crawl begins with its seed, so these are in the order of their first capture. */
  starts(): PageUrl[] {
    const sql = `SELECT url FROM chosen WHERE (is_page OR location IS NOT NULL) AND url NOT LIKE '%/robots.txt'
      ORDER BY rowid LIMIT ${MAX_STARTS}`
    return this.#index.all<Row>(sql).map(({ url }) => url)
  }

  close(): void {
    this.#index.close()
  }

  #originalOf({ revisits_id, revisits_url, digest, time }: Row): Row | undefined {
    const where = (test: string, ...values: Array<string | number | null>): Row | undefined =>
      values[0]
        ? this.#index.get(`SELECT * FROM captures WHERE size IS NOT NULL AND ${test} LIMIT 1`, values)
        : undefined
    return (
      where('id = ?', revisits_id) ??
      where('digest = ?', digest) ??
      where('url = ? AND time <= ? ORDER BY time DESC', revisits_url, time)
    )
  }
}
