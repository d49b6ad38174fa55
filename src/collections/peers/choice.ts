import { type CollectionRoot, idOf } from '../../model/collection/root.ts'
import { W2mError } from '../../model/errors.ts'
import type { Network } from '../../p2p/network.ts'
import type { Catalogue } from './catalogue.ts'

/** The ID of the one collection that `ref` can mean, held or offered. */
export function chooseCollection(
  ref: string,
  held: CollectionRoot[],
  catalogue: Catalogue,
  network: Network,
): string {
  const offered = catalogue.offers().map(({ root }) => root)
  const roots = [...held, ...offered]
  const ids = [...new Set(roots.map(idOf))].filter((id) => id === ref || id.startsWith(`${ref}@`))
  const [name = '', publisher] = ref.split('@')
  if (publisher && network.trust.isRemoved(publisher)) throw removedPublisher(name)
  if (ids.length === 1) return ids[0] as string
  if (ids.length > 1) {
    const choices = ids.slice(0, 10).map((id) => {
      const peer = id.split('@')[1] as string
      const member = network.trust.nameOf(peer)
      return `--publisher ${peer}${member ? ` (${member})` : ''}`
    })
    throw new W2mError(
      'bad-request',
      `${ids.length} publishers use the name "${name}": add ${choices.join(' or ')}`,
    )
  }
  const names = [...new Set(offered.map((root) => (publisher ? idOf(root) : root.name)))].slice(0, 20)
  const cause =
    network.peerTable.live.size === 0
      ? 'this node has no peer in reach; see --join and --bootstrap'
      : names.length > 0
        ? `there is ${names.join(', ')}`
        : 'its peers offer none from a publisher that it believes'
  throw new W2mError(
    'not-found',
    `no peer offers a collection ${JSON.stringify(ref.slice(0, 120))}: ${cause}`,
  )
}

export function removedPublisher(name: string): W2mError {
  return new W2mError(
    'untrusted',
    `the publisher of "${name}" was removed from this network, so no version of it is taken`,
  )
}
