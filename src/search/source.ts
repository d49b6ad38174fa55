import type { CollectionEntry } from '../model/collection/entry.ts'
import type { CollectionRoot } from '../model/collection/root.ts'
import type { Contents } from '../model/snapshot/contents.ts'
import type { BlockId, SnapshotId } from '../model/snapshot/ids.ts'

/** What search uses of one version of a collection. */
export interface Searchable {
  id: string
  root: CollectionRoot
  isHeld: boolean
  holder: string
  entries(): AsyncIterable<CollectionEntry>
  contents(snapshot: SnapshotId): Promise<Contents>
  blocks(contents: Contents, ids: BlockId[]): Promise<Uint8Array[]>
}

/** What search uses of a node's collections. It sees no other page, so what readers read cannot be found. */
export interface SearchSource {
  held(): Searchable[]
  /** Those of peers too, as far as they are known without asking. */
  known(): Searchable[]
  catalogue(signal?: AbortSignal): Promise<Searchable[]>
  get(ref: string): Searchable
  open(ref: string, signal?: AbortSignal): Promise<Searchable>
  refOf(root: CollectionRoot): string
  /** The peers that hold it, the best first. */
  holdersOf(root: CollectionRoot): string[]
  onChange(listener: () => void): () => void
}
