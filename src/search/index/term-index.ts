import { LRUCache } from 'lru-cache'
import type { PageUrl } from '../../model/page-url.ts'
import type { SnapshotId } from '../../model/snapshot/ids.ts'
import type { Database } from '../../storage/sqlite.ts'
import { levelOf } from '../query.ts'
import { ANALYSER_VERSION } from '../text/page-terms.ts'

/** The IDs that each collection has for its pages, and for its blocks. */
const RANGE = 2 ** 36
/** The driver binds every number as a float, which FTS5 neither takes as a rowid nor seeks by. */
const ID = 'CAST(? AS INTEGER)'
const TABLES = ['search_page_terms', 'search_block_terms']
/** Of the index, in one step of merging. */
const MERGE_PAGES = 16
/** Counting a term takes as long as it has pages, so the counts of common ones are remembered. */
const COMMON_PAGES = 500

export interface IndexedCollection {
  number: number
  id: string
  version: string | null
  analyser: number
  /** Of its stemmers, with spaces between. */
  languages: string
  pages: number
  next_page: number
  next_block: number
}

export interface IndexedPage {
  id: number
  url: PageUrl
  snapshot: SnapshotId
  first_block: number
  /** 0 where the page has so few that they are read instead. */
  blocks: number
}

export interface AnalysedPage {
  url: PageUrl
  snapshot: SnapshotId
  language: string
  weights: Map<string, number>
  /** The keys of each searched block, with spaces between. */
  blocks: string[]
}

/** The pages that have one key at one level. */
export interface Segment {
  key: string
  level: number
  pages: number
}

export type IdRange = readonly [first: number, last: number]

export function rangeOf({ number }: { number: number }): IdRange {
  return [number * RANGE, (number + 1) * RANGE - 1]
}

export function collectionNumberOf(pageId: number): number {
  return Math.floor(pageId / RANGE)
}

/**
 * The index's tables. A page's weight for a key is a part of the term that FTS5 gets, `KEY!LEVEL`, so the pages
 * that are most about a word can be read without the rest. `bm25()` would score every page that has it.
 */
export class TermIndex {
  readonly #common = new LRUCache<string, Segment[]>({ max: 500 })

  constructor(private readonly db: Database) {}

  collections(): IndexedCollection[] {
    return this.db.all('SELECT * FROM search_collections ORDER BY number')
  }

  /** Marks a collection as under way. */
  begin(id: string): IndexedCollection {
    const all = this.collections()
    let number = 0
    while (all.some((one) => one.number === number)) number++
    const [first] = rangeOf({ number })
    this.db.run(
      `INSERT INTO search_collections (number, id, analyser, next_page, next_block) VALUES (?, ?, ?, ?, ?)
        ON CONFLICT (id) DO UPDATE SET version = NULL`,
      [number, id, ANALYSER_VERSION, first, first],
    )
    return this.collections().find((one) => one.id === id) as IndexedCollection
  }

  finish({ number }: IndexedCollection, version: string): void {
    this.db.run('UPDATE search_collections SET version = ? WHERE number = ?', [version, number])
  }

  /** As if another analyser had made them, so that they are dropped and made anew. */
  outdate(id?: string): void {
    this.db.run('UPDATE search_collections SET analyser = 0 WHERE id = coalesce(?, id)', [id ?? null])
  }

  /** Once its pages are gone. */
  forget({ number }: IndexedCollection): void {
    this.db.run('DELETE FROM search_collections WHERE number = ?', [number])
  }

  find(collection: IndexedCollection, url: PageUrl, snapshot: SnapshotId): number | undefined {
    const sql = `SELECT id FROM search_pages INDEXED BY search_pages_by_snapshot
      WHERE snapshot = ? AND url = ? AND id BETWEEN ? AND ?`
    return this.db.get<{ id: number }>(sql, [snapshot, url, ...rangeOf(collection)])?.id
  }

  page(id: number): IndexedPage | undefined {
    return this.db.get('SELECT * FROM search_pages WHERE id = ?', [id])
  }

