import { once } from 'node:events'
import type { IncomingMessage, ServerResponse } from 'node:http'
import { Readable } from 'node:stream'
import { buffer, text } from 'node:stream/consumers'
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib'
import { describe, expect, onTestFinished, test } from 'vitest'
import { resolveSettings, type SettingsInput } from '../../src/node/settings.ts'
import { errorForStatus, Origins } from '../../src/origin/origins.ts'
import { Meter } from '../../src/usage/meter.ts'
import { type Route, startOrigin } from '../support/origin.ts'

const PAGE = '<p>Hello, 世界</p>'.repeat(50)

/** Every name that ends in `.test` leads to loopback, and no other name leads anywhere. */
async function setUp(routes: Record<string, Route>, input: SettingsInput = {}) {
  const origin = await startOrigin(routes)
  const clock = { time: Date.now(), now: () => clock.time }
  const settings = resolveSettings({ allowPrivate: true, ...input })
  const meter = new Meter({ clock }, settings)
  const lookup = async (name: string) => (/\.test\.?$/.test(name) ? ['127.0.0.1'] : [])
  const origins = new Origins({ meter, clock, lookup }, settings)
  onTestFinished(async () => void (await Promise.all([origins.stop(), origin.stop()])))
  const named = (host: string, path = '/') => `http://${host}:${origin.port}${path}`
  return { origin, origins, meter, clock, named, get: (path = '/') => origins.get(origin.url(path)) }
}

const redirect = (location: string, status = 302, headers = {}) => ({
  status,
  headers: { location, ...headers },
})
const encoded = (encoding: string, body: Uint8Array) => ({ headers: { 'content-encoding': encoding }, body })
const fault = (code: string, words = '') => ({ code, message: expect.stringContaining(words) })

function endless(_: IncomingMessage, response: ServerResponse) {
  const pour = () => response.write(Buffer.alloc(65_536, 'a'))
  response.on('drain', pour)
  pour()
}

describe('bodies', () => {
  test.each([
    ['gzip', gzipSync(PAGE)],
    ['X-Gzip', gzipSync(PAGE)],
    ['br', brotliCompressSync(PAGE)],
    ['deflate', deflateSync(PAGE)],
    ['deflate', deflateRawSync(PAGE)],
    ['gzip, br', brotliCompressSync(gzipSync(PAGE))],
    ['identity', Buffer.from(PAGE)],
  ])('%s is undone, and the bytes on the wire are metered', async (encoding, body) => {
    const { get, meter } = await setUp({ '/': encoded(encoding, body) })
    const fetched = await get()
    expect(String(fetched.body)).toBe(PAGE)
    expect([fetched.sourceBytes, meter.today().originBytes]).toEqual([body.length, body.length])
  })

  test.each([
    ['an unknown encoding', encoded('zstd', Buffer.from(PAGE))],
    ['a wrong label', encoded('gzip', Buffer.from(PAGE))],
    ['gzip that is cut short', encoded('gzip', gzipSync(PAGE).subarray(0, 30))],
  ])('%s is an error, never half a page', async (_, route) => {
    await expect((await setUp({ '/': route })).get()).rejects.toMatchObject(fault('bad-encoding'))
  })

  test.each([
    [
      'declared',
      (_: unknown, response: ServerResponse) => response.writeHead(200, { 'content-length': 1e9 }).write('a'),
    ],
    ['endless', endless],
    ['compressed', encoded('gzip', gzipSync(Buffer.alloc(20_000_001)))],
  ])('a page past the limit is refused: %s', async (_, route) => {
    await expect((await setUp({ '/': route })).get()).rejects.toMatchObject(fault('too-large', '20 MB'))
  })

  test('gzip that holds more than its last bytes claim is read whole', async () => {
    const { get } = await setUp({
      '/': encoded('gzip', Buffer.concat([gzipSync(PAGE.repeat(99)), gzipSync('!')])),
    })
    expect(String((await get()).body)).toBe(`${PAGE.repeat(99)}!`)
  })

  test('a page of exactly the limit is read', async () => {
    const { get } = await setUp({ '/': encoded('gzip', gzipSync(Buffer.alloc(20_000_000))) })
    expect((await get()).body).toHaveLength(20_000_000)
  })

  test('a body that is not wanted is described and left unread', async () => {
    const headers = { 'content-type': 'Video/MP4; x=y', 'content-length': 5e8 }
    const { origins, origin } = await setUp({
      '/': (_, response) => response.writeHead(200, headers).write('a'),
    })
    const fetched = await origins.get(origin.url(), { readsBody: (type) => type !== 'video/mp4' })
    expect(fetched).toMatchObject({ body: undefined, sourceBytes: 5e8 })
  })

  test("the day's limit ends a download, and stops further requests", async () => {
    const { get, origin } = await setUp({ '/': endless }, { maxOriginBytesPerDay: '100kB' })
    await expect(get()).rejects.toMatchObject(fault('quota-exceeded'))
    await expect(get()).rejects.toMatchObject(fault('quota-exceeded'))
    expect(origin.count()).toBe(1)
  })
})

