import { setImmediate } from 'node:timers/promises'
import AsyncDriver from 'libsql/promise'

/** SQLite starts its log afresh only if no write came during a checkpoint. Each round is shorter than the last. */
const MAX_ROUNDS = 4

/**
 * Moves the write-ahead log into the file on a thread of the driver's. SQLite's own checkpoint, which remains for
 * when this falls behind, would keep every reader waiting for the disk: 15 ms on a good one.
 */
export class Checkpoints {
  readonly #path: string
  readonly #everyBytes: number
  #driver: AsyncDriver | undefined
  #running: Promise<void> | undefined
  #writtenBytes = 0
  #isStopped = false

  constructor(path: string, everyBytes: number) {
    this.#path = path
    this.#everyBytes = everyBytes
  }

  /** May be called inside a transaction. */
  noteWrite(bytes: number): void {
    this.#writtenBytes += bytes
    if (this.#writtenBytes >= this.#everyBytes) this.#running ??= this.#run()
  }

  async stop(): Promise<void> {
    this.#isStopped = true
    await this.#running
    this.#driver?.close()
    this.#driver = undefined
  }

  async #run(): Promise<void> {
    await setImmediate()
    try {
      for (let round = 0; round < MAX_ROUNDS && this.#writtenBytes > 0 && !this.#isStopped; round++) {
        this.#writtenBytes = 0
        this.#driver ??= new AsyncDriver(this.#path, {})
        await this.#driver.exec('PRAGMA wal_checkpoint(PASSIVE)')
      }
    } catch {
      // The log stays whole. A full or failing disk is reported by the next write.
    }
    this.#running = undefined
  }
}
