import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { Checkpoints } from '../../src/storage/checkpoints.ts'
import { openDatabase } from '../../src/storage/sqlite.ts'
import { tempFolder } from '../support/folder.ts'

const SCHEMA = { name: 'store', applicationId: 1, migrations: ['CREATE TABLE things (body BLOB)'] }
const BYTES = 300_000

function setUp() {
  const path = join(tempFolder(), 'things.db')
  const db = openDatabase(path, SCHEMA)
  db.exec('PRAGMA wal_autocheckpoint = 0')
  const checkpoints = new Checkpoints(db, 2 * BYTES)
  onTestFinished(async () => {
    await checkpoints.stop()
    db.close()
  })
  const write = () =>
    db.transaction(() => {
      db.run('INSERT INTO things VALUES (?)', [new Uint8Array(BYTES)])
      checkpoints.noteWrite(BYTES)
    })
  return { path, db, checkpoints, write }
}

test('the log is moved into the file once enough is written, and not within the write', async () => {
  const { path, write } = setUp()
  write()
  write()
  expect(statSync(path).size).toBeLessThan(BYTES)
  await expect.poll(() => statSync(path).size).toBeGreaterThan(2 * BYTES)
})

test('under writes that never pause, the log still starts afresh', async () => {
  const { path, db, checkpoints, write } = setUp()
  write()
  // The log's header counts its fresh starts here.
  const restarts = () => readFileSync(`${path}-wal`).readUInt32BE(12)
  const before = restarts()
  for (let count = 0; count < 20_000 && restarts() === before; count++) {
    db.run("INSERT INTO things VALUES (x'00')")
    checkpoints.noteWrite(2 * BYTES)
    await new Promise(setImmediate)
  }
  expect(restarts()).toBeGreaterThan(before)
})

test('writing and stopping during a checkpoint lose nothing', async () => {
  const { path, db, checkpoints, write } = setUp()
  for (let count = 0; count < 20; count++) {
    write()
    await new Promise(setImmediate)
  }
  await checkpoints.stop()
  db.close()
  const again = openDatabase(path, SCHEMA)
  expect(again.get('SELECT total(length(body)) AS bytes FROM things').bytes).toBe(20 * BYTES)
  again.close()
})
