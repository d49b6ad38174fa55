import { gzipSync } from 'node:zlib'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { startTestNetwork, type TestNetwork } from '../../support/network.ts'
import { crawlWith, LOOPBACK_NAMES, linking, pathOf, redirect, site } from './crawling.ts'

let network: TestNetwork

beforeAll(async () => {
  network = await startTestNetwork({ size: 1, settings: { http: false }, overrides: LOOPBACK_NAMES })
})
afterAll(() => network.stop())

const crawl = (job, options?) => crawlWith(network.nodes[0], job, options)
const named = (origin, name, path = '/') => `http://${name}:${origin.port}${path}`
const plain = (body) => ({ headers: { 'content-type': 'text/plain' }, body })
const byPath = (rows, field) => Object.fromEntries(rows.map((row) => [pathOf(row), row[field]]))
const dynamic = (pageOf) => (request, response) =>
  response.setHeader('content-type', 'text/html').end(pageOf(new URL(request.url, 'http://site.test')))

describe('scope', () => {
  const tree = () =>
    site({
      '/': linking('/a', '/b'),
      '/a': linking('/a/1', '/b', '/'),
      '/b': linking('/b/1'),
      '/a/1': linking('/deep'),
      '*': 'leaf',
    })

  test('pages are fetched breadth first and once, under a user agent that names us', async () => {
    const origin = await tree()
    const { rows, isFinished, progress } = await crawl({ sources: [origin.url()] })
    expect(origin.paths().slice(0, 3)).toEqual(['/', '/a', '/b'])
    expect(origin.paths()).toHaveLength(6)
    expect(byPath(await rows('pages'), 'depth')).toEqual({
      '/': 0,
      '/a': 1,
      '/b': 1,
      '/a/1': 2,
      '/b/1': 2,
      '/deep': 3,
    })
    expect(await rows('links')).toContainEqual({ from: origin.url('/a'), to: origin.url('/') })
    expect(origin.requests.every(({ headers }) => /w2m\/\d/.test(headers['user-agent']))).toBe(true)
    expect({ isFinished, ...progress }).toMatchObject({
      isFinished: true,
      pages: 6,
      waiting: 0,
      needsPeer: false,
    })
  })

  test('limits hold, and raising them goes on from where the crawl ended', async () => {
    const origin = await tree()
    const sources = [origin.url()]
    const { path } = await crawl({ sources, depth: 1 })
    expect(origin.paths()).toEqual(['/', '/a', '/b'])
    await crawl({ sources, maxPages: 4 }, { path })
    expect(origin.paths()).toHaveLength(4)
    await crawl({ sources }, { path })
    expect(origin.paths().sort()).toEqual(['/', '/a', '/a/1', '/b', '/b/1', '/deep'])
    await expect(crawl({ sources, exclude: 'a' }, { path })).rejects.toThrow(
      /another crawl.*differs in exclude/,
    )
  })

  test('patterns include and exclude, by path or by whole address', async () => {
    const origin = await tree()
    await crawl({ sources: [origin.url()], include: ['^/a', '^http://.*/b$'], exclude: '/1$' })
    expect(origin.paths()).toEqual(['/', '/a', '/b'])
  })

  test('links to other hosts are noted, and followed only when the job says so', async () => {
    const other = await site({ '*': 'elsewhere' })
    const away = [named(other, 'sub.b.test'), named(other, 'c.test')]
    const origin = await site({ '/': linking(...away, 'mailto:a@b.test', 'javascript:go()') })
    const { rows } = await crawl({ sources: [origin.url()] })
    expect((await rows('links')).map(({ to }) => to)).toEqual(away)
    expect(other.count()).toBe(0)
    await crawl({ sources: [origin.url()], hosts: 'B.test' })
    expect(new Set(other.requests.map(({ headers }) => headers.host))).toEqual(
      new Set([`sub.b.test:${other.port}`]),
    )
  })

  test('a start that redirects to another host takes the crawl there, and no later redirect does', async () => {
    const third = await site({ '*': 'no' })
    const moved = await site({
      '/': linking('/in', '/out'),
      '/in': 'yes',
      '/out': redirect(named(third, 'c.test')),
    })
    const origin = await site({ '/': redirect(named(moved, 'b.test'), 301) })
    await crawl({ sources: [origin.url()] })
    expect(moved.paths()).toEqual(['/', '/in', '/out'])
    expect(third.count()).toBe(0)
  })

  test('a depth is that of the shortest way, even where a slow host gives it last', async () => {
    const quick = await site({ '/': linking('/1'), '/1': linking('/2'), '/2': linking('/3'), '/3': 'end' })
    const slow = await site({
      '/': async (_, response) => {
        await expect.poll(() => quick.count('/2')).toBe(1)
        response.setHeader('content-type', 'text/html').end(linking(quick.url('/2')))
      },
    })
    const { rows } = await crawl({ sources: [quick.url(), named(slow, 'slow.test')], depth: 2 })
    expect(byPath(await rows('pages'), 'depth')).toMatchObject({ '/2': 1, '/3': 2 })
  })

  test('spellings of one address, frames, refreshes and redirects each lead to one fetch', async () => {
    const origin = await site({
      '/': '<frameset><frame src="menu"><frame src="/old"></frameset>',
      '/menu': `${linking('/p?a=1&b=2', '/x/../p?b=2&a=1#top', '/%70?a=1&b=2&utm_source=m', '/sign')}<iframe src="/inner"></iframe>`,
      '/old': redirect('/a/b/new'),
      '/a/b/new': linking('next.html', '/old'),
      '/sign': '<meta http-equiv="refresh" content="0; url=/a/b/new">',
      '*': 'leaf',
    })
    const { rows } = await crawl({ sources: [origin.url()] })
    expect(origin.paths().sort()).toEqual([
      '/',
      '/a/b/new',
      '/a/b/next.html',
      '/inner',
      '/menu',
      '/old',
      '/p?a=1&b=2',
      '/sign',
    ])
    expect(byPath(await rows('pages'), 'status')).toMatchObject({ '/old': 302, '/a/b/new': 200 })
  })

  test('a cookie gate, a Refresh header and a page that has moved add no depth', async () => {
    const origin = await site({
      '/': (request, response) =>
        request.headers.cookie === 'gate=1'
          ? response.writeHead(200, { refresh: '0; url=/moved' }).end()
          : response.writeHead(302, { location: '/', 'set-cookie': 'gate=1' }).end(),
      '/moved': '<meta http-equiv="refresh" content="5; url=/later"><p>This page has moved.',
      '/later': { headers: { refresh: '3; url=/end' }, body: 'One moment.' },
      '/end': { headers: { refresh: '0; url=/end' }, body: '<title>End</title>' },
    })
    const { rows } = await crawl({ sources: [origin.url()], depth: 0 })
    expect(origin.paths()).toEqual(['/', '/', '/moved', '/later', '/end'])
    expect(origin.requests.filter(({ headers }) => headers.cookie)).toHaveLength(1)
    expect(byPath(await rows('pages'), 'title')).toMatchObject({ '/end': 'End' })
    expect(await rows('errors')).toEqual([])
  })

  test('a link that looks like an action is listed, and not followed', async () => {
    const actions = ['/confirm_email/7', '/abmelden', '/delete_post.php?id=3']
    const origin = await site({ '/': linking(...actions, '/download/'), '*': 'leaf' })
    const { rows } = await crawl({ sources: [origin.url()] })
    expect(origin.paths()).toEqual(['/', '/download/'])
    expect(byPath(await rows('skipped'), 'reason')).toEqual(
      Object.fromEntries(actions.map((path) => [path, 'it looks like an action'])),
    )
  })
})

