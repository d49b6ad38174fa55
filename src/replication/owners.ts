import { keyOf } from '../model/record.ts'
import type { Network } from '../p2p/network.ts'
import type { Contact, Profile } from '../p2p/peers/profile.ts'
import { COPIES, closest, compareDistance, type Placed, pointOfKey } from '../p2p/routing/distance.ts'
import { isBelieved, type PageQuery } from './page-copy.ts'

/** A node that can own keys: this one, or a peer for as long as it stays connected. */
export interface Member extends Placed {
  readonly id: string
}

/** Who owns a key, and who is its home, as far as this node knows its peers. */
export class Owners {
  readonly self: Member
  readonly #network: Network

  constructor(network: Network) {
    this.#network = network
    this.self = { id: network.peerId, point: network.point }
  }

  members(): Member[] {
    const peers = this.#network.owning()
    return this.#network.profile.owns || peers.length === 0 ? [this.self, ...peers] : peers
  }

  /** The closest first. */
  of(key: string, count = COPIES): string[] {
    return closest(pointOfKey(key), this.members(), count).map(({ id }) => id)
  }

  owns(key: string): boolean {
    return this.of(key).includes(this.self.id)
  }

  /**
   * The nodes that could be the home, the best first. One that owns nothing comes after all that do, and one
   * with no uplink is the last resort.
   */
  homes(ask: PageQuery, count: number, passed?: Set<string>): string[] {
    const point = pointOfKey(keyOf(ask))
    const fitting = [{ ...this.self, profile: this.#network.profile }, ...this.#network.usable()].filter(
      ({ id, profile }) => makes(profile, ask) && isBelieved({ signer: id }, ask) && !passed?.has(id),
    )
    const linked = fitting.filter(({ profile }) => profile.uplink)
    const owning = linked.filter(({ profile }) => profile.owns)
    return [
      ...closest(point, owning, count),
      ...linked.filter(({ profile }) => !profile.owns),
      ...closest(
        point,
        fitting.filter(({ profile }) => !profile.uplink),
        count,
      ),
    ]
      .slice(0, count)
      .map(({ id }) => id)
  }

  /** Peers that an asker would take as the home before this node, had it known them. */
  betterHomes(ask: PageQuery, skip: string[]): Contact[] {
    const point = pointOfKey(keyOf(ask))
    return this.#network.contactsNear(
      point,
      COPIES,
      (peer) =>
        compareDistance(point, peer.point, this.self.point) < 0 &&
        makes(peer.profile, ask) &&
        peer.profile.uplink &&
        isBelieved({ signer: peer.id }, ask) &&
        !skip.includes(peer.id) &&
        !this.#network.isQuiet(peer.id),
    )
  }
}

function makes({ fetches, variants }: Profile, { variant }: PageQuery): boolean {
  return fetches && variants.includes(variant)
}
