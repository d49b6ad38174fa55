import { LRUCache } from 'lru-cache'
import { keyOf } from '../model/record.ts'
import type { LocalPeer } from '../p2p/peers/local-peer.ts'
import type { PeerTable } from '../p2p/peers/peer-table.ts'
import type { Contact, Profile } from '../p2p/peers/profile.ts'
import type { Discovery } from '../p2p/routing/discovery.ts'
import { COPIES, closest, compareDistance, type Placed, pointOfKey } from '../p2p/routing/distance.ts'
import { KeySpace } from './key-space.ts'
import { isBelieved, type PageQuery } from './page-copy.ts'

/** A node that can own keys: this one, or a peer for as long as it stays connected. */
export interface Member extends Placed {
  readonly id: string
}

/** Who owns a key, and who is its home, as far as this node knows its peers. */
export class Owners {
  readonly self: Member
  readonly #away = new LRUCache<string, Member>({ max: 100, ttl: 24 * 3600_000 })
  #space = new KeySpace<Member>([])

  constructor(
    private readonly localPeer: LocalPeer,
    private readonly peers: PeerTable,
    private readonly discovery: Discovery,
  ) {
    this.self = { id: localPeer.id, point: localPeer.point }
    peers.on('lost', ({ id, point, profile }) => {
      if (profile.owns) this.#away.set(id, { id, point })
    })
  }

  members(): Member[] {
    const peers = this.peers.owning()
    return this.localPeer.profile.owns || peers.length === 0 ? [this.self, ...peers] : peers
  }

  /** Who owns which ranges if this node is among the owners. */
  keySpace(): KeySpace<Member> {
    const members = [this.self, ...this.peers.owning()]
    const known = this.#space.members
    if (members.length !== known.length || members.some((member, index) => member !== known[index]))
      this.#space = new KeySpace(members)
    return this.#space
  }

  /** Whether a peer that was lost today would own the key, and so may hold what no one else has. */
  isOwnerAway(key: string): boolean {
    const away = [...this.#away.values()].filter(({ id }) => !this.peers.live.has(id))
    return closest(pointOfKey(key), [...this.members(), ...away], COPIES).some((owner) =>
      away.includes(owner),
    )
  }

  /** The closest first. */
  of(key: string, count = COPIES): string[] {
    return closest(pointOfKey(key), this.members(), count).map(({ id }) => id)
  }

  /** Like `of`, after a walk of the DHT for peers that this node has not met. */
  async lookUp(key: string, signal = new AbortController().signal): Promise<string[]> {
    await this.discovery.lookUp(key, signal)
    return this.of(key)
  }

  owns(key: string): boolean {
    return this.of(key).includes(this.self.id)
  }

  /**
   * The nodes that could be the home, the best first. One that owns nothing comes after all that do, and one
   * with no uplink is the last resort.
   */
  homes(query: PageQuery, count: number, passed?: Set<string>): string[] {
    const point = pointOfKey(keyOf(query))
    const fitting = [{ ...this.self, profile: this.localPeer.profile }, ...this.peers.usable()].filter(
      ({ id, profile }) =>
        canProduce(profile, query) && isBelieved({ signer: id }, query) && !passed?.has(id),
    )
    const linked = fitting.filter(({ profile }) => profile.uplink)
    const owning = linked.filter(({ profile }) => profile.owns)
    const others = linked.filter(({ profile }) => !profile.owns)
    const offline = fitting.filter(({ profile }) => !profile.uplink)
    const ranked = [...closest(point, owning, count), ...others, ...closest(point, offline, count)]
    return ranked.slice(0, count).map(({ id }) => id)
  }

  /** Peers that a caller would take as the home before this node, had it known them. */
  betterHomes(query: PageQuery, skip: string[]): Contact[] {
    const point = pointOfKey(keyOf(query))
    return this.peers.contactsNear(
      point,
      COPIES,
      (peer) =>
        compareDistance(point, peer.point, this.self.point) < 0 &&
        canProduce(peer.profile, query) &&
        peer.profile.uplink &&
        isBelieved({ signer: peer.id }, query) &&
        !skip.includes(peer.id) &&
        !this.peers.isQuiet(peer.id),
    )
  }
}

function canProduce({ fetches, variants }: Profile, { variant }: PageQuery): boolean {
  return fetches && variants.includes(variant)
}
