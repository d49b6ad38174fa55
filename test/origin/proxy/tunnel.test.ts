import { spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:https'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { Origins } from '../../../src/origin/origins.ts'
import { Meter } from '../../../src/usage/meter.ts'
import { runCommand, spawnNode } from '../../support/command.ts'
import { tempFolder } from '../../support/folder.ts'
import { startOrigin } from '../../support/origin.ts'
import { startProxy } from '../../support/proxy.ts'

/** Only ever named to the test's proxy, which connects to loopback whatever it is asked. */
const PUBLIC = '93.184.216.34'
const NAMES = {
  'news.test': [PUBLIC],
  'inside.test': ['127.0.0.1'],
  'both.test': ['127.0.0.1', PUBLIC],
}
const PAGE = '<title>Ferries</title><p>The ferry leaves at dawn.</p>'

async function setUp(settings = {}, variables = {}) {
  const origin = await startOrigin({
    '/': PAGE,
    '/in': { status: 302, headers: { location: 'http://inside.test/' } },
  })
  const proxy = await startProxy(origin.port)
  const address = `http://m%C3%A9:p%40ss@${proxy.host}`
  const env = { HTTP_PROXY: address, HTTPS_PROXY: address, ...variables }
  const origins = new Origins(
    { meter: new Meter({ clock: Date }, {}), clock: Date, env, lookup: async (name) => NAMES[name] ?? [] },
    { allowPrivate: false, allowHost: [], denyHost: [], fetch: true, ...settings },
  )
  onTestFinished(() => origin.stop())
  onTestFinished(() => origins.stop())
  return { origin, proxy, origins }
}

test('plain HTTP is tunnelled to the address that was checked, and the origin gets no credentials', async () => {
  const { origin, proxy, origins } = await setUp()
  expect(String((await origins.get('http://both.test/')).body)).toBe(PAGE)
  expect(proxy.asked).toEqual([`CONNECT ${PUBLIC}:80`])
  expect(proxy.credentials).toEqual(['mé:p@ss'])
  expect(origin.requests[0].headers.host).toBe('both.test')
  expect(origin.requests[0].headers['proxy-authorization']).toBeUndefined()
})

test('HTTPS is asked for by name, unless the name also has a private address', async () => {
  const { proxy, origins } = await setUp()
  proxy.refusal = 403
  for (const name of ['news', 'both'])
    await expect(origins.get(`https://${name}.test/`)).rejects.toThrow(
      'the proxy in HTTPS_PROXY answered 403',
    )
  expect(proxy.asked).toEqual(['CONNECT news.test:443', `CONNECT ${PUBLIC}:443`])
})

test('the guard holds before the proxy hears of a name, after a redirect too', async () => {
  const { proxy, origin, origins } = await setUp()
  for (const url of ['http://inside.test/', 'https://inside.test/', origin.url()])
    await expect(origins.get(url)).rejects.toMatchObject({ code: 'refused-address' })
  await expect(origins.get('https://unknown.test/')).rejects.toThrow('--proxy-resolves')
  expect(proxy.asked).toEqual([])
  await expect(origins.get('http://news.test/in')).rejects.toMatchObject({ code: 'refused-address' })
  expect(origin.count()).toBe(1)
})

test('with --proxy-resolves, names go unresolved, but not those of a private network', async () => {
  const { proxy, origin, origins } = await setUp({ proxyResolves: true })
  expect(String((await origins.get('http://unknown.test/?a')).body)).toBe(PAGE)
  for (const url of ['http://wiki/', 'https://printer.local./', origin.url()])
    await expect(origins.get(url)).rejects.toMatchObject({ code: 'refused-address' })
  expect(proxy.asked).toEqual(['GET http://unknown.test/?a'])
  expect(proxy.credentials).toEqual(['mé:p@ss'])
  proxy.refusal = 407
  await expect(origins.get('http://unknown.test/')).rejects.toThrow('wants a valid user and password')
})

test("loopback, NO_PROXY and a site's own origin go directly", async () => {
  const { proxy, origin, origins } = await setUp({ allowPrivate: true }, { NO_PROXY: 'www.inside.test' })
  NAMES['www.inside.test'] = ['127.0.0.1']
  const ownOrigin = `http://inside.test:${origin.port}`
  await origins.get(origin.url())
  await origins.get(`http://www.inside.test:${origin.port}/`)
  await origins.get(ownOrigin, { ownOrigin })
  expect([origin.count(), proxy.asked]).toEqual([3, []])
})

test('the uplink is down while the proxy reaches nothing, but not when it only forbids', async () => {
  const { proxy, origins } = await setUp({ proxyResolves: true })
  const missThree = () =>
    Promise.allSettled(['http://a.test', 'https://b.test', 'http://c.test'].map((url) => origins.get(url)))
  proxy.refusal = 403
  await missThree()
  expect(origins.uplink.isUp).toBe(true)
  proxy.refusal = 503
  await missThree()
  expect(origins.uplink.isUp).toBe(false)
  proxy.refusal = 0
  await origins.get('http://a.test/')
  expect(origins.uplink.isUp).toBe(true)
  proxy.stop()
  await expect(origins.get('https://b.test/')).rejects.toThrow(
    'the proxy in HTTPS_PROXY could not be reached',
  )
})

test('the portal, a crawl and a collection fetch through the proxy of their environment', async () => {
  const { proxy } = await setUp()
  const env = { http_proxy: proxy.host }
  const node = await spawnNode(['--allow-host', 'test', '--proxy-resolves'], { env, guarded: true })
  onTestFinished(() => void node.stop('SIGKILL'))
  expect(await (await fetch(`${node.url}/read?url=http://read.test/`)).text()).toContain('leaves at dawn')
  const flags = ['--proxy-resolves', '--data', tempFolder()]
  for (const args of [
    ['crawl', 'http://crawl.test/', '--db', join(tempFolder(), 'crawl.db')],
    ['collection', 'add', 'kept', 'http://kept.test/'],
  ])
    expect(await runCommand([...args, ...flags], { env })).toMatchObject({ code: 0 })
  for (const name of ['read', 'crawl', 'kept']) expect(proxy.asked).toContain(`GET http://${name}.test/`)
})

test.skipIf(spawnSync('openssl', ['version']).status !== 0)(
  'adapt reads HTTPS through a tunnel, and checks the name',
  async () => {
    const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(tempFolder(), name))
    const request = 'req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=news.test'.split(' ')
    spawnSync('openssl', [...request, '-keyout', key, '-out', cert])
    const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (_, response) =>
      response.setHeader('content-type', 'text/html').end(PAGE),
    )
    await once(server.listen(0, '127.0.0.1'), 'listening')
    onTestFinished(() => void server.close())
    const proxy = await startProxy(server.address().port)
    const env = { HTTPS_PROXY: proxy.host, NODE_EXTRA_CA_CERTS: cert }
    const adapt = (host: string) => runCommand(['adapt', `https://${host}/`, '--proxy-resolves'], { env })
    expect((await adapt('news.test')).stdout).toContain('leaves at dawn')
    expect((await adapt('other.test')).stderr).toContain('its certificate is not valid')
  },
)
