import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { adaptPage } from '../../src/engine/adapt.ts'
import { parsePage } from '../../src/engine/parse/parse.ts'
import { contentSchema, fieldsSchema, listSchema } from '../../src/rules/schema.ts'
import { sourcePageOf } from '../../src/rules/source-page.ts'
import { takeContent, takeFields, takeList } from '../../src/rules/take.ts'

const url = 'http://www.example.com/news/'
const read = (html) => sourcePageOf(parsePage(html, { url, keepsSource: true }))
function content(html, rule) {
  const taken = takeContent(read(html), contentSchema.parse(rule))
  return 'missing' in taken ? taken : { parts: taken.parts }
}
const list = (html, rule) => takeList(read(html), listSchema.parse(rule))

describe('the tree that rules share with the engine', () => {
  test('is the same object, and gives the engine the same page as one without locations', () => {
    const html = '<title>T</title><b>One<p>Two</b> three<table><form><tr><td><input name=q></table>'
    const parsed = parsePage(html, { url, keepsSource: true })
    expect(sourcePageOf(parsed).root).toBe(parsed.root)
    expect(adaptPage(parsed, { url })).toEqual(adaptPage(html, { url }))
  })

  test.each([
    ['a NUL before it', '\0\0<p>One</p>', 'p', '<p>One</p>'],
    ['an unclosed title', '<title>One', 'title', '<title>One'],
    ['a body without its start tag', 'One</body>Two', 'body', 'One</body>Two'],
    ['content after the end tag', '<form><div></form>One</div>Two', 'form', '<form><div></form>One</div>'],
    ['a template beside it', '<template><p>No</p></template><p>One</p>', 'p', '<p>One</p>'],
    [
      'a streamed part',
      '<main><template id="P:1"></template></main>Menu<div hidden id="S:1"><p>One</p></div>',
      'main p',
      '<p>One</p>',
    ],
  ])('an element is cut in the right place with %s', (_, html, select, part) => {
    expect(content(html, { select })).toEqual({ parts: [part] })
  })

  test('markers see XHTML and plain text as they were written', () => {
    const rule = contentSchema.parse({ before: '<a id="s"/>', after: '<script/>' })
    for (const contentType of ['application/xhtml+xml', 'text/plain']) {
      const page = sourcePageOf(
        parsePage('<a id="s"/>One<script/><p>Two</p>', { url, contentType, keepsSource: true }),
      )
      expect(takeContent(page, rule).parts.join()).toMatch(/One$/)
    }
  })
})

