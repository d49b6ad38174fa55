import fc from 'fast-check'
import { expect, test } from 'vitest'
import { adapt } from '../../../src/ingest/adapted-page.ts'
import { convert } from '../../../src/ingest/convert.ts'
import { parseFeedDate } from '../../../src/ingest/formats/feed/date.ts'
import { entriesOf, isFeed } from '../../../src/ingest/formats/feed/entries.ts'
import { parsePageUrl } from '../../../src/model/page-url.ts'
import { contentsOf } from '../../../src/model/snapshot/contents.ts'

const url = parsePageUrl('https://news.test/feeds/all')

async function read(source: string | Buffer, contentType = 'text/xml') {
  const { snapshot } = await convert({ url, contentType, bytes: Buffer.from(source) })
  const { head, outlines } = contentsOf(snapshot)
  const html = snapshot.rows
    .flatMap(({ id, body }) => (outlines.has(id) ? [] : Buffer.from(body).toString()))
    .join('')
  return { head, html, entries: entriesOf(snapshot) }
}

const rss = (items: string, title = 'News') =>
  `<rss version="2.0"><channel><title>${title}</title>${items}</channel></rss>`
const item = (title: string, more = '') =>
  `<item><title>${title}</title><link>/a?x=1&amp;y=2</link>${more}</item>`
const ENTRY = { title: 'Tea & <cake>', url: 'https://news.test/a?x=1&y=2', date: '2024-03-01T07:30Z' }
const TITLE = 'Tea &amp; &lt;cake&gt;'

const FEEDS = {
  RSS: rss(item(TITLE, '<pubDate>Fri, 01 Mar 2024 08:30:00 +0100</pubDate>')),
  RDF: `<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/" xmlns:dc="http://purl.org/dc/elements/1.1/">
    <channel><title>News</title></channel>${item(TITLE, '<dc:date>2024-03-01T07:30:00Z</dc:date>')}</rdf:RDF>`,
  Atom: `<?xml version="1.0"?><!-- ${'licence '.repeat(200)} --><feed xmlns="http://www.w3.org/2005/Atom" xml:base="/"><title>News</title>
    <entry><title>${TITLE}</title><link rel="edit" href="/edit"/><link href="a?x=1&amp;y=2"/><updated>2024-03-01T07:30:00Z</updated></entry></feed>`,
  JSON: JSON.stringify({
    items: [
      {
        id: '1',
        content_text: '',
        title: ENTRY.title,
        url: ENTRY.url,
        date_published: '2024-03-01T02:30:00-05:00',
        tags: Array(300).fill('tag'),
      },
    ],
    title: 'News',
    version: 'https://jsonfeed.org/version/1.1',
  }),
}

test.each(Object.entries(FEEDS))('%s is a list of entries under any media type', async (_, source) => {
  for (const type of ['text/html', 'text/plain', 'application/octet-stream', 'application/rss+xml', '']) {
    const { head, entries } = await read(source, type)
    expect([isFeed(head), head.title, entries]).toEqual([true, 'News', [ENTRY]])
  }
})

const declaring = (charset: string, title: string) =>
  `<?xml version="1.0" encoding="${charset}"?>${rss('', title)}`
test.each([
  ['新闻', Buffer.from(declaring('GBK', '\xd0\xc2\xce\xc5'), 'latin1'), 'text/xml; charset=iso-8859-1'],
  ['Вести', Buffer.from(rss('', '\xc2\xe5\xf1\xf2\xe8'), 'latin1'), 'text/xml; charset=windows-1251'],
  ['Notícias', Buffer.from(rss('', 'Notícias'), 'latin1'), 'text/xml'],
  ['Notícias', Buffer.from(declaring('ISO-8859-1', 'Notícias')), 'text/xml'],
  ['新闻', Buffer.from(`\ufeff${declaring('UTF-16', '新闻')}`, 'utf16le'), 'text/xml'],
  ['新闻', Buffer.from(`\ufeff\r\n${declaring('UTF-8', '新闻')}`), 'text/xml'],
])('the charset of %s is found', async (title, bytes, type) => {
  expect((await read(bytes, type)).head.title).toBe(title)
})

test("an entry's HTML passes the allow-list, and cannot pose as another entry", async () => {
  const text = `<p onclick="x()">Hello <a href="javascript:x()">you</a> <img src="p.png" width="300" height="200"><script>x()</script>
    <a id="entry-9"></a><b><a href="https://other.test/">Forged</a></b>`
  const { html, entries } = await read(rss(item('A', `<description><![CDATA[${text}]]></description>`)))
  expect(html).toContain('Hello you <img src="https://news.test/p.png"')
  expect(html).not.toMatch(/x\(\)/)
  expect(entries.map(({ title }) => title)).toEqual(['A'])
})