describe('politeness', () => {
  test("robots.txt is obeyed, with its crawl delay, and so is a page's nofollow", async () => {
    const times = []
    const timed = (body) => (_, response) => times.push(performance.now()) && response.end(body)
    const origin = await site({
      '/robots.txt': timed(
        'User-agent: *\nDisallow: /\n\nUser-agent: w2m\nDisallow: /private\nCrawl-delay: 0.2',
      ),
      '/': timed(linking('/private/a', '/open', '/closed')),
      '/open': timed('open'),
      '/closed': timed(`<meta name="ROBOTS" content="noindex, nofollow">${linking('/behind')}`),
    })
    const { rows } = await crawl({ sources: [origin.url()] })
    expect(origin.paths()).toEqual(['/', '/open', '/closed'])
    expect(Math.min(...times.slice(1).map((time, index) => time - times[index]))).toBeGreaterThanOrEqual(200)
    expect(byPath(await rows('skipped'), 'reason')).toEqual({
      '/private/a': 'robots.txt forbids it',
      '/behind': expect.stringMatching(/nofollow/),
    })
  })

  test('requests to a host are a second apart by default', async () => {
    const times = []
    const origin = await site({
      '*': (_, response) => times.push(performance.now()) && response.end(linking('/a')),
    })
    await crawl({ sources: [origin.url()], delay: undefined })
    expect(times).toHaveLength(3)
    expect(Math.min(times[1] - times[0], times[2] - times[1])).toBeGreaterThanOrEqual(1000)
  })

  test.each([
    [429, { 'retry-after': '2' }, 2000],
    [503, {}, 1000],
  ])(
    'after a %d the whole host is left alone, and the page is then fetched',
    async (status, headers, restMs) => {
      const times = []
      const origin = await site({
        '/': linking('/busy', '/other'),
        '/robots.txt': plain(''),
        '*': (_, response) =>
          response.writeHead(...(times.push(Date.now()) === 1 ? [status, headers] : [200])).end('page'),
      })
      const { rows } = await crawl({ sources: [origin.url()] })
      expect(times[1] - times[0]).toBeGreaterThanOrEqual(restMs)
      expect(byPath(await rows('pages'), 'status')).toEqual({ '/': 200, '/busy': 200, '/other': 200 })
    },
  )

  test('a host that asks for a long pause is listed, and is not asked even when the crawl is resumed', async () => {
    const origin = await site({
      '/': linking('/a', '/b'),
      '/a': { status: 429, headers: { 'retry-after': 3000 } },
    })
    const { rows, path, isFinished } = await crawl({ sources: [origin.url()] })
    await crawl({ sources: [origin.url()] }, { path })
    expect(isFinished).toBe(true)
    expect(origin.paths()).toEqual(['/', '/a'])
    expect(byPath(await rows('errors'), 'reason')['/b']).toMatch(/asked for a pause until \d{4}-/)
  })

  test('sitemaps lead to pages that nothing links to, through an index and gzip, within the scope', async () => {
    const origin = await site({ '*': 'page' })
    const entries = (tag, urls) => urls.map((url) => `<${tag}><loc>${url}</loc></${tag}>`).join('')
    Object.assign(origin.routes, {
      '/robots.txt': plain(`Sitemap: ${origin.url('/index.xml')}`),
      '/index.xml': `<sitemapindex>${entries('sitemap', [origin.url('/one.xml.gz'), origin.url('/two.txt')])}</sitemapindex>`,
      '/one.xml.gz': gzipSync(
        `<urlset>${entries('url', [origin.url('/lone?a=1&amp;b=2'), named(origin, 'other.test')])}</urlset>`,
      ),
      '/two.txt': plain(`${origin.url('/listed')}\r\n`),
    })
    const { rows } = await crawl({ sources: [origin.url()] })
    expect(byPath(await rows('pages'), 'depth')).toEqual({ '/': 0, '/lone?a=1&b=2': 1, '/listed': 1 })
    expect(await (await crawl({ sources: [origin.url()], sitemaps: false })).rows('pages')).toHaveLength(1)
  })
})

