import { join } from 'node:path'
import { AnswerFile } from '../apps/sites/cache/answer-file.ts'
import { AnswerStore } from '../apps/sites/cache/answer-store.ts'
import { SiteCache } from '../apps/sites/cache/site-cache.ts'
import { PeerService } from '../apps/sites/cache/site-peers.ts'
import { SiteGateway } from '../apps/sites/gateway/gateway.ts'
import { imageSecretOf } from '../apps/sites/gateway/image-key.ts'
import { createReadyHits } from '../apps/sites/gateway/ready-hits.ts'
import { createRenderedScreens, SharedAnswers } from '../apps/sites/gateway/shared-answer.ts'
import { SiteOrigin } from '../apps/sites/gateway/site-origin.ts'
import { SiteWork } from '../apps/sites/gateway/site-work.ts'
import type { Site } from '../apps/sites/site-file/site.ts'
import { readSiteFolder, Sites } from '../apps/sites/sites.ts'
import type { Base } from './core.ts'
import type { Settings } from './settings.ts'

const CACHE_FILE = 'sites.db'

/** Apart from compose.ts, so that a node without sites does not load their code. */
export async function startSites(node: Base, path: string, settings: Settings): Promise<Sites> {
  const { identity, network, origins, store, workers, meter, log, clock } = node
  const folder = await readSiteFolder(path, log)
  const answers = new AnswerStore(new AnswerFile(join(settings.data, CACHE_FILE), store, log, clock))
  const screens = createRenderedScreens()
  const readyHits = createReadyHits()
  const peerService = new PeerService(network)

  const createGateway = (site: Site): SiteGateway => {
    const origin = new SiteOrigin(origins, site, settings.fetchTimeoutSeconds)
    const work = new SiteWork(site, workers, meter, log, clock)
    const cache = new SiteCache(site, answers, network, clock, imageSecretOf(site, identity.privateKey.raw))
    const shared = new SharedAnswers(site, work, screens, meter, clock)
    return new SiteGateway(site, origin, work, cache, shared, readyHits, peerService)
  }
  return new Sites(folder, answers, createGateway, log)
}
