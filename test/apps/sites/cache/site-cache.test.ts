import { randomBytes } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { siteCopy, siteFind, siteGreet, siteWrite } from '../../../../src/apps/sites/cache/site-peers.ts'
import { tempFolder } from '../../../support/folder.ts'
import { startTestNetwork, type TestNetwork, testClock } from '../../../support/network.ts'
import { startOrigin, type TestOrigin } from '../../../support/origin.ts'
import { article, nextLink, siteFolder, visit } from '../support.ts'

const FRESH = { 'cache-control': 'max-age=600' }
const LONG = '<p>The tide turns twice a day, a little later each time.</p>'.repeat(400)

const clock = testClock()
let origin: TestOrigin, network: TestNetwork, sites: string
let one: TestNetwork['nodes'][0], two: typeof one

const titleOf = ({ text }) => /<h1>(.*?)</.exec(text)?.[1]
const read = async (node, path, headers = {}) => titleOf(await visit(node, path, { headers }))
const adapted = (node) => node.meter.counter('snapshots_made', '').value
const page = (response, title, headers = {}, more = '') =>
  response.writeHead(200, { 'content-type': 'text/html', ...headers }).end(article(title, more))
const hangUp = (request) => request.socket.destroy()
const from = (address) => ({ 'x-forwarded-for': address })

beforeAll(async () => {
  origin = await startOrigin()
  sites = siteFolder({ origin: origin.url('') })
  const settings = { sites, trustedProxy: ['127.0.0.1'] }
  network = await startTestNetwork({ size: 2, settings, overrides: { clock } })
  ;[one, two] = network.nodes
})

afterAll(() => network.stop().then(origin.stop))

