import { messageOf, W2mError } from '../errors.ts'
import { MAX_URL_BYTES, type PageUrl, parsePageUrl } from '../page-url.ts'
import type { SignedRecord } from '../record.ts'
import { isSnapshotId, type SnapshotId } from '../snapshot/ids.ts'
import { isCount, MAX_TITLE_CHARS } from '../snapshot/outline.ts'
import { isCollectionName } from './name.ts'

export const ROOT_FORMAT = 1
export const MAX_ROOT_CHARS = 2 * MAX_URL_BYTES + 4096

/** Comes before the statement in what is signed, so that the signature means nothing elsewhere. */
export const ROOT_CONTEXT = 'w2m-collection:'

/** The last time that a `Date` can hold. */
const MAX_TIME = 8.64e15

/** What a publisher says of one version of a collection. */
export interface RootStatement {
  name: string
  /** The peer ID of the key that signs it. */
  publisher: string
  title: string
  /** The page that a reader starts at. */
  start: PageUrl
  /** A BCP 47 tag, or empty. */
  language: string
  /** The ID of the listing's snapshot. */
  version: SnapshotId
  /** A newer version has a higher one. Nothing else orders versions. */
  sequence: number
  /** Unix milliseconds on the publisher's clock. It is only shown. */
  updatedAt: number
  pages: number
  pictures: number
  files: number
  /** The packed size of its distinct bodies, and their count. */
  bytes: number
  bodies: number
}

/** A statement whose signature has been checked. */
export interface CollectionRoot extends RootStatement {
  signed: SignedRecord
}

/** Two publishers may use one name, so it takes both to tell a collection. */
export function idOf({ name, publisher }: { name: string; publisher: string }): string {
  return `${name}@${publisher}`
}

export function isTime(value: unknown): value is number {
  return isCount(value) && value <= MAX_TIME
}

export function encodeRoot(statement: RootStatement): string {
  return JSON.stringify({ format: ROOT_FORMAT, ...statement })
}

/** Reads a statement from a stranger. It does not check the signature. */
export function decodeRoot(text: string): RootStatement {
  try {
    if (text.length > MAX_ROOT_CHARS) throw new Error('it is too large')
    const { format, name, publisher, title, start, language, version, ...numbers } = JSON.parse(text)
    const { sequence, updatedAt, pages, pictures, files, bytes, bodies } = numbers
    if (format !== ROOT_FORMAT)
      throw new Error(`its format is not ${ROOT_FORMAT}, so it may need a newer w2m`)
    const counts = { sequence, updatedAt, pages, pictures, files, bytes, bodies }
    const isSound =
      isCollectionName(name) &&
      typeof publisher === 'string' &&
      typeof title === 'string' &&
      title.length <= MAX_TITLE_CHARS &&
      parsePageUrl(start) === start &&
      isLanguage(language) &&
      isSnapshotId(version) &&
      Object.values(counts).every(isCount) &&
      isTime(updatedAt)
    if (!isSound) throw new Error('a field is wrong')
    return { name, publisher, title, start, language, version, ...counts }
  } catch (error) {
    throw new W2mError('bad-message', `the signed root of a collection is malformed: ${messageOf(error)}`)
  }
}

export function isLanguage(text: unknown): text is string {
  return typeof text === 'string' && /^[a-z\d-]{0,64}$/i.test(text)
}
