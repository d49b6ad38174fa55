import type { PageUrl } from './page-url.ts'
import type { PageRecord } from './record.ts'
import type { Contents } from './snapshot/contents.ts'
import type { BlockId } from './snapshot/ids.ts'
import type { Head } from './snapshot/outline.ts'
import type { Snapshot } from './snapshot/snapshot.ts'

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
  variant?: string | undefined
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

export interface IngestRequest {
  url: PageUrl
  /** What to revalidate. Given only where its snapshot is still to be had. */
  previous: Previous | undefined
  /** Work that no reader waits for: it yields to work that one does. */
  background: boolean
  /** The address may be a secret, so neither it nor the page may go to a peer. */
  isSecret: boolean
  signal: AbortSignal
}

/**
 * Turns a URL into a snapshot, for one variant. If it throws, `fateOfLastCopy` decides what a reader gets.
 */
export type Maker = (request: IngestRequest) => Promise<IngestResult>

/** Images are made at these widths only, so that readers share them. */
export const IMAGE_WIDTHS = [90, 180, 360, 720] as const

/** `jpeg` is for browsers without WebP: it gives PNG for drawings and transparency. */
export type ImageFormat = 'webp' | 'jpeg'

/** The variant for the widest fixed width that `width` holds, or else the narrowest. */
export function imageVariant(width: number, format: ImageFormat): string {
  return `image:${IMAGE_WIDTHS.findLast((fixed) => fixed <= width) ?? IMAGE_WIDTHS[0]}:${format}`
}
