import { z } from 'zod'
import type { Trust } from './membership/trust.ts'
import type { Reachability, Verdict } from './nat/reachability.ts'
import type { LocalPeer } from './peers/local-peer.ts'
import type { PeerClocks } from './peers/peer-clocks.ts'
import type { PeerScores } from './peers/peer-scores.ts'
import type { PeerTable } from './peers/peer-table.ts'
import type { Contact, Profile } from './peers/profile.ts'
import type { Discovery } from './routing/discovery.ts'
import { keySpaceShare, type Point } from './routing/distance.ts'
import type { RoutingTable } from './routing/routing-table.ts'
import type { RequestOptions } from './rpc/channel.ts'
import { defineOperation, type Handler, type Operation } from './rpc/operation.ts'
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
    private readonly nat: Reachability,
    private readonly lifecycle: Lifecycle,
    readonly connectionCount: () => number,
  ) {}

  get peerId(): string {
    return this.localPeer.id
  }
  get point(): Point {
    return this.localPeer.point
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
  setProfile: LocalPeer['update'] = (change) => this.localPeer.update(change)
  trusts: Trust['believes'] = (peer) => this.trust.believes(peer)
  peers: PeerTable['list'] = () => this.peerTable.list()
  usable: PeerTable['usable'] = () => this.peerTable.usable()
  owning: PeerTable['owning'] = () => this.peerTable.owning()
  contactsNear: PeerTable['contactsNear'] = (...call) => this.peerTable.contactsNear(...call)
  isQuiet: PeerTable['isQuiet'] = (peer) => this.peerTable.isQuiet(peer)
  onChange: PeerTable['onChange'] = (listener) => this.peerTable.onChange(listener)
  onClockCheck: PeerClocks['onCheck'] = (listener) => this.clocks.onCheck(listener)
  lookUp: Discovery['lookUp'] = (key, signal) => this.discovery.lookUp(key, signal)
  keySpaceShare = (): number => (this.reachability.owns ? keySpaceShare(this.point, this.owning()) : 0)

  /** The former name of `discovery`. */
  get introductions(): Discovery {
    return this.discovery
  }

  /** For callers that still name an operation by a string. */
  handle(name: string, handler: Handler<Operation>): Handler<Operation> | undefined {
    const request = this.rpc.operationNamed(name)?.request ?? z.unknown()
    return this.rpc.handle<Operation>(defineOperation(name, request, z.unknown()), handler)
  }

  request(id: string, name: string, payload: unknown, options: RequestOptions = {}): Promise<unknown> {
    return this.rpc.request(id, defineOperation(name, z.unknown(), z.unknown()), payload, options)
  }
}
