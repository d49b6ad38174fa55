import type { CollectionEntry, Validators } from '../model/collection/entry.ts'
import type { PageUrl } from '../model/page-url.ts'
import { isValidator } from '../model/record.ts'
import type { SnapshotId } from '../model/snapshot/ids.ts'
import type { Database } from '../storage/sqlite.ts'
import { encodeEntry, HASH_BITS, hashOf } from './listing/format.ts'

/** `entries` reads this many ranges of hashes in turn, which is a few thousand entries at once at the most. */
const RANGES = 256

const PINS_OF = 'pins WHERE holder = (SELECT id FROM holders WHERE name = ?2)'

export interface EntryCounts {
  pages: number
  pictures: number
  files: number
}

/** The stored entries of one draft, and the validators of its collection. */
export class DraftTable {
  constructor(
    private readonly db: Database,
    private readonly name: string,
  ) {}

  put(entry: CollectionEntry): void {
    const snapshot = entry.kind === 'redirect' ? null : entry.snapshot
    this.db.run(
      `INSERT INTO draft_entries VALUES (?, ?, ?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET snapshot = excluded.snapshot, text = excluded.text`,
      [...this.#keyOf(entry.url), entry.kind, snapshot, encodeEntry(entry)],
    )
  }

  delete(url: PageUrl, kind: string): void {
    const sql = 'DELETE FROM draft_entries WHERE name = ? AND hash = ? AND url = ? AND kind = ?'
    this.db.run(sql, [...this.#keyOf(url), kind])
  }

  at(url: PageUrl): CollectionEntry[] {
    return this.#texts('hash = ? AND url = ?', [hashOf(url), url]).map((text) => JSON.parse(text))
  }

  range(from: number, to: number, limit: number): string[] {
    return this.#texts('hash >= ? AND hash < ?', [from, to], limit)
  }

  /** The draft may change between two of them. */
  *entries(): Generator<CollectionEntry> {
    const step = 2 ** HASH_BITS / RANGES
    for (let index = 0; index < RANGES; index++)
      for (const text of this.range(index * step, (index + 1) * step, -1)) yield JSON.parse(text)
  }

  counts(): EntryCounts {
    const sql = 'SELECT json_group_object(kind, count) AS counts FROM draft_counts WHERE name = ?'
    const counts = JSON.parse(this.db.get<{ counts: string }>(sql, [this.name])?.counts ?? '{}')
    const { page = 0, picture = 0, file = 0 } = counts
    return { pages: page, pictures: picture, files: file }
  }

  total(): number {
    const sql = 'SELECT total(count) AS total FROM draft_counts WHERE name = ?'
    return this.db.get<{ total: number }>(sql, [this.name])?.total ?? 0
  }

  /** What `holder` pins for entries that were replaced or deleted since. */
  unlisted(holder: string): SnapshotId[] {
    const sql = `SELECT snapshot FROM ${PINS_OF}
      AND snapshot NOT IN (SELECT snapshot FROM draft_entries WHERE name = ?1 AND snapshot IS NOT NULL)`
    return this.db.all<{ snapshot: SnapshotId }>(sql, [this.name, holder]).map(({ snapshot }) => snapshot)
  }

  /** Deletes the entries that `holder` does not pin whole, and gives their count. */
  deleteDamaged(holder: string): number {
    const sql = `DELETE FROM draft_entries WHERE name = ?1 AND snapshot IS NOT NULL
      AND NOT EXISTS (SELECT 1 FROM ${PINS_OF} AND pins.snapshot = draft_entries.snapshot AND is_whole)`
    return this.db.run(sql, [this.name, holder]).changes
  }

  /** Deletes all entries, and the validators of what `holder` does not pin. */
  clear(holder: string): void {
    this.db.run('DELETE FROM draft_entries WHERE name = ?', [this.name])
    this.db.run('DELETE FROM draft_counts WHERE name = ?', [this.name])
    this.db.run(
      `DELETE FROM collection_validators WHERE name = ?1
        AND NOT EXISTS (SELECT 1 FROM ${PINS_OF} AND pins.snapshot = collection_validators.snapshot)`,
      [this.name, holder],
    )
  }

  /** They go by snapshot, so a draft that is discarded cannot leave a new page's validators on the old one. */
  keepValidators(snapshot: SnapshotId, { etag, lastModified }: Validators): void {
    const values = [etag, lastModified].map((text) => (isValidator(text) ? text : null))
    const sql = 'INSERT OR REPLACE INTO collection_validators VALUES (?, ?, ?, ?)'
    this.db.run(sql, [this.name, snapshot, ...values])
  }

  validators(snapshot: SnapshotId): Validators {
    const sql = 'SELECT etag, last_modified FROM collection_validators WHERE name = ? AND snapshot = ?'
    const row = this.db.get<Record<string, string | null>>(sql, [this.name, snapshot])
    return { etag: row?.etag ?? undefined, lastModified: row?.last_modified ?? undefined }
  }

  #keyOf(url: PageUrl): [string, number, string] {
    return [this.name, hashOf(url), url]
  }

  #texts(condition: string, values: Array<string | number>, limit = -1): string[] {
    // One value costs the driver far less than a row for each. JSON has no line break in it.
    const sql = `SELECT group_concat(text, char(10) ORDER BY hash, url, kind) AS texts FROM (
      SELECT * FROM draft_entries WHERE name = ? AND ${condition} ORDER BY hash, url, kind LIMIT ?)`
    return this.db.get<{ texts: string | null }>(sql, [this.name, ...values, limit])?.texts?.split('\n') ?? []
  }
}
