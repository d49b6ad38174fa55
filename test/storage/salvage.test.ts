import { createHash } from 'node:crypto'
import { existsSync, readFileSync, renameSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { pino } from 'pino'
import { expect, onTestFinished, test } from 'vitest'
import { RecoveringDatabase } from '../../src/storage/recovering-database.ts'
import { salvage } from '../../src/storage/salvage/salvage.ts'
import { tempFolder } from '../support/folder.ts'

const PAGE = 4096
const NOTES = 120
const FIRST = {
  name: 'diary',
  applicationId: 7,
  derived: ['tally'],
  migrations: [
    `CREATE TABLE notes (id INTEGER PRIMARY KEY, title TEXT NOT NULL UNIQUE, body BLOB NOT NULL);
    CREATE TABLE tags (weight REAL, tag TEXT, note INTEGER, PRIMARY KEY (note, tag)) WITHOUT ROWID;
    CREATE TABLE tally (count INTEGER); INSERT INTO tally VALUES (0);
    CREATE VIRTUAL TABLE search USING fts5(title, content = notes, content_rowid = id);
    CREATE TRIGGER added AFTER INSERT ON notes BEGIN
      UPDATE tally SET count = count + 1; INSERT INTO search (rowid, title) VALUES (new.id, new.title);
    END`,
  ],
}
const SECOND = {
  ...FIRST,
  migrations: [...FIRST.migrations, 'ALTER TABLE notes ADD day INTEGER; UPDATE notes SET day = 5'],
}

const noise = (seed, bytes) => createHash('shake256', { outputLength: bytes }).update(String(seed)).digest()
const noteOf = (n) => ({ id: 1000 * n, title: `nöte ${n}`, body: noise(n, n % 10 === 0 ? 9000 : 7 * n) })

function open(path, schema = FIRST) {
  const db = new RecoveringDatabase(path, schema, {
    log: pino({ level: 'silent' }),
    clock: Date,
    pragmas: '',
  })
  onTestFinished(() => db.close())
  return db
}

function add(db, n) {
  db.transaction(() => {
    db.run('INSERT INTO notes (id, title, body) VALUES (?, ?, ?)', Object.values(noteOf(n)))
    db.run('INSERT INTO tags VALUES (?, ?, ?)', [n / 4, 'tag '.repeat(20), -n * 2 ** 40])
  })
}

/** The bytes of a file after a clean stop, and of a file and its log as a crash leaves them. */
function diary() {
  const path = join(tempFolder(), 'diary.db')
  const db = open(path)
  db.exec('PRAGMA wal_autocheckpoint = 0')
  for (let n = 1; n <= NOTES; n++) add(db, n)
  const crashed = { file: readFileSync(path), wal: readFileSync(`${path}-wal`) }
  db.close()
  return { whole: readFileSync(path), crashed }
}

function written(file, wal?) {
  const path = join(tempFolder(), 'diary.db')
  writeFileSync(path, file)
  if (wal) writeFileSync(`${path}-wal`, wal)
  return path
}

/** Checks that the file is sound and takes writes, and counts the notes that are as they were written. */
function wholeNotes(db) {
  expect(db.get('PRAGMA integrity_check').integrity_check).toBe('ok')
  const notes = db.all('SELECT id, title, body FROM notes')
  expect(db.all('SELECT count FROM tally')).toEqual([{ count: notes.length }])
  add(db, NOTES + 1)
  return notes.filter(
    ({ id, title, body }) => title === noteOf(id / 1000).title && body.equals(noteOf(id / 1000).body),
  ).length
}

const zeroed = (bytes, from, count) => Buffer.from(bytes).fill(0, from, from + count)

test('whichever page is zeroed, only the rows in it are lost', () => {
  const { whole } = diary()
  const sound = open(written(whole))
  const pages = sound.all("SELECT pageno, ncell, pagetype FROM dbstat WHERE name = 'notes'")
  for (let number = 1; number <= whole.length / PAGE; number++) {
    const page = pages.find(({ pageno }) => pageno === number)
    const lost = { leaf: page?.ncell, overflow: 1 }[page?.pagetype] ?? 0
    const db = open(written(zeroed(whole, (number - 1) * PAGE, PAGE)))
    expect(wholeNotes(db), `page ${number}`).toBe(NOTES - lost)
    db.close()
  }
})

test.each([16, 100, PAGE])(
  'with %i bytes of its header zeroed, an older file is salvaged and migrated',
  (bytes) => {
    const { whole } = diary()
    const tags = open(written(whole)).all('SELECT * FROM tags')
    const path = written(zeroed(whole, 0, bytes))
    const db = open(path, SECOND)
    expect(db.health()).toMatchObject({ writable: true, salvaged: { keptRows: 2 * NOTES, lostParts: 0 } })
    expect(db.all('SELECT * FROM tags')).toEqual(tags)
    expect(db.all('SELECT DISTINCT day FROM notes')).toEqual([{ day: 5 }])
    expect(db.all("SELECT rowid FROM search('17')")).toEqual([{ rowid: 17_000 }])
    expect(wholeNotes(db)).toBe(NOTES)
    expect(readFileSync(`${path}.damaged`).equals(zeroed(whole, 0, bytes))).toBe(true)
  },
)

test('commits behind damage in the log are kept, and a torn end is no damage', () => {
  const { file, wal } = diary().crashed
  expect(wholeNotes(open(written(file, zeroed(wal, 0, 32))))).toBe(NOTES)
  expect(wholeNotes(open(written(file, zeroed(wal, 20 * PAGE, PAGE))))).toBe(NOTES)
  expect(wholeNotes(open(written('', wal)))).toBe(NOTES)
  const torn = open(written(file, wal.subarray(0, -100)))
  expect([wholeNotes(torn), torn.health()]).toEqual([NOTES - 1, { writable: true }])
})

test('after any noise and any cut, the file opens and takes writes', () => {
  const { whole } = diary()
  const place = fc.integer({ min: 100, max: whole.length - 1 })
  const spots = fc.array(fc.tuple(place, fc.integer({ min: 1, max: 6000 })), { maxLength: 4 })
  fc.assert(
    fc.property(spots, fc.option(place), (damage, cut) => {
      const bytes = Buffer.from(whole)
      for (const [at, count] of damage) noise(at, count).copy(bytes, at)
      const db = open(written(bytes.subarray(0, cut ?? undefined)))
      db.all('SELECT * FROM notes')
      db.all('SELECT * FROM tags')
      add(db, NOTES + 1)
      expect(db.health().writable).toBe(true)
      db.close()
    }),
    { seed: 1, numRuns: 60 },
  )
})

test('damage that is met while running is mended, and the write that met it is stored', () => {
  const { whole } = diary()
  const path = written(whole)
  const db = open(path)
  truncateSync(path, whole.length - 2 * PAGE)
  db.exec('PRAGMA shrink_memory')
  add(db, 500)
  db.all('SELECT * FROM notes')
  expect(db.health()).toMatchObject({ writable: true, salvaged: {} })
  db.close()
  expect(wholeNotes(open(path))).toBeGreaterThan(NOTES - 10)
})

test('text that is no longer UTF-8, which the driver would die of, costs its row alone', () => {
  const { whole } = diary()
  for (let at = whole.indexOf('nöte 77'); at >= 0; at = whole.indexOf('nöte 77')) whole[at] = 0xff
  expect(
    open(written(whole))
      .all('SELECT title FROM notes ORDER BY id DESC')
      .map(({ title }) => title),
  ).toEqual(
    Array.from({ length: NOTES }, (_, n) => `nöte ${NOTES - n}`).filter((title) => title !== 'nöte 77'),
  )
})

test('a crash between the two renames loses nothing', () => {
  const path = written(zeroed(diary().whole, 0, 100))
  Array.from(salvage(path, FIRST))
  renameSync(path, `${path}.damaged`)
  expect(wholeNotes(open(path))).toBe(NOTES)
  expect(existsSync(`${path}.new`)).toBe(false)
})
