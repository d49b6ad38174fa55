import { hash } from 'node:crypto'
import { keyOf, type PageRecord } from '../../model/record.ts'
import { digestOf } from '../../model/snapshot/digest.ts'
import { type BlockId, digestBytes, type SnapshotId } from '../../model/snapshot/ids.ts'
import { OF_SNAPSHOT, rangeOf } from '../bodies/row-ranges.ts'
import type { Value } from '../sqlite.ts'
import type { Lease, Store } from '../store.ts'
import { PLACE_BITS, SUM_LEVELS } from './key-tables.ts'

/** A range is compared in 16 parts. */
export const PART_BITS = 4
const STEP = 100

/** The keys whose place has the same first `bits` as `start`. */
export type KeyRange = readonly [start: number, bits: number]

/** How many keys a range holds, and the sum of their marks modulo 2^32. */
export type RangeDigest = readonly [count: number, sum: number]

/** Names a row or a record to a peer. `mark` is 32 more bits: of a row's key, or of a record's own digest. */
export type KeyName = readonly [place: number, mark: number]

export interface HeldKey {
  name: KeyName
  /** A row's ID, or else a record's key and signer. */
  id: string
}

export const widthOf = (bits: number): number => 2 ** (PLACE_BITS - bits)

/**
 * What the store holds under a running lease, ordered by key, with sums that triggers keep: so the digest of a
 * range costs a few look-ups, however much is in it. A key is *owed* while this node must see that its owners have it.
 */
export class KeyIndex {
  #refreshing: Promise<void> | undefined

  constructor(private readonly store: Store) {}

  addRows(ids: BlockId[], isOwed: boolean): void {
    const keys = ids.map((id): HeldKey => {
      const digest = hash('sha256', id, 'buffer')
      return { id, name: [digest.readUIntBE(0, 6), digest.readUInt32BE(6)] }
    })
    this.#add(keys, isOwed)
  }

  /** Does nothing unless the signer has a record filed under that key. */
  addRecord(record: PageRecord, isOwed: boolean): void {
    this.#addRecords('key = ? AND signer = ?', [digestOf(keyOf(record)), record.signer], isOwed)
  }

  /** All its rows that are held, and the records that name it. */
  addSnapshot(snapshot: SnapshotId, isOwed: boolean): void {
    this.addRows(this.store.rowIds(snapshot), isOwed)
    this.#addRecords('snapshot = ?', [snapshot], isOwed)
  }

  /** The owners have these rows, or these records. */
  settle(items: Array<string | PageRecord>): void {
    if (items.length === 0) return
    const ids = items.map((item) =>
      typeof item === 'string' ? item : `${digestOf(keyOf(item))} ${item.signer}`,
    )
    const sql =
      'UPDATE keys INDEXED BY keys_by_id SET is_owed = 0 WHERE id IN (SELECT value FROM json_each(?))'
    this.store.db.run(sql, [JSON.stringify(ids)])
  }

