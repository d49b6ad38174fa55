import fc from 'fast-check'
import { expect, test } from 'vitest'
import { ALLOWED_ELEMENTS, allowsAttribute } from '../../../src/model/block/allow-list.ts'
import { parseBlock, textIn } from '../../../src/model/block/block-tree.ts'

const elementsOf = (nodes) =>
  nodes.flatMap((node) => (typeof node === 'string' ? [] : [node, ...elementsOf(node.children)]))

test('a block is read with its text and values unescaped', () => {
  expect(parseBlock('<p id="a&quot;b">1 &lt; 2<br>&amp;amp;</p>end')).toEqual([
    {
      tag: 'p',
      attributes: { id: 'a"b' },
      children: ['1 < 2', { tag: 'br', attributes: {}, children: [] }, '&amp;'],
    },
    'end',
  ])
})

test('any input gives only what the allow-list holds', () => {
  const parts = [
    '<a',
    '<img',
    '<script',
    '<svg',
    '</a>',
    '>',
    '<',
    '"',
    ' href="javascript:x"',
    ' href="https://a/"',
    ' onclick="x"',
    ' src="data:,"',
    'x',
  ]
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...parts), { size: 'medium' }), (pieces) =>
      elementsOf(parseBlock(pieces.join(''))).every(
        ({ tag, attributes }) =>
          ALLOWED_ELEMENTS.has(tag) &&
          Object.entries(attributes).every(([name, value]) => allowsAttribute(tag, name, String(value))),
      ),
    ),
    { seed: 1, numRuns: 500 },
  )
})

test('100,000 nested elements are flattened, and keep their text', () => {
  expect(parseBlock('<div>x'.repeat(100_000)).map(textIn).join('')).toHaveLength(100_000)
})
