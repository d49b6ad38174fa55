import { closeSync, existsSync, openSync, readSync } from 'node:fs'
import Driver from 'libsql'
import { messageOf, W2mError } from '../model/errors.ts'
import { decodeHexText, isQuery, withHexText } from './checked-text.ts'

export type Value = string | number | Uint8Array | null

/** A kind of SQLite file. */
export interface Schema {
  /** For messages, such as "store" or "crawl database". */
  name: string
  /** SQLite's `application_id`, which tells the kinds apart. */
  applicationId: number
  /** SQL that leads from each version to the next. The version is their count. Add to it; never change one. */
  migrations: string[]
  /** Tables that triggers fill. A salvage does not copy them, or all would count twice. */
  derived?: string[]
  /** Makes the tables agree again after a salvage. `incomplete` names those that lost rows. It yields between steps. */
  mend?(database: Database, incomplete: Set<string>): Iterator<void>
}

export interface OpenOptions {
  /** Takes no lock and changes nothing, so it works beside a writer. The file must exist. */
  readOnly?: boolean
}

const MAGIC = 'SQLite format 3\0'
const DEFAULT_PAGE_BYTES = 4096
const DAMAGE =
  /SQLITE_(CORRUPT|NOTADB|IOERR_(SHORT_)?READ)|image is malformed|malformed database|not a database|unsupported file format/
const BUSY_TIMEOUT_MS = 5000

export function isSqliteFile(path: string): boolean {
  return hasMagic(readHeader(path))
}

export function hasMagic(header: Buffer | undefined): header is Buffer {
  return header?.toString('latin1', 0, MAGIC.length) === MAGIC
}

/** As the file's header states it, or else as SQLite makes files. */
export function pageBytesOf(path: string): number {
  const header = readHeader(path)
  const bytes = hasMagic(header) ? header.readUInt16BE(16) : 0
  return bytes >= 512 && Number.isInteger(Math.log2(bytes)) ? bytes : DEFAULT_PAGE_BYTES
}

/** As the file's header states it. 0 without one. */
export function versionOf(path: string): number {
  const header = readHeader(path)
  return hasMagic(header) ? header.readInt32BE(60) : 0
}

/** Refuses a file of another kind or a newer version. SQLite is not asked, as it would already write to it. */
export function checkHeader(path: string, schema: Schema): void {
  const header = readHeader(path)
  // Every SQLite file has these three bytes here. Without them the header is damaged, and says nothing.
  if (!hasMagic(header) || header.toString('hex', 21, 24) !== '402020') return
  checkVersion(path, schema, header.readInt32BE(68), header.readInt32BE(60))
}

/** SQLite's own name for the cause of an error, such as `SQLITE_FULL`. Empty for any other error. */
export function sqliteCodeOf(error: unknown): string {
  const code = ((error as Error).cause as { code?: unknown } | undefined)?.code
  return typeof code === 'string' && code.startsWith('SQLITE_') ? code : ''
}

export function isDamage(error: unknown): boolean {
  return error instanceof W2mError && DAMAGE.test(`${sqliteCodeOf(error)} ${messageOf(error.cause)}`)
}

/** Opens a file, creating or migrating it as needed. Only one process at a time may have it for writing. */
export function openDatabase(path: string, schema: Schema, { readOnly }: OpenOptions = {}): Database {
  if (readHeader(path) !== undefined) {
    if (!isSqliteFile(path)) throw new W2mError('bad-file', `${path} is not a ${schema.name}`)
    checkHeader(path, schema)
  } else if (readOnly) {
    throw new W2mError('bad-file', `${path} ${existsSync(path) ? 'is empty' : 'does not exist'}`)
  }
  const database = new Database(path, readOnly ? undefined : takeLock(path, schema))
  try {
    prepareFile(database, schema, readOnly === true)
    return database
  } catch (error) {
    database.close()
    throw error
  }
}

/** The only door to the driver. Its errors become `store-full` or `store-failed`, and blobs are Buffers. */
export class Database {
  readonly path: string
  /** Counts up when the driver is replaced. */
  connection = 0
  #driver: Driver.Database
  readonly #lock: Driver.Database | undefined
  readonly #statements = new Map<string, Driver.Statement>()
  #isOpen = true

