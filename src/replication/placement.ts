import { LRUCache } from 'lru-cache'
import { keyOf, type PageRecord } from '../model/record.ts'
import type { Contents } from '../model/snapshot/contents.ts'
import { ancestorsOf, type BlockId } from '../model/snapshot/ids.ts'
import { COPIES, closest, pointOfKey } from '../p2p/routing/distance.ts'
import type { Rpc } from '../p2p/rpc/rpc.ts'
import type { MemoryCache } from '../storage/memory-cache.ts'
import { BATCH_BYTES, BATCH_UNPACKED_BYTES, type Bundle, renewOp } from './messages.ts'
import { BACKGROUND, type Delivery, type Outbox } from './outbox.ts'
import type { Member, Owners } from './owners.ts'
import { type PackedRow, packRow } from './packed-rows.ts'
import { firstScreenOf, type PageCopy } from './page-copy.ts'
import type { Repair } from './repair.ts'
import type { Assignment, ReplicaStore, Terms } from './replica-store.ts'

/** What one member is to hold of a snapshot: the rows that it owns, and those that it needs beside them. */
interface Share {
  ownsRecord: boolean
  rows: Map<BlockId, 'owned' | 'spare'>
}

type Copy = Pick<PageCopy, 'record' | 'rows' | 'contents'>

/** Sends a new record and its rows to their owners, and tells them when a read has renewed the lease. */
export class Placement {
  /** Peers that are waiting for a page, and get part of it in their reply. */
  readonly #readers = new LRUCache<string, true>({ max: 1000, ttl: 120_000 })

  constructor(
    private readonly rpc: Rpc,
    private readonly replicas: ReplicaStore,
    private readonly memory: MemoryCache,
    private readonly owners: Owners,
    private readonly outbox: Outbox,
    private readonly repair: Repair,
  ) {}

  noteReader(peer: string, key: string): void {
    this.#readers.set(`${peer} ${key}`, true)
  }

