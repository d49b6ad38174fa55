import { join } from 'node:path'
import type { Logger } from 'pino'
import { CommandRegistry } from '../apps/control/registry.ts'
import { startControlServer } from '../apps/control/server.ts'
import type { Sites } from '../apps/sites/sites.ts'
import { Plans } from '../collections/collect/plans.ts'
import { RefreshSchedule } from '../collections/collect/schedule.ts'
import { Collections } from '../collections/collections.ts'
import { reclaimSalvagedPins } from '../collections/salvaged-pins.ts'
import { startHttp } from '../http/server.ts'
import { Packer } from '../ingest/packer.ts'
import type { Clock } from '../model/clock.ts'
import { messageOf } from '../model/errors.ts'
import { within } from '../model/waiting.ts'
import { type Lookup, Origins } from '../origin/origins.ts'
import type { HostOptions } from '../p2p/host.ts'
import { LaterStore } from '../storage/later/later-store.ts'
import { Store } from '../storage/store.ts'
import { keepUsage } from '../storage/usage-table.ts'
import { Meter } from '../usage/meter.ts'
import { Workers } from '../workers/workers.ts'
import { composeFollowing } from './compose-following.ts'
import { composeNetwork } from './compose-network.ts'
import { composePortal } from './compose-portal.ts'
import { composeRetrieval } from './compose-retrieval.ts'
import { composeSearch } from './compose-search.ts'
import type { Core } from './core.ts'
import {
  keepLimits,
  loadIdentity,
  makeDataFolder,
  removeRunningNode,
  STORE_FILE,
  writeRunningNode,
} from './data-folder.ts'
import { createLog } from './log.ts'
import { reloadMembers } from './members/folder.ts'
import { RunningMembership } from './members/running.ts'
import { networkSettingsOf, rememberedPeers, rememberPeers } from './membership.ts'
import { nodeInfo } from './node-info.ts'
import type { Settings } from './settings.ts'

/** A node whose peers are slow to answer starts without them, and goes on joining. */
const JOIN_WAIT_MS = 5000

/** How long a clean stop may spend on handing its rows on. */
const HAND_OVER_MS = 25_000

/** For commands, simulations and tests. */
export interface Overrides {
  /** The node serves one command, and stops with it. */
  isTemporary?: boolean
  /** A pool that several nodes share. The caller stops it. */
  workers?: Workers
  clock?: Clock
  log?: Logger
  lookup?: Lookup
  libp2p?: (options: HostOptions) => HostOptions
  /** Has peers check that they can dial the node even on loopback, where that is otherwise taken for granted. */
  probesLoopback?: boolean
  /** Bounds the gateway's memory of pages and blocks, and that of rendered responses. */
  cacheBytes?: number
}

export interface RunningNode extends Core {
  peerId: string
  /** The portal's address, without a last slash. Empty if the node serves no HTTP. */
  url: string
  commands: CommandRegistry
  /** Hands its rows on, then stops. */
  stop(): Promise<void>
  /** Stops at once, and tells no one. */
  crash(): Promise<void>
}

type Cleanup = () => unknown

/** Builds a node and starts it. If a part fails to start, those before it are stopped again. */
export async function startNode(settings: Settings, overrides: Overrides = {}): Promise<RunningNode> {
  const cleanups: Cleanup[] = []
  try {
    const core = await composeCore(settings, overrides, cleanups)
    const appCleanups: Cleanup[] = []
    cleanups.push(() => cleanUp(appCleanups))
    const membership = new RunningMembership(settings, core.identity, core.network, core.store, core.log)
    membership.start()
    await core.network.start()
    const url = await startApps(core, { ...settings, cacheBytes: overrides.cacheBytes }, appCleanups)

    const { network, store } = core
    cleanups.push(rememberPeers(network, store, core.clock))
    core.catalogue.joined = network.join(rememberedPeers(store))
    await within(JOIN_WAIT_MS, core.catalogue.joined)
    const { data, networkKey, trust } = settings
    const noteWhereabouts = (): void =>
      writeRunningNode(data, { url: url || undefined, addresses: network.addresses(), networkKey, trust })
    noteWhereabouts()
    if (!overrides.isTemporary) keepLimits(settings)
    // After the router has given a new address, `invite` must not hand out the old one.
    network.localPeer.on('change', noteWhereabouts)
    cleanups.push(() => {
      network.localPeer.off('change', noteWhereabouts)
      removeRunningNode(data)
    })

    const commands = new CommandRegistry()
    commands.handle(nodeInfo, () => ({ settings, isTemporary: overrides.isTemporary ?? false }))
    commands.handle(reloadMembers, ({ waits }) => membership.reload(waits))
    commands.handleGroup('crawl', async () =>
      (await import('./compose-crawl.ts')).serveOwnCrawls(core, commands),
    )
    const schedule = new RefreshSchedule(
      new Plans(store.db),
      commands,
      core.origins.uplink,
      core.clock,
      core.log,
    )
    commands.handleGroup('collection', async () =>
      (await import('./compose-collections.ts')).serveCollectionCommands(core, commands, schedule),
    )
    commands.handleGroup('search', async () =>
      (await import('../search/handlers.ts')).handleSearchCommands(
        commands,
        core.collections,
        core.search,
        core.indexer,
      ),
    )
    const control = await startControlServer(data, commands, core.log)
    appCleanups.push(
      control.stop,
      () => commands.stop(),
      () => schedule.stop(),
    )
    if (settings.fetch && !overrides.isTemporary) schedule.start()
    if (!overrides.isTemporary) core.keepCurrent.start()
    appCleanups.push(() => core.keepCurrent.stop())
    if (!overrides.isTemporary) core.later.start()
    appCleanups.push(() => core.later.stop())
    // A command that ran during the start could not tell the node.
    membership.load()

    let stopped: Promise<void> | undefined
    const end = (first: () => Promise<void>): Promise<void> => {
      stopped ??= first().finally(() => cleanUp(cleanups))
      return stopped
    }
    const stop = (): Promise<void> => end(() => cleanUp(appCleanups).finally(() => handOver(core)))
    return { ...core, peerId: network.peerId, url, commands, stop, crash: () => end(() => network.stop()) }
  } catch (error) {
    await cleanUp(cleanups)
    throw error
  }
}