  /** The first thousand. */
  pageIds([first, last]: IdRange): number[] {
    return this.#ids('SELECT id FROM search_pages WHERE id BETWEEN ? AND ? ORDER BY id LIMIT 1000', [
      first,
      last,
    ])
  }

  add({ number }: IndexedCollection, pages: AnalysedPage[]): void {
    const { db } = this
    const row = db.get<IndexedCollection>('SELECT * FROM search_collections WHERE number = ?', [number])
    let { next_page: pageId, next_block: blockId, languages } = row as IndexedCollection
    const insert = (table: string, id: number, terms: string): unknown =>
      db.run(`INSERT INTO ${table} (rowid, terms) VALUES (${ID}, ?)`, [id, terms])
    for (const { url, snapshot, language, weights, blocks } of pages) {
      db.run('INSERT INTO search_pages VALUES (?, ?, ?, ?, ?)', [
        pageId,
        url,
        snapshot,
        blockId,
        blocks.length,
      ])
      insert(
        'search_page_terms',
        pageId++,
        Array.from(weights, ([key, weight]) => `${key}!${levelOf(weight).toString(36)}`).join(' '),
      )
      for (const keys of blocks) insert('search_block_terms', blockId++, keys)
      if (!languages.split(' ').includes(language)) languages = `${languages} ${language}`.trim()
    }
    db.run(
      'UPDATE search_collections SET pages = pages + ?, languages = ?, next_page = ?, next_block = ? WHERE number = ?',
      [pages.length, languages, pageId, blockId, number],
    )
    this.#common.clear()
  }

  remove(id: number): void {
    const { db } = this
    const { first_block, blocks } = this.page(id) as IndexedPage
    for (let block = first_block; block < first_block + blocks; block++)
      db.run(`DELETE FROM search_block_terms WHERE rowid = ${ID}`, [block])
    db.run(`DELETE FROM search_page_terms WHERE rowid = ${ID}`, [id])
    db.run('DELETE FROM search_pages WHERE id = ?', [id])
    db.run('UPDATE search_collections SET pages = pages - 1 WHERE number = ?', [collectionNumberOf(id)])
    this.#common.clear()
  }

  /** Merges FTS5's segments into one, step by step. That is its smallest and quickest form, and has no deleted words. */
  *compact(): Generator<void> {
    const changes = (): unknown => this.db.get<{ count: number }>('SELECT total_changes() AS count')?.count
    for (const table of TABLES) {
      // FTS5's manual: a negative count starts a merge of everything, and a step that wrote under two rows was the last.
      for (let pages = -MERGE_PAGES, isDone = false; !isDone; pages = MERGE_PAGES) {
        const before = Number(changes())
        this.db.run(`INSERT INTO ${table} (${table}, rank) VALUES ('merge', ${ID})`, [pages])
        isDone = Number(changes()) - before < 2
        yield
      }
    }
  }

  segmentsOf(key: string): Segment[] {
    const known = this.#common.get(key)
    if (known) return known
    const sql = `SELECT group_concat(substr(term, length(?1) + 1) || ' ' || doc) AS list
      FROM search_vocabulary WHERE term >= ?1 AND term <= ?1 || '~'`
    const segments = (this.db.get<{ list: string | null }>(sql, [`${key}!`])?.list?.split(',') ?? []).map(
      (item) => {
        const [level, pages] = item.split(' ') as [string, string]
        return { key, level: Number.parseInt(level, 36), pages: Number(pages) }
      },
    )
    if (segments.reduce((sum, { pages }) => sum + pages, 0) >= COMMON_PAGES) this.#common.set(key, segments)
    return segments
  }

  pagesOf({ key, level }: Segment, range: IdRange, limit: number): number[] {
    return this.#matches('search_page_terms', [`${key}!${level.toString(36)}`], range, limit)
  }

  /** The places, among a page's searched blocks, of those that have any of `keys`. */
  blocksWith({ first_block, blocks }: IndexedPage, keys: string[]): number[] {
    const ids = this.#matches('search_block_terms', keys, [first_block, first_block + blocks - 1], blocks)
    return ids.map((id) => id - first_block)
  }

  #matches(table: string, terms: string[], range: IdRange, limit: number): number[] {
    const match = terms.map((term) => `"${term.replaceAll('"', '""')}"`).join(' OR ')
    const sql = `SELECT rowid AS id FROM ${table} WHERE ${table} MATCH ? AND rowid >= ${ID} AND rowid <= ${ID} LIMIT ?`
    return this.#ids(sql, [match, ...range, limit])
  }

  /** One value costs the driver far less than a row for each. */
  #ids(sql: string, values: (string | number)[]): number[] {
    const { ids } = this.db.get(`SELECT CAST(json_group_array(id) AS BLOB) AS ids FROM (${sql})`, values) as {
      ids: Buffer
    }
    return JSON.parse(ids.toString('latin1'))
  }
}
