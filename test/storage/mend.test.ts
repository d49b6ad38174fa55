import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { RecoveringDatabase } from '../../src/storage/recovering-database.ts'
import { STORE_SCHEMA } from '../../src/storage/schema.ts'
import { tempFolder } from '../support/folder.ts'
import { expectConsistent, noise, openStore, pageOf } from './support.ts'

const PAGE = 4096
const pagesOf = (kind) =>
  Array.from({ length: 40 }, (_, n) =>
    pageOf(`${kind} ${n}`, ['menu', `${kind} ${n} `.repeat(50), noise(kind + n, 900)]),
  )
const [pinned, cached] = [pagesOf('pinned'), pagesOf('cached')]

/** Zeroes a leaf in the middle of a table, or else the file's first page. */
function damagedCopy(path, leaves, table) {
  const number = leaves.filter(({ name }) => name === table).map(({ pageno }) => pageno)
  const at = ((number[number.length >> 1] ?? 1) - 1) * PAGE
  const copy = join(tempFolder(), 'store.db')
  writeFileSync(copy, readFileSync(path).fill(0, at, at + PAGE))
  return copy
}
const leavesOf = (db) => db.all("SELECT name, pageno FROM dbstat WHERE pagetype = 'leaf'")

async function salvaged(table) {
  const { store, pins, cache, path } = openStore()
  for (const page of pinned) pins.keep('manual', page)
  for (const page of [...cached, pinned[0]]) cache(page)
  const leaves = leavesOf(store.db)
  await store.close()
  const mended = openStore({ path: damagedCopy(path, leaves, table) })
  expect(mended.store.db.health()).toMatchObject({ writable: true, salvaged: {} })
  expectConsistent(mended.store)
  return mended
}

test.each([
  ['the header', 'manual'],
  ['rows', 'manual'],
  ['bodies', 'manual'],
  ['totals', 'manual'],
  ['snapshots', 'manual'],
  ['pins', 'salvaged'],
  ['holders', 'salvaged-1'],
])('with a page of %s lost, every page is whole and every pin is held by "%s"', async (table, holder) => {
  const { pins, holds } = await salvaged(table)
  expect([...pinned, ...cached].every(holds)).toBe(true)
  expect([...pins.snapshotsOf(holder)]).toEqual(pinned.map(({ id }) => id).sort())
  expect([...pins.brokenOf(holder)]).toEqual([])
})

test('with bodies lost, the pins that lack them are named, and can be made whole', async () => {
  const { store, pins, holds } = await salvaged('packs')
  const hurt = pinned.filter((page) => !holds(page))
  expect(hurt.length).toBeGreaterThan(0)
  expect(hurt.length).toBeLessThan(6)
  expect([...pins.brokenOf('manual')]).toEqual(hurt.map(({ id }) => id).sort())
  await expect(pins.bodiesOf('manual').next()).rejects.toThrow('lost a part to damage')
  for (const page of hurt) pins.keep('manual', page)
  expect([pinned.every(holds), [...pins.brokenOf('manual')]]).toEqual([true, []])
  expectConsistent(store)
})

test('a damaged full-text index comes back empty, with the list of what it holds', async () => {
  const [first, ...later] = STORE_SCHEMA.migrations
  const added = `CREATE VIRTUAL TABLE words USING fts5(text, content = '', contentless_delete = 1);
    CREATE TABLE words_hold (id INTEGER PRIMARY KEY)`
  const schema = {
    ...STORE_SCHEMA,
    migrations: [first, ...later, added],
    derived: [...STORE_SCHEMA.derived, 'words_hold'],
  }
  const { store, pins, path, log } = openStore()
  pins.keep('manual', pinned[0])
  await store.close()
  const open = (file) => new RecoveringDatabase(file, schema, { log, clock: Date, pragmas: '' })
  const fill = (db) =>
    db.exec("INSERT INTO words (rowid, text) VALUES (1, 'tide'); INSERT INTO words_hold VALUES (1)")
  const sound = open(path)
  fill(sound)
  const leaves = leavesOf(sound)
  sound.close()

  const db = open(damagedCopy(path, leaves, 'words_data'))
  expect(db.all("SELECT rowid FROM words('tide') UNION ALL SELECT id FROM words_hold")).toEqual([])
  expect(db.all('SELECT snapshot FROM pins')).toEqual([{ snapshot: pinned[0].id }])
  fill(db)
  expect(db.all("SELECT rowid FROM words('tide')")).toEqual([{ rowid: 1 }])
  db.close()
})
