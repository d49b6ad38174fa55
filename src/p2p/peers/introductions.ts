import { LRUCache } from 'lru-cache'
import { closest, compareDistance, type Placed, type Point, pointOfPeer } from '../routing/distance.ts'
import type { PeerScores } from './peer-scores.ts'
import { dialAddressesOf, type Peers } from './peers.ts'
import type { Contact } from './profile.ts'

/** Dials under way on one peer's word. */
const MAX_DIALS_PER_NAMER = 24

/** Dials the peers that other peers name, as far as they are closer to something than those we know. */
export class Introductions {
  readonly #peers: Peers
  readonly #scores: PeerScores
  readonly #self: string
  readonly #dials = new Map<string, { namer: string; done: Promise<boolean> }>()
  /** By address too, so that a false address cannot keep us from the true one. */
  readonly #failed = new LRUCache<string, true>({ max: 1000, ttl: 15_000 })

  constructor(parts: { peers: Peers; scores: PeerScores }, self: string) {
    this.#peers = parts.peers
    this.#scores = parts.scores
    this.#self = self
  }

  /** Gives true if it met a peer that is closer to `target` than the last of the `count` closest of `known`. */
  async follow(
    namer: string,
    contacts: Contact[],
    target: Point,
    known: Placed[],
    count: number,
  ): Promise<boolean> {
    const last = closest(target, known, count)[count - 1]
    const closer = this.#strangers(contacts).filter(
      ({ id }) => !last || compareDistance(target, pointOfPeer(id), last.point) < 0,
    )
    return this.meet(namer, closer)
  }

  /** Gives true if any of them is a new peer now. */
  async meet(namer: string, contacts: Contact[]): Promise<boolean> {
    if (this.#scores.avoids(namer)) return false
    const met = await Promise.all(this.#strangers(contacts).map((contact) => this.#dial(namer, contact)))
    return met.includes(true)
  }

  async settled(): Promise<void> {
    while (this.#dials.size > 0) await Promise.all(Array.from(this.#dials.values(), ({ done }) => done))
  }

  #strangers(contacts: Contact[]): Contact[] {
    return contacts.filter(({ id }) => id !== this.#self && !this.#peers.live.has(id))
  }

  async #dial(namer: string, contact: Contact): Promise<boolean> {
    const addresses = dialAddressesOf(contact)
    const key = addresses.join(' ')
    const running = this.#dials.get(key)
    if (running) return running.done
    const onItsWord = [...this.#dials.values()].filter((dial) => dial.namer === namer).length
    if (addresses.length === 0 || this.#failed.has(key) || onItsWord >= MAX_DIALS_PER_NAMER) return false
    const done = this.#peers
      .dial(addresses)
      .then(
        () => true,
        (error: Error) => {
          this.#failed.set(key, true)
          // Under load, an honest peer's friends time out too, and all at once.
          if (!/Timeout|Abort|DialDenied/.test(error.name))
            this.#scores.lapse(namer, 'names peers that do not answer')
          return false
        },
      )
      .finally(() => this.#dials.delete(key))
    this.#dials.set(key, { namer, done })
    return done
  }
}
