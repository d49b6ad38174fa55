import { once } from 'node:events'
import { get } from 'node:http'
import { connect } from 'node:net'
import { text } from 'node:stream/consumers'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { statusKeyOf } from '../../../../src/apps/portal/status/status-key.ts'
import { pageOf } from '../../../storage/support.ts'
import { launchBrowser, noBrowser, phonePage, sidewaysScroll } from '../../../support/browser.ts'
import { startTestNetwork } from '../../../support/network.ts'
import { startOrigin } from '../../../support/origin.ts'
import { ask, metricOf, read, statusOf, storyOf } from '../../../support/reading.ts'
import { readAll } from '../../../support/stories.ts'

const SITE = `<b>${'a-long-name.'.repeat(6)}example`
const network = await startTestNetwork({ size: 2, settings: { trustedProxy: '127.0.0.1' } })
const origin = await startOrigin({ '*': storyOf('status') })
const [node, peer] = network.nodes
const key = statusKeyOf(node.identity)

beforeAll(async () => {
  for (let times = 0; times < 4; times++) await read(node, origin.url('/story'))
  node.meter.add('site', SITE, 'requests', 1)
})
afterAll(() => Promise.all([network.stop(), origin.stop()]))

/** `fetch` would not send these headers. */
async function bodyOf(path, headers = {}) {
  const [response] = await once(get(node.url + path, { headers }), 'response')
  return text(response)
}

test('/api/status has the identity, the counts, and what the reads saved', async () => {
  await expect.poll(async () => (await statusOf(node)).blocks).toBeGreaterThan(1)
  const status = await statusOf(node)
  expect(status).toMatchObject({
    peerId: node.peerId,
    addresses: [expect.stringMatching(`^/ip4/127.0.0.1/tcp/\\d+/p2p/${node.peerId}$`)],
    peers: 1,
    reads: 4,
    hits: 3,
    keySpaceShare: 1,
    storage: { limitBytes: 1e9 },
  })
  expect(status.bytesSaved).toBeGreaterThan(2 * storyOf('status').length)
  expect(status.bytesSaved).toBeLessThan(4 * storyOf('status').length)
  expect((await ask(node, '/status')).text).toMatch(/Hit rate<td>75%/)
})

test('the status tells what is pinned, what is cache and what was evicted', async () => {
  const lone = await network.add({ bootstrap: [] })
  onTestFinished(lone.stop)
  const [evicted] = await Promise.all(['/1', '/2'].map((path) => readAll(lone, origin.url(path))))
  lone.store.pins.keep('manual', pageOf('pinned'))
  lone.store.evict(evicted.snapshot)
  const { storage } = await statusOf(lone)
  expect(storage.pinnedBytes).toBeCloseTo(45_400, -3)
  expect(storage.evicted.snapshots).toBe(1)
  expect(Math.min(storage.cacheBytes, storage.evicted.bytes)).toBeGreaterThan(100)
  expect((await ask(lone, '/status')).text).toMatch(
    /Pinned<td>45.*Cache<td>\d.*Evicted so far<td>1 copy, \d/s,
  )
})

test('peers are named on the same machine, and sites only to whoever has the key', async () => {
  const { details } = await statusOf(node)
  expect(details.peers).toMatchObject([{ id: peer.peerId, trusted: true }])
  const [{ uploadBytes, downloadBytes }] = details.usage.peers
  expect(details.peers[0].bytesToday).toBe(uploadBytes + downloadBytes)
  expect(details.usage.peers[0].uploadBytes).toBeGreaterThan(0)
  await expect.poll(async () => (await statusOf(node)).details.peers[0].toCopy).toBe(0)
  expect(details.usage.sites).toBeUndefined()
  const fromAfar = JSON.parse(await bodyOf(`/api/status?key=${key}`, { 'x-forwarded-for': '192.0.2.1' }))
  expect(fromAfar.details.usage.sites.map(({ name }) => name)).toContain(SITE)
  expect(await bodyOf(`/status?key=${key}`)).toContain(SITE.replace('<b>', '&lt;b&gt;'))
})

test.each([
  ['a client of a trusted proxy', { 'x-forwarded-for': '192.0.2.1' }],
  ['one that claims to be local', { 'x-forwarded-for': '127.0.0.1, 192.0.2.1' }],
  ['a name that points at loopback', { host: 'rebound.localhost' }],
  ["another site's script", { origin: 'http://other.local' }],
])('%s learns of no peer and no site', async (_, headers) => {
  for (const path of ['/status', '/api/status', '/metrics']) {
    const body = await bodyOf(`${path}?key=${statusKeyOf(peer.identity)}`, headers)
    expect(body).toMatch(/peers/i)
    for (const secret of [peer.peerId.slice(-7), 'a-long-name', key]) expect(body).not.toContain(secret)
  }
})

test("nor does a client of nginx's bare proxy_pass, which adds no header", async () => {
  const { host, port } = new URL(node.url)
  const socket = connect(Number(port), '127.0.0.1')
  socket.write(`GET /api/status HTTP/1.0\r\nHost: ${host}\r\n\r\n`)
  const answer = await text(socket)
  expect(answer).toContain(node.peerId)
  expect(answer).not.toContain(peer.peerId)
})

test("/metrics is in Prometheus's text format, and its counters only grow", async () => {
  const response = await fetch(`${node.url}/metrics`)
  expect(response.headers.get('content-type')).toMatch(/^text\/plain; version=0\.0\.4/)
  for (const family of (await response.text()).trim().split('\n\n')) {
    expect(family).toMatch(
      /^# HELP ([a-z\d_]+) .+\n# TYPE \1 (counter|gauge)(\n\1(\{scope="\w+"\})? [\d.e+-]+)+$/,
    )
  }
  expect(await metricOf(node, 'w2m_response_cache_hits_total')).toBe(3)
  const sent = () => metricOf(node, 'w2m_usage_upload_bytes_total{scope="node"}')
  await expect.poll(sent).toBeGreaterThan(await sent())
})

describe.skipIf(noBrowser)('in a browser', () => {
  test('/status fits a phone and draws its charts without script', async ({ onTestFinished }) => {
    const browser = await launchBrowser()
    onTestFinished(() => browser.close())
    const page = await phonePage(browser)
    await page.goto(`${node.url}/status?key=${key}`)
    expect(await sidewaysScroll(page)).toBe(0)
    expect(await page.locator('script').count()).toBe(0)
    const columns = await page.getByRole('img', { name: 'Reads an hour' }).locator('path').boundingBox()
    expect(columns.height).toBeGreaterThan(30)
  })
})