describe('the guard and the host lists', () => {
  test('loopback is refused by name and in every spelling, and gets no request', async () => {
    const { origins, origin, named } = await setUp({ '/': PAGE }, { allowPrivate: false })
    for (const host of ['127.0.0.1', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]', 'inside.test']) {
      await expect(origins.get(named(host))).rejects.toMatchObject(fault('refused-address', 'loopback'))
      await expect(origins.open(named(host))).rejects.toMatchObject(fault('refused-address'))
    }
    expect(origin.count()).toBe(0)
  })

  test('a site reaches its own origin, but neither its redirects nor other requests do', async () => {
    const { origins, origin, named } = await setUp({ '/': PAGE }, { allowPrivate: false })
    const ownOrigin = named('own.test')
    expect((await origins.get(ownOrigin, { ownOrigin })).status).toBe(200)
    await expect(origins.get(ownOrigin)).rejects.toMatchObject(fault('refused-address'))
    for (const host of ['other.test', '127.0.0.1']) {
      origin.routes['/away'] = redirect(named(host))
      await expect(origins.get(`${ownOrigin}away`, { ownOrigin })).rejects.toMatchObject(
        fault('refused-address'),
      )
    }
    expect(origin.count('/')).toBe(1)
  })

  test('the host lists hold on every redirect, and denying wins', async () => {
    const { origins, origin, named } = await setUp(
      { '/': PAGE },
      { allowHost: 'a.test', denyHost: 'ads.a.test' },
    )
    for (const [host, flag] of [
      ['b.test', '--allow-host'],
      ['x.ADS.a.test.', '--deny-host'],
    ] as const) {
      origin.routes['/away'] = redirect(named(host))
      await expect(origins.get(named('www.a.test', '/away'))).rejects.toMatchObject(
        fault('refused-host', flag),
      )
    }
    expect(origin.count('/')).toBe(0)
    expect([origins.denies(named('ads.a.test')), origins.denies(named('b.test'))]).toEqual([true, false])
  })

  test('allowing a host does not lift the guard', async () => {
    const { get } = await setUp({ '/': PAGE }, { allowPrivate: false, allowHost: '127.0.0.1' })
    await expect(get()).rejects.toMatchObject(fault('refused-address'))
  })

  test('a denied address is also refused behind a name', async () => {
    const { origins, named } = await setUp({ '/': PAGE }, { denyHost: '127.0.0.1' })
    await expect(origins.get(named('a.test'))).rejects.toMatchObject(fault('refused-host'))
  })

  test("--no-fetch stops even a site's own requests", async () => {
    const { origins, origin } = await setUp({ '/': PAGE }, { noFetch: true })
    await expect(origins.open(origin.url(), { ownOrigin: origin.url() })).rejects.toMatchObject(
      fault('no-fetcher'),
    )
    expect(origin.count()).toBe(0)
  })
})

