import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import sharp from 'sharp'
import { expect, onTestFinished, test } from 'vitest'
import { ping } from '../../src/p2p/rpc/link-operations.ts'
import { runCommand } from '../support/command.ts'
import { isOnDisk } from '../support/disk.ts'
import { startTestNetwork } from '../support/network.ts'
import {
  ask,
  blocksOf,
  metricOf,
  read,
  statusOf,
  storyOf,
  storyOrigin,
  testNode,
} from '../support/reading.ts'

/** Reads new pages until one is refused. */
async function readUntilRefused(node, origin, route = '/api/page') {
  for (let shown = 0; shown < 200; shown++) {
    const answer = await read(node, origin.url(`/${shown}`), route)
    if (answer.status !== 200) return { shown, ...answer }
  }
  throw new Error('no read was refused')
}

function expectRetryAtMidnight({ retryAfter }) {
  const fromMidnightMs = ((Date.now() + retryAfter * 1000 + 43_200_000) % 86_400_000) - 43_200_000
  expect(retryAfter).toBeGreaterThan(0)
  expect(Math.abs(fromMidnightMs)).toBeLessThan(60_000)
}

test('past the origin limit, new pages are refused until midnight, and a restart does not renew it', async () => {
  const origin = await storyOrigin()
  const flags = ['--max-origin-bytes-per-day', '50kB']
  const node = await testNode(flags)
  const refusal = await readUntilRefused(node, origin)
  expect(refusal).toMatchObject({ shown: 3, status: 503, json: { error: { code: 'quota-exceeded' } } })
  expect(refusal.json.error.message).toMatch(/50 kB a day \(--max-origin-bytes-per-day\); try again in/)
  expectRetryAtMidnight(refusal)
  await node.stop()

  const again = await testNode(flags, { data: node.data })
  expect(await read(again, origin.url('/new'))).toMatchObject({
    status: 503,
    text: expect.stringContaining('--max-origin-bytes-per-day'),
  })
  expect((await read(again, origin.url('/0'))).status).toBe(200)
  expect(origin.count()).toBe(3)
})

test('past the upload limit, readers are refused and the volunteer still sees why', async () => {
  const origin = await storyOrigin()
  const node = await testNode(['--max-upload-bytes-per-day', '30kB'])
  const refusal = await readUntilRefused(node, origin, '/read')
  expect(refusal).toMatchObject({ status: 503, text: expect.stringContaining('--max-upload-bytes-per-day') })
  expectRetryAtMidnight(refusal)
  expect((await read(node, origin.url('/0'))).status).toBe(503)
  // The limit, the answer that crossed it, and two refusals.
  expect((await statusOf(node)).quotas.upload.usedBytes).toBeLessThan(30_000 + 14_000 + 4000)
  expect((await runCommand(['status', '--data', node.data])).stdout).toMatch(/Sent today.*of 30 kB, used up/)
})

test('a client past its rate is told when to retry, and others behind the same proxy go on', async () => {
  const node = await testNode(['--client-rate', '0.01', '--trusted-proxy', '127.0.0.1'])
  const from = (address) => ask(node, '/', { 'x-forwarded-for': address })
  expect((await from('192.0.2.1')).status).toBe(200)
  const refusal = await from('192.0.2.1')
  expect(refusal).toMatchObject({ status: 429, text: expect.stringContaining('--client-rate') })
  expect(refusal.retryAfter).toBeGreaterThan(30)
  expect((await from('192.0.2.2')).status).toBe(200)
})

test('a peer past its rate is told which limit and when to retry', async () => {
  const node = await testNode(['--peer-rate', '10'])
  const others = await startTestNetwork({ size: 0 })
  onTestFinished(() => others.stop())
  const { network } = await others.add({ bootstrap: node.address })
  await expect.poll(() => network.peers().length).toBe(1)
  const requests = Array.from({ length: 40 }, () => network.rpc.request(node.peerId, ping, null))
  expect(await Promise.all(requests).catch((error) => error)).toMatchObject({
    code: 'rate-limited',
    retryAfterSeconds: 1,
    message: expect.stringContaining('10 requests a second for one peer (--peer-rate)'),
  })
})

test('the data folder stays within the limit of the store, and new pages push out the least read', async () => {
  const origin = await storyOrigin()
  const node = await testNode(['--max-store-bytes', '1MB', '--client-rate', '0'])
  let peakBytes = 0
  for (let page = 0; page < 100; page++) {
    expect((await read(node, origin.url(`/${page}`))).status).toBe(200)
    const sizes = readdirSync(node.data).map((name) => statSync(join(node.data, name)).size)
    peakBytes = Math.max(
      peakBytes,
      sizes.reduce((sum, size) => sum + size),
    )
  }
  expect((await statusOf(node)).storage.usedBytes).toBeLessThanOrEqual(1_000_000)
  // SQLite's log and its index lie beside the store.
  expect(peakBytes).toBeLessThan(1_300_000)
  await origin.stop()
  await node.stop()
  const again = await testNode([], { data: node.data })
  expect((await read(again, origin.url('/99'))).status).toBe(200)
  expect((await read(again, origin.url('/0'))).status).toBe(502)
})

