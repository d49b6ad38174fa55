import type { RosterSync } from './membership/roster-sync.ts'
import type { Trust } from './membership/trust.ts'
import type { Reachability, Verdict } from './nat/reachability.ts'
import type { LocalPeer } from './peers/local-peer.ts'
import type { OutdatedPeers } from './peers/outdated-peers.ts'
import type { PeerClocks } from './peers/peer-clocks.ts'
import type { PeerScores } from './peers/peer-scores.ts'
import type { PeerTable } from './peers/peer-table.ts'
import type { Contact, Profile } from './peers/profile.ts'
import type { Discovery } from './routing/discovery.ts'
import { keySpaceShare } from './routing/distance.ts'
import type { RoutingTable } from './routing/routing-table.ts'
import type { Rpc } from './rpc/rpc.ts'

export interface Lifecycle {
  /** Starts to listen. */
  start(): Promise<void>
  /** Resolves when the node has met its neighbours, or found none. It keeps trying either way. */
  join(remembered: Contact[]): Promise<void>
  /** Tells the peers that this node owns nothing any more. It still answers them. */
  leave(): Promise<void>
  stop(): Promise<void>
}

/** What the layers above see of the peer-to-peer layer. `node/compose-network.ts` builds it. */
export class Network {
  constructor(
    readonly localPeer: LocalPeer,
    readonly peerTable: PeerTable,
    readonly rpc: Rpc,
    readonly trust: Trust,
    readonly scores: PeerScores,
    readonly clocks: PeerClocks,
    readonly discovery: Discovery,
    readonly table: RoutingTable,
    readonly outdated: OutdatedPeers,
    readonly rosterSync: RosterSync,
    private readonly nat: Reachability,
    private readonly lifecycle: Lifecycle,
    readonly connectionCount: () => number,
  ) {}

  get peerId(): string {
    return this.localPeer.id
  }
  get profile(): Profile {
    return this.localPeer.profile
  }
  get reachability(): Verdict {
    return this.nat.verdict
  }
  start: Lifecycle['start'] = () => this.lifecycle.start()
  join: Lifecycle['join'] = (remembered) => this.lifecycle.join(remembered)
  leave: Lifecycle['leave'] = () => this.lifecycle.leave()
  stop: Lifecycle['stop'] = () => this.lifecycle.stop()
  addresses: LocalPeer['addresses'] = () => this.localPeer.addresses()
  trusts: Trust['believes'] = (peer) => this.trust.believes(peer)
  peers: PeerTable['list'] = () => this.peerTable.list()
  keySpaceShare = (): number =>
    this.reachability.owns ? keySpaceShare(this.localPeer.point, this.peerTable.owning()) : 0
}
