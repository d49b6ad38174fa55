import type { Logger } from 'pino'
import { type CollectionRoot, idOf } from '../model/collection/root.ts'
import { messageOf, W2mError } from '../model/errors.ts'
import type { SignedRecord } from '../model/record.ts'
import type { Store } from '../storage/store.ts'
import { heldBodies } from './body-source.ts'
import { Collection } from './collection.ts'
import { holderOf, parseHolder } from './holders.ts'
import { createLeafCache } from './listing/listing.ts'
import { verifyRoot } from './signed-root.ts'

/** A month of daily refreshes. Their listings share nearly all their bodies. */
export const KEPT_VERSIONS = 32

/** Without `after`, it was removed. */
export interface CollectionChange {
  id: string
  name: string
  publisher: string
  before?: CollectionRoot | undefined
  after?: CollectionRoot | undefined
}

/** Which version of each collection this node holds, and the one step in which that changes. */
export class Versions {
  readonly leaves = createLeafCache()
  /** In the order in which they came to this node. */
  readonly #held = new Map<string, Collection>()
  /** The newest that this node has ever held of each, removed ones too. */
  readonly #newest = new Map<string, CollectionRoot>()
  readonly #listeners = new Set<(change: CollectionChange) => void>()

  constructor(
    private readonly store: Store,
    private readonly log: Logger,
  ) {
    for (const root of this.#roots('collections WHERE is_held ORDER BY number'))
      this.#held.set(idOf(root), this.open(root))
    for (const root of this.#roots('collections')) this.#newest.set(idOf(root), root)
  }

  get held(): ReadonlyMap<string, Collection> {
    return this.#held
  }

  /** Reads a version from this node's own bodies. */
  open(root: CollectionRoot): Collection {
    return new Collection(root, true, heldBodies(this.store.bodies, root), this.leaves)
  }

  onChange(listener: (change: CollectionChange) => void): () => void {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  newest(id: string): CollectionRoot | undefined {
    return this.#newest.get(id)
  }

  /** Earlier versions whose listings are still here, the newest first. */
  history(id: string): CollectionRoot[] {
    return this.#roots('collection_history WHERE id = ? ORDER BY sequence DESC', [id])
  }

  /** False for a version that would take the place of a newer one. */
  mayFollow(root: CollectionRoot): boolean {
    const newest = this.newest(idOf(root))
    return !newest || root.sequence > newest.sequence || root.signed.text === newest.signed.text
  }

  checkOrder(root: CollectionRoot): void {
    if (this.mayFollow(root)) return
    throw new W2mError(
      'declined',
      `version ${root.version} of "${root.name}" is older than ${this.newest(idOf(root))?.version}, which this node has had: get that version or a later one`,
    )
  }

  /** Makes `root` the held version. `holder` pins all of it, and `alongside` joins the transaction. */
  replace(root: CollectionRoot, holder: string, alongside?: () => void): Collection {
    const { db, pins } = this.store
    const id = idOf(root)
    const before = this.#held.get(id)?.root
    const isSame = before?.signed.text === root.signed.text
    db.transaction(() => {
      this.checkOrder(root)
      if (before && !isSame) this.#remember(before)
      db.run('DELETE FROM collections WHERE id = ? AND NOT is_held', [id])
      db.run(
        `INSERT INTO collections (id, is_held, text, signature) VALUES (?, 1, ?, ?)
          ON CONFLICT DO UPDATE SET text = excluded.text, signature = excluded.signature`,
        [id, root.signed.text, root.signed.signature],
      )
      pins.move(holder, holderOf('collection', id))
      for (const other of this.holdersOf(id)) if (parseHolder(other)?.purpose === 'incoming') pins.drop(other)
      alongside?.()
    })
    if (isSame) return this.#held.get(id) as Collection
    const collection = this.open(root)
    this.#held.set(id, collection)
    this.#newest.set(id, root)
    this.#tell({ id, name: root.name, publisher: root.publisher, before, after: root })
    return collection
  }

  /** With all that is pinned for it. */
  remove(name: string, publisher: string, alongside: () => void): void {
    const { db, pins } = this.store
    const id = idOf({ name, publisher })
    const before = this.#held.get(id)?.root
    db.transaction(() => {
      db.run('UPDATE collections SET is_held = 0 WHERE id = ?', [id])
      db.run('DELETE FROM collection_history WHERE id = ?', [id])
      for (const holder of this.holdersOf(id)) pins.drop(holder)
      alongside()
    })
    this.#held.delete(id)
    this.#tell({ id, name, publisher, before })
  }

  holdersOf(id: string): string[] {
    return this.store.pins.holders().filter((holder) => parseHolder(holder)?.id === id)
  }

  #remember(root: CollectionRoot): void {
    const { db, pins } = this.store
    const id = idOf(root)
    const holder = holderOf('history', id)
    // A listing that the disk has damaged is of no use for comparing.
    if (pins.lacks(root.version).length > 0) return
    pins.pin(holder, root.version)
    const values = [id, root.sequence, root.signed.text, root.signed.signature]
    db.run('INSERT OR REPLACE INTO collection_history VALUES (?, ?, ?, ?)', values)
    for (const { sequence, version } of this.history(id).slice(KEPT_VERSIONS)) {
      pins.unpin(holder, version)
      db.run('DELETE FROM collection_history WHERE id = ? AND sequence = ?', [id, sequence])
    }
  }

  #roots(from: string, values: string[] = []): CollectionRoot[] {
    return this.store.db
      .all<SignedRecord>(`SELECT text, signature FROM ${from}`, values)
      .flatMap((signed) => {
        try {
          return [verifyRoot(signed)]
        } catch (error) {
          this.log.warn(`a collection in ${this.store.db.path} is damaged: ${messageOf(error)}`)
          return []
        }
      })
  }

  #tell(change: CollectionChange): void {
    for (const listener of this.#listeners) {
      try {
        listener(change)
      } catch (error) {
        this.log.error(`a change to collection "${change.name}" was not followed up: ${messageOf(error)}`)
      }
    }
  }
}
