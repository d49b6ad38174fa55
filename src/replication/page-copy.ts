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
import type { Contact } from '../p2p/peers/profile.ts'
import { parseMessage } from '../p2p/rpc/frames.ts'
import { pageReply } from './messages.ts'

/** One wish for a page. */
export interface PageQuery {
  url: PageUrl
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
  rows: Row[]
  /** Undefined unless every outline is among the rows. */
  contents: Contents | undefined
  source: Source
  stale: boolean
  shared: boolean
}

/** What a peer said to `page`: a record, or better homes, or neither. */
export interface PageAnswer {
  found: PageCopy | undefined
  closer: Contact[]
}

/** Whether a record settles the wish, with no word to the origin. */
export function settles(record: PageRecord, ask: PageQuery, clock: Clock): boolean {
  return isFresh(record, clock.now()) && record.snapshot !== ask.lost && isBelieved(record, ask)
}

export function isBelieved({ signer }: { signer: string }, { signers }: Pick<PageQuery, 'signers'>): boolean {
  return signers?.includes(signer) ?? true
}

export function retiredError({ url }: PageRecord): W2mError {
  return new W2mError('origin-not-found', `${hostOf(url)} no longer has this page`, { originStatus: 404 })
}

/** The rows that travel with a record: every outline, and the block of the first screen. */
export function frontOf(contents: Contents | undefined): BlockId[] {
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
export function admitRecord(signed: SignedRecord, clock: Clock): PageRecord {
  const record = verifyRecord(signed)
  if (!isBeyondHorizon(record, clock.now())) return record
  throw new W2mError('declined', 'a record is dated centuries ahead, so no later one could replace it')
}

/** Checks a peer's reply to a `page` request. */
export function admitPageReply(value: unknown, ask: PageQuery, clock: Clock): PageAnswer {
  const { record: signed, rows, fetched, stale = false, unshared, closer } = parseMessage(pageReply, value)
  if (signed === undefined) return { found: undefined, closer }
  const record = admitRecord(signed, clock)
  if (keyOf(record) !== keyOf(ask))
    throw new W2mError('bad-message', 'a record is of another page than was asked for')
  if (!isBelieved(record, ask))
    throw new W2mError('bad-message', 'a record is from a signer that was not asked for')
  const contents = contentsIn(record, rows)
  const source = fetched ? 'origin' : 'peer'
  return { found: { record, rows, contents, source, stale, shared: !unshared }, closer }
}
