import { W2mError } from './errors.ts'
import { MAX_URL_BYTES, type PageUrl, parsePageUrl } from './page-url.ts'
import { isSnapshotId, type SnapshotId } from './snapshot/ids.ts'

export const RECORD_VERSION = 1
export const MAX_RECORD_BYTES = 2 * MAX_URL_BYTES + 4096

/** Comes before the statement in what is signed, so that the signature means nothing elsewhere. */
export const SIGNATURE_CONTEXT = 'w2m-record:'

export const MAX_EARLIER_COPIES = 3
export const MAX_EARLIER_TITLE_CHARS = 60

/** A snapshot that was replaced by one that shares almost nothing with it. */
export interface EarlierCopy {
  snapshot: SnapshotId
  title: string
  replacedAt: number
}

/** "At this time, this URL gave this snapshot, fresh until then." Times are Unix milliseconds. */
export interface Statement {
  /** The address that was asked for. The snapshot's head has the one after redirects. */
  url: PageUrl
  /** Empty for the portal's page; else `image:…`. */
  variant: string
  /** Null retires the page: its origin answered 410 or 451. */
  snapshot: SnapshotId | null
  /** When the origin was asked, on the signer's clock. */
  fetchedAt: number
  /** Its place in the order of its key's records, where `fetchedAt` would put it before one that it replaces. */
  sequence?: number
  freshUntil: number
  /** The size of what the origin sent, as it came over the wire. */
  sourceBytes: number
  etag?: string
  lastModified?: string
  /** The origin sent `no-transform`. */
  noTransform?: true
  /** The anchor that a redirect named, without its `#`. */
  fragment?: string
  /** The newest first. */
  earlier?: EarlierCopy[]
  /** The peer ID of an Ed25519 key. */
  signer: string
}

/** A record as it is sent and stored: the statement as JSON, and Ed25519 over context and text. */
export interface SignedRecord {
  text: string
  signature: Uint8Array
}

/** A record whose signature has been checked. */
export interface PageRecord extends Statement {
  signed: SignedRecord
}

/** The DHT key of a record. No block ID holds a colon, so the two kinds of key never meet. */
export function keyOf({ url, variant }: { url: PageUrl; variant: string }): string {
  return variant === '' ? url : `${url} ${variant}`
}

export function isVariant(text: unknown): text is string {
  return typeof text === 'string' && /^[\w:.-]{0,128}$/.test(text)
}

/** An `ETag` or `Last-Modified` that can go into a request's headers. */
export function isValidator(text: unknown): text is string {
  return typeof text === 'string' && /^[ -~]{1,256}$/.test(text)
}

function isEarlierCopy(copy: Partial<EarlierCopy> | null): boolean {
  return (
    isSnapshotId(copy?.snapshot) &&
    Number.isSafeInteger(copy.replacedAt) &&
    typeof copy.title === 'string' &&
    copy.title.length <= MAX_EARLIER_TITLE_CHARS
  )
}

export function encodeStatement(statement: Statement): string {
  return JSON.stringify({ version: RECORD_VERSION, ...statement })
}

/** Reads a statement from a stranger. It does not check the signature. */
export function decodeStatement(text: string): Statement {
  try {
    if (text.length > MAX_RECORD_BYTES) throw new Error('it is too large')
    const fields = JSON.parse(text)
    const { url, variant, snapshot, fetchedAt, freshUntil, sourceBytes, signer } = fields
    if (fields.version !== RECORD_VERSION) throw new Error(`its version is not ${RECORD_VERSION}`)
    const isSound =
      parsePageUrl(url) === url &&
      isVariant(variant) &&
      (snapshot === null || isSnapshotId(snapshot)) &&
      [fetchedAt, freshUntil, sourceBytes].every((count) => Number.isSafeInteger(count) && count >= 0) &&
      typeof signer === 'string'
    if (!isSound) throw new Error('a field is wrong')
    const statement: Statement = { url, variant, snapshot, fetchedAt, freshUntil, sourceBytes, signer }
    for (const name of ['etag', 'lastModified'] as const) {
      if (isValidator(fields[name])) statement[name] = fields[name]
    }
    if (Number.isSafeInteger(fields.sequence) && fields.sequence > fetchedAt)
      statement.sequence = fields.sequence
    if (fields.noTransform === true) statement.noTransform = true
    if (isValidator(fields.fragment)) statement.fragment = fields.fragment
    if (Array.isArray(fields.earlier))
      statement.earlier = fields.earlier.filter(isEarlierCopy).slice(0, MAX_EARLIER_COPIES)
    return statement
  } catch (error) {
    throw new W2mError('bad-message', `a record is malformed: ${(error as Error).message}`)
  }
}
