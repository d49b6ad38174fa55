import fc from 'fast-check'
import { ALLOWED_ELEMENTS, escapeValue, VOID_ELEMENTS } from '../../../src/model/block/allow-list.ts'

const CONTROLS = ['input', 'button', 'select', 'textarea', 'optgroup', 'option']
const value = fc.constantFrom(
  '',
  '2',
  '-1',
  '0',
  'a b',
  'rtl',
  'en_GB',
  'zh-Hant',
  'true',
  'block',
  '<"&',
  'http://a.example/x y|z#%',
)
const tags = [...ALLOWED_ELEMENTS.keys()].filter((tag) => !CONTROLS.includes(tag) && tag !== 'rp')
/** These have rules for what they hold, so they come more often. */
const strict = 'a p h2 ul ol li dl dt dd table caption tr td th ruby rt math mfrac mtable figure'.split(' ')

/** Any nesting of what the allow-list has, as a peer could publish it. Its texts are `w0` to `w99`. */
export const anyBlock = fc.letrec((tie) => ({
  node: fc.oneof(
    { maxDepth: 5, depthSize: 'xlarge' },
    fc.nat(99).map((number) => ` w${number} `),
    { arbitrary: tie('element'), weight: 3 },
  ),
  element: fc
    .tuple(
      fc.constantFrom(...tags, ...strict, ...strict, ...strict),
      fc.array(fc.tuple(fc.nat(), value), { maxLength: 3 }),
      fc.array(tie('node'), { maxLength: 3 }),
    )
    .map(([tag, attributes, children]) => {
      const names = [...ALLOWED_ELEMENTS.get(tag)]
      const start = `<${tag}${attributes.map(([name, text]) => ` ${names[name % names.length]}="${escapeValue(text)}"`).join('')}>`
      return VOID_ELEMENTS.has(tag) ? start : `${start}${children.join('')}</${tag}>`
    }),
})).element
