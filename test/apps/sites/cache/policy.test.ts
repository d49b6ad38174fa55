import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseDirectives } from '../../../../src/apps/sites/cache/directives.ts'
import { parseHttpDate } from '../../../../src/apps/sites/cache/http-date.ts'
import { isUsable, isUsableOnError, policyFor } from '../../../../src/apps/sites/cache/policy.ts'

const NOW = Date.UTC(2030, 0, 1)
const dateIn = (seconds) => new Date(NOW + seconds * 1000).toUTCString()
const policyOf = (headers, owner = {}, status = 200) => policyFor({ status, headers }, owner, NOW)

test.each([
  // The origin's headers; then the lifetime with no word from the owner, with cacheSeconds, and with an override.
  [{}, 0, 300, 77],
  [{ 'last-modified': dateIn(-1e6) }, 0, 300, 77],
  [{ 'cache-control': 'MAX-AGE="60"' }, 60, 60, 77],
  [{ 'cache-control': 'max-age=60, s-maxage=5' }, 5, 5, 77],
  [{ 'cache-control': 'x="a, max-age=60", max-age=1' }, 1, 1, 77],
  [{ 'cache-control': 'max-age=60, no-cache' }, 0, 0, 77],
  [{ 'cache-control': 'max-age=soon' }, 0, 0, 77],
  [{ pragma: 'no-cache' }, 0, 0, 77],
  [{ expires: '0' }, 0, 0, 77],
  [{ expires: dateIn(-940), date: dateIn(-1000) }, 60, 60, 77],
  [{ 'cdn-cache-control': 'max-age=9', 'cache-control': 'no-store' }, 9, 9, 77],
  [{ 'cache-control': 'private, max-age=60' }, undefined, undefined, undefined],
  [{ 'cache-control': 'No-Store' }, undefined, undefined, undefined],
])('an answer with %j lives for %s, %s or %s seconds', (headers, ...seconds) => {
  const lifetimes = [{}, { cacheSeconds: 300 }, { overrideCacheSeconds: 77 }].map(
    (owner) => policyOf(headers, owner)?.lifetimeMs,
  )
  expect(lifetimes).toEqual(seconds.map((count) => count && count * 1000))
})

test.each([302, 403, 404, 500])('a %i is stored only on the origin’s own word', (status) => {
  const owner = { cacheSeconds: 300, overrideCacheSeconds: 300 }
  expect(policyOf({}, owner, status)).toBeUndefined()
  expect(policyOf({ 'cache-control': 'max-age=5' }, owner, status).lifetimeMs).toBe(5000)
})

test('no request unlocks an answer that has no lifetime, or a stale one that must be revalidated', () => {
  const word = fc.constantFrom(
    'max-stale',
    'max-stale=999',
    'max-age=999',
    'min-fresh=0',
    'only-if-cached',
    '"',
  )
  const property = fc.property(fc.array(word), fc.nat(5000), (words, ageMs) => {
    const asked = parseDirectives(words.join())
    const strict = policyOf({ 'cache-control': 'max-age=1, must-revalidate' })
    expect(isUsable(policyOf({}), ageMs, asked)).toBe(false)
    expect(isUsable(strict, 1000 + ageMs, asked) || isUsableOnError(strict, 1000 + ageMs, asked)).toBe(false)
  })
  fc.assert(property, { seed: 1 })
})

test('a date is read in the three forms of the standard, and in no other', () => {
  const dates = [
    'Sun, 06 Nov 1994 08:49:37 GMT',
    'Sunday, 06-Nov-94 08:49:37 GMT',
    'Sun Nov  6 08:49:37 1994',
  ]
  expect(dates.map(parseHttpDate)).toEqual(Array(3).fill(Date.UTC(1994, 10, 6, 8, 49, 37)))
  expect(['2050', '-1', 'Sun, 06 Nov 1994 08:49:37 UTC'].map(parseHttpDate)).toEqual(Array(3).fill(undefined))
})
