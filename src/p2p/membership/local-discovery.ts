import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto'
import { networkInterfaces } from 'node:os'
import ipaddr from 'ipaddr.js'
import multicastDns from 'multicast-dns'
import type { Logger } from 'pino'
import { addressesOf, type Host } from '../host.ts'
import { hostOfAddress, isRelayed, peerOfAddress, reachOf } from '../peers/addresses.ts'
import type { Connections } from '../peers/connections.ts'
import { peerIdOfKey, publicKeyOfPeer } from '../peers/peer-id.ts'
import { channelOf, type Peer, type PeerTable } from '../peers/peer-table.ts'
import { ping } from '../rpc/link-operations.ts'
import type { Membership } from './membership.ts'

export const SERVICE_NAME = '_w2m._udp.local'

const VERSION = 1
const NONCE_BYTES = 12
const TAG_BYTES = 16
const CARD_BYTES = 1 + NONCE_BYTES + 32 + 2 + TAG_BYTES

const TICK_MS = 1000
/** The wait between queries doubles from a second, as RFC 6762 asks, up to this. */
const LONGEST_WAIT_MS = { alone: 30_000, withPeers: 10 * 60_000 }

const MAX_DIALS = 8
/** With this many peers a node is not parted from its network, and Kademlia chooses the rest. */
const MAX_PEERS = 40

type Answer = multicastDns.ResponsePacket['answers'][number]

/** One address of this machine on a local network. `port` is 0 if the node does not listen there. */
interface Link {
  address: string
  port: number
  mdns: multicastDns.MulticastDNS
  isOnLink(host: string): boolean
  answeredAt: number
}

/**
 * Finds members on the local network by multicast DNS. Each query and answer holds a card: the sender's peer ID and
 * port, sealed under the network key and bound to the sender's address. So a stranger learns neither, gets no answer,
 * and cannot have us dial. libp2p's own mDNS tells anyone, and sends nothing on a network without a default route.
 */
export class LocalDiscovery {
  readonly #key: Buffer
  readonly #links = new Map<string, Link>()
  readonly #dialling = new Set<string>()
  #timer: NodeJS.Timeout | undefined
  #waitMs = TICK_MS
  #waitedMs = 0

