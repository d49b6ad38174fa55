import { LRUCache } from 'lru-cache'
import type { Logger } from 'pino'
import { withoutPeer } from './addresses.ts'
import type { PeerTable } from './peer-table.ts'

const MAX_NAMED = 64

/** Longer than the longest wait between two dials, so a peer stays listed for as long as it runs. */
const LISTED_MS = 15 * 60_000

export interface OutdatedPeer {
  id: string
  /** The other end of its last connection. */
  address: string
}

/** The peers that speak an earlier version of the protocol, for the volunteer who has to upgrade them. */
export class OutdatedPeers {
  readonly #addresses = new LRUCache<string, string>({ max: MAX_NAMED, ttl: LISTED_MS })

  constructor(
    peers: PeerTable,
    private readonly log: Logger,
  ) {
    peers.on('hello', ({ id }) => this.#addresses.delete(id))
  }

  /** Returns the cause with which to end its connection. */
  add(id: string, remoteAddress: string): OutdatedPeerError {
    const address = withoutPeer(remoteAddress)
    const error = new OutdatedPeerError(
      `the peer ${id} at ${address} is too old: it speaks an earlier version of the protocol. Upgrade w2m there`,
    )
    this.#addresses.purgeStale()
    // Anyone can make new identities, and must not fill the log with them.
    if (!this.#addresses.has(id) && this.#addresses.size < MAX_NAMED) this.log.warn(error.message)
    this.#addresses.set(id, address)
    return error
  }

  list(): OutdatedPeer[] {
    return Array.from(this.#addresses.entries(), ([id, address]) => ({ id, address }))
  }
}

export class OutdatedPeerError extends Error {}
