import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { draftSite } from '../../../../src/apps/sites/draft/draft.ts'
import { matchesTarget } from '../../../../src/apps/sites/site-file/site.ts'
import { article } from '../support.ts'

const draft = (html, path = '/') =>
  draftSite({ url: `http://www.example.test${path}`, bytes: Buffer.from(html) })
const items = (count, write) => Array.from({ length: count }, (_, index) => `<li>${write(index)}`).join('')
const HEADLINES = `<ul id="news">${items(5, (n) => `<a href="/${n}">The harbour opens gate number ${n}</a>`)}</ul>`
/** What an owner gets by taking the comment marks off the lines that are YAML. */
const switchedOn = (text) => parse(text.replace(/^# (?= |rules:)/gm, ''))

test('a page that is a list gets a rule', () => {
  expect(parse(draft(`<h1>News</h1>${HEADLINES}`)).rules[0].blocks.headlines.select).toBe('#news')
})

test('the rule for the list beside a story is off, since it would hide the story', () => {
  const text = draft(`${article('Ferry')}<aside>${HEADLINES}</aside>`)
  expect(parse(text).rules).toBeUndefined()
  expect(switchedOn(text).rules[0].blocks.headlines.select).toBe('#news')
})

test('channels past the twelfth are off', () => {
  const text = draft(
    `<ul id="menu">${items(20, (n) => `<a href="/${n}/">Town ${n}</a>`)}</ul>${article('Ferry')}`,
  )
  expect([parse(text).channels.length, switchedOn(text).channels.length]).toEqual([12, 20])
})

test.each([
  ['/', ['/', '/?paged=2'], ['/?p=7', '/?s=ferry', '/about']],
  [
    '/list.asp?cat=3&page=1',
    ['/list.asp?cat=12', '/list.asp?page=2&cat=3'],
    ['/list.asp?id=3', '/list.asp?cat=3&id=9'],
  ],
])('the rule for the list at %s covers its further pages, and no story', (path, lists, others) => {
  const [{ url }] = parse(draft(HEADLINES, path)).rules
  const covered = [...lists, ...others].filter((target) =>
    matchesTarget(url, new URL(target, 'http://a.test')),
  )
  expect(covered).toEqual(lists)
})

test('a page that marks its content gets a rule for it, with the search and the account’s links', () => {
  const frame =
    '<form role="search" action="/s"><input name="q"></form><div id="user-menu"><a href="/in">Log in</a></div>'
  const page = `${frame}<main>${article('Ferry', '<p class="print-only">Printed from here</p>')}</main><aside>${HEADLINES}</aside>`
  expect(parse(draft(page, '/wiki/Ferry')).rules).toEqual([
    {
      url: '^/wiki/',
      blocks: {
        content: { select: 'main', remove: '.print-only' },
        search: { select: 'form[role=search]', optional: true },
        tools: { select: '#user-menu', optional: true },
      },
    },
  ])
})
