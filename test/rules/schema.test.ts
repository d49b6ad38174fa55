import { expect, test } from 'vitest'
import { compilePattern } from '../../src/rules/pattern.ts'
import { blockSchema } from '../../src/rules/schema.ts'

test.each([
  [{ before: '<p>' }, /"before" but no "after"/],
  [{ after: '<p>' }, /"after" but no "before"/],
  [{ select: 'p', before: 'a', after: 'b' }, /both/],
  [{ type: 'content' }, /needs "select"/],
  [{ select: 'p[' }, /not a CSS selector/],
  [{ select: 'ul >' }, /incomplete/],
  [{ select: 'p', replace: [{ with: 'x' }] }, /"find" or "pattern"/],
  [{ select: 'p', replace: [{ pattern: 'a(?=b)' }] }, /look-ahead/],
  [{ select: 'p', replace: [{ pattern: '(a)\\1' }] }, /back-references/],
  [{ select: 'ul', fields: {} }, /at least one field/],
  [{ select: 'ul', fields: { title: {} } }, /no "item"/],
])('%j is refused with its cause', (block, cause) => {
  expect(blockSchema.safeParse(block).error.issues[0].message).toMatch(cause)
})

test('a parsed block is JSON that parses to itself', () => {
  const block = blockSchema.parse({
    select: 'ul',
    item: 'li',
    replace: [{ find: 'x' }],
    fields: { title: 'a' },
  })
  expect(block).toMatchObject({ type: 'list', fields: { title: { select: 'a' } } })
  expect(blockSchema.parse(JSON.parse(JSON.stringify(block)))).toEqual(block)
})

test('a pattern that would backtrack for ever gives its answer', () => {
  expect(compilePattern('^(a+)+$').test(`${'a'.repeat(8000)}!`)).toBe(false)
})
