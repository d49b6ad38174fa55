import { hash, randomBytes } from 'node:crypto'
import { gzipSync } from 'node:zlib'
import sharp from 'sharp'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { startTestNetwork, type TestNetwork } from '../../../support/network.ts'
import { startOrigin, type TestOrigin } from '../../../support/origin.ts'
import { article, DOMAIN, nextLink, siteFolder, visit } from '../support.ts'

let origin: TestOrigin, news: TestOrigin, elsewhere: TestOrigin
let network: TestNetwork, node: TestNetwork['nodes'][0]

const picture = (width, height) =>
  sharp({ create: { width, height, channels: 3, background: 'teal' } })
    .jpeg()
    .toBuffer()
const lastRequest = () => origin.requests.at(-1)

beforeAll(async () => {
  ;[origin, news, elsewhere] = await Promise.all([startOrigin(), startOrigin(), startOrigin()])
  const list = { select: 'ul', item: 'li', fields: { title: 'a', link: 'a' } }
  const sites = siteFolder(
    {
      origin: origin.url(''),
      domains: [DOMAIN, 'wap.example.test'],
      replaceDomains: { [`127.0.0.1:${news.port}`]: `news.${DOMAIN}` },
      ignoreCookies: ['_ga'],
      cacheSeconds: 300,
      rules: [
        { url: '^/list', template: 'list', blocks: { title: { select: 'h1' }, list } },
        { url: '^/once', cacheSeconds: 0 },
        { url: '^/brief', cacheSeconds: 1 },
      ],
    },
    {
      'list.liquid':
        '<h1>{{ blocks.title.text }}</h1>{% for item in blocks.list.items %}[{{ item.title }}]{% endfor %}',
      'other.yaml': `origin: ${elsewhere.url('')}\ndomains: [m.other.test]`,
    },
  )
  network = await startTestNetwork({ size: 1, settings: { sites, http: '127.0.0.1:0' } })
  ;[node] = network.nodes
})

afterAll(async () => {
  await network.stop()
  await Promise.all([origin, news, elsewhere].map((server) => server.stop()))
})

describe('the host', () => {
  test('chooses the site, whose paths hide the portal’s', async () => {
    origin.routes['/status'] = article('Main')
    news.routes['/status'] = article('News')
    elsewhere.routes['/status'] = article('Other')
    const hosts = ['WAP.example.test:81', `news.${DOMAIN}`, 'm.other.test']
    const pages = await Promise.all(hosts.map((host) => visit(node, '/status', { headers: { host } })))
    expect(pages.map(({ text }) => /<h1>(.*?)</.exec(text)[1])).toEqual(['Main', 'News', 'Other'])
    expect((await visit(node, '/api/status', { headers: { host: 'no.site.test' } })).text).toContain(
      '--portal-host',
    )
  })

  test('decides where links lead, though the page is fetched once', async () => {
    origin.routes['/links'] = article(
      'Links',
      `<p>See <a href="${origin.url('/a?b=1')}">this</a> and <a href="${news.url('/n')}">that</a>, both of them good.</p>`,
    )
    const pages = [
      await visit(node, '/links'),
      await visit(node, '/links', { headers: { host: 'wap.example.test:81' } }),
    ]
    expect(pages[0].text).toContain(`<a href="/a?b=1">this</a> and <a href="http://news.${DOMAIN}/n">`)
    expect(pages[1].text).toContain(`<a href="http://news.${DOMAIN}:81/n">`)
    expect(origin.count('/links')).toBe(1)
  })
})

