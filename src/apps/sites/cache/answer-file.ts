import { rmSync } from 'node:fs'
import type { Logger } from 'pino'
import type { Clock } from '../../../model/clock.ts'
import { hasCode, messageOf } from '../../../model/errors.ts'
import { digestOf } from '../../../model/snapshot/digest.ts'
import { decodeValue, encodeValue } from '../../../p2p/rpc/frames.ts'
import { type Database, openDatabase, type Schema } from '../../../storage/sqlite.ts'
import type { Store } from '../../../storage/store.ts'
import { type StoredAnswer, storedAnswerSchema } from './stored-answer.ts'

const SCHEMA: Schema = {
  name: 'cache of sites',
  // "w2mA"
  applicationId: 0x77326d41,
  migrations: [
    `-- The current answers for one address of one site, in CBOR. "sum" is their digest, which shows damage.
    CREATE TABLE answers (key TEXT PRIMARY KEY, used_at INTEGER NOT NULL, sum TEXT NOT NULL, data BLOB NOT NULL);
    CREATE INDEX answers_by_use ON answers (used_at);`,
  ],
}

/** The file takes at most this part of `--max-store-bytes`, and only what the store leaves free. */
const SHARE_OF_LIMIT = 1 / 4
const MAX_BYTES = 1_000_000_000

/** The sites' answers on disk, so that they outlast a restart. If the disk fails, the node goes on without it. */
export class AnswerFile {
  #db: Database | undefined

  constructor(
    path: string,
    private readonly store: Store,
    private readonly log: Logger,
    private readonly clock: Clock,
  ) {
    try {
      this.#db = openDatabase(path, SCHEMA)
    } catch (error) {
      this.#giveUp(path, error)
    }
  }

  close(): void {
    this.#db?.close()
    this.#db = undefined
  }

  read(key: string): StoredAnswer[] {
    const answers = this.#attempt((db) => {
      const row = db.get<{ sum: string; data: Uint8Array }>('SELECT sum, data FROM answers WHERE key = ?', [
        key,
      ])
      if (row === undefined || digestOf(row.data) !== row.sum) return []
      db.run('UPDATE answers SET used_at = ? WHERE key = ?', [this.clock.now(), key])
      return storedAnswerSchema.array().safeParse(decodeValue(row.data)).data
    })
    return answers ?? []
  }

  write(key: string, answers: StoredAnswer[]): void {
    this.#attempt((db) => {
      db.run('DELETE FROM answers WHERE key = ?', [key])
      if (answers.length === 0) return
      const data = encodeValue(answers)
      if (!this.#makeRoom(db, data.length)) return
      db.run('INSERT INTO answers VALUES (?, ?, ?, ?)', [key, this.clock.now(), digestOf(data), data])
    })
  }

  /** Keeps only the keys that start with one of these. */
  retain(prefixes: string[]): void {
    this.#attempt((db) => {
      const isKept = 'SELECT 1 FROM json_each(?) WHERE instr(answers.key, value) = 1'
      db.run(`DELETE FROM answers WHERE NOT EXISTS (${isKept})`, [JSON.stringify(prefixes)])
      this.#makeRoom(db, 0)
      db.all('PRAGMA incremental_vacuum')
    })
  }

  /** Drops what was used longest ago. False if even an empty file has no room. */
  #makeRoom(db: Database, bytes: number): boolean {
    const { store } = this
    const limit = store.limitBytes || Number.POSITIVE_INFINITY
    const room = Math.min(MAX_BYTES, limit * SHARE_OF_LIMIT, limit - store.usedBytes())
    const pragma = (name: string): number => db.get<Record<string, number>>(`PRAGMA ${name}`)?.[name] ?? 0
    const usedBytes = (): number => (pragma('page_count') - pragma('freelist_count')) * pragma('page_size')
    if (bytes > 0 && bytes > room) return false
    while (usedBytes() + bytes > room) {
      const oldest = 'SELECT rowid FROM answers ORDER BY used_at LIMIT 1'
      if (db.run(`DELETE FROM answers WHERE rowid = (${oldest})`).changes === 0) return false
    }
    return true
  }

  #attempt<Result>(work: (db: Database) => Result): Result | undefined {
    const db = this.#db
    try {
      return db && work(db)
    } catch (error) {
      this.close()
      if (db) this.#giveUp(db.path, error)
      return undefined
    }
  }

  /** A file that has missed a write could serve outdated pages, so it is deleted. The next start makes a new one. */
  #giveUp(path: string, error: unknown): void {
    const { log } = this
    log.warn(`${messageOf(error)}. Until the next start, sites are cached in memory only.`)
    if (hasCode(error, 'in-use') || /newer version/.test(messageOf(error))) return
    try {
      for (const suffix of ['', '-wal', '-shm']) rmSync(path + suffix, { force: true })
    } catch (cause) {
      log.error(`${path} cannot be removed: ${messageOf(cause)}. Delete it before the next start.`)
    }
  }
}
