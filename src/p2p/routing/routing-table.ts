import { setMaxListeners } from 'node:events'
import type { PeerId } from '@libp2p/interface'
import { type KadDHT, MessageType } from '@libp2p/kad-dht'
import { peerIdFromString } from '@libp2p/peer-id'
import { multiaddr } from '@multiformats/multiaddr'
import { fromString } from 'uint8arrays/from-string'
import { withTimeLimit } from '../../model/waiting.ts'
import type { Host } from '../host.ts'

const LOOK_UP_TIMEOUT_MS = 3000

/** Any reader can ask for a row that does not exist, so walks must not pile up. */
const MAX_LOOK_UPS_AT_ONCE = 2

/** The part of kad-dht's routing table that we use. It is not in that package's public types. */
interface Internals {
  size: number
  kb: { toIterable(): Iterable<{ peerId: PeerId }> }
  add(peer: PeerId): Promise<void>
  remove(peer: PeerId): Promise<void>
  pingContact(contact: { peerId: PeerId }, options: unknown): Promise<boolean>
}

/** The one adapter around Kademlia. */
export class RoutingTable {
  readonly #table: Internals
  #lookUps = 0

  constructor(
    private readonly host: Host,
    private readonly isConnected: (peer: string) => boolean,
  ) {
    const { dht } = host.services
    const inside = dht as unknown as {
      routingTable: Internals
      routingTableRefresh: { refreshTable(): void }
    }
    this.#table = inside.routingTable
    refuseRecords(dht)
    // kad-dht has no setting against its walks every five minutes, nor against pings of peers that we watch already.
    inside.routingTableRefresh.refreshTable = () => {}
    const pingContact = this.#table.pingContact.bind(this.#table)
    this.#table.pingContact = async (contact, options) =>
      isConnected(contact.peerId.toString()) || pingContact(contact, options)
  }

  get mayLookUp(): boolean {
    return this.#lookUps < MAX_LOOK_UPS_AT_ONCE
  }

  members(): Set<string> {
    return new Set(Array.from(this.#table.kb.toIterable(), ({ peerId }) => peerId.toString()))
  }

  /** Kademlia leaves the peer out if its bucket is full of live ones. It hands the addresses to those who ask. */
  add(peer: string, addresses: string[]): void {
    const adding = async (): Promise<void> => {
      const id = peerIdFromString(peer)
      await this.host.peerStore.patch(id, { multiaddrs: addresses.map((address) => multiaddr(address)) })
      if (this.isConnected(peer)) await this.#table.add(id)
    }
    adding().catch(() => {})
  }

  /** By itself, Kademlia drops a dead peer only from a full bucket, and every look-up waits for it. */
  evict(peer: string): void {
    this.#table.remove(peerIdFromString(peer)).catch(() => {})
  }

  /** A node that no one can dial must stay out of other nodes' tables. */
  async setServing(isServing: boolean): Promise<void> {
    await this.host.services.dht.setMode(isServing ? 'server' : 'client')
  }

  /** Walks the network towards a key, and so connects to the peers near it. It costs some twenty requests. */
  async lookUp(key: string, signal: AbortSignal, moreMs = 0): Promise<string[]> {
    if (this.#table.size === 0) return []
    const found: string[] = []
    this.#lookUps++
    try {
      await withTimeLimit(LOOK_UP_TIMEOUT_MS + moreMs, signal, async (limit) => {
        setMaxListeners(0, limit)
        for await (const event of this.host.services.dht.getClosestPeers(fromString(key), {
          signal: limit,
        })) {
          if (event.name === 'PEER_RESPONSE') found.push(event.from.toString())
        }
      })
    } catch {
      // A walk that is cut short has still met the peers on its way.
    }
    this.#lookUps--
    return found
  }
}

/**
 * w2m uses Kademlia only to find peers. Left alone, kad-dht keeps any peer's provider and value records,
 * outside every quota, and it has no setting against that. A request without a handler has its stream reset.
 */
function refuseRecords(dht: KadDHT): void {
  const { handlers } = (dht as unknown as { rpc: { handlers: Record<string, unknown> } }).rpc
  const needed: string[] = [MessageType.FIND_NODE, MessageType.PING]
  for (const type of Object.keys(handlers)) if (!needed.includes(type)) delete handlers[type]
}