  constructor(
    private readonly host: Host,
    private readonly peers: PeerTable,
    private readonly connections: Connections,
    private readonly membership: Membership,
    private readonly log: Logger,
    private readonly settings: { networkKey: Uint8Array; bootstrap: string[] },
  ) {
    this.#key = Buffer.from(hkdfSync('sha256', settings.networkKey, '', 'w2m-mdns', 32))
    peers.on('lost', ({ remoteAddress }) => {
      const lost = hostOfAddress(remoteAddress) ?? ''
      if ([...this.#links.values()].some((link) => link.isOnLink(lost))) this.#waitMs = TICK_MS
    })
  }

  start(): void {
    this.#timer = setInterval(() => this.#tick(), TICK_MS)
  }

  stop(): void {
    clearInterval(this.#timer)
    for (const { mdns } of this.#links.values()) mdns.destroy()
    this.#links.clear()
  }

  #tick(): void {
    this.#followAddresses()
    this.#waitedMs += TICK_MS
    if (
      this.#waitedMs <
      Math.min(this.#waitMs, LONGEST_WAIT_MS[this.peers.live.size > 0 ? 'withPeers' : 'alone'])
    )
      return
    this.#waitMs = Math.min(2 * this.#waitMs, LONGEST_WAIT_MS.withPeers)
    this.#waitedMs = 0
    for (const link of this.#links.values())
      link.mdns.query({ questions: [{ name: SERVICE_NAME, type: 'TXT' }], answers: [this.#card(link)] })
  }

  /** A node speaks only on private networks on which it listens, or on which it was told of a peer. */
  #followAddresses(): void {
    const self = this.host.peerId.toString()
    const listening = addressesOf(this.host, []).direct
    const told = this.settings.bootstrap
      .filter((address) => peerOfAddress(address) !== self)
      .map(hostOfAddress)
    const wanted = new Set<string>()
    for (const { family, address, cidr } of Object.values(networkInterfaces()).flatMap(
      (list) => list ?? [],
    )) {
      if (family !== 'IPv4' || cidr === null || reachOf(`/ip4/${address}`) !== 'private') continue
      const isOnLink = (host = ''): boolean =>
        ipaddr.IPv4.isValid(host) && ipaddr.IPv4.parse(host).match(ipaddr.IPv4.parseCIDR(cidr))
      const port = Number(listening.find((one) => hostOfAddress(one) === address)?.split('/')[4] ?? 0)
      if (port === 0 && !told.some(isOnLink)) continue
      wanted.add(address)
      if (!this.#links.has(address)) this.#open({ address, port, isOnLink })
    }
    for (const [address, link] of this.#links) {
      if (wanted.has(address)) continue
      link.mdns.destroy()
      this.#links.delete(address)
      // Connections from an address that is gone look open until they are used.
      for (const peer of this.peers.live.values()) this.#probe(peer)
    }
  }

  #open(place: Pick<Link, 'address' | 'port' | 'isOnLink'>): void {
    const mdns = multicastDns({ interface: place.address, bind: '0.0.0.0' })
    const link: Link = { ...place, mdns, answeredAt: 0 }
    mdns.on('error', (error) =>
      this.log.warn(`members on ${place.address}'s network are not found by mDNS: ${error.message}`),
    )
    mdns.on('query', ({ answers }, { address }) => this.#hear(link, answers, address, 'query'))
    mdns.on('response', ({ answers }, { address }) => this.#hear(link, answers, address, 'response'))
    this.#links.set(place.address, link)
    this.#waitMs = TICK_MS
  }

  /** The asker dials, since it may not listen itself. */
  #hear(link: Link, answers: Answer[], from: string, type: 'query' | 'response'): void {
    const record = answers.find(({ name }) => name === SERVICE_NAME)
    const card = record?.type === 'TXT' && link.isOnLink(from) && this.#read([record.data].flat()[0], from)
    if (!card || card.peer === this.host.peerId.toString() || this.membership.isRemoved(card.peer)) return
    const live = this.peers.live.get(card.peer)
    if (live && (hostOfAddress(live.remoteAddress) === from || isRelayed(live.remoteAddress))) return
    // It may have a new address. If so, the old connection ends, and we ask again.
    if (live) this.#probe(live)
    if (type === 'response') {
      if (!live && card.port > 0 && this.peers.live.size < MAX_PEERS)
        void this.#dial(`/ip4/${from}/tcp/${card.port}/p2p/${card.peer}`)
    } else if (link.port > 0 && performance.now() - link.answeredAt > TICK_MS / 2) {
      link.answeredAt = performance.now()
      link.mdns.respond([this.#card(link)])
    }
  }

  async #dial(address: string): Promise<void> {
    if (this.#dialling.has(address) || this.#dialling.size >= MAX_DIALS) return
    this.#dialling.add(address)
    await this.connections.dial([address]).catch(() => {})
    this.#dialling.delete(address)
  }

  #probe(peer: Peer): void {
    // A channel that stays silent closes itself.
    channelOf(peer)
      .request(ping, null)
      .catch(() => {})
  }

  #card({ address, port }: Link): Answer {
    const nonce = randomBytes(NONCE_BYTES)
    const cipher = createCipheriv('aes-256-gcm', this.#key, nonce).setAAD(Buffer.from(address))
    const plain = Buffer.concat([
      publicKeyOfPeer(this.host.peerId.toString()),
      Uint8Array.of(port >> 8, port & 0xff),
    ])
    const card = Buffer.concat([
      Uint8Array.of(VERSION),
      nonce,
      cipher.update(plain),
      cipher.final(),
      cipher.getAuthTag(),
    ])
    return { name: SERVICE_NAME, type: 'TXT', ttl: 1, data: card.toString('base64url') }
  }

  #read(text: string | Buffer | undefined, from: string): { peer: string; port: number } | undefined {
    const card = Buffer.from(String(text), 'base64url')
    if (card.length !== CARD_BYTES || card[0] !== VERSION) return undefined
    try {
      const decipher = createDecipheriv('aes-256-gcm', this.#key, card.subarray(1, 1 + NONCE_BYTES))
      decipher.setAAD(Buffer.from(from)).setAuthTag(card.subarray(-TAG_BYTES))
      const plain = Buffer.concat([
        decipher.update(card.subarray(1 + NONCE_BYTES, -TAG_BYTES)),
        decipher.final(),
      ])
      return { peer: peerIdOfKey(plain.subarray(0, 32)), port: plain.readUInt16BE(32) }
    } catch {
      // It is of another network.
      return undefined
    }
  }
}