describe('redirects', () => {
  test('ten are followed, and the eleventh is refused', async () => {
    const hops = Array.from({ length: 11 }, (_, n) => [`/${n + 1}`, redirect(`${n}#top`)])
    const { get, origin } = await setUp({ ...Object.fromEntries(hops), '/0': PAGE })
    expect((await get('/10')).url).toBe(origin.url('/0'))
    await expect(get('/11')).rejects.toMatchObject(fault('redirect-loop', '10 times'))
  })

  test('a loop ends at its first repeat', async () => {
    const { get, origin } = await setUp({ '/': redirect('/b'), '/b': redirect('/') })
    await expect(get()).rejects.toMatchObject(fault('redirect-loop', 'in a loop'))
    expect(origin.count()).toBe(2)
  })

  test('one to another scheme is the fault of the origin', async () => {
    const { get } = await setUp({ '/': redirect('mailto:someone@a.test') })
    await expect(get()).rejects.toMatchObject(fault('origin-error', 'only http and https'))
  })

  test('raw bytes in Location go back as they came', async () => {
    const { get } = await setUp({ '/': redirect('/\xd0\xc2?q=\xe6\x96\xb0'), '/%D0%C2?q=%E6%96%B0': PAGE })
    expect((await get()).status).toBe(200)
  })

  test('credentials do not follow to another origin, and a POST becomes a GET', async () => {
    const { origins, origin, named } = await setUp({ '/': PAGE })
    origin.routes['/form'] = redirect(named('b.test'), 303)
    const headers = { Cookie: 'a=b', Authorization: 'x', 'content-length': '3' }
    await buffer(
      (await origins.open(named('a.test', '/form'), { method: 'POST', body: 'a=1', headers })).body,
    )
    const seen = origin.requests.map(({ method, headers }) => [method, headers.cookie, headers.authorization])
    expect(seen).toEqual([
      ['POST', 'a=b', 'x'],
      ['GET', undefined, undefined],
    ])
  })

  test('a page is fresh no longer than a temporary redirect to it', async () => {
    const { get } = await setUp({
      '/latest': redirect('/', 302, { 'cache-control': 'max-age=5' }),
      '/moved': redirect('/', 301),
      '/': { headers: { 'cache-control': 'max-age=9000' } },
    })
    expect([(await get('/latest')).freshForMs, (await get('/moved')).freshForMs]).toEqual([5000, 9_000_000])
  })
})

describe('the way to a page', () => {
  test.each(['private', 'no-store'])('one hop that says %s makes the page unshared', async (rule) => {
    const { get } = await setUp({
      '/a': redirect('/b', 301, { 'cache-control': rule }),
      '/b': redirect('/', 301),
      '/': { body: PAGE, headers: { 'cache-control': 'public, max-age=600' } },
    })
    expect(await get('/a')).toMatchObject({ shared: false, freshForMs: 0 })
    expect(await get('/b')).toMatchObject({ shared: true, freshForMs: 600_000 })
  })

  test('a cookie that a redirect sets comes back to its own host, for that fetch alone', async () => {
    const { origin, origins, named } = await setUp({
      '/': (request, response) =>
        request.headers.cookie === 'gate=1'
          ? response.writeHead(302, { location: named('b.test', '/end') }).end()
          : response.writeHead(302, { location: '/', 'set-cookie': 'gate=1; Path=/; HttpOnly' }).end(),
      '/end': PAGE,
      '/never': redirect('/never', 302, { 'set-cookie': 'gate=2' }),
    })
    for (const _ of [1, 2]) expect(String((await origins.get(named('a.test'))).body)).toBe(PAGE)
    const way = [undefined, 'gate=1', undefined]
    expect(origin.requests.map(({ headers }) => headers.cookie)).toEqual([...way, ...way])
    await expect(origins.get(named('a.test', '/never'))).rejects.toMatchObject(fault('redirect-loop'))
  })

  test.each([
    ['0; url=/new', '/new'],
    ["1;URL='new'", '/new'],
    ['0,/new', '/new'],
    ['300; url=/new', '/'],
    ['0', '/'],
    ['0; url=/', '/'],
    ['0; url=app://open', '/'],
  ])('"Refresh: %s" ends at %s', async (refresh, path) => {
    const { origin, get } = await setUp({ '/': { body: PAGE, headers: { refresh } }, '/new': PAGE })
    expect(await get()).toMatchObject({ url: origin.url(path), body: Buffer.from(PAGE) })
  })

  test('the last fragment that a redirect names is kept', async () => {
    const { get } = await setUp({
      '/a': redirect('/b#one'),
      '/b': redirect('/c#two'),
      '/c': redirect('/'),
      '/': PAGE,
    })
    expect((await get('/a')).fragment).toBe('two')
    expect((await get('/c')).fragment).toBeUndefined()
  })
})

