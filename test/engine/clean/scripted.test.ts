import { describe, expect, test } from 'vitest'
import { cleanHtml } from '../../../src/engine/clean/clean.ts'
import { URL } from '../markup.ts'
import { read, sitePage } from '../reading.ts'

const clean = (html) => cleanHtml(html, { url: URL })
const cases = (rows) => test.each(rows)('%s', (_, input, output) => expect(clean(input)).toBe(output))
const LONG = 'The last boat leaves the quay at half past six.'

describe('hidden text', () =>
  cases([
    [
      'a panel that a button names',
      '<button aria-expanded=false aria-controls=a>Dogs?</button><div id=a hidden>Yes.</div>',
      '<p>Dogs?</p><p>Yes.</p>',
    ],
    [
      'a panel that a link opens',
      '<a data-bs-target="#a">Dogs?</a><div id=a style="display:none">Yes.</div>',
      '<p>Dogs?</p><p>Yes.</p>',
    ],
    [
      'a panel after a closed heading',
      '<h3><button aria-expanded=false>Dogs?</button></h3><div hidden>Yes.</div><div hidden>Copied</div>',
      '<h3>Dogs?</h3><p>Yes.</p>',
    ],
    [
      'not a menu',
      '<nav><button aria-expanded=false aria-controls=a>All</button><div id=a hidden>Tides</div></nav>',
      '',
    ],
    [
      'not a pop-up',
      '<button aria-haspopup=dialog aria-controls=a>Help</button><div id=a hidden>Call us</div>',
      '',
    ],
    ['a passage hidden only from screen readers', `<div aria-hidden=true>${LONG}</div>`, `<p>${LONG}</p>`],
    ['not if it is a copy', `<div aria-hidden=true>${LONG}</div><p>${LONG}</p>`, `<p>${LONG}</p>`],
  ]))

describe('tabs', () => {
  const named = '<p><b>Bus</b></p><p>Route 4</p><p><b>Car</b></p><p>North road</p>'
  cases([
    [
      'by order',
      '<ul role=tablist><li role=tab>Bus<li role=tab>Car</ul><div><div role=tabpanel>Route 4</div><div role=tabpanel hidden>North road</div></div>',
      named,
    ],
    [
      'by links',
      '<ul class="nav nav-tabs"><li><a href=#b>Bus</a><li><a href=#c>Car</a></ul><div><div id=b>Route 4</div><div id=c hidden>North road</div></div>',
      named
        .replace('Bus', '<a id="b"></a>Bus')
        .replace('Car', '<a id="c"></a>Car')
        .replace(/<b>(<a id="."><\/a>)/g, '$1<b>'),
    ],
    [
      'by labels',
      '<div class=tabbed-labels><label>Bus</label><label>Car</label></div><div class=tabbed-content><div class=tabbed-block>Route 4</div><div class=tabbed-block>North road</div></div>',
      named,
    ],
    [
      'a row with no panels stays',
      '<ul class=tabs><li>Bus<li>Car</ul><p>Route 4',
      '<ul><li>Bus</li><li>Car</li></ul><p>Route 4</p>',
    ],
  ])
})

describe('buttons', () =>
  cases([
    [
      'in a sentence',
      '<p>At <span><button>slack water</button></span>, we sail.',
      '<p>At slack water, we sail.</p>',
    ],
    ['at its start', '<p><button>Neap tides</button> are weak.', '<p>Neap tides are weak.</p>'],
    ['not after it', '<p>We sail. <button>Copy</button>', '<p>We sail.</p>'],
  ]))

