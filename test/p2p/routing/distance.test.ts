import fc from 'fast-check'
import { expect, test } from 'vitest'
import { closest, keySpaceShare, pointOfKey } from '../../../src/p2p/routing/distance.ts'

const word = fc.oneof(fc.integer({ min: 0, max: 2 ** 32 - 1 }), fc.constantFrom(0, 2 ** 31, 2 ** 32 - 1))
const point = fc.tuple(word, word, word)
const big = (words) => words.reduce((sum, part) => (sum << 32n) | BigInt(part), 0n)

test('the closest members are those that sorting by XOR puts first', () => {
  fc.assert(
    fc.property(point, fc.uniqueArray(point, { selector: big }), fc.nat(6), (target, points, count) => {
      const members = points.map((point) => ({ point }))
      const sorted = members.toSorted((a, b) =>
        (big(a.point) ^ big(target)) < (big(b.point) ^ big(target)) ? -1 : 1,
      )
      expect(closest(target, members, count)).toEqual(sorted.slice(0, count))
    }),
    { seed: 21, numRuns: 300 },
  )
})

test.each([1, 3, 4, 30])('the shares of %i nodes add up to the copies, and match a count of keys', (size) => {
  const members = Array.from({ length: size }, (_, n) => ({ point: pointOfKey(`node ${n}`) }))
  const shares = members.map((member) =>
    keySpaceShare(
      member.point,
      members.filter((other) => other !== member),
    ),
  )
  expect(shares.reduce((sum, share) => sum + share)).toBeCloseTo(Math.min(size, 3), 9)
  const keys = Array.from({ length: 5000 }, (_, n) => pointOfKey(`key ${n}`))
  const owned = keys.filter((key) => closest(key, members, 3).includes(members[0]))
  expect(Math.abs(owned.length / keys.length - shares[0])).toBeLessThan(0.025)
})
