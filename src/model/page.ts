import type { PageRecord } from './record.ts'
import type { Contents } from './snapshot/contents.ts'
import type { BlockId } from './snapshot/ids.ts'
import type { Head } from './snapshot/outline.ts'
import type { Snapshot } from './snapshot/snapshot.ts'
import type { Variant } from './variant.ts'

/** Where an answer came from. `origin` means that this node or the home asked the origin for it. */
export type Source = 'memory' | 'store' | 'peer' | 'origin'

/** A trusted record with the outlines of its snapshot. */
export interface Page {
  record: PageRecord
  contents: Contents
  /** When it must be asked for again: the record's own time, capped by this node. */
  freshUntil: number
  /** It is past its time, and the origin could not give a newer one. */
  stale: boolean
  /** False for a `no-store` or `private` answer, which stays in the gateway's memory. */
  shared: boolean
  source: Source
}

export interface PageOptions {
  signal?: AbortSignal | undefined
  /** Default: the portal's page. */
  variant?: Variant | undefined
  /** This node fetches the page itself, whatever it or its peers hold. */
  direct?: boolean | undefined
  /** The row that is said to hold the address. If that is so, and the row is shared, the address is no secret. */
  foundIn?: BlockId | undefined
  /** The address comes from a secret page, and is as secret, however it looks. */
  isSecret?: boolean | undefined
}

/** What one visit to an origin gave. */
export interface IngestResult {
  /** `unchanged` confirms the snapshot of the previous record. */
  snapshot: Snapshot | 'unchanged'
  freshForMs: number
  shared: boolean
  /** The origin said `public`. */
  isPublic?: boolean | undefined
  sourceBytes: number
  etag?: string | undefined
  lastModified?: string | undefined
  noTransform?: boolean | undefined
  /** The anchor that a redirect named. */
  fragment?: string | undefined
}

/** The last snapshot's validators. `url` is where it was found, after redirects. */
export type Previous = Pick<PageRecord, 'etag' | 'lastModified' | 'sourceBytes' | 'noTransform'> &
  Pick<Head, 'url' | 'engine'> & { freshForMs: number }
