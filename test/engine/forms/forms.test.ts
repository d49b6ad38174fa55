import { expect, test } from 'vitest'
import { segmentPage } from '../../../src/engine/adapt.ts'
import { cleanHtml } from '../../../src/engine/clean/clean.ts'
import { splitRegion } from '../../../src/engine/split/split.ts'
import { MAX_BLOCK_WEIGHT, weightOf } from '../../../src/model/block/budget.ts'
import { leavesOf } from '../../../src/model/snapshot/snapshot.ts'
import { renderBlock } from '../../../src/render/block.ts'
import { newsPage, PARAGRAPHS, URL } from '../markup.ts'

const inForm = (html) =>
  cleanHtml(`<form>${html}</form>`, { url: URL }).replace(/^<form [^>]*>|<\/form>$/g, '')
const FIELD = '<input type="text" name="q">'

test.each([
  ['<input type=button value=Find onclick="go()">', '<button>Find</button>'],
  ['<a href="javascript:document.f.submit()">Find</a>', '<button>Find</button>'],
  ['<button type=button>Clear</button><button type=button>Search</button>', '<button>Search</button>'],
  ['<button type=button>Clear</button>', ' <button>→</button>'],
  ['<input type=submit name=go value=Go hidden>', ' <input type="submit" name="go" value="Go">'],
  ['', ' <button>→</button>'],
])('a form with no button to press but %j gets one', (button, written) => {
  expect(inForm(`<input name=q>${button}`)).toBe(`<p>${FIELD}${written}</p>`)
})

test('a hidden check box is shown if its label works it, and a trap for robots is not', () => {
  expect(inForm('<label><input type=checkbox name=c hidden>Yes</label>')).toContain(
    '<input type="checkbox" name="c">',
  )
  expect(inForm('<input name=q><div aria-hidden=true><input name=trap tabindex=-1></div>')).toContain(
    '<input type="text" name="trap" hidden="">',
  )
})

test('a text area keeps its size and its first line break', () => {
  expect(inForm('<textarea name=t rows=25 cols=80>\n\n  x</textarea>')).toContain(
    '<textarea name="t" rows="25" cols="80">\n\n  x</textarea>',
  )
})

test('an article in a form around the whole page is split as usual, and the form stays whole beside it', () => {
  const story = (from) =>
    Array.from({ length: 80 }, (_, index) => `<p>${from + index}. ${PARAGRAPHS[index % 4]}</p>`).join('')
  const html = newsPage(
    `${story(0)}<p><input type=submit name=like></p>${story(80)}`,
    '<p><input name=mail></p>',
  ).replace(
    '<body>',
    `<body><form method=post><input type=hidden name=__VIEWSTATE value=${'v'.repeat(50_000)}><p><input name=q></p>`,
  )
  const blocks = segmentPage(html, { url: URL }).regions.map(splitRegion).flatMap(leavesOf)
  const main = blocks.filter(({ role }) => role === 'main')
  expect(main.length).toBeGreaterThan(2)
  expect(Math.max(...main.map(({ body }) => weightOf(body)))).toBeLessThanOrEqual(MAX_BLOCK_WEIGHT)
  const forms = blocks.filter(({ body }) => /<form |<input /.test(body))
  expect(forms.map(({ role, body }) => [role, body.match(/(?<= name=")\w+/g)])).toEqual([
    ['form', ['__VIEWSTATE', 'q', 'like', 'mail']],
  ])
})

test('of a pop-up that is hidden from screen readers, the form stays and nothing else', () => {
  const html =
    '<div class=modal aria-hidden=true><p>Close this window</p><div><form><label>Find <input name=q></label></form></div></div>'
  expect(cleanHtml(html, { url: URL })).toMatch(
    /^<form [^>]*><p><label>Find <input [^>]*><\/label>.*<\/form>$/,
  )
})

test('the form of a mislabelled page is sent in the charset of its bytes, so that its values go back unchanged', () => {
  const bytes = Buffer.from(`<p>${'渡轮票价'.repeat(9)}<form><input name=q></form>`)
  const html = segmentPage(bytes, { url: URL, contentType: 'text/html; charset=gbk' })
    .regions.map((region) => region.html)
    .join('')
  expect(html).toContain('渡轮票价')
  expect(html).toContain('accept-charset="utf-8"')
})

/** As the portal renders it. */
const getOnly = (html) =>
  renderBlock(cleanHtml(html, { url: URL }), {
    link: (href) => href,
    image: () => undefined,
    form: (action, { method, isSecret }) =>
      method === 'get' && !isSecret
        ? `/via${action.slice(action.lastIndexOf('/'))}`
        : { href: '/original', text: 'Go' },
  })

test("a button's own action is rewritten, and one that would post becomes a link", () => {
  expect(
    getOnly('<form action=/a><button formaction=/b>B</button><button formmethod=post>C</button></form>'),
  ).toBe(
    '<form action="/via/a" method="get" accept-charset="utf-8"><p><button formaction="/via/b">B</button><a href="/original">Go</a> </p></form>',
  )
})

test('a password outside its form still keeps that form from being sent as an address', () => {
  const html = getOnly('<p><input type=password name=p form=f></p><form id=f><input name=u></form>')
  expect(html).not.toMatch(/<input|<form/)
  expect(html).toContain('href="/original"')
})
