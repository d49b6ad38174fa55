import { parseHTML } from 'linkedom'
import sharp from 'sharp'
import { afterEach, expect, test } from 'vitest'
import { loggedTarget } from '../../../../src/apps/portal/logged-target.ts'
import { parseAddress } from '../../../../src/model/address.ts'
import { runCommand } from '../../../support/command.ts'
import { isOnDisk } from '../../../support/disk.ts'
import { tempFolder } from '../../../support/folder.ts'
import { startTestNetwork, testClock } from '../../../support/network.ts'
import { startOrigin } from '../../../support/origin.ts'
import { article } from '../reading.ts'
import { send } from './send.ts'

const DAY = 24 * 3600_000
const cleanups = []
afterEach(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup()
})

const png = await sharp({ create: { width: 600, height: 400, channels: 3, background: '#28a' } })
  .png()
  .toBuffer()
const story = () => ({
  '/story': article(
    'The ferry',
    4,
    '<img src="/ferry.png" width="600" height="400" alt="A ferry"><a rel="next" href="/story?page=2">Next page</a>',
  ),
  '/story?page=2': article('The ferry, continued'),
  '/ferry.png': { body: png, headers: { 'content-type': 'image/png' } },
})

/** A site behind a link that starts cut: every name then fails to resolve, as it does offline. */
async function setUp(routes = story(), settings = {}) {
  const clock = testClock()
  const origin = await startOrigin(routes)
  const link = { isUp: false, tries: 0 }
  const lookup = async () => {
    link.tries++
    if (link.isUp) return ['127.0.0.1']
    throw Object.assign(new Error('offline'), { code: 'EAI_AGAIN' })
  }
  const data = tempFolder()
  const net = await startTestNetwork({ size: 0, overrides: { clock, lookup } })
  cleanups.push(origin.stop, net.stop)
  const world = {
    ...{ clock, origin, link, net, data },
    node: await net.add({ data, ...settings }),
    url: (path, host = 'site.test') => `http://${host}:${origin.port}${path}`,
    get: (path, headers = {}) => send(world.node.url + path, { headers }),
    read: (path, route = '/read') => world.get(`${route}?url=${encodeURIComponent(world.url(path))}`),
    post: (form, headers = {}, from = undefined) => send(`${world.node.url}/later`, { form, headers, from }),
    async ask(path) {
      const { status, headers } = await world.post({ url: world.url(path) })
      expect(status).toBe(303)
      await world.node.later.round()
      return headers.location
    },
    status: async (ticket) => (await world.get(ticket)).text,
    async connect() {
      link.isUp = true
      await world.node.later.round()
    },
    /** A restart also closes the sockets that were open. */
    async cutAndRestart(more = {}) {
      await world.node.crash()
      link.isUp = false
      world.node = await net.add({ data, ...settings, ...more })
    },
  }
  return world
}

test('a failed read offers the page, which comes after a crash and is read whole in the next outage', async () => {
  const world = await setUp()
  expect((await world.get('/')).text).toContain('has not been tried yet')
  const failed = await world.read('/story')
  expect([failed.status, failed.text]).toEqual([502, expect.stringContaining('may be down')])
  expect((await world.get('/')).text).toContain('may be down')
  const inputs = parseHTML(failed.text).document.querySelectorAll('form[action="/later"] input[name]')
  const form = Object.fromEntries([...inputs].map((input) => [input.name, input.value]))
  const ticket = (await world.post(form, { origin: 'null' })).headers.location
  expect(await world.status(ticket)).toContain('has not come yet')

  await world.cutAndRestart()
  world.clock.forward(90 * DAY)
  await world.node.later.round()
  await world.connect()
  expect(await world.status(ticket)).toMatch(/has come.*Pages: 2\. Pictures: 1\./s)
  expect((await world.get('/')).text).toContain('internet is up')

  await world.cutAndRestart()
  world.clock.forward(29 * DAY)
  expect((await world.read('/story')).text).toContain('Paragraph 0 of The ferry')
  expect((await world.read('/story?page=2')).text).toContain('The ferry, continued')
  expect((await world.read('/story', '/api/page')).status).toBe(200)
  const picture = await world.get(`/image?width=180&url=${world.url('/ferry.png')}`)
  expect((await sharp(picture.body).metadata()).width).toBe(180)

  world.clock.forward(2 * DAY)
  await world.cutAndRestart()
  expect([(await world.get(ticket)).status, (await world.read('/story')).status]).toEqual([404, 502])
  expect(world.node.store.pins.holders()).toEqual([])
})