async function composeCore(settings: Settings, overrides: Overrides, cleanups: Cleanup[]): Promise<Core> {
  const { clock = Date, log = createLog(settings), lookup, cacheBytes } = overrides
  const networkSettings = {
    ...networkSettingsOf(settings),
    changeOptions: overrides.libp2p,
    probesLoopback: overrides.probesLoopback,
  }
  const meter = new Meter({ clock }, settings)

  makeDataFolder(settings.data)
  const store = new Store(meter, log, clock, { ...settings, path: join(settings.data, STORE_FILE) })
  cleanups.push(() => store.close())
  await store.upgrade()
  const identity = loadIdentity(settings.data)
  cleanups.push(keepUsage(store.db, meter, log).stop)

  const workers = overrides.workers ?? new Workers(settings.workers)
  if (!overrides.workers) cleanups.push(() => workers.stop())
  const packer = new Packer(store, workers, log)
  cleanups.push(() => packer.stop())
  const origins = new Origins({ meter, clock, lookup }, settings)
  cleanups.push(() => origins.stop())
  const network = await composeNetwork(identity, meter, log, clock, networkSettings)
  cleanups.push(() => network.stop())

  const collections = new Collections(store, packer, identity, clock, log)
  // First, since collections let go of every salvaged pin that is not theirs.
  new LaterStore(store).reclaimPins()
  reclaimSalvagedPins(collections, store.pins).catch((error) =>
    log.warn(`a collection was damaged with the store, and needs a refresh: ${messageOf(error)}`),
  )
  const base = { identity, network, store, origins, workers, packer, collections, meter, log, clock }
  const searching = composeSearch(base)
  cleanups.push(() => searching.indexer.stop())
  const { core, stop } = composeRetrieval(
    { ...base, ...composeFollowing(base), ...searching },
    settings,
    cacheBytes,
  )
  cleanups.push(stop)
  const { trust } = network
  trust.membership.on('removal', () => core.memory.forgetSigners((signer) => trust.refuses(signer)))
  return core
}

/** Starts the crawl service, sites and the HTTP server. Returns the portal's address. */
async function startApps(
  core: Core,
  settings: Settings & { cacheBytes: number | undefined },
  cleanups: Cleanup[],
): Promise<string> {
  // These two are loaded only when wanted, since they cost start-up time and memory.
  if (settings.acceptCrawls) {
    const { servePeerCrawls } = await import('./compose-crawl.ts')
    const crawls = servePeerCrawls(core, settings.crawlConcurrency)
    cleanups.push(() => crawls.stop())
  }
  let sites: Sites | undefined
  if (settings.sites !== undefined) {
    const { startSites } = await import('./compose-sites.ts')
    sites = await startSites(core, settings.sites, settings)
    cleanups.push(() => sites?.stop())
  }
  if (settings.http === false) return ''
  const apps = composePortal(core, sites, settings, settings.cacheBytes)
  const http = await startHttp(core.meter, core.log, core.clock, settings, apps)
  cleanups.push(() => http.stop())
  return http.url
}

/** Offers all that this node holds to those who own it once the node has left. */
async function handOver({ network, repair }: Core): Promise<void> {
  await network.leave()
  await within(HAND_OVER_MS, repair.run())
}

/** The last started is the first ended. One that fails does not keep the rest running. */
async function cleanUp(cleanups: Cleanup[]): Promise<void> {
  const cleanup = cleanups.pop()
  if (cleanup === undefined) return
  try {
    await cleanup()
  } finally {
    await cleanUp(cleanups)
  }
}