describe('answers and faults', () => {
  test('a pause ends on time when the clock is set back', async () => {
    const { origin, origins, clock, get } = await setUp({
      '/': { status: 429, headers: { 'retry-after': 60 } },
    })
    await get()
    clock.time -= 365 * 86_400_000
    expect(origins.restUntil(origin.url())).toBeGreaterThan(clock.time)
    clock.time += 60_000
    expect(origins.restUntil(origin.url())).toBe(0)
  })

  test('validators go to the page that they came from, and a 304 keeps them', async () => {
    const { origins, origin } = await setUp({
      '/old': redirect('/', 301),
      '/': ({ headers }, response) =>
        response
          .writeHead(headers['if-none-match'] === '"1"' ? 304 : 200, { 'cache-control': 'max-age=7' })
          .end(),
    })
    const ask = (url: string) => origins.get(origin.url('/old'), { previous: { url, etag: '"1"' } })
    expect(await ask(origin.url('/'))).toMatchObject({
      status: 304,
      body: undefined,
      etag: '"1"',
      freshForMs: 7000,
    })
    expect((await ask(origin.url('/elsewhere'))).status).toBe(200)
  })

  test('a 429 is an answer, and the host rests for as long as it asks', async () => {
    const { get, origins, origin, clock, named } = await setUp({
      '/': { status: 429, headers: { 'retry-after': 60 } },
    })
    expect(errorForStatus(await get())).toMatchObject({
      code: 'origin-busy',
      retryAfterSeconds: 60,
      originStatus: 429,
    })
    expect([origins.restUntil(origin.url('/other')), origins.restUntil(named('a.test'))]).toEqual([
      clock.time + 60_000,
      0,
    ])
    clock.time += 60_000
    expect(origins.restUntil(origin.url())).toBe(0)
  })

  test.each([
    ['never answers', () => {}],
    ['stops midway', (_: unknown, response: ServerResponse) => response.write('<p>')],
  ])('an origin that %s times out', async (_, route) => {
    const { get } = await setUp({ '/': route }, { fetchTimeoutSeconds: 0.2 })
    await expect(get()).rejects.toMatchObject(fault('origin-timeout', '0.2 s'))
  })

  test('each fault of the transport is named', async () => {
    const { get, origins, origin, named } = await setUp({
      '/noise': ({ socket }) => socket.end('not HTTP at all\r\n\r\n'),
      '/cut': (_, response) => response.write('<p>', () => response.destroy()),
    })
    const unreachable = (words: string) => fault('origin-unreachable', words)
    await expect(get('/noise')).rejects.toMatchObject(unreachable('not valid HTTP'))
    await expect(get('/cut')).rejects.toMatchObject(unreachable('broke the connection'))
    await expect(origins.get(named('no.invalid'))).rejects.toMatchObject(unreachable('no host has that name'))
    await expect(origins.get(origin.url().replace('http', 'https'))).rejects.toMatchObject(
      unreachable('secure'),
    )
    await origin.stop()
    await expect(origins.get(named('a.test'))).rejects.toMatchObject(unreachable('refused the connection'))
  })

  test('an asker who leaves gets their own reason, and the connection closes', async () => {
    const leaving = new AbortController()
    let closed: Promise<unknown> | undefined
    const { origins, origin } = await setUp({
      '/': (_, response) => {
        closed = once(response, 'close')
        leaving.abort(new Error('left'))
      },
    })
    await expect(origins.get(origin.url(), { signal: leaving.signal })).rejects.toThrow('left')
    await closed
  })
})

