import type { Logger } from 'pino'
import type { Collections } from '../collections/collections.ts'
import type { Catalogue } from '../collections/peers/catalogue.ts'
import type { Follower } from '../collections/peers/follower.ts'
import type { KeepCurrent } from '../collections/peers/keep-current.ts'
import type { Packer } from '../ingest/packer.ts'
import type { Pipeline } from '../ingest/pipeline.ts'
import type { Clock } from '../model/clock.ts'
import type { Origins } from '../origin/origins.ts'
import type { Identity } from '../p2p/membership/identity.ts'
import type { Network } from '../p2p/network.ts'
import type { Owners } from '../replication/owners.ts'
import type { Repair } from '../replication/repair.ts'
import type { Home } from '../retrieval/home.ts'
import type { LaterQueue } from '../retrieval/later/later-queue.ts'
import type { Prefetch } from '../retrieval/prefetch.ts'
import type { Retrieval } from '../retrieval/retrieval.ts'
import type { Snapshots } from '../retrieval/snapshots.ts'
import type { Indexer } from '../search/index/indexer.ts'
import type { Search } from '../search/search.ts'
import type { MemoryCache } from '../storage/memory-cache.ts'
import type { Store } from '../storage/store.ts'
import type { Meter } from '../usage/meter.ts'
import type { Workers } from '../workers/workers.ts'

/** A node's ways to its peers, its disk, origins and its threads. */
export interface Base {
  identity: Identity
  network: Network
  store: Store
  origins: Origins
  workers: Workers
  packer: Packer
  collections: Collections
  meter: Meter
  log: Logger
  clock: Clock
}

/** How collections pass between peers. */
export interface Following {
  catalogue: Catalogue
  follower: Follower
  keepCurrent: KeepCurrent
}

export interface Searching {
  search: Search
  indexer: Indexer
}

/** A node without its apps. Only the files that compose a node see it whole: each app is handed what it uses. */
export interface Core extends Base, Following, Searching {
  memory: MemoryCache
  retrieval: Retrieval
  snapshots: Snapshots
  prefetch: Prefetch
  later: LaterQueue
  home: Home
  pipeline: Pipeline
  owners: Owners
  repair: Repair
}
