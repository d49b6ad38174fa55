import { createHash } from 'node:crypto'
import { type CollectionEntry, KEPT_KINDS } from '../../model/collection/entry.ts'
import { isTime } from '../../model/collection/root.ts'
import { messageOf, W2mError } from '../../model/errors.ts'
import { MAX_URL_BYTES, type PageUrl, parsePageUrl, percentDecoded } from '../../model/page-url.ts'
import { isSnapshotId } from '../../model/snapshot/ids.ts'
import { isCount } from '../../model/snapshot/outline.ts'

// A listing is a snapshot laid out as a binary trie over the hashes of addresses. A leaf holds the entries whose
// hashes share a prefix, and splits in two when it is full. An outline covers four bits, and labels each child with
// its bits. So the same entries always give the same tree, and a change touches one leaf and the outlines above it.

export const LISTING_FORMAT = 1
export const HASH_BITS = 32
export const BITS_IN_LEVEL = 4

/** A full leaf packs to about 2.5 kB, which is what one changed entry costs a follower. */
export const MAX_LEAF_ENTRIES = 64
export const MAX_LEAF_CHARS = 32_000

/** So many stay within the rows of one snapshot. */
export const MAX_ENTRIES = 1_000_000

/** What addresses have in common that nearly always name one page: `/guide`, `/guide/` and `/guide/index.html`. */
export function looseAddressOf(url: PageUrl): string {
  const [, path = '', query = ''] = /^https?:\/\/([^?]*)(.*)$/s.exec(url) ?? []
  // An escaped slash is a part of a name, and stays apart from a real one.
  const parts = path.replace(/\/(?:index\.html?)?$/, '').split('/')
  return JSON.stringify([
    parts.map(percentDecoded),
    query === '?' ? '' : query.split('&').map(percentDecoded),
  ])
}

/** Such addresses hash alike, so that one leaf answers for them all. */
export function hashOf(url: PageUrl): number {
  return createHash('sha256').update(looseAddressOf(url)).digest().readUInt32BE()
}

export function bitsOf(url: PageUrl): string {
  return hashOf(url).toString(2).padStart(HASH_BITS, '0')
}

export function encodeEntry(entry: CollectionEntry): string {
  const { kind, url } = entry
  return JSON.stringify(
    kind === 'redirect'
      ? { kind, url, to: entry.to, fragment: entry.fragment || undefined }
      : { kind, url, snapshot: entry.snapshot, savedAt: entry.savedAt, sourceBytes: entry.sourceBytes },
  )
}

export function encodeLeaf(encodedEntries: string[]): Uint8Array {
  return Buffer.from(`{"format":${LISTING_FORMAT},"entries":[${encodedEntries.join(',')}]}`)
}

/** Reads a leaf from a stranger. */
export function decodeLeaf(body: Uint8Array): CollectionEntry[] {
  try {
    const { format, entries } = JSON.parse(new TextDecoder().decode(body))
    if (format !== LISTING_FORMAT) throw new Error(`its format is not ${LISTING_FORMAT}`)
    if (!Array.isArray(entries) || entries.length === 0) throw new Error('a part of it is empty')
    return entries.map(readEntry)
  } catch (error) {
    throw malformedListing(messageOf(error))
  }
}

/** Throws for what no listing may hold. */
export function readEntry(fields: object): CollectionEntry {
  const { kind, url, to, fragment, snapshot, savedAt, sourceBytes } = fields as Record<string, unknown>
  if (kind === 'redirect') {
    const hasFragment = typeof fragment === 'string' && fragment.length <= MAX_URL_BYTES
    return { kind, url: readUrl(url), to: readUrl(to), ...(hasFragment && { fragment }) }
  }
  const kept = KEPT_KINDS.find((known) => known === kind)
  if (kept === undefined || !isSnapshotId(snapshot) || !isTime(savedAt))
    throw new Error("an entry's kind, snapshot or time is wrong")
  return { kind: kept, url: readUrl(url), snapshot, savedAt, ...(isCount(sourceBytes) && { sourceBytes }) }
}

function readUrl(value: unknown): PageUrl {
  if (typeof value !== 'string' || parsePageUrl(value) !== value)
    throw new Error("an entry's address is wrong")
  return value as PageUrl
}

export function malformedListing(cause: string): W2mError {
  return new W2mError('bad-message', `the listing of a collection is malformed: ${cause}`)
}
