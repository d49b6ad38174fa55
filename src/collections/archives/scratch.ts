import { Database } from '../../storage/sqlite.ts'

const ROWS_AT_ONCE = 500

/**
 * Holds an archive's index on disk, so that memory does not grow with it. Its tables must be `TEMP`: SQLite keeps
 * those in a file in `TMPDIR` or /var/tmp that goes by itself, after a crash too.
 */
export class Scratch extends Database {
  constructor(tables: string) {
    super("the archive's index in the temporary folder", undefined, ':memory:')
    this.exec(`PRAGMA temp_store = FILE; ${tables}; BEGIN`)
  }

  /** Walks a table in the order of its rows, with no statement left open in between. */
  *rowsOf<Row>(table: string): Generator<Row> {
    const sql = `SELECT rowid AS position, * FROM ${table} WHERE rowid > ? ORDER BY rowid LIMIT ${ROWS_AT_ONCE}`
    for (let after: number | undefined = -1; after !== undefined; ) {
      const rows: Array<Row & { position: number }> = this.all(sql, [after])
      yield* rows
      after = rows.at(-1)?.position
    }
  }

  override close(): void {
    try {
      // The driver would keep the file until its statements are collected. A change of this setting deletes it.
      this.exec('ROLLBACK; PRAGMA temp_store = MEMORY')
    } catch {
      // After a full disk, SQLite has rolled back by itself.
    }
    super.close()
  }
}
