import type { Parts } from '../../../retrieval/parts.ts'
import { crawlClose, crawlCollect, crawlLease, crawlOpen } from './messages.ts'
import { Sessions } from './sessions.ts'

export interface AcceptSettings {
  acceptCrawls: boolean
  fetch: boolean
  crawlConcurrency: number
}

/** Takes crawl work from the peers that this node trusts, if its settings say so. */
export function acceptCrawls(parts: Parts, settings: AcceptSettings): { stop(): Promise<void> } {
  if (!settings.acceptCrawls || !settings.fetch) return { stop: async () => {} }
  const sessions = new Sessions(parts, settings.crawlConcurrency)
  const { rpc } = parts.network
  rpc.handle(crawlOpen, (request, { peer }) => sessions.open(peer, request))
  rpc.handle(crawlLease, (request, { peer }) => sessions.lease(peer, request))
  rpc.handle(crawlCollect, (request, { peer }) => sessions.collect(peer, request))
  rpc.handle(crawlClose, (request, { peer }) => sessions.close(peer, request))
  parts.network.setProfile({ acceptsCrawls: true })
  return { stop: () => sessions.stop() }
}
