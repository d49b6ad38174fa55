import { RELAY_V2_HOP_CODEC } from '@libp2p/circuit-relay-v2'
import type { Host } from '../host.ts'
import { closest, type Point } from '../routing/distance.ts'
import type { RoutingTable } from '../routing/routing-table.ts'
import type { PeerClocks } from './peer-clocks.ts'
import { channelOf, type Peer, type Peers } from './peers.ts'
import { NEIGHBOURS } from './profile.ts'

export const SWEEP_MS = 5000

/** The nearest peers share our keys, so their loss must be seen soon. The rest cost less to ask seldom. */
const WATCHED_PEERS = 8
const PING_AFTER_SWEEPS = { watched: 2, other: 12 }

/** Five minutes. */
const UNUSED_SWEEPS = 60

export interface UpkeepParts {
  peers: Peers
  table: RoutingTable
  clocks: PeerClocks
  point: Point
  /** A peer to keep though it is not in the routing table. */
  isWanted(peer: Peer): boolean
}

/** Pings silent peers, which finds the frozen ones, and hangs up on those that one look-up met and no more. */
export function sweep({ peers, table, clocks, point, isWanted }: UpkeepParts): void {
  const members = table.members()
  const neighbours = closest(point, peers.live.values(), NEIGHBOURS)
  for (const peer of peers.live.values()) {
    const rank = neighbours.indexOf(peer)
    const isSpare = peer.dialledByUs && rank < 0 && !members.has(peer.id)
    if (++peer.sweepsUnused > UNUSED_SWEEPS && isSpare && !isWanted(peer)) {
      peers.drop(peer, new Error('it is no longer needed'))
      continue
    }
    // Kademlia gives a newcomer one ping, which a busy moment can fail.
    if (rank >= 0 && peer.profile.owns && !members.has(peer.id) && peer.sweepsUnused % 6 === 2)
      table.add(peer.id)
    const isWatched = rank >= 0 && rank < WATCHED_PEERS
    // A newcomer may have joined through two groups that know nothing of each other.
    if (isWatched && !peer.hasNamed) peers.sayHello(peer).catch(() => {})
    if (++peer.sweepsSilent >= PING_AFTER_SWEEPS[isWatched ? 'watched' : 'other']) void ping(peer, clocks)
  }
}

export async function ping(peer: Peer, clocks: PeerClocks): Promise<void> {
  try {
    const channel = channelOf(peer)
    const start = performance.now()
    clocks.hear(peer, await channel.request('ping', clocks.now()))
    // Capped, since a slow answer earns a peer a longer silence.
    const sample = Math.min(performance.now() - start, 1000)
    channel.roundTripMs = channel.roundTripMs === 0 ? sample : Math.min(sample, channel.roundTripMs * 1.5)
    peer.sweepsSilent = 0
  } catch {
    // A channel that stays silent closes itself.
  }
}

export function endRelaying(host: Host, cause: Error): void {
  for (const stream of host.getConnections().flatMap(({ streams }) => streams)) {
    if (stream.protocol === RELAY_V2_HOP_CODEC && stream.direction === 'inbound') stream.abort(cause)
  }
}