describe('a stored page', () => {
  test('keeps its origin’s headers, tells its age, and ends with its lifetime or a reload', async () => {
    const headers = {
      ...FRESH,
      'x-robots-tag': 'noindex',
      'x-frame-options': 'DENY',
      'referrer-policy': 'no-referrer',
      'content-language': 'de',
    }
    origin.routes['/aged'] = { headers: { ...headers, age: '100' }, body: article('Aged') }
    await visit(one, '/aged')
    for (const node of [one, two]) {
      const answer = await visit(node, '/aged')
      expect(answer.headers).toMatchObject({ ...headers, age: expect.stringMatching(/^1\d\d$/) })
      expect(answer.headers['content-security-policy']).toContain("frame-ancestors 'none'")
      expect((await visit(node, '/aged', { headers: { 'if-none-match': answer.headers.etag } })).status).toBe(
        304,
      )
    }
    expect(origin.count('/aged')).toBe(1)
    clock.forward(500_000)
    await visit(one, '/aged')
    await visit(one, '/aged', { headers: { 'cache-control': 'max-age=0' } })
    expect(origin.count('/aged')).toBe(3)
  })

  test('without a lifetime is asked for each time, and adapted once', async () => {
    origin.routes['/same'] = article('Same')
    const before = adapted(one)
    await Promise.all([1, 2, 3].map(() => visit(one, '/same')))
    await visit(one, '/same')
    expect([origin.count('/same'), adapted(one) - before]).toEqual([4, 1])
  })

  test('is chosen by Vary, and by a key that Vary forgot', async () => {
    origin.routes['/vary'] = ({ headers }, response) =>
      page(response, `${headers['accept-language']} ${headers['x-api-key']}`, {
        ...FRESH,
        vary: 'Accept-Language',
      })
    const visitors = [
      { 'accept-language': 'de', 'x-api-key': 'k' },
      { 'accept-language': 'de' },
      { 'accept-language': 'fr' },
    ]
    for (const node of [one, one, one, two]) {
      const titles = await Promise.all(visitors.map((headers) => read(node, '/vary', headers)))
      expect(titles).toEqual(['de k', 'de undefined', 'fr undefined'])
    }
    expect(origin.count('/vary')).toBe(3)
  })

  test('that was just sent from the cache is still not given to a visitor with a cookie', async () => {
    origin.routes['/hot'] = ({ headers }, response) => page(response, headers.cookie ?? 'guest', FRESH)
    for (const _ of [1, 2, 3]) expect(await read(one, '/hot')).toBe('guest')
    expect([await read(one, '/hot', { cookie: 'a=b' }), origin.count('/hot')]).toEqual(['a=b', 2])
  })

  test('takes no cookie from a 304 to the next visitor', async () => {
    let sessions = 0
    origin.routes['/tagged'] = ({ headers }, response) =>
      headers['if-none-match']
        ? response.writeHead(304, { 'set-cookie': `SID=${++sessions}`, ...FRESH }).end()
        : page(response, 'Tagged', { etag: '"1"' })
    const answers = [await visit(one, '/tagged'), await visit(one, '/tagged'), await visit(one, '/tagged')]
    expect(answers.map(({ headers }) => headers['set-cookie'])).toEqual([undefined, ['SID=1'], undefined])
    expect([titleOf(answers[1]), answers[1].headers['cache-control']]).toEqual([
      'Tagged',
      'private, max-age=600',
    ])
  })

  test('stands in for a dead origin on every node, unless the origin forbids that or it was for an insider', async () => {
    origin.routes['/plain'] = article('Plain')
    origin.routes['/strict'] = {
      headers: { 'cache-control': 'max-age=0, must-revalidate' },
      body: article('Strict'),
    }
    origin.routes['/admin'] = (request, response) =>
      request.headers['x-forwarded-for'] === '127.0.0.1'
        ? page(response, 'Admin')
        : response.writeHead(403).end()
    await Promise.all([visit(one, '/plain', { headers: from('8.8.8.8') }), visit(one, '/strict')])
    expect(await read(one, '/admin')).toBe('Admin')
    expect((await visit(one, '/admin', { headers: from('8.8.8.8') })).status).toBe(403)
    for (const path of ['/plain', '/strict', '/admin']) origin.routes[path] = hangUp
    for (const node of [one, two]) {
      expect((await visit(node, '/plain', { headers: from('9.9.9.9') })).text).toMatch(
        /saved copy.*<h1>Plain/s,
      )
      expect((await visit(node, '/admin', { headers: from('8.8.8.8') })).status).toBe(502)
    }
    expect((await visit(one, '/strict')).status).toBe(504)
  })
})

describe('the visitor’s request', () => {
  test('goes out once, with its own method and headers, and later screens need no second', async () => {
    origin.routes['/once'] = (_, response) => page(response, `Use ${origin.count('/once')}`, {}, LONG)
    const headers = { accept: 'text/html', 'accept-language': 'de', referer: 'http://mail.test/' }
    const first = await visit(one, '/once', { headers: { ...headers, ...from('8.8.8.8') } })
    expect(origin.requests.at(-1).headers).toMatchObject({ ...headers, ...from('8.8.8.8'), via: '1.1 w2m' })
    for (const node of [one, two])
      expect((await visit(node, nextLink(first.text))).text).toContain('rel="prev"')
    expect([titleOf(first), origin.count('/once')]).toEqual(['Use 1', 1])
    await visit(two, '/once', { method: 'HEAD' })
    expect(origin.requests.at(-1).method).toBe('HEAD')
  })

  test.each(['text/html', 'application/pdf'])('serves a crowd on one node, for %s', async (type) => {
    const body = article('Crowd', LONG)
    origin.routes[`/crowd/${type}`] = { headers: { ...FRESH, 'content-type': type }, body }
    const visits = Array.from({ length: 30 }, (_, index) =>
      visit([one, two][index % 2], `/crowd/${type}`, { headers: from(`8.8.8.${index}`) }),
    )
    expect(new Set((await Promise.all(visits)).map(titleOf))).toEqual(new Set(['Crowd']))
    expect(origin.count(`/crowd/${type}`)).toBeLessThanOrEqual(2)
  })
})

