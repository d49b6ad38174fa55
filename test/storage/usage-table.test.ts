import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { openDatabase } from '../../src/storage/sqlite.ts'
import {
  HOUR_MS,
  KEPT_HOURS,
  keepUsage,
  readCounts,
  readDays,
  USAGE_TABLES,
} from '../../src/storage/usage-table.ts'
import { DAY_MS, KEPT_DAYS } from '../../src/usage/days.ts'
import { Meter } from '../../src/usage/meter.ts'
import { tempFolder } from '../support/folder.ts'

function setUp() {
  const schema = { name: 'store', applicationId: 1, migrations: [USAGE_TABLES] }
  const db = openDatabase(join(tempFolder(), 'store.sqlite'), schema)
  onTestFinished(() => db.close())
  const clock = { time: Date.parse('2030-01-01T10:00:00Z'), now: () => clock.time }
  const warnings = []
  /** One life of a node. */
  const run = (work) => {
    const meter = new Meter({ clock }, { maxUploadBytesPerDay: 100 })
    const kept = keepUsage(db, meter, { warn: (message) => warnings.push(message) })
    work(meter)
    kept.stop()
    return meter
  }
  return { db, clock, warnings, run }
}

test("a restart does not renew the day's limit, but midnight does", () => {
  const { db, clock, run } = setUp()
  run((meter) => meter.add('peer', 'a', 'uploadBytes', 60))
  run((meter) => meter.add('peer', 'a', 'uploadBytes', 40))
  run((meter) => expect(() => meter.check('upload')).toThrow('limit of 100'))
  clock.time += DAY_MS
  const meter = run((meter) => meter.check('upload'))
  expect(readDays(db, meter).map((day) => day.uploadBytes)).toEqual([100, 0])
})

test('usage is saved while the node runs, so a crash keeps it', async () => {
  const { db, clock } = setUp()
  const meter = new Meter({ clock }, {})
  onTestFinished(keepUsage(db, meter).stop)
  meter.add('site', 'example.com', 'originBytes', 7)
  await expect
    .poll(() => db.all('SELECT who, originBytes FROM usage'))
    .toEqual([{ who: 'example.com', originBytes: 7 }])
})

test('old days are dropped and old hours are added up, so the tables stay small and totals last', () => {
  const { db, clock, run } = setUp()
  let meter = run(() => {})
  for (let step = 0; step < 2 * KEPT_DAYS + 10; step++) {
    clock.time += 12 * HOUR_MS
    meter = run((meter) => {
      meter.add('node', '', 'requests', 1)
      meter.counter('reads', 'Reads').add(2)
    })
  }
  meter.counter('reads', 'Reads').add(1)
  const counts = readCounts(db, meter)
  expect(readDays(db, meter)).toHaveLength(KEPT_DAYS)
  expect(new Set(counts.map(({ hour }) => hour)).size).toBe(KEPT_HOURS / 12 + 1)
  expect(counts.reduce((sum, { amount }) => sum + amount, 0)).toBe(2 * (2 * KEPT_DAYS + 10) + 1)
})

test('a damaged row is passed over, and a store that takes no writes gets one warning', () => {
  const { db, warnings, run } = setUp()
  run((meter) => {
    for (const who of ['a', 'b']) meter.add('peer', who, 'uploadBytes', 30)
  })
  db.exec("UPDATE usage SET scope = 'garbage' WHERE who = 'a'; PRAGMA query_only = true")
  const meter = run((meter) => meter.add('node', '', 'uploadBytes', 1))
  expect(meter.today().uploadBytes).toBe(31)
  expect(warnings).toEqual([expect.stringContaining('usage is counted in memory only')])
})
