import { randomUUID } from 'node:crypto'
import { LRUCache } from 'lru-cache'
import type { Meter } from '../../usage/meter.ts'
import type { Connections } from '../peers/connections.ts'
import type { LocalPeer } from '../peers/local-peer.ts'
import type { PeerScores } from '../peers/peer-scores.ts'
import type { PeerTable } from '../peers/peer-table.ts'
import { type Contact, dialAddressesOf, NEIGHBOURS } from '../peers/profile.ts'
import { closest, compareDistance, type Placed, type Point, pointOfKey, pointOfPeer } from './distance.ts'
import type { RoutingTable } from './routing-table.ts'

/** Dials under way to the peers that one referrer has listed. */
const MAX_DIALS_PER_REFERRER = 24

/** A walk takes some four steps, and each may need a dial. */
const ROUND_TRIPS_PER_WALK = 12

/** A walk dials some twenty peers, so a node that joins makes one, and the others later. */
const REFRESH = { nextBucketMs: 10 * 60_000, nextRoundMs: 6 * 3_600_000, walkMs: 30_000 }

/** A key for a bucket is found by trial, and each deeper one takes twice as many. This covers 100,000 nodes. */
const DEEPEST_BUCKET = 12

/** Finds new peers: those that other peers refer us to, and those near a key, by a Kademlia look-up. */
export class Discovery {
  readonly #self: string
  readonly #point: Point
  #nextWalk = { bucket: 0, at: 0 }
  readonly #dials = new Map<string, { referrer: string; done: Promise<boolean> }>()
  /** Keyed by address as well as peer ID, so that a false address cannot keep us from the true one. */
  readonly #failed = new LRUCache<string, true>({ max: 1000, ttl: 15_000 })

  constructor(
    localPeer: LocalPeer,
    private readonly peers: PeerTable,
    private readonly connections: Connections,
    private readonly table: RoutingTable,
    private readonly scores: PeerScores,
    private readonly meter: Meter,
  ) {
    this.#self = localPeer.id
    this.#point = localPeer.point
    peers.on('neighbours', ({ id }, contacts) => {
      void this.follow(id, contacts, localPeer.point, peers.owning(), NEIGHBOURS)
    })
  }

  /** Connects to the peers near a key. With few peers, the node knows them all already. */
  async lookUp(key: string, signal: AbortSignal): Promise<void> {
    if (this.peers.owning().length < NEIGHBOURS || !this.table.mayLookUp) return
    this.meter.counter('kademlia_look_ups', 'Walks of the DHT after the known owners lacked a key').add()
    const delays = this.peers
      .owning()
      .map(({ id }) => this.peers.expectedMs(id))
      .sort((a, b) => a - b)
    const found = await this.table.lookUp(
      key,
      signal,
      ROUND_TRIPS_PER_WALK * (delays[delays.length >> 1] ?? 0),
    )
    await Promise.all(found.map((peer) => this.connections.handshakeDone(peer)))
  }

  /**
   * Fills the buckets beyond the nearest peers, whom hellos bring, with a walk for each. Cheap when none is due.
   * In a network of up to 20 there are no such buckets.
   */
  async refresh(signal: AbortSignal): Promise<void> {
    const farthest = closest(this.#point, this.peers.owning(), NEIGHBOURS)[NEIGHBOURS - 1]
    if (farthest === undefined || performance.now() < this.#nextWalk.at) return
    const bucketOf = (point: Point): number => Math.clz32(point[0] ^ this.#point[0])
    const { bucket } = this.#nextWalk
    const isLast = bucket >= Math.min(bucketOf(farthest.point), DEEPEST_BUCKET)
    this.#nextWalk = {
      bucket: isLast ? 0 : bucket + 1,
      at: performance.now() + (isLast ? REFRESH.nextRoundMs : REFRESH.nextBucketMs),
    }
    let key = randomUUID()
    while (bucketOf(pointOfKey(key)) !== bucket) key = randomUUID()
    await this.table.lookUp(key, signal, REFRESH.walkMs)
  }

  /** Like `meet`, for only the contacts that would be among the `count` closest to `target`, beside `known`. */
  async follow(
    referrer: string,
    contacts: Contact[],
    target: Point,
    known: Placed[],
    count: number,
  ): Promise<boolean> {
    const last = closest(target, known, count)[count - 1]
    const closer = this.#unconnected(contacts).filter(
      ({ id }) => !last || compareDistance(target, pointOfPeer(id), last.point) < 0,
    )
    return this.meet(referrer, closer)
  }

  /** Dials the contacts that are not connected. Returns true if any of them answered. */
  async meet(referrer: string, contacts: Contact[]): Promise<boolean> {
    if (this.scores.avoids(referrer)) return false
    const met = await Promise.all(this.#unconnected(contacts).map((contact) => this.#dial(referrer, contact)))
    return met.includes(true)
  }

  async settled(): Promise<void> {
    while (this.#dials.size > 0) await Promise.all(Array.from(this.#dials.values(), ({ done }) => done))
  }

  #unconnected(contacts: Contact[]): Contact[] {
    return contacts.filter(({ id }) => id !== this.#self && !this.peers.live.has(id))
  }

  async #dial(referrer: string, contact: Contact): Promise<boolean> {
    const addresses = dialAddressesOf(contact)
    const key = addresses.join(' ')
    const running = this.#dials.get(key)
    if (running) return running.done
    const underWay = [...this.#dials.values()].filter((dial) => dial.referrer === referrer).length
    if (addresses.length === 0 || this.#failed.has(key) || underWay >= MAX_DIALS_PER_REFERRER) return false
    const done = this.connections
      .dial(addresses)
      .then(
        () => true,
        (error: Error) => {
          this.#failed.set(key, true)
          // Time-outs do not count: when this node is under load, many honest referrals time out at once.
          if (!/Timeout|Abort|DialDenied/.test(error.name))
            this.scores.lapse(referrer, 'names peers that do not answer')
          return false
        },
      )
      .finally(() => this.#dials.delete(key))
    this.#dials.set(key, { referrer, done })
    return done
  }
}
