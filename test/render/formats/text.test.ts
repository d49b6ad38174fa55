import { expect, test } from 'vitest'
import { renderText } from '../../../src/render/formats/text.ts'
import { pageOf } from './page.ts'

test.each([
  ['paragraphs and breaks', '<h2>A  *b*</h2><p>c <b>d</b>\n e<br>f</p>', 'A *b*\n\nc d e\nf'],
  ['nested lists', '<ol><li>a<ul><li>b</li></ul></li><li>c</li></ol>', '1. a\n   - b\n2. c'],
  [
    'a table',
    '<table><tr><th>A</th><th>B</th></tr><tr><td></td><td><p>1</p><p>2</p></td></tr></table>',
    'A\tB\n\t1 2',
  ],
  ['code', '<pre>if a &lt; b:\n    go()</pre>', 'if a < b:\n    go()'],
  ['a power', '<p>10<sup>3</sup> on the 1<sup>st</sup></p>', '10^3 on the 1st'],
  ['a picture', '<p>See<img src="https://a.example/p" alt="a map"></p>', 'See [a map]'],
])('%s', (_, html, expected) => {
  expect(renderText(pageOf(html))).toBe(`${expected}\n`)
})
