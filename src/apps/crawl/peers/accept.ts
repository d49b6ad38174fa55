import type { Parts } from '../../../retrieval/parts.ts'
import { Sessions } from './sessions.ts'

export interface AcceptSettings {
  acceptCrawls: boolean
  fetch: boolean
  crawlConcurrency: number
}

const OPS = ['open', 'lease', 'collect', 'close'] as const

/** Takes crawl work from the peers that this node trusts, if its settings say so. */
export function acceptCrawls(parts: Parts, settings: AcceptSettings): { stop(): Promise<void> } {
  if (!settings.acceptCrawls || !settings.fetch) return { stop: async () => {} }
  const sessions = new Sessions(parts, settings.crawlConcurrency)
  for (const op of OPS)
    parts.network.handle(`crawl-${op}`, async (payload, { peer }) => sessions[op](peer, payload))
  parts.network.setProfile({ acceptsCrawls: true })
  return { stop: () => sessions.stop() }
}
