import './with-resolvers.ts'
import { noise } from '@chainsafe/libp2p-noise'
import { yamux } from '@chainsafe/libp2p-yamux'
import { circuitRelayServer, circuitRelayTransport, RELAY_V2_HOP_CODEC } from '@libp2p/circuit-relay-v2'
import { type Identify, identify } from '@libp2p/identify'
import type { ConnectionGater, Libp2p, MultiaddrConnection, PeerId, PrivateKey } from '@libp2p/interface'
import { type KadDHT, kadDHT, passthroughMapper } from '@libp2p/kad-dht'
import { type Ping, ping } from '@libp2p/ping'
import { preSharedKey } from '@libp2p/pnet'
import { tcp } from '@libp2p/tcp'
import { type Multiaddr, multiaddr } from '@multiformats/multiaddr'
import { createLibp2p, type Libp2pOptions } from 'libp2p'
import { fromString } from 'uint8arrays/from-string'
import { messageOf, W2mError } from '../model/errors.ts'
import type { Meter } from '../usage/meter.ts'
import { LONGEST_DIAL_MS, withDialLimits } from './dial-limits.ts'
import { formatNetworkKey } from './membership/network-key.ts'
import { isRelayed, reachOf, withoutPeer } from './peers/addresses.ts'

/** Longer than the longest wait between two pings. */
const IDLE_SOCKET_MS = 30 * 60_000
/** The longest wait that a timer can hold: 24 days. */
const NEVER_MS = 2 ** 31 - 1
const MAX_CONNECTIONS = 600
const MAX_RELAYED_PEERS = 32

export interface HostSettings {
  listen: string[]
  announce: string[]
  networkKey: Uint8Array | undefined
  offerRelay: boolean
  /** Its trust rests on having no peers beyond this machine, so it dials none. */
  keepsToLoopback: boolean
  /** Lets a simulation put delay and partitions under the node. */
  changeOptions?: ((options: HostOptions) => HostOptions) | undefined
}

/** Parts of libp2p that only its services are given. */
interface Internals {
  transportManager: { listen(addresses: Multiaddr[]): Promise<void>; getAddrs(): Multiaddr[] }
  addressManager: { confirmObservedAddr(address: Multiaddr, options: { type: 'transport' }): void }
}

type Services = {
  identify: Identify
  ping: Ping
  dht: KadDHT
  internals: Internals
  relay?: unknown
}

export type Host = Libp2p<Services>
export type HostOptions = Libp2pOptions<Services>

export const tcpTransport = tcp({
  inboundSocketInactivityTimeout: IDLE_SOCKET_MS,
  outboundSocketInactivityTimeout: IDLE_SOCKET_MS,
})

/** A libp2p node, not yet started. Each limit raised here broke a network of ours at its default. */
export async function createHost(key: PrivateKey, meter: Meter, settings: HostSettings): Promise<Host> {
  const { networkKey, changeOptions = (options) => options } = settings
  const options: HostOptions = {
    start: false,
    privateKey: key,
    nodeInfo: { name: 'w2m', version: '1', userAgent: 'w2m' },
    addresses: { listen: settings.listen, announce: settings.announce, announceFilter: preferRelayed },
    transports: [
      (components) => withDialLimits(tcpTransport(components)),
      circuitRelayTransport({ reservationCompletionTimeout: LONGEST_DIAL_MS }),
    ],
    // A peer says so in a hello when its addresses change.
    peerStore: { maxAddressAge: NEVER_MS },
    connectionEncrypters: [noise()],
    // Channels watch for silence themselves, more cheaply than either of libp2p's two monitors.
    streamMuxers: [yamux({ maxEarlyStreams: 64, enableKeepAlive: false })],
    connectionMonitor: { enabled: false },
    connectionManager: {
      maxConnections: MAX_CONNECTIONS,
      dialTimeout: LONGEST_DIAL_MS,
      addressDialTimeout: LONGEST_DIAL_MS,
      inboundUpgradeTimeout: LONGEST_DIAL_MS,
      inboundStreamProtocolNegotiationTimeout: LONGEST_DIAL_MS,
      // Many peers share an address behind one router, or on loopback.
      inboundConnectionThreshold: 200,
      maxIncomingPendingConnections: 200,
      // Lost peers are dialled again by our own, longer, schedule.
      reconnectRetries: 0,
    },
    connectionGater: gater(meter, settings),
    ...(networkKey && {
      connectionProtector: preSharedKey({ psk: fromString(formatNetworkKey(networkKey)) }),
    }),
    services: {
      // Kademlia and the relay insist on it, but a hello tells all that it would.
      identify: identify({ runOnConnectionOpen: false }),
      ping: ping({ maxInboundStreams: 8, maxOutboundStreams: 8 }),
      dht: kadDHT({
        protocol: '/w2m/kad/2.0.0',
        peerInfoMapper: passthroughMapper,
        clientMode: true,
        alpha: 3,
        // Its own walks cost megabytes a day, even among three nodes. `Discovery` decides when to walk.
        initialQuerySelfInterval: NEVER_MS,
        querySelfInterval: NEVER_MS,
        allowQueryWithZeroPeers: true,
        networkDialTimeout: { minTimeout: LONGEST_DIAL_MS },
      }),
      internals: ({ transportManager, addressManager }: Internals) => ({
        transportManager: {
          listen: (addresses: Multiaddr[]) => transportManager.listen(addresses),
          getAddrs: () => transportManager.getAddrs(),
        },
        addressManager,
      }),
      ...(settings.offerRelay && {
        // By default a relayed connection ends after 128 KiB.
        relay: circuitRelayServer({
          reservations: { applyDefaultLimit: false, maxReservations: MAX_RELAYED_PEERS },
        }),
      }),
    },
  }
  return createLibp2p(changeOptions(options))
}

