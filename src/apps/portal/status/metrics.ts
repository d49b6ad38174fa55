import { Counter, Gauge, Registry } from 'prom-client'
import type { Network } from '../../../p2p/network.ts'
import type { Store } from '../../../storage/store.ts'
import { MEASURES, type Measure, SCOPES } from '../../../usage/days.ts'
import type { Meter } from '../../../usage/meter.ts'
import type { Workers } from '../../../workers/workers.ts'

const MEASURE_HELP: Record<Measure, string> = {
  requests: 'Requests',
  uploadBytes: 'Bytes sent',
  downloadBytes: 'Bytes received',
  originBytes: 'Bytes fetched from origins',
  faults: 'Faults seen',
}

/** No label names a peer or a site: anyone may read this, and the number of series stays fixed. */
export async function readMetrics(
  network: Network,
  store: Store,
  meter: Meter,
  workers: Workers,
): Promise<{ contentType: string; body: string }> {
  // The meter holds the counts, so that counting costs one addition. A registry lives for one scrape.
  const registry = new Registry()
  const registers = [registry]

  for (const [name, help, value] of gaugesOf(network, store, meter, workers))
    new Gauge({ name, help, registers }).set(value)
  for (const { name, help, value } of meter.counters()) {
    new Counter({ name: `w2m_${snakeCase(name)}_total`, help, registers }).inc(value)
  }
  for (const measure of MEASURES) {
    const name = `w2m_usage_${snakeCase(measure)}_total`
    const help = `${MEASURE_HELP[measure]}, for peers, for sites, and for the node's own portal`
    const counter = new Counter({ name, help, labelNames: ['scope'], registers })
    for (const scope of SCOPES) counter.inc({ scope }, meter.sinceStart[scope][measure])
  }
  const { user, system } = process.cpuUsage()
  new Counter({ name: 'process_cpu_seconds_total', help: 'CPU time used', registers }).inc(
    (user + system) / 1e6,
  )

  return { contentType: registry.contentType, body: await registry.metrics() }
}

function gaugesOf(
  network: Network,
  store: Store,
  meter: Meter,
  workers: Workers,
): Array<[name: string, help: string, value: number]> {
  const held = store.stats()
  const [upload, origin] = [meter.quota('upload'), meter.quota('origin')]
  return [
    ['w2m_peers', 'Peers in the routing table', network.peers().length],
    [
      'w2m_reachable',
      '1 if peers can dial this node, so that it owns keys',
      Number(network.reachability.owns),
    ],
    ['w2m_key_space_ratio', 'The share of all keys that this node owns', network.keySpaceShare()],
    ['w2m_store_writable', '1 if the store takes writes', Number(store.db.health().writable)],
    ['w2m_store_blocks', 'Blocks held', held.blocks],
    ['w2m_store_records', 'Records held', held.records],
    ['w2m_store_bytes', 'Size of the store', held.bytes],
    ['w2m_store_pinned_bytes', 'Packed bodies that are pinned', held.pinnedBytes],
    ['w2m_store_cache_bytes', 'Packed bodies that may be evicted', held.cacheBytes],
    ['w2m_store_limit_bytes', 'Limit of the store', held.limitBytes],
    ['w2m_upload_today_bytes', 'Bytes sent since midnight UTC', upload.usedBytes],
    ['w2m_upload_limit_bytes', 'Bytes that may be sent in a day; 0 is no limit', upload.limitBytes],
    ['w2m_origin_today_bytes', 'Bytes fetched from origins since midnight UTC', origin.usedBytes],
    ['w2m_origin_limit_bytes', 'Bytes that may be fetched in a day; 0 is no limit', origin.limitBytes],
    ['w2m_workers', 'Threads that may adapt at once', workers.size],
    ['w2m_worker_tasks', 'Tasks that run or wait for a worker', workers.load],
    ['process_resident_memory_bytes', 'Resident memory', process.memoryUsage.rss()],
    ['process_start_time_seconds', 'When the node started, in Unix seconds', meter.startedAt / 1000],
  ]
}

function snakeCase(name: string): string {
  return name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`)
}
