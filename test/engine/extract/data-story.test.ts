import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { PARAGRAPHS, runs } from '../markup.ts'
import { read, sitePage } from '../reading.ts'

const title = 'Ferry keeps winter times'
const texts = [
  'The ferry will keep its winter times until May, because the second boat is still in the yard at Ørsund.',
  'Islanders had asked for an evening crossing, and the company says that it will think again in the summer.',
  'Season tickets stay valid, and anyone who no longer wants one may take it back to the harbour office.',
]
const html = texts.map((text) => `<p>${text}</p>`).join('')
const literal = (value) => JSON.stringify(value).replaceAll('<', '\\u003c')
const json = (value, type = 'json') => `<script type="application/${type}">${literal(value)}</script>`
const shell = (after, main = '') => read(sitePage(main, { after: `${after}<script src=/app.js></script>` }))
const flight = (rows) =>
  [rows.slice(0, 90), rows.slice(90)]
    .map((piece) => `<script>self.__next_f.push([1,${literal(piece)}])</script>`)
    .join('')

describe('a story that stands only in data', () => {
  test.each([
    ['JSON-LD', json({ '@graph': [{ headline: title, articleBody: texts.join('\n') }] }, 'ld+json')],
    [
      'a state among other stories',
      json({ more: [{ title: 'Other', body: html + html }], post: { title, content: { rendered: html } } }),
    ],
    ['an assignment', `<script>window.__STATE__ = ${literal({ post: { title, body: html } })};</script>`],
    ['a function', `<script>window.__NUXT__=(function(a){return {id:a,body:${literal(html)}}}(1))</script>`],
    [
      'JSON in a string',
      `<script>window.__DATA__=JSON.parse(${literal(JSON.stringify({ title, body: html }))})</script>`,
    ],
    ['a flat list of values', json([{ title: 1, body: 2 }, title, html])],
    [
      'portable text',
      json({
        title,
        body: texts.map((text) => ({ _type: 'block', style: 'normal', children: [{ _type: 'span', text }] })),
      }),
    ],
    [
      "an editor's blocks",
      json({ title, blocks: texts.map((text) => ({ type: 'paragraph', data: { text } })) }),
    ],
    [
      'a text row of server components',
      flight(`1:I[2,[]]\n2:T${Buffer.byteLength(html).toString(16)},${html}3:null\n`),
    ],
    [
      'their elements',
      flight(
        `4:${JSON.stringify(['$', 'article', null, { children: texts.map((children) => ['$', 'p', null, { children }]) }])}\n`,
      ),
    ],
  ])('%s', (_, data) => {
    const page = shell(data)
    expect(page.main).toBe(html)
    expect(page.notice).toBeUndefined()
  })

  test('a teaser is not shown twice', () => {
    expect(shell(json({ title, body: html }), `<h1>${title}</h1><p>${texts[0]}</p>`).main).toBe(html)
  })

  test('it is cleaned like any markup', () => {
    expect(shell(json({ title, body: `${html}<script>x()</script><p onclick="x()">End</p>` })).main).toBe(
      `${html}<p>End</p>`,
    )
  })

  test.each([
    [
      'a page that shows its story',
      json({ title, body: html }),
      PARAGRAPHS.map((text) => `<p>${text}</p>`)
        .join('')
        .repeat(3),
    ],
    [
      'a story for subscribers',
      json({ headline: title, isAccessibleForFree: 'False', articleBody: html }, 'ld+json'),
      '',
    ],
    ["another page's story", json({ title: 'Terms of use', body: html }), ''],
  ])('is not taken from %s', (_, data, main) => {
    expect(shell(data, main).main).not.toContain('Season tickets stay')
  })

  test('any data is safe to read', () => {
    const key = fc.constantFrom('body', 'children', 'text', 'type', 'data', 'title', 'toString', 'href')
    const { tree } = fc.letrec((tie) => ({
      tree: fc.oneof(
        { maxDepth: 4 },
        fc.constantFrom(null, 1, '$', 'p', 'link', title, html),
        fc.array(tie('tree'), { maxLength: 4 }),
        fc.dictionary(key, tie('tree'), { maxKeys: 3 }),
      ),
    }))
    const property = fc.property(tree, (body) => {
      expect(
        shell(json({ title, body }) + flight(`1:${JSON.stringify(['$', 'main', null, body])}\n`)).main,
      ).not.toBe('')
    })
    fc.assert(property, runs(300))
  })
})

describe('a menu and a footer around a place for a script', () => {
  test.each(['', '<div id="root"><p>Loading…</p></div>', `<h1>${title}</h1><div class="spinner"></div>`])(
    '%j is a notice',
    (main) => {
      const page = shell('', main)
      expect(page.notice).toBe('needs-script')
      expect(page.main).not.toContain('Tides')
    },
  )

  test.each([
    '<p>Closed today.</p>',
    '<header><p>Closed today.</p></header><div class="hero"></div>',
    '<h1>No such page</h1>',
    '<img src="/map.png" alt="Map">',
    '<ul><li><a href="/a">Skua</a><li><a href="/b">Tern</a></ul>',
  ])('%j is not', (main) => {
    expect(shell('', main).notice).toBeUndefined()
  })
})
