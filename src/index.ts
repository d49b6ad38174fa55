import type { NodeCollections } from './collections/library.ts'
import type { SettingsInput } from './node/settings.ts'
import type { SearchAnswer, SearchOptions } from './search/commands.ts'

export type { ArchiveProgress, ExportResult, ImportResult } from './collections/archives/commands.ts'
export type { NodeCollections } from './collections/library.ts'
export type { FollowProgress } from './collections/peers/commands.ts'
export { type AdaptedPage, type AdaptOptions, adapt } from './ingest/adapted-page.ts'
export type { CollectionSummary } from './model/collection/summary.ts'
export type { SearchAnswer, SearchOptions, SearchResult } from './search/commands.ts'

/**
 * The flags of `w2m-node start`, in camelCase. Values may be written as on the command line.
 *
 * @example { http: '127.0.0.1:0', allowHost: ['example.com'], maxStoreBytes: '500MB', fetch: false }
 */
export type NodeSettings = Omit<SettingsInput, 'http'> & { http?: string | number | false | undefined }

export interface W2mNode {
  readonly peerId: string
  /** Where browsers connect, such as `http://127.0.0.1:8080`. */
  readonly url: string
  /** Full multiaddrs, which another node takes as `bootstrap`. */
  readonly addresses: string[]
  readonly collections: NodeCollections
  /** Searches the collections of this node and its peers, as `/api/search` does. */
  search(query: string, options?: SearchOptions & { signal?: AbortSignal }): Promise<SearchAnswer>
  /** Hands the node's rows on to its peers, then stops it. */
  stop(): Promise<void>
}

/**
 * Starts a node, as `w2m-node start` does.
 *
 * @example const node = await createNode({ http: '127.0.0.1:0', data: './data' })
 */
export async function createNode(settings: NodeSettings = {}): Promise<W2mNode> {
  // Loaded here, so that a program that only adapts pages never pays for libp2p.
  const [{ resolveSettings }, { startNode }, { collectionsOf }, { searchCollections }] = await Promise.all([
    import('./node/settings.ts'),
    import('./node/compose.ts'),
    import('./collections/library.ts'),
    import('./search/commands.ts'),
  ])
  const { peerId, url, network, commands, stop } = await startNode(resolveSettings(settings))
  return {
    peerId,
    url,
    get addresses(): string[] {
      return network.addresses()
    },
    collections: collectionsOf(commands),
    search: (query, { signal, ...options } = {}) =>
      commands.run(searchCollections, { query, ...options }, { signal }),
    stop,
  }
}
