import { statfsSync, statSync } from 'node:fs'
import { setImmediate } from 'node:timers/promises'
import type { Logger } from 'pino'
import { W2mError } from '../../model/errors.ts'
import { digestOf } from '../../model/snapshot/digest.ts'
import type { BlockId } from '../../model/snapshot/ids.ts'
import { formatBytes } from '../../usage/units.ts'
import { Bodies } from '../bodies/bodies.ts'
import { addRow } from '../bodies/held-tree.ts'
import { vacuum } from '../disk.ts'
import type { RecoveringDatabase } from '../recovering-database.ts'
import { type Database, versionOf } from '../sqlite.ts'
import { tagOf } from './format-2.ts'

// Rows of format 1 move into bodies within the same file, in transactions. So an upgrade needs little room, and
// after a crash it goes on where it was.

const STEP_BYTES = 1_000_000
const REPORT_EVERY_MS = 2000

interface OldRow {
  rowid: number
  id: BlockId
  digest: string
  is_outline: number
  sender: string
  body: Uint8Array
}

/** Refuses a store of format 1, while it is still untouched, if its disk has no room for the upgrade. */
export function checkRoomToUpgrade(path: string): void {
  if (versionOf(path) !== 1) return
  const { size } = statSync(path)
  // New tables, the log, and what a store of nothing but pictures may grow by.
  const needed = 1e6 + Math.min(2 * size, 10e6) + size / 50
  const { bavail, bsize } = statfsSync(path)
  if (bavail * bsize >= needed) return
  throw new W2mError(
    'store-full',
    `${path} must be upgraded to format 2, which needs ${formatBytes(needed)} free on its disk, and there is ` +
      `${formatBytes(bavail * bsize)}. It was left untouched: free some room, and start again`,
  )
}

export async function upgradeRows(db: RecoveringDatabase, log: Logger): Promise<void> {
  try {
    await moveAllOldRows(db, log)
  } catch (error) {
    // The salvage that is then under way ends with the upgrade.
    if (!db.isDamaged) throw error
  }
}

async function moveAllOldRows(db: Database, log: Logger): Promise<void> {
  const total = db.get<{ count: number }>('SELECT count(*) AS count FROM format_1_rows')?.count ?? 0
  if (total === 0) return
  log.info(
    `Upgrading ${db.path} to format 2: ${total} rows to pack. If it is stopped, it goes on at the next start.`,
  )
  let reportedAt = Number.NEGATIVE_INFINITY
  for (let done = 0, moved = 1; moved > 0; done += moved) {
    moved = db.transaction(() => moveOldRows(db))
    // Lets Ctrl-C through.
    await setImmediate()
    if (performance.now() < reportedAt + REPORT_EVERY_MS) continue
    reportedAt = performance.now()
    log.info(`Upgrading the store: ${Math.floor((100 * (done + moved)) / total)}%`)
  }
  db.exec('PRAGMA wal_checkpoint(TRUNCATE)')
  log.info(`The store is upgraded, and takes ${formatBytes(statSync(db.path).size)}.`)
}

/** One step. Gives how many rows it took. A row that fails its digest is dropped, as a read would have done. */
export function moveOldRows(db: Database): number {
  const bodies = new Bodies(db)
  let count = 0
  for (let bytes = 0; bytes < STEP_BYTES; count++) {
    const row = db.get<OldRow>('SELECT rowid, * FROM format_1_rows ORDER BY rowid LIMIT 1')
    if (row === undefined) break
    const { rowid, id, digest, body } = row
    db.run('DELETE FROM format_1_rows WHERE rowid = ?', [rowid])
    // A small row's cost is in the pages of the indexes that it changes.
    bytes += 4096
    if (!(body instanceof Uint8Array) || digestOf(body) !== digest) continue
    bytes += body.length
    bodies.add(body, digest)
    addRow(db, { id, digest, isOutline: row.is_outline === 1, size: body.length }, tagOf(row.sender))
  }
  while (vacuum(db));
  return count
}
