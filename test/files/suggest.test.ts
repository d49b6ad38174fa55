import { expect, test } from 'vitest'
import { suggest } from '../../src/files/suggest.ts'

const KNOWN = ['url', 'allowHost', 'denyHost', 'bootstrap', 'maxStoreBytes']

test.each([
  ['ulr', 'url'],
  ['ALLOW_HOSTS', 'allowHost'],
  ['boostrap', 'bootstrap'],
  ['max-store', 'maxStoreBytes'],
  ['colour', undefined],
  ['', undefined],
])('"%s" suggests %s', (word, meant) => {
  expect(suggest(word, KNOWN)).toBe(meant)
})
