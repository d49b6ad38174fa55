import { setImmediate } from 'node:timers/promises'
import { W2mError } from '../../model/errors.ts'
import { digestOf } from '../../model/snapshot/digest.ts'
import { buildFile, type Chunks, type FileHead } from '../../model/snapshot/file.ts'
import { digestBytes, type SnapshotId } from '../../model/snapshot/ids.ts'
import { type PackedBody, packQuickly, unpackBody } from '../../model/snapshot/packed-body.ts'
import type { Snapshot } from '../../model/snapshot/snapshot.ts'
import type { Bodies } from '../bodies/bodies.ts'
import { addRow, heldTree, type Lack } from '../bodies/held-tree.ts'
import { OF_SNAPSHOT, rangeOf } from '../bodies/row-ranges.ts'
import type { Disk } from '../disk.ts'
import { PINNED } from '../formats/format-2.ts'
import type { Database } from '../sqlite.ts'
import { heldBodies, NumberSet, pinsOf } from './held-bodies.ts'
import type { Holders } from './holders.ts'
import type { PinSpace } from './pin-space.ts'

/** What a row adds to the file, apart from its body. */
const ROW_BYTES = 100

interface NewBody {
  packed: PackedBody
  size: number
}

/**
 * Snapshots that stay whole, with no record, lease or quota, for as long as a holder pins them. A holder is a
 * name, such as a collection's draft. Writes evict cache for their room, or throw `store-full`.
 */
export class Pins {
  readonly #holders: Holders

  constructor(
    private readonly db: Database,
    private readonly disk: Disk,
    private readonly bodies: Bodies,
    holders: Holders,
    private readonly space: PinSpace,
  ) {
    this.#holders = holders
  }

  /** Pins a snapshot whose rows are all at hand. */
  keep(holder: string, { id, rows }: Snapshot): void {
    this.db.transaction(() => {
      if (!this.#isWhole(id))
        this.stagePlain(
          holder,
          rows.map(({ body }) => body),
        )
      this.#pinWhole(holder, id)
    })
  }

  /** Pins a stream as a snapshot of pieces. If the stream fails, the pieces so far stay staged. */
  async keepFile(holder: string, head: FileHead, chunks: Chunks): Promise<SnapshotId> {
    const id = await buildFile(head, chunks, (body) => {
      this.stagePlain(holder, [body])
      return setImmediate()
    })
    this.#pinWhole(holder, id)
    return id
  }

  /** Checks a stranger's bodies, and keeps them as they are until their snapshots are pinned. All are taken, or none. */
  stage(holder: string, bodies: PackedBody[]): void {
    const checked = bodies.map((packed) => ({ packed, size: unpackBody(packed).length }))
    const digests = bodies.map(({ digest }) => digest)
    this.#stage(
      holder,
      digests,
      checked.filter(({ packed }) => !this.bodies.has(packed.digest)),
      true,
    )
  }

  /** The same for bodies that were made here. */
  stagePlain(holder: string, bodies: Uint8Array[]): void {
    const byDigest = new Map(bodies.map((body) => [digestOf(body), body]))
    const added = [...byDigest]
      .filter(([digest]) => !this.bodies.has(digest))
      .map(([digest, body]) => ({ packed: packQuickly(body, digest), size: body.length }))
    this.#stage(holder, [...byDigest.keys()], added, false)
  }

  /** The bodies that a snapshot lacks here, as far as its held outlines tell. */
  lacks(snapshot: SnapshotId): Lack[] {
    return this.#isWhole(snapshot) ? [] : heldTree(this.bodies, snapshot).lacks
  }

  /** Pins a snapshot from held bodies. If it lacks some, it gives those, and stages the others so that they stay. */
  pin(holder: string, snapshot: SnapshotId): Lack[] {
    const db = this.db
    return db.transaction(() => {
      const id = this.#holders.open(holder)
      if (!this.#isWhole(snapshot)) {
        const { rows, lacks } = heldTree(this.bodies, snapshot)
        if (lacks.length > 0) {
          for (const { digest } of rows) this.#hold(id, digest)
          return lacks
        }
        db.run(`UPDATE rows SET sender = '${PINNED}' WHERE ${OF_SNAPSHOT}`, rangeOf(snapshot))
        for (const row of rows) addRow(db, row, PINNED)
        db.run('UPDATE pins SET is_whole = 1 WHERE snapshot = ?', [snapshot])
        this.#makeRoomNow(rows.length * ROW_BYTES, 0)
        this.disk.noteWrite(0)
      }
      db.run('INSERT INTO pins VALUES (?, ?, 1) ON CONFLICT DO NOTHING', [id, snapshot])
      const used = `SELECT digest FROM rows WHERE ${OF_SNAPSHOT}`
      db.run(`DELETE FROM staged WHERE holder = ? AND digest IN (${used})`, [id, ...rangeOf(snapshot)])
      return []
    })
  }

  unpin(holder: string, snapshot: SnapshotId): void {
    this.db.transaction(() => {
      while (this.has(holder, snapshot)) this.#holders.release(this.#holders.idOf(holder), snapshot)
    })
  }

  has(holder: string, snapshot: SnapshotId): boolean {
    const sql = 'SELECT 1 FROM pins WHERE holder = (SELECT id FROM holders WHERE name = ?) AND snapshot = ?'
    return this.db.get(sql, [holder, snapshot]) !== undefined
  }

