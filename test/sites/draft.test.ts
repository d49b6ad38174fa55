import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { draftSite } from '../../src/sites/draft.ts'
import { article } from './support.ts'

const draft = (html) => draftSite({ url: 'http://www.example.test/', bytes: Buffer.from(html) })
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
