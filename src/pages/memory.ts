import { LRUCache } from 'lru-cache'
import type { Clock } from '../model/clock.ts'
import { type BlockId, type SnapshotId, snapshotOf } from '../model/ids.ts'
import { keyOf } from '../model/record.ts'
import type { Row } from '../model/snapshot.ts'
import type { Page } from './page.ts'

export const CACHE_BYTES = 9_000_000

/** Room for the largest page. */
const WHOLE_BYTES = 48_000_000
const WHOLE_KEPT_MS = 10 * 60_000

/** What a gateway remembers of the pages that passed through it. None of it reaches the disk. */
export class Memory {
  readonly #byKey: LRUCache<string, Page>
  readonly #bySnapshot: LRUCache<SnapshotId, Page>
  readonly #bodies: LRUCache<BlockId, Uint8Array>
  /** Snapshots that may be nowhere else: unshared ones, and those that the store had no room for. */
  readonly #whole: LRUCache<SnapshotId, { bodies: Map<BlockId, Uint8Array>; page?: Page }>

  constructor(clock: Clock, cacheBytes: number) {
    const maxSize = Math.max(1, Math.floor(cacheBytes / 3))
    this.#byKey = new LRUCache({ maxSize, sizeCalculation: sizeOf })
    this.#bySnapshot = new LRUCache({ maxSize, sizeCalculation: sizeOf })
    this.#bodies = new LRUCache({ maxSize, sizeCalculation: (body) => body.length + 300 })
    this.#whole = new LRUCache({ maxSize: WHOLE_BYTES, ttl: WHOLE_KEPT_MS, ttlResolution: 0, perf: clock })
  }

  page(key: string): Page | undefined {
    return this.#byKey.get(key)
  }

  pageAt(snapshot: SnapshotId): Page | undefined {
    return this.#whole.get(snapshot)?.page ?? this.#bySnapshot.get(snapshot)
  }

  body(id: BlockId): Uint8Array | undefined {
    return this.#bodies.get(id) ?? this.#whole.get(snapshotOf(id))?.bodies.get(id)
  }

  /** A row that a peer may have too, though the store had no room for it. */
  sharedBody(id: BlockId): Uint8Array | undefined {
    const whole = this.#whole.get(snapshotOf(id))
    return whole?.page ? undefined : whole?.bodies.get(id)
  }

  /** `rows` of an unshared page are all its rows. */
  keep(page: Page, rows: Row[], isCurrent: boolean): void {
    const { snapshot, outlines } = page.contents
    if (!page.shared) {
      this.forget(keyOf(page.record))
      this.keepWhole(snapshot, rows, page)
      return
    }
    if (isCurrent) this.#byKey.set(keyOf(page.record), page)
    this.#bySnapshot.set(snapshot, page)
    if (page.source !== 'store') this.keepBodies(rows.filter(({ id }) => !outlines.has(id)))
  }

  keepBodies(rows: Row[]): void {
    for (const { id, body } of rows) this.#bodies.set(id, body)
  }

  keepWhole(snapshot: SnapshotId, rows: Row[], page?: Page): void {
    this.#whole.purgeStale()
    const size = rows.reduce((sum, { body }) => sum + body.length + 300, 10_000)
    const bodies = new Map(rows.map(({ id, body }) => [id, body]))
    this.#whole.set(snapshot, { bodies, ...(page && { page }) }, { size })
  }

  forget(key: string): void {
    this.#byKey.delete(key)
  }
}

/** Decoded, an outline takes about three times its bytes again. */
function sizeOf({ record, contents }: Page): number {
  let size = 2000 + 3 * record.signed.text.length
  for (const { body } of contents.outlines.values()) size += 4 * body.length
  return size
}
