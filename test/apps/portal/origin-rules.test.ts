import { expect, test } from 'vitest'
import { article, useReading } from './reading.ts'

const reading = useReading()

test('a bare 304 leaves a no-cache page to be checked by each read', async () => {
  let version = 'First'
  reading.origin.routes['/checked'] = (request, response) =>
    request.headers['if-none-match'] === `"${version}"`
      ? response.writeHead(304).end()
      : response.writeHead(200, { etag: `"${version}"`, 'cache-control': 'no-cache' }).end(article(version))
  for (const _ of [1, 2]) expect((await reading.read('/checked')).main).toContain('First')
  version = 'Second'
  expect((await reading.read('/checked')).main).toContain('Second')
  expect(reading.origin.count('/checked')).toBe(3)
})

test("a redirect's fragment leads to the block that holds it", async () => {
  reading.origin.routes['/faq'] = { status: 302, headers: { location: '/long#fares' } }
  reading.origin.routes['/long'] = article(
    'Long',
    120,
    '<h2 id="fares">Fares</h2><p>A crossing costs two coins.</p>',
  )
  const [path, fragment] = String((await reading.read('/faq')).headers.location).split('#')
  const screen = await reading.get(path)
  expect(screen.main).toContain('two coins')
  expect(screen.document.getElementById(fragment)).not.toBeNull()
  expect(reading.origin.count('/long')).toBe(1)
})

test('the cookie of a gate reaches no reader', async () => {
  reading.origin.routes['/gated'] = (request, response) =>
    request.headers.cookie === 'gate=1'
      ? response.end(article('Gated'))
      : response.writeHead(302, { location: '/gated', 'set-cookie': 'gate=1' }).end()
  const { main, headers } = await reading.read('/gated')
  expect([main.includes('Gated'), headers['set-cookie']]).toEqual([true, undefined])
})

test('a text attachment is offered as a download, under its name', async () => {
  reading.origin.routes['/export'] = {
    body: 'low,high',
    headers: {
      'content-type': 'text/plain',
      'content-disposition': "attachment; filename*=GBK''%B1%A8%B8%E6.txt",
    },
  }
  const { main, link } = await reading.read('/export')
  expect(main).toContain('报告.txt')
  expect((await reading.get(link('Download'))).text).toBe('low,high')
})
