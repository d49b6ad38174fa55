import { peerIdFromString } from '@libp2p/peer-id'
import { Membership } from './membership.ts'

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
  constructor(
    private readonly self: string,
    isClosed: boolean,
    { trust }: TrustSettings,
    readonly membership = new Membership(),
  ) {
    const named = trust.filter((name) => name !== 'any').map((name) => peerIdFromString(name).toString())
    this.#named = new Set([self, ...named])
    this.#believesMembers = isClosed && named.length === 0
    this.#believesStrangers = trust.includes('any') && named.length === 0
  }

  /** Whether this signer's word counts, for a record or for a version of a collection. */
  believes(peer: string): boolean {
    return (this.#believesStrangers && !this.isRemoved(peer)) || this.knows(peer)
  }

  /** Trust that does not rest on `--trust any`. Only this extends to a site's pages, and to room in the store. */
  knows(peer: string): boolean {
    if (this.#named.has(peer)) return !this.isRemoved(peer)
    return this.#believesMembers && this.membership.vouchesFor(peer)
  }

  /**
   * The signer was removed, or has no credential. Its records are not taken, kept or given, even to a peer that asks
   * for them. Short of this, a node also holds records that only its peers believe.
   */
  refuses(signer: string): boolean {
    return !this.membership.vouchesFor(signer) && !this.believes(signer)
  }

  isRemoved(peer: string): boolean {
    return peer !== this.self && this.membership.isRemoved(peer)
  }

  /** The signers whose records count, or undefined if all do that are not refused. */
  signers(): string[] | undefined {
    if (this.#believesMembers || this.#believesStrangers) return undefined
    return [...this.#named].filter((peer) => !this.isRemoved(peer))
  }

  /** The name in the invitation that a peer joined with. */
  nameOf(peer: string): string | undefined {
    return this.membership.member?.roster.nameOf(peer)
  }
}
