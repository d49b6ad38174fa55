import { EventEmitter } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { type CollectionRoot, idOf } from '../../model/collection/root.ts'
import { W2mError } from '../../model/errors.ts'
import { within } from '../../model/waiting.ts'
import type { Network } from '../../p2p/network.ts'
import type { Peer } from '../../p2p/peers/peer-table.ts'
import { verifyRoot } from '../signed-root.ts'
import { catalogueNewsOp, catalogueOp, MAX_BATCH_ROOTS, markOf, rootsOp } from './messages.ts'

/** A usual root has 500 characters. The pause after reading a peer's list bounds what its news can cost. */
const ALLOWED = { known: { chars: 1_000_000, pauseMs: 200 }, stranger: { chars: 50_000, pauseMs: 10_000 } }
const RETRY = { firstMs: 2000, lastMs: 30 * 60_000 }
/** For lists that are on their way, beside the link's own time. */
const WAIT_MS = 1500
const BACKGROUND = { priority: 'background' } as const

export interface Offer {
  root: CollectionRoot
  /** A connected peer that has this version whole. */
  holder: string
}

/** What one peer offers, by mark. */
interface Shelf {
  roots: Map<string, CollectionRoot>
  isOutdated: boolean
  isWatched: boolean
  reading?: Promise<void> | undefined
}

/** What connected peers offer. A list is read on meeting and when its peer says that it changed, so nothing recurs. */
export class Catalogue extends EventEmitter<{ change: [] }> {
  readonly #shelves = new Map<Peer, Shelf>()
  #offers: Offer[] | undefined

