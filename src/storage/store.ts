import type { Logger } from 'pino'
import type { Clock } from '../model/clock.ts'
import { hostOf } from '../model/page-url.ts'
import { decodeStatement, keyOf, type PageRecord, type SignedRecord } from '../model/record.ts'
import { digestOf } from '../model/snapshot/digest.ts'
import type { BlockId, SnapshotId } from '../model/snapshot/ids.ts'
import type { Row } from '../model/snapshot/snapshot.ts'
import type { Meter } from '../usage/meter.ts'
import { Checkpoints } from './checkpoints.ts'
import { RecoveringDatabase } from './recovering-database.ts'
import { STORE_SCHEMA } from './schema.ts'
import { pageBytesOf, type Value } from './sqlite.ts'

const SCAN_BATCH = 100
/** About how many pages of indexes and tallies go into the log with a snapshot's rows. */
const INDEX_PAGES = 25
const LEASE_COLUMNS = 'rowid, text, signature, sum, expires_at'

export interface Lease {
  record: PageRecord
  expiresAt: number
}

export interface CheckedRow extends Row {
  digest: string
  isOutline: boolean
}

export interface Origin {
  /** The peer that it came from, whose quota it uses. */
  sender: string
  expiresAt: number
}

interface StoredRecord extends SignedRecord {
  rowid: number
  sum: string
  expires_at: number
}

/** A node's part of the Blocks Table, and its records. It stores what it is given: `replication/` decides what. */
export class Store {
  readonly db: RecoveringDatabase
  readonly limitBytes: number
  readonly #pageBytes: number
  readonly #checkpoints: Checkpoints
  #counts = { blocks: 0, records: 0, bytes: 0 }

  constructor(
    private readonly meter: Meter,
    private readonly log: Logger,
    private readonly clock: Clock,
    { path, maxStoreBytes }: { path: string; maxStoreBytes: number },
  ) {
    this.limitBytes = maxStoreBytes
    this.#pageBytes = pageBytesOf(path)
    // The log is on the volunteer's disk too, so it stays small beside a small limit.
    const logBytes = Math.round(Math.min(4e6, maxStoreBytes / 16 || 4e6))
    const pragmas = `PRAGMA wal_autocheckpoint = ${Math.ceil(logBytes / this.#pageBytes)};
      PRAGMA journal_size_limit = ${logBytes}`
    this.db = new RecoveringDatabase(path, STORE_SCHEMA, { log, clock, pragmas })
    this.#checkpoints = new Checkpoints(this.db, logBytes / 2)
  }

  async close(): Promise<void> {
    await this.#checkpoints.stop()
    this.db.close()
  }

