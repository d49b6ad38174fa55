import { afterEach, beforeEach, expect, test } from 'vitest'
import { offerOp, putOp } from '../../src/replication/messages.ts'
import { startTestNetwork, type TestNetwork, testClock } from '../support/network.ts'
import { startOrigin, type TestOrigin } from '../support/origin.ts'
import { ask, read } from '../support/reading.ts'
import { story } from '../support/stories.ts'

let net: TestNetwork
let origin: TestOrigin
let url: string

const HEADERS = { 'content-type': 'text/html', 'cache-control': 'max-age=3600' }
const publish = (version: number) =>
  (origin.routes['*'] = { body: story(`Version ${version}`, 1), headers: HEADERS })
const versionOf = ({ text }) => Number(/Version (\d)/.exec(text)?.[1])
const fetchNow = (node) => ask(node, `/read?url=${encodeURIComponent(url)}&direct=1`)
const recordsOf = (node) => node.store.records(url).map(({ signed }) => signed.text)

/** The origin reads its page at once, and sends it only when the function that this gives is called. */
function publishSlowly(version: number) {
  const { promise, resolve } = Promise.withResolvers<void>()
  origin.routes['*'] = (_, response) =>
    promise.then(() => response.writeHead(200, HEADERS).end(story(`Version ${version}`, 1)))
  return resolve
}

async function homeAndOthers() {
  const [home, ...others] = (await net.nodes[0].owners.lookUp(url)).map(net.byId)
  return { home, others }
}

beforeEach(async () => {
  origin = await startOrigin()
  url = origin.url('/news')
  publish(1)
})
afterEach(() => Promise.all([net.stop(), origin.stop()]))

test('after "fetch it now" on one node, the others drop what they remember and have rendered', async () => {
  net = await startTestNetwork({ size: 3 })
  for (const route of ['/read', '/api/page'])
    for (const node of net.nodes) expect(versionOf(await read(node, url, route))).toBe(1)
  publish(2)
  expect(versionOf(await fetchNow(net.nodes[0]))).toBe(2)
  const { record } = await net.nodes[0].retrieval.page(url)
  for (const node of net.nodes) {
    await expect.poll(() => recordsOf(node)).toContain(record.signed.text)
    for (const route of ['/read', '/api/page']) expect(versionOf(await read(node, url, route))).toBe(2)
  }
  expect(origin.count()).toBe(2)
})

test("a browser must ask before it shows its copy of a page's address, and gets 304 if nothing changed", async () => {
  net = await startTestNetwork({ size: 1 })
  const address = `${net.nodes[0].url}/read?url=${encodeURIComponent(url)}`
  await fetch(address)
  const { headers } = await fetch(address)
  expect(headers.get('cache-control')).toBe('no-cache')
  expect(headers.get('cache-status')).toContain('rendered')
  expect((await fetch(address, { headers: { 'if-none-match': headers.get('etag') } })).status).toBe(304)
  const [{ id }] = (await net.nodes[0].retrieval.page(url)).contents.leaves
  expect((await fetch(`${address}&blockid=${id}`)).headers.get('cache-control')).toMatch(/max-age=3\d{3}/)
})

test('the copy that stood in for a slow origin is dropped when the answer arrives', async () => {
  const clock = testClock()
  net = await startTestNetwork({ size: 2, overrides: { clock } })
  await read(net.nodes[0], url)
  clock.forward(2 * 3600_000)
  const answer = publishSlowly(2)
  expect((await Promise.all(net.nodes.map((node) => read(node, url)))).map(versionOf)).toEqual([1, 1])
  answer()
  for (const node of net.nodes) {
    await expect
      .poll(() => node.store.records(url).some(({ freshUntil }) => freshUntil > clock.now()))
      .toBe(true)
    expect(versionOf(await read(node, url))).toBe(2)
  }
})

test('a slow answer does not replace that of a fetch which began later', async () => {
  net = await startTestNetwork({ size: 3 })
  const { home, others } = await homeAndOthers()
  const answer = publishSlowly(2)
  const slow = read(home, url)
  await expect.poll(() => origin.count()).toBe(1)
  publish(3)
  expect(versionOf(await fetchNow(others[0]))).toBe(3)
  await expect.poll(() => recordsOf(home)).toHaveLength(1)
  answer()
  expect(versionOf(await slow)).toBe(3)
  for (const node of net.nodes) expect(versionOf(await read(node, url))).toBe(3)
})

test('a gateway whose home missed the newer record fetches for itself, or else keeps to the newer', async () => {
  const clock = testClock()
  net = await startTestNetwork({ size: 2, overrides: { clock } })
  const { home, others } = await homeAndOthers()
  await read(home, url)
  for (const op of [putOp, offerOp]) home.network.rpc.handle(op, async () => ({}))
  origin.routes['*'] = { body: story('Version 2', 1), headers: { 'cache-control': 'max-age=60' } }
  await fetchNow(others[0])
  clock.forward(120_000)
  expect(versionOf(await read(others[0], url))).toBe(2)
  expect(origin.count()).toBe(3)
  await origin.stop()
  clock.forward(120_000)
  expect(versionOf(await read(others[0], url))).toBe(2)
})
