import { join } from 'node:path'
import type { Logger } from 'pino'
import { CommandRegistry } from '../apps/control/registry.ts'
import { startControlServer } from '../apps/control/server.ts'
import { clientRoutes } from '../apps/portal/client-routes.ts'
import { createPortal } from '../apps/portal/portal.ts'
import { statusRoutes } from '../apps/portal/status/routes.ts'
import { showsStatusKey, statusKeyOf } from '../apps/portal/status/status-key.ts'
import type { Sites } from '../apps/sites/sites.ts'
import { startHttp } from '../http/server.ts'
import { registerImageMakers } from '../ingest/image-maker.ts'
import { registerPageMaker } from '../ingest/page-maker.ts'
import type { Clock } from '../model/clock.ts'
import { within } from '../model/waiting.ts'
import { type Lookup, Origins } from '../origin/origins.ts'
import type { HostOptions } from '../p2p/host.ts'
import type { Identity } from '../p2p/membership/identity.ts'
import { Pages } from '../retrieval/pages.ts'
import type { Parts } from '../retrieval/parts.ts'
import { Store } from '../storage/store.ts'
import { keepUsage } from '../storage/usage-table.ts'
import { Meter } from '../usage/meter.ts'
import { Workers } from '../workers/workers.ts'
import { composeNetwork } from './compose-network.ts'
import {
  loadIdentity,
  makeDataFolder,
  removeRunningNode,
  STORE_FILE,
  writeRunningNode,
} from './data-folder.ts'
import { keepInvitation } from './invitation.ts'
import { createLog } from './log.ts'
import { networkSettingsOf, rememberedPeers, rememberPeers } from './membership.ts'
import { nodeInfo } from './node-info.ts'
import type { Settings } from './settings.ts'

/** A node whose peers are slow to answer starts without them, and goes on joining. */
const JOIN_WAIT_MS = 5000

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
  /** Bounds the gateway's memory of pages and blocks, and that of rendered responses. */
  cacheBytes?: number
}

type NodeParts = Parts & { identity: Identity }

export interface RunningNode extends NodeParts {
  peerId: string
  /** The portal's address, without a last slash. Empty if the node serves no HTTP. */
  url: string
  commands: CommandRegistry
  /** Hands its rows on, then stops. */
  stop(): Promise<void>
  /** Stops at once, and tells no one. */
  crash(): Promise<void>
}

type Ending = () => unknown

/** The one place that wires the parts together. What it has started is ended again if a later part fails. */
export async function startNode(settings: Settings, overrides: Overrides = {}): Promise<RunningNode> {
  const endings: Ending[] = []
  try {
    const parts = await startParts(settings, overrides, endings)
    const faceEndings: Ending[] = []
    endings.push(() => endAll(faceEndings))
    await parts.network.start()
    const url = await startFaces(parts, { ...settings, cacheBytes: overrides.cacheBytes }, faceEndings)

    const { network, store, pages } = parts
    endings.push(rememberPeers(network, store, parts.clock))
    await within(JOIN_WAIT_MS, network.join(rememberedPeers(store)))
    const { data, networkKey, trust } = settings
    writeRunningNode(data, { url: url || undefined, addresses: network.addresses(), networkKey, trust })
    endings.push(() => removeRunningNode(data))

    const commands = new CommandRegistry()
    commands.handle(nodeInfo, () => ({ settings, isTemporary: overrides.isTemporary ?? false }))
    commands.handleGroup('crawl', async () =>
      (await import('./compose-crawl.ts')).serveOwnCrawls(parts, commands),
    )
    const control = await startControlServer(data, commands, parts.log)
    faceEndings.push(control.stop, () => commands.stop())

    let stopped: Promise<void> | undefined
    const end = (first: () => Promise<void>): Promise<void> => {
      stopped ??= first().finally(() => endAll(endings))
      return stopped
    }
    const stop = (): Promise<void> => end(() => endAll(faceEndings).finally(() => pages.handOver()))
    return { ...parts, peerId: network.peerId, url, commands, stop, crash: () => end(() => network.stop()) }
  } catch (error) {
    await endAll(endings)
    throw error
  }
}

async function startParts(settings: Settings, overrides: Overrides, endings: Ending[]): Promise<NodeParts> {
  const { clock = Date, log = createLog(settings), lookup, cacheBytes } = overrides
  const networkSettings = { ...networkSettingsOf(settings), changeOptions: overrides.libp2p }
  const meter = new Meter({ clock }, settings)

  makeDataFolder(settings.data)
  const store = new Store({ meter, log, clock }, { ...settings, path: join(settings.data, STORE_FILE) })
  endings.push(() => store.close())
  const identity = loadIdentity(settings.data)
  if (settings.join !== undefined) keepInvitation(settings.data, settings.join)
  endings.push(keepUsage(store.db, meter, log).stop)

  const workers = overrides.workers ?? new Workers(settings.workers)
  if (!overrides.workers) endings.push(() => workers.stop())
  const origins = new Origins({ meter, clock, lookup }, settings)
  endings.push(() => origins.stop())
  const network = await composeNetwork(identity, meter, log, clock, networkSettings)
  endings.push(() => network.stop())

  const base = { identity, network, store, origins, workers, meter, log, clock }
  const parts = { ...base, pages: new Pages(base, { ...settings, cacheBytes }) }
  endings.push(() => parts.pages.stop())
  registerPageMaker(parts, settings)
  registerImageMakers(parts)
  return parts
}

/** Gives the portal's address. */
async function startFaces(
  parts: NodeParts,
  settings: Settings & { cacheBytes: number | undefined },
  endings: Ending[],
): Promise<string> {
  // These two are loaded only when wanted, since they cost start-up time and memory.
  if (settings.acceptCrawls) {
    const { servePeerCrawls } = await import('./compose-crawl.ts')
    const crawls = servePeerCrawls(parts, settings.crawlConcurrency)
    endings.push(() => crawls.stop())
  }
  let sites: Sites | undefined
  if (settings.sites !== undefined) {
    const { startSites } = await import('./compose-sites.ts')
    sites = await startSites(parts, settings.sites, settings)
    endings.push(() => sites?.stop())
  }
  if (settings.http === false) return ''
  const portal = createPortal(parts, settings, { ...statusRoutes({ ...parts, sites }), ...clientRoutes() })
  const statusKey = statusKeyOf(parts.identity)
  const http = await startHttp(parts, settings, {
    portal,
    sites,
    showsStatusKey: (request) => showsStatusKey(request, statusKey),
  })
  endings.push(() => http.stop())
  return http.url
}

/** The last started is the first ended. One that fails does not keep the rest running. */
async function endAll(endings: Ending[]): Promise<void> {
  const ending = endings.pop()
  if (ending === undefined) return
  try {
    await ending()
  } finally {
    await endAll(endings)
  }
}
