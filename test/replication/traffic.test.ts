import { randomBytes } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { brotliCompressSync, gzipSync } from 'node:zlib'
import { afterEach, expect, test } from 'vitest'
import { PIECE_BYTES, readFile } from '../../src/model/snapshot/file.ts'
import { getOp, lacksOp, offerOp, putOp } from '../../src/replication/messages.ts'
import { tempFolder } from '../support/folder.ts'
import { startTestNetwork, type TestNetwork } from '../support/network.ts'
import { blockOf, holdsAll, publish, publishMany, snapshotOf } from '../support/publish.ts'
import { counted } from '../support/stories.ts'

let net: TestNetwork
afterEach(() => net.stop())

const requests = () => net.nodes.reduce((sum, node) => sum + counted(node, 'peer_requests_sent'), 0)

/** Waits until no node has asked another anything for longer than repair waits between its first tries. */
async function quiet() {
  for (let before = -1; before !== requests(); await sleep(1200)) before = requests()
}

async function bytesOf(work) {
  const before = net.links.traffic.bytes
  await work()
  await quiet()
  return net.links.traffic.bytes - before
}

/** Notes each request of a kind that a node gets. `change` may fail it or hold it up. */
function watch(node, op, change = () => {}) {
  const seen = []
  const honest = node.network.rpc.handle(op, async (request, caller) => {
    seen.push(request)
    await change(seen.length)
    return honest(request, caller)
  })
  return seen
}

async function reconnect([node, peer] = net.nodes) {
  const linkOf = () => peer.network.peerTable.live.get(node.peerId)
  const before = linkOf()
  node.network.peerTable.disconnect(peer.peerId, new Error('the link is cut'))
  // They may meet again between two looks.
  await expect.poll(() => linkOf() === before).toBe(false)
  await net.settled()
}

test('a copy costs under twice its blocks gzipped, and of a changed page only the new bodies travel', async () => {
  net = await startTestNetwork({ size: 2, link: {} })
  const [home, owner] = net.nodes
  await quiet()
  const blocks = [1, 2, 3, 4, 5, 6].map(blockOf)
  const url = 'http://example.org/story'
  expect(await bytesOf(() => publish(home, url, blocks))).toBeLessThan(2 * gzipSync(blocks.join('')).length)

  const gets = watch(home, getOp)
  const changed = await publish(home, url, blocks.with(3, blockOf(7)))
  expect(holdsAll(owner, [changed])).toBe(true)
  expect(gets.flatMap(({ ids }) => ids)).toEqual([changed.id, `${changed.id}.4`])
  expect(owner.store.records(url)[0].snapshot).toBe(changed.id)
})

test('a restart with nothing changed names no key and offers nothing', async () => {
  net = await startTestNetwork({ size: 2, link: {} })
  const data = tempFolder()
  const node = await net.add({ data })
  await net.settled()
  await publishMany(net.nodes[0], 0, 60)
  await quiet()
  const asked = net.nodes.flatMap((one) => [watch(one, lacksOp), watch(one, offerOp)])
  const bytes = await bytesOf(async () => {
    await node.stop()
    await net.add({ data })
    await net.settled()
  })
  expect(asked.flat()).toEqual([])
  expect(bytes).toBeLessThan(50_000)
})

test('after a cut only the missed pages are offered, each once', async () => {
  net = await startTestNetwork({ size: 1 })
  const [home] = net.nodes
  const data = tempFolder()
  const away = await net.add({ data })
  await net.settled()
  await publishMany(home, 0, 150)
  await away.crash()
  await net.settled()
  const missed = await publishMany(home, 150, 155)
  const back = await net.add({ data })
  const [offers, lists] = [watch(back, offerOp), watch(back, lacksOp)]
  await expect.poll(() => holdsAll(back, missed)).toBe(true)
  await quiet()
  expect(offers.flatMap(({ bundles }) => bundles)).toHaveLength(5)
  expect(lists.flat().length).toBeLessThan(300)
  expect(back.store.stats().records).toBe(155)
})

