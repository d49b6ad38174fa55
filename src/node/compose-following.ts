import { Catalogue } from '../collections/peers/catalogue.ts'
import { Follower } from '../collections/peers/follower.ts'
import { HolderSearch } from '../collections/peers/holder-search.ts'
import { KeepCurrent } from '../collections/peers/keep-current.ts'
import { Offers } from '../collections/peers/offers.ts'
import { PeerCollections } from '../collections/peers/remote.ts'
import type { Base, Following } from './core.ts'

/** Builds the parts by which collections pass between peers. */
export function composeFollowing({ collections, network, store, origins, log }: Base): Following {
  new Offers(collections, network, store, origins)
  const catalogue = new Catalogue(network)
  const search = new HolderSearch(network, catalogue, collections)
  collections.useRemote(new PeerCollections(network, catalogue, search))
  const follower = new Follower(collections, store, network, catalogue, search, origins, log)
  const keepCurrent = new KeepCurrent(follower, catalogue, search, network, store, log)
  // A collection that came in a file may have a newer version waiting at a peer.
  collections.onChange(() => keepCurrent.wake())
  return { catalogue, follower, keepCurrent }
}
