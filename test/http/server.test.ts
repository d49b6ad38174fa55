import { subscribe, unsubscribe } from 'node:diagnostics_channel'
import { once } from 'node:events'
import { connect } from 'node:net'
import { text } from 'node:stream/consumers'
import { pino } from 'pino'
import { expect, onTestFinished, test } from 'vitest'
import { loggedTarget } from '../../src/apps/portal/logged-target.ts'
import { startHttp } from '../../src/http/server.ts'
import { Meter } from '../../src/usage/meter.ts'
import { ask } from './ask.ts'

async function start(changes = {}, apps = {}) {
  const clock = { now: () => 1_000_000 }
  const lines: string[] = []
  const log = pino({}, { write: (line) => void lines.push(line) })
  const settings = {
    http: { host: '127.0.0.1', port: 0 },
    portalHost: [],
    allowOrigin: [],
    clientRate: 0,
    trustedProxy: [],
    logRequests: false,
    ...changes,
  }
  const meter = new Meter({ clock }, settings)
  const portal = (_request, response) => void response.end('portal')
  const server = await startHttp(meter, log, clock, settings, { portal, loggedTarget, ...apps })
  onTestFinished(server.stop)
  return { ...server, meter, lines, port: Number(new URL(server.url).port) }
}

test("a site's name goes to the site, whatever its case and port, and any other to the portal", async () => {
  const site = (request, response) => void response.end(`site ${request.method}`)
  const { url } = await start(
    {},
    { sites: { handlerFor: (host) => (host === 'm.example.com' ? site : undefined) } },
  )
  expect((await ask(url, { host: 'M.Example.com.:8080' }, { method: 'POST' })).text).toBe('site POST')
  expect((await ask(url, { host: 'localhost' })).text).toBe('portal')
})

test('a client past its rate is told when to retry; its images, /healthz and other clients go on', async () => {
  const { url } = await start({ clientRate: 1, trustedProxy: ['127.0.0.1'] })
  const statusOf = async (path: string, headers = {}) => (await ask(url + path, headers)).status
  expect([await statusOf('/'), await statusOf('/')]).toEqual([200, 200])
  const refused = await ask(`${url}/read`)
  expect(refused).toMatchObject({ status: 429, headers: { 'retry-after': '1' } })
  expect(refused.text).toContain('--client-rate')
  expect(JSON.parse((await ask(`${url}/api/page`)).text).error.code).toBe('rate-limited')
  expect([await statusOf('/healthz'), await statusOf('/', { 'x-forwarded-for': '192.0.2.1' })]).toEqual([
    200, 200,
  ])
  const images = await Promise.all(Array.from({ length: 30 }, () => statusOf('/image?url=x')))
  expect(images.filter((status) => status === 200)).toHaveLength(20)
})

test('every byte sent counts towards the day, and past the limit only the status is served', async () => {
  const { url, meter } = await start({ maxUploadBytesPerDay: 100 })
  const { wireBytes } = await ask(url)
  await expect.poll(() => meter.today()).toMatchObject({ uploadBytes: wireBytes, requests: 1 })
  const refused = await ask(url)
  expect(refused.status).toBe(503)
  expect(refused.text).toContain('limit of 100 B a day')
  expect((await ask(`${url}/status`)).status).toBe(200)
})

test('a download is counted while it runs', async () => {
  const { url, meter } = await start(
    {},
    { portal: (_request, response) => void response.write('x'.repeat(5000)) },
  )
  const leaving = new AbortController()
  ask(url, {}, { signal: leaving.signal }).catch(() => {})
  await expect.poll(() => meter.today().uploadBytes).toBeGreaterThan(5000)
  leaving.abort()
})

test("a fault is logged and hidden from the client, and the reader's address and URL are not logged", async () => {
  const { url, lines } = await start({}, { portal: () => Promise.reject(new Error('a secret detail')) })
  const answer = await ask(`${url}/read?url=private-matter`)
  expect(answer.status).toBe(500)
  expect(answer.text).not.toContain('a secret detail')
  expect(lines.join()).toContain('a secret detail')
  expect(lines.join()).not.toMatch(/private-matter|127\.0\.0\.1/)
})

test('with logRequests, each request is logged', async () => {
  const { url, lines } = await start({ logRequests: true })
  await ask(`${url}/read?url=example.com`)
  await expect
    .poll(() => lines.map((line) => JSON.parse(line)))
    .toMatchObject([{ address: '127.0.0.1', url: '/read?url=example.com', status: 200 }])
})

test('malformed and oversized requests get their cause, and the server goes on', async () => {
  const { url, port } = await start()
  const send = (request: string) => text(connect(port, '127.0.0.1').end(request))
  expect(await send('hello\r\n\r\n')).toMatch(/^HTTP\/1.1 400 .*not valid HTTP/s)
  expect(await send(`GET /${'a'.repeat(45_000)} HTTP/1.1\r\n\r\n`)).toMatch(/^HTTP\/1.1 431 .*8192 bytes/s)
  expect((await ask(`${url}/${'%25'.repeat(8192)}`)).status).toBe(200)
})

test('an upload has no limit on its whole time, and silence ends it', async () => {
  const { port } = await start({}, { portal: (request) => void request.resume() })
  const limits = []
  // The real limits are minutes long, so they are read, and the one on silence is then cut short.
  const hurry = ({ server, socket }) => {
    limits.push(server.requestTimeout, socket.timeout)
    socket.setTimeout(20)
  }
  subscribe('http.server.request.start', hurry)
  onTestFinished(() => void unsubscribe('http.server.request.start', hurry))
  const socket = connect(port, '127.0.0.1').resume()
  socket.write('POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\nhalf')
  await once(socket, 'close')
  expect(limits).toEqual([0, 120_000])
})

test('a busy port is named, with the mend', async () => {
  const { port } = await start()
  await expect(start({ http: { host: '127.0.0.1', port } })).rejects.toMatchObject({
    code: 'port-busy',
    message: expect.stringMatching(new RegExp(`127.0.0.1:${port}: another program.*--http`)),
  })
})

test('stopping does not wait for ever on a client that has stalled', async () => {
  const { port, stop } = await start()
  const socket = connect(port, '127.0.0.1').on('error', () => {})
  socket.write('GET / HTTP/1.1\r\nHost: a\r\n\r\nGET /half')
  await once(socket, 'data')
  await stop()
  await expect.poll(() => socket.destroyed).toBe(true)
})
