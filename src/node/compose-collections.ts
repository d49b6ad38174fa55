import { handleArchiveCommands } from '../collections/archives/handlers.ts'
import { ArchiveImporter } from '../collections/archives/import.ts'
import { handleCollectionCommands } from '../collections/handlers.ts'
import type { CommandHandlers } from '../model/command.ts'
import type { Core } from './core.ts'

/** Adds the handlers of `collection-…`. This file is loaded when the first of them is called. */
export function serveCollectionCommands(node: Core, commands: CommandHandlers): void {
  handleCollectionCommands(commands, node.collections, node.store, node.memory)
  const importer = new ArchiveImporter(node.collections, node.store, node.pipeline, node.workers, node.clock)
  handleArchiveCommands(commands, node.collections, node.workers, importer)
}