describe('content blocks', () => {
  test('a selector takes every match, on the repaired page', () => {
    const html = '<div class=s><p>One<p>Two</div><p>Not this'
    expect(content(html, { select: 'body > .s p' })).toEqual({ parts: ['<p>One', '<p>Two'] })
  })

  test('a selected cell comes without its table, and a selected row with it', () => {
    const html = '<table id=t><tr id=r><td id=c>Text<td>Side</table>'
    expect(content(html, { select: '#c' })).toEqual({ parts: ['Text'] })
    expect(content(html, { select: '#r' }).parts[0]).toBe('<table id=t><tbody><tr id=r><td id=c>Text<td>Side')
  })

  test('markers tolerate other line ends, runs of white space, and gaps between tags', () => {
    const html = '<div   id="story">\r\n\t<h1>Title</h1>Text<!--  story\r\nends --></div>'
    const rule = { before: '<div id="story"><h1>\n', after: '<!-- story ends -->' }
    expect(content(html, rule)).toEqual({ parts: ['<h1>Title</h1>Text'] })
  })

  test('what lies between markers keeps the table that it began in', () => {
    const html = '<table border=1><tr><td>Head <!--a-->One</td></tr><tr><td>Two<!--b--></td></tr></table>'
    expect(content(html, { before: '<!--a-->', after: '<!--b-->' })).toEqual({
      parts: ['<table border=1><tbody><tr><td>One</td></tr><tr><td>Two'],
    })
  })

  test('a form between table rows brings its fields', () => {
    const html = '<table><form action=in><tr><td><input name=a></td></tr></form><tr><td>Other</table>'
    const [part] = content(html, { select: 'form' }).parts
    expect(part).toBe('<table><form action=in><tr><td><input name=a></td></tr></form>')
  })

  test('replacements run in order, literal ones literally, and unwanted elements go', () => {
    const rule = {
      select: 'div',
      replace: [{ find: '[advert]', with: '$1' }, { pattern: '(\\d+)元', with: '¥$1' }, { find: '<hr>' }],
      remove: '.share, script',
    }
    const html = '<div>[advert] 25元<hr><p class=share>Share <b>it</b></p>end</div>'
    expect(content(html, rule)).toEqual({ parts: ['<div>$1 ¥25end</div>'] })
  })

  test('the marker or selector that failed is named', () => {
    const html = '<i>b</i><b>a</b>'
    expect(content(html, { before: '<u>', after: '</b>' }).missing).toMatch(/"before" marker.*<u>/)
    expect(content(html, { before: '<b>', after: '</i>' }).missing).toMatch(/"after" marker.*<\/i>/)
    expect(content(html, { select: '#story' }).missing).toMatch(/"select".*#story/)
  })

  test('any text is found between markers whose white space was changed', () => {
    const word = fc.stringMatching(/^[a-z$.*()[\]\\?+|^{}]{1,6}$/)
    const gap = fc.stringMatching(/^[ \t\r\n]{1,4}$/)
    const property = fc.property(fc.array(word, { minLength: 1 }), gap, gap, (words, written, served) => {
      const html = `<p>${words.join(served)}:内容;`
      expect(content(html, { before: `${words.join(written)}:`, after: ';' })).toEqual({ parts: ['内容'] })
    })
    fc.assert(property, { seed: 1, numRuns: 200 })
  })
})

describe('list blocks', () => {
  const html = `<base href="/n/"><ul class=h>
    <li><a href="1.html"><img src="1.jpg"></a><a href="1.html">One &amp; <b>more</b></a><span class="time">09:00</span>
    <li><a href="javascript:alert(1)">Two</a>
    <li class=rule>
    <li><a href="3?a=1&copy=2">Three</a><span  class="time">11:00</span></ul>`

  test('fields are read in each item, and one that is lacking does not take the next item’s', () => {
    const fields = {
      title: 'a',
      link: { select: 'a', attribute: 'href' },
      image: 'img',
      time: { before: '<span class="time">', after: '</span>' },
    }
    expect(list(html, { select: 'ul.h', item: 'li', fields }).items).toEqual([
      {
        title: 'One & more',
        link: 'http://www.example.com/n/1.html',
        image: 'http://www.example.com/n/1.jpg',
        time: '09:00',
      },
      { title: 'Two' },
      { title: 'Three', link: 'http://www.example.com/n/3?a=1&copy=2', time: '11:00' },
    ])
  })

  const rows = `<table><tr><th>When<th>What</tr><!-- list -->
    <tr><td class=t>Mon</td><td><a href="a?x=1&copy=2">A</a></td><td class=r>new</td></tr>
    <tr><td class=t>Tue</td><td><a href="b">B</a></td></tr>
    <tr><td class=t>Wed</td><td><a href="c">C</a></td><td class=r>hot</td></tr><!-- end --></table>`
  const markers = { before: '<!-- list -->', after: '<!-- end -->' }
  const items = [
    { title: 'A', link: `${url}a?x=1&copy=2`, time: 'Mon', remark1: 'new' },
    { title: 'B', link: `${url}b`, time: 'Tue' },
    { title: 'C', link: `${url}c`, time: 'Wed', remark1: 'hot' },
  ]

  test('bare table rows between markers are items', () => {
    const fields = { title: 'a', link: 'a', time: '> td:first-child', remark1: '.r' }
    expect(list(rows, { ...markers, item: 'tr', fields })).toEqual({ items })
  })

  test.each([markers, { select: 'table' }])(
    'without "item", the first field in the source starts each',
    (pick) => {
      const fields = {
        title: 'a',
        link: { before: 'href="', after: '"' },
        remark1: '.r',
        time: { before: '<td class=t>', after: '</td>' },
      }
      expect(list(rows, { ...pick, fields })).toEqual({ items })
    },
  )

  test('an item can be its own field, and a replacement can mend a scripted link', () => {
    const link = { replace: [{ pattern: '^javascript:show\\((\\d+)\\)', with: 'show.asp?id=$1' }] }
    expect(
      list('<a href="javascript:show(7)">Seven</a>', { item: 'a', fields: { title: 'a', link } }),
    ).toEqual({
      items: [{ title: 'Seven', link: `${url}show.asp?id=7` }],
    })
  })

  test('keepLinks: false drops the links', () => {
    const rule = { item: 'td > a', keepLinks: false, fields: { title: {}, link: {} } }
    expect(list(rows, rule).items).toEqual([{ title: 'A' }, { title: 'B' }, { title: 'C' }])
  })

  test('a list with no items says why', () => {
    expect(list(html, { item: 'tr', fields: { title: 'a' } }).missing).toMatch(/"item".*tr/)
    expect(list(html, { item: 'li', fields: { title: 'h2' } }).missing).toMatch(/no field/)
  })
})

test('fields can be read from a whole page', () => {
  const fields = fieldsSchema.parse({ title: 'h1', price: { before: '"price":', after: ',' }, size: '.size' })
  const page = read('<h1>Phone<br>X</h1><script>item = {"price": 12.5, "n": 1}</script>')
  expect(takeFields(page, fields)).toEqual({ title: 'Phone X', price: '12.5' })
})

test('a page of 100,000 nested elements is refused', () => {
  expect(() => read('<div>'.repeat(100_000))).toThrow(/512 levels/)
})

test('a selector that would never end is stopped', () => {
  const select = `:scope u ${'div '.repeat(8)}i`
  expect(() => content(`${'<div>'.repeat(200)}<i>`, { select })).toThrow(/takes too long/)
})
