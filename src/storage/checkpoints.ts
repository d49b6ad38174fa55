import { type FileHandle, open } from 'node:fs/promises'
import { setImmediate } from 'node:timers/promises'
import { Database } from './sqlite.ts'

/** SQLite starts its log afresh only once all of it is in the file. Each round is shorter than the last. */
const MAX_ROUNDS = 4

/**
 * Moves the write-ahead log into the file without making readers wait for the disk, as SQLite's own
 * checkpoint would: 15 ms on a good one. That one remains for when this falls behind.
 *
 * The checkpoint runs on the connection that writes. On any other it could corrupt the file, in SQLite
 * before 3.51.3 (sqlite.org, "The WAL-Reset Bug"). Only its two waits for the disk are on another thread.
 */
export class Checkpoints {
  #handles: Handles | undefined
  #running: Promise<void> | undefined
  #writtenBytes = 0
  #isStopped = false

  constructor(
    private readonly db: Database,
    private readonly everyBytes: number,
  ) {}

  /** May be called inside a transaction. */
  noteWrite(bytes: number): void {
    this.#writtenBytes += bytes
    if (this.#writtenBytes >= this.everyBytes) this.#running ??= this.#run()
  }

  /** Empties the log's file. */
  async truncate(): Promise<void> {
    if (this.#isStopped) return
    this.noteWrite(this.everyBytes)
    // The open read of a round would make SQLite wait.
    while (this.#running) await this.#running
    if (!this.#isStopped) this.db.exec('PRAGMA wal_checkpoint(TRUNCATE)')
  }

  async stop(): Promise<void> {
    this.#isStopped = true
    await this.#running
    await this.#release()
  }

  async #run(): Promise<void> {
    await setImmediate()
    try {
      for (let round = 0; round < MAX_ROUNDS && this.#writtenBytes > 0 && !this.#isStopped; round++) {
        if (this.#handles?.connection !== this.db.connection) await this.#release()
        this.#handles ??= await openHandles(this.db)
        this.#writtenBytes = 0
        await this.#checkpoint(this.#handles)
      }
      // Writes never paused. What is left is little, and without this the log would grow for ever.
      if (this.#writtenBytes > 0) this.db.exec('PRAGMA wal_checkpoint(PASSIVE)')
    } catch {
      // The log stays whole. A full or failing disk is reported by the next write.
    }
    this.#running = undefined
  }

  async #checkpoint({ connection, reader, log, file }: Handles): Promise<void> {
    // An open read keeps both orders that a loss of power needs. No later frame is copied before it is on
    // the disk, and the log is not written over before the copies are.
    reader.exec('BEGIN; PRAGMA user_version')
    try {
      await log.datasync()
      if (connection !== this.db.connection) return
      try {
        this.db.exec('PRAGMA synchronous = OFF; PRAGMA wal_checkpoint(PASSIVE)')
      } finally {
        this.db.exec('PRAGMA synchronous = NORMAL')
      }
      await file.datasync()
    } finally {
      reader.exec('ROLLBACK')
    }
  }

  async #release(): Promise<void> {
    const handles = this.#handles
    this.#handles = undefined
    handles?.reader.close()
    await Promise.all([handles?.log.close(), handles?.file.close()])
  }
}

/** They stay open, since closing any handle on a file drops all of the process's locks on it, SQLite's too. */
interface Handles {
  /** The database's count of connections. A salvage opens a new one, on a new file. */
  connection: number
  reader: Database
  log: FileHandle
  file: FileHandle
}

async function openHandles({ path, connection }: Database): Promise<Handles> {
  const log = await open(`${path}-wal`, 'r+')
  try {
    return { connection, log, file: await open(path, 'r+'), reader: new Database(path, undefined) }
  } catch (error) {
    await log.close()
    throw error
  }
}
