import { W2mError } from '../errors.ts'

/** A snapshot ID, then one dot and number (from 1) for each level of splitting: `k3x9….2.1`. */
export type BlockId = string & { readonly brand: 'BlockId' }

/** The ID of a root outline: its digest. */
export type SnapshotId = BlockId & { readonly root: true }

export const MAX_CHILDREN = 32
export const MAX_LEVELS = 8

const BLOCK_ID = new RegExp(`^[a-z2-7]{32}(?:\\.(?:[1-9]|[12]\\d|3[0-2])){0,${MAX_LEVELS}}$`)
const DIGEST_CHARS = 32
const BASE32 = 'abcdefghijklmnopqrstuvwxyz234567'

export function isBlockId(text: unknown): text is BlockId {
  return typeof text === 'string' && BLOCK_ID.test(text)
}

export function isSnapshotId(text: unknown): text is SnapshotId {
  return isBlockId(text) && text.length === DIGEST_CHARS
}

export function parseBlockId(text: string): BlockId {
  if (isBlockId(text)) return text
  throw new W2mError('bad-block-id', `"${text.slice(0, 80)}" is not a block ID`)
}

export function snapshotOf(id: BlockId): SnapshotId {
  return id.slice(0, DIGEST_CHARS) as SnapshotId
}

/** `index` counts from 0. */
export function childId(parent: BlockId, index: number): BlockId {
  return `${parent}.${index + 1}` as BlockId
}

export function parentOf(id: BlockId): BlockId | undefined {
  return id.length === DIGEST_CHARS ? undefined : (id.slice(0, id.lastIndexOf('.')) as BlockId)
}

/** The outlines above a row, the root first. */
export function ancestorsOf(id: BlockId): BlockId[] {
  const parent = parentOf(id)
  return parent === undefined ? [] : [...ancestorsOf(parent), parent]
}

/** Writes the first 160 bits of a SHA-256 hash in lower-case base32 (RFC 4648). */
export function formatDigest(hash: Uint8Array): string {
  let text = ''
  for (let bit = 0; bit < DIGEST_CHARS * 5; bit += 5) {
    const pair = ((hash[bit >> 3] ?? 0) << 8) | (hash[(bit >> 3) + 1] ?? 0)
    text += BASE32[(pair >> (11 - (bit & 7))) & 31]
  }
  return text
}

/** The 20 bytes that `formatDigest` wrote. Any other text gives no bytes. */
export function digestBytes(digest: string): Uint8Array {
  const bytes = new Uint8Array(isSnapshotId(digest) ? (DIGEST_CHARS * 5) / 8 : 0)
  for (let index = 0, at = 0, value = 0, bits = 0; at < bytes.length; index++) {
    value = (value << 5) | BASE32.indexOf(digest.charAt(index))
    bits += 5
    if (bits < 8) continue
    bits -= 8
    bytes[at++] = value >> bits
  }
  return bytes
}