describe('the origin', () => {
  test.each([{}, { cookie: 'a=b' }])('sees its own host and a desktop browser, with %j', async (headers) => {
    const phone = {
      'user-agent': 'Nokia6300',
      accept: 'text/vnd.wap.wml',
      'sec-ch-ua-mobile': '?1',
      'x-forwarded-host': DOMAIN,
    }
    await visit(node, `/who?${Object.keys(headers)}`, { headers: { ...phone, ...headers } })
    const seen = lastRequest().headers
    expect(seen).toMatchObject({
      host: `127.0.0.1:${origin.port}`,
      accept: expect.stringMatching(/^text\/html/),
    })
    expect(seen['user-agent']).toMatch(/Windows NT/)
    expect(Object.keys(seen).filter((name) => /sec-ch|forwarded-host/.test(name))).toEqual([])
  })

  test('gets queries, cookies and bodies byte for byte, and its own Origin and Referer', async () => {
    const body = randomBytes(3_000_000)
    origin.routes['/post'] = async (request, response) =>
      response.end(hash('sha1', Buffer.concat(await request.toArray())))
    const path = `/post?q=%d0%C2+'"&&x=%`
    const headers = {
      cookie: 'n=\xd0\xc2; _ga=1',
      origin: `http://${DOMAIN}`,
      referer: `http://${DOMAIN}/form?a=1&blockid=x`,
    }
    const answer = await visit(node, path, { method: 'POST', headers, body })
    expect(answer.text).toBe(hash('sha1', body))
    expect(lastRequest()).toMatchObject({
      url: path,
      headers: {
        cookie: headers.cookie,
        origin: origin.url(''),
        referer: origin.url('/form?a=1'),
        'content-length': '3000000',
      },
    })
    await visit(node, "/raw?q='")
    expect(lastRequest().url).toBe("/raw?q='")
  })

  test.each([301, 302, 307])('has its %i and its cookie rewritten', async (status) => {
    const headers = {
      location: news.url('/next?a=%D0#top'),
      'set-cookie': 'a=\xd0\xc2; Domain=127.0.0.1; Path=/',
    }
    origin.routes[`/go${status}`] = { status, headers }
    expect(await visit(node, `/go${status}`)).toMatchObject({
      status,
      headers: {
        location: `http://news.${DOMAIN}/next?a=%D0#top`,
        'set-cookie': [`a=\xd0\xc2; Domain=${DOMAIN}; Path=/`],
      },
    })
  })

  test('is asked once for a permanent redirect, which leads to each visitor’s own domain', async () => {
    origin.routes['/moved'] = { status: 301, headers: { location: 'here' } }
    for (const host of [DOMAIN, 'wap.example.test']) {
      expect(await visit(node, '/moved', { headers: { host } })).toMatchObject({
        status: 301,
        headers: { location: `http://${host}/here` },
      })
    }
    expect(origin.count('/moved')).toBe(1)
  })

  test.each([401, 403, 404, 500, 503])(
    'has its %i and its own words shown, for one request each',
    async (status) => {
      const headers = { 'www-authenticate': 'Basic', 'retry-after': '7' }
      origin.routes[`/e${status}`] = { status, headers, body: article(`Sorry ${status}`) }
      for (const count of [1, 2]) {
        expect(await visit(node, `/e${status}`)).toMatchObject({
          status,
          headers,
          text: expect.stringContaining(`<h1>Sorry ${status}`),
        })
        expect(origin.count(`/e${status}`)).toBe(count)
      }
    },
  )
})

