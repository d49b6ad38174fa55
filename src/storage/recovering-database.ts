import { existsSync, rmSync, statSync, writeFileSync } from 'node:fs'
import type { Logger } from 'pino'
import type { Clock } from '../model/clock.ts'
import { hasCode, messageOf, W2mError } from '../model/errors.ts'
import { formatBytes } from '../usage/units.ts'
import { putInPlace, type Salvaged, salvage } from './salvage/salvage.ts'
import { readWal } from './salvage/wal.ts'
import {
  checkHeader,
  Database,
  isDamage,
  isSqliteFile,
  pageBytesOf,
  prepareFile,
  type Schema,
  sqliteCodeOf,
  takeLock,
  type Value,
} from './sqlite.ts'

/** A file up to this size is checked whole at a start. In a larger one, damage is found when it is met. */
const CHECKED_BYTES = 32_000_000
/** How long the call that met the damage waits for the salvage. The rest goes on between requests. */
const FIRST_SLICE_MS = 500
/** The pause after a salvage doubles each time, so that a full or dying disk is not written without end. */
const FIRST_PAUSE_MS = 1000
const MAX_PAUSE_MS = 300_000
/** A small write may fit into the log on a full disk, so it takes one like a page's to show that there is room. */
const PROBE_BYTES = 256_000
const PROBE_EVERY_MS = 1000

export interface Health {
  writable: boolean
  /** Why not. It names no path, since anyone may read it. */
  problem?: string
  /** The last salvage since the start. `at` is ISO 8601. */
  salvaged?: Salvaged & { at: string }
}

interface RecoveringOptions {
  log: Logger
  clock: Clock
  /** Statements for each new connection. */
  pragmas: string
  onSalvage?: () => void
}

/**
 * A database that outlives damage to its file: it salvages the rows into a new file, and goes on with that.
 * Meanwhile it refuses writes, and reads what it can.
 */
export class RecoveringDatabase extends Database {
  /** Set from when damage is found until the new file is in place. */
  #damage: string | undefined
  #writeProblem: string | undefined
  #salvaged: Health['salvaged']
  #steps: Generator<void, Salvaged> | undefined
  #timer: NodeJS.Timeout | undefined
  #pauseMs = FIRST_PAUSE_MS
  #pausedUntil = 0
  #probedAt = Number.NEGATIVE_INFINITY
  #isInCall = false

  constructor(
    path: string,
    private readonly schema: Schema,
    private readonly options: RecoveringOptions,
  ) {
    checkHeader(path, schema)
    super(path, takeLock(path, schema), ':memory:')
    try {
      putInPlace(path)
      const damage = this.#openUnlessDamaged()
      if (damage === undefined) return
      // If the salvage finds no room, the node starts on this empty stand-in.
      this.#connect(':memory:')
      this.#recover(damage, Number.POSITIVE_INFINITY)
    } catch (error) {
      this.close()
      throw error
    }
  }

  /** From when damage is found until the salvaged file is in place. */
  get isDamaged(): boolean {
    return this.#damage !== undefined
  }

