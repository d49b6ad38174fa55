import { expect, test } from 'vitest'
import { wordsOf } from '../../src/http/language.ts'
import { wordsFor } from '../../src/i18n/portal-words.ts'

test.each([
  [undefined, 'en'],
  ['*', 'en'],
  ['zh-TW', 'zh'],
  ['ZH-hans-CN,zh;q=0.9', 'zh'],
  ['de,es-419;q=0.8,en;q=0.7', 'es'],
  ['en;q=0.2, ar;q=0.9', 'ar'],
  ['fr-CA,en;q=0.8,fr;q=0.5', 'fr'],
  ['fr;q=0,es;q=0.1', 'es'],
  ['en;q=0,*', 'zh'],
  ['de,ja', 'en'],
  ['fr_FR', 'fr'],
  [';;q=,,\u00ff=,constructor', 'en'],
  ['x,'.repeat(8000), 'en'],
])('Accept-Language %#', (header, language) => {
  expect(wordsOf({ headers: { 'accept-language': header } }).language).toBe(language)
})

test.each([
  ['a=1; w2m-language=ar', 'ar'],
  ['w2m-language=xx', 'fr'],
  ['not-w2m-language=ar', 'fr'],
])('with the cookie %s, a French browser gets %s', (cookie, language) => {
  expect(wordsOf({ headers: { cookie, 'accept-language': 'fr' } }).language).toBe(language)
})

test('counts, sizes and ages are written as each language writes them', () => {
  const [en, zh, fr, ar] = ['en', 'zh', 'fr', 'ar'].map(wordsFor)
  expect([1, 1200].map((count) => en.say('blocks', { count }))).toEqual(['1 block', '1,200 blocks'])
  expect([1, 2].map((count) => ar.say('blocks', { count }))).toEqual(['جزء واحد', 'جزءان'])
  expect([999, 999_600, 1_250_000].map((bytes) => en.size(bytes))).toEqual(['999 bytes', '1 MB', '1.25 MB'])
  expect(fr.size(1_250_000)).toMatch(/^1,25\sMo$/)
  expect([en, zh].map((words) => words.ago(2.9 * 3600_000))).toEqual(['2 hours ago', '2小时前'])
})

test('a value is never read as a placeholder', () => {
  expect(wordsFor('en').say('label.named', { kind: '{name} $&', name: 'x' })).toBe('{name} $&: x')
})
