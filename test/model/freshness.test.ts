import { expect, test } from 'vitest'
import { freshnessOf, redirectFreshnessOf, revalidatedFreshnessOf } from '../../src/model/freshness.ts'
import { retryAfterOf } from '../../src/origin/headers.ts'

const NOW = Date.UTC(2024, 2, 1)
const at = (seconds: number) => new Date(NOW + seconds * 1000).toUTCString()

test.each([
  [{}, 300],
  [{ 'cache-control': 'public' }, 300],
  [{ 'cache-control': 'max-age=2' }, 2],
  [{ 'cache-control': 'Public, Max-Age="600"', age: '100' }, 500],
  [{ 'cache-control': 'max-age=10', age: '100' }, 0],
  [{ 'cache-control': 'max-age=0, s-maxage=60, proxy-revalidate' }, 60],
  [{ 'cache-control': 'max-age=60, stale-while-revalidate=600' }, 60],
  [{ 'cache-control': 'max-age=60', 'set-cookie': ['a=b'] }, 60],
  [{ 'cache-control': 'max-age=60', vary: '*' }, 0],
  [{ 'cache-control': 'no-cache' }, 0],
  [{ pragma: 'no-cache' }, 0],
  [{ expires: at(90) }, 90],
  [{ expires: at(-3510), date: at(-3600) }, 0],
  [{ expires: at(3690), date: at(3600) }, 90],
  [{ expires: 'Fri Mar  1 00:01:30 2024' }, 90],
  [{ expires: '3600' }, 0],
  [{ 'cache-control': 'max-age=600', date: at(-500) }, 100],
  [{ 'cache-control': 'max-age=600', date: at(-500), age: '550' }, 50],
  [{ 'cache-control': 'max-age=600', date: at(500) }, 600],
  [{ 'cache-control': 'max-age=60', vary: 'Accept, *' }, 0],
  [{ vary: 'Accept,*' }, 0],
  [{ 'cache-control': 'max-age=soon' }, 0],
  [{ 'cache-control': 'note="a, no-store", max-age=60, max-age=600' }, 60],
  [{ date: at(-1e8) }, 300],
  [{ expires: '0' }, 0],
  [{ expires: '-1' }, 0],
  [{ 'last-modified': at(-10) }, 300],
  [{ 'last-modified': at(-36_000) }, 3600],
  [{ 'last-modified': at(-1e8) }, 86_400],
])('%j is fresh for %i s', (headers, seconds) => {
  expect(freshnessOf(headers, NOW)).toEqual({ freshForMs: seconds * 1000, shared: true, noTransform: false })
})

test.each(['no-store', 'PRIVATE, max-age=60', 'max-age=60,private="x"'])('"%s" is unshared', (value) => {
  expect(freshnessOf({ 'cache-control': value }, NOW)).toMatchObject({ shared: false, freshForMs: 0 })
})

test.each([
  [{}, 0, 0],
  [{}, 60, 60],
  [{ expires: at(90) }, 0, 0],
  [{ expires: at(90) }, 60, 90],
  [{ 'cache-control': 'max-age=30' }, 0, 30],
  [{ 'cache-control': 'no-cache' }, 60, 0],
])('a 304 with %j, for a copy that was fresh for %i s, gives %i s', (headers, held, seconds) => {
  expect(revalidatedFreshnessOf(headers, { freshForMs: held * 1000 }, NOW).freshForMs).toBe(seconds * 1000)
})

test.each([
  [301, {}, Number.POSITIVE_INFINITY],
  [301, { 'cache-control': 'max-age=5' }, 5],
  [308, { 'cache-control': 'no-cache' }, 0],
  [302, {}, 0],
  [307, { 'cache-control': 'max-age=5' }, 5],
])('a %i with %j lasts %d s', (status, headers, seconds) => {
  expect(redirectFreshnessOf(status, headers, NOW).freshForMs).toBe(seconds * 1000)
})

test('no-transform is noticed', () => {
  expect(freshnessOf({ 'cache-control': 'public, no-transform' }, NOW).noTransform).toBe(true)
})

test.each([
  [{ 'retry-after': '120' }, 120],
  [{ 'retry-after': at(30) }, 30],
  [{ 'retry-after': at(7230), date: at(7200) }, 30],
  [{ 'retry-after': '-5' }, 0],
  [{ 'retry-after': '99999999999' }, 86_400],
  [{ 'retry-after': 'soon' }, undefined],
])('%j asks for a pause of %s s', (headers, seconds) => {
  expect(retryAfterOf(headers, NOW)).toBe(seconds)
})