  constructor(path: string, lock: Driver.Database | undefined, file = path) {
    this.path = path
    this.#lock = lock
    this.#driver = this.#guard(() => new Driver(file, { timeout: BUSY_TIMEOUT_MS }))
  }

  /** Goes on with another file, under the same name and lock. */
  protected reconnect(file: string): void {
    const driver = this.#guard(() => new Driver(file, { timeout: BUSY_TIMEOUT_MS }))
    this.#statements.clear()
    this.#driver.close()
    this.#driver = driver
    this.connection++
  }

  get isOpen(): boolean {
    return this.#isOpen
  }

  /** Runs any number of statements that take no values. */
  exec(sql: string): void {
    this.#guard(() => this.#driver.exec(sql))
  }

  run(sql: string, values: Value[] = []): { changes: number; lastInsertRowid: number } {
    const { changes, lastInsertRowid } = this.#use(sql, (statement) => statement.run(bindable(values)))
    return { changes, lastInsertRowid: Number(lastInsertRowid) }
  }

  get<Result>(sql: string, values: Value[] = []): Result | undefined {
    return this.#use(sql, (statement) => {
      const row = statement.get(bindable(values))
      return row === undefined ? undefined : decodeRow<Result>(row, sql)
    })
  }

  all<Result>(sql: string, values: Value[] = []): Result[] {
    return this.#use(sql, (statement) =>
      statement.all(bindable(values)).map((row) => decodeRow<Result>(row, sql)),
    )
  }

  /** All of `work` is stored, or none. Inside another transaction, it becomes a part of that one. */
  transaction<Result>(work: () => Result): Result {
    if (this.#guard(() => this.#driver.inTransaction)) return work()
    this.exec('BEGIN IMMEDIATE')
    try {
      const result = work()
      this.exec('COMMIT')
      return result
    } catch (error) {
      // On a full disk SQLite has rolled back by itself.
      if (this.#driver.inTransaction) this.exec('ROLLBACK')
      throw error
    }
  }

  close(): void {
    if (!this.#isOpen) return
    try {
      // The driver lets go of a file only when its statements are collected, so fold the log in now.
      if (this.#lock) this.exec('PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)')
    } catch {
      // The log stays beside the file, and the next opening replays it.
    }
    this.#isOpen = false
    this.#statements.clear()
    this.#driver.close()
    this.#lock?.exec('ROLLBACK')
    this.#lock?.close()
  }

  #prepare(sql: string): Driver.Statement {
    const statement = this.#driver.prepare(sql)
    const columns = isQuery(sql) ? statement.columns().map(({ name }) => name) : []
    return columns.length === 0 ? statement : this.#driver.prepare(withHexText(sql, columns))
  }

  #use<Result>(sql: string, call: (statement: Driver.Statement) => Result): Result {
    return this.#guard(() => {
      const statement = this.#statements.get(sql) ?? this.#prepare(sql)
      // A statement that failed keeps its old values and its error, so it is not used again.
      this.#statements.delete(sql)
      const result = call(statement)
      this.#statements.set(sql, statement)
      return result
    })
  }

  #guard<Result>(call: () => Result): Result {
    // The driver aborts the process when it is used after closing.
    if (!this.#isOpen) throw new W2mError('store-failed', `${this.path} is closed`)
    try {
      return call()
    } catch (error) {
      throw error instanceof W2mError ? error : explain(this.path, error)
    }
  }
}

