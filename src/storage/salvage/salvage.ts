import { existsSync, renameSync, rmSync } from 'node:fs'
import { Database, hasMagic, migrate, type Schema, sqliteCodeOf, type Value } from '../sqlite.ts'
import { rowsBelow } from './b-tree.ts'
import { PageFile } from './page-file.ts'
import { type Table, tablesOf, valuesFor } from './tables.ts'

/** Rows in one transaction, after which a running node gets a turn. */
const BATCH_ROWS = 250

export interface Salvaged {
  keptRows: number
  /** Pages of the file, frames of its log and single rows that could not be read. */
  lostParts: number
}

/**
 * Carries every readable row of a damaged file into a new one beside it, in steps. The damaged file is
 * only read, so a crash or a full disk costs nothing. `putInPlace` ends the job.
 */
export function* salvage(path: string, schema: Schema): Generator<void, Salvaged> {
  const draftPath = `${path}.draft`
  rmSync(draftPath, { force: true })
  const file = new PageFile(path)
  let draft: Database | undefined
  try {
    const trees = file.mappedTrees()
    const { version, tables } = identify(file, trees, schema)
    draft = new Database(draftPath, undefined)
    draft.exec('PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = MEMORY; PRAGMA foreign_keys = OFF')
    migrate(draft, { ...schema, migrations: schema.migrations.slice(0, version) }, 0)
    const total = { keptRows: 0, lostParts: file.wal.lostFrames }
    const incomplete = new Set<string>()
    for (const table of tables) {
      const lostBefore = total.lostParts
      yield* copyRows(draft, table, readRows(file, trees, table), total)
      if (total.lostParts > lostBefore || file.wal.isDamaged) incomplete.add(table.name)
    }
    migrate(draft, schema, version)
    const steps = schema.mend?.(draft, incomplete)
    while (steps && !draft.transaction(() => steps.next().done)) yield
    draft.close()
    renameSync(draftPath, `${path}.new`)
    return total
  } finally {
    draft?.close()
    file.close()
    rmSync(draftPath, { force: true })
  }
}

/** Sets the damaged file aside for the salvaged one, if there is one. It also finishes what a crash cut short. */
export function putInPlace(path: string): void {
  if (!existsSync(`${path}.new`)) return
  if (existsSync(path)) {
    rmSync(`${path}.damaged-wal`, { force: true })
    renameSync(path, `${path}.damaged`)
  }
  if (existsSync(`${path}-wal`)) renameSync(`${path}-wal`, `${path}.damaged-wal`)
  rmSync(`${path}-shm`, { force: true })
  renameSync(`${path}.new`, path)
}

type Trees = Map<number, number[]>

/**
 * Finds the file's version, and where its tables are. Both are on its first page, and that may be lost: the
 * version is then the one whose tables suit the rows best.
 */
function identify(file: PageFile, trees: Trees, schema: Schema): { version: number; tables: Table[] } {
  const roots = new Map<Value | undefined, number>()
  for (const row of rowsBelow(file, [1, ...(trees.get(1) ?? [])])) {
    const [type, name, , root] = row?.values ?? []
    if (type === 'table' && typeof root === 'number') roots.set(name, root)
  }
  const stated = statedVersion(file)
  const candidates = schema.migrations.map((_, index) => {
    const version = index + 1
    const tables = tablesOf(schema, version).map((table) => ({
      ...table,
      root: roots.get(table.name) ?? table.root,
    }))
    const suited = tables.filter((table) => {
      const [first] = readRows(file, trees, table)
      return first?.length === table.columns.length
    })
    return { version, tables, score: version === stated ? Number.MAX_SAFE_INTEGER : suited.length }
  })
  // In a tie the older wins, since a migration that only changes values must not be skipped.
  return candidates.reduce((best, other) => (other.score > best.score ? other : best))
}

function statedVersion(file: PageFile): number | undefined {
  try {
    const header = file.page(1)
    return hasMagic(header) ? header.readInt32BE(60) : undefined
  } catch {
    return undefined
  }
}

function* readRows(file: PageFile, trees: Trees, table: Table): Generator<Value[] | undefined> {
  for (const row of rowsBelow(file, [table.root, ...(trees.get(table.root) ?? [])])) {
    yield row && valuesFor(table, row)
  }
}

function* copyRows(
  draft: Database,
  table: Table,
  rows: Iterator<Value[] | undefined>,
  total: Salvaged,
): Generator<void> {
  const copyBatch = (): boolean => {
    for (let count = 0; count < BATCH_ROWS; count++) {
      const { done, value } = rows.next()
      if (done) return false
      if (value && insert(draft, table, value)) total.keptRows++
      else total.lostParts++
    }
    return true
  }
  while (draft.transaction(copyBatch)) yield
}

function insert(draft: Database, { name, columns }: Table, values: Value[]): boolean {
  const names = columns.slice(0, values.length).map((column) => `"${column.name}"`)
  try {
    draft.run(`INSERT INTO "${name}" (${names}) VALUES (${names.map(() => '?')})`, values)
    return true
  } catch (error) {
    if (/^SQLITE_(CONSTRAINT|MISMATCH)/.test(sqliteCodeOf(error))) return false
    throw error
  }
}