test('pictures wait their turn and are all shown, while pages and other hosts pass them', async () => {
  const body = await sharp({ create: { width: 8, height: 8, channels: 3, background: 'teal' } })
    .png()
    .toBuffer()
  const held = []
  const origin = await storyOrigin({ '/slow.png': (_, response) => held.push(response) })
  const other = await storyOrigin({ '/quick.png': body })
  const node = await testNode(['--client-rate', '0', '--workers', '1', '--fetch-timeout-seconds', '100'])
  const see = async (url) => (await fetch(`${node.url}/image?url=${encodeURIComponent(url)}`)).status

  const crowd = Array.from({ length: 270 }, (_, n) => see(origin.url(`/slow.png?${n}`)))
  await expect.poll(() => held.length).toBe(6)
  expect((await read(node, origin.url('/page'))).status).toBe(200)
  expect(await see(other.url('/quick.png'))).toBe(200)
  expect(held.length).toBe(6)

  origin.routes['/slow.png'] = body
  for (const response of held) response.end(body)
  expect(new Set(await Promise.all(crowd))).toEqual(new Set([200]))
})

test('an overloaded node sheds cold work, serves what it has, and recovers', async () => {
  const held = []
  const origin = await storyOrigin({ '/slow': (_, response) => held.push(response) })
  const node = await testNode(['--client-rate', '0', '--workers', '1', '--fetch-timeout-seconds', '100'])
  await read(node, origin.url('/kept'))

  const crowd = Array.from({ length: 300 }, (_, n) => read(node, origin.url(`/slow?${n}`), '/api/page'))
  const shed = await Promise.race(crowd)
  expect(shed).toMatchObject({ status: 503, retryAfter: 5, json: { error: { code: 'overloaded' } } })
  expect((await read(node, origin.url('/kept'))).status).toBe(200)
  expect(Object.keys(await blocksOf(node, origin.url('/kept'))).length).toBeGreaterThan(1)
  expect(await metricOf(node, 'w2m_cold_work_shed_total')).toBeGreaterThan(0)

  origin.routes['/slow'] = { status: 404 }
  for (const response of held) response.writeHead(404).end()
  await Promise.all(crowd)
  expect((await read(node, origin.url('/new'))).status).toBe(200)
  expect(await metricOf(node, 'w2m_workers')).toBe(1)
})

test('a denied host is neither fetched, stored nor served, even if a peer has its pages', async () => {
  const denied = await storyOrigin({}, { host: '127.0.0.2' })
  const allowed = await storyOrigin({ '/away': { status: 302, headers: { location: denied.url('/moved') } } })
  const hosts = ['--allow-host', '127.0.0.1', '--allow-host', '127.0.0.2']
  const peer = await testNode(hosts)
  const node = await testNode([...hosts, '--deny-host', '127.0.0.2', '--bootstrap', peer.address])

  for (const route of ['/read', '/api/page', '/image', '/file']) {
    expect((await read(node, denied.url('/story'), route)).status).toBe(403)
  }
  expect(denied.count()).toBe(0)

  // Each node is the home of about half of these.
  const ids = []
  for (let page = 0; page < 8; page++) ids.push(...Object.keys(await blocksOf(peer, denied.url(`/${page}`))))
  const ownBlocks = Object.keys(await blocksOf(peer, allowed.url('/story')))
  await expect.poll(async () => (await statusOf(node)).blocks).toBe(ownBlocks.length)
  expect((await ask(node, `/api/blocks/${ids[0]}`)).status).toBe(403)
  expect((await read(node, allowed.url('/away'))).status).toBe(403)
  const { details } = JSON.parse((await runCommand(['status', '--json', '--data', node.data])).stdout)
  expect(details.usage.sites.map(({ name }) => name)).not.toContain('127.0.0.2')

  await node.stop()
  await peer.stop()
  const cleaned = await testNode([...hosts, '--deny-host', '127.0.0.2'], { data: peer.data })
  expect((await statusOf(cleaned)).blocks).toBe(ownBlocks.length)
  await cleaned.stop()
  const words = storyOf('/0').match(/with (\w+)/)[1]
  expect(isOnDisk(join(node.data, 'store.db'), words)).toBe(false)
})

test("the default log holds no reader's address or URL, and --log-requests adds them", async () => {
  const origin = await storyOrigin({
    '/secret-gone': { status: 404 },
    '/secret-broken': { status: 500 },
    '/secret-reset': (request) => request.socket.destroy(),
    '/secret-loop': { status: 302, headers: { location: '/secret-loop' } },
  })
  const logOf = async (flags) => {
    const node = await testNode(['--trusted-proxy', '127.0.0.1', ...flags])
    for (const name of ['story', 'gone', 'broken', 'reset', 'loop']) {
      for (const route of ['/read', '/image', '/file']) {
        await ask(node, `${route}?url=${origin.url(`/secret-${name}`)}`, { 'x-forwarded-for': '192.0.2.77' })
      }
    }
    const { stdout, stderr } = await node.stop()
    for (const line of stderr.trim().split('\n')) expect(JSON.parse(line)).toHaveProperty('level')
    return stdout + stderr
  }
  expect(await logOf([])).not.toMatch(/secret|192\.0\.2\.77/)
  expect(await logOf(['--log-requests'])).toMatch(/192\.0\.2\.77.*secret-story/)
})
