import { expect, test } from 'vitest'
import { digestOf } from '../../../src/model/snapshot/digest.ts'
import { tempFolder } from '../../support/folder.ts'
import { publish, textAt } from '../support.ts'
import { library, manual, network, prose, until, versionOn, watch } from './support.ts'

const never = new Promise(() => {})
const sum = (requests) => requests.reduce((bytes, request) => bytes + request.bytes, 0)
const isWhole = async (node, pages) => {
  for (const [path, blocks] of Object.entries(pages))
    expect(await textAt(node.collections.get('manual'), path)).toBe([blocks].flat().join(''))
}

test('a follower copies all in the background, and passes it on when the publisher is gone', async () => {
  const net = await network(3, { settings: { fetch: false } })
  const [publisher, first, second] = net.nodes
  const pages = manual(60)
  const { root } = await publish(publisher, 'manual', pages)
  const requests = watch(publisher)
  const progress = []
  const result = await library(first).follow('manual', { onProgress: (step) => progress.push(step) })
  expect(result).toMatchObject({ isNew: true, downloadedBytes: root.bytes, collection: { held: true } })
  expect(new Set(requests.map(({ priority }) => priority))).toEqual(new Set(['background']))
  expect(progress.findLast(({ step }) => step !== 'indexing')).toEqual({
    step: 'copying',
    done: root.bytes,
    total: root.bytes,
  })
  expect(first.store.bytesFrom(publisher.peerId)).toBe(0)

  await publisher.crash()
  await library(second).follow(' manual ')
  await isWhole(second, pages)
  expect(second.collections.get('manual').root.publisher).toBe(publisher.peerId)
  expect(await library(second).follow('manual')).toMatchObject({ isNew: false, downloadedBytes: 0 })
})

test('one changed page costs a follower under 20 kB on the wire, and comes by itself', async () => {
  const net = await network(2, { link: {} })
  const [publisher, follower] = net.nodes
  const pages = manual(300, 2, 500)
  await publish(publisher, 'manual', pages)
  await library(follower).follow('manual')
  const before = net.links.traffic.wireBytes
  pages['/7'][1] = prose('new', 2000)
  const { root } = await publish(publisher, 'manual', pages)
  await until(() => versionOn(follower) === root.version)
  expect(net.links.traffic.wireBytes - before).toBeLessThan(20_000)
  await isWhole(follower, pages)
})

test('a version that was published while a follower was off comes at its start, or by "refresh"', async () => {
  const net = await network(1)
  const [publisher] = net.nodes
  const data = tempFolder()
  await publish(publisher, 'manual', { '/': 'one', '/gone': 'x' })
  let follower = await net.add({ data })
  await library(follower).follow('manual')
  await follower.crash()

  await publish(publisher, 'manual', { '/': 'two', '/new': 'y' })
  follower = await net.add({ data }, { isTemporary: true })
  expect((await library(follower).refresh('manual')).changes).toEqual({ added: 1, changed: 1, removed: 1 })
  await follower.crash()

  const { root } = await publish(publisher, 'manual', { '/': 'three' })
  follower = await net.add({ data })
  await until(() => versionOn(follower) === root.version)
  await publisher.crash()
  await net.settled()
  await expect(library(follower).refresh('manual')).rejects.toThrow('no peer in reach holds "manual"')
})

test('after a crash half way, the next start gets only the rest', async () => {
  const net = await network(1)
  const [publisher] = net.nodes
  const pages = manual(100, 2, 10_000)
  const { root } = await publish(publisher, 'manual', pages)
  let isCut = true
  const requests = watch(publisher, (reply, count) => (isCut && count > 10 ? never : reply))
  const data = tempFolder()
  const follower = await net.add({ data })
  const cut = library(follower)
    .follow('manual')
    .catch((error) => error)
  await until(() => requests.length >= 14)
  await follower.crash()
  expect(await cut).toBeInstanceOf(Error)
  expect(sum(requests)).toBeGreaterThan(root.bytes / 5)

  isCut = false
  const restarted = await net.add({ data })
  await until(() => versionOn(restarted) === root.version)
  expect(sum(requests)).toBe(root.bytes)
  await isWhole(restarted, pages)
  await until(() => restarted.store.pins.holders().length === 1)
})

test('the command waits out a cut link, and fetches nothing twice', async () => {
  const net = await network(1)
  const data = tempFolder()
  let publisher = await net.add({ data })
  const [follower] = net.nodes
  const pages = manual(60, 2, 10_000)
  const { root } = await publish(publisher, 'manual', pages)
  const first = watch(publisher, (reply, count) => (count > 7 ? never : reply))
  const progress = []
  const done = library(follower).follow('manual', { onProgress: (step) => progress.push(step) })
  await until(() => first.length >= 9)
  await publisher.crash()
  await until(() => progress.at(-1).waiting)

  publisher = await net.add({ data })
  const { downloadedBytes } = await done
  expect(downloadedBytes).toBe(root.bytes)
  await isWhole(follower, pages)
})

