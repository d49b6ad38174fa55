import type { SnapshotId } from '../model/snapshot/ids.ts'
import type { Store } from './store.ts'

/** A damaged text must not fail the whole query. */
const SIGNER = "iif(json_valid(text), json_extract(text, '$.signer'), NULL)"

/** Everyone who signed a record that the store holds. */
export function signersIn({ db }: Store): string[] {
  const sql = `SELECT signer FROM records UNION SELECT ${SIGNER} FROM snapshots`
  return db.all<{ signer: string | null }>(sql).flatMap(({ signer }) => signer ?? [])
}

/** Drops these signers' records, and the rows that no one else vouches for. The steps are for `Disk.inSlices`. */
export function* dropSigners(store: Store, signers: string[]): Generator<void> {
  const { db } = store
  for (const signer of signers) db.run('DELETE FROM records WHERE signer = ?', [signer])
  const sql = `SELECT id FROM snapshots WHERE ${SIGNER} IN (SELECT value FROM json_each(?))`
  for (const { id } of db.all<{ id: SnapshotId }>(sql, [JSON.stringify(signers)])) {
    const voucher = db.get<{ key: string }>('SELECT key FROM records WHERE snapshot = ?', [id])
    const record = voucher && store.recordsByDigest(voucher.key).find(({ snapshot }) => snapshot === id)
    const lease = store.lease(id)
    if (lease && !signers.includes(lease.record.signer)) continue
    if (record && lease)
      store.keepRows(record, [], null, { sender: record.signer, expiresAt: lease.expiresAt })
    else store.dropSnapshot(id)
    yield
  }
}