describe('line numbers', () => {
  const code = '<pre>a = 1\n  b = 2</pre>'
  cases([
    ['in spans', '<pre><span class=ln>9</span>a = 1\n<span class=ln>10</span>  b = 2</pre>', code],
    [
      'that cannot be selected',
      '<pre><span style="user-select:none">9</span>a = 1\n<span style="user-select:none">10</span>  b = 2</pre>',
      code,
    ],
    [
      'in a cell',
      '<table><tr><td class="rouge-gutter gl"><pre>1\n2</pre><td><pre>a = 1\n  b = 2</pre></table>',
      code,
    ],
    ['in a cell with no name', '<table><tr><td><pre>7\n8</pre><td><pre>a = 1\n  b = 2</pre></table>', code],
    [
      'a row for each line',
      '<table><tr><td class=blob-num><td class=blob-code>a = 1</td><tr><td class=blob-num><td class=blob-code>  b = 2</td></table>',
      code,
    ],
    [
      'a box for each line',
      '<table><tr><td class=gutter><div>1</div><div>2</div><td class=code><div>a = 1</div><div>  b = 2</div></table>',
      code,
    ],
    [
      'numbers in the code stay',
      '<pre>a = <span class=number>1</span>\n  b = <span class=mi>2</span></pre>',
      code,
    ],
  ])
})

describe('breaks and spaces', () => {
  cases([
    [
      'pre-line',
      '<div style="white-space:pre-line"><span>a\nb\n\nc</span></div><p>d\ne',
      '<p>a<br>b</p><p>c</p><p>d e</p>',
    ],
    ['a utility class', '<p class="mt-2 whitespace-pre-wrap">a\nb', '<p>a<br>b</p>'],
    [
      'custom paragraphs',
      `<x-text>${LONG}</x-text><x-text>Be early.</x-text>`,
      `<p>${LONG}</p><p>Be early.</p>`,
    ],
    ['a custom element in a sentence', `<div>Note: <x-text>${LONG}</x-text></div>`, `<p>Note: ${LONG}</p>`],
    [
      'a dotted name',
      '<dl><dt><span class=a>tide.</span><span class=b>Table</span></dl>',
      '<dl><dt>tide.Table</dt></dl>',
    ],
    ['a mark in brackets', '<p><span class=a>[</span>12<span class=a>]</span>', '<p>[12]</p>'],
  ])
  test("a class that the page's own style sheet defines", () => {
    const head = '<style>@media screen{h1{margin:0}.other,div.verse{color:red;white-space:pre-wrap}}</style>'
    expect(read(sitePage(`<div class="big verse">${LONG}\nBe early.</div>`, { head })).main).toContain(
      'six.<br>Be',
    )
  })
})

describe('stand-ins', () =>
  cases([
    [
      'a custom player',
      '<lite-vimeo videoid=364402896></lite-vimeo>',
      '<p><a href="https://vimeo.com/364402896">▶ vimeo.com</a></p>',
    ],
    [
      'an empty box for one',
      '<div class=youtube-player data-id=abcDEF12345 title=Launch></div>',
      '<p><a href="https://www.youtube.com/watch?v=abcDEF12345">▶ Launch</a></p>',
    ],
    [
      'a chart',
      '<svg><title>Trips</title><text y=1>May</text><text y=1>40</text><text y=2>June</text><text y=2>52</text></svg>',
      '<figure><p>Trips<br>May · 40<br>June · 52</p></figure>',
    ],
    ['not an icon', '<p>a<svg><title>Close</title><path/></svg>', '<p>a</p>'],
    [
      'an encoded address',
      '<a href="/cdn-cgi/l/email-protection#016041632f6e"><span data-cfemail=016041632f6e>[email protected]</span></a>',
      '<p><a href="mailto:a@b.o">a@b.o</a></p>',
    ],
  ]))

describe('manuals', () =>
  cases([
    [
      'a warning shows where it ends',
      '<div class="admonition warning"><p class=admonition-title>Warning<p>Mind the gap.</div><p>Next',
      '<blockquote><p><b>Warning</b></p><p>Mind the gap.</p></blockquote><p>Next</p>',
    ],
    ['an empty span is an anchor', '<span id=fares></span><p>Fares', '<p><a id="fares"></a>Fares</p>'],
    [
      'so is a wrapper of a heading',
      '<div id=fares><div><h2>Fares</h2></div></div>',
      '<h2><a id="fares"></a>Fares</h2>',
    ],
  ]))
