import { LRUCache } from 'lru-cache'
import { type Clock, steadyClock } from '../model/clock.ts'
import type { Page } from '../model/page.ts'
import type { PageUrl } from '../model/page-url.ts'
import { keyOf, type PageRecord } from '../model/record.ts'
import { isNewer } from '../model/record-order.ts'
import { type BlockId, type SnapshotId, snapshotOf } from '../model/snapshot/ids.ts'
import type { Row } from '../model/snapshot/snapshot.ts'
import { VARIANTS, variantName } from '../model/variant.ts'

const CACHE_BYTES = 9_000_000

/** Room for the largest page. */
const WHOLE_BYTES = 48_000_000
const WHOLE_KEPT_MS = 10 * 60_000

/** About as many records as the cache of rendered responses has entries. */
const NEWEST_BYTES = 6_000_000

/** What a gateway remembers of the pages that passed through it. None of it reaches the disk. */
export class MemoryCache {
  readonly #clock: Clock
  readonly #byKey: LRUCache<string, { page: Page; keptAt: number }>
  /** The newest believed record that this node has seen for each key, by whatever way it came. */
  readonly #newest = new LRUCache<string, PageRecord>({
    maxSize: NEWEST_BYTES,
    sizeCalculation: ({ signed }) => 500 + 3 * signed.text.length,
  })
  readonly #bySnapshot: LRUCache<SnapshotId, Page>
  readonly #bodies: LRUCache<BlockId, Uint8Array>
  /** Snapshots that may be nowhere else: unshared ones, and those that the store had no room for. */
  readonly #whole: LRUCache<SnapshotId, { bodies: Map<BlockId, Uint8Array>; page?: Page }>
  readonly #forgetting: Array<(url: PageUrl) => void> = []

  constructor(clock: Clock, cacheBytes = CACHE_BYTES) {
    const maxSize = Math.max(1, Math.floor(cacheBytes / 3))
    this.#clock = clock
    this.#byKey = new LRUCache({ maxSize, sizeCalculation: ({ page }) => sizeOf(page) })
    this.#bySnapshot = new LRUCache({ maxSize, sizeCalculation: sizeOf })
    this.#bodies = new LRUCache({ maxSize, sizeCalculation: (body) => body.length + 300 })
    this.#whole = new LRUCache({
      maxSize: WHOLE_BYTES,
      ttl: WHOLE_KEPT_MS,
      ttlResolution: 0,
      perf: steadyClock(clock),
    })
  }

  /** The last page that was served for a key, fresh or not. */
  page(key: string): Page | undefined {
    return this.#byKey.get(key)?.page
  }

  /** That page, if its time is not over, nothing newer has been seen, and the clock has not been set back. */
  freshPage(key: string): Page | undefined {
    const kept = this.#byKey.get(key)
    if (kept === undefined) return undefined
    const { page, keptAt } = kept
    const now = this.#clock.now()
    return keptAt <= now && now < page.freshUntil && this.isNewest(page.record) ? page : undefined
  }

  /** Notes a shared record from a signer that this node believes. */
  see(record: PageRecord): void {
    const seen = this.newestRecord(keyOf(record))
    if (!seen || isNewer(record, seen)) this.#newest.set(keyOf(record), record)
  }

  newestRecord(key: string): PageRecord | undefined {
    return this.#newest.get(key)
  }

  /** Also false once the key has left the cache, since a newer record may have left with it. */
  isNewest(record: PageRecord): boolean {
    const seen = this.newestRecord(keyOf(record))
    return seen !== undefined && !isNewer(seen, record)
  }

  pageAt(snapshot: SnapshotId): Page | undefined {
    return this.#whole.get(snapshot)?.page ?? this.#bySnapshot.get(snapshot)
  }

  body(id: BlockId): Uint8Array | undefined {
    return this.#bodies.get(id) ?? this.#whole.get(snapshotOf(id))?.bodies.get(id)
  }

  /** A row of a shared snapshot that is only in memory because the store was full. Peers may be given it. */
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
    this.see(page.record)
    if (isCurrent) this.#byKey.set(keyOf(page.record), { page, keptAt: this.#clock.now() })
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

  /** Forgets the pages of these signers. Bodies stay, since they are served only under a record. */
  forgetSigners(isRefused: (signer: string) => boolean): void {
    for (const [key, { page }] of [...this.#byKey]) if (isRefused(page.record.signer)) this.#byKey.delete(key)
    for (const [key, { signer }] of [...this.#newest]) if (isRefused(signer)) this.#newest.delete(key)
    for (const [id, { record }] of [...this.#bySnapshot])
      if (isRefused(record.signer)) this.#bySnapshot.delete(id)
    for (const [id, { page }] of [...this.#whole])
      if (page && isRefused(page.record.signer)) this.#whole.delete(id)
  }

  forget(key: string): void {
    this.#byKey.delete(key)
    this.#newest.delete(key)
  }

  /** Forgets all of an address, and the `stored` snapshots that it had. Gives the snapshots that were here. */
  forgetAddress(url: PageUrl, stored: SnapshotId[]): SnapshotId[] {
    const pages = [
      ...this.#bySnapshot.values(),
      ...[...this.#whole.values()].flatMap(({ page }) => page ?? []),
    ]
    const known = pages.filter(({ record }) => record.url === url).map(({ contents }) => contents.snapshot)
    const snapshots = new Set([...stored, ...known])
    for (const variant of VARIANTS) this.forget(keyOf({ url, variant: variantName(variant) }))
    for (const id of [...this.#bodies.keys()]) if (snapshots.has(snapshotOf(id))) this.#bodies.delete(id)
    for (const snapshot of snapshots) {
      this.#bySnapshot.delete(snapshot)
      this.#whole.delete(snapshot)
    }
    for (const listener of this.#forgetting) listener(url)
    return known
  }

  /** For a cache of what is made from these pages. */
  onForget(listener: (url: PageUrl) => void): void {
    this.#forgetting.push(listener)
  }
}

/** Decoded, an outline takes about three times its bytes again. */
function sizeOf({ record, contents }: Page): number {
  let size = 2000 + 3 * record.signed.text.length
  for (const { body } of contents.outlines.values()) size += 4 * body.length
  return size
}
