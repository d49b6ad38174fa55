import { keyOf, type PageRecord } from '../model/record.ts'
import type { Contents } from '../model/snapshot/contents.ts'
import { ancestorsOf, type BlockId } from '../model/snapshot/ids.ts'
import { COPIES, closest, pointOfKey } from '../p2p/routing/distance.ts'
import type { Memory } from '../retrieval/memory.ts'
import { type Found, frontOf } from './found.ts'
import type { Duty, Holdings } from './holdings.ts'
import type { Delivery, Outbox } from './outbox.ts'
import type { Member, Owners } from './owners.ts'
import type { Repair } from './repair.ts'

export interface PlacementParts {
  holdings: Holdings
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
  async publish({ record, rows, contents }: Pick<Found, 'record' | 'rows' | 'contents'>): Promise<void> {
    const { holdings, memory, owners, outbox } = this.#parts
    const isKept = holdings.attempt(() => holdings.keep(this.#duty(record, true), rows, owners.self.id))
    if (isKept === undefined && record.snapshot !== null) memory.keepWhole(record.snapshot, rows)
    await this.#send(record, contents, (peer, { ownsRecord, ids }) =>
      outbox.put(
        peer,
        this.#duty(record, ownsRecord),
        rows.filter(({ id }) => ids.has(id)),
      ),
    )
  }

  /** Keeps a record whose snapshot is in the network already, and offers it to the record's owners. */
  async confirm({ record, rows, contents }: Found): Promise<void> {
    const { holdings, owners, outbox } = this.#parts
    const duty = this.#duty(record, true)
    this.noteRead({ record, contents })
    holdings.attempt(() => holdings.keep(duty, rows, owners.self.id))
    const others = owners.of(keyOf(record)).filter((peer) => peer !== owners.self.id)
    await Promise.all(others.map((peer) => outbox.offer(peer, duty, frontOf(contents))))
  }

  /** Only some of a page's owners see its reads, so they renew it for the rest. */
  noteRead({ record, contents }: Pick<Found, 'record' | 'contents'>): void {
    const { holdings, outbox } = this.#parts
    if (record.snapshot === null || !holdings.noteRead(record.snapshot)) return
    void this.#send(record, contents, (peer, { ownsRecord, ids }) =>
      outbox.offer(peer, this.#duty(record, ownsRecord), [...ids]),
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

  #duty(record: PageRecord, ownsRecord: boolean): Duty {
    return { record, ownsRecord, leaseMs: this.#parts.holdings.leaseMs }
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
