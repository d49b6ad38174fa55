import fc from 'fast-check'
import { parseHTML } from 'linkedom'
import { micromark } from 'micromark'
import { gfm, gfmHtml } from 'micromark-extension-gfm'
import { math } from 'micromark-extension-math'
import { describe, expect, test } from 'vitest'
import { escapeText, escapeValue } from '../../../src/model/block/allow-list.ts'
import { renderMarkdown } from '../../../src/render/formats/markdown.ts'
import { pageOf, URL } from './page.ts'

const markdown = (html, options?) => renderMarkdown(pageOf(html, options)).trimEnd()

/** As an independent parser reads it, with raw HTML allowed. It leaves maths out. */
function readBack(text, extensions = [gfm(), math()]) {
  const html = micromark(text, { allowDangerousHtml: true, extensions, htmlExtensions: [gfmHtml()] })
  return parseHTML(`<html><body>${html}</body></html>`).document.body
}

test('the title, author and date lead the page', () => {
  const head = { title: 'C# *tips* #', author: 'A. Writer', date: '2024-03-05T10:00:00Z' }
  expect(markdown('<p>Text</p>', head)).toBe('# C# \\*tips\\* \\#\n\nA. Writer, 2024-03-05\n\nText')
})

test('other regions follow the main ones under their labels, and only when asked for', () => {
  const others = [
    { role: 'navigation', label: 'Menu', html: '<p>Home</p>' },
    { role: 'list', label: 'Most read', html: '<h3>Most read</h3><p>One</p>' },
  ]
  expect(markdown('<p>Text</p>', { others })).toBe('Text')
  expect(markdown('<p>Text</p>', { others, all: true })).toBe(
    'Text\n\n***\n\n## Menu\n\nHome\n\n***\n\n### Most read\n\nOne',
  )
})

test.each([
  ['styles', '<p>a<b> bold </b><i>and</i> <del>gone</del></p>', 'a **bold** *and* ~~gone~~'],
  ['styles that touch', '<p><b>one</b><b>two</b></p>', '**onetwo**'],
  ['bold that asterisks cannot mark', '<p><b>注意：</b>小心</p>', '<strong>注意：</strong>小心'],
  ['raised and lowered text', '<p>H<sub>2</sub>O, m<sup>2</sup></p>', 'H<sub>2</sub>O, m<sup>2</sup>'],
  ['line breaks', '<p><br>a <br> b<br></p>', 'a\\\nb'],
  ['an empty line made of breaks', '<p>a<br> <br>b</p>', 'a\n\nb'],
  ['plain prose', '<p>snake_case, R&amp;D, 1.5 - 2 &gt; 1 (yes!)</p>', 'snake_case, R&D, 1.5 - 2 > 1 (yes!)'],
  [
    'a link',
    '<p>Look!<a href="https://a.example/x_(y)">here</a></p>',
    'Look\\![here](https://a.example/x_\\(y\\))',
  ],
  [
    'a link around blocks',
    '<a href="https://a.example/"><h2>T</h2><p>S</p></a>',
    '## [T](https://a.example/)\n\n[S](https://a.example/)',
  ],
  [
    'a figure',
    '<figure><img src="https://a.example/p.png" alt="A [b]"><figcaption>Fig. 1</figcaption></figure>',
    '![A \\[b\\]](https://a.example/p.png)\n\n*Fig. 1*',
  ],
  [
    'nested lists',
    '<ol start="9"><li>a<ul><li>b<ul><li>c</li></ul></li></ul></li><li>d</li></ol>',
    '9. a\n   - b\n     - c\n10. d',
  ],
  ['a sub-list beside its item', '<ul><li>a</li><ul><li>b</li></ul></ul>', '- a\n  - b'],
  ['a list in two parts', '<ul><li>a</li></ul><ul><li>b</li></ul>', '- a\n- b'],
  ['two numbered lists', '<ol><li>a</li></ol><ol><li>b</li></ol>', '1. a\n\n1) b'],
  ['code in an item', '<ul><li>Run<pre>a\n\n  b</pre></li></ul>', '- Run\n\n  ```\n  a\n\n    b\n  ```'],
  ['nested quotations', '<blockquote><p>a</p><blockquote>b</blockquote></blockquote>', '> a\n>\n> > b'],
  [
    'code with its language',
    '<pre><code class="language-c++">a &lt; *b;\n```</code></pre>',
    '````c++\na < *b;\n```\n````',
  ],
  ['a code span', '<p>Type <code>`a` *b*</code>.</p>', 'Type `` `a` *b* ``.'],
  [
    'code that could end a link definition',
    '<a href="https://a.example/"><code>]:</code></a>',
    '[<code>\\]:</code>](https://a.example/)',
  ],
  [
    'a link that shows its address',
    '<a href="https://a.example/a_b">https://a.example/a_b</a>',
    '<https://a.example/a_b>',
  ],
  ['definitions', '<dl><dt>Term</dt><dd>Meaning</dd></dl>', '**Term**\n\nMeaning'],
  [
    'a form',
    '<form action="https://a.example/"><label>Find</label><select><option>All</option></select></form>',
    'Find',
  ],
  [
    'inline maths',
    '<p>So <math><msup><mi>x</mi><mn>2</mn></msup></math> costs $5</p>',
    'So $x^{2}$ costs \\$5',
  ],
  ['displayed maths', '<p>So<math display="block"><mi>π</mi></math></p>', 'So\n\n$$\n\\pi\n$$'],
  ['TeX from the page', '<p><code class="language-math">a_1 \\le b</code></p>', '$a_1 \\le b$'],
])('%s', (_, html, expected) => {
  expect(markdown(html)).toBe(expected)
})