test('a long text is an excerpt in the list, and whole after it', async () => {
  const { blocks } = await adapt(
    rss(item('A', `<description>${'Many words. '.repeat(200)}The end.</description>`)),
    { url },
  )
  expect(blocks.map(({ role, html }) => [role, html.includes('The end.')])).toEqual([
    ['main', false],
    ['aside', true],
  ])
  expect(blocks[0]?.html).toContain(`<a href="${url}#text-1">`)
  expect(blocks[1]?.html).toContain('<a id="text-1">')
})

test('entities that a feed declares are neither expanded nor fetched', async () => {
  const laughs = Array.from(
    { length: 12 },
    (_, at) => `<!ENTITY e${at + 1} "${`&e${at};`.repeat(10)}">`,
  ).join('')
  const doctype = `<!DOCTYPE rss [<!ENTITY e0 "ha">${laughs}<!ENTITY own SYSTEM "${import.meta.url}">]>`
  expect((await read(doctype + rss(item('&e12; &own;')))).entries[0]?.title).toBe('&e12; &own;')
})

test.each([
  ['RSS', rss(item('A') + item('B')).slice(0, -30)],
  ['Atom', '<feed><title>News</title><entry><title>A</title></entry><entry><title>B'],
])('%s that breaks off keeps its whole entries, and says so', async (_, source) => {
  expect(await read(source)).toMatchObject({ head: { problem: 'partial' }, entries: [{ title: 'A' }] })
})

test.each([
  ['<rss version="2.0"><chan', 'text/xml'],
  [rss(`${'<a>'.repeat(100_000)}${'</a>'.repeat(100_000)}`), 'text/xml'],
  ['{"version":"https://jsonfeed.org/version/1","items":[{', 'application/json'],
  ['Database error', 'application/rss+xml'],
])('a broken feed says so: %#', async (source, type) => {
  expect((await read(source, type)).head).toMatchObject({ kind: 'file', problem: 'broken-feed' })
})

test.each([
  ['<title>On feeds</title><p>Write <rss version="2.0"> first.', 'text/html', 'page'],
  [`<?xml version="1.0"?><!-- ${'licence '.repeat(200)} --><html><p>Text</p></html>`, 'text/html', 'page'],
  ['<rdf:RDF xmlns:rdf="x"><Person/></rdf:RDF>', 'application/rdf+xml', 'file'],
  ['{"feed_url":"x"}', 'application/json', 'file'],
])('what is no feed stays what it was: %#', async (source, type, kind) => {
  const { head } = await read(source, type)
  expect([head.kind, isFeed(head), head.problem]).toEqual([kind, false, undefined])
})

test('entries come back in order, however the list is cut into blocks', async () => {
  const entry = fc.record({
    title: fc.stringMatching(/^[a-z&"]{1,150}$/),
    path: fc.nat(1500),
    words: fc.nat(150),
  })
  const property = fc.asyncProperty(fc.array(entry, { maxLength: 40, size: 'max' }), async (all) => {
    const wanted = all.map(({ title, path }) => ({
      title,
      url: `https://news.test/${'a'.repeat(path)}`,
      date: '2024-03-01',
    }))
    const items = wanted.map(({ date, ...rest }, at) => ({
      ...rest,
      date_published: date,
      content_text: 'word '.repeat(all[at]!.words),
    }))
    expect(
      (await read(JSON.stringify({ version: 'https://jsonfeed.org/version/1', title: 'News', items })))
        .entries,
    ).toEqual(wanted)
  })
  await fc.assert(property, { seed: 1, numRuns: 30 })
})

test.each([
  ['Seg, 24 Set 2018 19:42:40 -0300', '2018-09-24T22:42Z'],
  ['Mon, 1 Jul 24 08:00 CEST', '2024-07-01T06:00Z'],
  ['Mon, 01 Jul 2024 20:00:00 EST', '2024-07-02T01:00Z'],
  ['2024-07-01 23:30:00', '2024-07-01'],
  ['July 1, 2024', '2024-07-01'],
  ['01/07/2024', undefined],
  ['yesterday 1', undefined],
])('the date %s is %s', (written, date) => {
  expect(parseFeedDate(written)).toBe(date)
})
