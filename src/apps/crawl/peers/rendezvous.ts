import { hash } from 'node:crypto'

/**
 * The peer whose hash with this host is highest. When a peer leaves only its own hosts move, and
 * one that joins takes an even share from all the others.
 */
export function peerFor<Peer extends { id: string }>(host: string, peers: Iterable<Peer>): Peer | undefined {
  let best: Peer | undefined
  let bestWeight = ''
  for (const peer of peers) {
    const weight = hash('sha256', `${peer.id} ${host}`, 'hex')
    if (weight > bestWeight) [best, bestWeight] = [peer, weight]
  }
  return best
}
