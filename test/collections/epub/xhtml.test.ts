import fc from 'fast-check'
import { expect, test } from 'vitest'
import { XhtmlWriter } from '../../../src/collections/epub/xhtml.ts'
import { parseBlock } from '../../../src/model/block/block-tree.ts'
import { anyBlock } from './any-block.ts'

const write = (block) =>
  new XhtmlWriter({ link: (href) => href, picture: () => undefined, anchor: () => undefined }).write(
    parseBlock(block),
  )

test.each([
  ['<b><p>a</p></b><br>', '<b><span class="block">a</span></b><br/>'],
  ['<ul>a<ul><li>b</li></ul></ul><li>c</li>', '<ul><li>a</li><li><ul><li>b</li></ul></li></ul><div>c</div>'],
  ['<dl><dd>a</dd><dt><h2>b</h2></dt></dl>', '<dl><dt></dt><dd>a</dd><dt><div>b</div></dt><dd></dd></dl>'],
  ['<form><label>Name<input name="n"></label></form>', '<div><span>Name</span></div>'],
  ['<ruby>港<rp>(</rp><rt>gǎng</rt><rp>)</rp></ruby>', '<ruby><span>港</span><rt>gǎng</rt></ruby>'],
  ['<p lang="en_GB" dir="up">&lt;&amp;</p>', '<p lang="en-GB" xml:lang="en-GB">&lt;&amp;</p>'],
])('%s is mended', (block, xhtml) => {
  expect(write(block)).toBe(xhtml)
})

test('no word of any block is lost or moved', () => {
  const wordsOf = (text) => text.match(/ w\d+ /g)
  fc.assert(
    fc.property(anyBlock, (block) => void expect(wordsOf(write(block))).toEqual(wordsOf(block))),
    { seed: 1, numRuns: 1000 },
  )
})
