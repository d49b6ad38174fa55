import type { Logger } from 'pino'
import type { Clock } from '../model/clock.ts'
import { messageOf } from '../model/errors.ts'
import { hostOf, type PageUrl } from '../model/page-url.ts'
import { decodeStatement, keyOf, type PageRecord, type SignedRecord } from '../model/record.ts'
import { digestOf } from '../model/snapshot/digest.ts'
import type { BlockId, SnapshotId } from '../model/snapshot/ids.ts'
import type { PackedBody } from '../model/snapshot/packed-body.ts'
import type { Row } from '../model/snapshot/snapshot.ts'
import type { Meter } from '../usage/meter.ts'
import { Bodies } from './bodies/bodies.ts'
import { addRow } from './bodies/held-tree.ts'
import { OF_SNAPSHOT, rangeOf } from './bodies/row-ranges.ts'
import { Disk, logBytesFor } from './disk.ts'
import { PINNED, tagOf } from './formats/format-2.ts'
import { checkRoomToUpgrade, upgradeRows } from './formats/upgrade.ts'
import { Holders } from './pins/holders.ts'
import { PinSpace } from './pins/pin-space.ts'
import { Pins } from './pins/pins.ts'
import { RecoveringDatabase } from './recovering-database.ts'
import { STORE_SCHEMA } from './schema.ts'
import { pageBytesOf, type Value } from './sqlite.ts'

const LEASE_COLUMNS = 'rowid, text, signature, sum, expires_at'

export interface Lease {
  record: PageRecord
  expiresAt: number
}

export interface CheckedRow extends Row {
  digest: string
  isOutline: boolean
  /** The form in which it came, which is then stored as it is. */
  packed?: PackedBody | undefined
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

export interface StoreStats {
  blocks: number
  records: number
  /** What the file holds in all. */
  bytes: number
  /** Of packed bodies alone, like `cacheBytes`. */
  pinnedBytes: number
  cacheBytes: number
  limitBytes: number
}

/** A node's part of the Blocks Table, its records and its pins. It stores what it is given: the layers above decide what. */
export class Store {
  readonly db: RecoveringDatabase
  readonly limitBytes: number
  readonly disk: Disk
  readonly bodies: Bodies
  readonly pins: Pins
  /** Called when a row is found damaged, and after a salvage. It must not use the store at once. */
  onDamage: (kind: 'row' | 'salvage') => void = () => {}
  #counts = { blocks: 0, records: 0, bytes: 0, pinnedBytes: 0, cacheBytes: 0 }

