import { LRUCache } from 'lru-cache'
import type { Meter } from '../../usage/meter.ts'
import { closest, compareDistance, type Point } from '../routing/distance.ts'
import { SilenceError } from '../rpc/channel.ts'
import { MAX_SUSPECTS, ping, suspect } from '../rpc/link-operations.ts'
import type { Rpc } from '../rpc/rpc.ts'
import type { LocalPeer } from './local-peer.ts'
import type { PeerClocks } from './peer-clocks.ts'
import { channelOf, type Peer, type PeerTable } from './peer-table.ts'

/** The next peer on the ring is pinged after 10 s while the node is in use, and after 2 minutes once it is long idle. */
const WATCH_SWEEPS = { least: 2, most: 24, perIdleSweep: 1 / 2 }

/** Any other after 4.5 minutes, before routers forget the connection. With many peers, up to 20 minutes. */
const KEEP_ALIVE_SWEEPS = { least: 54, most: 240, perPeer: 10 }

/** A node that was told of a silent peer tells so many of that peer's neighbours, whom the first may not know. */
const PASS_ON_TO = 4
const SUSPECTED_MS = 30_000
const GATHER_MS = 200

const ZERO: Point = [0, 0, 0]

/**
 * Finds peers that are frozen or cut off, at a cost that does not grow with their number. As in SWIM, each node
 * watches one other, and tells the rest when a peer falls silent. They then see for themselves.
 */
export class Liveness {
  readonly #greeted = new WeakSet<Peer>()
  readonly #pinging = new WeakSet<Peer>()
  readonly #suspected = new LRUCache<string, true>({ max: 1000, ttl: SUSPECTED_MS })
  readonly #untold: string[] = []

  constructor(
    private readonly localPeer: LocalPeer,
    private readonly peers: PeerTable,
    rpc: Rpc,
    private readonly clocks: PeerClocks,
    meter: Meter,
  ) {
    rpc.handle(suspect, (ids) => {
      for (const id of ids) this.#check(id)
      return null
    })
    peers.on('hello', (peer) => {
      // Its reply tells the peer's time, and measures the link.
      if (!this.#greeted.has(peer)) setImmediate(() => void this.#ping(peer))
      this.#greeted.add(peer)
    })
    peers.on('lost', (peer, cause) => {
      const wasSuspected = this.#suspected.delete(peer.id)
      if (!(cause instanceof SilenceError)) return
      meter.counter('peers_fallen_silent', 'Peers given up after a silence').add()
      if (wasSuspected) this.#tell(closest(peer.point, peers.live.values(), PASS_ON_TO), [peer.id])
      else if (this.#untold.push(peer.id) === 1) setTimeout(() => this.#tellAll(), GATHER_MS).unref()
    })
  }

  sweep(): void {
    const all = [...this.peers.live.values()]
    const idleSweeps = Math.min(...all.map(({ sweepsUnused }) => sweepsUnused))
    const watchSweeps = clamp(idleSweeps * WATCH_SWEEPS.perIdleSweep, WATCH_SWEEPS)
    const keepAliveSweeps = clamp(all.length * KEEP_ALIVE_SWEEPS.perPeer, KEEP_ALIVE_SWEEPS)
    const watched = this.#nextOnRing()
    // Pings carry the time, so they tell the peers that our clock was set.
    const wasClockSet = this.clocks.check() !== 0
    for (const peer of all) {
      // The side that was dialled waits longer, or the two pings would often cross.
      const due = peer === watched ? watchSweeps : keepAliveSweeps + (peer.dialledByUs ? 0 : 2)
      if (++peer.sweepsSilent >= due || wasClockSet) void this.#ping(peer, wasClockSet)
    }
  }

  /** In the order of their points, so that every owner is the next of some other. */
  #nextOnRing(): Peer | undefined {
    const owning = this.peers.owning()
    const above = owning.filter(({ point }) => compareDistance(ZERO, point, this.localPeer.point) > 0)
    return closest(ZERO, above.length > 0 ? above : owning, 1)[0]
  }

  #check(id: string): void {
    const peer = this.peers.live.get(id)
    // Once in a while at most, so that no one can make this node ping without end.
    if (peer === undefined || this.#suspected.has(id)) return
    this.#suspected.set(id, true)
    void this.#ping(peer)
  }

  /** This also tries every other peer, since silence often means that our own link is down. */
  #tellAll(): void {
    this.#tell(this.peers.live.values(), this.#untold.splice(0).slice(0, MAX_SUSPECTS))
  }

  #tell(peers: Iterable<Peer>, ids: string[]): void {
    for (const peer of peers) {
      channelOf(peer)
        .request(suspect, ids)
        .catch(() => {})
    }
  }

  async #ping(peer: Peer, isNews = false): Promise<void> {
    if (this.#pinging.has(peer) && !isNews) return
    this.#pinging.add(peer)
    try {
      this.clocks.record(peer, await channelOf(peer).request(ping, this.clocks.now()))
      peer.sweepsSilent = 0
    } catch {
      // A channel that stays silent closes itself.
    }
    this.#pinging.delete(peer)
  }
}

function clamp(value: number, { least, most }: { least: number; most: number }): number {
  return Math.min(Math.max(Math.floor(value), least), most)
}