test('a page comes through a peer, which keeps nothing of it, and no-store holds there too', async () => {
  const world = await setUp({
    ...story(),
    '/own': { body: article('Own'), headers: { 'cache-control': 'no-store' } },
  })
  const tickets = [await world.ask('/story'), await world.ask('/own')]
  const peer = await world.net.add({}, { lookup: async () => ['127.0.0.1'] })
  await world.net.settled()
  await world.node.later.round()
  expect(await world.status(tickets[0])).toMatch(/Pages: 2\. Pictures: 1\./)
  expect(await world.status(tickets[1])).toContain('no-store')
  expect((await world.get('/')).text).toContain('through other nodes')
  expect(peer.store.stats().blocks).toBe(0)
})

const login = (request) =>
  `<title>Wi-Fi</title><h1>Ship Wi-Fi</h1><p>Log in to go on to ${request.url}. Session ${Math.random()}.</p>`
const page = (request, response, headers = {}) =>
  response.writeHead(200, { 'content-type': 'text/html', ...headers }).end(login(request))
test.each([
  ['a page', page],
  ['a no-store page', (request, response) => page(request, response, { 'cache-control': 'no-store' })],
  [
    'a redirect',
    (request, response) =>
      request.url.startsWith('/login')
        ? page(request, response)
        : response.writeHead(302, { location: `/login?to=${request.url}` }).end(),
  ],
])('a captive portal that answers with %s is waited out', async (_, portal) => {
  const world = await setUp({ '*': portal })
  const ticket = await world.ask('/story')
  const echoing = await world.ask('/ship/wi-fi/log-in')
  await world.connect()
  await world.node.later.round()
  for (const each of [ticket, echoing])
    expect(await world.status(each)).toMatch(/has not come yet.*Wi-Fi login page/s)
  expect(isOnDisk(world.node.store.db, 'Ship Wi-Fi')).toBe(false)
  // A reader's own try leaves the login page in the cache.
  world.clock.forward(11_000)
  expect((await world.read('/story')).text).toContain('Ship Wi-Fi')

  delete world.origin.routes['*']
  Object.assign(world.origin.routes, story())
  await world.node.later.round()
  expect(await world.status(ticket)).toContain('has come')
  await world.cutAndRestart()
  expect((await world.read('/story')).text).toContain('Paragraph 0 of The ferry')
})

test('a site that sends unknown addresses home, or says "not found" with 200, is no captive portal', async () => {
  const world = await setUp({ '/': article('Home'), '*': { status: 302, headers: { location: '/' } } })
  world.link.isUp = true
  expect(await world.status(await world.ask('/'))).toContain('has come')
  world.origin.routes['*'] = '<title>Home</title><p>Sorry, we have no such page.</p>'
  expect(await world.status(await world.ask('/'))).toContain('has come')
})

test('pictures that the link lost are fetched when it is back', async () => {
  const routes = story()
  const world = await setUp({ ...routes, '/ferry.png': (request) => request.socket.destroy() })
  const ticket = await world.ask('/story')
  await world.connect()
  expect(await world.status(ticket)).toMatch(/Pictures: 0.*still being fetched/s)
  world.origin.routes['/ferry.png'] = routes['/ferry.png']
  await world.node.later.round()
  expect(await world.status(ticket)).toContain('Pictures: 1')
  expect(world.origin.count('/story?page=2')).toBe(1)
})

test('secrets and no-store pages reach neither disk nor log, and the reader is told', async () => {
  const world = await setUp({
    '/own': { body: article('Payslip'), headers: { 'cache-control': 'no-store' } },
  })
  expect((await world.read('/reset?token=hunter2')).text).toContain('looks secret')
  const refused = await world.post({ url: world.url('/reset?token=hunter2') })
  expect([refused.status, refused.text]).toEqual([422, expect.stringContaining('looks secret')])
  const tickets = [await world.ask('/own'), await world.ask('/missing')]
  await world.connect()
  expect(await world.status(tickets[0])).toMatch(/is not kept.*no-store/s)
  expect(await world.status(tickets[1])).toContain('no such page')
  for (const text of ['hunter2', 'Payslip']) expect(isOnDisk(world.node.store.db, text)).toBe(false)
  expect(loggedTarget(tickets[0])).toBe('/[secret]')
})

