import type { Readable } from 'node:stream'
import type { Freshness, HeldFreshness } from '../model/freshness.ts'
import type { PageUrl } from '../model/page-url.ts'
import type { OriginHeaders } from './headers.ts'

export const FETCH_TIMEOUT_SECONDS = 30

export type RequestHeaders = Record<string, string | string[] | undefined>

export type BodyTest = (start: Uint8Array) => boolean

interface RequestOptions {
  signal?: AbortSignal | undefined
  /** Laid over the defaults. The caller leaves out hop-by-hop headers. */
  headers?: RequestHeaders | undefined
  /** Default `follow`. */
  redirect?: 'follow' | 'manual' | undefined
  /** Default 20 MB for `get`, and 100 MB for `open`. */
  maxBytes?: number | undefined
  /** A site's origin, as a URL. Requests to it pass the address guard and `--allow-host`. */
  ownOrigin?: string | undefined
}

export interface GetOptions extends RequestOptions {
  accept?: string | undefined
  /** The copy that is held. Its validators go only to its `url`, by default the one asked for. */
  previous?:
    | (HeldFreshness & {
        url?: string | undefined
        etag?: string | undefined
        lastModified?: string | undefined
      })
    | undefined
  /**
   * Gets the media type in lower case, or '' where there is none. It may give a test of the body's first
   * bytes in place of an answer. Default: every body is read.
   */
  readsBody?: ((mediaType: string, headers: OriginHeaders) => boolean | BodyTest) | undefined
  /** Awaited before more than 2 MB of a body is held. The wait does not count towards the time limit. */
  beforeLarge?: (() => Promise<void>) | undefined
  /** Whether a body of this type that passes the limit is left unread. Default: it is an error. */
  dropsTooLarge?: ((mediaType: string) => boolean) | undefined
}

export interface OpenOptions extends RequestOptions {
  method?: string | undefined
  /** The path and query, sent as they are in place of the URL's normalised ones. */
  target?: string | undefined
  body?: Readable | Uint8Array | string | undefined
}

export interface Opened {
  /** After redirects. */
  url: PageUrl
  status: number
  headers: OriginHeaders
  body: Readable
}

export interface Fetched extends Freshness, Omit<Opened, 'body'> {
  /** The place in the page that a redirect named, without its `#`. */
  fragment: string | undefined
  /** The whole header, with its charset. */
  contentType: string | undefined
  /** Decoded. Absent for a 304, and where `readsBody` said no. */
  body: Buffer | undefined
  /** The body is absent because of `dropsTooLarge`. */
  isTooLarge: boolean
  /** The body's size on the wire. Of one that was not read: its `Content-Length`, or 0. */
  sourceBytes: number
  etag: string | undefined
  lastModified: string | undefined
  retryAfterSeconds: number | undefined
}