export function prepareFile(database: Database, schema: Schema, readOnly: boolean): void {
  const pragma = (name: string): number => database.get<Record<string, number>>(`PRAGMA ${name}`)?.[name] ?? 0
  const version = pragma('user_version')
  checkVersion(database.path, schema, pragma('application_id'), version)
  if (version === 0 && (readOnly || database.get('SELECT 1 FROM sqlite_master') !== undefined)) {
    throw new W2mError('bad-file', `${database.path} is a SQLite file, but not a ${schema.name}`)
  }
  if (readOnly) {
    database.exec('PRAGMA query_only = true')
    return
  }
  // Setting it writes to the file, and a store must open on a full disk too.
  if (version === 0) database.exec('PRAGMA auto_vacuum = INCREMENTAL')
  // With a write-ahead log, NORMAL loses nothing when the process dies, and stays whole when the power does.
  database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 4194304')
  if (version === schema.migrations.length) return
  migrate(database, schema, version)
  database.exec('PRAGMA wal_checkpoint(TRUNCATE)')
}

/** Leads a file from `version` to the schema's last. */
export function migrate(database: Database, schema: Schema, version: number): void {
  database.transaction(() => {
    for (const sql of schema.migrations.slice(version)) database.exec(sql)
    database.exec(`PRAGMA application_id = ${schema.applicationId};
      PRAGMA user_version = ${schema.migrations.length}`)
  })
}

function checkVersion(path: string, schema: Schema, applicationId: number, version: number): void {
  if (applicationId !== schema.applicationId && (applicationId !== 0 || version !== 0)) {
    throw new W2mError('bad-file', `${path} is a SQLite file, but not a ${schema.name}`)
  }
  if (version > schema.migrations.length) {
    throw new W2mError(
      'bad-file',
      `${path} is a ${schema.name} from a newer version of w2m (format ${version}; this one reads up to ` +
        `${schema.migrations.length}). It was left untouched: upgrade w2m to open it`,
    )
  }
}

/** An open transaction on an empty file. The system frees it however the process ends. */
export function takeLock(path: string, schema: Schema): Driver.Database {
  let lock: Driver.Database | undefined
  try {
    lock = new Driver(`${path}.lock`)
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')
    return lock
  } catch (error) {
    lock?.close()
    if ((error as { code?: string }).code !== 'SQLITE_BUSY') throw explain(path, error)
    throw new W2mError(
      'in-use',
      `the ${schema.name} ${path} is in use by another w2m process: stop that one, or give this one a ${schema.name} of its own`,
    )
  }
}

function readHeader(path: string): Buffer | undefined {
  if (!existsSync(path)) return undefined
  let file: number | undefined
  try {
    file = openSync(path, 'r')
    const header = Buffer.alloc(100)
    return readSync(file, header) === 0 ? undefined : header
  } catch (error) {
    throw new W2mError('bad-file', `${path} cannot be read: ${messageOf(error)}`)
  } finally {
    if (file !== undefined) closeSync(file)
  }
}

/** The driver aborts the process on a value of any other type, and cuts a string at NUL. */
function bindable(values: Value[]): Value[] {
  return values.map((value) => {
    if (typeof value === 'string') return value.replaceAll('\0', '\ufffd')
    if (typeof value === 'number' || value === null) return value
    if (value instanceof Uint8Array) return Buffer.from(value.buffer, value.byteOffset, value.length)
    throw new W2mError('internal', `a value of type ${typeof value} cannot be stored`)
  })
}

function decodeRow<Result>(row: unknown, sql: string): Result {
  const fields = row as Record<string, unknown>
  for (const name in fields) {
    const value = fields[name]
    if (value instanceof ArrayBuffer) fields[name] = Buffer.from(value)
    else if (typeof value === 'string' && isQuery(sql)) fields[name] = decodeHexText(value)
  }
  return row as Result
}

function explain(path: string, cause: unknown): W2mError {
  const text = `${(cause as { code?: string }).code ?? ''} ${messageOf(cause)}`
  if (/SQLITE_FULL|disk is full/.test(text)) {
    return new W2mError('store-full', `the disk that holds ${path} is full`, {
      cause,
      retryAfterSeconds: 600,
    })
  }
  const reason = DAMAGE.test(text)
    ? 'is damaged'
    : /SQLITE_IOERR|I\/O error/.test(text)
      ? 'cannot be read or written; the disk may be full'
      : 'cannot be used'
  return new W2mError('store-failed', `${path} ${reason}: ${messageOf(cause)}`, { cause })
}
