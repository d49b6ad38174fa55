import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readingOrder } from '../../../src/collections/epub/reading-order.ts'

/** Each path with its links, which start with `menu:` or `next:` if they are not in its text. */
function contentsOf(site) {
  const paths = Object.keys(site)
  const pages = paths.map((path) => {
    const of = (prefix) =>
      site[path].map((link) => paths.findIndex((to) => link === prefix + to)).filter((to) => to >= 0)
    return { url: `http://a.example/${path}`, links: of(''), menuLinks: of('menu:'), next: of('next:')[0] }
  })
  return readingOrder(pages, paths.indexOf('index')).map(({ page, level }) => ' '.repeat(level) + paths[page])
}

test('a chapter goes below its own table of contents, not below a page that mentions it', () => {
  expect(
    contentsOf({
      lost: [],
      'guide/b': ['index'],
      'guide/a': ['news/index'],
      'guide/index': ['guide/b', 'guide/a'],
      'news/index': ['guide/a', 'guide/b'],
      about: [],
      index: ['menu:about', 'news/index', 'guide/index'],
    }),
  ).toEqual(['index', 'news/index', 'guide/index', ' guide/b', ' guide/a', 'about', 'lost'])
})

test('the pages of an article stay together, and a chain stays flat', () => {
  expect(contentsOf({ index: ['a', 'b'], a: ['next:a2'], a2: [], b: ['c'], c: ['d'], d: [] })).toEqual(
    'index a a2 b c d'.split(' '),
  )
})

test('whatever the links, each page comes once, the start first, and no level is skipped', () => {
  const links = fc.array(fc.nat(29), { maxLength: 5 })
  const url = fc.constantFrom('http://a/', 'http://a/b/', 'http://a/b/c?d/')
  const page = fc.record({
    url,
    links,
    menuLinks: links,
    next: fc.option(fc.nat(29), { nil: undefined, freq: 2 }),
  })
  const property = fc.property(
    fc.array(page, { minLength: 30, maxLength: 30 }),
    fc.nat(29),
    (pages, start) => {
      const order = readingOrder(pages, start)
      expect(order[0]).toEqual({ page: start, level: 0 })
      expect(order.map(({ page }) => page).sort((a, b) => a - b)).toEqual([...pages.keys()])
      for (const [index, { level }] of order.entries())
        expect(level).toBeLessThanOrEqual((order[index - 1]?.level ?? 0) + 1)
    },
  )
  fc.assert(property, { seed: 1 })
})