describe('a file', () => {
  test.each([
    [200_000, 1],
    [9_000_000, 2],
  ])('of %i bytes arrives whole under a name that is not ASCII, for %i requests', async (size, count) => {
    const body = randomBytes(size)
    const name = `attachment; filename="${Buffer.from('报告 ü.pdf').toString('latin1')}"`
    const head = { ...FRESH, 'content-type': 'application/pdf', 'content-disposition': name }
    origin.routes[`/file${size}`] = (_, response) =>
      response.writeHead(200, size < 1e6 ? { ...head, 'content-length': size } : head).end(body)
    for (const _ of [1, 2]) {
      const { bytes, headers } = await visit(one, `/file${size}`)
      expect([bytes.equals(body), headers['content-disposition']]).toEqual([true, name])
    }
    expect(origin.count(`/file${size}`)).toBe(count)
  })

  test('gives ranges from the stored copy', async () => {
    origin.routes['/digits'] = {
      headers: { ...FRESH, 'content-type': 'text/plain', etag: '"1"' },
      body: '0123456789',
    }
    await visit(one, '/digits')
    const asked = [{ range: 'bytes=2-4' }, { range: 'bytes=20-' }, { range: 'bytes=2-4', 'if-range': '"0"' }]
    const answers = await Promise.all(asked.map((headers) => visit(one, '/digits', { headers })))
    expect(answers.map(({ status, text }) => `${status} ${text}`)).toEqual([
      '206 234',
      '416 ',
      '200 0123456789',
    ])
    expect(origin.count('/digits')).toBe(1)
  })

  test('that breaks off is not stored', async () => {
    origin.routes['/cut'] = (_, response) =>
      response.writeHead(200, FRESH).write('half', () => response.destroy())
    await expect(visit(one, '/cut')).rejects.toThrow()
    origin.routes['/cut'] = { headers: { 'content-type': 'text/plain' }, body: 'whole' }
    expect((await visit(one, '/cut')).text).toBe('whole')
  })
})

describe('a write', () => {
  function editable(path) {
    let version = 1
    origin.routes[path] = (_, response) => page(response, `Version ${version}`, FRESH)
    origin.routes[`${path}/edit`] = (_, response) => {
      version++
      response.writeHead(303, { location: `${path}#saved` }).end()
    }
    return (node) => visit(node, `${path}/edit`, { method: 'POST', headers: { cookie: 'a=b' }, body: 'a=b' })
  }

  test('has reached every node when the visitor hears of it', async () => {
    const edit = editable('/wiki')
    expect([await read(one, '/wiki'), await read(two, '/wiki')]).toEqual(['Version 1', 'Version 1'])
    for (const node of [one, one, two, two]) await read(node, '/wiki')
    await edit(one)
    expect([await read(two, '/wiki'), await read(one, '/wiki')]).toEqual(['Version 2', 'Version 2'])
  })

  test('is not undone by a read that was under way', async () => {
    const edit = editable('/race')
    const current = origin.routes['/race']
    const held = new Promise((resolve) => {
      origin.routes['/race'] = (_, response) => resolve(response)
    })
    const early = read(two, '/race')
    const response = await held
    origin.routes['/race'] = current
    await edit(one)
    page(response, 'Version 1', FRESH)
    expect([await early, await read(two, '/race')]).toEqual(['Version 1', 'Version 2'])
  })

  test('reaches a node that was off, whose other pages outlast the restart', async () => {
    const [edit, data] = [editable('/missed'), tempFolder()]
    origin.routes['/lasting'] = { headers: FRESH, body: article('Lasting', LONG) }
    const before = await network.add({ data })
    await Promise.all([visit(before, '/missed'), visit(before, '/lasting')])
    await before.crash()
    await edit(one)
    const after = await network.add({ data })
    onTestFinished(after.crash)
    await expect.poll(() => read(after, '/missed')).toBe('Version 2')
    expect([await read(after, '/lasting'), origin.count('/lasting')]).toEqual(['Lasting', 1])
  })

  test('that fails says whether it was sent, and never where to', async () => {
    const gone = await startOrigin()
    await gone.stop()
    const node = await network.add({ sites: siteFolder({ origin: gone.url('') }) })
    onTestFinished(node.crash)
    origin.routes['/lost'] = hangUp
    const pages = await Promise.all(
      [node, one].map((to) => visit(to, '/lost', { method: 'POST', body: 'a=b' })),
    )
    expect(pages[0].text).toContain('was not sent')
    expect(pages[1].text).toContain('may have acted')
    for (const { text } of [...pages, await visit(node, '/')]) expect(text).not.toContain('127.0.0.1')
  })
})

