import { SITE_VARIANT } from '../model/site-records.ts'
import type { SnapshotId } from '../model/snapshot/ids.ts'
import type { Store } from './store.ts'

/** Removes the sites' pages that a node of the first release held, its own and other owners' alike. */
export function dropSitePages(store: Store): void {
  // A quote inside a JSON string is escaped, so no address can hold this text.
  const values = [`"variant":"${SITE_VARIANT}`]
  const snapshots = store.db.all<{ id: SnapshotId }>('SELECT id FROM snapshots WHERE instr(text, ?)', values)
  for (const { id } of snapshots) store.dropSnapshot(id)
  store.db.run('DELETE FROM records WHERE instr(text, ?)', values)
}
