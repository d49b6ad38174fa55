import { peerIdFromString } from '@libp2p/peer-id'

export interface TrustSettings {
  /** Peer IDs, or `any`. */
  trust: string[]
}

/** Whose signed records this node believes. A record says which snapshot a URL gave, and no digest can prove that. */
export class Trust {
  readonly #named: Set<string>
  readonly #believesMembers: boolean
  readonly #believesStrangers: boolean

  /** @param isClosed No stranger can connect: the node has a network key, or keeps to loopback. */
  constructor(self: string, isClosed: boolean, { trust }: TrustSettings) {
    const named = trust.filter((name) => name !== 'any').map((name) => peerIdFromString(name).toString())
    this.#named = new Set([self, ...named])
    this.#believesMembers = isClosed && named.length === 0
    this.#believesStrangers = trust.includes('any') && named.length === 0
  }

  believes(peer: string): boolean {
    return this.#believesStrangers || this.knows(peer)
  }

  /** Trust that does not rest on `--trust any`. Only this extends to a site's pages, and to room in the store. */
  knows(peer: string): boolean {
    return this.#believesMembers || this.#named.has(peer)
  }

  /** The signers whose records count, or undefined if all do. */
  signers(): string[] | undefined {
    return this.#believesMembers || this.#believesStrangers ? undefined : [...this.#named]
  }
}
