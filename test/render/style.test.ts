import { expect, test } from 'vitest'
import { STYLE, styleFor } from '../../src/render/style.ts'

test('a style holds the rules of the markup that is there, and no others', () => {
  expect(styleFor('<p>text</p>')).not.toMatch(/table|img|\.items\{/)
  expect(styleFor('<table></table>')).toContain('.w-box{overflow:auto}')
  expect(STYLE).toMatch(/img\{.*\.items\{.*table\{/)
})