test('a damaged cache file is replaced', async () => {
  const data = tempFolder()
  writeFileSync(join(data, 'sites.db'), randomBytes(9000))
  origin.routes['/after'] = article('After')
  const node = await network.add({ data })
  onTestFinished(node.crash)
  expect(await read(node, '/after')).toBe('After')
})

test('a member without the site file gets nothing, though it repeats all that the site’s nodes announce', async () => {
  const member = await network.add({ sites: undefined })
  onTestFinished(member.crash)
  await network.settled()
  origin.routes['/inside'] = { headers: FRESH, body: article('Inside') }
  await visit(one, '/inside')
  const [proof] = one.network.profile.sites
  member.network.localPeer.update({ sites: [proof, ...two.network.profile.sites] })
  await expect
    .poll(() => one.network.peers().find(({ id }) => id === member.peerId).profile.sites)
    .toHaveLength(2)
  for (const op of [siteGreet, siteFind, siteCopy, siteWrite]) {
    const asking = member.network.rpc.request(one.peerId, op, { proof, key: 'a', variant: 'a', writes: [] })
    await expect(asking).rejects.toMatchObject({ code: 'declined' })
  }
  expect(network.nodes.map(({ store }) => store.stats().blocks)).toEqual([0, 0, 0])
})

test('a picture’s key works on the site’s nodes alone, and takes no link off the site', async () => {
  const elsewhere = await startOrigin()
  const apart = await startTestNetwork({ size: 1, settings: { sites } })
  onTestFinished(() => apart.stop().then(elsewhere.stop))
  origin.routes['/pictured'] = article(
    'P',
    `<p><img src="${elsewhere.url('/gone.jpg')}" width="400" height="300"></p>`,
  )
  const src = /<img src="([^"]*)"/.exec((await visit(one, '/pictured')).text)[1].replace('&amp;', '&')
  const statusAt = async (node, accept) => (await visit(node, src, { headers: { accept } })).status
  expect([await statusAt(two, 'image/*'), await statusAt(apart.nodes[0], 'image/*')]).toEqual([302, 404])
  expect(await statusAt(one, 'text/html,*/*')).toBe(415)
})

test('a cookie loses Secure only where the visitor is known to be on plain HTTP', async () => {
  origin.routes['/secure'] = { status: 204, headers: { 'set-cookie': 'a=b; Secure' } }
  const node = await network.add({ trustedProxy: [] })
  onTestFinished(node.crash)
  const host = `m.example.test:${new URL(node.url).port}`
  const cookieFor = async (headers) => (await visit(node, '/secure', { headers })).headers['set-cookie'][0]
  expect(await cookieFor({ host })).toBe('a=b')
  const posted = await visit(node, '/secure', { method: 'POST', headers: { host }, body: 'a=b' })
  expect(posted.headers['set-cookie']).toEqual(['a=b'])
  for (const headers of [{}, { host, ...from('8.8.8.8') }, { host, 'x-forwarded-proto': 'https' }])
    expect(await cookieFor(headers)).toBe('a=b; Secure')
})
