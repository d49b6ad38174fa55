import type { Clock } from '../model/clock.ts'
import { W2mError } from '../model/errors.ts'
import type { Source } from '../model/page.ts'
import { hostOf, type PageUrl } from '../model/page-url.ts'
import { keyOf, type PageRecord, type SignedRecord } from '../model/record.ts'
import { isBeyondHorizon, isFresh } from '../model/record-order.ts'
import type { Secrecy } from '../model/sharing.ts'
import { type Contents, readContents, readingOrder } from '../model/snapshot/contents.ts'
import { type BlockId, type SnapshotId, snapshotOf } from '../model/snapshot/ids.ts'
import type { Row } from '../model/snapshot/snapshot.ts'
import { verifyRecord } from '../p2p/membership/identity.ts'
import type { ReplyOf } from '../p2p/rpc/operation.ts'
import { MAX_PAGE_UNPACKED_BYTES, type pageOp } from './messages.ts'
import { type PackedRow, rowUnpacker } from './packed-rows.ts'

/** Which page is wanted, and on what terms. */
export interface PageQuery {
  url: PageUrl
  /** The variant's name, since a node also stores and serves variants that it cannot produce. */
  variant: string
  /** The signers that count, or undefined for all. */
  signers: string[] | undefined
  /** No reader waits for it. */
  background?: boolean | undefined
  /** Absent for an address that peers may see. */
  secrecy?: Exclude<Secrecy, 'ordinary'> | undefined
  /** A snapshot that must be made again, since rows of it are lost. */
  lost?: SnapshotId | undefined
}

/** A checked record, with as many checked rows of its snapshot as were at hand. */
export interface PageCopy {
  record: PageRecord
  rows: PackedRow[]
  /** Undefined unless every outline is among the rows. */
  contents: Contents | undefined
  source: Source
  /** The origin could not give a newer one. */
  stale: boolean
  shared: boolean
  /** Of a page that was fetched as a secret: no hop on the way to it said `private` or `no-store`. */
  isStorable?: boolean | undefined
}

/** Whether a record answers the query, so that the origin need not be asked. */
export function satisfies(record: PageRecord, query: PageQuery, clock: Clock): boolean {
  return isFresh(record, clock.now()) && record.snapshot !== query.lost && isBelieved(record, query)
}

export function isBelieved({ signer }: { signer: string }, { signers }: Pick<PageQuery, 'signers'>): boolean {
  return signers?.includes(signer) ?? true
}

export function retiredError({ url }: PageRecord): W2mError {
  return new W2mError('origin-not-found', `${hostOf(url)} no longer has this page`, { originStatus: 404 })
}

/** The rows that travel with a record: every outline, and the block of the first screen. */
export function firstScreenOf(contents: Contents | undefined): BlockId[] {
  if (contents === undefined) return []
  const [first] = readingOrder(contents)
  return [...contents.outlines.keys(), ...(first ? [first.id] : [])]
}

/** Checks rows against a record's snapshot, and gives its contents if every outline is among them. */
export function contentsIn({ snapshot }: PageRecord, rows: Row[]): Contents | undefined {
  checkSnapshotOf(rows, snapshot)
  const contents = snapshot === null ? undefined : readContents(snapshot, rows)
  return contents && 'missing' in contents ? undefined : contents
}

export function checkSnapshotOf(rows: Array<Row | BlockId>, snapshot: SnapshotId | null): void {
  if (rows.every((row) => snapshotOf(typeof row === 'string' ? row : row.id) === snapshot)) return
  throw new W2mError('bad-message', 'a row is not of the snapshot that its record names')
}

/** Checks a record from a peer. A wrong date is no lie, since either clock may be the wrong one. */
export function checkRecord(signed: SignedRecord, clock: Clock): PageRecord {
  const record = verifyRecord(signed)
  if (!isBeyondHorizon(record, clock.now())) return record
  throw new W2mError('declined', 'a record is dated centuries ahead, so no later one could replace it')
}

/** Checks a peer's reply to a `page` request. Undefined if it holds no record. */
export function checkPageReply(
  reply: ReplyOf<typeof pageOp>,
  query: PageQuery,
  clock: Clock,
): PageCopy | undefined {
  const { record: signed, fetched, stale = false, unshared } = reply
  if (signed === undefined) return undefined
  const record = checkRecord(signed, clock)
  if (keyOf(record) !== keyOf(query))
    throw new W2mError('bad-message', 'a record is of another page than was asked for')
  if (!isBelieved(record, query))
    throw new W2mError('bad-message', 'a record is from a signer that was not asked for')
  const rows = reply.rows.map(rowUnpacker(MAX_PAGE_UNPACKED_BYTES))
  const contents = contentsIn(record, rows)
  const source = fetched ? 'origin' : 'peer'
  return { record, rows, contents, source, stale, shared: !unshared }
}
