import { W2mError } from '../../model/errors.ts'
import { MAX_SNAPSHOT_ROWS } from '../../model/snapshot/contents.ts'
import { type BlockId, childId, digestBytes, isBlockId, type SnapshotId } from '../../model/snapshot/ids.ts'
import { decodeOutline } from '../../model/snapshot/outline.ts'
import type { Database } from '../sqlite.ts'
import type { Bodies } from './bodies.ts'

/** A body that is not held. `bytes` is the unpacked size that the outline above a block states. */
export interface Lack {
  /** A row that has it. */
  id: BlockId
  digest: string
  bytes?: number
}

export interface HeldRow {
  id: BlockId
  digest: string
  isOutline: boolean
  size: number
}

/** Follows a snapshot down from its root, as far as its outlines are held. Throws for a malformed one. */
export function heldTree(bodies: Bodies, snapshot: SnapshotId): { rows: HeldRow[]; lacks: Lack[] } {
  const rows: HeldRow[] = []
  const lacks = new Map<string, Lack>()
  let count = 0
  const visit = (id: BlockId, digest: string, isOutline: boolean, bytes: number): void => {
    if (++count > MAX_SNAPSHOT_ROWS || !isBlockId(id)) {
      throw new W2mError(
        'too-large',
        `snapshot ${snapshot} has more than ${MAX_SNAPSHOT_ROWS} blocks, or too many levels`,
      )
    }
    const outline = isOutline ? bodies.get(digest) : undefined
    const size = isOutline ? outline?.length : bodies.sizeOf(digest)
    if (size === undefined) return void lacks.set(digest, isOutline ? { id, digest } : { id, digest, bytes })
    rows.push({ id, digest, isOutline, size })
    if (outline === undefined) return
    for (const [index, child] of decodeOutline(outline, id === snapshot).children.entries()) {
      visit(childId(id, index), child.digest, child.outline === true, child.bytes)
    }
  }
  visit(snapshot, snapshot, true, 0)
  return { rows, lacks: [...lacks.values()] }
}

/** Its body must be held. A row that is there already stays as it is. */
export function addRow(db: Database, { id, digest, isOutline, size }: HeldRow, senderTag: string): void {
  const values = [id, digestBytes(digest), Number(isOutline), size, senderTag]
  db.run('INSERT INTO rows VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING', values)
}
