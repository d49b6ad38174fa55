import { keyOf, type PageRecord } from '../model/record.ts'
import type { Contents } from '../model/snapshot/contents.ts'
import { ancestorsOf, type BlockId } from '../model/snapshot/ids.ts'
import { COPIES, closest, pointOfKey } from '../p2p/routing/distance.ts'
import type { Memory } from '../retrieval/memory.ts'
import type { Delivery, Outbox } from './outbox.ts'
import type { Member, Owners } from './owners.ts'
import { frontOf, type PageCopy } from './page-copy.ts'
import type { Repair } from './repair.ts'
import type { Assignment, ReplicaStore } from './replica-store.ts'

export interface PlacementParts {
  replicas: ReplicaStore
  memory: Memory
  owners: Owners
  outbox: Outbox
  repair: Repair
}

interface Share {
  ownsRecord: boolean
  ids: Set<BlockId>
}

/** Sends a new record and its rows to their owners, and tells them when a read has renewed the lease. */
export class Placement {
  readonly #parts: PlacementParts

  constructor(parts: PlacementParts) {
    this.#parts = parts
  }

  /** Keeps the whole snapshot here at once, and resolves when the owners have answered. */
  async publish({ record, rows, contents }: Pick<PageCopy, 'record' | 'rows' | 'contents'>): Promise<void> {
    const { replicas, memory, owners, outbox } = this.#parts
    const isKept = replicas.attempt(() => replicas.keep(this.#assignment(record, true), rows, owners.self.id))
    if (isKept === undefined && record.snapshot !== null) memory.keepWhole(record.snapshot, rows)
    await this.#send(record, contents, (peer, { ownsRecord, ids }) =>
      outbox.put(
        peer,
        this.#assignment(record, ownsRecord),
        rows.filter(({ id }) => ids.has(id)),
      ),
    )
  }

  /** Keeps a record whose snapshot is in the network already, and offers it to the record's owners. */
  async confirm({ record, rows, contents }: PageCopy): Promise<void> {
    const { replicas, owners, outbox } = this.#parts
    const assignment = this.#assignment(record, true)
    this.noteRead({ record, contents })
    replicas.attempt(() => replicas.keep(assignment, rows, owners.self.id))
    const others = owners.of(keyOf(record)).filter((peer) => peer !== owners.self.id)
    await Promise.all(others.map((peer) => outbox.offer(peer, assignment, frontOf(contents))))
  }

  /** Only some of a page's owners see its reads, so they renew it for the rest. */
  noteRead({ record, contents }: Pick<PageCopy, 'record' | 'contents'>): void {
    const { replicas, outbox } = this.#parts
    if (record.snapshot === null || !replicas.noteRead(record.snapshot)) return
    void this.#send(record, contents, (peer, { ownsRecord, ids }) =>
      outbox.offer(peer, this.#assignment(record, ownsRecord), [...ids]),
    )
  }

  async #send(
    record: PageRecord,
    contents: Contents | undefined,
    deliver: (peer: string, share: Share) => Promise<Delivery>,
  ): Promise<void> {
    const { owners, repair } = this.#parts
    const shares = sharesOf(record, contents, owners.members())
    shares.delete(owners.self)
    const sends = Array.from(shares, async ([member, share]) => {
      repair.noteServed(member)
      if ((await deliver(member.id, share)) === 'failed') repair.noteFailed(member)
    })
    await Promise.all(sends)
  }

  #assignment(record: PageRecord, ownsRecord: boolean): Assignment {
    return { record, ownsRecord, leaseMs: this.#parts.replicas.leaseMs }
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
  assign(keyOf(record), frontOf(contents), true)
  for (const id of contents ? [...contents.outlines.keys(), ...contents.leaves.map(({ id }) => id)] : []) {
    assign(id, [...ancestorsOf(id), id], false)
  }
  return shares
}
