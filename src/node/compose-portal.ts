import { Api } from '../apps/portal/api.ts'
import { clientRoutes } from '../apps/portal/client-routes.ts'
import { catalogueRoutes } from '../apps/portal/collections/catalogue.ts'
import { KeptPages } from '../apps/portal/collections/kept-pages.ts'
import { searchRoutes } from '../apps/portal/collections/search.ts'
import { FileProxy } from '../apps/portal/file.ts'
import { homePage } from '../apps/portal/home.ts'
import { Images } from '../apps/portal/image.ts'
import { FormGuard } from '../apps/portal/later/guard.ts'
import { Later } from '../apps/portal/later/later.ts'
import { loggedTarget } from '../apps/portal/logged-target.ts'
import { createPortal } from '../apps/portal/portal.ts'
import { Reader } from '../apps/portal/read.ts'
import { statusRoutes } from '../apps/portal/status/routes.ts'
import { StatusReader } from '../apps/portal/status/status.ts'
import { showsStatusKey, statusKeyOf } from '../apps/portal/status/status-key.ts'
import { UplinkState } from '../apps/portal/uplink-state.ts'
import type { Sites } from '../apps/sites/sites.ts'
import { ResponseCache } from '../http/response-cache.ts'
import type { HttpApps } from '../http/server.ts'
import type { Core } from './core.ts'
import type { Settings } from './settings.ts'

/** Builds what the HTTP server hands its requests to. */
export function composePortal(
  core: Core,
  sites: Sites | undefined,
  settings: Settings,
  cacheBytes?: number,
): HttpApps {
  const { retrieval, snapshots, prefetch, owners, identity, network, store, origins, workers, meter, clock } =
    core
  const cache = new ResponseCache(clock, meter, cacheBytes)
  network.trust.membership.on('removal', () => cache.drop())
  core.memory.onForget((url) => cache.drop(url))
  const kept = new KeptPages(core.collections, origins, clock)
  const uplink = new UplinkState(network, origins.uplink)
  const later = new Later(core.later, new FormGuard(identity), uplink)
  const status = new StatusReader(network, store, meter, clock, core.repair, sites)
  const statusKey = statusKeyOf(identity)
  // Loaded on the first scrape, since most nodes never see one.
  const readMetrics = async () =>
    (await import('../apps/portal/status/metrics.ts')).readMetrics(network, store, meter, workers)
  const portal = createPortal(
    cache,
    new Reader(retrieval, snapshots, kept, later, prefetch, cache, clock, {
      name: settings.portalName,
      peerId: identity.peerId,
      fetches: settings.fetch,
    }),
    new Images(retrieval, snapshots, kept, workers),
    new FileProxy(snapshots, kept, origins, meter),
    new Api(retrieval, snapshots, kept, owners, clock),
    later,
    {
      '/': homePage(settings.portalName, uplink, core.collections),
      ...catalogueRoutes(core.collections),
      ...searchRoutes(core.search),
      ...statusRoutes(status, statusKey, readMetrics),
      ...clientRoutes(),
    },
  )
  return { portal, sites, loggedTarget, showsStatusKey: (request) => showsStatusKey(request, statusKey) }
}
