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
const JOIN_MS = 40_000
const BACKGROUND = { priority: 'background' } as const

export interface Offer {
  root: CollectionRoot
  /** A connected peer that has this version whole. */
  holder: string
}

/** What one peer offers, by mark. */
interface PeerList {
  roots: Map<string, CollectionRoot>
  isOutdated: boolean
  isWatched: boolean
  reading?: Promise<void> | undefined
}

/** What connected peers offer. A list is read on meeting and when its peer says that it changed, so nothing recurs. */
export class Catalogue extends EventEmitter<{ change: [] }> {
  /** Resolves when the node has met its neighbours, or found none. */
  joined: Promise<void> = Promise.resolve()
  readonly #lists = new Map<Peer, PeerList>()
  #offers: Offer[] | undefined

  constructor(private readonly network: Network) {
    super()
    this.setMaxListeners(0)
    const { peerTable, rpc, trust } = network
    peerTable.on('hello', (peer) => {
      if (!peer.profile.offers) this.#forget(peer)
      else if (!this.#lists.has(peer)) this.#outdate(peer)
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
    this.#offers ??= [...this.#lists]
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
    const waits = [...this.#lists].map(([peer, list]) => {
      const isDue = list.isOutdated && trust.knows(peer.id) && !peerTable.isQuiet(peer.id)
      const reading = isDue ? this.#read(peer, list) : list.reading
      return reading && within(WAIT_MS + 3 * peerTable.expectedMs(peer.id, 4000), reading)
    })
    await Promise.allSettled(waits)
  }

  /** Reads every list again, for an operator who wants to be sure. */
  async askAgain(): Promise<void> {
    const { peerTable, rpc } = this.network
    // A command's own node has only just started, and on a slow link is still meeting its peers.
    await within(JOIN_MS, this.joined)
    const ask = async (peer: Peer): Promise<void> => {
      // A profile that tells of its first collection may be on the way. It comes before this reply.
      if (!this.#lists.has(peer)) await rpc.request(peer.id, catalogueOp, null)
      const list = this.#lists.get(peer)
      await list?.reading
      if (list) await this.#read(peer, list)
    }
    const limitOf = ({ id }: Peer): number => 4 * (WAIT_MS + peerTable.expectedMs(id, 4000))
    await Promise.allSettled(peerTable.usable().map((peer) => within(limitOf(peer), ask(peer))))
  }

  #outdate(peer: Peer): void {
    const list = this.#lists.get(peer) ?? { roots: new Map(), isOutdated: true, isWatched: false }
    // A peer that restarts before its loss was noticed is a new object.
    for (const old of this.#lists.keys()) if (old !== peer && old.id === peer.id) this.#forget(old)
    this.#lists.set(peer, list)
    list.isOutdated = true
    if (!list.isWatched) void this.#watch(peer, list)
  }

  async #watch(peer: Peer, list: PeerList): Promise<void> {
    list.isWatched = true
    const isLive = (): boolean =>
      this.#lists.get(peer) === list && this.network.peerTable.live.get(peer.id) === peer
    for (let retryMs = RETRY.firstMs; list.isOutdated && isLive(); ) {
      let { pauseMs } = this.#allowed(peer)
      try {
        await this.#read(peer, list)
      } catch {
        pauseMs += retryMs
        retryMs = Math.min(2 * retryMs, RETRY.lastMs)
      }
      await sleep(pauseMs, undefined, { ref: false })
    }
    list.isWatched = false
  }

  #read(peer: Peer, list: PeerList): Promise<void> {
    if (list.reading) return list.reading
    list.isOutdated = false
    list.reading = this.#rootsOf(peer)
      .then(
        (roots) => {
          list.roots = roots
          this.#changed()
        },
        (error) => {
          list.isOutdated = true
          this.network.scores.blame(peer.id, error)
          throw error
        },
      )
      .finally(() => (list.reading = undefined))
    return list.reading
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
    for (const list of this.#lists.values())
      for (const [mark, root] of list.roots) if (marks.has(mark)) take(mark, root)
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
    if (this.#lists.delete(peer)) this.#changed()
  }

  #changed(): void {
    this.#offers = undefined
    this.emit('change')
  }
}
