import type { CollectionSummary } from '../model/collection/summary.ts'
import type { CommandRunner } from '../model/command.ts'
import { forgetPage, listCollections, removeCollection } from './commands.ts'

/** `node.collections`: what the `collection` commands do. A name may be `NAME@PUBLISHER`. */
export interface NodeCollections {
  /** What `/api/collections` gives. */
  list(): Promise<CollectionSummary[]>
  /** Unpins a collection on this node. */
  remove(name: string): Promise<void>
  /** Drops one page from this node's cache. It stays in the `collections` that list it. */
  forget(url: string): Promise<{ url: string; copies: number; collections: string[] }>
}

export function collectionsOf(node: CommandRunner): NodeCollections {
  return {
    list: () => node.run(listCollections, {}),
    remove: async (name) => void (await node.run(removeCollection, { name })),
    forget: (url) => node.run(forgetPage, { url }),
  }
}
