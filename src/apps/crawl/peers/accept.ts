import type { Network } from '../../../p2p/network.ts'
import { crawlClose, crawlCollect, crawlLease, crawlOpen } from './messages.ts'
import type { Sessions } from './sessions.ts'

/** Takes crawl work from the peers that this node trusts. */
export function acceptCrawls(network: Network, sessions: Sessions): void {
  const { rpc } = network
  rpc.handle(crawlOpen, (request, { peer }) => sessions.open(peer, request))
  rpc.handle(crawlLease, (request, { peer }) => sessions.lease(peer, request))
  rpc.handle(crawlCollect, (request, { peer }) => sessions.collect(peer, request))
  rpc.handle(crawlClose, (request, { peer }) => sessions.close(peer, request))
  network.localPeer.update({ acceptsCrawls: true })
}
