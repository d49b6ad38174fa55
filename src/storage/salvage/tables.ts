import { Database, type Schema, type Value } from '../sqlite.ts'
import type { StoredRow } from './b-tree.ts'

interface Column {
  name: string
  type: string
  notnull: number
  /** Its place in the primary key, from 1, or 0. */
  pk: number
}

export interface Table {
  name: string
  /** The same migrations always put a table's root on the same page. */
  root: number
  hasRowid: boolean
  /** In the order in which their values are stored. */
  columns: Column[]
}

/** The tables that one version of a schema makes, less those that are derived from others, such as FTS5's. */
export function tablesOf({ migrations, derived = [] }: Schema, version: number): Table[] {
  const model = new Database(':memory:', undefined)
  try {
    model.exec('PRAGMA auto_vacuum = INCREMENTAL')
    for (const sql of migrations.slice(0, version)) model.exec(sql)
    return model
      .all<{ name: string; rootpage: number; wr: number }>(
        `SELECT name, rootpage, wr FROM sqlite_master JOIN pragma_table_list list USING (name)
          WHERE list.type = 'table' AND name NOT GLOB 'sqlite_*' ORDER BY sqlite_master.rowid`,
      )
      .filter(({ name }) => !derived.includes(name))
      .map(({ name, rootpage, wr }) => {
        // A table WITHOUT ROWID stores its primary key first.
        const order = wr ? 'pk = 0, pk, cid' : 'cid'
        const columns = model.all<Column>(`SELECT * FROM pragma_table_info(?) ORDER BY ${order}`, [name])
        return { name, root: rootpage, hasRowid: !wr, columns }
      })
  } finally {
    model.close()
  }
}

/** The row's values, if they suit the table. A row from before a column was added has fewer. */
export function valuesFor({ hasRowid, columns }: Table, { rowid, values }: StoredRow): Value[] | undefined {
  if (hasRowid !== (rowid !== undefined) || values.length === 0) return undefined
  const [key, ...otherKeys] = columns.filter(({ pk }) => pk > 0)
  // An INTEGER PRIMARY KEY is the rowid, and NULL is stored in its place.
  const alias = hasRowid && otherKeys.length === 0 && key?.type === 'INTEGER' ? key : undefined
  const whole = values.map((value, index) => (alias && columns[index] === alias ? (rowid as number) : value))
  return whole.every((value, index) => suits(value, columns[index])) ? whole : undefined
}

function suits(value: Value, column: Column | undefined): boolean {
  if (column === undefined) return false
  if (value === null) return !column.notnull && !column.pk
  if (column.type === 'TEXT') return typeof value === 'string'
  if (column.type === 'BLOB') return value instanceof Uint8Array
  return !['INTEGER', 'REAL'].includes(column.type) || typeof value === 'number'
}
