import { Indexer } from '../search/index/indexer.ts'
import { TermIndex } from '../search/index/term-index.ts'
import { LocalSearch } from '../search/local-search.ts'
import { PeerSearch, serveSearch } from '../search/peer-search.ts'
import { Search } from '../search/search.ts'
import type { Base, Searching } from './core.ts'

/** Starts the indexer, which the caller stops. */
export function composeSearch({ collections, store, network, origins, log }: Base): Searching {
  const index = new TermIndex(store.db)
  const indexer = new Indexer(collections, store, index, log)
  const local = new LocalSearch(index, store.pins, (url) => origins.denies(url))
  serveSearch(network, collections, local)
  indexer.start()
  return {
    search: new Search(collections, indexer, local, new PeerSearch(network, collections, origins)),
    indexer,
  }
}
