import fc from 'fast-check'
import { PARAGRAPHS } from '../markup.ts'

const one = fc.constantFrom
const rarely = (...texts: string[]) => fc.oneof({ weight: 4, arbitrary: one('') }, one(...texts))
const join = (...parts: Array<fc.Arbitrary<string> | string>) =>
  fc
    .tuple(...parts.map((part) => (typeof part === 'string' ? one(part) : part)))
    .map((texts) => texts.join(''))
const several = (part: fc.Arbitrary<string>, maxLength: number) =>
  fc.array(part, { minLength: 1, maxLength, size: 'max' }).map((parts) => parts.join(''))

const text = one(
  '',
  'a',
  ' two  words ',
  '\n\n  indented\n',
  '&lt;b&gt;&amp;&quot;',
  '渡轮&nbsp;é',
  '7',
  'a&#13;b',
)
const common = join(
  one(' name=a', ' name=b', ' name="c[]"', ' name=action', ' name=_charset_', ''),
  rarely(' disabled', ' hidden', ' style="display:none"', ' required', ' readonly', ' class=out'),
  rarely(' form=f0', ' form=f1', ' form=none'),
)
const value = fc.oneof(one(''), join(' value="', text, '"'))
const dirname = rarely(' dirname=d', ' dirname=d dir=rtl', ' dirname=d dir=auto')
const type = one(
  ...'text hidden hidden password email number range color date file search unknown'.split(' '),
)
const overrides = join(
  rarely(' formaction="/other?x=1"', ' formaction=""'),
  rarely(' formmethod=POST', ' formmethod=get', ' formmethod=odd'),
  rarely(' formenctype=text/plain', ' formenctype=odd', ' formnovalidate'),
)
const option = join(
  rarely('<optgroup label=g>', '<optgroup disabled>'),
  '<option',
  value,
  rarely(' selected', ' disabled', ' selected disabled', ' label=shown'),
  '>',
  text,
)
const longOptions = Array.from(
  { length: 500 },
  (_, n) => `<option${n === 400 ? ' selected' : ''}>Pier ${n}`,
).join('')

const control = fc.oneof(
  { weight: 3, arbitrary: join('<input type=', type, common, value, dirname, '>') },
  {
    weight: 2,
    arbitrary: join('<input type=', one('checkbox', 'radio'), common, value, one('', ' checked'), '>'),
  },
  join('<textarea', common, dirname, '>', fc.oneof(text, one('long line\n'.repeat(1500))), '</textarea>'),
  join(
    '<select',
    common,
    rarely(' multiple', ' size=3'),
    '>',
    several(option, 4),
    rarely(longOptions),
    '</select>',
  ),
  join('<input type=', one('submit', 'image', 'button', 'reset'), common, value, overrides, '>'),
  join('<button', rarely(' type=button', ' type=odd'), common, value, overrides, '>Send</button>'),
)

const WRAPPERS = [
  ['<p>Label ', '</p>'],
  ['<label>Label ', '</label>'],
  ['<div hidden>', '</div>'],
  ['<div dir=rtl>', '</div>'],
  ['<div class=out>', '</div>'],
  ['<fieldset disabled><legend>Title</legend>', '</fieldset>'],
  ['<fieldset disabled><legend>', '</legend></fieldset>'],
  ['<table><tr><th>Label<td>', '</table>'],
  ['<nav><a href=/a>Home</a> <a href=/b>News</a> ', '</nav>'],
  ['<footer>© Island Post ', '</footer>'],
  ['<pre>', '</pre>'],
  ['<noscript>', '</noscript>'],
  ['<template>', '</template>'],
]
const prose = one(1, 1, 20).map((count) => `<p>${PARAGRAPHS.join('</p><p>')}</p>`.repeat(count))
const row = fc.oneof(
  { weight: 3, arbitrary: control },
  {
    weight: 5,
    arbitrary: fc
      .tuple(one(...WRAPPERS), several(control, 2))
      .map(([[start, end], html]) => start + html + end),
  },
  prose,
)

const start = (id: string) =>
  join(
    `<form id=${id}`,
    one('', ' action=""', ' action="send?x=1#top"', ' action="http://other.test/é"'),
    one('', ' method=post', ' method=POST', ' method=put'),
    rarely(' enctype=multipart/form-data', ' enctype=TEXT/plain'),
    rarely(' accept-charset=gbk', ' accept-charset="odd shift_jis"', ' novalidate'),
    '>',
  )
const rows = several(row, 6)
const inCells = (id: string) =>
  join(start(id), '<tr><td>', rows, '<td>', rows, '<tr><td>', rows, '</tr></form>')
const whole = (id: string) => join(start(id), rows, '</form>')

/** A page with two forms: side by side, opened between the rows of one table, or one inside the other. */
export const formPage = join(
  '<!doctype html><title>Forms</title>',
  rarely('<base href="/base/">'),
  '<h1>Forms</h1><div id=top>',
  fc.oneof(one(''), row),
  '</div><div id=rest>',
  fc.oneof(
    { weight: 3, arbitrary: join(whole('f0'), row, whole('f1')) },
    join('<table>', inCells('f0'), inCells('f1'), '</table>'),
    join('<div>', start('f0'), rows, '</div>', rows, '</form>'),
    join(start('f0'), rows, '<div></form>', whole('f1'), '</div>', rows),
  ),
  row,
  '</div>',
)