  /** What the file's pages hold, indexes and slack included. */
  usedBytes(): number {
    return (this.#pragma('page_count') - this.#pragma('freelist_count')) * this.#pageBytes
  }

  /** The status is needed most when the store is in trouble, so it then gets the last known counts. */
  stats(): { blocks: number; records: number; bytes: number; limitBytes: number } {
    const count = (sql: string): number => this.db.get<{ count: number }>(sql)?.count ?? 0
    try {
      const blocks = count('SELECT total(blocks) AS count FROM senders')
      this.#counts = {
        blocks,
        records: count('SELECT count(*) AS count FROM records'),
        bytes: this.usedBytes(),
      }
    } catch (error) {
      if (this.db.health().writable) throw error
    }
    return { ...this.#counts, limitBytes: this.limitBytes }
  }

  bytesFrom(sender: string): number {
    return this.db.get<{ bytes: number }>('SELECT bytes FROM senders WHERE id = ?', [sender])?.bytes ?? 0
  }

  /** A damaged row is removed, so that a peer or the origin can give it again. */
  row(id: BlockId): Uint8Array | undefined {
    const row = this.db.get<{ digest: string; body: Uint8Array }>(
      'SELECT digest, body FROM rows WHERE id = ?',
      [id],
    )
    if (row === undefined || digestOf(row.body) === row.digest) return row?.body
    this.#dropDamaged('rows', 'id', id)
    return undefined
  }

  /** Each outline comes before the rows below it. */
  rowIds(snapshot: SnapshotId, only?: 'outlines'): BlockId[] {
    // "/" follows "." in ASCII. One value costs the driver far less than a row for each.
    const sql = `SELECT group_concat(id) AS ids FROM rows WHERE id >= ? AND id < ? ${only ? 'AND is_outline' : ''}`
    const ids = this.db.get<{ ids: string | null }>(sql, [snapshot, `${snapshot}/`])?.ids
    return ids ? (ids.split(',').sort() as BlockId[]) : []
  }

  lease(snapshot: SnapshotId): Lease | undefined {
    const stored = this.db.get<StoredRecord>(`SELECT ${LEASE_COLUMNS} FROM snapshots WHERE id = ?`, [
      snapshot,
    ])
    return stored && this.#leaseOf('snapshots', stored)[0]
  }

  /** One for each signer. */
  records(key: string): PageRecord[] {
    return this.recordsByDigest(digestOf(key))
  }

  recordsByDigest(digestOfKey: string): PageRecord[] {
    const values = [digestOfKey]
    // A new page is looked for several times, and the driver says "none" far sooner this way.
    if (this.db.get('SELECT 1 FROM records WHERE key = ?', values) === undefined) return []
    const stored = this.db.all<StoredRecord>(`SELECT ${LEASE_COLUMNS} FROM records WHERE key = ?`, values)
    return stored.flatMap((one) => this.#leaseOf('records', one)).map(({ record }) => record)
  }

  /** Goes through the snapshots or records whose lease has not run out. The store may change between batches. */
  *live(table: 'snapshots' | 'records'): Generator<Lease[]> {
    for (let after = 0; ; ) {
      const sql = `SELECT ${LEASE_COLUMNS} FROM ${table} WHERE rowid > ? ORDER BY rowid LIMIT ?`
      const batch = this.db.all<StoredRecord>(sql, [after, SCAN_BATCH])
      const last = batch.at(-1)
      if (last === undefined) return
      after = last.rowid
      const now = this.clock.now()
      yield batch
        .filter((stored) => stored.expires_at > now)
        .flatMap((stored) => this.#leaseOf(table, stored))
    }
  }

  /** Makes `record` the one that vouches for its snapshot, and adds rows to that. A lease only grows. */
  keepRows(
    record: PageRecord,
    rows: CheckedRow[],
    finalHost: string | null,
    { sender, expiresAt }: Origin,
  ): void {
    this.db.run(
      `INSERT INTO snapshots VALUES (?, ?, ?, 1, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
        expires_at = max(expires_at, excluded.expires_at), may_have_spare = 1,
        final_host = coalesce(final_host, excluded.final_host),
        host = excluded.host, text = excluded.text, signature = excluded.signature, sum = excluded.sum`,
      [
        record.snapshot,
        expiresAt,
        this.clock.now(),
        sender,
        hostOf(record.url),
        finalHost,
        ...sealed(record),
      ],
    )
    for (const { id, digest, body, isOutline } of rows) {
      const values = [id, digest, Number(isOutline), sender, body]
      this.db.run('INSERT INTO rows VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING', values)
    }
    this.#checkpoints.noteWrite(
      rows.reduce((sum, { body }) => sum + body.length, INDEX_PAGES * this.#pageBytes),
    )
  }

  /** Takes the place of the same signer's record for that key. */
  keepRecord(record: PageRecord, { sender, expiresAt }: Origin): void {
    const { signer, snapshot, url } = record
    this.dropRecord(record)
    const values = [
      digestOf(keyOf(record)),
      signer,
      snapshot,
      expiresAt,
      sender,
      hostOf(url),
      ...sealed(record),
    ]
    this.db.run('INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)', values)
  }

  renew(snapshot: SnapshotId, expiresAt: number): void {
    this.db.run('UPDATE snapshots SET expires_at = max(expires_at, ?) WHERE id = ?', [expiresAt, snapshot])
    this.db.run('UPDATE records SET expires_at = max(expires_at, ?) WHERE snapshot = ?', [
      expiresAt,
      snapshot,
    ])
  }

  markRead(snapshot: SnapshotId, at: number): void {
    this.db.run('UPDATE snapshots SET read_at = ? WHERE id = ?', [at, snapshot])
  }

  /** Whether the snapshot may have rows here that this node does not own. */
  markSpare(snapshot: SnapshotId, mayHaveSpare: boolean): void {
    this.db.run('UPDATE snapshots SET may_have_spare = ? WHERE id = ?', [Number(mayHaveSpare), snapshot])
  }

  dropRecord(record: PageRecord): void {
    this.db.run('DELETE FROM records WHERE key = ? AND signer = ?', [digestOf(keyOf(record)), record.signer])
  }

  dropRows(ids: BlockId[]): void {
    for (const id of ids) this.db.run('DELETE FROM rows WHERE id = ?', [id])
  }

  /** With its rows, and the records that name it. */
  dropSnapshot(snapshot: SnapshotId): void {
    this.db.transaction(() => {
      this.db.run('DELETE FROM rows WHERE id >= ? AND id < ?', [snapshot, `${snapshot}/`])
      this.db.run('DELETE FROM records WHERE snapshot = ?', [snapshot])
      this.db.run('DELETE FROM snapshots WHERE id = ?', [snapshot])
    })
  }

  #leaseOf(table: string, { rowid, text, signature, sum, expires_at }: StoredRecord): Lease[] {
    if (sumOf({ text, signature }) === sum) {
      return [{ record: { ...decodeStatement(text), signed: { text, signature } }, expiresAt: expires_at }]
    }
    if (table === 'records') this.#dropDamaged(table, 'rowid', rowid)
    // Its rows are sound, and the next record for them takes this one's place.
    else if (sum !== '') this.#noteDamage(table, rowid, `UPDATE snapshots SET sum = '' WHERE rowid = ?`)
    return []
  }

  #dropDamaged(table: string, column: string, value: Value): void {
    this.#noteDamage(table, value, `DELETE FROM ${table} WHERE ${column} = ?`)
  }

  #noteDamage(table: string, row: Value, mend: string): void {
    this.meter.counter('damaged_rows', 'Stored rows that failed their digest').add()
    this.log.warn(
      { table, row },
      `a row of ${this.db.path} is damaged: it is dropped, and will be fetched again`,
    )
    this.db.run(mend, [row])
  }

  #pragma(name: string): number {
    return this.db.get<Record<string, number>>(`PRAGMA ${name}`)?.[name] ?? 0
  }
}

function sealed({ signed }: PageRecord): Value[] {
  return [signed.text, signed.signature, sumOf(signed)]
}

function sumOf({ text, signature }: SignedRecord): string {
  return digestOf(Buffer.concat([Buffer.from(text), Buffer.from(signature)]))
}
