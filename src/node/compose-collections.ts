import { handleArchiveCommands } from '../collections/archives/handlers.ts'
import { ArchiveImporter } from '../collections/archives/import.ts'
import { Collector } from '../collections/collect/collector.ts'
import { handleCollectCommands } from '../collections/collect/handlers.ts'
import type { RefreshSchedule } from '../collections/collect/schedule.ts'
import { SiteReader } from '../collections/collect/site-reader.ts'
import { handleCollectionCommands } from '../collections/handlers.ts'
import { handleFollowCommand } from '../collections/peers/handlers.ts'
import { W2mImporter } from '../collections/w2m-file/import.ts'
import type { CommandHandlers } from '../model/command.ts'
import { waitingForIndex } from '../search/handlers.ts'
import type { Core } from './core.ts'

/** Adds the handlers of `collection-…`. This file is loaded when the first of them is called. */
export function serveCollectionCommands(
  node: Core,
  registry: CommandHandlers,
  schedule: RefreshSchedule,
): void {
  const commands = waitingForIndex(registry, node.collections, node.indexer)
  handleCollectionCommands(commands, node.collections, node.store, node.memory)
  const reader = new SiteReader(node.store, node.origins, node.pipeline, node.workers, node.home, node.clock)
  const collector = new Collector(node.collections, node.store, reader, node.clock, node.identity.peerId)
  handleCollectCommands(commands, node.collections, collector, node.follower, schedule.review)
  handleFollowCommand(commands, node.collections, node.follower)
  const importer = new ArchiveImporter(node.collections, node.store, node.pipeline, node.workers, node.clock)
  const w2mImporter = new W2mImporter(node.collections, node.store, node.network.trust, node.follower)
  handleArchiveCommands(commands, node.collections, node.store, node.workers, importer, w2mImporter)
}