  constructor(private readonly network: Network) {
    super()
    this.setMaxListeners(0)
    const { peerTable, rpc, trust } = network
    peerTable.on('hello', (peer) => {
      if (!peer.profile.offers) this.#forget(peer)
      else if (!this.#shelves.has(peer)) this.#outdate(peer)
    })
    peerTable.on('lost', (peer) => this.#forget(peer))
    trust.membership.on('added', () => this.#changed())
    rpc.handle(catalogueNewsOp, (_, caller) => {
      const peer = peerTable.live.get(caller.peer)
      if (peer?.profile.offers) this.#outdate(peer)
      return null
    })
  }

  /**
   * The versions that may be taken: those of a believed publisher, and those that a known peer's operator chose to
   * hold, such as a file from another network. Never those of a removed member.
   */
  offers(): Offer[] {
    const { trust, peerTable } = this.network
    this.#offers ??= [...this.#shelves]
      .filter(([peer]) => peerTable.live.get(peer.id) === peer)
      .flatMap(([{ id }, { roots }]) => Array.from(roots.values(), (root) => ({ root, holder: id })))
      .filter(({ root: { publisher }, holder }) =>
        trust.believes(publisher) ? true : trust.knows(holder) && !trust.isRemoved(publisher),
      )
    return this.#offers
  }

  /** Those that readers are shown. `--trust any` is not enough: any stranger could then write on the home page. */
  listed(): Offer[] {
    const { trust } = this.network
    return this.offers().filter(({ root, holder }) => trust.knows(root.publisher) || trust.knows(holder))
  }

  /** The offers of one collection by peers that are not avoided: the newest first, and of those the nearest. */
  offersOf(id: string): Offer[] {
    const { peerTable, scores } = this.network
    const delayOf = ({ holder }: Offer): number =>
      peerTable.isQuiet(holder) ? Number.MAX_SAFE_INTEGER : peerTable.expectedMs(holder, 16_000)
    return this.offers()
      .filter(({ root, holder }) => idOf(root) === id && !scores.avoids(holder))
      .sort((a, b) => b.root.sequence - a.root.sequence || delayOf(a) - delayOf(b))
  }

  /** Who may have a version's bodies. Holders of other versions come last, and have most of them. */
  holdersOf(root: CollectionRoot): string[] {
    const isOther = (offer: Offer): number => Number(offer.root.version !== root.version)
    const offers = this.offersOf(idOf(root)).sort((a, b) => isOther(a) - isOther(b))
    return [...new Set(offers.map(({ holder }) => holder))]
  }

  /** Waits a short while for the lists that are being read, or that have changed. */
  async settled(): Promise<void> {
    const { peerTable, trust } = this.network
    const waits = [...this.#shelves].map(([peer, shelf]) => {
      const isDue = shelf.isOutdated && trust.knows(peer.id) && !peerTable.isQuiet(peer.id)
      const reading = isDue ? this.#read(peer, shelf) : shelf.reading
      return reading && within(WAIT_MS + 3 * peerTable.expectedMs(peer.id, 4000), reading)
    })
    await Promise.allSettled(waits)
  }

  /** Reads every list again, for an operator who wants to be sure. */
  async askAgain(): Promise<void> {
    const ask = async (peer: Peer, shelf: Shelf): Promise<void> => {
      await shelf.reading
      await this.#read(peer, shelf)
    }
    const limitOf = ({ id }: Peer): number => 4 * (WAIT_MS + this.network.peerTable.expectedMs(id, 4000))
    await Promise.allSettled(
      [...this.#shelves].map(([peer, shelf]) => within(limitOf(peer), ask(peer, shelf))),
    )
  }

  #outdate(peer: Peer): void {
    const shelf = this.#shelves.get(peer) ?? { roots: new Map(), isOutdated: true, isWatched: false }
    // A peer that restarts before its loss was noticed is a new object.
    for (const old of this.#shelves.keys()) if (old !== peer && old.id === peer.id) this.#forget(old)
    this.#shelves.set(peer, shelf)
    shelf.isOutdated = true
    if (!shelf.isWatched) void this.#watch(peer, shelf)
  }

  async #watch(peer: Peer, shelf: Shelf): Promise<void> {
    shelf.isWatched = true
    const isLive = (): boolean =>
      this.#shelves.get(peer) === shelf && this.network.peerTable.live.get(peer.id) === peer
    for (let retryMs = RETRY.firstMs; shelf.isOutdated && isLive(); ) {
      let { pauseMs } = this.#allowed(peer)
      try {
        await this.#read(peer, shelf)
      } catch {
        pauseMs += retryMs
        retryMs = Math.min(2 * retryMs, RETRY.lastMs)
      }
      await sleep(pauseMs, undefined, { ref: false })
    }
    shelf.isWatched = false
  }

  #read(peer: Peer, shelf: Shelf): Promise<void> {
    if (shelf.reading) return shelf.reading
    shelf.isOutdated = false
    shelf.reading = this.#rootsOf(peer)
      .then(
        (roots) => {
          shelf.roots = roots
          this.#changed()
        },
        (error) => {
          shelf.isOutdated = true
          this.network.scores.blame(peer.id, error)
          throw error
        },
      )
      .finally(() => (shelf.reading = undefined))
    return shelf.reading
  }

  async #rootsOf(peer: Peer): Promise<Map<string, CollectionRoot>> {
    const { rpc, scores } = this.network
    // The reply to the peer's hello must leave first.
    await sleep(0)
    if (scores.avoids(peer.id)) throw new W2mError('declined', 'the peer is avoided')
    const marks = new Set(await rpc.request(peer.id, catalogueOp, null, BACKGROUND))
    const roots = new Map<string, CollectionRoot>()
    let charsLeft = this.#allowed(peer).chars
    const take = (mark: string, root: CollectionRoot): void => {
      charsLeft -= root.signed.text.length
      if (marks.delete(mark) && charsLeft >= 0) roots.set(mark, root)
    }
    for (const shelf of this.#shelves.values())
      for (const [mark, root] of shelf.roots) if (marks.has(mark)) take(mark, root)
    const unknown = [...marks]
    while (unknown.length > 0 && charsLeft > 0) {
      for (const signed of await rpc.request(
        peer.id,
        rootsOp,
        unknown.splice(0, MAX_BATCH_ROOTS),
        BACKGROUND,
      ))
        take(
          markOf({ signed }),
          verifyRoot({ text: signed.text, signature: Uint8Array.from(signed.signature) }),
        )
    }
    return roots
  }

  #allowed({ id }: Peer): { chars: number; pauseMs: number } {
    return this.network.trust.knows(id) ? ALLOWED.known : ALLOWED.stranger
  }

  #forget(peer: Peer): void {
    if (this.#shelves.delete(peer)) this.#changed()
  }

  #changed(): void {
    this.#offers = undefined
    this.emit('change')
  }
}
