import { randomBytes } from 'node:crypto'
import { EventEmitter } from 'node:events'
import { isDeepStrictEqual } from 'node:util'
import { type Point, pointOfPeer } from '../routing/distance.ts'
import { dialAddressesOf, type Profile } from './profile.ts'

/** This node as its peers see it. Each part of the node writes what it offers into the profile. */
export class LocalPeer extends EventEmitter<{ change: [previous: Profile] }> {
  readonly id: string
  readonly point: Point
  #profile: Profile

  constructor(id: string, { offerRelay }: { offerRelay: boolean }) {
    super()
    this.id = id
    this.point = pointOfPeer(id)
    this.#profile = {
      run: randomBytes(8).toString('hex'),
      addresses: [],
      owns: false,
      fetches: false,
      uplink: true,
      engine: '',
      variants: [],
      sites: [],
      acceptsCrawls: false,
      relays: offerRelay,
      offers: false,
    }
  }

  get profile(): Profile {
    return this.#profile
  }

  /** Changes the profile. Every connected peer is told. */
  update(change: Partial<Profile>): void {
    const previous = this.#profile
    const profile = { ...previous, ...change }
    if (isDeepStrictEqual(profile, previous)) return
    this.#profile = profile
    this.emit('change', previous)
  }

  /** Full multiaddrs: public ones first, then private ones, then loopback. */
  addresses(): string[] {
    return dialAddressesOf({ id: this.id, addresses: this.#profile.addresses })
  }
}