export async function startHost(host: Host, { listen }: HostSettings): Promise<void> {
  try {
    await host.start()
  } catch (cause) {
    const where = listen.join(', ')
    if (messageOf(cause).includes('EADDRINUSE')) {
      throw new W2mError('port-busy', `the port of ${where} is in use: choose another with --listen`, {
        cause,
      })
    }
    const reason = /listen E[A-Z]+: [a-z ]*[a-z]/.exec(messageOf(cause))?.[0] ?? messageOf(cause)
    throw new W2mError('bad-settings', `cannot listen for peers on ${where}: ${reason}`, { cause })
  }
  // libp2p keeps a public address to itself until something vouches for it.
  const { transportManager, addressManager } = host.services.internals
  for (const address of transportManager.getAddrs()) {
    addressManager.confirmObservedAddr(address, { type: 'transport' })
  }
}

export async function listenThroughRelay(host: Host, relayAddress: string): Promise<void> {
  await host.services.internals.transportManager.listen([multiaddr(`${relayAddress}/p2p-circuit`)])
}

/** Where peers might dial this node, without its peer ID. */
export function addressesOf(host: Host, announce: string[]): { direct: string[]; relayed: string[] } {
  const all = host.services.internals.transportManager.getAddrs().map(String)
  const usable = (addresses: string[]): string[] => {
    const order = ['public', 'private', 'loopback']
    return order.flatMap((reach) => addresses.filter((address) => reachOf(address) === reach))
  }
  const listening = usable(all.filter((address) => !isRelayed(address)))
  return {
    direct: (announce.length > 0 ? announce : listening).map(withoutPeer),
    relayed: widest(usable(all.filter(isRelayed))),
  }
}

/** Keeps only addresses of the first one's reach: elsewhere, a relay's private address leads to another machine. */
function widest(addresses: string[]): string[] {
  return addresses.filter((address) => reachOf(address) === reachOf(addresses[0] ?? ''))
}

/** A node takes a relay only when its own addresses fail, and dials of those would time out first. */
function preferRelayed(addresses: Multiaddr[]): Multiaddr[] {
  return addresses.some(isRelayed) ? addresses.filter(isRelayed) : addresses
}

function gater(meter: Meter, { keepsToLoopback }: HostSettings): ConnectionGater {
  const count = (peer: PeerId, connection: MultiaddrConnection): boolean => {
    countBytes(meter, peer.toString(), connection)
    return false
  }
  return {
    denyDialMultiaddr: (address) =>
      keepsToLoopback
        ? reachOf(address) !== 'loopback' || isRelayed(address)
        : reachOf(address) === 'unusable',
    denyInboundRelayedConnection: () => keepsToLoopback,
    // The only hooks that see a socket together with its peer.
    denyInboundEncryptedConnection: count,
    denyOutboundEncryptedConnection: count,
    denyOutboundRelayedConnection: () => isPastUploadLimit(meter),
  }
}

/** The gater refuses new relayed connections past the upload limit. This ends those that are open. */
export function endRelayingPastLimit(host: Host, meter: Meter): void {
  if (!host.services.relay || !isPastUploadLimit(meter)) return
  for (const stream of host.getConnections().flatMap(({ streams }) => streams)) {
    if (stream.protocol === RELAY_V2_HOP_CODEC && stream.direction === 'inbound')
      stream.abort(new Error('the relay has reached its upload limit'))
  }
}

function isPastUploadLimit(meter: Meter): boolean {
  const { usedBytes, limitBytes } = meter.quota('upload')
  return limitBytes > 0 && usedBytes >= limitBytes
}

/** Meters the socket itself, so that Kademlia and relayed traffic count too. */
function countBytes(meter: Meter, peer: string, connection: MultiaddrConnection): void {
  // These bytes are counted on the socket to the relay.
  if (isRelayed(connection.remoteAddr)) return
  const send = connection.send.bind(connection)
  connection.send = (data) => {
    meter.add('peer', peer, 'uploadBytes', data.byteLength)
    return send(data)
  }
  connection.addEventListener('message', ({ data }) =>
    meter.add('peer', peer, 'downloadBytes', data.byteLength),
  )
}
