import type { Connection, Stream } from '@libp2p/interface'
import { peerIdFromString } from '@libp2p/peer-id'
import { multiaddr } from '@multiformats/multiaddr'
import { hasCode, W2mError } from '../../model/errors.ts'
import { DIAL_TIMEOUT_MS, type Host } from '../host.ts'
import { type Point, pointOfPeer } from '../routing/distance.ts'
import { Channel } from '../rpc/channel.ts'
import { parseMessage } from '../rpc/frames.ts'
import { type Contact, helloReplySchema, type Profile, profileSchema } from './profile.ts'

export const PROTOCOL = '/w2m/blocks/1.0.0'

/** Two peers that dial each other at once have two. */
const MAX_CHANNELS_PER_PEER = 4
const HELLO_TIMEOUT_MS = 10_000

/** A peer that has said hello, on a channel that is still open. One that comes back is a new object. */
export interface Peer {
  readonly id: string
  readonly point: Point
  profile: Profile
  /** The newest is the one that we ask on. */
  readonly channels: Channel[]
  /** The other end of the newest connection. */
  remoteAddress: string
  dialledByUs: boolean
  /** We have heard who its neighbours are. */
  hasNamed: boolean
  /** Sweeps since it was last heard, and since it last did more than a ping. */
  sweepsSilent: number
  sweepsUnused: number
}

export interface PeersListener {
  profile(): Profile
  neighboursOf(peer: Peer): Contact[]
  believes(peer: string): boolean
  /** Throws if the peer is past its rate. */
  admit(peer: string): void
  serve(peer: Peer, op: string, payload: unknown, signal: AbortSignal): Promise<unknown>
  /** It arrived, or its profile changed. */
  greeted(peer: Peer): void
  named(by: Peer, neighbours: Contact[]): void
  lost(peer: Peer, cause: Error): void
  misbehaved(peer: string, cause: string): void
}

/** The live peers. Whoever dials a connection opens a channel on it and says hello. */
export class Peers {
  readonly live = new Map<string, Peer>()
  readonly #host: Host
  readonly #listener: PeersListener
  readonly #greetings = new Map<string, Promise<Peer>>()
  readonly #channels = new Set<Channel>()

  constructor(host: Host, listener: PeersListener) {
    this.#host = host
    this.#listener = listener
  }