describe('traps', () => {
  let serial = 0
  const token = () => `f00d${String(++serial).padStart(16, '0')}`
  const shift = (date, days) => new Date(Date.parse(date) + days * 86_400_000).toISOString().slice(0, 10)

  test.each([
    ['a known session ID', 3, () => linking(`/a?PHPSESSID=${token()}`, `/b;jsessionid=${token()}`)],
    ['an unknown session ID', 40, () => linking(`/a?visit=${++serial}`, `/b?visit=${serial}`)],
    ['a session ID in the path', 40, () => linking(`/s/${token()}/a`, `/s/${token()}/b`)],
    ['a relative link on every path', 10, () => linking('more/')],
    [
      'a calendar of months',
      60,
      ({ searchParams }) => {
        const month = Number(searchParams.get('month'))
        return `Month ${month}: no events. <a href="/events?month=${month - 1}">back</a> <a href="/events?month=${month + 1}">on</a>`
      },
    ],
    [
      'a calendar of days',
      250,
      ({ pathname }) => {
        const day = pathname.split('/')[2] ?? '2024-05-01'
        return `${new Date(day).toDateString()} ${[-31, -1, 1, 31].map((days) => `<a href="/day/${shift(day, days)}">go</a>`).join('')}`
      },
    ],
  ])('%s does not trap the crawl', async (_, mostPages, pageOf) => {
    const origin = await site({ '/robots.txt': plain(''), '*': dynamic(pageOf) })
    await crawl({ sources: [origin.url()], maxPages: 400 })
    expect(origin.paths().length).toBeGreaterThanOrEqual(3)
    expect(origin.paths().length).toBeLessThanOrEqual(mostPages)
  })

  test('a long archive by date, and a long run of numbered pages, are no traps', async () => {
    const word = (number) => number.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit])
    const origin = await site({
      '/robots.txt': plain(''),
      '/': linking('/list?page=1', '/news/2020-01-01'),
      '*': dynamic(({ pathname, searchParams }) => {
        const page = Number(searchParams.get('page'))
        if (page > 0) return page < 80 ? `Page ${page} <a href="?page=${page + 1}">next</a>` : 'end'
        const day = pathname.split('/')[2]
        return day < '2020-03-20'
          ? `A story of ${word(Date.parse(day))} <a href="${shift(day, 1)}">next</a>`
          : 'end'
      }),
    })
    await crawl({ sources: [origin.url()] })
    expect(origin.paths()).toHaveLength(161)
  })

  test('a server that redirects to add a session ID is still read', async () => {
    const origin = await site({
      '/': redirect('/;jsessionid=A1'),
      '/;jsessionid=A1': linking('/a'),
      '/a': 'page',
    })
    const { rows } = await crawl({ sources: [origin.url()] })
    expect(byPath(await rows('pages'), 'status')).toEqual({ '/': 200, '/a': 200 })
  })
})