  /** True also for the moment until a dropped holder's pins are freed. */
  isPinned(snapshot: SnapshotId): boolean {
    return this.db.get('SELECT 1 FROM pins WHERE snapshot = ?', [snapshot]) !== undefined
  }

  holders(): string[] {
    return this.#holders.names()
  }

  holdersOf(snapshot: SnapshotId): string[] {
    const sql =
      'SELECT name FROM pins JOIN holders ON id = holder WHERE snapshot = ? AND name IS NOT NULL ORDER BY name'
    return this.db.all<{ name: string }>(sql, [snapshot]).map(({ name }) => name)
  }

  snapshotsOf(holder: string): Generator<SnapshotId> {
    return pinsOf(this.db, this.#holders.idOf(holder))
  }

  /** Those that lost a body to damage. `pin` tells which, and makes them whole once it is staged. */
  brokenOf(holder: string): Generator<SnapshotId> {
    return pinsOf(this.db, this.#holders.idOf(holder), 'broken')
  }

  /** Gives `from` the name `to` in one step, and drops the holder that had it. Without a `from`, nothing happens. */
  move(from: string, to: string): void {
    this.#holders.move(from, to)
  }

  /** Takes effect at once. What it alone held is freed afterwards, after a restart too. */
  drop(holder: string): void {
    this.#holders.drop(holder)
  }

  /** Frees the staged bodies that no pin came to use. */
  dropStaged(holder: string): Promise<void> {
    return this.disk.inSlices(this.#holders.unstage(this.#holders.idOf(holder)))
  }

  /** Waits until what dropped holders held is freed. */
  settled(): Promise<void> {
    return this.#holders.settled()
  }

  /** Each distinct body of a holder's pins, less those of `except`. Throws rather than give a part of them. */
  async *bodiesOf(holder: string, { except }: { except?: string } = {}): AsyncGenerator<PackedBody> {
    const id = this.#holders.idOf(holder)
    const incomplete = (): W2mError =>
      new W2mError('store-failed', `"${holder}" was replaced while it was read, or has lost a part to damage`)
    if (!this.brokenOf(holder).next().done) throw incomplete()
    const seen = new NumberSet()
    if (except !== undefined) for await (const _ of heldBodies(this.db, this.#holders.idOf(except), seen));
    for await (const { digest } of heldBodies(this.db, id, seen)) {
      const packed = this.bodies.packed(digest)
      if (packed === undefined) throw incomplete()
      yield packed
    }
    if (this.#holders.idOf(holder) !== id || !this.brokenOf(holder).next().done) throw incomplete()
  }

  /** The packed size and the count of those bodies. It takes time for each, so keep the result. */
  async sizeOf(holder: string): Promise<{ bytes: number; bodies: number }> {
    const size = { bytes: 0, bodies: 0 }
    for await (const body of heldBodies(this.db, this.#holders.idOf(holder), new NumberSet())) {
      size.bytes += body.packedSize
      size.bodies++
    }
    return size
  }

  /** The same for the bodies that are staged, and that no pin uses yet. */
  stagedSizeOf(holder: string): { bytes: number; bodies: number } {
    const sql =
      'SELECT total(packed_size) AS bytes, count(*) AS bodies FROM staged JOIN bodies USING (digest) WHERE holder = ?'
    return this.db.get(sql, [this.#holders.idOf(holder)]) ?? { bytes: 0, bodies: 0 }
  }

  /**
   * Throws `store-full`, with the size needed, if so many more packed bytes cannot be pinned. It evicts nothing.
   * The count of their `bodies` makes the estimate closer.
   */
  checkRoom(bytes: number, bodies?: number): void {
    this.space.check(bytes, bodies)
  }

  /** The same, and then evicts cache until they fit. */
  makeRoom(bytes: number, bodies?: number): Promise<void> {
    return this.disk.inSlices(this.space.make(bytes, bodies))
  }

  #makeRoomNow(bytes: number, bodies: number): void {
    for (const _ of this.space.make(bytes, bodies));
  }

  #isWhole(snapshot: SnapshotId): boolean {
    return this.db.get('SELECT 1 FROM pins WHERE snapshot = ? AND is_whole', [snapshot]) !== undefined
  }

  #pinWhole(holder: string, snapshot: SnapshotId): void {
    const [lack] = this.pin(holder, snapshot)
    if (lack) throw new W2mError('bad-message', `snapshot ${snapshot} came without body ${lack.digest}`)
  }

  #stage(holder: string, digests: string[], added: NewBody[], isFinal: boolean): void {
    const bytes = added.reduce((sum, { packed }) => sum + packed.bytes.length, 0)
    this.db.transaction(() => {
      const id = this.#holders.open(holder)
      // Those that are cache are held first, or making room might evict them.
      for (const digest of digests) this.#hold(id, digest)
      this.#makeRoomNow(bytes, added.length)
      for (const { packed, size } of added) {
        this.bodies.addPacked(packed, size, isFinal)
        this.#hold(id, packed.digest)
      }
    })
    this.disk.noteWrite(bytes)
  }

  #hold(holder: number, digest: string): void {
    const sql = 'INSERT INTO staged SELECT ?, digest FROM bodies WHERE digest = ? ON CONFLICT DO NOTHING'
    this.db.run(sql, [holder, digestBytes(digest)])
  }
}
