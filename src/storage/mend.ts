import { EARLIEST_TIME } from '../model/clock.ts'
import { decodeStatement, keyOf } from '../model/record.ts'
import { sequenceOf } from '../model/record-order.ts'
import { digestOf } from '../model/snapshot/digest.ts'
import type { Database } from './sqlite.ts'

/** A row's ID is its snapshot's, and then a dot before each step down. */
const SNAPSHOT_OF_ROW = "substr(id, 1, instr(id || '.', '.') - 1)"

/**
 * Makes the store's tables agree after a salvage. A page's record is both in `records` and beside its
 * snapshot, so the page is still found when either is lost.
 */
export function mendStore(db: Database, incomplete: Set<string>): void {
  db.exec(`
    INSERT INTO snapshots
      SELECT snapshot, expires_at, 0, 1, sender, host, NULL, text, signature, sum FROM records
      WHERE EXISTS (SELECT 1 FROM rows WHERE id = snapshot) ON CONFLICT DO NOTHING;
    -- Rows that no record vouches for get an ended lease, or nothing would ever evict them.
    INSERT INTO snapshots
      SELECT ${SNAPSHOT_OF_ROW}, ${EARLIEST_TIME}, ${EARLIEST_TIME}, 1, sender, '', NULL, '', x'', '' FROM rows
      WHERE ${SNAPSHOT_OF_ROW} NOT IN (SELECT id FROM snapshots)
      ON CONFLICT DO NOTHING`)
  if (incomplete.has('records')) refileRecords(db)
}

function refileRecords(db: Database): void {
  const unfiled = db.all<{ id: string; text: string }>(
    'SELECT id, text FROM snapshots WHERE NOT EXISTS (SELECT 1 FROM records WHERE snapshot = snapshots.id)',
  )
  const statements = unfiled.flatMap(({ id, text }) => {
    try {
      return [{ id, statement: decodeStatement(text) }]
    } catch {
      return []
    }
  })
  // The newest goes first, and takes its signer's place for that key.
  for (const { id, statement } of statements.sort(
    (a, b) => sequenceOf(b.statement) - sequenceOf(a.statement),
  )) {
    db.run(
      `INSERT INTO records SELECT ?, ?, id, expires_at, sender, host, text, signature, sum FROM snapshots
        WHERE id = ? ON CONFLICT DO NOTHING`,
      [digestOf(keyOf(statement)), statement.signer, id],
    )
  }
}
