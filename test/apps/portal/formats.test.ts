import { expect, test } from 'vitest'
import { lines, makePdf, PICTURE, pageRef, text } from '../../support/pdf.ts'
import { article, useReading } from './reading.ts'

const reading = useReading()
const serve = (path: string, type: string, body: string | Buffer, headers = {}) => {
  reading.origin.routes[path] = { body, headers: { 'content-type': type, ...headers } }
}

test('a PDF reads as blocks, with its contents and its original a tap away', async () => {
  const prose = Array(50).fill(
    'The ferry left at dawn, and the river was high, so the pilot kept close to the bank for an hour, and',
  )
  const chapter = (name: string) => text(50, 100, name, 18) + lines(50, 140, prose)
  const body = makePdf([chapter('Leaving'), chapter('Landing')], {
    catalog: '/Outlines<</First 100 0 R>>',
    objects: [`<</Title(Landing)/Dest[${pageRef(1)}/Fit]>>`],
  })
  serve('/tales', 'application/octet-stream', body, {
    'content-disposition': 'attachment; filename=tales.pdf',
  })
  const first = await reading.read('/tales')
  expect(first.main).toMatch(/tales.pdf.*Leaving.*The ferry left/s)
  const contents = await reading.get(first.link('Contents'))
  const second = await reading.get(contents.link('Landing').replace(/#.*/, ''))
  expect(second.main).toMatch(/Landing.*The ferry left/s)
  expect(second.main).not.toContain('Leaving')
  const original = await reading.get(second.link(`PDF (${+(body.length / 1000).toPrecision(3)} kB)`))
  expect(original.body.equals(body)).toBe(true)
})

test('a scan says so, and offers the original', async () => {
  const body = makePdf([PICTURE])
  serve('/scan.pdf', 'application/pdf', body)
  const page = await reading.read('/scan.pdf')
  expect(page.text).toContain('is a scan')
  expect((await reading.get(page.link('Download'))).body.equals(body)).toBe(true)
})

test.each([
  ['states its size', { 'content-length': 21e6 }],
  ['does not', {}],
])('a PDF that is too large, and %s, says so and offers the original', async (name, headers) => {
  const path = `/${name.replaceAll(' ', '-')}.pdf`
  reading.origin.routes[path] = (_request, response) =>
    response
      .writeHead(200, { 'content-type': 'application/pdf', ...headers })
      .end(Buffer.alloc(21e6, '%PDF-1.7\n'))
  const page = await reading.read(path)
  expect(page.text).toContain('too large to be read here')
  expect(page.link('Download')).toMatch(/^\/file\?/)
})

test('a page offers its feed, whose entries lead to their articles', async () => {
  reading.origin.routes['/blog'] = article(
    'Blog',
    4,
    '<link rel="alternate" type="application/rss+xml" href="/rss">',
  )
  reading.origin.routes['/high-water'] = article('High water')
  serve(
    '/rss',
    'text/xml',
    '<rss><channel><title>News</title><item><title>Flood</title><link>/high-water</link></item></channel></rss>',
  )
  const feed = await reading.get((await reading.read('/blog')).link('Feed'))
  expect((await reading.get(feed.link('Flood'))).main).toContain('Paragraph 0 of High water')
})
