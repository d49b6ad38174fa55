import { expect, test } from 'vitest'
import { readPage } from '../../../../src/apps/crawl/fetch/read-page.ts'

test('a very heavy page gives the links and the text of its last part too', async () => {
  const bytes = Buffer.from(
    `<a href="/first">First</a>${'<p><i></i><i></i>'.repeat(40_000)}<p><a href="/last">The end</a>`,
  )
  const page = { bytes, url: 'http://example.com/', contentType: 'text/html', robotsTag: '' }
  const { findings, snapshot } = await readPage({ ...page, kind: 'page', source: {}, adapt: true })
  expect(findings.links).toEqual(['http://example.com/first', 'http://example.com/last'])
  expect(Buffer.concat(snapshot.rows.map(({ body }) => body)).includes('The end')).toBe(true)
})
