import { W2mError } from '../../model/errors.ts'
import { formatBytes } from '../../usage/units.ts'
import type { Bodies } from '../bodies/bodies.ts'
import type { Disk } from '../disk.ts'
import { PINNED } from '../formats/format-2.ts'
import type { Database } from '../sqlite.ts'

/** What a body costs on disk beside its own bytes, in rows and slack: 350 bytes on the Python manual. */
const BODY_OVERHEAD_BYTES = 400
/** Where bodies are not counted, they are taken to be a manual's blocks. */
const USUAL_PACKED_BYTES = 1000
/** Pages that the indexes of one write may add. */
const WRITE_MARGIN_BYTES = 32_768
/** The most that evicting is likely to free: for each packed byte, block and lease. */
const FREED = { ratio: 1.5, block: 300, lease: 3000 }

/** Finds room for pins, which may take all that cache has. */
export class PinSpace {
  constructor(
    private readonly db: Database,
    private readonly disk: Disk,
    private readonly bodies: Bodies,
    private readonly evictOne: () => boolean,
  ) {}

  /** Throws `store-full` if so many more packed bytes would not fit even without any cache. */
  check(bytes: number, bodies?: number): void {
    const needed = onDisk(bytes, bodies)
    if (this.#fits(needed)) return
    const kept = this.#keptBytes()
    if (kept + needed > this.disk.limitBytes) throw this.#full(bytes, kept + needed)
  }

  /** Checks, then evicts one snapshot at each step. */
  *make(bytes: number, bodies?: number): Generator<void> {
    this.check(bytes, bodies)
    const needed = onDisk(bytes, bodies)
    while (!this.#fits(needed)) {
      if (!this.evictOne()) throw this.#full(bytes, this.disk.usedBytes() + needed)
      yield
    }
  }

  #fits(needed: number): boolean {
    return this.disk.limitBytes === 0 || this.disk.usedBytes() + needed <= this.disk.limitBytes
  }

  /** What would remain without cache: pins, and other tables such as the search index. Only reading the whole file tells exactly. */
  #keptBytes(): number {
    const { pinnedBytes, cacheBytes } = this.bodies.totals()
    const count = (sql: string): number => this.db.get<{ count: number }>(`SELECT ${sql}`)?.count ?? 0
    const blocksWhere = (test: string): number =>
      count(`total(blocks) AS count FROM senders WHERE id ${test} '${PINNED}'`)
    const leases = count('count(*) AS count FROM snapshots')
    const freed = cacheBytes * FREED.ratio + blocksWhere('!=') * FREED.block + leases * FREED.lease
    const used = this.disk.usedBytes()
    return Math.min(used, Math.max(onDisk(pinnedBytes, blocksWhere('=')), used - freed))
  }

  #full(bytes: number, storeBytes: number): W2mError {
    const { limitBytes } = this.disk
    // It is an estimate, and whoever raises the limit should not be refused a second time.
    const needed = Math.ceil((1.1 * storeBytes) / 1e6) * 1e6
    return new W2mError(
      'store-full',
      `no room to keep ${formatBytes(bytes)} more: that needs a store of at least ${formatBytes(needed)}, and ` +
        `its limit is ${formatBytes(limitBytes)}. Raise --max-store-bytes, or remove a collection`,
    )
  }
}

function onDisk(packedBytes: number, bodies = packedBytes / USUAL_PACKED_BYTES): number {
  return packedBytes + bodies * BODY_OVERHEAD_BYTES + WRITE_MARGIN_BYTES
}
