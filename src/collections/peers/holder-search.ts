import { idOf } from '../../model/collection/root.ts'
import { within } from '../../model/waiting.ts'
import type { Network } from '../../p2p/network.ts'
import { contactOf } from '../../p2p/peers/peer-table.ts'
import { type Contact, NEIGHBOURS } from '../../p2p/peers/profile.ts'
import type { RequestOf } from '../../p2p/rpc/operation.ts'
import type { Collections } from '../collections.ts'
import type { Catalogue, Offer } from './catalogue.ts'
import { holdersOp, MAX_OFFERED, markOf } from './messages.ts'

const MAX_ASKED = 40
const MAX_NAMED = 4
const MAX_DIALS = 8
/** Readers who open the catalogue again and again start one search in this time. */
const SEARCH_MS = 2 * 60_000
const WAIT_MS = 2000

/**
 * Finds holders that are one step beyond this node's connections, and connects to them. With 40 peers that have
 * 40 each, that covers a network of several hundred. It runs on demand, and stores nothing on other nodes.
 */
export class HolderSearch {
  #last: { at: number; done: Promise<void> } | undefined

  constructor(
    private readonly network: Network,
    private readonly catalogue: Catalogue,
    private readonly collections: Collections,
  ) {
    network.rpc.handle(holdersOp, (request, { peer }) => this.#answer(request, peer))
  }

  /** For holders of any collection that is not known here. */
  forAny(): Promise<void> {
    if (!this.isNeeded()) return Promise.resolve()
    const at = performance.now()
    if (!this.#last || at - this.#last.at > SEARCH_MS) this.#last = { at, done: this.#search(undefined) }
    return this.#last.done
  }

  async forName(name: string): Promise<void> {
    if (this.isNeeded()) await this.#search(name)
  }

  /** With fewer peers, a node is connected to all that there are. */
  isNeeded(): boolean {
    return this.network.peerTable.owning().length >= NEIGHBOURS
  }

  async #search(name: string | undefined): Promise<void> {
    const { peerTable, rpc, discovery, trust } = this.network
    const roots = [...this.collections.held(), ...this.catalogue.offers()].map(({ root }) => root)
    const known =
      name === undefined ? [...new Set([...new Set(roots)].map(markOf))].slice(0, MAX_OFFERED) : []
    const dialled = new Set<string>()
    const ask = async (peer: string): Promise<void> => {
      const named = (await rpc.request(peer, holdersOp, { name, known }))
        .slice(0, MAX_NAMED)
        .filter(({ id }) => !peerTable.live.has(id) && !dialled.has(id))
        .slice(0, MAX_DIALS - dialled.size)
      for (const { id } of named) dialled.add(id)
      await discovery.meet(peer, named)
    }
    const asked = peerTable
      .usable()
      .filter(({ id }) => trust.believes(id))
      .slice(0, MAX_ASKED)
    // A dial takes some eight round trips.
    await Promise.allSettled(asked.map(({ id }) => within(WAIT_MS + 10 * peerTable.expectedMs(id), ask(id))))
    await this.catalogue.settled()
  }

  /** One holder of each collection: of its newest version, and the publisher if that is one. */
  #answer({ name, known }: RequestOf<typeof holdersOp>, asker: string): Contact[] {
    const { live } = this.network.peerTable
    const isPublisher = ({ root, holder }: Offer): number => Number(root.publisher === holder)
    const offers = this.catalogue
      .listed()
      .filter(({ root }) => name === undefined || root.name === name)
      .filter(({ holder }) => holder !== asker && live.get(holder)?.profile.owns)
      .sort((a, b) => a.root.sequence - b.root.sequence || isPublisher(a) - isPublisher(b))
    const best = new Map(offers.map((offer) => [idOf(offer.root), offer]))
    const skipped = new Set(known)
    const holders = [...best.values()].filter(({ root }) => !skipped.has(markOf(root)))
    return [...new Set(holders.flatMap(({ holder }) => live.get(holder) ?? []))]
      .slice(0, MAX_NAMED)
      .map(contactOf)
  }
}
