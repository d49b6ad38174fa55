import { type BlockId, childId, snapshotOf } from '../../model/snapshot/ids.ts'
import { decodeOutline } from '../../model/snapshot/outline.ts'
import type { Origins } from '../../origin/origins.ts'
import type { Network } from '../../p2p/network.ts'
import type { Priority, ReplyToSend, RequestOf } from '../../p2p/rpc/operation.ts'
import { BATCH_BYTES, BATCH_UNPACKED_BYTES } from '../../replication/messages.ts'
import type { Store } from '../../storage/store.ts'
import type { Collection } from '../collection.ts'
import type { Collections } from '../collections.ts'
import {
  bodiesOp,
  catalogueNewsOp,
  catalogueOp,
  MAX_EXTRA_BODIES,
  MAX_OFFERED,
  markOf,
  rootsOp,
  type SentBody,
} from './messages.ts'

/** Of what a reader is sent unasked, packed: a second at 256 kbit/s. */
const EXTRA_BYTES = 32_000

/** A holder's side: tells peers which collections it has, and gives their bodies and no others. */
export class Offers {
  /** By mark. */
  #offered = new Map<string, Collection>()

  constructor(
    private readonly collections: Collections,
    private readonly network: Network,
    private readonly store: Store,
    private readonly origins: Origins,
  ) {
    const { rpc, trust } = network
    rpc.handle(catalogueOp, () => [...this.#offered.keys()])
    rpc.handle(rootsOp, (marks) => marks.flatMap((mark) => this.#offered.get(mark)?.root.signed ?? []))
    rpc.handle(bodiesOp, (request, { priority }) => this.#bodies(request, priority))
    collections.onChange(() => this.#review())
    trust.membership.on('added', () => this.#review())
    this.#review()
  }

  #review(): void {
    const { localPeer, peerTable, rpc, trust } = this.network
    const before = this.#offered
    const held = this.collections
      .held()
      .filter(({ root }) => !trust.isRemoved(root.publisher) && !this.origins.denies(root.start))
    this.#offered = new Map(held.slice(0, MAX_OFFERED).map((one) => [markOf(one.root), one]))
    if ([...before.keys()].join() === [...this.#offered.keys()].join()) return
    // A new profile costs a list of neighbours from every peer, so it only says whether there is anything to ask for.
    if (before.size === 0 || this.#offered.size === 0) localPeer.update({ offers: this.#offered.size > 0 })
    else for (const id of peerTable.live.keys()) rpc.request(id, catalogueNewsOp, null).catch(() => {})
  }

  #bodies(
    { collection: id, ids, toward }: RequestOf<typeof bodiesOp>,
    priority: Priority,
  ): ReplyToSend<typeof bodiesOp> {
    const collection = [...this.#offered.values()].find((one) => one.id === id)
    const isListed = (row: BlockId): boolean =>
      collection !== undefined && this.store.pins.has(collection.holder, snapshotOf(row))
    // A reader waits for all that it asked, so more round trips would only delay it.
    const maxBytes = priority === 'reader' ? BATCH_UNPACKED_BYTES : BATCH_BYTES
    const bodies: (SentBody | null)[] = []
    let [bytes, unpacked] = [0, 0]
    for (const row of ids) {
      if (bytes >= maxBytes || unpacked >= BATCH_UNPACKED_BYTES) break
      const found = isListed(row) ? this.store.bodies.ofRow(row) : undefined
      bodies.push(found ? { encoding: found.packed.encoding, bytes: found.packed.bytes } : null)
      bytes += found?.packed.bytes.length ?? 0
      unpacked += found?.body.length ?? 0
    }
    const first = ids[0] as BlockId
    if (priority !== 'reader' || ids.length > 1 || !bodies[0]) return { bodies }
    if (snapshotOf(first) === collection?.root.version)
      return { bodies, extra: toward ? this.#some(this.#wayDown(first, toward)) : [] }
    return { bodies, extra: first === snapshotOf(first) ? this.#some(this.#opening(first)) : [] }
  }

  #some(ids: Iterable<BlockId>): SentBody[] {
    const extra: SentBody[] = []
    let bytes = 0
    for (const id of ids) {
      const packed = this.store.bodies.ofRow(id)?.packed
      bytes += packed?.bytes.length ?? 0
      if (!packed || bytes > EXTRA_BYTES || extra.length === MAX_EXTRA_BODIES) break
      extra.push({ encoding: packed.encoding, bytes: packed.bytes })
    }
    return extra
  }

  /** The parts of the listing below `from`, down to the leaf for a hash. */
  *#wayDown(from: BlockId, hash: string): Generator<BlockId> {
    let [at, bits] = [snapshotOf(from) as BlockId, '']
    for (;;) {
      const children = this.#outline(at)?.children ?? []
      const index = children.findIndex(({ label }) => hash.startsWith(bits + label))
      const child = children[index]
      if (child === undefined) return
      at = childId(at, index)
      bits += child.label
      if (at.startsWith(`${from}.`)) yield at
      if (!child.outline) return
    }
  }

  /** What a page's first screen needs: the outlines below its root, and its first block. */
  *#opening(root: BlockId): Generator<BlockId> {
    const outlines = [root]
    let firstBlock = this.#outline(root)?.head?.kind === 'page' ? childId(root, 0) : undefined
    for (const id of outlines) {
      if (id !== root) yield id
      if (id === firstBlock) firstBlock = childId(id, 0)
      for (const [index, child] of (this.#outline(id)?.children ?? []).entries())
        if (child.outline) outlines.push(childId(id, index))
    }
    if (firstBlock) yield firstBlock
  }

  #outline(id: BlockId): ReturnType<typeof decodeOutline> | undefined {
    const body = this.store.bodies.ofRow(id)?.body
    return body && decodeOutline(body, id === snapshotOf(id))
  }
}
