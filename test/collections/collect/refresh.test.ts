import { randomBytes } from 'node:crypto'
import { expect, test } from 'vitest'
import { makePdf, text } from '../../support/pdf.ts'
import {
  imageOf,
  pageOf,
  pictureOf,
  reasonsOf,
  redirect,
  serve,
  siteOf,
  tagged,
  useKeeper,
} from './support.ts'

const keeper = useKeeper()

const login = (request, response) =>
  response.end(`<title>Harbour Wi-Fi</title><p>Log in to go on to ${request.url} at ${Date.now()}.`)

test('asks conditionally for pages, pictures and files, and makes no version if nothing changed', async () => {
  const pdf = makePdf([text(50, 100, 'The tide turns twice a day.')])
  const origin = await serve({
    ...siteOf(20, () => `${imageOf('/a.png')}<a href="/a.zip">Data</a> <a href="/a.pdf">Paper</a>`),
    '/a.png': tagged(await pictureOf(), 'image/png'),
    '/a.zip': tagged(randomBytes(5000), 'application/zip'),
    '/a.pdf': tagged(pdf, 'application/pdf'),
  })
  const { name, collection, downloadedBytes } = await keeper.add(origin.url())
  expect(collection).toMatchObject({ pages: 22, pictures: 1, files: 2 })
  expect(origin.count('/a.pdf')).toBe(1)
  expect(await keeper.refresh(name)).toMatchObject({
    isNew: false,
    collection,
    downloadedBytes: 'Not found'.length,
  })

  origin.routes['/p3'] = tagged(pageOf('topic /p3', ['/'], '<p>A new paragraph.</p>'))
  const refreshed = await keeper.refresh(name)
  expect(refreshed.changes).toMatchObject({ added: 0, changed: 1, removed: 0 })
  expect(refreshed.downloadedBytes).toBeLessThan(downloadedBytes / 10)
  expect(await keeper.read(origin.url('/p3'), name)).toContain('A new paragraph.')
  expect(await keeper.read(origin.url('/a.pdf'), name)).toContain('The tide turns')
  expect(
    pdf.equals(Buffer.from(await (await keeper.get('/file', origin.url('/a.pdf'), name)).arrayBuffer())),
  ).toBe(true)
})

test('finds new pages and drops gone ones; one that fails keeps its copy, and what only it links to', async () => {
  const origin = await serve({
    ...siteOf(8, (index) => (index === 2 ? '<a href="/below">Below</a>' : '')),
    '/below': pageOf('Below'),
    '/new': pageOf('New'),
  })
  const { name } = await keeper.add(origin.url())
  Object.assign(origin.routes, {
    '/p0': tagged(pageOf('topic /p0', ['/new'])),
    '/p1': { status: 404 },
    '/p2': { status: 500 },
    '/p3': (request) => request.socket.destroy(),
    '/p4': { body: pageOf('topic /p4'), headers: { 'cache-control': 'no-store' } },
  })
  const { changes, failures, stale } = await keeper.refresh(name)
  expect(await keeper.listed(name)).toEqual(['/', '/below', '/new', '/p0', '/p2', '/p3', '/p5', '/p6', '/p7'])
  expect(changes).toMatchObject({ added: 1, changed: 1, removed: 2 })
  expect(Object.keys(reasonsOf(failures))).toEqual(['/p1', '/p4'])
  expect(Object.keys(reasonsOf(stale))).toEqual(['/p2', '/p3'])
})

test('a sitemap that fails does not cost the pages that only it names', async () => {
  const origin = await serve({ ...siteOf(3), '/lone': pageOf('Lone') })
  origin.routes['/sitemap.xml'] = `<urlset><loc>${origin.url('/lone')}</loc></urlset>`
  const { name } = await keeper.add(origin.url())
  origin.routes['/sitemap.xml'] = { status: 500 }
  expect(await keeper.refresh(name)).toMatchObject({ isNew: false, collection: { pages: 5 } })
})

test.each([
  ['answers every address', () => login],
  ['redirects every address', (portal) => redirect(portal.url('/login'))],
])('a captive portal that %s changes nothing without --force', async (_, routeOf) => {
  const [origin, portal] = [await serve(siteOf(4)), await serve({ '/login': login })]
  const { name, collection } = await keeper.add(origin.url())
  for (const path of Object.keys(origin.routes)) origin.routes[path] = routeOf(portal)
  await expect(keeper.refresh(name)).rejects.toThrow(/stays as it was.*captive portal.*--force/)
  expect(await keeper.list()).toContainEqual(collection)
  expect(await keeper.read(origin.url())).toContain('about Home')
  expect((await keeper.refresh(name, { force: true })).collection.pages).toBe(1)
})