  /** Of each of the range's 16 parts. */
  digests([start, bits]: KeyRange): RangeDigest[] {
    const level = SUM_LEVELS.find((level) => level >= bits + PART_BITS)
    const [count, sum, from] = level
      ? ['sum(count)', 'sum(sum)', `key_sums WHERE bits = ${level} AND`]
      : ['count(*)', 'sum(mark)', 'keys WHERE']
    const parts = this.#list<[number, number, number]>(
      'part, count, sum',
      `SELECT (place >> ?) & 15 AS part, ${count} AS count, ${sum} & 0xffffffff AS sum
        FROM ${from} place >= ? AND place < ? GROUP BY 1`,
      [PLACE_BITS - bits - PART_BITS, start, start + widthOf(bits)],
    )
    const digests = Array.from({ length: 2 ** PART_BITS }, (): RangeDigest => [0, 0])
    for (const [part, count, sum] of parts) digests[part] = [count, sum]
    return digests
  }

  /** Goes through the keys in some ranges. The store may change between batches. */
  *batches(ranges: KeyRange[], which: 'all' | 'owed', size: number): Generator<HeldKey[]> {
    const sql = `SELECT place, mark, id FROM ${which === 'owed' ? OWED : 'keys WHERE'}
      place >= ?1 AND place < ?2 AND (place > ?1 OR mark > ?3) ORDER BY place, mark LIMIT ?4`
    let batch: HeldKey[] = []
    for (const [start, bits] of ranges) {
      for (let after: KeyName = [start, -1]; ; batch = []) {
        const values = [after[0], start + widthOf(bits), after[1], size - batch.length]
        const found = this.#list<[number, number, string]>('place, mark, id', sql, values)
        found.sort((a, b) => a[0] - b[0] || a[1] - b[1])
        for (const [place, mark, id] of found) batch.push({ name: [place, mark], id })
        if (batch.length < size) break
        after = (batch.at(-1) as HeldKey).name
        yield batch
      }
    }
    if (batch.length > 0) yield batch
  }

  countOwed([start, bits]: KeyRange): number {
    const sql = `SELECT count(*) AS count FROM ${OWED} place >= ? AND place < ?`
    return this.store.db.get<{ count: number }>(sql, [start, start + widthOf(bits)])?.count ?? 0
  }

  /** The positions in `names` of those that are not held. */
  lacking(names: KeyName[]): number[] {
    const sql = `SELECT key FROM json_each(?)
      WHERE NOT EXISTS (SELECT 1 FROM keys WHERE place = value ->> 0 AND mark = value ->> 1)`
    return this.#list<[number]>('key', sql, [JSON.stringify(names)]).flat()
  }

  /** The record that a key's ID names. */
  recordAt(id: string): Lease | undefined {
    const [key = '', signer = ''] = id.split(' ')
    const record = this.store.recordsByDigest(key).find((held) => held.signer === signer)
    const sql = 'SELECT expires_at AS expiresAt FROM records WHERE key = ? AND signer = ?'
    const lease = this.store.db.get<{ expiresAt: number }>(sql, [key, signer])
    return record && lease && { record, expiresAt: lease.expiresAt }
  }

  /** After leases were changed in bulk. The next `refresh` lists all again. */
  invalidate(): void {
    this.store.db.run('DELETE FROM keys_listed')
  }

  /** Takes out what has expired since the last time. After an upgrade or a salvage it lists all, in slices. */
  refresh(now: number): Promise<void> {
    const after = this.store.db.get<{ after: number }>('SELECT after FROM keys_listed')?.after
    const [from, to] = [Math.min(after ?? -1, now), Math.max(after ?? Number.MAX_SAFE_INTEGER, now)]
    const isDue = (table: string): boolean =>
      this.store.db.get(`SELECT 1 FROM ${table} WHERE expires_at > ? AND expires_at <= ?`, [from, to]) !==
      undefined
    if (!this.#refreshing && after !== undefined && !isDue('snapshots') && !isDue('records'))
      return Promise.resolve()
    this.#refreshing ??= this.store.disk.inSlices(this.#refreshSteps(from, to, now)).finally(() => {
      this.#refreshing = undefined
    })
    return this.#refreshing
  }

  /** The leases that end between the two times have either run out, or run again because the clock was set back. */
  *#refreshSteps(from: number, to: number, now: number): Generator<void> {
    const { db } = this.store
    for (const table of ['snapshots', 'records']) {
      const sql = `SELECT rowid, expires_at AS at, ${table === 'records' ? "key || ' ' || signer" : 'id'} AS id FROM ${table}
        WHERE (expires_at, rowid) > (?, ?) AND expires_at <= ? ORDER BY expires_at, rowid LIMIT ${STEP}`
      for (let cursor = [from, Number.MAX_SAFE_INTEGER]; ; ) {
        const leases = db.all<{ rowid: number; at: number; id: SnapshotId }>(sql, [...cursor, to])
        for (const { rowid, at, id } of leases) {
          if (at <= now) db.run(`DELETE FROM keys WHERE ${OF_SNAPSHOT}`, rangeOf(id))
          else if (table === 'records') this.#addRecords('rowid = ?', [rowid], true)
          else this.addRows(this.store.rowIds(id), true)
          cursor = [at, rowid]
        }
        if (leases.length < STEP) break
        yield
      }
    }
    db.run('INSERT OR REPLACE INTO keys_listed VALUES (1, ?)', [now])
  }

  #addRecords(condition: string, values: Value[], isOwed: boolean): void {
    const sql = `SELECT key, signer, sum FROM records WHERE ${condition}`
    const keys = this.#list<[string, string, string]>('key, signer, sum', sql, values).map(
      ([key, signer, sum]): HeldKey => ({
        id: `${key} ${signer}`,
        name: [firstBytes(key, 6), firstBytes(sum, 4)],
      }),
    )
    this.#add(keys, isOwed)
  }

  #add(keys: HeldKey[], isOwed: boolean): void {
    if (keys.length === 0) return
    this.store.db.run(
      `INSERT INTO keys SELECT value ->> 0, value ->> 1, value ->> 2, ? FROM json_each(?) WHERE true
        ON CONFLICT DO UPDATE SET is_owed = 1 WHERE excluded.is_owed AND NOT is_owed`,
      [Number(isOwed), JSON.stringify(keys.map(({ name, id }) => [...name, id]))],
    )
  }

  /** One value costs the driver far less than a row for each. */
  #list<Line>(columns: string, sql: string, values: Value[]): Line[] {
    const all = `SELECT json_group_array(json_array(${columns})) AS lines FROM (${sql})`
    return JSON.parse(this.store.db.get<{ lines: string }>(all, values)?.lines ?? '[]')
  }
}

const OWED = 'keys INDEXED BY keys_owed WHERE is_owed AND'

/** A damaged digest gives 0. */
function firstBytes(digest: string, count: number): number {
  return digestBytes(digest)
    .subarray(0, count)
    .reduce((sum, byte) => sum * 256 + byte, 0)
}
