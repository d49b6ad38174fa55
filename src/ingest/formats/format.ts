import type { Segmented } from '../../engine/adapt.ts'
import type { ParsedPage } from '../../engine/parse/parse.ts'
import type { PageUrl } from '../../model/page-url.ts'
import type { Piece } from '../../model/snapshot/snapshot.ts'
import type { Variant } from '../../model/variant.ts'

/** What an address gave, whether an origin, an archive or a saved file had it. */
export interface Resource {
  /** Where it was found, after redirects. */
  url: PageUrl
  contentType: string | undefined
  /** The `Content-Disposition` header. */
  disposition?: string | undefined
  /** Decompressed. Absent where no format wanted them. */
  bytes: Uint8Array | undefined
  /** The bytes are absent because they pass the limit. */
  isTooLarge?: boolean | undefined
  /** As it came over the wire, if that is known. */
  size?: number | undefined
  /** Default: the portal's page. */
  variant?: Variant | undefined
}

/** Clean HTML in `regions` is split into blocks afterwards. A format that splits for itself gives `pieces`. */
export interface Extracted extends Segmented {
  pieces?: Piece[]
}

/** One kind of resource. The main thread loads every format, so `extract` imports what is heavy on first use. */
export interface Format {
  variant: Variant['kind']
  /** The `engine` in the heads that it gives. A snapshot of another version is not revalidated, but made anew. */
  engine: string
  /** The media type is in lower case, and empty where none was named. */
  accepts(mediaType: string, isAttachment: boolean): boolean
  /** Matches the first bytes, read as Latin-1. A match goes before any media type. */
  signature?: Pick<RegExp, 'test'>
  /** Runs in a worker if there are bytes. A caller that has parsed them as a page passes its tree. */
  extract(resource: Resource, parsed?: ParsedPage): Promise<Extracted>
}
