import { EARLIEST_TIME } from '../model/clock.ts'
import type { Database } from './sqlite.ts'

// Leases and reads are stored as times on the node's own clock. These mend what a wrong one wrote.

const LEASED_TABLES = ['snapshots', 'records']

/** Counts what was stored before the clock was ever set as stored now. Gives true if there was any. */
export function restartUndatedLeases(db: Database, now: number, leaseMs: number): boolean {
  return db.transaction(() => {
    db.run('UPDATE snapshots SET read_at = ? WHERE read_at < ? OR read_at > ?', [now, EARLIEST_TIME, now])
    const changes = LEASED_TABLES.map(
      (table) =>
        db.run(`UPDATE ${table} SET expires_at = ? WHERE expires_at < ?`, [now + leaseMs, EARLIEST_TIME])
          .changes,
    )
    return changes.some((count) => count > 0)
  })
}

/** Ends every lease by `latest`. */
export function shortenLeases(db: Database, latest: number): void {
  for (const table of LEASED_TABLES) {
    db.run(`UPDATE ${table} SET expires_at = ? WHERE expires_at > ?`, [latest, latest])
  }
}
