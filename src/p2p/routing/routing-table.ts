import { setMaxListeners } from 'node:events'
import type { PeerId } from '@libp2p/interface'
import { type KadDHT, MessageType } from '@libp2p/kad-dht'
import { peerIdFromString } from '@libp2p/peer-id'
import { fromString } from 'uint8arrays/from-string'
import { withTimeLimit } from '../../model/waiting.ts'

const LOOK_UP_TIMEOUT_MS = 3000

/** Any reader can ask for a row that does not exist, so walks must not pile up. */
const MAX_LOOK_UPS_AT_ONCE = 2

/** The part of kad-dht's routing table that we use. It is not in that package's public types. */
interface Internals {
  size: number
  kb: { toIterable(): Iterable<{ peerId: PeerId }> }
  add(peer: PeerId): Promise<void>
  remove(peer: PeerId): Promise<void>
}

/** The one adapter around Kademlia. */
export class RoutingTable {
  readonly #table: Internals
  #lookUps = 0

  constructor(private readonly dht: KadDHT) {
    this.#table = (dht as unknown as { routingTable: Internals }).routingTable
    refuseRecords(dht)
  }

  get mayLookUp(): boolean {
    return this.#lookUps < MAX_LOOK_UPS_AT_ONCE
  }

  members(): Set<string> {
    return new Set(Array.from(this.#table.kb.toIterable(), ({ peerId }) => peerId.toString()))
  }

  /** Kademlia pings the peer first, and leaves it out if its bucket is full of live ones. */
  add(peer: string): void {
    this.#table.add(peerIdFromString(peer)).catch(() => {})
  }

  /** By itself, Kademlia drops a dead peer only from a full bucket, and every look-up waits for it. */
  evict(peer: string): void {
    this.#table.remove(peerIdFromString(peer)).catch(() => {})
  }

  /** A node that no one can dial must stay out of other nodes' tables. */
  async setServing(isServing: boolean): Promise<void> {
    await this.dht.setMode(isServing ? 'server' : 'client')
  }

  /** Walks the network towards a key, and so connects to the peers near it. It costs some twenty requests. */
  async lookUp(key: string, signal: AbortSignal): Promise<string[]> {
    // On an empty table the query would wait for a first peer.
    if (this.#table.size === 0) return []
    const found: string[] = []
    this.#lookUps++
    try {
      await withTimeLimit(LOOK_UP_TIMEOUT_MS, signal, async (limit) => {
        setMaxListeners(0, limit)
        for await (const event of this.dht.getClosestPeers(fromString(key), { signal: limit })) {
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
