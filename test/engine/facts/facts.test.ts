import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { dayIn } from '../../../src/engine/facts/days.ts'
import { PARAGRAPHS } from '../markup.ts'
import { read, sitePage } from '../reading.ts'

const TITLE = 'Ferry keeps winter times'
const STORY = PARAGRAPHS.map((text) => `<p>${text}</p>`).join('')
const meta = (name, content) => `<meta name="${name}" content="${content}">`
const article = ({ heading = `<h1>${TITLE}</h1>`, opening = '', closing = '', head = '', url = undefined }) =>
  read(sitePage(`<article>${heading}${opening}${STORY}${closing}</article>`, { head }), url)

describe('the title', () => {
  test.each([
    [`<span class="kicker">Island travel</span> <span>${TITLE}</span>`, 'Island travel'],
    [`<span>Travel<span>:</span></span> ${TITLE}`, 'Travel'],
    [`${TITLE} <small>Two sailings a day</small>`, 'Two sailings a day'],
  ])('is parted from what else is in its heading, which opens the text: %s', (inner, aside) => {
    const page = article({ heading: `<h1>${inner}</h1>` })
    expect(page.head.title).toBe(TITLE)
    expect(page.text.trim().split('\n')[0]).toBe(aside)
  })

  test.each([
    ['a label', `<h1><a class="labelLink" href="/tips">Tips</a> ${TITLE}</h1>`],
    ['a link to edit it', `<h1>${TITLE} [<a href="/edit">edit</a>]</h1>`],
    ["the site's name", `<h1>${TITLE} – Island Post</h1>`],
  ])('leaves out %s', (_, heading) => {
    const head = '<meta property="og:site_name" content="Island Post">'
    expect(article({ heading, head }).head.title).toBe(TITLE)
  })

  test('is the part of the title that the address is made of', () => {
    const html = `<title>Ann Reed's Harbour Notes | ${TITLE}</title><h2>${TITLE}</h2>${STORY}`
    expect(read(html, 'https://example.com/2024/ferry-keeps-winter-times/').head.title).toBe(TITLE)
  })

  test('is the heading under the last breadcrumb, and not one in a menu', () => {
    const page = (before) => `<title>Ferries | Island Post</title>${before}<h1>${TITLE}</h1>${STORY}`
    expect(read(page('<div>Ferries</div>')).head.title).toBe(TITLE)
    expect(read(page('<nav><h1>All our sections</h1></nav>')).head.title).toBe(TITLE)
  })

  test('stays whole around a styled word', () => {
    expect(article({ heading: '<h1>Ferry keeps <span>winter</span> times</h1>' }).head.title).toBe(TITLE)
  })

  test('is the heading that a long title starts with', () => {
    const html = `<title>${TITLE} : Notes from the quay | Boats, tides and weather since the year 2005</title><h3>${TITLE}</h3>${STORY}`
    expect(read(html).head.title).toBe(TITLE)
  })
})

describe('the author', () => {
  test.each([
    ['<p>von Maren Holt</p>', 'Maren Holt'],
    ['<p>Do 25.04.24 | 14:07 Uhr | Von Eva van der Berg</p>', 'Eva van der Berg'],
    ['<p>By Ann Reed, Bo Lund and Cy Moss May 3, 2024</p>', 'Ann Reed, Bo Lund and Cy Moss'],
    ['<p>Posted in Travel by quayside on May 3, 2024</p>', 'quayside'],
    ['<p>Publié par Léa Marin</p>', 'Léa Marin'],
    ['<p><span class="author-name">Maren Holt</span> 3 min read</p>', 'Maren Holt'],
    ['<p><a href="/author/holt">Maren Holt</a></p>', 'Maren Holt'],
    ['<p>文/王小明</p>', '王小明'],
    ['<p>By Monday the ferry was back in the harbour.</p>', undefined],
    ['<p><a href="https://video.example/user/post">Videos</a></p>', undefined],
    ['<p class="author">Photo: Maren Holt</p>', undefined],
  ])('of %s is %s', (opening, author) => {
    expect(article({ opening }).head.author).toBe(author)
  })

  test('may sign at the end', () => {
    expect(article({ closing: '<p>Text: Maren Holt</p>' }).head.author).toBe('Maren Holt')
  })

  test('is the site only where no person is named', () => {
    const head = meta('author', 'Island Post') + meta('og:site_name', 'Island Post')
    expect(article({ head, opening: '<p>By Maren Holt</p>' }).head.author).toBe('Maren Holt')
    expect(article({ head }).head.author).toBe('Island Post')
  })

  test('is not someone who commented', () => {
    const closing =
      '<ol class="comment-list"><li><p class="author">Bo Lund</p><p>May 9, 2024</p><p>Good.</p></ol>'
    const { author, date } = article({ closing }).head
    expect(author).toBeUndefined()
    expect(date).toBeUndefined()
  })
})

describe('the date', () => {
  test.each([
    [{ opening: '<p>Updated 9 June 2024</p><p>Published 3 May 2024</p>' }],
    [{ opening: '<p>Last updated: 9 June 2024, published: 3 May 2024</p>' }],
    [{ opening: '<p>Photo: Bo Lund, 1 April 2020</p>', closing: '<p>Posted on May 3, 2024</p>' }],
    [{ closing: '<p>Aktualisiert am 03.05.2024</p>' }],
    [{ url: 'https://news.example.com/2024/05/03/ferry' }],
    [{ url: 'https://news.example.com/2024/05/03/ferry', head: meta('pubdate', '2024-05-04T02:00:00Z') }],
    [{ head: meta('sailthru.publish_date', '20240503') }],
    [{ head: '<script type="application/json">{"publishedAt":"2024-05-03"}</script>' }],
    [{ head: '<script type="application/ld+json">{"headline":"a\nb","dateCreated":"2024-05-03"};</script>' }],
  ])('is found in %j', (parts) => {
    expect(article(parts).head.date).toBe('2024-05-03')
  })

  test.each([
    ['03/04/2024', 'en-US', '2024-03-04'],
    ['03/04/2024', 'en-GB', '2024-04-03'],
    ['03/04/2024', 'en', undefined],
    ['23/04/2024', 'en', '2024-04-23'],
    ['28.09.19 12:44', 'de', '2019-09-28'],
    ['30 February 2024', 'en', undefined],
    ['version 3.10.12', 'en', undefined],
    ['3 markets 2024', 'en', undefined],
  ])('%s in %s is %s', (text, language, day) => {
    expect(dayIn(text, language)).toBe(day)
  })

  test('is read as each language writes it', () => {
    const languages = 'en-US en-GB de de-AT fr es pt it nl sv da nb pl cs ru uk tr fi id ro zh ja ko'.split(
      ' ',
    )
    const days = fc.date({ min: new Date('1995-01-01'), max: new Date('2035-01-01'), noInvalidDate: true })
    const styles = fc.constantFrom('long', 'full')
    fc.assert(
      fc.property(days, fc.constantFrom(...languages), styles, (date, language, dateStyle) => {
        const text = date.toLocaleDateString(language, { dateStyle, timeZone: 'UTC' })
        expect(dayIn(text, language), text).toBe(date.toISOString().slice(0, 10))
      }),
      { seed: 1, numRuns: 1500 },
    )
  })
})
