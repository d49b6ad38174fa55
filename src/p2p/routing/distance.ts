import { hash } from 'node:crypto'
import { peerIdFromString } from '@libp2p/peer-id'

/** A place in the key space: the first 96 bits of a SHA-256 hash, which no two honest keys share. */
export type Point = readonly [number, number, number]

export interface Placed {
  readonly point: Point
}

/** How many nodes own each key. */
export const COPIES = 3

export function pointOfKey(key: string | Uint8Array): Point {
  const digest = hash('sha256', key, 'buffer')
  return [digest.readUInt32BE(0), digest.readUInt32BE(4), digest.readUInt32BE(8)]
}

/** As Kademlia places a peer: by the hash of its ID's multihash. */
export function pointOfPeer(peerId: string): Point {
  return pointOfKey(peerIdFromString(peerId).toMultihash().bytes)
}

/** Negative if `a` is closer to `target` than `b` is, by XOR. */
export function compareDistance(target: Point, a: Point, b: Point): number {
  const word = a[0] !== b[0] ? 0 : a[1] !== b[1] ? 1 : 2
  return ((a[word] ^ target[word]) >>> 0) - ((b[word] ^ target[word]) >>> 0)
}

/** The `count` members closest to `target`, the closest first. One pass, since repair asks it of every row. */
export function closest<Member extends Placed>(
  target: Point,
  members: Iterable<Member>,
  count: number,
): Member[] {
  const best: Member[] = []
  for (const member of members) {
    let at = best.length
    while (at > 0 && compareDistance(target, member.point, (best[at - 1] as Member).point) < 0) at--
    if (at >= count) continue
    best.splice(at, 0, member)
    if (best.length > count) best.pop()
  }
  return best
}

/** The share of all keys for which `own` is among the owners. */
export function keySpaceShare(own: Point, others: Iterable<Placed>): number {
  // A peer that first differs from us at some bit is the closer one for the keys that side with it
  // there: half of them, whatever happens at the other bits.
  const peersAtBit = new Map<number, number>()
  for (const { point } of others) {
    const word = own[0] !== point[0] ? 0 : own[1] !== point[1] ? 1 : 2
    const bit = word * 32 + Math.clz32(own[word] ^ point[word])
    peersAtBit.set(bit, (peersAtBit.get(bit) ?? 0) + 1)
  }
  let shareWithCloser = Array.from({ length: COPIES }, (_, closer): number => (closer === 0 ? 1 : 0))
  for (const peers of peersAtBit.values()) {
    shareWithCloser = shareWithCloser.map((share, closer, all) => (share + (all[closer - peers] ?? 0)) / 2)
  }
  return shareWithCloser.reduce((sum, share) => sum + share)
}
