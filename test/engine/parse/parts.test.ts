import { expect, test } from 'vitest'
import { segmentPage } from '../../../src/engine/adapt.ts'
import { parsePage } from '../../../src/engine/parse/parse.ts'

const url = 'http://example.com/'
const repeat = (count: number, part: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => part(index)).join('')

function read(source: string, contentType = 'text/html; charset=utf-8') {
  const bytes = Buffer.from(source)
  expect(parsePage(bytes, { url, contentType, inParts: true }).rest).toBeDefined()
  const { head, regions } = segmentPage(bytes, { url, contentType })
  return { head, html: regions.map(({ html }) => html).join('') }
}

function expectInOrder(html: string, pattern: RegExp, count: number) {
  const numbers = Array.from(html.matchAll(pattern), ([, number]) => Number(number))
  expect([numbers.length, numbers.findIndex((number, index) => number !== index)]).toEqual([count, -1])
}

test('a very heavy page keeps its title, links, numbering and the targets of links to later parts', () => {
  const items = repeat(65_000, (index) => `<li>Café <a href="${index}">pier ${index}</a></li>`)
  const { head, html } = read(
    `<title>Piers</title><base href="/piers/"><p><a href="#x1234">End</a><ol start="0">${items}</ol><div id="x1234">Last</div>`,
  )
  expect(head.title).toBe('Piers')
  expectInOrder(html, /<a href="http:\/\/example.com\/piers\/(\d+)">/g, 65_000)
  const starts = Array.from(html.matchAll(/<ol start="(\d+)"><li>Café <a [^>]*>pier (\d+)/g))
  expect(starts.length).toBeGreaterThan(1)
  for (const [, start, item] of starts) expect(start).toBe(item)
  expect(html).toContain('<a id="x1234"></a>Last')
})

test('rows stay whole, and a template stays unread, across parts', () => {
  const rows = repeat(36_000, (index) => `<tr><td>row ${index}<td>open`)
  const { html } = read(
    `<table><tr><th>Pier<th>State${rows}</table><template>${'<p>secret'.repeat(30_000)}</template>`,
  )
  expectInOrder(html, /<tr><td>row (\d+)<\/td><td>open<\/td><\/tr>/g, 36_000)
  expect(html.includes('secret')).toBe(false)
})

test('a very long text loses no line', () => {
  const { html } = read(
    repeat(60_000, (index) => `line ${index}.\r\n`),
    'text/plain',
  )
  expectInOrder(html, /line (\d+)\./g, 60_000)
})
