import { hasCode } from '../../model/errors.ts'
import { digestOf } from '../../model/snapshot/digest.ts'
import { digestBytes, type SnapshotId } from '../../model/snapshot/ids.ts'
import { BODY_ENCODINGS, type BodyEncoding, decodeBody } from '../../model/snapshot/packed-body.ts'
import { PINNED, tagIn } from '../formats/format-2.ts'
import type { Database } from '../sqlite.ts'
import { Bodies } from './bodies.ts'
import { addRow, heldTree } from './held-tree.ts'

// Steps of a salvage. Each function yields where a running node may have a turn.

const STEP = 100

/** Names again, by hashing them, the packs whose line in `bodies` is lost. Drops what points to lost packs. */
export function* refileBodies(db: Database): Generator<void> {
  db.exec(`DELETE FROM bodies WHERE pack NOT IN (SELECT id FROM packs);
    -- The newest packs may be lost, and their numbers must not be given out again.
    UPDATE sqlite_sequence SET seq = max(seq, (SELECT coalesce(max(number), 0) FROM bodies)) WHERE name = 'packs'`)
  const unnamed = db.all<{ id: number }>('SELECT id FROM packs WHERE id NOT IN (SELECT pack FROM bodies)')
  for (const [index, { id }] of unnamed.entries()) {
    if (!nameAgain(db, id)) db.run('DELETE FROM packs WHERE id = ?', [id])
    if (index % STEP === 0) yield
  }
  db.exec(`
    UPDATE pins SET is_whole = 0
      WHERE snapshot IN (SELECT substr(id, 1, 32) FROM rows WHERE digest NOT IN (SELECT digest FROM bodies));
    DELETE FROM rows WHERE digest NOT IN (SELECT digest FROM bodies);
    DELETE FROM staged WHERE digest NOT IN (SELECT digest FROM bodies)`)
}

function nameAgain(db: Database, pack: number): boolean {
  const stored = db.get<{ encoding: number; bytes: Uint8Array }>(
    'SELECT encoding, bytes FROM packs WHERE id = ?',
    [pack],
  )
  const bytes = stored?.bytes as Uint8Array
  const encoding = BODY_ENCODINGS[stored?.encoding as number] as BodyEncoding
  const body = unlessMalformed(() => decodeBody({ digest: '', encoding, bytes }))
  if (body === undefined) return false
  const values = [digestBytes(digestOf(body)), pack, pack, body.length, bytes.length]
  return (
    db.run('INSERT INTO bodies VALUES (?, ?, ?, ?, ?, 0, 0, 0) ON CONFLICT DO NOTHING', values).changes > 0
  )
}

/** The copied counts include rows that are lost, and the copying has counted the others a second time. */
export function recountBodies(db: Database): void {
  db.exec(`
    UPDATE bodies SET uses = 0, pins = 0;
    UPDATE bodies SET uses = counted.uses, pins = counted.pins FROM (
      SELECT digest, count(*) AS uses, sum(is_pin) AS pins FROM (
        SELECT digest, sender = '${PINNED}' AS is_pin FROM rows UNION ALL SELECT digest, 1 FROM staged
      ) GROUP BY digest
    ) AS counted WHERE bodies.digest = counted.digest`)
}

/** Gives each snapshot the rows that its outlines name and whose bodies are held, and notes which pins are whole. */
export function* refileRows(db: Database): Generator<void> {
  const bodies = new Bodies(db)
  for (const sql of [
    `SELECT snapshot AS id, '${PINNED}' AS tag FROM pins WHERE snapshot > ? ORDER BY snapshot LIMIT 1`,
    `SELECT id, ${tagIn('sender')} AS tag FROM snapshots WHERE id > ? AND id NOT IN (SELECT snapshot FROM pins) ORDER BY id LIMIT 1`,
  ]) {
    const after = (id: string) => db.get<{ id: SnapshotId; tag: string }>(sql, [id])
    for (let next = after(''), count = 1; next !== undefined; next = after(next.id), count++) {
      const { id, tag } = next
      const tree = unlessMalformed(() => heldTree(bodies, id))
      for (const row of tree?.rows ?? []) addRow(db, row, tag)
      db.run('UPDATE pins SET is_whole = ? WHERE snapshot = ?', [Number(tree?.lacks.length === 0), id])
      if (count % STEP === 0) yield
    }
  }
}

function unlessMalformed<Result>(read: () => Result): Result | undefined {
  try {
    return read()
  } catch (error) {
    if (hasCode(error, 'bad-message', 'too-large')) return undefined
    throw error
  }
}
