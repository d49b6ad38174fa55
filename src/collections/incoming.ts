import { setImmediate } from 'node:timers/promises'
import { type CollectionRoot, idOf } from '../model/collection/root.ts'
import { W2mError } from '../model/errors.ts'
import type { SnapshotId } from '../model/snapshot/ids.ts'
import type { PackedBody } from '../model/snapshot/packed-body.ts'
import type { Lack } from '../storage/bodies/held-tree.ts'
import { indexBytesFor, mostIndexBytesFor } from '../storage/search-tables.ts'
import type { Store } from '../storage/store.ts'
import type { Collection } from './collection.ts'
import { holderOf, parseHolder } from './holders.ts'
import { malformedListing } from './listing/format.ts'
import type { Versions } from './versions.ts'

/** Snapshots that are completed together, so that a round trip serves many. */
const BATCH_SNAPSHOTS = 200
/** Those that are pinned in one transaction, between which readers get their turn. */
const STEP_SNAPSHOTS = 20

export interface LackingBody extends Lack {
  /** One that it is a part of. */
  snapshot: SnapshotId
}

export interface InstallOptions {
  /** Stages some or all of these. Without it, all must have been staged before. */
  fetch?: ((lacks: LackingBody[]) => Promise<void>) | undefined
  signal?: AbortSignal | undefined
  /** Pages, pictures and files that are whole, of all. */
  onProgress?: ((done: number, total: number) => void) | undefined
}

/** A signed version on its way in, from peers or a file. What has come stays on the disk, and no reader sees it. */
export class Incoming {
  readonly holder: string
  #isOpen = true

  constructor(
    readonly root: CollectionRoot,
    private readonly store: Store,
    private readonly versions: Versions,
  ) {
    versions.checkOrder(root)
    this.holder = holderOf('incoming', idOf(root), root.version)
  }

  get isOpen(): boolean {
    return this.#isOpen
  }

  /** Throws `store-full` with the size that it needs. What is held of it already, in any version, is taken to be shared. */
  async checkRoom(): Promise<void> {
    const { pins } = this.store
    const id = idOf(this.root)
    let had: { bytes: number; bodies: number } = this.versions.held.get(id)?.root ?? { bytes: 0, bodies: 0 }
    for (const holder of this.versions.holdersOf(id)) {
      if (parseHolder(holder)?.purpose !== 'incoming') continue
      const size = await pins.sizeOf(holder)
      const staged = pins.stagedSizeOf(holder)
      if (size.bytes + staged.bytes > had.bytes)
        had = { bytes: size.bytes + staged.bytes, bodies: size.bodies + staged.bodies }
    }
    this.#checkRoomBeside(had)
  }

  /** For a store that filled half way, since less was shared than hoped. Its own error names the room for one write. */
  async explainFull(error: W2mError): Promise<unknown> {
    const had = await this.store.pins.sizeOf(this.holder)
    try {
      this.#checkRoomBeside(had)
      return error
    } catch (refusal) {
      return refusal
    }
  }

  /** It refuses by the search index's likely size, and then names a size that is enough for any. */
  #checkRoomBeside(had: { bytes: number; bodies: number }): void {
    const { root, store } = this
    const held = this.versions.held.get(idOf(root))?.root
    const check = (indexOf: typeof indexBytesFor): void => {
      const indexBytes = Math.max(0, indexOf(root) - (held ? indexOf(held) : 0))
      store.pins.checkRoom(
        Math.max(0, root.bytes - had.bytes) + indexBytes,
        Math.max(0, root.bodies - had.bodies),
      )
    }
    try {
      check(indexBytesFor)
    } catch (error) {
      check(mostIndexBytesFor)
      throw error
    }
  }

  /** Checks each against its digest. */
  stage(bodies: PackedBody[]): void {
    this.#checkOpen()
    this.store.pins.stage(this.holder, bodies)
  }

  /** Pins the listing and all that it lists, makes it the held version in one step, and closes this. */
  async install(options: InstallOptions = {}): Promise<Collection> {
    await this.complete(options)
    options.signal?.throwIfAborted()
    this.#checkOpen()
    const collection = this.versions.replace(this.root, this.holder)
    await this.#closeAndShrink()
    return collection
  }

  /** Pins the listing and all that it lists. The caller can read it, but it is not held. */
  async complete(options: InstallOptions): Promise<Collection> {
    const { root, store } = this
    const total = root.pages + root.pictures + root.files
    const counts = { page: 0, picture: 0, file: 0 }
    let batch: SnapshotId[] = []
    const pinBatch = async (): Promise<void> => {
      await this.#pinAll(batch, options)
      batch = []
      options.onProgress?.(counts.page + counts.picture + counts.file, total)
    }
    await this.#pinAll([root.version], options)
    for await (const entry of this.versions.open(root).entries()) {
      if (entry.kind === 'redirect') continue
      counts[entry.kind]++
      if (batch.push(entry.snapshot) === BATCH_SNAPSHOTS) await pinBatch()
    }
    await pinBatch()
    if (counts.page !== root.pages || counts.picture !== root.pictures || counts.file !== root.files)
      throw malformedListing('it does not hold what its root counts')
    await store.pins.dropStaged(this.holder)
    return this.versions.open(root)
  }

  /** Deletes what has come, and closes this. What is held stays as it is. */
  async discard(): Promise<void> {
    if (!this.#isOpen) return
    this.store.pins.drop(this.holder)
    await this.#closeAndShrink()
  }

  /** What has come stays for the next try, with this version or a later one. */
  close(): void {
    this.#isOpen = false
  }

  /** Each round shows the next level of outlines. */
  async #pinAll(snapshots: SnapshotId[], { fetch, signal }: InstallOptions): Promise<void> {
    const { db, pins, bodies } = this.store
    for (let open = snapshots; open.length > 0; ) {
      const lacks = new Map<string, LackingBody>()
      const unfinished: SnapshotId[] = []
      for (let start = 0; start < open.length; start += STEP_SNAPSHOTS) {
        await setImmediate()
        signal?.throwIfAborted()
        this.#checkOpen()
        db.transaction(() => {
          for (const snapshot of open.slice(start, start + STEP_SNAPSHOTS)) {
            const ofSnapshot = pins.pin(this.holder, snapshot)
            if (ofSnapshot.length > 0) unfinished.push(snapshot)
            for (const lack of ofSnapshot) lacks.set(lack.digest, { ...lack, snapshot })
          }
        })
      }
      open = unfinished
      if (lacks.size === 0) return
      await fetch?.([...lacks.values()])
      const digests = [...lacks.keys()]
      if (digests.some((digest) => bodies.has(digest))) continue
      const cause = `"${this.root.name}" is not whole: body ${digests[0]} is missing`
      throw fetch
        ? new W2mError('not-found', `${cause}, and no peer gave it`)
        : new W2mError('bad-file', cause)
    }
  }

  async #closeAndShrink(): Promise<void> {
    this.close()
    await this.store.pins.settled()
    await this.store.shrink()
  }

  #checkOpen(): void {
    if (!this.#isOpen)
      throw new W2mError('declined', `"${this.root.name}" was removed or closed while it was coming in`)
  }
}