test('a file goes on where a cut link left it, and its sender counts what is left', async () => {
  net = await startTestNetwork({ size: 1 })
  const [home] = net.nodes
  const pieces = Array.from({ length: 40 }, () => randomBytes(PIECE_BYTES))
  const file = await publish(home, 'http://example.org/map.pdf', pieces, {
    kind: 'file',
    size: 40 * PIECE_BYTES,
  })
  const cut = Promise.withResolvers()
  const gets = watch(home, getOp, (count) => count === 15 && cut.promise)
  const owner = await net.add()
  await expect.poll(() => gets.length).toBeGreaterThanOrEqual(15)
  expect(home.repair.pendingFor(owner.peerId)).toBeGreaterThan(20)
  const held = new Set(owner.store.rowIds(file.id))
  expect(held.size).toBeGreaterThan(5)
  const cutAt = gets.length
  await reconnect()
  cut.resolve()
  await expect.poll(() => holdsAll(owner, [file])).toBe(true)
  expect(gets.slice(cutAt).flatMap(({ ids }) => ids.filter((id) => held.has(id)))).toEqual([])
  const read = []
  for await (const chunk of readFile(file.id, (id) => owner.store.row(id))) read.push(chunk)
  expect(Buffer.concat(read).equals(Buffer.concat(pieces))).toBe(true)
  await expect.poll(() => home.repair.pendingFor(owner.peerId)).toBe(0)
})

test.each([
  ['denies the host', { denyHost: 'example.org' }],
  ['is full', { maxStoreBytes: 1_000_000 }],
])('a peer that %s is not offered the same again, even on a new connection', async (_, settings) => {
  net = await startTestNetwork({ size: 1 })
  const pages = await publishMany(net.nodes[0], 0, 60)
  const peer = await net.add(settings)
  const offers = watch(peer, offerOp)
  await expect.poll(() => offers.length).toBeGreaterThan(0)
  await quiet()
  const offered = offers.length
  await reconnect()
  await quiet()
  expect(offers).toHaveLength(offered)
  expect(holdsAll(peer, pages)).toBe(false)
})

test('pages made while alone reach owners that do not include their maker, and pins stay where they are', async () => {
  net = await startTestNetwork({ size: 5 })
  const data = tempFolder()
  const alone = await net.add({ data, bootstrap: [] })
  const pages = await publishMany(alone, 0, 10)
  const pinned = snapshotOf('http://example.org/kept', [blockOf(1), blockOf(2)])
  alone.store.pins.keep('a collection', pinned)
  await alone.crash()
  const maker = await net.add({ data })
  await net.settled()
  const ids = pages.flatMap(({ rows }) => rows.map(({ id }) => id))
  const isPlaced = (id) => maker.owners.of(id).every((owner) => net.byId(owner).store.hasRow(id))
  await expect.poll(() => ids.filter((id) => !isPlaced(id))).toEqual([])
  await quiet()
  expect(net.nodes.filter(({ store }) => store.hasRow(pinned.id))).toEqual([maker])
  expect(net.nodes.map(({ peerId }) => maker.repair.pendingFor(peerId))).toEqual([0, 0, 0, 0, 0, 0])
})

test('a message that unpacks to far more than it should is refused', async () => {
  net = await startTestNetwork({ size: 2 })
  const [sender, owner] = net.nodes
  const url = 'http://example.org/story'
  const { id } = await publish(sender, url, [blockOf(1)])
  const put = (rows) => {
    const bundles = [{ record: sender.store.records(url)[0].signed, ownsRecord: true, leaseMs: 1e9, rows }]
    return sender.network.rpc.request(owner.peerId, putOp, { bundles })
  }
  const rowOf = (bytes) => ({ id: `${id}.1`, body: brotliCompressSync(Buffer.alloc(bytes)), encoding: 'br' })
  await expect(put([rowOf(2e6)])).rejects.toThrow('unpacks to more than 1500000')
  await expect(put(Array(9).fill(rowOf(1e6)))).rejects.toThrow('unpacks to more than 8000000')
})
