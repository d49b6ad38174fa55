import fc from 'fast-check'
import { expect, test } from 'vitest'
import { DAY_MS, MAX_NAMES_PER_DAY, OTHERS } from '../../src/usage/days.ts'
import { Meter } from '../../src/usage/meter.ts'

function meterAt(time, settings = {}) {
  const clock = { time: Date.parse(time), now: () => clock.time }
  return { clock, meter: new Meter({ clock }, settings) }
}

function saved(meter) {
  let rows = []
  meter.save((changed) => {
    rows = structuredClone(changed)
  })
  return rows
}

test('bytes of every scope count towards one limit, whose error names it and when to retry', () => {
  const { meter } = meterAt('2030-01-01T21:30:00Z', { maxUploadBytesPerDay: 2_000_000 })
  meter.add('peer', 'a', 'uploadBytes', 1_500_000)
  meter.add('site', 'example.com', 'originBytes', 9_000_000)
  meter.check('upload')
  meter.add('node', '', 'uploadBytes', 500_000)
  expect(() => meter.check('upload')).toThrow(
    expect.objectContaining({
      code: 'quota-exceeded',
      retryAfterSeconds: 9000,
      message: expect.stringMatching(/2 MB a day \(--max-upload.*2 h 30 min/),
    }),
  )
  expect(() => meter.check('origin')).not.toThrow()
})

test('a limit renews at midnight UTC, and the last rows of the old day are still saved', () => {
  const { meter, clock } = meterAt('2030-01-01T23:59:59Z', { maxOriginBytesPerDay: 10 })
  meter.add('site', 'example.com', 'originBytes', 10)
  expect(() => meter.check('origin')).toThrow('--max-origin')
  clock.time += 1000
  meter.check('origin')
  meter.add('site', 'example.com', 'originBytes', 3)
  const rows = saved(meter)
  expect(rows.map((row) => row.originBytes)).toEqual([10, 3])
  expect(rows[1].day).toBe(rows[0].day + 1)
})

test('amounts that are not positive numbers cannot switch a limit off', () => {
  const { meter } = meterAt('2030-01-01', { maxUploadBytesPerDay: 10 })
  for (const amount of [Number.NaN, -100, 10]) meter.add('node', '', 'uploadBytes', amount)
  expect(() => meter.check('upload')).toThrow('limit of 10 B')
})

test('names past the bound are added up in one row, and no amount is lost', () => {
  const { meter } = meterAt('2030-01-01')
  for (let n = 0; n < MAX_NAMES_PER_DAY + 50; n++) meter.add('site', `h${n}.example`, 'requests', 1)
  meter.add('site', 'h0.example', 'requests', 1)
  const rows = saved(meter)
  expect(rows).toHaveLength(MAX_NAMES_PER_DAY + 1)
  expect(rows.find((row) => row.who === OTHERS).requests).toBe(50)
  expect(rows[0].requests).toBe(2)
})

test('rows that could not be written are offered again, but not for ever', () => {
  const { meter, clock } = meterAt('2030-01-01')
  const failToSave = () =>
    expect(() =>
      meter.save(() => {
        throw new Error('disk full')
      }),
    ).toThrow('disk full')
  for (const who of ['first', 'second', 'third']) {
    clock.time += DAY_MS
    meter.add('peer', who, 'requests', 1)
    failToSave()
  }
  expect(saved(meter).map((row) => row.who)).toEqual(['second', 'third'])
  expect(saved(meter)).toEqual([])
})

test('a meter restored from saved rows has the same sums', () => {
  const use = fc.tuple(
    fc.constantFrom('peer', 'site', 'node'),
    fc.string({ maxLength: 2 }),
    fc.constantFrom('requests', 'uploadBytes', 'originBytes'),
    fc.nat(),
  )
  fc.assert(
    fc.property(fc.array(use), (uses) => {
      const [before, after] = [meterAt('2030-01-01').meter, meterAt('2030-01-01T12:00:00Z').meter]
      for (const one of uses) before.add(...one)
      after.restore(saved(before))
      expect(after.today()).toEqual(before.today())
    }),
    { seed: 7 },
  )
})

test('one name gives one counter', () => {
  const { meter } = meterAt('2030-01-01')
  meter.counter('reads', 'Reads').add()
  meter.counter('reads', 'Reads').add(2)
  expect(meter.counters().map(({ name, value }) => [name, value])).toEqual([['reads', 3]])
})
