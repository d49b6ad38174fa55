import { setTimeout as sleep } from 'node:timers/promises'
import { Checkpoints } from './checkpoints.ts'
import type { Database } from './sqlite.ts'

const SLICE_MS = 10
const VACUUM_PAGES = 500
/** About how many pages of indexes and tallies go into the log with a snapshot's rows. */
const INDEX_PAGES = 25

/** The store's room on the disk: how much it takes, and how it gives that back. */
export class Disk {
  readonly #checkpoints: Checkpoints

  constructor(
    private readonly db: Database,
    /** 0 is no limit. */
    readonly limitBytes: number,
    private readonly pageBytes: number,
  ) {
    // The log grows while a background checkpoint waits for the disk. One that a single write fills has no room
    // for that, so it is left to SQLite's own checkpoints.
    const everyBytes = logBytesFor(limitBytes) / 2
    const isTiny = everyBytes <= INDEX_PAGES * pageBytes
    this.#checkpoints = new Checkpoints(db, isTiny ? Number.POSITIVE_INFINITY : everyBytes)
  }

  stop(): Promise<void> {
    return this.#checkpoints.stop()
  }

  /** What the file's pages hold, indexes and slack included. */
  usedBytes(): number {
    return (pragma(this.db, 'page_count') - pragma(this.db, 'freelist_count')) * this.pageBytes
  }

  noteWrite(bodyBytes: number): void {
    this.#checkpoints.noteWrite(bodyBytes + INDEX_PAGES * this.pageBytes)
  }

  /** Does long work in short transactions, so that the node serves meanwhile, and gives back the pages that it frees. */
  async inSlices(steps: Iterator<unknown>): Promise<void> {
    const db = this.db
    const slice = (): boolean => {
      const end = performance.now() + SLICE_MS
      let isDone = false
      while (!isDone && performance.now() < end) isDone = steps.next().done === true
      // The disk gets its pages back after each slice, since SQLite searches all free pages for each one.
      return vacuum(db) || !isDone
    }
    // It rests as long as it worked. A request takes many turns, and would wait for a slice in each.
    for (let start = performance.now(); db.isOpen && db.transaction(slice); start = performance.now()) {
      await sleep(performance.now() - start)
    }
  }

  /** Gives back all free pages, and the log's room. */
  async shrink(): Promise<void> {
    await this.inSlices([].values())
    await this.#checkpoints.truncate()
  }
}

/** The log is on the volunteer's disk too, so it stays small beside a small limit. */
export function logBytesFor(limitBytes: number): number {
  return Math.round(Math.min(4e6, limitBytes / 16 || 4e6))
}

/** Gives some free pages back to the disk, and tells whether more remain. */
export function vacuum(db: Database): boolean {
  const before = pragma(db, 'freelist_count')
  if (before === 0) return false
  db.all(`PRAGMA incremental_vacuum(${VACUUM_PAGES})`)
  const after = pragma(db, 'freelist_count')
  return after > 0 && after < before
}

function pragma(db: Database, name: string): number {
  return db.get<Record<string, number>>(`PRAGMA ${name}`)?.[name] ?? 0
}