test("another site's page cannot post", async () => {
  const world = await setUp()
  const url = world.url('/story')
  const [, token] = /name="token" value="(.*?)"/.exec((await world.get('/later')).text)
  const statusOf = async (...post) => (await world.post(...post)).status
  for (const headers of [
    { origin: 'http://other.test' },
    { origin: 'null', 'sec-fetch-site': 'cross-site' },
    { 'sec-fetch-site': 'same-site' },
    { referer: 'http://other.test/' },
  ])
    expect(await statusOf({ url, token }, headers)).toBe(403)
  expect(await statusOf({ url }, { origin: 'null' })).toBe(403)
  expect(await statusOf({ url, token }, { origin: 'null' }, '127.0.0.2')).toBe(403)
  expect(isOnDisk(world.node.store.db, url)).toBe(false)

  for (const headers of [{}, { origin: world.node.url }, { origin: 'null', 'sec-fetch-site': 'same-origin' }])
    expect(await statusOf({ url }, headers)).toBe(303)
  expect((await world.get('/later')).text).not.toContain('site.test')
  expect([await statusOf({}), await statusOf({ url: 'x'.repeat(50_000) })]).toEqual([400, 413])
  const body = new FormData()
  body.set('url', url)
  expect(await (await fetch(`${world.node.url}/later`, { method: 'POST', body })).text()).toContain(
    'not come yet',
  )
})

test('each client and the whole are bounded, a dead link gets few tries, and one round serves all', async () => {
  const world = await setUp({ '/robots.txt': { status: 404 }, '/a': article('A') })
  const tickets = []
  for (let count = 0; count < 20; count++)
    tickets.push((await world.post({ url: world.url('/a', `s${count}.test`) })).headers.location)
  const more = { url: world.url('/more') }
  expect((await world.post(more)).status).toBe(429)
  const others = Array.from({ length: 480 }, (_, index) =>
    world.node.later.add(parseAddress(world.url('/a', `other${index}.test`)), `client ${index}`),
  )
  expect((await world.post(more, {}, '127.0.0.2')).status).toBe(503)
  await world.node.later.round()
  world.link.tries = 0
  await world.node.later.round()
  // The node's own two probes of a dead uplink may fall into the round.
  expect(world.link.tries).toBeGreaterThanOrEqual(8)
  expect(world.link.tries).toBeLessThanOrEqual(10)

  for (const { ticket } of others) world.node.later.cancel(ticket)
  await send(world.node.url + tickets.pop(), { form: {} })
  expect((await world.post(more)).status).toBe(303)
  await world.connect()
  for (const ticket of tickets) expect(await world.status(ticket)).toContain('has come')
})

test('a full store keeps the page, and one client who takes too much loses their own oldest', async () => {
  const noise = (name) => {
    const words = Array.from({ length: 8000 }, () => Math.random().toString(36).slice(2, 9)).join(' ')
    return article(name, 1, words.replace(/(.{400}) /g, '<p>$1</p>'))
  }
  const world = await setUp(
    {
      ...story(),
      '/robots.txt': { status: 404 },
      '*': (request, response) => response.setHeader('content-type', 'text/html').end(noise(request.url)),
    },
    { maxStoreBytes: 1_200_000 },
  )
  world.link.isUp = true
  const fill = async (name) => {
    for (let count = 0; count < 20; count++) await world.read(`/${name}/${count}`)
  }
  await fill('before')
  const modest = (await world.post({ url: world.url('/story') }, {}, '127.0.0.2')).headers.location
  const greedy = []
  for (let count = 0; count < 6; count++) greedy.push(await world.ask(`/large/${count}`))
  await fill('after')
  await world.cutAndRestart()
  expect((await world.read('/before/0')).status).toBe(502)
  expect((await world.get(greedy[0])).status).toBe(404)
  for (const ticket of [modest, greedy[5]]) expect(await world.status(ticket)).toContain('has come')
  expect((await world.read('/story')).text).toContain('Paragraph 0 of The ferry')
})

test('what is kept outlives a salvage, and goes with forget and --deny-host', async () => {
  const world = await setUp({ ...story(), '/other': article('Other') })
  world.link.isUp = true
  const tickets = [await world.ask('/story'), await world.ask('/other')]
  const { pins } = world.node.store
  for (const [index, holder] of pins.holders().entries()) pins.move(holder, `salvaged-${index}`)
  await world.cutAndRestart()
  await world.node.store.pins.settled()
  expect((await world.read('/other')).text).toContain('Paragraph 0 of Other')

  const { stdout } = await runCommand(['forget', world.url('/other'), '--data', world.data])
  expect(stdout).toContain('Dropped')
  expect([(await world.get(tickets[1])).status, (await world.read('/other')).status]).toEqual([404, 502])

  await world.cutAndRestart({ denyHost: ['site.test'] })
  expect((await world.get(tickets[0])).status).toBe(404)
  expect((await world.post({ url: world.url('/story') })).status).toBe(403)
  expect(world.node.store.pins.holders()).toEqual([])
})
