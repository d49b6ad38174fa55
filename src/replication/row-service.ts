import { type BlockId, type SnapshotId, snapshotOf } from '../model/snapshot/ids.ts'
import type { Network } from '../p2p/network.ts'
import { type Contact, NEIGHBOURS } from '../p2p/peers/profile.ts'
import { COPIES, pointOfKey } from '../p2p/routing/distance.ts'
import type { RequestOf } from '../p2p/rpc/operation.ts'
import type { MemoryCache } from '../storage/memory-cache.ts'
import { BATCH_BYTES, BATCH_UNPACKED_BYTES, type GetReply, getOp, renewOp } from './messages.ts'
import { type PackedRow, packRow, type SentRow } from './packed-rows.ts'
import type { ReplicaStore } from './replica-store.ts'

/** A holder's side of reading: answers `get` and `renew`. */
export class RowService {
  constructor(
    private readonly network: Network,
    private readonly replicas: ReplicaStore,
    private readonly memory: MemoryCache,
  ) {
    network.rpc.handle(getOp, (request) => this.#get(request))
    network.rpc.handle(renewOp, (snapshot) => {
      replicas.noteRead(snapshot)
      return null
    })
  }

  #get({ ids, bare, repair }: RequestOf<typeof getOp>): GetReply {
    const bundles = new Map<SnapshotId, Map<BlockId, SentRow>>()
    const lacking: BlockId[] = []
    // A reader waits for all that it asked, so more round trips would only delay it.
    const maxBytes = repair ? BATCH_BYTES : BATCH_UNPACKED_BYTES
    let asked = 0
    for (
      let bytes = 0, unpacked = 0;
      asked < ids.length && bytes < maxBytes && unpacked < BATCH_UNPACKED_BYTES;
      asked++
    ) {
      const id = ids[asked] as BlockId
      const rows = bare ? this.#bareRow(id) : this.replicas.proven([id])
      if (rows.at(-1)?.id !== id) {
        lacking.push(id)
        continue
      }
      const bundle = bundles.get(snapshotOf(id)) ?? new Map<BlockId, SentRow>()
      bundles.set(snapshotOf(id), bundle)
      for (const row of rows.filter(({ id }) => !bundle.has(id))) {
        const sent = packRow(row)
        bytes += sent.body.length
        unpacked += row.body.length
        bundle.set(row.id, sent)
      }
    }
    if (!repair) for (const snapshot of bundles.keys()) this.replicas.noteRead(snapshot)
    return {
      bundles: Array.from(bundles, ([snapshot, rows]) => ({
        record: bare ? undefined : this.replicas.recordOf(snapshot)?.signed,
        rows: [...rows.values()],
      })),
      more: asked < ids.length,
      closer: repair ? [] : this.#ownersOf(lacking),
    }
  }

  #bareRow(id: BlockId): PackedRow[] {
    const stored = this.replicas.packedRow(id)
    const body = this.memory.sharedBody(id)
    return stored ? [stored] : body ? [{ id, body }] : []
  }

  #ownersOf(ids: string[]): Contact[] {
    const named = ids
      .slice(0, NEIGHBOURS)
      .flatMap((id) => this.network.peerTable.contactsNear(pointOfKey(id), COPIES))
    return [...new Map(named.map((contact) => [contact.id, contact])).values()].slice(0, NEIGHBOURS)
  }
}
