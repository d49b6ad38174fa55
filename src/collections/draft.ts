import { setImmediate } from 'node:timers/promises'
import type { Packer } from '../ingest/packer.ts'
import type { Clock } from '../model/clock.ts'
import type { CollectionEntry, KeptEntry, KeptKind, Validators } from '../model/collection/entry.ts'
import { idOf, isLanguage } from '../model/collection/root.ts'
import { W2mError } from '../model/errors.ts'
import type { PageUrl } from '../model/page-url.ts'
import { digestOf } from '../model/snapshot/digest.ts'
import type { Chunks, FileHead } from '../model/snapshot/file.ts'
import type { SnapshotId } from '../model/snapshot/ids.ts'
import { type Child, encodeOutline, MAX_TITLE_CHARS } from '../model/snapshot/outline.ts'
import { type Snapshot, shorten } from '../model/snapshot/snapshot.ts'
import type { Identity } from '../p2p/membership/identity.ts'
import type { Store } from '../storage/store.ts'
import type { Collection } from './collection.ts'
import { DraftTable, type EntryCounts } from './draft-table.ts'
import { holderOf } from './holders.ts'
import { buildListing } from './listing/build.ts'
import { LISTING_FORMAT, MAX_ENTRIES, readEntry } from './listing/format.ts'
import { signRoot } from './signed-root.ts'
import type { Versions } from './versions.ts'

/** What is known of a page, picture or file apart from its snapshot. */
export interface Saved extends Omit<KeptEntry, 'snapshot'> {
  validators?: Validators | undefined
}

/** What the catalogue says of a collection. */
export interface Description {
  title: string
  start: PageUrl
  language?: string | undefined
}

export interface PublishOptions {
  signal?: AbortSignal | undefined
  /** Snapshots that are packed hard, of all. */
  onProgress?: ((done: number, total: number) => void) | undefined
  /** False leaves the hard packing to idle times. The size in the root is then that of the quick form. */
  packs?: boolean | undefined
}

/**
 * This node's next version of a collection. It starts empty, is on the disk after every call, and is seen by no
 * reader until it is published.
 */
export class Draft {
  readonly holder: string
  readonly isResumed: boolean
  readonly #id: string
  readonly #table: DraftTable
  #isOpen = true

  constructor(
    readonly name: string,
    private readonly store: Store,
    private readonly versions: Versions,
    private readonly packer: Packer,
    private readonly identity: Identity,
    private readonly clock: Clock,
  ) {
    this.#id = idOf({ name, publisher: identity.peerId })
    this.holder = holderOf('draft', this.#id)
    this.#table = new DraftTable(store.db, name)
    this.isResumed = this.#table.total() > 0
  }

  /** The version that it will replace. */
  get last(): Collection | undefined {
    return this.versions.held.get(this.#id)
  }

  get isOpen(): boolean {
    return this.#isOpen
  }

  keep(saved: Saved, snapshot: Snapshot): void {
    this.#write(() => {
      this.store.pins.keep(this.holder, snapshot)
      this.#list(saved, snapshot.id)
    })
  }

