import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { openDatabase } from '../../src/storage/sqlite.ts'
import { tempFolder } from '../support/folder.ts'

const FIRST = {
  name: 'diary',
  applicationId: 7,
  migrations: ['CREATE TABLE notes (text TEXT UNIQUE, body BLOB)'],
}
const SECOND = { ...FIRST, migrations: [...FIRST.migrations, 'ALTER TABLE notes ADD day DEFAULT 1'] }

function open(schema = FIRST) {
  const folder = tempFolder()
  const path = join(folder, 'diary.db')
  return { folder, path, db: openDatabase(path, schema) }
}

test('an older file is migrated with its rows', () => {
  const { path, db } = open()
  db.run('INSERT INTO notes VALUES (?, ?)', ['a', Uint8Array.of(9, 1, 2).subarray(1)])
  db.close()
  expect(openDatabase(path, SECOND).all('SELECT * FROM notes')).toEqual([
    { text: 'a', body: Buffer.of(1, 2), day: 1 },
  ])
})

test('a newer file, one of another kind and one that is no database are refused untouched', () => {
  const { folder, path, db } = open(SECOND)
  db.close()
  const contents = () => readdirSync(folder).map((name) => readFileSync(join(folder, name)))
  const before = contents()
  expect(() => openDatabase(path, FIRST)).toThrow(
    'from a newer version of w2m (format 2; this one reads up to 1)',
  )
  expect(() => openDatabase(path, { ...SECOND, name: 'store', applicationId: 8 })).toThrow('not a store')
  expect(contents()).toEqual(before)
  expect(() => openDatabase(join(tempFolder({ a: 'text' }), 'a'), FIRST)).toThrow('is not a diary')
})

test('a second writer is refused until the first has closed, and a reader is not', () => {
  const { path, db } = open()
  db.run('INSERT INTO notes VALUES (?, NULL)', ['a'])
  expect(() => openDatabase(path, FIRST)).toThrow('in use by another w2m process')
  const reader = openDatabase(path, FIRST, { readOnly: true })
  expect(reader.all('SELECT text FROM notes')).toEqual([{ text: 'a' }])
  expect(() => reader.run('DELETE FROM notes')).toThrow('readonly')
  db.close()
  expect(openDatabase(path, FIRST).isOpen).toBe(true)
})

test('a failed transaction leaves nothing, and its statement works again', () => {
  const { db } = open()
  const add = (text) => db.run('INSERT INTO notes VALUES (?, NULL)', [text])
  expect(() => db.transaction(() => ['a', 'a'].map(add))).toThrow('UNIQUE')
  add('b\0c')
  expect(db.all('SELECT text FROM notes')).toEqual([{ text: 'b\ufffdc' }])
})

test('a full file, a value that the driver would die of, and use after closing are errors', () => {
  const { db } = open()
  db.exec('PRAGMA max_page_count = 10')
  const fill = () => db.transaction(() => db.run('INSERT INTO notes VALUES (NULL, ?)', [Buffer.alloc(1e6)]))
  expect(fill).toThrow(expect.objectContaining({ code: 'store-full' }))
  expect(() => db.run('INSERT INTO notes VALUES (?, NULL)', [true])).toThrow('boolean cannot be stored')
  db.close()
  expect(() => db.get('SELECT 1')).toThrow('is closed')
})
