import { digestOf } from '../../model/snapshot/digest.ts'
import { type Child, encodeOutline } from '../../model/snapshot/outline.ts'
import { BITS_IN_LEVEL, encodeLeaf, HASH_BITS, MAX_LEAF_CHARS, MAX_LEAF_ENTRIES } from './format.ts'

/** Encoded entries whose hashes are at least `from` and below `to`, in a fixed order. A `limit` of -1 is none. */
export type EntryRange = (from: number, to: number, limit: number) => string[]

/** Builds all of a listing but its root, and gives the root's children. Each body goes to `put`, and is let go. */
export function buildListing(range: EntryRange, put: (body: Uint8Array) => unknown): Promise<Child[]> {
  async function childOf(label: string, body: Uint8Array, below?: Child[]): Promise<Child> {
    await put(body)
    const child = { role: 'list', label, bytes: body.length, digest: digestOf(body) } as const
    return below
      ? { ...child, bytes: below.reduce((sum, { bytes }) => sum + bytes, 0), outline: true }
      : child
  }

  /** `above` is the bits of the outline that the children are for, and `label` those within it. */
  async function childrenAt(above: string, label: string): Promise<Child[]> {
    const bits = above + label
    const from = Number.parseInt(bits.padEnd(HASH_BITS, '0'), 2)
    const isLast = bits.length === HASH_BITS
    const entries = range(from, from + 2 ** (HASH_BITS - bits.length), isLast ? -1 : MAX_LEAF_ENTRIES + 1)
    if (entries.length === 0) return []
    const chars = entries.reduce((sum, entry) => sum + entry.length, 0)
    if (isLast || entries.length === 1 || (entries.length <= MAX_LEAF_ENTRIES && chars <= MAX_LEAF_CHARS))
      return [await childOf(label, encodeLeaf(entries))]
    if (label.length < BITS_IN_LEVEL)
      return [...(await childrenAt(above, `${label}0`)), ...(await childrenAt(above, `${label}1`))]
    const children = await childrenAt(bits, '')
    return [await childOf(label, encodeOutline({ children }), children)]
  }

  return childrenAt('', '')
}
