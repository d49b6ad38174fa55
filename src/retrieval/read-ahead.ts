import type { Page } from '../model/page.ts'
import { type Contents, type Entry, readingOrder } from '../model/snapshot/contents.ts'
import type { BlockId } from '../model/snapshot/ids.ts'
import type { Row } from '../model/snapshot/snapshot.ts'
import type { ReplicaStore } from '../replication/replica-store.ts'
import type { MemoryCache } from '../storage/memory-cache.ts'
import type { Meter } from '../usage/meter.ts'
import type { RowSearch, Wanted } from './row-search.ts'

/** Many readers leave after the first screen, so little is fetched for them until they go on. */
const BLOCKS_AHEAD = { afterFirst: 2, afterLater: 12 }
const MAX_BYTES_AHEAD = 128 * 1024
/** For all readers together. */
const MAX_ARRIVING = 256

/** Fetches the blocks after the one that is being read, so that reading on needs no wait for a peer. */
export class ReadAhead {
  readonly #arriving = new Map<BlockId, PromiseWithResolvers<void>>()
  readonly #orders = new WeakMap<Contents, { entries: Entry[]; places: Map<BlockId, number> }>()

  constructor(
    private readonly memory: MemoryCache,
    private readonly replicas: ReplicaStore,
    private readonly searchFor: (wanted: Wanted) => RowSearch,
    private readonly meter: Meter,
  ) {}

  /** Resolves when those of `ids` that are on their way are in memory, or were not found. */
  async arrivalOf(ids: BlockId[]): Promise<void> {
    await Promise.all(ids.map((id) => this.#arriving.get(id)?.promise))
  }

  after({ record, contents, shared }: Page, id: BlockId): void {
    if (!shared || contents.leaves.length < 2 || this.#arriving.size >= MAX_ARRIVING) return
    const ahead = this.#blocksAfter(contents, id)
    const isMissing = (id: BlockId): boolean =>
      !this.#arriving.has(id) && !this.memory.body(id) && !this.replicas.hasRow(id)
    // Asking only when half of them are used up makes fewer, fuller requests.
    if (!ahead.slice(0, Math.ceil(ahead.length / 2)).some(isMissing)) return
    const ids = ahead.filter(isMissing)
    const arrivals = new Map(ids.map((id) => [id, Promise.withResolvers<void>()]))
    for (const [id, arrival] of arrivals) this.#arriving.set(id, arrival)
    const end = (id: BlockId): void => {
      arrivals.get(id)?.resolve()
      if (arrivals.delete(id)) this.#arriving.delete(id)
    }
    const onRows = (rows: Row[]): void => {
      this.memory.keepBodies(rows)
      this.meter
        .counter('blocks_read_ahead', 'Blocks fetched from peers before a reader asked')
        .add(rows.length)
      for (const { id } of rows) end(id)
    }
    // A reader who comes to a block that was not found searches for it again, and hears why.
    void this.searchFor({ ids, record, outlines: contents.outlines, ahead: onRows })
      .run(undefined)
      .catch(() => {})
      .then(() => ids.forEach(end))
  }

  #blocksAfter(contents: Contents, id: BlockId): BlockId[] {
    if (!this.#orders.has(contents)) {
      const entries = readingOrder(contents)
      this.#orders.set(contents, { entries, places: new Map(entries.map(({ id }, place) => [id, place])) })
    }
    const order = this.#orders.get(contents)
    const place = order?.places.get(id)
    if (order === undefined || place === undefined) return []
    let bytes = 0
    return order.entries
      .slice(place + 1, place + 1 + BLOCKS_AHEAD[place === 0 ? 'afterFirst' : 'afterLater'])
      .filter((entry) => {
        bytes += entry.bytes
        return bytes <= MAX_BYTES_AHEAD
      })
      .map((entry) => entry.id)
  }
}
