import { afterEach, beforeEach, expect, test } from 'vitest'
import { putOp } from '../../src/replication/messages.ts'
import { startTestNetwork, type TestNetwork, testClock } from '../support/network.ts'
import { startOrigin, type TestOrigin } from '../support/origin.ts'
import { counted, readAll, readAtHome, story } from '../support/stories.ts'

const DAY = 24 * 3600_000
let net: TestNetwork
let origin: TestOrigin

beforeEach(async () => {
  origin = await startOrigin({ '*': (request, response) => response.end(story(request.url, 4)) })
})
afterEach(() => Promise.all([net.stop(), origin.stop()]))

function readStories(count, node?) {
  const urls = Array.from({ length: count }, (_, n) => origin.url(`/${n}`))
  return Promise.all(urls.map((url) => (node ? readAll(node, url) : readAtHome(net.nodes, url))))
}

/** Rows and records that one of their owners lacks. */
async function lacking(reads) {
  const gaps = []
  const { owners } = net.nodes[0]
  for (const { ids, snapshot, record } of reads) {
    for (const id of [snapshot, ...ids]) {
      for (const owner of await owners.lookUp(id)) if (!net.byId(owner)?.store.row(id)) gaps.push(id)
    }
    for (const owner of await owners.lookUp(record.url)) {
      if (!net.byId(owner)?.store.records(record.url).length) gaps.push(record.url)
    }
  }
  return gaps
}

async function repaired(reads) {
  await net.settled()
  await expect.poll(() => lacking(reads)).toEqual([])
}

test('pages outlive their origin and every node that first held them', async () => {
  net = await startTestNetwork({ size: 4, overrides: { cacheBytes: 1 } })
  const reads = await readStories(6)
  await origin.stop()
  for (const [index, old] of [...net.nodes].entries()) {
    await net.add()
    await repaired(reads)
    await (index % 2 ? old.crash() : old.stop())
    await repaired(reads)
  }
  for (const node of net.nodes)
    expect((await readStories(6, node)).map(({ text }) => text)).toEqual(reads.map(({ text }) => text))
})

test('any two nodes may crash at once', async () => {
  net = await startTestNetwork({ size: 6, overrides: { cacheBytes: 1 } })
  const reads = await readStories(8)
  await repaired(reads)
  await origin.stop()
  await Promise.all(net.nodes.slice(0, 2).map((node) => node.crash()))
  expect((await readStories(8, net.nodes[0])).map(({ text }) => text)).toEqual(reads.map(({ text }) => text))
  await repaired(reads)
})

test('a clean stop hands on even the rows that no one else has', async () => {
  net = await startTestNetwork({ size: 4 })
  const [leaver, ...others] = net.nodes
  const reads = await readStories(6)
  await repaired(reads)
  const ids = []
  for (const id of reads.flatMap((read) => read.ids.slice(1))) {
    if ((await leaver.owners.lookUp(id)).includes(leaver.peerId)) ids.push(id)
  }
  expect(ids).not.toEqual([])
  for (const { store } of others) store.dropRows(ids)
  await leaver.stop()
  expect(ids.filter((id) => !others.some(({ store }) => store.row(id)))).toEqual([])
})

test('a newcomer is sent its share alone, and each block once', async () => {
  net = await startTestNetwork({ size: 6 })
  const reads = await readStories(10)
  await repaired(reads)
  const newcomer = await net.add()
  await repaired(reads)
  const due = []
  for (const { ids, record } of reads) {
    for (const id of ids) {
      const keys = id === ids[0] ? [id, record.url] : [id]
      const owners = await Promise.all(keys.map((key) => newcomer.owners.lookUp(key)))
      if (owners.flat().includes(newcomer.peerId)) due.push(id)
    }
  }
  await expect.poll(() => reads.flatMap(({ ids }) => ids).filter((id) => newcomer.store.row(id))).toEqual(due)
  const dueBytes = due.reduce((sum, id) => sum + newcomer.store.row(id).length, 0)
  expect(newcomer.meter.today().downloadBytes).toBeLessThan(1.5 * dueBytes + 150_000)
})

test('a home that is new to a key asks the other owners before the origin', async () => {
  net = await startTestNetwork({ size: 2 })
  await repaired(await readStories(20))
  for (const { repair } of net.nodes) repair.stop()
  const newcomer = await net.add()
  await net.settled()
  await readStories(20, newcomer)
  expect(origin.count()).toBe(20)
  expect(counted(newcomer, 'rows_repaired')).toBe(0)
})

test('a read renews the lease with every owner, and rows whose lease has run out are not repaired', async () => {
  const clock = testClock()
  net = await startTestNetwork({ size: 5, overrides: { clock } })
  const [read, unread] = await readStories(2)
  await repaired([read, unread])
  await origin.stop()
  clock.forward(20 * DAY)
  await net.nodes[0].retrieval.page(read.record.url)
  const leases = () => net.nodes.flatMap(({ store }) => store.lease(read.snapshot)?.expiresAt ?? [])
  await expect.poll(() => Math.min(...leases())).toBeGreaterThan(clock.now() + 29 * DAY)

  clock.forward(20 * DAY)
  const newcomers = [await net.add(), await net.add()]
  await repaired([read])
  expect(newcomers.flatMap(({ store }) => store.rowIds(unread.snapshot))).toEqual([])
  expect(Math.max(...leases())).toBeLessThan(clock.now() + 11 * DAY)
})

test('rows that were on their way to an owner when it crashed reach the next one', async () => {
  net = await startTestNetwork({ size: 5 })
  const doomed = net.nodes[4]
  doomed.network.rpc.handle(putOp, () => new Promise(() => {}))
  doomed.network.localPeer.update({ fetches: false })
  await expect
    .poll(() => net.nodes[0].network.peers().filter(({ profile }) => !profile.fetches))
    .toHaveLength(1)
  const reads = await readStories(6)
  await doomed.crash()
  await repaired(reads)
})

test('an owner that failed to take its rows is offered them again', async () => {
  net = await startTestNetwork({ size: 2, settings: { fetch: false } })
  const fetcher = await net.add({ fetch: true })
  await net.settled()
  for (const { network } of net.nodes)
    network.rpc.handle(putOp, () => Promise.reject(new Error('a passing fault')))
  await repaired(await readStories(2, fetcher))
})
