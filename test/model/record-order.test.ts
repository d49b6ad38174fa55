import fc from 'fast-check'
import { expect, test } from 'vitest'
import { steadyClock } from '../../src/model/clock.ts'
import { isBeyondHorizon, isFresh, isNewer, sequenceAfter } from '../../src/model/record-order.ts'

const NOW = Date.UTC(2027, 0)
const DAY = 86_400_000

test('each record is newer than all before it, whatever the clocks of their signers say', () => {
  const fetches = fc.array(
    fc.record({ fetchedAt: fc.integer({ min: 0, max: 2 * NOW }), signer: fc.string() }),
  )
  const property = fc.property(fetches, (all) => {
    const records = []
    for (const fetch of all) {
      const record = { ...fetch, sequence: sequenceAfter(records.at(-1), fetch.fetchedAt) }
      expect(records.every((earlier) => isNewer(record, earlier) && !isNewer(earlier, record))).toBe(true)
      records.push(record)
    }
  })
  fc.assert(property, { seed: 1 })
})

test.each([
  ['just fetched', 0, 60_000, true],
  ['from a clock that is a minute ahead', 60_000, 120_000, true],
  ['from a clock that is an hour ahead', 3_600_000, DAY, false],
  ['past its time', -120_000, -60_000, false],
  ['over a day old, whatever it claims', -DAY - 1, DAY, false],
])('freshness of a record %s', (_, fetched, until, fresh) => {
  expect(isFresh({ fetchedAt: NOW + fetched, freshUntil: NOW + until }, NOW)).toBe(fresh)
})

test('a node in 1970 takes any real date, and no node takes a number that cannot be followed', () => {
  expect(isBeyondHorizon({ fetchedAt: Date.UTC(2262, 0) }, 0)).toBe(false)
  expect(isBeyondHorizon({ fetchedAt: NOW, sequence: Number.MAX_SAFE_INTEGER }, NOW)).toBe(true)
})

test('a steady clock follows a clock forward, and not back', () => {
  let time = NOW
  const steady = steadyClock({ now: () => time })
  time -= 365 * DAY
  const after = steady.now()
  expect(after).toBeGreaterThanOrEqual(NOW)
  time += 10_000
  expect(steady.now()).toBe(after + 10_000)
})
