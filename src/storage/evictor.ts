import { setTimeout as sleep } from 'node:timers/promises'
import type { Clock } from '../model/clock.ts'
import { W2mError } from '../model/errors.ts'
import { decodeStatement, keyOf } from '../model/record.ts'
import { ancestorsOf, type BlockId, type SnapshotId } from '../model/snapshot/ids.ts'
import { formatBytes } from '../usage/units.ts'
import type { Value } from './sqlite.ts'
import type { Store } from './store.ts'

/** The part of the store that one peer's rows may take. */
const QUOTA = { self: 1, known: 1 / 2, stranger: 1 / 10 }
export type Standing = keyof typeof QUOTA

/** A stranger's rows, and those that repair brings, push out only what no one has read for this long. */
const UNREAD_MS = 7 * 24 * 3600_000
const FULL_RETRY_SECONDS = 3600

/** Pages that the indexes and the slack of one write may add. */
const WRITE_MARGIN_BYTES = 16_384

const TIDY_RETRY_MS = 30_000

/** Holds the store to its limit and each sender to its quota, by choosing what goes. */
export class Evictor {
  /** Reads reach the disk in batches, since only the choice of what goes needs them. */
  readonly #reads = new Map<SnapshotId, number>()
  #isTidying = false

  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
    private readonly owns: (key: string) => boolean,
  ) {}

  noteRead(snapshot: SnapshotId): void {
    this.#reads.set(snapshot, this.clock.now())
  }

  saveReads(): void {
    const reads = [...this.#reads]
    this.#reads.clear()
    if (reads.length === 0) return
    this.store.db.transaction(() => {
      for (const [snapshot, at] of reads) this.store.markRead(snapshot, at)
    })
  }

  /** Frees room for `bytes` from a sender, or throws `quota-exceeded` or `store-full`. */
  makeRoom(bytes: number, sender: string, standing: Standing, isRepair = false): void {
    if (this.store.limitBytes === 0) return
    // While an over-full store shrinks, a write frees only its own room, or its reader would wait for all of it.
    const ceiling = (limit: number, used: () => number): number =>
      this.#isTidying ? Math.max(limit, used()) : limit
    const quota = this.store.limitBytes * QUOTA[standing]
    const senderCeiling = ceiling(quota, () => this.store.bytesFrom(sender))
    // Rows of a few kilobytes leave up to a third of their pages empty.
    const needed = bytes + Math.min(bytes / 2, 500_000) + WRITE_MARGIN_BYTES
    if (needed > this.store.limitBytes - this.store.bodies.totals().pinnedBytes) throw this.#full()
    const unreadSince =
      standing === 'stranger' || isRepair ? this.clock.now() - UNREAD_MS : Number.MAX_SAFE_INTEGER
    while (standing !== 'self' && this.store.bytesFrom(sender) + bytes > senderCeiling) {
      this.saveReads()
      if (bytes <= quota && this.#dropLeastRead('sender = ? AND read_at < ?', [sender, unreadSince])) continue
      throw new W2mError(
        'quota-exceeded',
        `this node keeps at most ${formatBytes(quota)} from one peer, and has that much from this one`,
        { retryAfterSeconds: FULL_RETRY_SECONDS },
      )
    }
    this.#free(ceiling(this.store.limitBytes, () => this.store.usedBytes()) - needed, unreadSince)
  }

  /**
   * At a start: drops what a lower limit or a newly denied host rules out, and gives the disk its room back.
   * It works in short slices, so the node serves meanwhile, and tries again if the store cannot write.
   */
  async tidy(denies: (host: string) => boolean, onFailure?: (error: unknown) => void): Promise<void> {
    this.#isTidying = true
    while (this.#isTidying && this.store.db.isOpen) {
      try {
        await this.store.disk.inSlices(this.#tidySteps(denies))
        this.#isTidying = false
      } catch (error) {
        onFailure?.(error)
        await sleep(TIDY_RETRY_MS, undefined, { ref: false })
      }
    }
  }

  *#tidySteps(denies: (host: string) => boolean): Generator<void> {
    const hosts = this.store.db.all<{ host: string | null }>(
      'SELECT host FROM snapshots UNION SELECT final_host FROM snapshots UNION SELECT host FROM records',
    )
    for (const { host } of hosts) {
      if (host === null || !denies(host)) continue
      const sql = 'SELECT id FROM snapshots WHERE host = ? OR final_host = ?'
      for (const { id } of this.store.db.all<{ id: SnapshotId }>(sql, [host, host]))
        yield this.store.dropSnapshot(id)
      this.store.db.run('DELETE FROM records WHERE host = ?', [host])
    }
    if (this.store.limitBytes === 0) return
    while (this.store.usedBytes() > this.store.limitBytes && this.#dropNext(Number.MAX_SAFE_INTEGER)) yield
  }

  #free(targetBytes: number, unreadSince: number): void {
    while (this.store.usedBytes() > targetBytes) if (!this.#dropNext(unreadSince)) throw this.#full()
  }

  #dropNext(unreadSince: number): boolean {
    this.saveReads()
    return (
      this.#dropExpired() ||
      this.#dropSpare() ||
      this.#dropLeastRead('read_at < ?', [unreadSince]) ||
      (unreadSince === Number.MAX_SAFE_INTEGER && this.#dropRetired(unreadSince))
    )
  }

  #dropExpired(): boolean {
    const now = this.clock.now()
    return this.#dropRetired(now) || this.#drop('expires_at <= ? ORDER BY expires_at', [now])
  }

  #dropRetired(expiredBy: number): boolean {
    const oldest =
      'SELECT rowid FROM records WHERE snapshot IS NULL AND expires_at <= ? ORDER BY expires_at LIMIT 50'
    return this.store.db.run(`DELETE FROM records WHERE rowid IN (${oldest})`, [expiredBy]).changes > 0
  }

  #dropLeastRead(condition: string, values: Value[]): boolean {
    return this.#drop(`${condition} ORDER BY read_at`, values)
  }

  #drop(condition: string, values: Value[]): boolean {
    const snapshot = this.#first(condition, values)
    if (snapshot === undefined) return false
    this.store.evict(snapshot)
    return true
  }

  /** Drops the copies in one snapshot that are not this node's to keep. */
  #dropSpare(): boolean {
    const snapshot = this.#first('may_have_spare ORDER BY read_at', [])
    if (snapshot === undefined) return false
    if (this.store.pins.isPinned(snapshot)) {
      this.store.markSpare(snapshot, false)
      return true
    }
    const ids = this.store.rowIds(snapshot)
    const kept = new Set<BlockId>(ids.filter(this.owns).flatMap((id) => [id, ...ancestorsOf(id)]))
    if (this.#ownsRecordOf(snapshot)) for (const id of this.store.rowIds(snapshot, 'outlines')) kept.add(id)
    this.store.db.transaction(() => {
      this.store.markSpare(snapshot, false)
      if (kept.size === 0) this.store.evict(snapshot)
      else this.store.dropRows(ids.filter((id) => !kept.has(id)))
    })
    return true
  }

  #ownsRecordOf(snapshot: SnapshotId): boolean {
    return this.store.db
      .all<{ text: string }>('SELECT text FROM records WHERE snapshot = ?', [snapshot])
      .some(({ text }) => {
        try {
          return this.owns(keyOf(decodeStatement(text)))
        } catch {
          return false
        }
      })
  }

  #first(condition: string, values: Value[]): SnapshotId | undefined {
    const sql = `SELECT id FROM snapshots WHERE ${condition} LIMIT 1`
    return this.store.db.get<{ id: SnapshotId }>(sql, values)?.id
  }

  #full(): W2mError {
    const limit = formatBytes(this.store.limitBytes)
    return new W2mError('store-full', `the store is at its limit of ${limit} (--max-store-bytes)`, {
      retryAfterSeconds: FULL_RETRY_SECONDS,
    })
  }
}
