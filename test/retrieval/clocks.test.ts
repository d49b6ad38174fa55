import { afterEach, beforeEach, expect, test } from 'vitest'
import { putOp } from '../../src/replication/messages.ts'
import { startTestNetwork, type TestNetwork, testClock } from '../support/network.ts'
import { startOrigin, type TestOrigin } from '../support/origin.ts'
import { ask, read, statusOf } from '../support/reading.ts'
import { counted, story } from '../support/stories.ts'

const DAY = 86_400_000
/** A node looks at its clock every 5 s. */
const SOON = { timeout: 20_000 }

let net: TestNetwork
let origin: TestOrigin

const edition = (name: string) => ({ body: story(name, 1), headers: { 'cache-control': 'max-age=3600' } })
const urlsOf = (count: number) => Array.from({ length: count }, (_, n) => origin.url(`/${n}`))
const leasesOf = (node) =>
  node.store.db
    .all('SELECT expires_at FROM snapshots')
    .map(({ expires_at }) => (expires_at - Date.now()) / DAY)

beforeEach(async () => {
  origin = await startOrigin({ '*': edition('First') })
})
afterEach(() => Promise.all([net.stop(), origin.stop()]))

async function startWithWrongClock(healthy: number, aheadMs: number) {
  net = await startTestNetwork({ size: healthy })
  const clock = testClock()
  clock.forward(aheadMs)
  const wrong = await net.add({}, { clock })
  await net.settled()
  return { wrong, correct: () => clock.forward(-aheadMs) }
}

test.each([
  ['a year ahead', 365 * DAY, 'ahead'],
  ['a day behind', -DAY, 'behind'],
  ['in 1970', -Date.now() + 60_000, 'behind'],
])('with one node %s, every read works, and all heals when its clock does', async (_, aheadMs, word) => {
  const { wrong, correct } = await startWithWrongClock(2, aheadMs)
  await expect.poll(async () => (await ask(wrong, '/status')).text).toMatch(new RegExp(`disagrees.*${word}`))
  expect((await statusOf(net.nodes[0])).clock.inDoubt).toBe(false)
  const urls = urlsOf(8)
  for (const url of urls)
    for (const node of net.nodes) expect((await read(node, url)).text).toContain('First')
  // Whichever node is their home, the last records are signed by the wrong clock.
  for (const url of urls) await wrong.retrieval.page(url, { direct: true })
  for (const url of urls) expect((await read(wrong, url)).text).toContain('First')
  for (const node of net.nodes)
    await expect
      .poll(() => urls.every((url) => node.store.records(url).some(({ signer }) => signer === wrong.peerId)))
      .toBe(true)

  correct()
  origin.routes['*'] = edition('Second')
  for (const url of urls) {
    for (const node of [wrong, ...net.nodes]) expect((await read(node, url)).text).toContain('Second')
  }
  const fetches = origin.count()
  for (const url of urls) for (const node of net.nodes) await read(node, url)
  expect(origin.count()).toBe(fetches)
  expect(net.nodes.map((node) => counted(node, 'peer_faults'))).toEqual([0, 0, 0])
  expect((await statusOf(wrong)).clock.inDoubt).toBe(false)
  await expect.poll(() => leasesOf(wrong).every((days) => days > 29.9 && days < 30.1), SOON).toBe(true)
})

test('pages saved in 1970 are replicated once the clock is set', async () => {
  const { wrong, correct } = await startWithWrongClock(0, -Date.now() + 60_000)
  expect((await ask(wrong, '/status')).text).toContain('has not been set')
  for (const url of urlsOf(3)) await read(wrong, url)
  correct()
  const peer = await net.add()
  await expect.poll(() => peer.store.stats().blocks, SOON).toBe(wrong.store.stats().blocks)
  expect(Math.min(...leasesOf(peer))).toBeGreaterThan(29)
})

test('a copy that was saved in 1970 is shown as of unknown age', async () => {
  const { wrong, correct } = await startWithWrongClock(0, -Date.now() + 60_000)
  await read(wrong, origin.url('/0'))
  correct()
  await origin.stop()
  expect((await read(wrong, origin.url('/0'))).text).toContain('This copy is of unknown age.')
})

test('an error from before the clock was set back is forgotten as soon as any other', async () => {
  const clock = testClock()
  clock.forward(365 * DAY)
  net = await startTestNetwork({ size: 1, overrides: { clock } })
  origin.routes['/0'] = { status: 500 }
  expect((await read(net.nodes[0], origin.url('/0'))).status).toBe(502)
  delete origin.routes['/0']
  clock.forward(-365 * DAY)
  await read(net.nodes[0], origin.url('/0'))
  clock.forward(11_000)
  expect((await read(net.nodes[0], origin.url('/0'))).status).toBe(200)
})

test('a record dated centuries ahead is refused, with no fault', async () => {
  net = await startTestNetwork({ size: 2 })
  const [sender, owner] = net.nodes
  const claim = {
    url: origin.url(),
    variant: '',
    snapshot: null,
    fetchedAt: 1,
    freshUntil: 1,
    sourceBytes: 0,
  }
  const { signed } = sender.identity.sign({ ...claim, sequence: Number.MAX_SAFE_INTEGER })
  const bundles = [{ record: signed, rows: [], ownsRecord: true, leaseMs: 1e9 }]
  await expect(sender.network.rpc.request(owner.peerId, putOp, { bundles })).rejects.toThrow('centuries')
  expect([owner.store.stats().records, counted(owner, 'peer_faults')]).toEqual([0, 0])
})
