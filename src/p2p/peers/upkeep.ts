import { closest } from '../routing/distance.ts'
import type { RoutingTable } from '../routing/routing-table.ts'
import type { Connections } from './connections.ts'
import type { LocalPeer } from './local-peer.ts'
import type { PeerTable } from './peer-table.ts'
import { NEIGHBOURS } from './profile.ts'
import type { Redialler } from './redialler.ts'

export const SWEEP_MS = 5000

/** So many of the nearest peers are asked for their neighbours. */
const NEAREST = 8

/** Five minutes. */
const UNUSED_SWEEPS = 60

/** Keeps Kademlia's table in step with the peer table, and drops the peers that are no longer needed. */
export class Upkeep {
  constructor(
    private readonly localPeer: LocalPeer,
    private readonly peers: PeerTable,
    private readonly connections: Connections,
    private readonly table: RoutingTable,
    private readonly redialler: Redialler,
  ) {
    localPeer.on('change', (previous) => {
      if (localPeer.profile.owns !== previous.owns) table.setServing(localPeer.profile.owns).catch(() => {})
    })
    peers.on('hello', ({ id, profile }) => {
      if (profile.owns) table.add(id, profile.addresses)
      else table.evict(id)
    })
    peers.on('lost', (peer) => {
      if (peers.live.size < 2 * NEIGHBOURS || peer.isNeeded || table.members().has(peer.id))
        redialler.addLost(peer)
      table.evict(peer.id)
    })
  }

  sweep(): void {
    const members = this.table.members()
    const neighbours = closest(this.localPeer.point, this.peers.live.values(), NEIGHBOURS)
    for (const peer of this.peers.live.values()) {
      const rank = neighbours.indexOf(peer)
      const isSpare =
        peer.dialledByUs && rank < 0 && !members.has(peer.id) && !peer.profile.relays && !peer.isNeeded
      if (++peer.sweepsUnused > UNUSED_SWEEPS && isSpare && !this.redialler.isBootstrap(peer.id)) {
        this.peers.disconnect(peer.id, new Error('it is no longer needed'))
        continue
      }
      // Its bucket may have been full when it came. Retry every sixth sweep.
      if (rank >= 0 && peer.profile.owns && !members.has(peer.id) && peer.sweepsUnused % 6 === 2)
        this.table.add(peer.id, peer.profile.addresses)
      // A peer that dialled us may also know a group of peers that we have never heard of.
      if (rank >= 0 && rank < NEAREST && !peer.askedForNeighbours)
        this.connections.sayHello(peer).catch(() => {})
    }
  }
}
