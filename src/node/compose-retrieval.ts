import { setMaxListeners } from 'node:events'
import { ENGINE_VERSION } from '../engine/version.ts'
import { Splitter } from '../ingest/horizontal.ts'
import { Pipeline } from '../ingest/pipeline.ts'
import { W2mError } from '../model/errors.ts'
import { VARIANTS, variantName } from '../model/variant.ts'
import { Audit } from '../replication/audit.ts'
import { Comparison } from '../replication/comparison.ts'
import { IntakeService } from '../replication/intake-service.ts'
import { LeaseClock } from '../replication/lease-clock.ts'
import { Outbox } from '../replication/outbox.ts'
import { Owners } from '../replication/owners.ts'
import { Placement } from '../replication/placement.ts'
import { Publisher } from '../replication/publisher.ts'
import { Repair } from '../replication/repair.ts'
import { ReplicaStore } from '../replication/replica-store.ts'
import { RowService } from '../replication/row-service.ts'
import { Supplier } from '../replication/supplier.ts'
import { FetchLimits } from '../retrieval/fetch-limits.ts'
import { Home } from '../retrieval/home.ts'
import { HomeSearch } from '../retrieval/home-search.ts'
import { LaterCopies } from '../retrieval/later/later-copies.ts'
import { LaterFetcher } from '../retrieval/later/later-fetcher.ts'
import { LaterQueue } from '../retrieval/later/later-queue.ts'
import { PageService } from '../retrieval/page-service.ts'
import { Prefetch } from '../retrieval/prefetch.ts'
import { ReadAhead } from '../retrieval/read-ahead.ts'
import { RecordSearch } from '../retrieval/record-search.ts'
import { Retrieval } from '../retrieval/retrieval.ts'
import { RowSearch, type Wanted } from '../retrieval/row-search.ts'
import { SecretAddresses } from '../retrieval/secret-addresses.ts'
import { Snapshots } from '../retrieval/snapshots.ts'
import { serveUplink } from '../retrieval/uplink-service.ts'
import { Evictor } from '../storage/evictor.ts'
import { LaterStore } from '../storage/later/later-store.ts'
import { MemoryCache } from '../storage/memory-cache.ts'
import { DAY_MS } from '../usage/days.ts'
import type { Base, Core, Following, Searching } from './core.ts'
import type { Settings } from './settings.ts'

/** Builds replication, ingest and retrieval on a node's base, each from the parts above it in this file. */
export function composeRetrieval(
  base: Base & Following & Searching,
  settings: Settings,
  cacheBytes?: number,
): { core: Core; stop(): void } {
  const { identity, network, store, origins, workers, meter, log, clock } = base
  const { localPeer, peerTable, rpc, trust, scores, clocks, discovery } = network
  const stopping = new AbortController()
  const { signal } = stopping
  setMaxListeners(0, signal)

  // Replication: what this node holds, and how copies reach their owners.
  const leaseMs = settings.leaseDays * DAY_MS
  const memory = new MemoryCache(clock, cacheBytes)
  const owners = new Owners(localPeer, peerTable, discovery)
  const evictor = new Evictor(store, clock, (key) => owners.owns(key))
  const leaseClock = new LeaseClock(store, clocks, clock, leaseMs)
  const replicas = new ReplicaStore(store, evictor, leaseClock, memory, network, origins, meter, log)
  const outbox = new Outbox(network, signal)
  const audit = new Audit(rpc, scores, outbox, leaseMs)
  const supplier = new Supplier(rpc, store, replicas, outbox, meter, clock)
  const comparison = new Comparison(network, replicas, supplier, outbox)
  const repair = new Repair(network, store, replicas, owners, outbox, supplier, comparison)
  const placement = new Placement(rpc, replicas, memory, owners, outbox, repair)
  const publisher = new Publisher(identity, trust, replicas, memory, placement, meter, clock)

  // This node as a home: from a URL to a published snapshot.
  const pipeline = new Pipeline(origins, workers, new Splitter(network, workers, meter, settings.splitBytes))
  const records = new RecordSearch(network, owners, audit, clock)
  const limits = new FetchLimits(origins, workers, meter)
  const home = new Home(
    network,
    replicas,
    memory,
    records,
    limits,
    pipeline,
    publisher,
    placement,
    clock,
    signal,
  )

  // This node as a gateway: from a reader's request to a page.
  const homes = new HomeSearch(network, owners, replicas, records, home, origins.uplink, meter, clock)
  const searchFor = (wanted: Wanted): RowSearch => new RowSearch(network, owners, audit, meter, clock, wanted)
  // A gateway that is to remember nothing has nowhere to put what it would read ahead.
  const readAhead =
    (cacheBytes ?? Infinity) < 1e5 ? undefined : new ReadAhead(memory, replicas, searchFor, meter)
  const snapshots = new Snapshots(memory, replicas, searchFor, readAhead, homes, origins, trust, clock)
  const secrets = new SecretAddresses(network, owners, origins, replicas, memory, snapshots, home, clock)
  const prefetch = new Prefetch(settings.prefetch, homes, memory, trust, origins, meter, signal, clock)
  const laterStore = new LaterStore(store)
  const laterCopies = new LaterCopies(laterStore, store, replicas, trust)
  const laterFetcher = new LaterFetcher(
    laterStore,
    laterCopies,
    secrets,
    memory,
    origins,
    trust,
    store.limitBytes,
    signal,
  )
  const later = new LaterQueue(laterStore, laterFetcher, origins, clock, log)
  const retrieval = new Retrieval(
    memory,
    secrets,
    replicas,
    laterCopies,
    homes,
    home,
    records,
    snapshots,
    placement,
    prefetch,
    network,
    origins,
    meter,
    clock,
  )

  // What it answers to peers, and what it tells them that it can do.
  new RowService(network, replicas, memory)
  new IntakeService(network, origins, replicas, memory, repair, meter, clock)
  new PageService(network, origins, owners, replicas, placement, home, clock)
  serveUplink(network, origins)
  localPeer.update({ fetches: settings.fetch, engine: ENGINE_VERSION, variants: VARIANTS.map(variantName) })

  return {
    core: { ...base, memory, retrieval, snapshots, prefetch, later, home, pipeline, owners, repair },
    stop() {
      stopping.abort(new W2mError('declined', 'the node is stopping'))
      repair.stop()
      replicas.stop()
    },
  }
}