describe('a personal exchange', () => {
  test('has its pictures from other hosts scaled, but never kept', async () => {
    elsewhere.routes['/mine.jpg'] = {
      headers: { 'content-type': 'image/jpeg' },
      body: await picture(360, 360),
    }
    origin.routes['/album'] = article(
      'Album',
      `<p><img src="${elsewhere.url('/mine.jpg?token=1')}" width="360" height="360"></p>`,
    )
    const [, src] = /<img src="([^"]*)"/.exec(
      (await visit(node, '/album', { headers: { cookie: 'a=b' } })).text,
    )
    for (const count of [1, 2]) {
      const { bytes } = await visit(node, src.replaceAll('&amp;', '&'))
      expect([(await sharp(bytes).metadata()).width, elsewhere.count('/mine.jpg')]).toEqual([180, count])
    }
  })

  test('follows a page’s refresh, after showing what the page has to say', async () => {
    const post = (seconds) => {
      origin.routes['/in'] =
        `<meta http-equiv="refresh" content="${seconds};url=${origin.url('/member')}"><p>Welcome back.`
      return visit(node, '/in', { method: 'POST', body: 'a=b' })
    }
    expect(await post(0)).toMatchObject({ status: 303, headers: { location: `http://${DOMAIN}/member` } })
    expect(await post(1)).toMatchObject({
      headers: { refresh: `1; url=http://${DOMAIN}/member` },
      text: expect.stringContaining('Welcome back.'),
    })
  })

  test('gets an error page if the origin breaks off during an upload, and the origin’s own if it refuses early', async () => {
    origin.routes['/cut'] = (request) => request.socket.destroy()
    origin.routes['/refuse'] = { status: 413, body: article('Too large') }
    const post = (path) =>
      visit(node, path, { method: 'POST', body: randomBytes(200_000), headers: { connection: 'keep-alive' } })
    expect((await post('/cut')).status).toBe(502)
    expect(await post('/refuse')).toMatchObject({
      status: 413,
      text: expect.stringContaining('<h1>Too large'),
    })
  })

  test('gives visitors who ask at one moment a cookie and a page each', async () => {
    const VISITORS = 4
    let sessions = 0
    const arrived = deferred()
    origin.routes['/session'] = async (_, response) => {
      const id = ++sessions
      await arrived.promise
      response.writeHead(200, {
        'content-type': 'text/html',
        'set-cookie': `SID=${id}`,
        'cache-control': 'public, max-age=600',
      })
      response.end(article(`Session ${id}`))
    }
    const visits = Array.from({ length: VISITORS }, () => visit(node, '/session'))
    await expect.poll(() => sessions).toBe(1)
    arrived.resolve()
    const answers = [...(await Promise.all(visits)), await visit(node, '/session')]
    for (const { headers, text } of answers) {
      expect(text).toContain(`<h1>Session ${headers['set-cookie'][0].slice(4)}</h1>`)
      expect(headers['cache-control']).toBe('no-store')
    }
    expect(new Set(answers.map(({ headers }) => headers['set-cookie'][0])).size).toBe(VISITORS + 1)
    expect(origin.count('/session')).toBe(VISITORS + 1)
  })

  test.each(['cookie', 'authorization'])('with %s neither reads nor fills the cache', async (name) => {
    origin.routes[`/me-${name}`] = (request, response) =>
      response
        .setHeader('content-type', 'text/html')
        .end(article(`Hello ${request.headers[name] ?? 'guest'}`))
    const greeting = async (headers) =>
      /<h1>Hello (.*?)</.exec((await visit(node, `/me-${name}`, { headers })).text)[1]
    const greetings = []
    for (const headers of [{ [name]: 'ann' }, {}, { [name]: 'bob' }, { [name]: 'bob' }, {}])
      greetings.push(await greeting(headers))
    expect(greetings).toEqual(['ann', 'guest', 'bob', 'bob', 'guest'])
    expect(origin.count(`/me-${name}`)).toBe(4)
  })

  test('is not made by an ignored cookie, which is not passed on either', async () => {
    origin.routes['/counted'] = { headers: { 'set-cookie': '_ga=2' }, body: article('Counted') }
    const answers = [
      await visit(node, '/counted', { headers: { cookie: '_ga=1' } }),
      await visit(node, '/counted'),
    ]
    expect(answers.map(({ headers }) => headers['set-cookie'])).toEqual([undefined, undefined])
    expect(answers[1].headers).toMatchObject({
      'cache-status': expect.stringContaining('hit'),
      vary: expect.stringContaining('Cookie'),
    })
    expect(
      origin.requests.filter(({ url }) => url === '/counted').map(({ headers }) => headers.cookie),
    ).toEqual([undefined])
  })

  test.each([
    ['/no-store', { 'cache-control': 'no-store' }],
    ['/private', { 'cache-control': 'private' }],
    ['/once', {}],
  ])('is how %s is handled too', async (path, headers) => {
    origin.routes[path] = { headers, body: article('Alone') }
    for (const count of [1, 2]) {
      expect((await visit(node, path)).text).toContain('<h1>Alone')
      expect(origin.count(path)).toBe(count)
    }
  })
})