  constructor(
    private readonly meter: Meter,
    private readonly log: Logger,
    private readonly clock: Clock,
    { path, maxStoreBytes }: { path: string; maxStoreBytes: number },
  ) {
    this.limitBytes = maxStoreBytes
    const [pageBytes, logBytes] = [pageBytesOf(path), logBytesFor(maxStoreBytes)]
    const pragmas = `PRAGMA wal_autocheckpoint = ${Math.ceil(logBytes / pageBytes)};
      PRAGMA journal_size_limit = ${logBytes}`
    checkRoomToUpgrade(path)
    const onSalvage = (): void => this.onDamage('salvage')
    const db = new RecoveringDatabase(path, STORE_SCHEMA, { log, clock, pragmas, onSalvage })
    this.db = db
    this.disk = new Disk(db, maxStoreBytes, pageBytes)
    this.bodies = new Bodies(db, (digest) => this.#noteDamage('bodies', digest))
    const holders = new Holders(db, this.disk, (error) =>
      log.warn(`what was unpinned cannot be freed until the next start: ${messageOf(error)}`),
    )
    const space = new PinSpace(db, this.disk, this.bodies, () => this.#evictForPins())
    this.pins = new Pins(db, this.disk, this.bodies, holders, space)
  }

  /** Brings the rows of an older format over. They answer only after this. */
  upgrade(): Promise<void> {
    return upgradeRows(this.db, this.log)
  }

  async close(): Promise<void> {
    await this.disk.stop()
    this.db.close()
  }

  usedBytes(): number {
    return this.disk.usedBytes()
  }

  shrink(): Promise<void> {
    return this.disk.shrink()
  }

  /** The status is needed most when the store is in trouble, so it then gets the last known counts. */
  stats(): StoreStats {
    const count = (sql: string): number => this.db.get<{ count: number }>(sql)?.count ?? 0
    try {
      const blocks = count('SELECT total(blocks) AS count FROM senders')
      this.#counts = {
        blocks,
        records: count('SELECT count(*) AS count FROM records'),
        bytes: this.usedBytes(),
        ...this.bodies.totals(),
      }
    } catch (error) {
      if (this.db.health().writable) throw error
    }
    return { ...this.#counts, limitBytes: this.limitBytes }
  }

  bytesFrom(sender: string): number {
    return (
      this.db.get<{ bytes: number }>('SELECT bytes FROM senders WHERE id = ?', [tagOf(sender)])?.bytes ?? 0
    )
  }

  /** A damaged row is removed, so that a peer or the origin can give it again. */
  row(id: BlockId): Uint8Array | undefined {
    return this.bodies.ofRow(id)?.body
  }

  hasRow(id: BlockId): boolean {
    return this.db.get('SELECT 1 FROM rows WHERE id = ?', [id]) !== undefined
  }

  packedRow(id: BlockId): PackedBody | undefined {
    return this.bodies.ofRow(id)?.packed
  }

  /** Each outline comes before the rows below it. */
  rowIds(snapshot: SnapshotId, only?: 'outlines'): BlockId[] {
    // One value costs the driver far less than a row for each.
    const sql = `SELECT group_concat(id) AS ids FROM rows WHERE ${OF_SNAPSHOT} ${only ? 'AND is_outline' : ''}`
    const ids = this.db.get<{ ids: string | null }>(sql, rangeOf(snapshot))?.ids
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
    const tag = this.pins.isPinned(record.snapshot as SnapshotId) ? PINNED : tagOf(sender)
    let written = 0
    this.db.transaction(() => {
      for (const { id, digest, body, isOutline, packed } of rows) {
        written += packed ? this.bodies.addPacked(packed, body.length, false) : this.bodies.add(body, digest)
        addRow(this.db, { id, digest, isOutline, size: body.length }, tag)
      }
    })
    this.disk.noteWrite(written)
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

  /** Pinned rows stay. */
  dropRows(ids: BlockId[]): void {
    for (const id of ids) this.db.run('DELETE FROM rows WHERE id = ? AND sender != ?', [id, PINNED])
  }

  /** With the records that name it, and its rows unless it is pinned. */
  dropSnapshot(snapshot: SnapshotId): void {
    this.db.transaction(() => {
      this.db.run(`DELETE FROM rows WHERE ${OF_SNAPSHOT} AND sender != ?`, [...rangeOf(snapshot), PINNED])
      this.db.run('DELETE FROM records WHERE snapshot = ?', [snapshot])
      this.db.run('DELETE FROM snapshots WHERE id = ?', [snapshot])
    })
  }

  /** Drops a snapshot for its room, and counts that. A pinned one loses only its lease and records. */
  evict(snapshot: SnapshotId): void {
    const before = this.bodies.totals().cacheBytes
    this.dropSnapshot(snapshot)
    if (this.pins.isPinned(snapshot)) return
    this.meter.counter('snapshots_evicted', 'Snapshots dropped to make room').add()
    this.meter
      .counter('bytes_evicted', 'Packed bytes dropped to make room')
      .add(before - this.bodies.totals().cacheBytes)
  }

  /** Drops an address's records and snapshots, earlier ones and all variants included. Gives those, and who still pins any. */
  forget(url: PageUrl): { snapshots: SnapshotId[]; holders: string[] } {
    const isOfUrl = "host = ?1 AND iif(json_valid(text), text ->> 'url', NULL) = ?2"
    const values = [hostOf(url), url]
    return this.db.transaction(() => {
      const sql = `SELECT id FROM snapshots WHERE ${isOfUrl}
        UNION SELECT snapshot FROM records WHERE ${isOfUrl} AND snapshot IS NOT NULL`
      const snapshots = this.db.all<{ id: SnapshotId }>(sql, values).map(({ id }) => id)
      for (const snapshot of snapshots) this.dropSnapshot(snapshot)
      this.db.run(`DELETE FROM records WHERE ${isOfUrl}`, values)
      return { snapshots, holders: [...new Set(snapshots.flatMap((id) => this.pins.holdersOf(id)))] }
    })
  }

  #evictForPins(): boolean {
    const first = (clause: string, values: Value[]): SnapshotId | undefined =>
      this.db.get<{ id: SnapshotId }>(`SELECT id FROM snapshots ${clause} LIMIT 1`, values)?.id
    const snapshot = first('WHERE expires_at <= ?', [this.clock.now()]) ?? first('ORDER BY read_at', [])
    if (snapshot !== undefined) this.evict(snapshot)
    return snapshot !== undefined
  }

  #leaseOf(table: string, { rowid, text, signature, sum, expires_at }: StoredRecord): Lease[] {
    if (sumOf({ text, signature }) === sum) {
      return [{ record: { ...decodeStatement(text), signed: { text, signature } }, expiresAt: expires_at }]
    }
    // A snapshot's rows are sound, and the next record for them takes this one's place.
    if (table === 'snapshots' && sum === '') return []
    this.#noteDamage(table, rowid)
    const mend = table === 'records' ? 'DELETE FROM records' : "UPDATE snapshots SET sum = ''"
    this.db.run(`${mend} WHERE rowid = ?`, [rowid])
    return []
  }

  #noteDamage(table: string, row: Value): void {
    this.meter.counter('damaged_rows', 'Stored rows that failed their digest').add()
    this.onDamage('row')
    this.log.warn(
      { table, row },
      `a row of ${this.db.path} is damaged: it is dropped, and will be fetched again`,
    )
  }
}

function sealed({ signed }: PageRecord): Value[] {
  return [signed.text, signed.signature, sumOf(signed)]
}

function sumOf({ text, signature }: SignedRecord): string {
  return digestOf(Buffer.concat([Buffer.from(text), Buffer.from(signature)]))
}
