import { closest } from '../routing/distance.ts'
import type { RoutingTable } from '../routing/routing-table.ts'
import { SilenceError } from '../rpc/channel.ts'
import { ping } from '../rpc/link-operations.ts'
import type { Connections } from './connections.ts'
import type { LocalPeer } from './local-peer.ts'
import type { PeerClocks } from './peer-clocks.ts'
import { channelOf, type Peer, type PeerTable } from './peer-table.ts'
import { NEIGHBOURS } from './profile.ts'
import type { Redialler } from './redialler.ts'

export const SWEEP_MS = 5000

/** The nearest peers share our keys, so their loss must be seen soon. The rest are pinged less often. */
const WATCHED_PEERS = 8
const PING_AFTER_SWEEPS = { watched: 2, other: 12 }

/** Five minutes. */
const UNUSED_SWEEPS = 60

/** Keeps the peer table and Kademlia's table true: finds frozen peers, and drops those no longer needed. */
export class Upkeep {
  constructor(
    private readonly localPeer: LocalPeer,
    private readonly peers: PeerTable,
    private readonly connections: Connections,
    private readonly table: RoutingTable,
    private readonly redialler: Redialler,
    private readonly clocks: PeerClocks,
  ) {
    localPeer.on('change', (previous) => {
      if (localPeer.profile.owns !== previous.owns) table.setServing(localPeer.profile.owns).catch(() => {})
    })
    const pinged = new WeakSet<Peer>()
    peers.on('hello', (peer) => {
      if (!pinged.has(peer)) setImmediate(() => void this.#ping(peer))
      pinged.add(peer)
      if (!peer.profile.owns) table.evict(peer.id)
    })
    peers.on('lost', (peer, cause) => {
      if (peers.live.size < 2 * NEIGHBOURS || table.members().has(peer.id)) redialler.addLost(peer)
      table.evict(peer.id)
      // A silent peer often means that our own link is down, so check all the others now.
      if (cause instanceof SilenceError) this.#pingAll()
    })
  }

  sweep(): void {
    const members = this.table.members()
    const neighbours = closest(this.localPeer.point, this.peers.live.values(), NEIGHBOURS)
    for (const peer of this.peers.live.values()) {
      const rank = neighbours.indexOf(peer)
      const isSpare = peer.dialledByUs && rank < 0 && !members.has(peer.id) && !peer.profile.relays
      if (++peer.sweepsUnused > UNUSED_SWEEPS && isSpare && !this.redialler.isBootstrap(peer.id)) {
        this.peers.disconnect(peer.id, new Error('it is no longer needed'))
        continue
      }
      // Kademlia pings a new peer once before adding it, which can fail under load. Retry every sixth sweep.
      if (rank >= 0 && peer.profile.owns && !members.has(peer.id) && peer.sweepsUnused % 6 === 2)
        this.table.add(peer.id)
      const isWatched = rank >= 0 && rank < WATCHED_PEERS
      // A peer that dialled us may also know a group of peers that we have never heard of.
      if (isWatched && !peer.askedForNeighbours) this.connections.sayHello(peer).catch(() => {})
      if (++peer.sweepsSilent >= PING_AFTER_SWEEPS[isWatched ? 'watched' : 'other']) void this.#ping(peer)
    }
    // Pings carry the time, so they tell the peers that our clock was set.
    if (this.clocks.check() !== 0) this.#pingAll()
  }

  #pingAll(): void {
    for (const peer of this.peers.live.values()) void this.#ping(peer)
  }

  async #ping(peer: Peer): Promise<void> {
    try {
      this.clocks.record(peer, await channelOf(peer).request(ping, this.clocks.now()))
      peer.sweepsSilent = 0
    } catch {
      // A channel that stays silent closes itself.
    }
  }
}