describe('a long page', () => {
  async function readOn(path, headers = {}) {
    const screens = []
    for (let next = path; next !== undefined; next = nextLink(screens.at(-1)))
      screens.push((await visit(node, next, { headers })).text)
    return screens
  }
  const numbers = Array.from({ length: 300 }, (_, index) => index)
  const paragraphs = numbers.map(
    (index) =>
      `<p id="p${index}">Paragraph [${index}] tells of the tide, which turns twice a day, and of the moon.</p>`,
  )
  const numbersIn = (screens) =>
    Array.from(screens.join('').matchAll(/\[(\d+)\]/g), ([, number]) => Number(number))

  test('is split into screens that lose nothing, and a link to an anchor finds its screen', async () => {
    origin.routes['/long'] = article(
      'Long',
      `<p>It all ends in <a href="#p299">the last part</a> of this text.</p>${paragraphs.join('')}`,
    )
    const screens = await readOn('/long?a=1')
    expect(screens.length).toBeGreaterThan(2)
    expect(numbersIn(screens)).toEqual(numbers)
    expect(Math.max(...screens.map((screen) => gzipSync(screen).length))).toBeLessThan(14_000)
    const [, anchored] = /href="([^"]*)#p299"/.exec(screens[0])
    expect((await visit(node, anchored.replace('&amp;', '&'))).text).toContain('id="p299"')
    expect(origin.requests.filter(({ url }) => url.startsWith('/long')).map(({ url }) => url)).toEqual([
      '/long?a=1',
    ])
  })

  test('is whole for a visitor with a cookie', async () => {
    origin.routes['/whole'] = article('Long', paragraphs.join(''))
    const screens = await readOn('/whole', { cookie: 'a=b' })
    expect([screens.length, numbersIn(screens)]).toEqual([1, numbers])
  })

  test('of a list keeps its heading on every screen, and gets a pager that its template forgot', async () => {
    origin.routes['/list'] =
      `<h1>All</h1><ul>${numbers.map((index) => `<li><a href="/story/${index}">${index}</a>`).join('')}</ul>`
    const screens = await readOn('/list')
    expect(screens.length).toBeGreaterThan(2)
    expect(numbersIn(screens)).toEqual(numbers)
    expect(screens.filter((screen) => !screen.includes('<h1>All</h1>'))).toEqual([])
  })

  test('keeps a form whole, however large its hidden field', async () => {
    const state = randomBytes(15_000).toString('base64')
    const form = `<form method="post"><input type="hidden" name="state" value="${state}"><input name="user"><input type="submit"></form>`
    origin.routes['/form'] = article('Form', form)
    const first = (await visit(node, '/form')).text
    const links = Array.from(first.matchAll(/href="(\/form\?blockid=[^"]*)"/g), ([, link]) => link)
    const screens = [first, ...(await Promise.all(links.map(async (link) => (await visit(node, link)).text)))]
    expect(screens.find((screen) => screen.includes('name="user"'))).toContain(state)
  })
})

describe('a kept page', () => {
  test('is revalidated after cacheSeconds, and outlasts a failing origin', async () => {
    let isDown = false
    origin.routes['/brief'] = (request, response) => {
      const status = isDown ? 502 : request.headers['if-none-match'] === '"1"' ? 304 : 200
      response.writeHead(status, { 'content-type': 'text/html', etag: '"1"' }).end(article(`Brief ${status}`))
    }
    const read = async () => (await visit(node, '/brief')).text
    await expect.poll(async () => (await read()) && lastRequest().headers['if-none-match']).toBe('"1"')
    expect(await read()).toContain('<h1>Brief 200')
    isDown = true
    await expect.poll(read).toMatch(/saved copy.*<h1>Brief 200/)
  })
})

