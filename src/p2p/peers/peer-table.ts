import { EventEmitter } from 'node:events'
import { W2mError } from '../../model/errors.ts'
import { closest, type Point } from '../routing/distance.ts'
import type { Channel } from '../rpc/channel.ts'
import type { PeerScores } from './peer-scores.ts'
import type { Contact, Profile } from './profile.ts'

/** A peer that has said hello, on a channel that is still open. One that comes back is a new object. */
export interface Peer {
  readonly id: string
  readonly point: Point
  profile: Profile
  /** Requests go out on the last, which is the newest. */
  readonly channels: Channel[]
  /** The other end of the connection on which it first said hello. */
  readonly remoteAddress: string
  readonly dialledByUs: boolean
  /** We have sent it a hello, whose reply lists its neighbours. */
  askedForNeighbours: boolean
  /** Sweeps of the upkeep since it was last heard, and since it last did more than a ping. */
  sweepsSilent: number
  sweepsUnused: number
  /** This node waits for its news, so it is kept while unused, and dialled again when lost. */
  isNeeded?: boolean
}

export interface PeerInfo {
  id: string
  profile: Profile
  faults: number
  /** It misbehaved lately, so it is asked nothing and owns nothing here. */
  avoided: boolean
  roundTripMs: number
}

interface PeerEvents {
  /** A peer arrived, or sent a new profile. */
  hello: [peer: Peer]
  /** A peer listed its neighbours. */
  neighbours: [peer: Peer, neighbours: Contact[]]
  lost: [peer: Peer, cause: Error]
  /** Who owns which keys may have changed: a peer came, went or is avoided, or a profile changed. */
  change: []
}

/** The connected peers. `Connections` fills it, and the rest of the node reads it. */
export class PeerTable extends EventEmitter<PeerEvents> {
  readonly live = new Map<string, Peer>()

  constructor(private readonly scores: PeerScores) {
    super()
    // Each site listens, and a node may serve hundreds.
    this.setMaxListeners(0)
    scores.on('avoid', () => this.emit('change'))
  }

  /** Calls `listener` on every `change`, until the returned function is called. */
  onChange(listener: () => void): () => void {
    this.on('change', listener)
    return () => this.off('change', listener)
  }

  list(): PeerInfo[] {
    return Array.from(this.live.values(), ({ id, profile, channels }) => ({
      id,
      profile,
      faults: this.scores.faultsOf(id),
      avoided: this.scores.avoids(id),
      roundTripMs: channels.at(-1)?.link.roundTripMs ?? 0,
    }))
  }

  /** The peers that are not avoided. */
  usable(): Peer[] {
    return [...this.live.values()].filter(({ id }) => !this.scores.avoids(id))
  }

  /** The usable peers that own keys. */
  owning(): Peer[] {
    return this.usable().filter(({ profile }) => profile.owns)
  }

  /** The owning peers closest to a point, in the form in which a reply lists them. */
  contactsNear(point: Point, count: number, fits: (peer: Peer) => boolean = () => true): Contact[] {
    return closest(point, this.owning().filter(fits), count).map(contactOf)
  }

  /** How long an exchange of so many bytes with a peer should take now, without the peer's own work. */
  expectedMs(id: string, bytes = 0): number {
    return this.live.get(id)?.channels.at(-1)?.link.expectedMs(bytes) ?? 0
  }

  isQuiet(id: string): boolean {
    return this.live.get(id)?.channels.at(-1)?.isQuiet ?? false
  }

  disconnect(id: string, cause: Error): void {
    for (const channel of [...(this.live.get(id)?.channels ?? [])]) channel.close(cause)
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