describe('tables', () => {
  const row = (...cells) =>
    `<tr>${cells.map((cell) => (cell.startsWith('<t') ? cell : `<td>${cell}</td>`)).join('')}</tr>`

  test('spanned cells keep the others in their columns', () => {
    const head = row('<th>A</th>', '<th colspan="2">B</th>')
    const body = row('<td rowspan="2">1</td>', '2', '3') + row('4', '5')
    expect(markdown(`<table><caption>Sizes</caption><tbody>${head}${body}</tbody></table>`)).toBe(
      '*Sizes*\n\n| A | B |  |\n| --- | --- | --- |\n| 1 | 2 | 3 |\n|  | 4 | 5 |',
    )
  })

  test('data is not made a header, and blocks and bars stay inside their cell', () => {
    expect(markdown(`<table>${row('<p>a|b</p><ul><li>c</li></ul>', '<code>x || y</code>')}</table>`)).toBe(
      '|  |  |\n| --- | --- |\n| a\\|b<br>• c | `x \\|\\| y` |',
    )
  })

  test('huge spans do not make a huge table', () => {
    const html = `<table>${row('<td colspan="1000" rowspan="65000">a</td>').repeat(1000)}</table>`
    expect(markdown(html).length).toBeLessThan(10 * html.length)
  })
})

describe('footnotes', () => {
  const mark = (id, text) => `<sup id="ref-${id}"><a href="${URL}#${id}">${text}</a></sup>`

  test('marks and notes become footnotes, without their links back', () => {
    const html = `<p>One${mark('b', '[7]')}, two${mark('a', '[n 2]')}, again${mark('b', '[7]')}</p>
      <ol><li id="a"><p>First <a href="${URL}#ref-a">↩</a></p><p>More</p></li><li id="b"><a href="${URL}#ref-b">^</a> Second</li></ol>`
    expect(markdown(html)).toBe('One[^1], two[^2], again[^1]\n\n[^1]: Second\n\n[^2]: First\n\n    More')
  })

  test('a note is found by an anchor that begins it, also outside the main content', () => {
    const others = [
      {
        role: 'footer',
        label: 'Notes',
        html: `<p><a id="n" href="${URL}#r">[1]</a> The note</p><p>Other</p>`,
      },
    ]
    expect(markdown(`<p>Text<a id="r" href="${URL}#n">[1]</a></p>`, { others })).toBe(
      'Text[^1]\n\n[^1]: The note',
    )
  })

  test('a link to a section stays a link', () => {
    expect(markdown(`<p>See${mark('s', '2')}</p><div id="s"><h2>Part</h2></div>`)).toBe(
      `See<sup>[2](${URL}#s)</sup>\n\n## Part`,
    )
  })
})

