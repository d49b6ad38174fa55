import { EARLIEST_TIME } from '../model/clock.ts'
import { decodeStatement, keyOf } from '../model/record.ts'
import { sequenceOf } from '../model/record-order.ts'
import { digestOf } from '../model/snapshot/digest.ts'
import { recountBodies, refileBodies, refileRows } from './bodies/mend-bodies.ts'
import { SNAPSHOT_OF_ROW } from './bodies/row-ranges.ts'
import { PINNED } from './formats/format-2.ts'
import { moveOldRows } from './formats/upgrade.ts'
import type { Database } from './sqlite.ts'

/** Pins whose holder's name is lost go to holders whose names start with this. */
export const SALVAGED_HOLDER = 'salvaged'

/**
 * Makes the store's tables agree after a salvage. Most facts are in two places, so a page outlives the loss of
 * either: its record in `records` and beside its snapshot, its rows in `rows` and in its outlines, its pin in
 * `pins` and in its rows, and a body's digest in `bodies` and in its bytes.
 */
export function* mendStore(db: Database, incomplete: Set<string>): Generator<void> {
  yield* refileBodies(db)
  yield recountBodies(db)
  while (moveOldRows(db) > 0) yield
  yield mendPins(db)
  yield db.exec(`
    INSERT INTO snapshots
      SELECT snapshot, expires_at, 0, 1, sender, host, NULL, text, signature, sum FROM records
      WHERE EXISTS (SELECT 1 FROM rows WHERE id = snapshot) ON CONFLICT DO NOTHING;
    -- Rows that no record vouches for get an ended lease, or nothing would ever evict them.
    INSERT INTO snapshots
      SELECT ${SNAPSHOT_OF_ROW}, ${EARLIEST_TIME}, ${EARLIEST_TIME}, 1, sender, '', NULL, '', x'', '' FROM rows
      WHERE sender != '${PINNED}' AND ${SNAPSHOT_OF_ROW} NOT IN (SELECT id FROM snapshots)
      ON CONFLICT DO NOTHING`)
  if (['rows', 'bodies', 'packs', 'pins'].some((table) => incomplete.has(table))) yield* refileRows(db)
  db.exec('DELETE FROM bodies WHERE uses = 0')
  if (incomplete.has('records')) refileRecords(db)
}

function mendPins(db: Database): void {
  db.exec(`
    INSERT INTO holders SELECT holder, '${SALVAGED_HOLDER}-' || holder FROM (SELECT holder FROM pins UNION SELECT holder FROM staged)
      WHERE true ON CONFLICT DO NOTHING`)
  const unheld = `FROM rows WHERE sender = '${PINNED}' AND ${SNAPSHOT_OF_ROW} NOT IN (SELECT snapshot FROM pins)`
  if (db.get(`SELECT 1 ${unheld}`) === undefined) return
  db.exec(`
    INSERT INTO holders (name) VALUES ('${SALVAGED_HOLDER}') ON CONFLICT DO NOTHING;
    INSERT INTO pins SELECT DISTINCT (SELECT id FROM holders WHERE name = '${SALVAGED_HOLDER}'), ${SNAPSHOT_OF_ROW}, 0 ${unheld}`)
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
