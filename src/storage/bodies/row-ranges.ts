import type { SnapshotId } from '../../model/snapshot/ids.ts'

// A row's ID is its snapshot's, and then a dot before each step down. So a snapshot's rows lie side by side.

export const SNAPSHOT_OF_ROW = 'substr(id, 1, 32)'

/** A condition on `rows`, which takes the values of `rangeOf`. */
export const OF_SNAPSHOT = 'id >= ? AND id < ?'

/** "/" follows "." in ASCII. */
export function rangeOf(snapshot: SnapshotId): [string, string] {
  return [snapshot, `${snapshot}/`]
}
