import { type Database, type OpenOptions, openDatabase, type Schema } from '../../../storage/sqlite.ts'

/** Why an address is fetched. A `list` gives records and leads to the next list; an `item` adds to one record. */
export const KINDS = ['page', 'list', 'item', 'sitemap', 'picture'] as const
export type Kind = (typeof KINDS)[number]

/**
 * `seen` is linked to but not followed. `forbidden` is by robots.txt. `refused` is by the settings of
 * every node that was asked, or because its host is down, and is tried again at the next start.
 */
export type State = 'seen' | 'queued' | 'fetched' | 'failed' | 'forbidden' | 'refused'

/** SQL for the rows of `urls` that count as pages. */
export const IS_PAGE = "kind IN ('page', 'list', 'item')"

export function isPage(kind: Kind): boolean {
  return kind !== 'sitemap' && kind !== 'picture'
}

/** docs/crawl.md describes the tables. Times are Unix milliseconds. */
const SCHEMA: Schema = {
  name: 'crawl database',
  applicationId: 0x77326d43, // "w2mC"
  migrations: [
    `CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
    CREATE TABLE urls (
      id INTEGER PRIMARY KEY,
      key TEXT NOT NULL UNIQUE,
      url TEXT NOT NULL,
      host TEXT NOT NULL,
      kind TEXT NOT NULL,
      source INTEGER NOT NULL,
      depth INTEGER NOT NULL,
      page_number INTEGER NOT NULL DEFAULT 0,
      hops INTEGER NOT NULL DEFAULT 0,
      state TEXT NOT NULL,
      reason TEXT,
      tries INTEGER NOT NULL DEFAULT 0,
      not_before INTEGER NOT NULL DEFAULT 0,
      status INTEGER,
      media_type TEXT,
      bytes INTEGER,
      title TEXT,
      language TEXT,
      redirect INTEGER REFERENCES urls,
      details TEXT,
      saved INTEGER,
      fetched_at INTEGER,
      peer TEXT
    );
    CREATE INDEX queue ON urls (host, depth, kind = 'sitemap') WHERE state = 'queued';
    CREATE INDEX redirects ON urls (redirect) WHERE redirect IS NOT NULL;
    CREATE TABLE links (
      from_id INTEGER NOT NULL REFERENCES urls,
      to_id INTEGER NOT NULL REFERENCES urls,
      step INTEGER NOT NULL,
      PRIMARY KEY (from_id, to_id)
    ) WITHOUT ROWID;
    CREATE TABLE hosts (name TEXT PRIMARY KEY, not_before INTEGER NOT NULL, gap_ms INTEGER NOT NULL) WITHOUT ROWID;
    CREATE TABLE tallies (name TEXT PRIMARY KEY, count INTEGER NOT NULL) WITHOUT ROWID;
    CREATE TABLE records (
      id INTEGER PRIMARY KEY,
      key TEXT NOT NULL UNIQUE,
      source INTEGER NOT NULL,
      found_on INTEGER NOT NULL REFERENCES urls,
      listed TEXT NOT NULL,
      duplicates INTEGER NOT NULL DEFAULT 0,
      dropped TEXT,
      shop TEXT NOT NULL,
      url TEXT NOT NULL,
      title TEXT,
      price REAL,
      price_max REAL,
      currency TEXT,
      price_text TEXT,
      price_doubt TEXT,
      image TEXT,
      category TEXT,
      subcategory TEXT,
      fields TEXT NOT NULL,
      fetched_at INTEGER NOT NULL
    );
    CREATE TABLE pictures (id INTEGER PRIMARY KEY REFERENCES urls, media_type TEXT NOT NULL, body BLOB NOT NULL);`,
  ],
}

/** Opens a crawl's file. One process at a time may write to it; any number may read meanwhile. */
export function openCrawlDatabase(path: string, options?: OpenOptions): Database {
  const db = openDatabase(path, SCHEMA, options)
  // The references document the tables. Checking them would cost two look-ups for each link.
  db.exec('PRAGMA foreign_keys = OFF')
  return db
}

/** Opens a crawl's file for `read`, which sees it as it was at one moment, even while the crawl goes on. */
export function readCrawl<Result>(path: string, read: (db: Database) => Result): Result {
  const db = openCrawlDatabase(path, { readOnly: true })
  try {
    db.exec('BEGIN')
    return read(db)
  } finally {
    db.close()
  }
}

export function readFact<Value>(db: Database, name: string): Value | undefined {
  const row = db.get<{ value: string }>('SELECT value FROM facts WHERE name = ?', [name])
  return row && JSON.parse(row.value)
}

export function writeFact(db: Database, name: string, value: unknown): void {
  db.run('INSERT OR REPLACE INTO facts VALUES (?, ?)', [name, JSON.stringify(value)])
}

/** Adds to a named count, and gives the new count. */
export function tally(db: Database, name: string, amount: number): number {
  db.run('INSERT INTO tallies VALUES (?1, ?2) ON CONFLICT DO UPDATE SET count = count + ?2', [name, amount])
  return db.get<{ count: number }>('SELECT count FROM tallies WHERE name = ?', [name])?.count ?? 0
}

/** Runs a query that gives one JSON array. The driver's cost for each row is many times that of parsing it. */
export function selectJson<Item>(db: Database, sql: string, values: Array<string | number> = []): Item[] {
  return JSON.parse(db.get<{ json: string }>(sql, values)?.json ?? '[]')
}
