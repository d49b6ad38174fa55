import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseJsonOrJsonp, parsePath, pickAll } from '../../../../src/apps/crawl/records/json-path.ts'
import { jsonRecords } from '../../../../src/apps/crawl/records/json-records.ts'

const data = { shelves: [{ goods: [{ n: 1 }, { n: 2 }] }, { goods: [{ n: 3 }] }], 'odd.key': true }

test.each([
  ['shelves[0].goods[1].n', [2]],
  ['$.shelves[*].goods[*].n', [1, 2, 3]],
  ['shelves.1.goods.0.n', [3]],
  ['["odd.key"]', [true]],
  ['$', [data]],
  ['shelves.absent.n', []],
  ['constructor', []],
])('the path %s picks %j', (path, values) => {
  expect(pickAll(data, path)).toEqual(values)
})

test('a malformed path is told from one that matches nothing', () => {
  expect(['a..b', 'a[', 'a[x]', 'a.'].map(parsePath)).toEqual([undefined, undefined, undefined, undefined])
})

test('any JSON is read bare, in a call or in an assignment', () => {
  const wrappers = [
    '%',
    'show(%);',
    '/**/ typeof f === "function" && f(%)',
    'var goods = %;',
    'try{f(%);}catch(e){}',
  ]
  fc.assert(
    fc.property(
      fc.dictionary(fc.string(), fc.oneof(fc.string(), fc.integer())),
      fc.constantFrom(...wrappers),
      (value, wrapper) => {
        const json = JSON.stringify(value)
        expect(parseJsonOrJsonp(wrapper.replace('%', () => json))).toEqual(JSON.parse(json))
      },
    ),
    { seed: 1 },
  )
})

test('an answer that is not JSON is an error that shows its start', () => {
  expect(() => parseJsonOrJsonp('<html>Log in</html>')).toThrow(/neither JSON nor JSONP.*<html>Log in/)
})

test('fields are picked by path or built from several, and a long ID keeps its digits', () => {
  const text =
    '{"list": [{"id": 12345678901234567891, "note": "a \\" 12345678901234567891", "tags": ["x", "y"], "pic": "//img.test/a.jpg"}, {}]}'
  const fields = { link: '/item/{id}', note: 'note', tags: 'tags', image: 'pic', price: '{absent} €' }
  expect(jsonRecords(text, 'https://shop.test/api', { items: 'list', fields }).records).toEqual([
    {
      link: 'https://shop.test/item/12345678901234567891',
      note: 'a " 12345678901234567891',
      tags: 'x, y',
      image: 'https://img.test/a.jpg',
    },
  ])
  expect(jsonRecords(text, 'https://shop.test/', { items: 'goods', fields })).toEqual({
    missing: '"items" matched nothing: goods',
  })
})
