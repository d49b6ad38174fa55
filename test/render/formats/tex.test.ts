import { expect, test } from 'vitest'
import { type BlockElement, parseBlock } from '../../../src/model/block/block-tree.ts'
import { texOf } from '../../../src/render/formats/tex.ts'

const cell = (text) => `<mtd><mn>${text}</mn></mtd>`

test.each([
  [
    '<mfrac><mrow><mo>−</mo><mi>b</mi><mo>±</mo><msqrt><mi>Δ</mi></msqrt></mrow><mn>2</mn></mfrac>',
    '\\frac{-b\\pm\\sqrt{\\Delta}}{2}',
  ],
  ['<mi>α</mi><mo>\u2062</mo><mi>x</mi>', '\\alpha x'],
  [
    '<munderover><mo>∑</mo><mi>i</mi><mi>n</mi></munderover><msub><mi>a</mi><mi>i</mi></msub>',
    '\\sum_{i}^{n}a_{i}',
  ],
  ['<munder><mo>lim</mo><mi>n</mi></munder><mi>sin</mi><mi>x</mi>', '\\lim_{n}\\sin x'],
  ['<msup><msup><mi>e</mi><mi>x</mi></msup><mn>2</mn></msup>', '{e^{x}}^{2}'],
  ['<mroot><mi>x</mi><mn>3</mn></mroot>', '\\sqrt[3]{x}'],
  [
    '<mover><mi>y</mi><mo>^</mo></mover><mo>∈</mo><mi mathvariant="double-struck">R</mi>',
    '\\hat{y}\\in\\mathbb{R}',
  ],
  [
    `<mtable><mtr>${cell(1)}${cell(0)}</mtr><mtr>${cell(0)}${cell(1)}</mtr></mtable>`,
    '\\begin{matrix}1&0\\\\0&1\\end{matrix}',
  ],
  ['<mo>{</mo><mtext>at most 5%</mtext><mo>}</mo>', '\\{\\text{at most~5}\\%\\}'],
  ['<mo>(</mo><mfrac><mi>a</mi><mi>b</mi></mfrac><mo>)</mo>', '\\left(\\frac{a}{b}\\right)'],
  ['<mfrac></mfrac>', '\\frac{}{}'],
])('%s is %s', (mathml, tex) => {
  expect(texOf(parseBlock(`<math>${mathml}</math>`)[0] as BlockElement)).toBe(tex)
})