describe('streaming', () => {
  test('the target, headers and bodies pass byte for byte, both ways', async () => {
    const bytes = gzipSync(PAGE)
    const { origins, origin, meter } = await setUp({
      '*': (request, response) =>
        request.pipe(response.writeHead(201, { 'content-encoding': 'gzip', 'set-cookie': 'n=\xd0\xc2' })),
    })
    const target = "/a/../b?q='%d0'"
    const options = {
      method: 'POST',
      target,
      headers: { cookie: 'n=\xd0\xc2' },
      body: Readable.from([bytes]),
    }
    const opened = await origins.open(origin.url(target), options)
    expect(await buffer(opened.body)).toEqual(bytes)
    expect(opened).toMatchObject({ status: 201, headers: { 'set-cookie': ['n=\xd0\xc2'] } })
    expect(origin.requests[0]).toMatchObject({ url: target, headers: options.headers })
    expect(meter.today().originBytes).toBe(bytes.length)
  })

  test('a stream ends with an error at its limit', async () => {
    const { origins, origin } = await setUp({ '/': endless })
    const { body } = await origins.open(origin.url(), { maxBytes: 1e6 })
    await expect(text(body)).rejects.toMatchObject(fault('too-large', '1 MB'))
  })

  test.each(['unread', 'waiting', 'aborted'])(
    'a body that is dropped %s frees its connection',
    async (how) => {
      let closed: Promise<unknown> | undefined
      const route: Route = (_, response) => {
        closed = once(response, 'close')
        response.write('a')
      }
      const { origins, origin } = await setUp({ '/': route }, { fetchTimeoutSeconds: 600 })
      const leaving = new AbortController()
      const { body } = await origins.open(origin.url(), { signal: leaving.signal })
      if (how === 'waiting') await once(body, 'data')
      if (how === 'aborted') leaving.abort()
      else body.destroy()
      expect(await closed).toEqual([])
    },
  )
})

describe('robots.txt', () => {
  test('our own group wins, and a crowd costs one request an hour', async () => {
    const rules =
      '\ufeffUser-agent: W2M\r\nDisallow: /*.pdf$\r\nCrawl-delay: 1.5\r\n\r\nUser-agent: *\r\nDisallow: /\r\nSitemap: /map.xml'
    const { origins, origin, clock } = await setUp({ '/robots.txt': rules })
    expect(origins.knowsRobots(origin.url())).toBe(false)
    const [robots] = await Promise.all([origins.robots(origin.url('/a')), origins.robots(origin.url('/b'))])
    expect([robots.allows(origin.url('/a')), robots.allows(origin.url('/a.pdf'))]).toEqual([true, false])
    expect(robots).toMatchObject({ crawlDelayMs: 1500, sitemaps: [origin.url('/map.xml')] })
    expect([origin.count(), origins.knowsRobots(origin.url())]).toEqual([1, true])
    clock.time += 3601_000
    await origins.robots(origin.url())
    expect(origin.count()).toBe(2)
  })

  test('one that fails is an error and is asked for again; a missing one allows all', async () => {
    const { origins, origin } = await setUp({ '/robots.txt': { status: 500 } })
    await expect(origins.robots(origin.url())).rejects.toMatchObject(fault('origin-error', '500'))
    origin.routes['/robots.txt'] = { status: 404, body: 'User-agent: *\nDisallow: /' }
    expect((await origins.robots(origin.url())).allows(origin.url('/a'))).toBe(true)
  })
})
