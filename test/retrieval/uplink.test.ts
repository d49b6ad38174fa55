import { expect, onTestFinished, test } from 'vitest'
import { startTestNetwork, testClock } from '../support/network.ts'
import { read, storyOrigin } from '../support/reading.ts'

/** Nodes that reach `news.test` on loopback, and one whose resolver is out of reach while `link.isUp` is false. */
async function start({ size = 1, settings = {} } = {}) {
  const clock = testClock()
  const link = { isUp: false }
  const lookup = async () => ['127.0.0.1']
  const net = await startTestNetwork({ size, settings, overrides: { clock, lookup } })
  onTestFinished(() => net.stop())
  const offline = Object.assign(new Error('no resolver'), { code: 'EAI_AGAIN' })
  const cut = await net.add(
    { fetch: true },
    { lookup: () => (link.isUp ? lookup() : Promise.reject(offline)) },
  )
  await net.settled()
  const origin = await storyOrigin()
  const url = (path, host = 'news.test') => `http://${host}:${origin.port}${path}`
  return { net, cut, link, clock, origin, url }
}

const saysUplink = (node, { peerId }) => node.network.peers().find(({ id }) => id === peerId).profile.uplink

test('a peer with no uplink costs no reader a page, says so, and comes back by itself', async () => {
  const { net, cut, link, origin, url } = await start()
  for (let n = 0; n < 20; n++) expect((await read(net.nodes[n % 2], url(`/${n}`))).status).toBe(200)
  expect(origin.requests.filter(({ method }) => method === 'GET')).toHaveLength(20)
  await expect.poll(() => saysUplink(net.nodes[0], cut)).toBe(false)
  link.isUp = true
  await expect.poll(() => saysUplink(net.nodes[0], cut), { timeout: 30_000 }).toBe(true)
})

test('a peer that no reader asks learns from the gateway that the fault is its own', async () => {
  const { net, cut, url } = await start()
  for (let n = 0; n < 20; n++) expect((await read(net.nodes[0], url(`/${n}`))).status).toBe(200)
  await expect.poll(() => saysUplink(net.nodes[0], cut)).toBe(false)
})

test('a peer with no uplink does not pass its old copy off as the best that there is', async () => {
  const { net, cut, link, clock, origin, url } = await start()
  link.isUp = true
  const signers = []
  while (signers.at(-1) !== cut.peerId)
    signers.push((await read(cut, url(`/${signers.length}`), '/api/page')).json.signer)
  link.isUp = false
  // A connection that is still open would need no resolver.
  await origin.stop()
  await storyOrigin({}, { host: '127.0.0.1', port: origin.port })
  clock.forward(2 * 3600_000)
  const { json } = await read(net.nodes[0], url(`/${signers.length - 1}`), '/api/page')
  expect(json).toMatchObject({ stale: false, signer: net.nodes[0].peerId })
})

test('a node with no uplink reads a secret address through a peer', async () => {
  const { cut, url } = await start()
  expect((await read(cut, url('/reset?token=abc'))).status).toBe(200)
})

test('where no node has an uplink, the reader is told that the origin is out of reach', async () => {
  const { net, cut, url } = await start({ settings: { fetch: false } })
  for (const host of ['a.test', 'b.test', 'c.test']) {
    const { json } = await read(net.nodes[0], url('/', host), '/api/page')
    expect(json.error).toMatchObject({ code: 'origin-unreachable', message: expect.stringContaining(host) })
  }
  expect(cut.origins.uplink.isUp).toBe(false)
})

test('an origin that is down makes no node doubt its uplink', async () => {
  const { net, link, origin, url } = await start()
  link.isUp = true
  await origin.stop()
  for (const host of ['a.test', 'b.test', 'c.test', 'd.test'])
    expect((await read(net.nodes[0], url('/', host))).status).toBe(502)
  expect(net.nodes.map(({ origins }) => origins.uplink.isUp)).toEqual([true, true])
})
