import { expect, test } from 'vitest'
import { draftLists } from '../../../../src/apps/sites/draft/draft-lists.ts'
import { parsePage } from '../../../../src/engine/parse/parse.ts'
import { listSchema } from '../../../../src/rules/schema.ts'
import { sourcePageOf } from '../../../../src/rules/source-page.ts'
import { takeList } from '../../../../src/rules/take.ts'

const MENU = '<ul><li><a href="/a">News</a><li><a href="/b">Sport</a><li><a href="/c">Films</a></ul>'
const title = (n) => `The harbour opens gate number ${n}`
const link = (n) => `<a href="/${n}">${title(n)}</a>`
const each = (numbers, write) => numbers.map(write).join('')
const box = (numbers) =>
  `<div class="box"><ul>${each(numbers, (n) => `<li><img src="dot.png">${link(n)}`)}</ul></div>`

test.each([
  [
    'table rows',
    `<table><tr><th>Title${each([1, 2, 3, 4, 5, 6], (n) => `<tr><td><a href="/t">Town</a><td>${link(n)}`)}</table>`,
  ],
  ['bare links', `<div>${each([1, 2, 3, 4, 5, 6], (n) => `${link(n)}<br>`)}</div>`],
  ['like boxes, with a bullet for a picture', box([1, 2, 3]) + box([4, 5, 6])],
])('the rule that is drafted for %s takes the headlines and nothing else', (_, html) => {
  const page = sourcePageOf(parsePage(MENU + html, { url: 'http://a.test/', keepsSource: true }))
  const lists = draftLists(page.root).map((list) => takeList(page, listSchema.parse(list)))
  const items = [1, 2, 3, 4, 5, 6].map((n) => ({ title: title(n), link: `http://a.test/${n}` }))
  expect(lists).toEqual([{ items }])
})
