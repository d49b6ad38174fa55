import type { Connection, Stream } from '@libp2p/interface'
import { peerIdFromString } from '@libp2p/peer-id'
import { multiaddr } from '@multiformats/multiaddr'
import { W2mError } from '../../model/errors.ts'
import { LONGEST_DIAL_MS } from '../dial-limits.ts'
import type { Host } from '../host.ts'
import type { Trust } from '../membership/trust.ts'
import { pointOfPeer } from '../routing/distance.ts'
import type { Admission } from '../rpc/admission.ts'
import { Channel, type ChannelListener } from '../rpc/channel.ts'
import { parseMessage } from '../rpc/frames.ts'
import { LinkEstimate } from '../rpc/link-estimate.ts'
import { hello, ping } from '../rpc/link-operations.ts'
import type { ReplyOf } from '../rpc/operation.ts'
import type { Rpc } from '../rpc/rpc.ts'
import type { LocalPeer } from './local-peer.ts'
import type { OutdatedPeers } from './outdated-peers.ts'
import type { PeerScores } from './peer-scores.ts'
import { channelOf, type Peer, type PeerTable } from './peer-table.ts'
import { NEIGHBOURS, type Profile } from './profile.ts'

export const PROTOCOL = '/w2m/blocks/2.0.0'

/** Offered and accepted only to learn that a peer is too old. Nothing is said in it. */
const EARLIER_PROTOCOL = '/w2m/blocks/1.0.0'

/** More than one, since two peers may dial each other at the same moment. */
const MAX_CHANNELS_PER_PEER = 4
/** On loopback. A real link adds its round trips. */
const HELLO_TIMEOUT_MS = { first: 10_000, later: 2000 }

/** Turns libp2p connections into peers. Whoever dials a connection opens a channel on it and says hello. */
export class Connections {
  readonly #handshakes = new Map<string, Promise<Peer>>()
  readonly #channels = new Set<Channel>()
  #announcement: Promise<unknown> | undefined

  constructor(
    private readonly host: Host,
    private readonly localPeer: LocalPeer,
    private readonly peers: PeerTable,
    private readonly rpc: Rpc,
    private readonly admission: Admission,
    private readonly trust: Trust,
    private readonly scores: PeerScores,
    private readonly outdated: OutdatedPeers,
  ) {
    localPeer.on('change', () => {
      // The hellos go first, since a listener may send a request that depends on the new profile.
      this.#announcement = Promise.allSettled(Array.from(peers.live.values(), (peer) => this.sayHello(peer)))
      peers.emit('change')
    })
  }

