import { W2mError } from '../../model/errors.ts'
import { formatBytes } from '../../usage/units.ts'
import type { Bodies } from '../bodies/bodies.ts'
import type { Disk } from '../disk.ts'
import type { Database } from '../sqlite.ts'

/** Bytes on disk for each packed byte, with rows and slack. Measured on the Python manual. */
const DISK_RATIO = 1.3
/** Pages that the indexes of one write may add. */
const WRITE_MARGIN_BYTES = 32_768
/** The most that evicting is likely to free: for each packed byte, block and lease. */
const FREED = { ratio: 1.5, block: 300, lease: 3000 }

/** Finds room for pins, which may take all that cache has. */
export class Room {
  readonly #db: Database
  readonly #disk: Disk
  readonly #bodies: Bodies
  readonly #evictOne: () => boolean

  constructor(db: Database, disk: Disk, bodies: Bodies, evictOne: () => boolean) {
    this.#db = db
    this.#disk = disk
    this.#bodies = bodies
    this.#evictOne = evictOne
  }

  /** Throws `store-full` if so many more packed bytes would not fit even without any cache. */
  check(bytes: number): void {
    if (this.#fits(bytes)) return
    const kept = this.#keptBytes()
    if (kept + onDisk(bytes) > this.#disk.limitBytes) throw this.#full(bytes, kept)
  }

  /** Checks, then evicts one snapshot at each step. */
  *make(bytes: number): Generator<void> {
    this.check(bytes)
    while (!this.#fits(bytes)) {
      if (!this.#evictOne()) throw this.#full(bytes, this.#disk.usedBytes())
      yield
    }
  }

  #fits(bytes: number): boolean {
    return this.#disk.limitBytes === 0 || this.#disk.usedBytes() + onDisk(bytes) <= this.#disk.limitBytes
  }

  /** What would remain without cache: pins, and other tables such as the search index. Only reading the whole file tells exactly. */
  #keptBytes(): number {
    const { pinnedBytes, cacheBytes } = this.#bodies.totals()
    const { blocks = 0, leases = 0 } =
      this.#db.get<{ blocks: number; leases: number }>(
        "SELECT total(blocks) AS blocks, (SELECT count(*) FROM snapshots) AS leases FROM senders WHERE id != ''",
      ) ?? {}
    const used = this.#disk.usedBytes()
    const freed = cacheBytes * FREED.ratio + blocks * FREED.block + leases * FREED.lease
    return Math.min(used, Math.max(pinnedBytes * DISK_RATIO, used - freed))
  }

  #full(bytes: number, keptBytes: number): W2mError {
    const { limitBytes } = this.#disk
    const needed = Math.ceil((keptBytes + onDisk(bytes)) / 1e6) * 1e6
    return new W2mError(
      'store-full',
      `${formatBytes(bytes)} more cannot be kept: that needs a store of at least ${formatBytes(needed)}, and ` +
        `its limit is ${formatBytes(limitBytes)}. Raise --max-store-bytes, or remove a collection`,
    )
  }
}

function onDisk(packedBytes: number): number {
  return packedBytes * DISK_RATIO + WRITE_MARGIN_BYTES
}
