import type { CollectionEntry, EntryChange, KeptEntry, KeptKind } from '../model/collection/entry.ts'
import { type CollectionRoot, idOf } from '../model/collection/root.ts'
import { W2mError } from '../model/errors.ts'
import type { PageUrl } from '../model/page-url.ts'
import { type Contents, childAt, entryOf, outlineRows, readContents } from '../model/snapshot/contents.ts'
import { type ByteRange, readFile } from '../model/snapshot/file.ts'
import { type BlockId, type SnapshotId, snapshotOf } from '../model/snapshot/ids.ts'
import { decodeOutline, type Outline } from '../model/snapshot/outline.ts'
import type { Row, Snapshot } from '../model/snapshot/snapshot.ts'
import type { BodySource, WantedBody } from './body-source.ts'
import { holderOf } from './holders.ts'
import { type LeafCache, Listing } from './listing/listing.ts'

const MAX_REDIRECTS = 10

export interface Match {
  entry: KeptEntry
  /** The anchor that a redirect on the way named. */
  fragment?: string | undefined
}

/** One version of a collection, for reading. All that it gives is proved by the root's signature. */
export class Collection {
  readonly id: string
  /** What pins it, if it is held. */
  readonly holder: string
  readonly listing: Listing

  constructor(
    readonly root: CollectionRoot,
    readonly isHeld: boolean,
    private readonly source: BodySource,
    cache: LeafCache,
  ) {
    this.id = idOf(root)
    this.holder = holderOf('collection', this.id)
    this.listing = new Listing(root.version, source, cache)
  }

  /**
   * What an address leads to, in the first of `kinds` that is kept. Where the exact address has nothing, one that
   * differs in scheme, escapes, a last slash or `index.html` answers for it.
   */
  async lookUp(url: PageUrl, kinds: readonly KeptKind[], signal?: AbortSignal): Promise<Match | undefined> {
    const followed = new Set<PageUrl>()
    let [at, fragment]: [PageUrl, string | undefined] = [url, undefined]
    while (followed.size <= MAX_REDIRECTS) {
      const usable = (await this.listing.alike(at, signal)).filter(
        (entry) => entry.kind !== 'redirect' || !followed.has(entry.url),
      )
      const best = (entries: CollectionEntry[]): CollectionEntry | undefined =>
        [...kinds, 'redirect'].flatMap((kind) => entries.filter((entry) => entry.kind === kind))[0]
      const entry = best(usable.filter((one) => one.url === at)) ?? best(usable)
      if (entry?.kind !== 'redirect') return entry && { entry, fragment }
      followed.add(entry.url)
      at = entry.to
      fragment = entry.fragment ?? fragment
    }
    return undefined
  }

  /** The entries of exactly this address. */
  async entriesAt(url: PageUrl): Promise<CollectionEntry[]> {
    return (await this.listing.alike(url)).filter((entry) => entry.url === url)
  }

  entries(): AsyncGenerator<CollectionEntry> {
    return this.listing.entries()
  }

  async *changesSince(older?: Collection): AsyncGenerator<EntryChange> {
    if (older) yield* this.listing.changesSince(older.listing)
    else for await (const after of this.entries()) yield { after }
  }

  /** Of a snapshot that it lists. */
  async contents(snapshot: SnapshotId, signal?: AbortSignal): Promise<Contents> {
    const rows: Row[] = []
    const outlines = new Map<BlockId, Outline>()
    for (;;) {
      const contents = readContents(snapshot, rows)
      if (!('missing' in contents)) return contents
      const wanted = contents.missing.map((id) => ({ id, digest: childAt(id, outlines)?.digest ?? id }))
      for (const row of await this.#rows(wanted, signal)) {
        rows.push(row)
        outlines.set(row.id, decodeOutline(row.body, false))
      }
    }
  }

  async blocks(contents: Contents, ids: BlockId[], signal?: AbortSignal): Promise<Uint8Array[]> {
    const wanted = ids.map((id) => {
      const digest = id === contents.snapshot ? id : entryOf(contents, id)?.digest
      if (digest === undefined) throw new W2mError('not-found', `the page has no block ${id}`)
      return { id, digest }
    })
    return this.source(wanted, signal)
  }

  /** A page or picture with all its rows. Read a file with `file`. */
  async snapshot(id: SnapshotId, signal?: AbortSignal): Promise<Snapshot> {
    const contents = await this.contents(id, signal)
    const leaves = contents.leaves.map(({ id, digest }) => ({ id, digest }))
    return { id, rows: [...outlineRows(contents), ...(await this.#rows(leaves, signal))] }
  }

  /** Reads only the pieces in `range`. */
  file(snapshot: SnapshotId, range?: ByteRange, signal?: AbortSignal): AsyncGenerator<Uint8Array> {
    const outlines = new Map<BlockId, Outline>()
    const getRow = async (id: BlockId): Promise<Uint8Array | undefined> => {
      const child = childAt(id, outlines)
      const [body] = await this.source([{ id, digest: child?.digest ?? snapshotOf(id) }], signal)
      if (body && (!child || child.outline)) outlines.set(id, decodeOutline(body, false))
      return body
    }
    return readFile(snapshot, getRow, range)
  }

  async #rows(wanted: WantedBody[], signal?: AbortSignal): Promise<Row[]> {
    const bodies = await this.source(wanted, signal)
    return wanted.map(({ id }, index) => ({ id, body: bodies[index] as Uint8Array }))
  }
}