test('a captive portal that steps in near the end spoils no page or file', async () => {
  const origin = await serve({
    ...siteOf(10, () => '<a href="/a.zip">Data</a>'),
    '/a.zip': tagged(randomBytes(10), 'application/zip'),
  })
  const { name } = await keeper.add(origin.url())
  for (const path of ['/p8', '/p9', '/a.zip']) origin.routes[path] = login
  const { isNew, stale } = await keeper.refresh(name)
  expect([isNew, stale.map(({ count }) => count)]).toEqual([false, [2, 1]])
})

test('a page that is wholly rewritten, or has moved, is taken', async () => {
  const origin = await serve({ ...siteOf(6), '/moved': pageOf('topic /p1') })
  const { name } = await keeper.add(origin.url())
  Object.assign(origin.routes, { '/p0': pageOf('Something else'), '/p1': redirect('/moved') })
  await keeper.refresh(name)
  expect(await keeper.read(origin.url('/p0'), name)).toContain('about Something else')
  expect(await keeper.listed(name, 'redirect')).toEqual(['/p1'])
})

test('a site that is down, or fails for most pages, is an error', async () => {
  const origin = await serve(siteOf(3))
  const { name, collection } = await keeper.add(origin.url())
  for (const path of ['/p0', '/p1', '/p2']) origin.routes[path] = { status: 403 }
  await expect(keeper.refresh(name)).rejects.toThrow(/3 of its 4 addresses could not be read.*403/)
  await origin.stop()
  await expect(keeper.refresh(name)).rejects.toThrow('refused the connection')
  expect(await keeper.list()).toContainEqual(collection)
})

test('another site does not take the place of a collection by a slip of its name', async () => {
  const [first, second] = [await serve(siteOf(2)), await serve(siteOf(1))]
  const { name } = await keeper.add(first.url())
  await expect(keeper.add(second.url(), {}, name)).rejects.toThrow(/stays as it was.*another name/)
  expect(second.count('/p0')).toBe(0)
  expect((await keeper.refresh(name)).isNew).toBe(false)
  await keeper.add(second.url(), { force: true }, name)
  expect((await keeper.refresh(name)).collection.pages).toBe(2)
})

test('a feed keeps its articles from any host with their pictures, and rolls forward within its bound', async () => {
  const paper = await serve({
    '/robots.txt': { status: 404 },
    '*': async (request, response) =>
      request.url.endsWith('.png')
        ? response.end(await pictureOf())
        : tagged(pageOf(`story ${request.url}`, ['/shop'], imageOf(`${request.url}.png`)))(request, response),
  })
  const feedOf = (...numbers) => {
    const items = numbers.map(
      (n) => `<item><title>Story ${n}</title><link>${paper.url(`/s${n}`)}#top</link></item>`,
    )
    return tagged(
      `<rss version="2.0"><channel><title>The news</title>${items.join('')}</channel></rss>`,
      'text/xml',
    )
  }
  const origin = await serve({ '/feed': feedOf(1) })
  const { name, collection } = await keeper.add(origin.url('/feed'), { maxPages: 4 })
  expect(collection).toMatchObject({ title: 'The news', pages: 2, pictures: 1 })

  for (const numbers of [[2], [4, 3]]) {
    origin.routes['/feed'] = feedOf(...numbers)
    await keeper.refresh(name)
  }
  expect(await keeper.listed(name)).toEqual(['/feed', '/s2', '/s3', '/s4'])
  expect(await keeper.listed(name, 'picture')).toEqual(['/s2.png', '/s3.png', '/s4.png'])
  expect([paper.count('/s2'), paper.count('/shop')]).toEqual([1, 0])

  origin.routes['/feed'] = feedOf(9, 8, 7, 6, 5)
  await keeper.refresh(name)
  expect(await keeper.listed(name)).toEqual(['/feed', '/s7', '/s8', '/s9'])
  origin.routes['/feed'] = login
  await expect(keeper.refresh(name)).rejects.toThrow('--force')
})

test("a download gets the kept file, and not a captive portal's page under its name", async () => {
  let kit = { body: 'The first kit', headers: { 'content-type': 'application/zip' } }
  const origin = await serve({
    '/': pageOf('Home', ['/kit.zip']),
    '/kit.zip': (_request, response) => response.writeHead(200, kit.headers).end(kit.body),
  })
  await keeper.add(origin.url())
  const download = async () => (await keeper.get('/file', origin.url('/kit.zip'))).text()
  kit = { ...kit, body: 'The second kit' }
  expect(await download()).toBe('The second kit')
  kit = { body: pageOf('Hotel login'), headers: { 'content-type': 'text/html' } }
  expect(await download()).toBe('The first kit')
})