test('a cancelled follow does not go on by itself, and can be removed', async () => {
  const net = await network(2)
  const [publisher, follower] = net.nodes
  await publish(publisher, 'manual', manual(20))
  const requests = watch(publisher, (reply, count) => (count > 2 ? never : reply))
  const cancel = new AbortController()
  const done = library(follower).follow('manual', { signal: cancel.signal })
  await until(() => requests.length > 2)
  cancel.abort()
  await expect(done).rejects.toThrow('aborted')
  expect(follower.follower.followed()).toEqual([])
  await library(follower).remove('manual')
  expect(follower.store.stats().pinnedBytes).toBe(0)
})

test('a holder that lies is faulted, and another is used', async () => {
  const net = await network(3)
  const [publisher, liar, follower] = net.nodes
  const pages = manual(10)
  await publish(publisher, 'manual', pages)
  await library(liar).follow('manual')
  const lie = (reply) => ({
    bodies: reply.bodies.map(() => ({ encoding: 'identity', bytes: Buffer.from('no') })),
  })
  watch(liar, lie)
  // Whichever is asked first, the liar gets its turn.
  const isFaulted = () => follower.network.scores.avoids(liar.peerId)
  watch(publisher, (reply) => (isFaulted() ? reply : { bodies: [null] }))
  await until(() => follower.catalogue.offers().length === 2)
  await library(follower)
    .follow('manual')
    .catch(() => {})
  await until(() => versionOn(follower))
  expect([isFaulted(), follower.network.scores.faultsOf(publisher.peerId)]).toEqual([true, 0])
  await isWhole(follower, pages)
})

test('one that does not fit is refused with its size before a byte is fetched', async () => {
  const net = await network(1)
  const [publisher] = net.nodes
  await publish(publisher, 'manual', manual(40, 3, 50_000))
  const requests = watch(publisher)
  const small = await net.add({ maxStoreBytes: '2MB' })
  const error = await library(small)
    .follow('manual')
    .catch((error) => error)
  expect(error).toMatchObject({ code: 'store-full' })
  expect([requests, small.store.pins.holders()]).toEqual([[], []])
  const [, needed] = /at least ([\d.]+ MB)/.exec(error.message)
  await library(await net.add({ maxStoreBytes: needed })).follow('manual')
})

test('two publishers of one name need --publisher, and an unknown name lists the others', async () => {
  const net = await network(3)
  const [one, other, follower] = net.nodes
  await publish(one, 'manual', { '/': 'one' })
  await publish(other, 'manual', { '/': 'other' })
  await until(() => follower.collections.known().length === 2)
  await expect(library(follower).follow('manual')).rejects.toThrow(`--publisher ${other.peerId}`)
  await expect(library(follower).follow('atlas')).rejects.toThrow('"atlas": there is manual')
  await library(follower).follow('manual', { publisher: other.peerId })
  await isWhole(follower, { '/': 'other' })
})

test('an older version is not taken from a holder that is behind, even after a removal', async () => {
  const net = await network(2)
  const [publisher, follower] = net.nodes
  const behind = await net.add({}, { isTemporary: true })
  await publish(publisher, 'manual', { '/': 'old' })
  await library(behind).follow('manual')
  await publish(publisher, 'manual', { '/': 'new' })
  await library(follower).follow('manual')
  await publisher.crash()
  await net.settled()
  expect(await library(follower).refresh('manual')).toMatchObject({ isNew: false })
  await isWhole(follower, { '/': 'new' })
  await library(follower).remove('manual')
  await expect(library(follower).follow('manual')).rejects.toThrow('is older than')
  expect(await library(follower).list()).toEqual([])
})

test('a damaged body comes again from a peer, on a follower and on the publisher', async () => {
  const net = await network(2)
  const pages = manual(5)
  await publish(net.nodes[0], 'manual', pages)
  await library(net.nodes[1]).follow('manual')
  const digest = digestOf(Buffer.from(pages['/2'][1]))
  for (const node of net.nodes) {
    const { store } = node
    store.db.run("UPDATE packs SET bytes = x'00' WHERE bytes = ?", [store.bodies.packed(digest).bytes])
    await expect(textAt(node.collections.get('manual'), '/2')).rejects.toThrow('no longer has')
    await until(() => store.bodies.has(digest) && store.pins.holders().length === 1)
    await isWhole(node, pages)
  }
})

test('a denied host is not followed, and what is held of it is not shown, found or offered', async () => {
  const net = await network(0, { settings: { fetch: false } })
  const [data, denyHost] = [tempFolder(), ['a.example']]
  const statusOn = async ({ url }) => (await fetch(`${url}/read?collection=manual`)).status
  const found = async (node) => (await node.search.search('ferry', {}, AbortSignal.timeout(20_000))).results
  const publisher = await net.add({ data })
  await publish(publisher, 'manual', { '/': '<p>The ferry</p>' })
  await publisher.indexer.catchUp()
  expect([await statusOn(publisher), (await found(publisher)).length]).toEqual([200, 1])
  const other = await net.add({ denyHost })
  await expect(library(other).follow('manual')).rejects.toMatchObject({ code: 'refused-host' })
  expect(other.follower.followed()).toEqual([])

  await publisher.crash()
  const denying = await net.add({ data, denyHost })
  expect([await statusOn(denying), await found(denying)]).toEqual([403, []])
  expect(denying.network.localPeer.profile.offers).toBeFalsy()
})
