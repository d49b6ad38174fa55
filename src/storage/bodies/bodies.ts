import { digestOf } from '../../model/snapshot/digest.ts'
import { type BlockId, digestBytes, formatDigest, type SnapshotId } from '../../model/snapshot/ids.ts'
import {
  BODY_ENCODINGS,
  type BodyEncoding,
  type PackedBody,
  packQuickly,
  unpackBody,
} from '../../model/snapshot/packed-body.ts'
import type { Database, Value } from '../sqlite.ts'
import { OF_SNAPSHOT, rangeOf, SNAPSHOT_OF_ROW } from './row-ranges.ts'

/** A shorter text may still shrink under hard packing, which has a dictionary. A longer one that did not is no text. */
const SHORT_BYTES = 1024

const PACKS = 'SELECT digest, encoding, bytes FROM bodies JOIN packs ON packs.id = pack'

interface StoredBody {
  digest: Uint8Array
  encoding: number
  bytes: Uint8Array
}

export interface CheckedBody {
  packed: PackedBody
  body: Uint8Array
}

/** A body that is not packed hard yet. `size` is unpacked. */
export interface QuickBody {
  digest: string
  size: number
}

/**
 * Each body once, under its digest. It goes with the last row or staging that uses it, so a transaction that
 * adds one must add that too. Every read is checked: a damaged body is removed, so that it can come again.
 */
export class Bodies {
  constructor(
    private readonly db: Database,
    private readonly onDamage: (digest: string) => void = () => {},
  ) {}

  has(digest: string): boolean {
    return this.sizeOf(digest) !== undefined
  }

  /** Unpacked. */
  sizeOf(digest: string): number | undefined {
    return this.db.get<{ size: number }>('SELECT size FROM bodies WHERE digest = ?', [digestBytes(digest)])
      ?.size
  }

  get(digest: string): Uint8Array | undefined {
    return this.#read(`${PACKS} WHERE digest = ?`, digestBytes(digest))?.body
  }

  packed(digest: string): PackedBody | undefined {
    return this.#read(`${PACKS} WHERE digest = ?`, digestBytes(digest))?.packed
  }

  ofRow(id: BlockId): CheckedBody | undefined {
    return this.#read(`${PACKS} WHERE digest = (SELECT digest FROM rows WHERE id = ?)`, id)
  }

  /** Packs a body quickly, unless it is held. Gives the bytes written. */
  add(body: Uint8Array, digest = digestOf(body)): number {
    return this.has(digest) ? 0 : this.addPacked(packQuickly(body, digest), body.length, false)
  }

  /** Takes a body that has been checked. One that `isFinal` is not packed again. Gives the bytes written. */
  addPacked(packed: PackedBody, size: number, isFinal: boolean): number {
    if (this.has(packed.digest)) return 0
    const pack = this.#append(packed)
    const isDone = isFinal || (packed.encoding === 'identity' && size > SHORT_BYTES)
    const values = [digestBytes(packed.digest), pack, pack, size, packed.bytes.length, Number(isDone)]
    this.db.run('INSERT INTO bodies VALUES (?, ?, ?, ?, ?, ?, 0, 0)', values)
    return packed.bytes.length
  }

  /** The oldest first. */
  quick(limit: number): QuickBody[] {
    return this.#quick('SELECT digest, size FROM bodies WHERE NOT is_final ORDER BY pack LIMIT ?', [limit])
  }

  quickOf(snapshot: SnapshotId): QuickBody[] {
    const sql = `SELECT DISTINCT digest, bodies.size FROM rows JOIN bodies USING (digest) WHERE ${OF_SNAPSHOT} AND NOT is_final`
    return this.#quick(sql, rangeOf(snapshot))
  }

  /** Puts hard-packed forms in place of the quick ones, of those bodies that are still held. */
  replace(bodies: PackedBody[]): void {
    const db = this.db
    db.transaction(() => {
      for (const packed of bodies) {
        const digest = digestBytes(packed.digest)
        const sql = 'DELETE FROM packs WHERE id = (SELECT pack FROM bodies WHERE digest = ? AND NOT is_final)'
        if (db.run(sql, [digest]).changes === 0) continue
        // Written over the old one, it would leave a gap in that page.
        const values = [this.#append(packed), packed.bytes.length, digest]
        db.run('UPDATE bodies SET pack = ?, packed_size = ?, is_final = 1 WHERE digest = ?', values)
      }
    })
  }

  /** Packed bytes. A body that is both pinned and cache counts as pinned. */
  totals(): { pinnedBytes: number; cacheBytes: number } {
    const of = (isPinned: number): number =>
      this.db.get<{ bytes: number }>('SELECT bytes FROM totals WHERE is_pinned = ?', [isPinned])?.bytes ?? 0
    return { pinnedBytes: of(1), cacheBytes: of(0) }
  }

  #quick(sql: string, values: Value[]): QuickBody[] {
    return this.db
      .all<{ digest: Uint8Array; size: number }>(sql, values)
      .map(({ digest, size }) => ({ digest: formatDigest(digest), size }))
  }

  #append({ encoding, bytes }: PackedBody): number {
    const values = [BODY_ENCODINGS.indexOf(encoding), bytes]
    return this.db.run('INSERT INTO packs (encoding, bytes) VALUES (?, ?)', values).lastInsertRowid
  }

  #read(sql: string, key: Value): CheckedBody | undefined {
    const stored = this.db.get<StoredBody>(sql, [key])
    if (stored === undefined) return undefined
    const encoding = BODY_ENCODINGS[stored.encoding] as BodyEncoding
    const packed = { digest: formatDigest(stored.digest), encoding, bytes: stored.bytes }
    try {
      return { packed, body: unpackBody(packed) }
    } catch {
      this.onDamage(packed.digest)
      this.#dropDamaged(stored.digest)
      return undefined
    }
  }

  /** It reads all rows. An index would cost every store room, for what hardly ever happens. */
  #dropDamaged(digest: Uint8Array): void {
    this.db.transaction(() => {
      const users = `SELECT ${SNAPSHOT_OF_ROW} FROM rows WHERE digest = ?`
      this.db.run(`UPDATE pins SET is_whole = 0 WHERE snapshot IN (${users})`, [digest])
      for (const table of ['rows', 'staged', 'bodies'])
        this.db.run(`DELETE FROM ${table} WHERE digest = ?`, [digest])
    })
  }
}
