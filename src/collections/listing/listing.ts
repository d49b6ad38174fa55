import { LRUCache } from 'lru-cache'
import type { CollectionEntry, EntryChange } from '../../model/collection/entry.ts'
import type { PageUrl } from '../../model/page-url.ts'
import { type BlockId, childId, type SnapshotId } from '../../model/snapshot/ids.ts'
import { decodeOutline } from '../../model/snapshot/outline.ts'
import type { BodySource } from '../body-source.ts'
import {
  BITS_IN_LEVEL,
  bitsOf,
  decodeLeaf,
  encodeEntry,
  HASH_BITS,
  looseAddressOf,
  malformedListing,
} from './format.ts'

/** Of encoded parts. Decoded, they take about three times that. */
const CACHE_BYTES = 1_500_000

/** An outline or a leaf, which holds the addresses whose hashes start with `bits`. */
interface Part {
  id: BlockId
  digest: string
  bits: string
  isOutline: boolean
}

/** Its entries, by loose address. */
type Leaf = Map<string, CollectionEntry[]>

export type LeafCache = LRUCache<string, Leaf>

/** By digest, so that versions share the leaves that they have in common. */
export function createLeafCache(): LeafCache {
  return new LRUCache({ maxSize: CACHE_BYTES })
}

/** Reads one version's listing, as format.ts lays it out. It may be a stranger's. */
export class Listing {
  readonly #root: Part
  readonly #outlines = new LRUCache<BlockId, Part[]>({ max: 300 })

  constructor(
    version: SnapshotId,
    private readonly source: BodySource,
    private readonly cache: LeafCache,
  ) {
    this.#root = { id: version, digest: version, bits: '', isOutline: true }
  }

  /** The entries of this address, and of those that nearly always name the same page. */
  async alike(url: PageUrl, signal?: AbortSignal): Promise<CollectionEntry[]> {
    const bits = bitsOf(url)
    let part: Part | undefined = this.#root
    while (part?.isOutline)
      part = (await this.#children(part, signal, bits)).find((child: Part) => bits.startsWith(child.bits))
    if (part === undefined) return []
    let leaf = this.cache.get(part.digest)
    if (leaf === undefined) {
      const body = await this.#body(part, signal)
      leaf = leafOf(decodeLeaf(body))
      this.cache.set(part.digest, leaf, { size: body.length })
    }
    return leaf.get(looseAddressOf(url)) ?? []
  }

  entries(): AsyncGenerator<CollectionEntry> {
    return this.#below([this.#root])
  }

  /** Reads only the parts that differ. */
  changesSince(older: Listing): AsyncGenerator<EntryChange> {
    return this.#changes(older, [older.#root], [this.#root])
  }

  /** Digests of the root's children, which are the same for the same entries. */
  async topDigests(): Promise<string[]> {
    return (await this.#children(this.#root)).map(({ digest }) => digest)
  }

  async *#changes(older: Listing, oldParts: Part[], newParts: Part[]): AsyncGenerator<EntryChange> {
    const gone = oldParts.filter(({ digest }) => !newParts.some((part) => part.digest === digest))
    const come: Part[] = []
    for (const part of newParts.filter(({ digest }) => !oldParts.some((old) => old.digest === digest))) {
      const twin = part.isOutline
        ? gone.find(({ isOutline, bits }) => isOutline && bits === part.bits)
        : undefined
      if (twin === undefined) come.push(part)
      else {
        gone.splice(gone.indexOf(twin), 1)
        yield* this.#changes(older, await older.#children(twin), await this.#children(part))
      }
    }
    // An outline that is left stands against leaves alone. They are few, and it may be huge, so it is streamed.
    const [oldLeaves, newLeaves] = [await older.#leavesAmong(gone), await this.#leavesAmong(come)]
    for await (const before of older.#below(gone.filter(({ isOutline }) => isOutline)))
      yield* changeOf(before, take(newLeaves, before))
    for await (const after of this.#below(come.filter(({ isOutline }) => isOutline)))
      yield* changeOf(take(oldLeaves, after), after)
    for (const after of newLeaves.values()) yield* changeOf(take(oldLeaves, after), after)
    for (const before of oldLeaves.values()) yield { before }
  }

  async #leavesAmong(parts: Part[]): Promise<Map<string, CollectionEntry>> {
    const entries = new Map<string, CollectionEntry>()
    for await (const entry of this.#below(parts.filter(({ isOutline }) => !isOutline)))
      entries.set(keyOf(entry), entry)
    return entries
  }

  async *#below(parts: Part[]): AsyncGenerator<CollectionEntry> {
    for (const part of parts) {
      if (part.isOutline) {
        yield* this.#below(await this.#children(part))
        continue
      }
      // Otherwise one leaf could be listed in a million places, or hold entries that no look-up finds.
      const entries = decodeLeaf(await this.#body(part))
      if (entries.some(({ url }) => !bitsOf(url).startsWith(part.bits)))
        throw malformedListing('an entry is out of its place')
      if (new Set(entries.map(keyOf)).size < entries.length) throw malformedListing('an entry is there twice')
      yield* entries
    }
  }

  async #children(part: Part, signal?: AbortSignal, toward?: string): Promise<Part[]> {
    const known = this.#outlines.get(part.id)
    if (known) return known
    const { children } = decodeOutline(await this.#body(part, signal, toward), false)
    const isSound = children.every(({ label, outline }, index) => {
      const last = children[index - 1]?.label
      return (
        /^[01]*$/.test(label) &&
        (outline ? label.length === BITS_IN_LEVEL : label.length <= BITS_IN_LEVEL) &&
        (last === undefined || (last < label && !label.startsWith(last)))
      )
    })
    if (!isSound || children.length === 0 || part.bits.length >= HASH_BITS)
      throw malformedListing('its parts are out of order')
    const parts = children.map(({ label, digest, outline }, index) => ({
      id: childId(part.id, index),
      digest,
      bits: part.bits + label,
      isOutline: outline === true,
    }))
    this.#outlines.set(part.id, parts)
    return parts
  }

  async #body({ id, digest }: Part, signal?: AbortSignal, toward?: string): Promise<Uint8Array> {
    return (await this.source([{ id, digest, toward }], signal))[0] as Uint8Array
  }
}

function leafOf(entries: CollectionEntry[]): Leaf {
  const alike = new Map<string, CollectionEntry[]>()
  for (const entry of entries) {
    const address = looseAddressOf(entry.url)
    if (alike.get(address)?.push(entry) === undefined) alike.set(address, [entry])
  }
  return alike
}

function keyOf({ kind, url }: CollectionEntry): string {
  return `${kind} ${url}`
}

function take(entries: Map<string, CollectionEntry>, like: CollectionEntry): CollectionEntry | undefined {
  const entry = entries.get(keyOf(like))
  entries.delete(keyOf(like))
  return entry
}

function changeOf(before: CollectionEntry | undefined, after: CollectionEntry | undefined): EntryChange[] {
  return before && after && encodeEntry(before) === encodeEntry(after) ? [] : [{ before, after }]
}