describe('whatever the text', () => {
  const signs = [
    ...'\\`*_[]()<>!#|~$&^:=+-. \n"a1中。€😀',
    '&amp;',
    '<b>',
    '1. ',
    '---',
    '[^1]',
    '[x] ',
    '    ',
    '](',
  ]
  const text = fc.array(fc.constantFrom(...signs), { maxLength: 5 }).map((parts) => parts.join(''))
  const element = (tags, content) =>
    fc.tuple(fc.constantFrom(...tags), content).map(([tag, html]) => `<${tag}>${html}</${tag}>`)
  const some = (part) => fc.array(part, { minLength: 1, maxLength: 3 }).map((parts) => parts.join(''))
  const { block } = fc.letrec((tie) => ({
    inline: some(
      fc.oneof(
        { maxDepth: 3 },
        text.map(escapeText),
        text.map(escapeText),
        fc.constant('<br>'),
        element(['code'], text.map(escapeText)),
        text.map((alt) => `<img src="https://a.example/p" alt="${escapeValue(alt)}">`),
        element(['b', 'i', 'del', 'sup'], tie('inline')),
        tie('inline').map((html) => `<a href="https://a.example/(">${html}</a>`),
      ),
    ),
    block: some(
      fc.oneof(
        { maxDepth: 2 },
        element(['p', 'h2'], tie('inline')),
        element(['pre'], text.map(escapeText)),
        element(['table'], some(element(['tr'], some(element(['td', 'th'], tie('inline')))))),
        element(['ul', 'ol'], some(element(['li'], tie('block')))),
        element(['blockquote'], tie('block')),
      ),
    ),
  }))
  const letters = (node) => node.textContent.replace(/\s/g, '')

  test('it reads back as the same text, in the same styles', () => {
    const within = (body, selector) =>
      [...body.querySelectorAll(selector)]
        .filter((node) => !node.parentNode.closest(selector))
        .map(letters)
        .join('')
    fc.assert(
      fc.property(block, (html) => {
        const source = parseHTML(`<html><body>${html}</body></html>`).document.body
        const result = readBack(markdown(html))
        expect(letters(result)).toBe(letters(source))
        for (const selector of [
          'a',
          'i,em',
          'del',
          'b,strong,h2,th',
          'code,pre',
          'li',
          'blockquote',
          'td,th',
        ]) {
          expect(within(result, selector), selector).toBe(within(source, selector))
        }
        expect(result.querySelectorAll('img').length).toBe(source.querySelectorAll('img').length)
      }),
      { seed: 1, numRuns: 600 },
    )
  })

  test('maths gives no tag or link to a viewer that does not know maths', () => {
    const tex = '$ <img src=x> \\<b> [a](javascript:b) `'
    for (const html of [
      `<p><code class="language-math">${escapeText(tex)}</code></p>`,
      `<pre><code class="language-math">${escapeText(tex)}</code></pre>`,
      `<p><math><mtext>${escapeText(tex)}</mtext></math></p>`,
    ]) {
      expect(readBack(markdown(html), [gfm()]).querySelectorAll('a,img,b,code').length).toBe(0)
    }
  })
})

test('lists nested 500 deep keep their text, and stop indenting', () => {
  const output = markdown('<ul><li>word'.repeat(250) + '</li></ul>'.repeat(250))
  expect(output.match(/word/g)).toHaveLength(250)
  expect(Math.max(...output.split('\n').map((line) => line.length))).toBeLessThan(50)
})