  /**
   * Keeps the whole snapshot here at once, and resolves when the owners have answered. Bodies that no one can have
   * yet go along. An owner asks for the others if it lacks them: those of a menu, or of a page that `isChanged`.
   */
  async place({ record, rows, contents }: Copy, isChanged = false): Promise<void> {
    const fresh = isChanged ? new Map() : this.#newRows(rows, contents)
    const owed = new Set(rows.map(({ id }) => id))
    if (this.keepHere({ record, rows }, { owed }) === undefined && record.snapshot !== null)
      this.memory.keepWhole(record.snapshot, rows)
    await this.#send(record, contents, [...owed], (peer, share) => {
      const isReader = this.#readers.has(`${peer} ${keyOf(record)}`)
      const sent = rowsOf(share, isReader ? new Map() : fresh)
      return this.outbox.put(peer, this.#assignment(record, share.ownsRecord), sent)
    })
  }

  /** Keeps a record whose snapshot is in the network already, and offers it to the record's owners. */
  async confirm({ record, rows, contents }: PageCopy): Promise<void> {
    this.noteRead({ record, contents })
    this.keepHere({ record, rows }, { owed: new Set() })
    await this.#send(record, contents, [], (peer, share) =>
      this.outbox.put(peer, this.#assignment(record, true), rowsOf(share, new Map())),
    )
  }

  /** Stores a copy on this node. Undefined if the store could not take it. */
  keepHere({ record, rows }: Pick<PageCopy, 'record' | 'rows'>, terms?: Terms): boolean | undefined {
    return this.replicas.attempt(() =>
      this.replicas.keep(this.#assignment(record, true), rows, this.owners.self.id, terms),
    )
  }

  /** Only some of a page's owners see its reads, so they renew it for the rest. */
  noteRead({ record, contents }: Pick<PageCopy, 'record' | 'contents'>): void {
    const { snapshot } = record
    if (snapshot === null || !this.replicas.noteRead(snapshot)) return
    const ids = contents ? [...contents.outlines.keys(), ...contents.leaves.map(({ id }) => id)] : []
    for (const member of sharesOf(record, contents, ids, this.owners.members()).keys()) {
      // One that misses it lets the lease run out, and repair then finds the difference.
      if (member !== this.owners.self)
        this.rpc.request(member.id, renewOp, snapshot, BACKGROUND).catch(() => {})
    }
  }

  /** Sends each owner its share. What has then reached all its owners is no longer owed by this node. */
  async #send(
    record: PageRecord,
    contents: Contents | undefined,
    ids: BlockId[],
    deliver: (peer: string, share: Share) => Promise<Delivery>,
  ): Promise<void> {
    const shares = sharesOf(record, contents, ids, this.owners.members())
    shares.delete(this.owners.self)
    if (shares.size === 0) return
    const sends = Array.from(shares, async ([member, share]) => {
      if ((await deliver(member.id, share)) !== 'failed') return
      shares.delete(member)
      this.repair.noteFailed(member)
    })
    await Promise.all(sends)

    // The owners may have changed meanwhile.
    const members = this.owners.members()
    const isWithOwners = (key: string, has: (share: Share | undefined) => boolean | undefined): boolean =>
      closest(pointOfKey(key), members, COPIES).every((owner) => has(shares.get(owner)))
    const placed = new Set(ids.filter((id) => isWithOwners(id, (share) => share?.rows.has(id))))
    const isFiled = isWithOwners(keyOf(record), (share) => share?.ownsRecord)
    this.replicas.attempt(() => this.replicas.keys.settle([...placed, ...(isFiled ? [record] : [])]))
    this.repair.noteOwed([...ids.filter((id) => !placed.has(id)), ...(isFiled ? [] : [keyOf(record)])])
  }

  /** The rows whose bodies this node has never held, packed once for the store and for all owners. */
  #newRows(rows: PackedRow[], contents: Contents | undefined): Map<BlockId, PackedRow> {
    const entries = [...(contents?.outlines.values() ?? [])].flatMap(({ entries }) => entries)
    const digests = new Map(entries.map(({ id, digest }) => [id, digest]))
    const fresh = rows.filter(({ id }) => !this.replicas.hasBody(digests.get(id) ?? id))
    for (const row of fresh) packRow(row)
    return new Map(fresh.map((row) => [row.id, row]))
  }

  #assignment(record: PageRecord, ownsRecord: boolean): Assignment {
    return { record, ownsRecord, leaseMs: this.replicas.leaseMs }
  }
}

/** With as many of the `fresh` bodies as one message takes. */
function rowsOf(share: Share, fresh: Map<BlockId, PackedRow>): Bundle['rows'] {
  let [bytes, unpacked] = [0, 0]
  return Array.from(share.rows, ([id, duty]) => {
    const row = fresh.get(id)
    const sent = row && packRow(row)
    bytes += sent?.body.length ?? 0
    unpacked += row?.body.length ?? 0
    const fits = bytes <= BATCH_BYTES && unpacked <= BATCH_UNPACKED_BYTES / 10
    return { id, ...(fits && sent), spare: duty === 'spare' || undefined }
  })
}

function sharesOf(
  record: PageRecord,
  contents: Contents | undefined,
  ids: BlockId[],
  members: Member[],
): Map<Member, Share> {
  const shares = new Map<Member, Share>()
  const ownersOf = (key: string, spare: BlockId[]): Share[] =>
    closest(pointOfKey(key), members, COPIES).map((owner) => {
      const share: Share = shares.get(owner) ?? { ownsRecord: false, rows: new Map() }
      for (const id of spare) if (!share.rows.has(id)) share.rows.set(id, 'spare')
      shares.set(owner, share)
      return share
    })
  for (const share of ownersOf(keyOf(record), firstScreenOf(contents))) share.ownsRecord = true
  for (const id of ids) for (const share of ownersOf(id, ancestorsOf(id))) share.rows.set(id, 'owned')
  return shares
}