  health(): Health {
    if (this.#writeProblem && !this.#damage) this.#probe()
    const problem = this.#damage ?? this.#writeProblem
    return {
      writable: !problem,
      ...(problem && { problem }),
      ...(this.#salvaged && { salvaged: this.#salvaged }),
    }
  }

  override get<Result>(sql: string, values?: Value[]): Result | undefined {
    return this.#call(() => super.get<Result>(sql, values))
  }

  override all<Result>(sql: string, values?: Value[]): Result[] {
    return this.#call(() => super.all<Result>(sql, values))
  }

  override run(sql: string, values?: Value[]): { changes: number; lastInsertRowid: number } {
    return this.#write(() => super.run(sql, values))
  }

  /** `work` runs a second time if it meets damage that is mended at once. */
  override transaction<Result>(work: () => Result): Result {
    return this.#write(() => super.transaction(work))
  }

  override close(): void {
    clearTimeout(this.#timer)
    this.#steps?.return({ keptRows: 0, lostParts: 0 })
    // Folding the log into a damaged file could only lose more of it.
    if (this.#damage && this.isOpen) this.reconnect(':memory:')
    super.close()
  }

  #write<Result>(write: () => Result): Result {
    if (this.#isInCall) return write()
    return this.#call(() => {
      if (this.#damage) throw new W2mError('store-failed', `${this.path} takes no writes: ${this.#damage}`)
      try {
        return write()
      } catch (error) {
        if (sqliteCodeOf(error) && !isDamage(error)) this.#writeProblem = problemOf(error)
        throw error
      }
    })
  }

  /** Only the outermost call recovers, since no file can be swapped inside a transaction. */
  #call<Result>(call: () => Result): Result {
    if (this.#isInCall) return call()
    try {
      return this.#inCall(call)
    } catch (error) {
      if (!isDamage(error) || this.#damage) throw error
      this.#recover(messageOf((error as Error).cause), FIRST_SLICE_MS)
      return this.#call(call)
    }
  }

  #inCall<Result>(call: () => Result): Result {
    this.#isInCall = true
    try {
      return call()
    } finally {
      this.#isInCall = false
    }
  }

  /** Gives the damage that it finds. What SQLite would pass over or make worse is looked for first. */
  #openUnlessDamaged(): string | undefined {
    const { path } = this
    const bytes = existsSync(path) ? statSync(path).size : undefined
    if (bytes !== undefined) {
      const wal = readWal(path, pageBytesOf(path))
      if (wal.isDamaged) return 'its write-ahead log fails a checksum'
      if ((bytes > 0 || wal.pageCount > 0) && !isSqliteFile(path)) return 'its header is lost'
    }
    try {
      this.#connect(path)
      if (bytes === undefined || bytes > CHECKED_BYTES) return undefined
      const sql = "SELECT 1 FROM pragma_quick_check(1) WHERE quick_check != 'ok'"
      return super.get(sql) === undefined ? undefined : 'it fails its integrity check'
    } catch (error) {
      if (isDamage(error)) return messageOf((error as Error).cause)
      throw error
    }
  }

  #connect(file: string): void {
    this.reconnect(file)
    this.#inCall(() => prepareFile(this, this.schema, false))
    this.exec(this.options.pragmas)
  }

  #recover(cause: string, firstSliceMs: number): void {
    this.options.log.warn(`${this.path} is damaged (${cause}): its readable rows are carried into a new file`)
    this.#damage = 'it is damaged, and its rows are being carried into a new file'
    const waitMs = this.#pausedUntil - performance.now()
    if (waitMs > 0) this.#continueIn(waitMs)
    else this.#continue(firstSliceMs)
  }

  #continueIn(ms: number): void {
    this.#timer = setTimeout(() => this.#continue(0), ms).unref()
  }

  #continue(sliceMs: number): void {
    const start = performance.now()
    try {
      this.#steps ??= salvage(this.path, this.schema)
      let step = this.#steps.next()
      while (!step.done && performance.now() < start + sliceMs) step = this.#steps.next()
      // It rests as long as it worked, so that requests get their turns.
      if (!step.done) return void this.#continueIn(performance.now() - start)
      this.#finish(step.value)
    } catch (error) {
      this.#damage = `it is damaged, and no new file can be made, since ${problemOf(error)}`
      this.options.log.error(
        `${this.path} cannot be salvaged yet: ${messageOf(error)}. The node serves on, stores nothing, and ` +
          'tries again. Free as much room as the file takes, or stop the node and delete the file.',
      )
      this.#continueIn(this.#pauseMs)
    }
    this.#steps = undefined
    this.#pausedUntil = performance.now() + this.#pauseMs
    this.#pauseMs = Math.min(2 * this.#pauseMs, MAX_PAUSE_MS)
  }

  #finish(salvaged: Salvaged): void {
    const { log, clock } = this.options
    this.#connect(':memory:')
    putInPlace(this.path)
    this.#connect(this.path)
    this.#damage = undefined
    this.#salvaged = { at: new Date(clock.now()).toISOString(), ...salvaged }
    const aside = `${this.path}.damaged`
    log.warn(
      `${this.path} works again: ${salvaged.keptRows} rows were salvaged, and ${salvaged.lostParts} parts ` +
        `could not be read. What is missing comes again from peers and origins. The damaged file is set ` +
        `aside as ${aside} (${formatBytes(statSync(aside).size)}), which you may delete.`,
    )
    this.options.onSalvage?.()
  }

  #probe(): void {
    if (performance.now() - this.#probedAt < PROBE_EVERY_MS) return
    this.#probedAt = performance.now()
    const probe = `${this.path}.probe`
    try {
      try {
        writeFileSync(probe, Buffer.alloc(PROBE_BYTES))
      } finally {
        rmSync(probe, { force: true })
      }
      // It changes nothing, yet writes a page.
      this.transaction(() => this.exec(`PRAGMA user_version = ${this.schema.migrations.length}`))
      this.#writeProblem = undefined
    } catch {
      // The problem stands.
    }
  }
}

function problemOf(error: unknown): string {
  if (hasCode(error, 'store-full')) return 'the disk is full'
  return `writing to the disk fails (${sqliteCodeOf(error) || (error as NodeJS.ErrnoException).code})`
}