test('a page that could not be adapted in time still gives its links, with no second fetch', async () => {
  const [node] = network.nodes
  const hurried = {
    run: (task, input, options) => node.workers.run(task, input, input.adapt ? { timeoutMs: 1 } : options),
  }
  const origin = await site({
    '/': `${'<p>A long page.</p>'.repeat(20_000)}${linking('/file')}`,
    '/file': { headers: { 'content-type': 'application/zip' } },
  })
  const { rows } = await crawlWith({ ...node, workers: hurried }, { sources: [origin.url()], adapt: true })
  expect(origin.paths()).toEqual(['/', '/file'])
  expect(await rows('errors')).toEqual([])
})

test('faults that may pass are retried and then listed, and the others are listed at once', async () => {
  await network.add({ fetchTimeoutSeconds: 2, bootstrap: [] })
  const cut = await site({ '/': (request) => request.socket.destroy() })
  const hung = await site({ '/': () => {} })
  const down = await site({ '/robots.txt': { status: 500 }, '/': 'never asked' })
  let flakes = 0
  const origin = await site({
    '/': linking('/gone', '/secret', '/broken', '/flaky', '/loop', '/far/0', '/file.pdf'),
    '/secret': { status: 403 },
    '/broken': { status: 500 },
    '/flaky': (_, response) => response.writeHead(++flakes < 3 ? 502 : 200).end('page'),
    '/loop': redirect('/loop2'),
    '/loop2': redirect('/loop'),
    '/file.pdf': { headers: { 'content-type': 'application/pdf' }, body: linking('/no') },
    ...Object.fromEntries(
      Array.from({ length: 15 }, (_, hop) => [`/far/${hop}`, redirect(`/far/${hop + 1}`)]),
    ),
  })
  const sources = [origin.url(), named(cut, 'cut.test'), named(hung, 'hung.test'), named(down, 'down.test')]
  const { rows, isFinished, path } = await crawlWith(network.nodes[1], { sources })

  expect(isFinished).toBe(true)
  expect(Object.fromEntries((await rows('errors')).map(({ url, reason }) => [url, reason]))).toEqual({
    [origin.url('/gone')]: expect.stringMatching(/404 Not Found$/),
    [origin.url('/secret')]: expect.stringMatching(/403 Forbidden$/),
    [origin.url('/broken')]: expect.stringMatching(/500.*tried 4 times/),
    [origin.url('/loop2')]: 'it redirects in a loop',
    [origin.url('/far/10')]: expect.stringMatching(/limit of 10/),
    [sources[1]]: expect.stringMatching(/broke the connection.*tried 4 times/),
    [sources[2]]: expect.stringMatching(/timed out.*tried 4 times/),
    [sources[3]]: expect.stringMatching(/robots\.txt.*500/),
  })
  expect(['/gone', '/secret', '/broken', '/flaky', '/no'].map(origin.count)).toEqual([1, 1, 4, 3, 0])
  expect(down.count('/')).toBe(0)

  for (const each of [origin, cut, hung, down])
    Object.assign(each.routes, {
      '/robots.txt': '',
      '*': 'mended',
      '/': 'mended',
      '/secret': 'a',
      '/broken': 'a',
      '/loop2': 'a',
      '/far/10': 'a',
    })
  await crawlWith(network.nodes[1], { sources }, { path, retryErrors: true })
  expect(await rows('errors')).toEqual([])
})