  async listen(): Promise<void> {
    const limits = { maxInboundStreams: MAX_CHANNELS_PER_PEER, maxOutboundStreams: MAX_CHANNELS_PER_PEER }
    await this.host.handle(PROTOCOL, (stream, connection) => void this.#open(stream, connection), limits)
    await this.host.handle(EARLIER_PROTOCOL, (_, connection) => connection.abort(this.#tooOld(connection)))
    // Kademlia dials peers too.
    this.host.addEventListener('connection:open', ({ detail: connection }) => {
      if (connection.direction === 'outbound') this.#peerOn(connection).catch(() => {})
    })
  }

  async dial(addresses: string[]): Promise<Peer> {
    const targets = addresses.map((address) => multiaddr(address))
    return this.#peerOn(await this.host.dial(targets))
  }

  /** Waits for the hello on a connection that Kademlia made. */
  async handshakeDone(id: string): Promise<void> {
    await this.#handshakes.get(id)?.catch(() => {})
  }

  /** Waits until the peers have been told of the last change of this node's profile. */
  async profileAnnounced(): Promise<void> {
    await this.#announcement
  }

  /** Tells a peer our profile. It replies with its neighbours. */
  async sayHello(peer: Peer): Promise<void> {
    peer.askedForNeighbours = true
    const options = { timeoutMs: HELLO_TIMEOUT_MS.later }
    const { neighbours } = await channelOf(peer).request(hello, this.localPeer.profile, options)
    this.peers.emit('neighbours', peer, neighbours)
  }

  closeAll(cause: Error): void {
    for (const channel of [...this.#channels]) channel.close(cause)
    for (const connection of this.host.getConnections()) connection.abort(cause)
  }

  #peerOn(connection: Connection): Promise<Peer> {
    const id = connection.remotePeer.toString()
    const known = this.peers.live.get(id) ?? this.#handshakes.get(id)
    if (known) return Promise.resolve(known)
    const handshake = this.#handshake(connection).finally(() => this.#handshakes.delete(id))
    this.#handshakes.set(id, handshake)
    return handshake
  }

  async #handshake(connection: Connection): Promise<Peer> {
    const timeoutMs = HELLO_TIMEOUT_MS.first
    try {
      const signal = AbortSignal.timeout(timeoutMs + 3 * setUpMsOf(connection))
      const stream = await connection.newStream([PROTOCOL, EARLIER_PROTOCOL], { signal })
      if (stream.protocol !== PROTOCOL) throw this.#tooOld(connection)
      let added = (): void => {}
      // The peer may send a request right behind its reply. That must wait until the peer is in the table.
      const channel = this.#open(stream, connection, new Promise((resolve) => (added = resolve)))
      const sent = this.localPeer.profile
      const { profile, neighbours } = await channel.request(hello, sent, { timeoutMs })
      const peer = this.#addChannel(channel, connection, profile)
      added()
      this.peers.emit('neighbours', peer, neighbours)
      if (sent !== this.localPeer.profile) this.sayHello(peer).catch(() => {})
      return peer
    } catch (error) {
      connection.abort(error as Error)
      throw error
    }
  }

  #tooOld({ remotePeer, remoteAddr }: Connection): Error {
    return this.outdated.add(remotePeer.toString(), remoteAddr.toString())
  }

  #open(stream: Stream, connection: Connection, ready?: Promise<void>): Channel {
    const id = connection.remotePeer.toString()
    const peerOnChannel = (): Peer | undefined => {
      const peer = this.peers.live.get(id)
      return peer?.channels.includes(channel) ? peer : undefined
    }
    const serve: ChannelListener['serve'] = async (name, payload, caller) => {
      this.admission.admit(id)
      await ready
      if (name === hello.name)
        return this.#helloReply(this.#addChannel(channel, connection, parseMessage(hello.request, payload)))
      const peer = peerOnChannel()
      if (!peer) throw new W2mError('declined', 'the first request must be "hello"')
      return this.rpc.serve(peer, name, payload, caller)
    }
    // Securing the connection and opening the stream took three round trips or more.
    const link = new LinkEstimate(setUpMsOf(connection) / 3)
    const timer = setTimeout(
      () => {
        if (!peerOnChannel()) channel.close(new Error('it did not say hello'))
      },
      HELLO_TIMEOUT_MS.first + 4 * link.roundTripMs,
    )
    const closed = (cause: Error): void => {
      clearTimeout(timer)
      this.#channels.delete(channel)
      this.scores.blame(id, cause)
      const peer = peerOnChannel()
      if (peer) this.#removeChannel(peer, channel, cause)
    }
    const channel: Channel = new Channel(stream, link, { serve, closed }, this.trust.believes(id))
    this.#channels.add(channel)
    return channel
  }

  #helloReply(peer: Peer): ReplyOf<typeof hello> {
    const neighbours = this.peers.contactsNear(peer.point, NEIGHBOURS, (other) => other !== peer)
    return { profile: this.localPeer.profile, neighbours }
  }

  #addChannel(channel: Channel, connection: Connection, profile: Profile): Peer {
    if (!this.#channels.has(channel)) throw new W2mError('peer-unreachable', 'the peer left during its hello')
    const id = connection.remotePeer.toString()
    const known = this.peers.live.get(id)
    const peer: Peer =
      known?.profile.run === profile.run
        ? known
        : {
            id,
            point: pointOfPeer(id),
            profile,
            channels: [],
            remoteAddress: connection.remoteAddr.toString(),
            dialledByUs: connection.direction === 'outbound',
            askedForNeighbours: connection.direction === 'outbound',
            sweepsSilent: 0,
            sweepsUnused: 0,
          }
    peer.profile = profile
    if (!peer.channels.includes(channel)) peer.channels.push(channel)
    this.peers.live.set(id, peer)
    const surplus = known === peer ? peer.channels.slice(0, -MAX_CHANNELS_PER_PEER) : (known?.channels ?? [])
    for (const old of surplus) if (old !== channel) old.close(new Error('it opened a newer channel'))
    this.peers.emit('hello', peer)
    this.peers.emit('change')
    return peer
  }

  #removeChannel(peer: Peer, channel: Channel, cause: Error): void {
    peer.channels.splice(peer.channels.indexOf(channel), 1)
    if (peer.channels.length > 0) {
      // If the peer is frozen, this makes its other channel time out too.
      channelOf(peer)
        .request(ping, null)
        .catch(() => {})
      return
    }
    this.peers.live.delete(peer.id)
    // A connection to a frozen peer looks open, and the next dial would reuse it.
    for (const connection of this.host.getConnections(peerIdFromString(peer.id))) connection.abort(cause)
    this.peers.emit('lost', peer, cause)
    this.peers.emit('change')
  }
}

/** libp2p reads the wall clock, which may have been set meanwhile. */
function setUpMsOf({ timeline }: Connection): number {
  return Math.min(Math.max(Date.now() - timeline.open, 0), LONGEST_DIAL_MS)
}
