import type { PageUrl } from '../../model/page-url.ts'
import { keyOf } from '../../model/record.ts'
import { contentsOf } from '../../model/snapshot/contents.ts'
import type { SnapshotId } from '../../model/snapshot/ids.ts'
import { verifyRecord } from '../../p2p/membership/identity.ts'
import type { Trust } from '../../p2p/membership/trust.ts'
import { isBelieved, type PageCopy, type PageQuery } from '../../replication/page-copy.ts'
import type { ReplicaStore } from '../../replication/replica-store.ts'
import type { LaterCopy, LaterStore } from '../../storage/later/later-store.ts'
import type { Store } from '../../storage/store.ts'

/** Gives what was fetched for reading later as copies of the live web. They need no lease, and go to no peer. */
export class LaterCopies {
  constructor(
    private readonly later: LaterStore,
    private readonly store: Store,
    private readonly replicas: ReplicaStore,
    private readonly trust: Trust,
  ) {}

  /** The last copy of an address, or its copy at one snapshot. It comes with its outlines. */
  find(query: PageQuery, snapshot?: SnapshotId): PageCopy | undefined {
    return this.replicas.attempt(() => {
      const kept = snapshot
        ? this.later.copiesWith(snapshot).find((each) => keyOf(each) === keyOf(query))
        : this.later.copyAt(query.url, query.variant)
      const copy = kept && this.open(kept, 'outlines')
      return copy && isBelieved(copy.record, query) ? copy : undefined
    })
  }

  /** Undefined if the disk has damaged it, or if the peer that fetched it was removed. */
  open({ snapshot, text, signature }: LaterCopy, only?: 'outlines'): PageCopy | undefined {
    const ids = this.store.rowIds(snapshot, only)
    const rows = ids.flatMap((id) => {
      const body = this.store.row(id)
      return body ? [{ id, body }] : []
    })
    if (rows.length < ids.length) return undefined
    try {
      const [record, contents] = [verifyRecord({ text, signature }), contentsOf({ id: snapshot, rows })]
      if (this.trust.refuses(record.signer)) return undefined
      return { record, rows, contents, source: 'store', stale: false, shared: true }
    } catch {
      return undefined
    }
  }

  /** For a page that its origin has retired. */
  forget(url: PageUrl): void {
    this.replicas.attempt(() => this.later.removeWhere((each) => each === url))
  }
}
