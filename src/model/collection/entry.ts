import type { PageUrl } from '../page-url.ts'
import type { SnapshotId } from '../snapshot/ids.ts'

export const KEPT_KINDS = ['page', 'picture', 'file'] as const
export type KeptKind = (typeof KEPT_KINDS)[number]

export interface KeptEntry {
  kind: KeptKind
  /** Where it was found, after redirects. */
  url: PageUrl
  snapshot: SnapshotId
  /** When this very content was first saved, in Unix milliseconds on the publisher's clock. */
  savedAt: number
  /** The size of what the origin sent. */
  sourceBytes?: number | undefined
}

export interface RedirectEntry {
  kind: 'redirect'
  url: PageUrl
  to: PageUrl
  /** Without its `#`. */
  fragment?: string | undefined
}

/** A line of a collection's listing. One address may have several kinds: a PDF is a page and a file. */
export type CollectionEntry = KeptEntry | RedirectEntry

/** An entry that was added has no `before`, and one that was removed no `after`. */
export interface EntryChange {
  before?: CollectionEntry | undefined
  after?: CollectionEntry | undefined
}

/** What a conditional request needs. */
export interface Validators {
  etag?: string | undefined
  lastModified?: string | undefined
}
