import { setImmediate } from 'node:timers/promises'
import type { SnapshotId } from '../../model/snapshot/ids.ts'
import { OF_SNAPSHOT, rangeOf } from '../bodies/row-ranges.ts'
import type { Disk } from '../disk.ts'
import { PINNED, tagOf } from '../formats/format-2.ts'
import type { Database } from '../sqlite.ts'

/** Rows or stagings freed in one step: 2 MB of a file. */
const STEP_ROWS = 32

/** Holders' names, and the freeing of what dropped ones held. Pins name a holder by number, so a new name costs one write. */
export class Holders {
  #sweeping: Promise<void> = Promise.resolve()

  constructor(
    private readonly db: Database,
    private readonly disk: Disk,
    private readonly onFailure: (error: unknown) => void,
  ) {
    this.#sweepSoon()
  }

  names(): string[] {
    const sql = 'SELECT name FROM holders WHERE name IS NOT NULL ORDER BY name'
    return this.db.all<{ name: string }>(sql).map(({ name }) => name)
  }

  /** 0, which holds nothing, for an unknown name. */
  idOf(name: string): number {
    return this.db.get<{ id: number }>('SELECT id FROM holders WHERE name = ?', [name])?.id ?? 0
  }

  open(name: string): number {
    return this.idOf(name) || this.db.run('INSERT INTO holders (name) VALUES (?)', [name]).lastInsertRowid
  }

  move(from: string, to: string): void {
    this.db.transaction(() => {
      // After a crash a caller may move again. That must not drop what it moved before.
      if (from === to || this.idOf(from) === 0) return
      this.drop(to)
      this.db.run('UPDATE holders SET name = ? WHERE name = ?', [to, from])
    })
  }

  drop(name: string): void {
    if (this.db.run('UPDATE holders SET name = NULL WHERE name = ?', [name]).changes > 0) this.#sweepSoon()
  }

  settled(): Promise<void> {
    return this.#sweeping
  }

  /** One step of unpinning. Gives true once the pin is gone. Rows that a record vouches for become cache again. */
  release(holder: number, snapshot: SnapshotId): boolean {
    const db = this.db
    if (db.get('SELECT 1 FROM pins WHERE snapshot = ? AND holder != ?', [snapshot, holder]) === undefined) {
      const lease = db.get<{ sender: string }>('SELECT sender FROM snapshots WHERE id = ?', [snapshot])
      const pinned = `${OF_SNAPSHOT} AND sender = '${PINNED}'`
      if (lease) {
        db.run(`UPDATE rows SET sender = ? WHERE ${pinned}`, [tagOf(lease.sender), ...rangeOf(snapshot)])
        db.run('UPDATE snapshots SET may_have_spare = 1 WHERE id = ?', [snapshot])
      } else {
        const last = `SELECT id FROM rows WHERE ${pinned} ORDER BY id DESC LIMIT ${STEP_ROWS}`
        if (db.run(`DELETE FROM rows WHERE id IN (${last})`, rangeOf(snapshot)).changes === STEP_ROWS) {
          db.run('UPDATE pins SET is_whole = 0 WHERE snapshot = ?', [snapshot])
          return false
        }
      }
    }
    db.run('DELETE FROM pins WHERE holder = ? AND snapshot = ?', [holder, snapshot])
    return true
  }

  *unstage(holder: number): Generator<void> {
    const some = `SELECT digest FROM staged WHERE holder = ?1 LIMIT ${STEP_ROWS}`
    while (this.db.run(`DELETE FROM staged WHERE holder = ?1 AND digest IN (${some})`, [holder]).changes > 0)
      yield
  }

  #sweepSoon(): void {
    // It starts in a later turn, so outside the caller's transaction.
    this.#sweeping = this.#sweeping
      .then(() => setImmediate())
      .then(() => (this.db.isOpen && this.#dropped() ? this.disk.inSlices(this.#sweep()) : undefined))
      .catch(this.onFailure)
  }

  #dropped(): number | undefined {
    return this.db.get<{ id: number }>('SELECT id FROM holders WHERE name IS NULL')?.id
  }

  *#sweep(): Generator<void> {
    for (let holder = this.#dropped(); holder !== undefined; holder = this.#dropped()) {
      yield* this.unstage(holder)
      for (;;) {
        const sql = 'SELECT snapshot FROM pins WHERE holder = ? LIMIT 1'
        const pin = this.db.get<{ snapshot: SnapshotId }>(sql, [holder])
        if (pin === undefined) break
        this.release(holder, pin.snapshot)
        yield
      }
      this.db.run('DELETE FROM holders WHERE id = ?', [holder])
    }
  }
}