describe('a picture', () => {
  const sizeOf = async ({ bytes }) =>
    sharp(bytes)
      .metadata()
      .then(({ width, height }) => [width, height])

  test.each([{}, { cookie: 'a=b' }])(
    'is scaled in proportion if wide, and else untouched, with %j',
    async (headers) => {
      const narrow = await picture(120, 900)
      origin.routes['/wide'] = { headers: { 'content-type': 'image/jpeg' }, body: await picture(900, 600) }
      origin.routes['/narrow'] = { headers: { 'content-type': 'image/jpeg' }, body: narrow }
      origin.routes['/broken'] = { headers: { 'content-type': 'image/png' }, body: 'not a picture' }
      expect(await sizeOf(await visit(node, '/wide', { headers }))).toEqual([180, 120])
      expect((await visit(node, '/narrow', { headers })).bytes).toEqual(narrow)
      expect((await visit(node, '/broken', { headers })).text).toBe('not a picture')
    },
  )

  test('on another host is scaled too, but only if a page named it', async () => {
    elsewhere.routes['/cdn.jpg'] = {
      headers: { 'content-type': 'image/jpeg' },
      body: await picture(360, 360),
    }
    const images = ['/cdn.jpg', '/gone.jpg'].map(
      (path) => `<p><img src="${elsewhere.url(path)}" width="360" height="360"></p>`,
    )
    origin.routes['/pictured'] = article('Pictured', images.join(''))
    const { text } = await visit(node, '/pictured')
    const [scaled, gone] = Array.from(text.matchAll(/<img src="([^"]*)"/g), ([, src]) =>
      src.replace('&amp;', '&'),
    )
    expect(await sizeOf(await visit(node, scaled))).toEqual([180, 180])
    expect(await visit(node, gone)).toMatchObject({
      status: 302,
      headers: { location: elsewhere.url('/gone.jpg') },
    })
    expect((await visit(node, scaled.replace('cdn', 'unnamed'))).status).toBe(404)
    expect(elsewhere.count('/unnamed.jpg')).toBe(0)
  })
})

describe('any other resource', () => {
  const file = randomBytes(500_000)

  test('streams through unchanged for one request, ranges included', async () => {
    origin.routes['/download'] = ({ headers: { range } }, response) => {
      const headers = { 'content-type': 'application/pdf', 'accept-ranges': 'bytes' }
      if (range !== 'bytes=10-19') return response.writeHead(200, headers).end(file)
      response
        .writeHead(206, { ...headers, 'content-range': `bytes 10-19/${file.length}` })
        .end(file.subarray(10, 20))
    }
    expect((await visit(node, '/download')).bytes.equals(file)).toBe(true)
    expect(origin.count('/download')).toBe(1)
    expect(await visit(node, '/download', { headers: { range: 'bytes=10-19' } })).toMatchObject({
      status: 206,
      headers: { 'content-range': 'bytes 10-19/500000', 'content-type': 'application/pdf' },
      bytes: file.subarray(10, 20),
    })
  })

  test('is unzipped for a visitor who does not take gzip, and is private if it is personal', async () => {
    const headers = {
      'content-type': 'text/css',
      'content-encoding': 'gzip',
      'cache-control': 'public, max-age=60',
    }
    origin.routes['/style'] = { headers, body: gzipSync('p{}') }
    expect((await visit(node, '/style')).text).toBe('p{}')
    expect(
      await visit(node, '/style', { headers: { cookie: 'a=b', 'accept-encoding': 'gzip, br' } }),
    ).toMatchObject({
      headers: { 'content-encoding': 'gzip', 'cache-control': 'private, max-age=60' },
      bytes: gzipSync('p{}'),
    })
  })
})

function deferred() {
  const made = {}
  made.promise = new Promise((resolve) => Object.assign(made, { resolve }))
  return made
}