  async listen(): Promise<void> {
    const limits = { maxInboundStreams: MAX_CHANNELS_PER_PEER, maxOutboundStreams: MAX_CHANNELS_PER_PEER }
    await this.#host.handle(PROTOCOL, (stream, connection) => void this.#open(stream, connection), limits)
    // Kademlia dials peers too.
    this.#host.addEventListener('connection:open', ({ detail: connection }) => {
      if (connection.direction === 'outbound') this.#greet(connection).catch(() => {})
    })
  }

  async dial(addresses: string[]): Promise<Peer> {
    const signal = AbortSignal.timeout(DIAL_TIMEOUT_MS)
    const targets = addresses.map((address) => multiaddr(address))
    return this.#greet(await this.#host.dial(targets, { signal }))
  }

  /** Waits for the hello on a connection that Kademlia made. */
  async whenGreeted(id: string): Promise<void> {
    await this.#greetings.get(id)?.catch(() => {})
  }

  /** Tells a peer our profile, and hears of its neighbours. */
  async sayHello(peer: Peer): Promise<void> {
    peer.hasNamed = true
    const reply = await channelOf(peer).request('hello', this.#listener.profile(), { timeoutMs: 2000 })
    this.#listener.named(peer, parseMessage(helloReplySchema, reply).neighbours)
  }

  drop(peer: Peer, cause: Error): void {
    for (const channel of [...peer.channels]) channel.close(cause)
  }

  dropAll(cause: Error): void {
    for (const channel of [...this.#channels]) channel.close(cause)
  }

  #greet(connection: Connection): Promise<Peer> {
    const id = connection.remotePeer.toString()
    const known = this.live.get(id) ?? this.#greetings.get(id)
    if (known) return Promise.resolve(known)
    const greeting = this.#exchangeProfiles(connection).finally(() => this.#greetings.delete(id))
    this.#greetings.set(id, greeting)
    return greeting
  }

  async #exchangeProfiles(connection: Connection): Promise<Peer> {
    try {
      const stream = await connection.newStream(PROTOCOL, { signal: AbortSignal.timeout(HELLO_TIMEOUT_MS) })
      let greeted = (): void => {}
      // The peer may ask something right behind its reply, before that has been read here.
      const channel = this.#open(stream, connection, new Promise((resolve) => (greeted = resolve)))
      const sent = this.#listener.profile()
      const reply = await channel.request('hello', sent, { timeoutMs: HELLO_TIMEOUT_MS })
      const { profile, neighbours } = parseMessage(helloReplySchema, reply)
      const peer = this.#enter(channel, connection, profile)
      greeted()
      this.#listener.named(peer, neighbours)
      if (sent !== this.#listener.profile()) this.sayHello(peer).catch(() => {})
      return peer
    } catch (error) {
      connection.abort(error as Error)
      throw error
    }
  }

  #open(stream: Stream, connection: Connection, greeted?: Promise<void>): Channel {
    const id = connection.remotePeer.toString()
    const peerOnChannel = (): Peer | undefined => {
      const peer = this.live.get(id)
      return peer?.channels.includes(channel) ? peer : undefined
    }
    const serve = async (op: string, payload: unknown, signal: AbortSignal): Promise<unknown> => {
      this.#listener.admit(id)
      await greeted
      if (op === 'hello') {
        const peer = this.#enter(channel, connection, parseMessage(profileSchema, payload))
        return { profile: this.#listener.profile(), neighbours: this.#listener.neighboursOf(peer) }
      }
      const peer = peerOnChannel()
      if (!peer) throw new W2mError('declined', 'the first request must be "hello"')
      return this.#listener.serve(peer, op, payload, signal)
    }
    const timer = setTimeout(() => {
      if (!peerOnChannel()) channel.close(new Error('it did not say hello'))
    }, HELLO_TIMEOUT_MS)
    const closed = (cause: Error): void => {
      clearTimeout(timer)
      this.#channels.delete(channel)
      if (hasCode(cause, 'bad-message')) this.#listener.misbehaved(id, cause.message)
      const peer = peerOnChannel()
      if (peer) this.#leave(peer, channel, cause)
    }
    const channel: Channel = new Channel(stream, { serve, closed }, this.#listener.believes(id))
    this.#channels.add(channel)
    return channel
  }

  #enter(channel: Channel, connection: Connection, profile: Profile): Peer {
    if (!this.#channels.has(channel)) throw new W2mError('peer-unreachable', 'the peer left during its hello')
    const id = connection.remotePeer.toString()
    const known = this.live.get(id)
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
            hasNamed: connection.direction === 'outbound',
            sweepsSilent: 0,
            sweepsUnused: 0,
          }
    peer.profile = profile
    if (!peer.channels.includes(channel)) peer.channels.push(channel)
    this.live.set(id, peer)
    const surplus = known === peer ? peer.channels.slice(0, -MAX_CHANNELS_PER_PEER) : (known?.channels ?? [])
    for (const old of surplus) if (old !== channel) old.close(new Error('it opened a newer channel'))
    this.#listener.greeted(peer)
    return peer
  }

  #leave(peer: Peer, channel: Channel, cause: Error): void {
    peer.channels.splice(peer.channels.indexOf(channel), 1)
    if (peer.channels.length > 0) {
      // If the peer is frozen, its other channel must be found silent too.
      channelOf(peer)
        .request('ping', null)
        .catch(() => {})
      return
    }
    this.live.delete(peer.id)
    // A connection to a frozen peer looks open, and the next dial would only find it again.
    for (const connection of this.#host.getConnections(peerIdFromString(peer.id))) connection.abort(cause)
    this.#listener.lost(peer, cause)
  }
}

export function channelOf(peer: Peer): Channel {
  const channel = peer.channels.at(-1)
  if (!channel) throw new W2mError('peer-unreachable', 'a peer gave no answer: it has left')
  return channel
}

export function contactOf({ id, profile }: Peer): Contact {
  return { id, addresses: profile.addresses }
}

export function dialAddressesOf({ id, addresses }: Contact): string[] {
  return addresses.map((address) => `${address}/p2p/${id}`)
}
