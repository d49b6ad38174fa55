import { resolve } from 'node:path'
import type { CollectionSummary } from '../model/collection/summary.ts'
import type { CommandRunner, RunOptions } from '../model/command.ts'
import {
  type ArchiveProgress,
  type ExportResult,
  exportCollection,
  type ImportResult,
  importCollection,
} from './archives/commands.ts'
import {
  type AddOptions,
  addCollection,
  type CollectProgress,
  type CollectResult,
  refreshCollection,
} from './collect/commands.ts'
import { forgetPage, listCollections, removeCollection } from './commands.ts'
import { type FollowProgress, followCollection } from './peers/commands.ts'

/** `node.collections`: what the `collection` commands do. A name may be `NAME@PUBLISHER`. */
export interface NodeCollections {
  /** Keeps the pages in the folder of `url` and below with their pictures and files, or the articles of a feed. */
  add(name: string, url: string, options?: AddOptions & RunOptions<CollectProgress>): Promise<CollectResult>
  /** Fetches what has changed. `force` publishes a version that loses most pages. */
  refresh(name: string, options?: { force?: boolean } & RunOptions<CollectProgress>): Promise<CollectResult>
  /** Keeps a whole copy of a peer's collection, and keeps it current. `publisher` is a peer ID. */
  follow(name: string, options?: { publisher?: string } & RunOptions<FollowProgress>): Promise<CollectResult>
  /** What `/api/collections` gives. */
  list(): Promise<CollectionSummary[]>
  /** Unpins a collection on this node. */
  remove(name: string): Promise<void>
  /** Makes a collection of a `.w2m`, ZIM, WARC or WACZ file. `force` replaces one of that name even if most pages are lost. */
  import(
    file: string,
    options?: { name?: string; force?: boolean } & RunOptions<ArchiveProgress>,
  ): Promise<ImportResult>
  /** Writes a `.w2m` or `.epub` file. With `since`, a `.w2m` file has only what changed after that version. */
  export(
    name: string,
    file: string,
    options?: { since?: string } & RunOptions<ArchiveProgress>,
  ): Promise<ExportResult>
  /** Drops one page from this node's cache. It stays in the `collections` that list it. */
  forget(url: string): Promise<{ url: string; copies: number; collections: string[] }>
}

export function collectionsOf(node: CommandRunner): NodeCollections {
  return {
    add: (name, url, { signal, onProgress, ...options } = {}) =>
      node.run(addCollection, { ...options, name, url }, { signal, onProgress }),
    refresh: (name, { force, ...options } = {}) => node.run(refreshCollection, { name, force }, options),
    follow: (name, { publisher, ...options } = {}) =>
      node.run(followCollection, { name, publisher }, options),
    list: () => node.run(listCollections, {}),
    remove: async (name) => void (await node.run(removeCollection, { name })),
    import: (file, { name, force, ...options } = {}) =>
      node.run(importCollection, { file: resolve(file), name, force }, options),
    export: (name, file, { since, ...options } = {}) =>
      node.run(exportCollection, { name, file: resolve(file), since }, options),
    forget: (url) => node.run(forgetPage, { url }),
  }
}
