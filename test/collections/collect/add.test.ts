import { randomBytes } from 'node:crypto'
import { gzipSync } from 'node:zlib'
import { expect, onTestFinished, test } from 'vitest'
import {
  imageOf,
  keeperOf,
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

test('keeps a folder with its pictures and files, and serves them once the origin is gone', async () => {
  const [zip, png] = [randomBytes(200_000), await pictureOf()]
  const other = await serve({
    '/logo.png': tagged(png, 'image/png'),
    '/big.zip': tagged(zip, 'application/zip'),
  })
  const links = [
    'a.html?utm_source=x',
    'sub/',
    'sub/index.html',
    'old',
    'data.zip',
    'far.zip',
    'map.png',
    'gone',
    '/shop',
  ]
  const origin = await serve({
    '/docs': redirect('/docs/', 301),
    '/docs/': pageOf(
      'The manual',
      [...links, other.url('/page')],
      imageOf(other.url('/logo.png')) + imageOf('map.png'),
    ),
    '/docs/a.html': pageOf('Anchors'),
    '/docs/sub/': pageOf('Below'),
    '/docs/old': redirect('/docs/new', 301),
    '/docs/new': pageOf('Moved'),
    '/docs/data.zip': {
      body: gzipSync(zip),
      headers: { 'content-type': 'application/zip', 'content-encoding': 'gzip' },
    },
    '/docs/far.zip': redirect(other.url('/big.zip')),
    '/docs/map.png': tagged(png, 'image/png'),
  })
  const steps = new Set()
  const { name, collection, failures } = await keeper.add(origin.url('/docs'), {
    onProgress: ({ step }) => steps.add(step),
  })

  expect(await keeper.listed(name)).toEqual(['/docs/', '/docs/a.html', '/docs/new', '/docs/sub/'])
  expect(await keeper.listed(name, 'picture')).toEqual(['/docs/map.png', '/logo.png'])
  expect(await keeper.listed(name, 'file')).toEqual(['/big.zip', '/docs/data.zip', '/docs/map.png'])
  expect(collection.title).toBe('The manual')
  expect(reasonsOf(failures)).toEqual({ '/docs/gone': expect.stringContaining('404') })
  // The index shows as a step only if the command has to wait for it.
  steps.delete('indexing')
  expect([...steps]).toEqual(['fetching', 'packing'])
  expect([origin.count('/shop'), other.count('/page')]).toEqual([0, 0])
  expect(new Set(origin.requests.map(({ url }) => url)).size).toBe(origin.count())

  await Promise.all([origin.stop(), other.stop()])
  expect(await keeper.read(origin.url('/docs/sub/index.html'), name)).toContain('about Below')
  expect(await keeper.read(origin.url('/docs/old'), name)).toContain('about Moved')
  expect(await keeper.read(origin.url('/docs/a.html?utm_source=x'), name)).toContain('about Anchors')
  expect((await keeper.get('/image', other.url('/logo.png'), name)).status).toBe(200)
  for (const path of ['/docs/data.zip', '/docs/far.zip']) {
    const answer = await keeper.get('/file', origin.url(path), name)
    expect(zip.equals(Buffer.from(await answer.arrayBuffer()))).toBe(true)
  }
})

test('plain text is kept both to read and to download', async () => {
  const table = 'tide\theight\r\nhigh\t4.2\r\n'
  const origin = await serve({
    '/': pageOf('Home', ['/tides.txt']),
    '/tides.txt': tagged(table, 'text/plain'),
  })
  const { name } = await keeper.add(origin.url())
  expect((await keeper.refresh(name)).isNew).toBe(false)
  await origin.stop()
  expect(await keeper.read(origin.url('/tides.txt'), name)).toContain('4.2')
  expect(await (await keeper.get('/file', origin.url('/tides.txt'), name)).text()).toBe(table)
})

test('leaves alone what is forbidden, private or does something, also behind a redirect', async () => {
  const origin = await serve({
    '/robots.txt': 'User-agent: *\nDisallow: /staff',
    '/': pageOf('Home', ['/staff/a', '/hop', '/logout', '/hop2', '/mine', '/hop3', '/loop']),
    '/hop': redirect('/staff/b'),
    '/hop2': redirect('/account/delete?id=3'),
    '/mine': { body: pageOf('Mine'), headers: { 'cache-control': 'private' } },
    '/hop3': { status: 302, headers: { location: '/inbox', 'cache-control': 'no-store' } },
    '/loop': redirect('/loop2'),
    '/loop2': redirect('/loop'),
    '*': pageOf('Anything'),
  })
  const { name, failures } = await keeper.add(origin.url())
  expect(await keeper.listed(name)).toEqual(['/'])
  expect(origin.requests.filter(({ url }) => /staff|logout|delete|inbox/.test(url))).toEqual([])
  expect(failures.map(({ reason, count }) => `${count} ${reason}`).sort()).toEqual([
    '1 it redirects in a loop',
    '2 it looks like a link that does something, such as logging out',
    '2 its origin marks it as private or no-store',
    '2 robots.txt forbids it',
  ])
})

test('waits for the crawl delay and for Retry-After', async () => {
  const times = []
  const timed = (route) => (request, response) => {
    times.push(performance.now())
    if (times.length === 2) return response.writeHead(429, { 'retry-after': '1' }).end()
    return route(request, response)
  }
  const routes = Object.entries(siteOf(2)).map(([path, route]) => [path, timed(route)])
  const origin = await serve({
    ...Object.fromEntries(routes),
    '/robots.txt': 'User-agent: *\nCrawl-delay: 0.3',
  })
  expect((await keeper.add(origin.url(), { depth: 1 })).collection.pages).toBe(3)
  const gaps = times.slice(1).map((time, index) => time - times[index])
  expect(Math.min(...gaps)).toBeGreaterThanOrEqual(300)
  expect(gaps[1]).toBeGreaterThanOrEqual(999)
})

test('finds the pages that only a sitemap names, within the folder', async () => {
  const origin = await serve({
    '/robots.txt': 'Sitemap: /maps.xml',
    '/docs/': pageOf('Home'),
    '/docs/lone': pageOf('Lone'),
  })
  const locations = (...paths) => paths.map((path) => `<loc>${origin.url(path)}</loc>`).join('')
  origin.routes['/maps.xml'] = `<sitemapindex>${locations('/1.xml.gz')}</sitemapindex>`
  origin.routes['/1.xml.gz'] = tagged(
    gzipSync(`<urlset>${locations('/docs/lone', '/shop')}</urlset>`),
    'application/gzip',
  )
  const { name, failures } = await keeper.add(origin.url('/docs/'))
  expect(await keeper.listed(name)).toEqual(['/docs/', '/docs/lone'])
  expect([origin.count('/shop'), failures]).toEqual([0, []])
})

test('ends in spite of endless folders and calendars', async () => {
  const origin = await serve({
    '/': pageOf('Home', ['/x/', '/calendar?year=2000']),
    '/calendar': (request, response) =>
      tagged(pageOf('Events', [`/calendar?year=${Number(request.url.slice(-4)) + 1}`]))(request, response),
    '*': pageOf('Again', ['x/']),
  })
  const { collection, failures } = await keeper.add(origin.url())
  expect(collection.pages).toBeLessThan(35)
  expect(failures.map(({ reason }) => reason)).toEqual([
    'its address repeats itself',
    'it lies in an endless calendar',
  ])
})

test('--max-pages and --depth keep the nearest pages, and the files that those link to', async () => {
  const origin = await serve({
    ...siteOf(6, (index) => `<a href="/deep${index}">Deeper</a> <a href="/f${index}.zip">Data</a>`),
    '/f0.zip': tagged(randomBytes(10), 'application/zip'),
  })
  const few = await keeper.add(origin.url(), { maxPages: 3 })
  expect(await keeper.listed(few.name)).toEqual(['/', '/p0', '/p1'])
  expect(await keeper.listed(few.name, 'file')).toEqual(['/f0.zip'])
  expect(origin.count('/p2')).toBe(0)
  expect(few.failures[0]).toMatchObject({ reason: '--max-pages 3 was reached', count: 6 })
  expect((await keeper.add(origin.url(), { depth: 1 })).collection).toMatchObject({ pages: 7, files: 1 })
  expect(origin.count('/deep0')).toBe(0)
})

test('a start that cannot be had is an error with its cause, and leaves nothing behind', async () => {
  const origin = await serve({ '/robots.txt': 'User-agent: *\nDisallow: /no', '/round': redirect('/round') })
  await expect(keeper.add(origin.url('/typo'), { every: '1h' }, 'bad')).rejects.toThrow(
    /typo cannot be kept.*404/,
  )
  await expect(keeper.add(origin.url('/no'), {}, 'bad')).rejects.toThrow('robots.txt forbids it')
  await expect(keeper.add(origin.url('/round'), {}, 'bad')).rejects.toThrow('in a loop')
  await expect(keeper.add(origin.url(), { every: '5' }, 'bad')).rejects.toThrow('with its unit')
  await expect(keeper.refresh('bad')).rejects.toThrow('no collection "bad"')
})

test('takes an address that is typed without its scheme, and a start that sets a cookie first', async () => {
  const origin = await serve({
    '/': (request, response) =>
      request.headers.cookie
        ? tagged(pageOf('Home'))(request, response)
        : response.writeHead(302, { location: '/', 'set-cookie': 'seen=1' }).end(),
  })
  expect((await keeper.add(` 127.0.0.1:${origin.port} `)).collection.title).toBe('Home')
})

test('waits out an outage, and loses no page to it', async () => {
  const routes = siteOf(6)
  const origin = await serve({ ...routes, '/p3': () => void origin.stop() })
  let back: ReturnType<typeof serve> | undefined
  const onProgress = ({ waiting }) => {
    if (waiting) back ??= serve(routes, { port: origin.port })
  }
  const { collection, failures } = await keeper.add(origin.url(), { onProgress })
  expect([collection.pages, failures]).toEqual([7, []])
  expect((await back).count('/p1')).toBe(0)
})

test('its pages reach a peer as cache', async () => {
  const origin = await serve({ '/': { body: pageOf('Shared'), headers: { 'cache-control': 'max-age=600' } } })
  await keeper.add(origin.url())
  const peer = await keeper.network.add()
  onTestFinished(() => peer.crash())
  expect(await keeperOf(peer).read(origin.url())).toContain('about Shared')
  expect(origin.count('/')).toBe(1)
})

test('a page that says noarchive is kept, but not put in the shared cache', async () => {
  const meta = (name) => `<meta name="${name}" content="NOARCHIVE">`
  const cached = (body, more) => ({ body, headers: { 'cache-control': 'max-age=600', ...more } })
  const pages = {
    '/header': cached(pageOf('Header'), { 'x-robots-tag': 'noindex, noarchive' }),
    '/meta': cached(pageOf('Meta').replace('<title>', `${meta('robots')}<title>`)),
    '/other': cached(pageOf('Other', [], meta('otherbot')), { 'x-robots-tag': 'otherbot: noarchive' }),
  }
  const paths = Object.keys(pages)
  const origin = await serve({ '/': pageOf('Home', paths), ...pages })
  const { name } = await keeper.add(origin.url())
  expect(await keeper.listed(name)).toEqual(['/', ...paths])
  for (const path of paths) await keeper.read(origin.url(path))
  expect(paths.map((path) => origin.count(path))).toEqual([2, 2, 1])
})

test('a site that does not fit is refused early, with a size that is enough', async () => {
  const origin = await serve(
    siteOf(120, () => `<p>${randomBytes(30_000).toString('base64').replace(/.{30}/g, '$& ')}</p>`),
  )
  const start = async (maxStoreBytes) => {
    const node = await keeper.network.add({ maxStoreBytes, bootstrap: [] })
    onTestFinished(() => node.crash())
    return keeperOf(node)
  }
  const small = await start(2_000_000)
  const held = await small.add(origin.url('/p0'), { maxPages: 1 })
  const error = await small.add(origin.url()).catch((error) => error)
  expect(error.code).toBe('store-full')
  expect(origin.count()).toBeLessThan(60)
  expect((await small.list()).filter(({ held }) => held)).toEqual([held.collection])

  const needed = /a store of at least ([\d.]+ MB)/.exec(error.message)[1]
  expect((await (await start(needed)).add(origin.url())).collection.pages).toBe(121)
}, 120_000)

test.each(['video/webm', 'application/octet-stream'])(
  'a file of %s that does not fit names its size',
  async (type) => {
    const film = { body: randomBytes(6e6), headers: { 'content-type': type } }
    const origin = await serve({ '/': pageOf('Films', ['/film']), '/film': film })
    const node = await keeper.network.add({ maxStoreBytes: 2_000_000, bootstrap: [] })
    onTestFinished(() => node.crash())
    await expect(keeperOf(node).add(origin.url())).rejects.toThrow(/a store of at least (?:[7-9]|10) MB/)
    expect(node.store.stats().pinnedBytes).toBe(0)
  },
)
