import { Fetcher, type FetcherOptions } from '../apps/crawl/fetch/fetcher.ts'
import { handleCrawlCommands } from '../apps/crawl/node/handlers.ts'
import { acceptCrawls } from '../apps/crawl/peers/accept.ts'
import { Sessions } from '../apps/crawl/peers/sessions.ts'
import type { CommandHandlers } from '../model/command.ts'
import type { Core } from './core.ts'

// Apart from compose.ts, so that a node that never crawls does not load the crawler.

/** Fetches for the crawls that the node's owner starts. */
export function serveOwnCrawls(node: Core, commands: CommandHandlers): void {
  handleCrawlCommands(commands, node.network, node.origins, fetchersOf(node))
}

/** Fetches for the crawls that peers start. */
export function servePeerCrawls(node: Core, concurrency: number): Sessions {
  const sessions = new Sessions(node.network, fetchersOf(node), node.log, concurrency)
  acceptCrawls(node.network, sessions)
  return sessions
}

function fetchersOf({ origins, workers, home, meter, clock }: Core): (options: FetcherOptions) => Fetcher {
  return (options) => new Fetcher(origins, workers, home, meter, clock, options)
}
