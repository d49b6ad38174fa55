import { describe, expect, test } from 'vitest'
import { PARAGRAPHS } from '../markup.ts'
import { read, sitePage } from '../reading.ts'

const HEADLINE = '<h1>Ferry keeps winter times</h1>'
const story = PARAGRAPHS.map((text) => `<p>${text}</p>`).join('')

describe('a manual', () => {
  const usage =
    '<p>Call <code>tide.open()</code> first, and keep what it gives for as long as the program runs.</p><pre>gauge = tide.open()</pre>'
  const manual = (part) =>
    read(sitePage(`<section id="top">${HEADLINE}${story}${story}${usage}${part}</section>`))

  test.each([
    [
      'terms with short descriptions',
      '<dl><dt id="cookie">Cookie.name</dt><dd><p>A string.</p></dd></dl>',
      'Cookie.name\nA string.',
    ],
    [
      'a box of links',
      '<div class="seealso"><p>See also</p><ul><li><a href="/a">Gauges</a><li><a href="/b">Alerts</a></ul></div>',
      'See also\nGauges\nAlerts',
    ],
    [
      'a section named Comments',
      '<section id="comments-in-files"><h2>Comments</h2><p>They start with a hash.</p></section>',
      'Comments\nThey start with a hash.',
    ],
    [
      'a list of links into the page',
      `<ul>${Array.from({ length: 14 }, (_, index) => `<li><a href="#f${index}">FLAG_${index}</a>`).join('')}</ul>${usage}`,
      'FLAG_12\nFLAG_13',
    ],
    ['a last listing', '<div class="example"><pre>close()</pre></div>', 'close()'],
    ['a paragraph said twice', `<h2>Again</h2>${usage}`, 'Again\nCall tide.open() first'],
  ])('keeps %s', (_, part, text) => {
    expect(manual(part).text).toContain(text)
  })

  test('leaves out its menus', () => {
    expect(manual('<nav><a href="/a">Previous</a> <a href="/b">Gauges</a></nav>').text).not.toContain(
      'Previous',
    )
  })

  test('keeps the anchors of its headline', () => {
    expect(manual('').main).toMatch(/^<p><a id="top"><\/a>/)
  })
})

describe('a story', () => {
  test('keeps the notes that it refers to', () => {
    const notes = '<footer><h2>Notes</h2><ol><li id="n1"><a href="/log">Log book</a>, 1902.</ol></footer>'
    const { text } = read(
      sitePage(`${HEADLINE}<div>${story}<p>${PARAGRAPHS[0]}!<a href="#n1">[1]</a></p></div>${notes}`),
    )
    expect(text).toContain('Notes\nLog book, 1902.')
  })

  test('starts with its standfirst, and not with its headline again', () => {
    const standfirst = 'No evening boat before the summer, says the company'
    const { text } = read(
      sitePage(
        `<header>${HEADLINE}<div class="story__dek">${standfirst}</div></header><div><h2>Ferry Keeps Winter Times</h2>${story}</div>`,
      ),
    )
    expect(text.trim().split('\n').slice(0, 2)).toEqual([standfirst, PARAGRAPHS[0]])
  })

  test('has no readings in its title', () => {
    const page = read(
      sitePage(`<h1><ruby>港<rp>(</rp><rt>みなと</rt><rp>)</rp></ruby>の船</h1>${story}`, {
        title: '港の船',
      }),
    )
    expect(page.head.title).toBe('港の船')
  })
})

test.each([
  [
    'before it',
    (name, text) =>
      `<div class="post"><div class="side"><b class="nickname">${name}</b></div><p>${text}</p></div>`,
  ],
  [
    'after it',
    (name, text) =>
      `<div class="post"><p>${text}</p><footer><a href="/users/${name}">${name}</a></footer></div>`,
  ],
])("a post keeps its writer's name, %s", (_, post) => {
  const names = ['skua', 'tern', 'puffin']
  const posts = names.map((name, index) => post(name, PARAGRAPHS[index]))
  const { text } = read(sitePage(HEADLINE + posts.join('')), 'https://example.com/forum/12')
  expect(text.match(/^(?:skua|tern|puffin)$/gm)).toEqual(names)
})

test.each([
  ['/ferry/', '<a rel="next" href="/council/">Next »</a>', undefined],
  ['/ferry/', '<link rel="next" href="/ferry-fares/">', undefined],
  ['/?p=12', '<link rel="next" href="/?p=13">', undefined],
  ['/posts/12', '<a rel="next" href="/posts/13">Next</a>', undefined],
  [
    '/ferry/',
    '<a rel="next" href="/council/">Next page</a> <a href="/ferry/2/">2</a> <a href="/ferry/3/">3</a>',
    '/ferry/2/',
  ],
  [
    '/ferry/2/',
    '<a rel="next" href="/council/">Next</a> <a href="/ferry/">1</a> <a href="/ferry/3/">3</a>',
    '/ferry/3/',
  ],
  ['/ferry/2/', '<link rel="next" href="/ferry/3/"><link rel="prev" href="/ferry/">', '/ferry/3/'],
  ['/news?after=a', '<a rel="next" href="/news?after=b">Older</a>', '/news?after=b'],
])('the page after %s, by %s, is %s', (path, links, next) => {
  const site = 'https://example.com'
  expect(read(sitePage(HEADLINE + story + links), site + path).head.next).toBe(next && site + next)
})