  async keepFile(saved: Omit<Saved, 'kind'>, head: FileHead, chunks: Chunks): Promise<SnapshotId> {
    this.#checkOpen()
    try {
      const snapshot = await this.store.pins.keepFile(this.holder, head, chunks)
      this.#write(() => this.#list({ ...saved, kind: 'file' }, snapshot))
      return snapshot
    } finally {
      // If the collection was removed meanwhile, the last pieces have made its holder anew.
      if (!this.#isOpen && this.#table.total() === 0) this.store.pins.drop(this.holder)
    }
  }

  redirect(url: PageUrl, to: PageUrl, fragment?: string): void {
    if (url !== to) this.#write(() => this.#put({ kind: 'redirect', url, to, fragment }))
  }

  /** Takes over an entry of the last version. False if the disk has lost a part of it. */
  carry(entry: CollectionEntry, validators?: Validators): boolean {
    return this.#write(() => {
      if (entry.kind === 'redirect') this.#put(entry)
      else if (this.store.pins.pin(this.holder, entry.snapshot).length > 0) return false
      else this.#list({ ...entry, validators }, entry.snapshot)
      return true
    })
  }

  delete(url: PageUrl, kind: CollectionEntry['kind']): void {
    this.#write(() => this.#table.delete(url, kind))
  }

  get(url: PageUrl, kind: CollectionEntry['kind']): CollectionEntry | undefined {
    return this.#table.at(url).find((entry) => entry.kind === kind)
  }

  has(url: PageUrl): boolean {
    return this.#table.at(url).length > 0
  }

  entries(): Generator<CollectionEntry> {
    return this.#table.entries()
  }

  counts(): EntryCounts {
    return this.#table.counts()
  }

  /** The last version's entry, with what it takes to ask whether it has changed. None if the disk has lost it. */
  async previous(
    url: PageUrl,
    kind: KeptKind,
  ): Promise<(KeptEntry & { validators: Validators }) | undefined> {
    if (!this.#readableLast()) return undefined
    const entry = (await this.last?.entriesAt(url))?.find((one): one is KeptEntry => one.kind === kind)
    if (entry === undefined || this.store.pins.lacks(entry.snapshot).length > 0) return undefined
    return { ...entry, validators: this.#table.validators(entry.snapshot) }
  }

  /** Counts pages against the last version. */
  async compare(): Promise<{ added: number; changed: number; removed: number; unchanged: number }> {
    const tally = { changed: 0, removed: 0, unchanged: 0 }
    for await (const [old, entry] of this.#besideLast()) {
      if (old.kind === 'page')
        tally[entry?.snapshot === old.snapshot ? 'unchanged' : entry ? 'changed' : 'removed']++
    }
    return { added: this.counts().pages - tally.changed - tally.unchanged, ...tally }
  }

  /** Makes it the held version in one step, and closes it. If nothing differs, the last version stays. */
  async publish(
    description: Description,
    { signal, onProgress, packs = true }: PublishOptions = {},
  ): Promise<{ collection: Collection; isNew: boolean }> {
    const { pins } = this.store
    await this.#tidy()
    const { pages, pictures, files } = this.counts()
    if (packs) {
      const report = (done: number): void => onProgress?.(done, pages + pictures + files)
      await this.packer.packNow(pins.snapshotsOf(this.holder), { signal, onProgress: report })
    }
    const children = await buildListing(this.#table.range.bind(this.#table), (body) => {
      signal?.throwIfAborted()
      this.#write(() => pins.stagePlain(this.holder, [body]))
      return setImmediate()
    })

    const title = shorten(
      description.title.replace(/[\s\p{Cc}]+/gu, ' ').trim() || this.name,
      MAX_TITLE_CHARS,
    )
    const about = {
      title,
      start: description.start,
      language: isLanguage(description.language) ? description.language : '',
    }
    const last = this.#readableLast()
    const isSame =
      last !== undefined &&
      (['title', 'start', 'language'] as const).every((key) => last.root[key] === about[key]) &&
      String(await last.listing.topDigests()) === String(children.map(({ digest }) => digest))
    if (isSame) {
      await this.discard()
      return { collection: last, isNew: false }
    }

    const updatedAt = Math.max(0, Math.floor(this.clock.now()))
    // The count always grows, whatever the clock says. The time lets a publisher that lost its store go on.
    const sequence = Math.max((this.versions.newest(this.#id)?.sequence ?? 0) + 1, updatedAt)
    const version = this.#pinListing(children, about.start, sequence)
    if (packs) await this.packer.packNow([version], { signal })
    await pins.dropStaged(this.holder)
    const size = await pins.sizeOf(this.holder)
    const claim = { name: this.name, ...about, version, sequence, updatedAt, pages, pictures, files, ...size }
    const root = signRoot(this.identity, claim)
    if (!(await this.versions.open(root).lookUp(root.start, ['page', 'file', 'picture'])))
      throw new W2mError('not-found', `"${this.name}" cannot start at ${root.start}, which was not kept`)

    signal?.throwIfAborted()
    this.#checkOpen()
    const collection = this.versions.replace(root, this.holder, () => this.#clearTable())
    await this.#closeAndShrink()
    return { collection, isNew: true }
  }

  /** Deletes and closes it. What is held stays as it is. */
  async discard(): Promise<void> {
    if (!this.#isOpen) return
    this.#write(() => {
      this.store.pins.drop(this.holder)
      this.#clearTable()
    })
    await this.#closeAndShrink()
  }

  /** It stays on the disk, and the next draft of its name goes on with it. */
  close(): void {
    this.#isOpen = false
  }

  /** Leaves exactly the listed snapshots pinned, and gives unchanged ones their old entries, so that the listing stays. */
  async #tidy(): Promise<void> {
    const lost = this.#write(() => this.#table.deleteDamaged(this.holder))
    if (lost > 0)
      throw new W2mError(
        'store-failed',
        `the disk has lost ${lost} entries of "${this.name}": run the command again`,
      )
    if (this.#table.total() === 0) throw new W2mError('not-found', `nothing was kept for "${this.name}"`)
    for (const snapshot of this.#table.unlisted(this.holder)) {
      this.#write(() => this.store.pins.unpin(this.holder, snapshot))
      await setImmediate()
    }
    for await (const [old, entry] of this.#besideLast()) {
      const isRestamped = entry?.savedAt !== old.savedAt || entry.sourceBytes !== old.sourceBytes
      if (entry?.snapshot === old.snapshot && isRestamped) this.#write(() => this.#table.put(old))
    }
  }

  /** Each kept entry of the last version, and the draft's of the same address and kind. */
  async *#besideLast(): AsyncGenerator<[KeptEntry, KeptEntry | undefined]> {
    let count = 0
    for await (const old of this.#readableLast()?.entries() ?? []) {
      if (old.kind !== 'redirect') yield [old, this.get(old.url, old.kind) as KeptEntry | undefined]
      if (++count % 100 === 0) await setImmediate()
    }
  }

  /** A listing that the disk has damaged must not stand in the way of the version that mends it. */
  #readableLast(): Collection | undefined {
    return this.last && this.store.pins.lacks(this.last.root.version).length === 0 ? this.last : undefined
  }

  #pinListing(children: Child[], url: PageUrl, sequence: number): SnapshotId {
    // With these in it, no two versions have one ID, even where a site goes back to what it was.
    const site = { collection: this.#id, sequence: String(sequence) }
    const engine = `listing-${LISTING_FORMAT}`
    const head = { url, engine, kind: 'file', title: '', language: '', direction: 'ltr', site } as const
    const body = encodeOutline({ head, children })
    const id = digestOf(body) as SnapshotId
    this.#write(() => this.store.pins.keep(this.holder, { id, rows: [{ id, body }] }))
    return id
  }

  #list({ validators, ...saved }: Saved, snapshot: SnapshotId): void {
    this.#put({ ...saved, savedAt: Math.max(0, Math.floor(saved.savedAt)), snapshot })
    if (validators) this.#table.keepValidators(snapshot, validators)
  }

  #put(entry: CollectionEntry): void {
    if (this.#table.total() >= MAX_ENTRIES && !this.get(entry.url, entry.kind))
      throw new W2mError(
        'too-large',
        `"${this.name}" has more than ${MAX_ENTRIES} addresses, the limit for a collection`,
      )
    // What a reader would refuse is refused now, while it is one entry and not the whole version.
    this.#table.put(readEntry(entry))
  }

  #clearTable(): void {
    this.#table.clear(holderOf('collection', this.#id))
  }

  async #closeAndShrink(): Promise<void> {
    this.close()
    await this.store.pins.settled()
    await this.store.shrink()
  }

  #write<Result>(work: () => Result): Result {
    this.#checkOpen()
    return this.store.db.transaction(work)
  }

  #checkOpen(): void {
    if (!this.#isOpen)
      throw new W2mError('declined', `"${this.name}" was removed or closed while it was being made`)
  }
}
