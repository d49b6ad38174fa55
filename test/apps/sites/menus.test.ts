import { expect, test } from 'vitest'
import { previewPage } from '../../../src/apps/sites/draft/preview.ts'
import { findChannels } from '../../../src/engine/extract/menus.ts'
import { surveyPage } from '../../../src/engine/extract/survey.ts'
import { parsePage } from '../../../src/engine/parse/parse.ts'
import { article, siteOf } from './support.ts'

const link = (name, href = `/${name.toLowerCase()}`) => `<a href="${href}">${name}</a>`
const list = (...items) => `<ul class="menu">${items.map((item) => `<li>${item}</li>`).join('')}</ul>`
const outline = (channels) =>
  channels.map(({ name, channels: below }) => name + (below.length ? `(${outline(below)})` : '')).join(' ')

function channelsOf(menu, url = 'http://www.example.test/story') {
  return findChannels(surveyPage(parsePage(menu + article('Ferry'), { url })).flow, url)
}

test.each([
  ['a link to #', link('Town', '#')],
  ['a link to an anchor', link('Town', '#town')],
  ['a script’s link', link('Town', 'javascript:void(0)')],
  ['plain text', '<span>Town</span>'],
])('a drop-down under %s is a channel that groups its entries', (_, label) => {
  const channels = channelsOf(list(link('News'), label + list(link('Wharf'), link('Market'))))
  expect(outline(channels)).toBe('News Town(Wharf Market)')
  expect(channels[1].url).toBeUndefined()
})

test('a long drop-down stays below its channel', () => {
  const towns = list(...[...'ABCDEFGHIJKLMN'].map((letter) => link(`Town${letter}`)))
  const channels = channelsOf(list(link('News'), link('Towns') + towns, link('Sport')))
  expect(channels.map(({ name, channels }) => [name, channels.length])).toEqual([
    ['News', 0],
    ['Towns', 14],
    ['Sport', 0],
  ])
})

test('tabs are no channels, even where a base leads them to another page', () => {
  const tabs = list(link('Photos', '#photos'), link('Map', '#map'), link('Reviews', '#reviews'))
  const menu = `<base href="/">${tabs}${list(link('News'), link('Sport'))}`
  expect(outline(channelsOf(menu))).toBe('News Sport')
})

test('the sections of another page are channels of their own', () => {
  expect(channelsOf(list(link('About', '/#about'), link('Prices', '/#prices')))).toMatchObject([
    { name: 'About', url: 'http://www.example.test/#about' },
    { name: 'Prices', url: 'http://www.example.test/#prices' },
  ])
})

test('a site that only shares the end of the name is another site', () => {
  const others = link('Other', 'http://other.com.cn/') + link('Alike', 'http://myexample.com.cn/')
  const menu = `<nav>${link('News')}${link('Forum', 'http://bbs.example.com.cn/')}${others}</nav>`
  expect(outline(channelsOf(menu, 'http://www.example.com.cn/story'))).toBe('News Forum')
})

test('a site without channels shows a drop-down, less the entries that leave the site', () => {
  const entries = list(link('Shop', 'http://shop.example.test/'), link('Wharf'), link('Market'))
  const bytes = Buffer.from(list(link('News'), link('Town', '#') + entries) + article('Ferry'))
  const job = { site: siteOf(), url: 'http://www.example.test/market', bytes, usesRules: true }
  const menu = /<nav class="s-menu">.*?<\/nav>/.exec(previewPage(job).html)?.[0] ?? ''
  expect(Array.from(menu.matchAll(/href="(.*?)".*?>(\w+)</g), ([, url, name]) => `${name} ${url}`)).toEqual([
    'News /news',
    'Town /wharf',
    'Wharf /wharf',
    'Market /market',
  ])
})
