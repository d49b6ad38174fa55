import { keyOf, type PageRecord } from '../model/record.ts'
import type { Contents } from '../model/snapshot/contents.ts'
import { ancestorsOf, type BlockId } from '../model/snapshot/ids.ts'
import { COPIES, closest, pointOfKey } from '../p2p/routing/distance.ts'
import type { MemoryCache } from '../storage/memory-cache.ts'
import type { Delivery, Outbox } from './outbox.ts'
import type { Member, Owners } from './owners.ts'
import { firstScreenOf, type PageCopy } from './page-copy.ts'
import type { Repair } from './repair.ts'
import type { Assignment, ReplicaStore } from './replica-store.ts'

interface Share {
  ownsRecord: boolean
  ids: Set<BlockId>
}

/** Sends a new record and its rows to their owners, and tells them when a read has renewed the lease. */
export class Placement {
  constructor(
    private readonly replicas: ReplicaStore,
    private readonly memory: MemoryCache,
    private readonly owners: Owners,
    private readonly outbox: Outbox,
    private readonly repair: Repair,
  ) {}

  /** Keeps the whole snapshot here at once, and resolves when the owners have answered. */
  async place({ record, rows, contents }: Pick<PageCopy, 'record' | 'rows' | 'contents'>): Promise<void> {
    if (this.keepHere({ record, rows }) === undefined && record.snapshot !== null)
      this.memory.keepWhole(record.snapshot, rows)
    await this.#send(record, contents, (peer, { ownsRecord, ids }) =>
      this.outbox.put(
        peer,
        this.#assignment(record, ownsRecord),
        rows.filter(({ id }) => ids.has(id)),
      ),
    )
  }

  /** Keeps a record whose snapshot is in the network already, and offers it to the record's owners. */
  async confirm({ record, rows, contents }: PageCopy): Promise<void> {
    const assignment = this.#assignment(record, true)
    this.noteRead({ record, contents })
    this.keepHere({ record, rows })
    const others = this.owners.of(keyOf(record)).filter((peer) => peer !== this.owners.self.id)
    await Promise.all(others.map((peer) => this.outbox.offer(peer, assignment, firstScreenOf(contents))))
  }

  /** Stores a copy on this node. Undefined if the store could not take it. */
  keepHere({ record, rows }: Pick<PageCopy, 'record' | 'rows'>): boolean | undefined {
    return this.replicas.attempt(() =>
      this.replicas.keep(this.#assignment(record, true), rows, this.owners.self.id),
    )
  }

  /** Only some of a page's owners see its reads, so they renew it for the rest. */
  noteRead({ record, contents }: Pick<PageCopy, 'record' | 'contents'>): void {
    if (record.snapshot === null || !this.replicas.noteRead(record.snapshot)) return
    void this.#send(record, contents, (peer, { ownsRecord, ids }) =>
      this.outbox.offer(peer, this.#assignment(record, ownsRecord), [...ids]),
    )
  }

  async #send(
    record: PageRecord,
    contents: Contents | undefined,
    deliver: (peer: string, share: Share) => Promise<Delivery>,
  ): Promise<void> {
    const shares = sharesOf(record, contents, this.owners.members())
    shares.delete(this.owners.self)
    const sends = Array.from(shares, async ([member, share]) => {
      this.repair.noteServed(member)
      if ((await deliver(member.id, share)) === 'failed') this.repair.noteFailed(member)
    })
    await Promise.all(sends)
  }

  #assignment(record: PageRecord, ownsRecord: boolean): Assignment {
    return { record, ownsRecord, leaseMs: this.replicas.leaseMs }
  }
}

/** What each member is to hold of a snapshot. */
function sharesOf(record: PageRecord, contents: Contents | undefined, members: Member[]): Map<Member, Share> {
  const shares = new Map<Member, Share>()
  const assign = (key: string, ids: BlockId[], ownsRecord: boolean): void => {
    for (const owner of closest(pointOfKey(key), members, COPIES)) {
      const share = shares.get(owner) ?? { ownsRecord, ids: new Set() }
      for (const id of ids) share.ids.add(id)
      shares.set(owner, share)
    }
  }
  assign(keyOf(record), firstScreenOf(contents), true)
  for (const id of contents ? [...contents.outlines.keys(), ...contents.leaves.map(({ id }) => id)] : []) {
    assign(id, [...ancestorsOf(id), id], false)
  }
  return shares
}
