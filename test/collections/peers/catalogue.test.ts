import { randomBytes } from 'node:crypto'
import { expect, test } from 'vitest'
import {
  bodiesOp,
  catalogueNewsOp,
  catalogueOp,
  markOf,
  rootsOp,
} from '../../../src/collections/peers/messages.ts'
import { signRoot } from '../../../src/collections/signed-root.ts'
import { collectionPath } from '../../../src/model/collection/summary.ts'
import { Identity } from '../../../src/p2p/membership/identity.ts'
import { publish, snapshotOf, textAt, urlOf } from '../support.ts'
import { library, manual, network, prose, until, versionOn, watch } from './support.ts'

const namesOn = (node) => node.collections.known().map(({ root }) => root.name)

/** Has a node offer these roots, whatever it holds. */
function offer({ network }, roots) {
  network.rpc.handle(catalogueOp, () => roots.map(markOf))
  network.rpc.handle(rootsOp, (marks) =>
    roots.filter((root) => marks.includes(markOf(root))).map(({ signed }) => signed),
  )
  network.localPeer.update({ offers: true })
}

test('peers learn what is offered, changed and removed, and a newcomer lists it at once', async () => {
  const net = await network(2)
  const [holder, other] = net.nodes
  await publish(holder, 'manual', { '/': 'one' })
  await until(() => namesOn(other).length === 1)
  const { root } = await publish(holder, 'manual', { '/': 'two' })
  await until(() => other.collections.known()[0].root.version === root.version)
  expect(await library(await net.add()).list()).toMatchObject([{ name: 'manual', held: false }])
  await library(holder).remove('manual')
  await until(() => namesOn(other).length === 0)
})

test('a page of a peer takes two round trips at the priority of readers, and reaches no disk', async () => {
  const net = await network(2, { settings: { fetch: false } })
  const [holder, gateway] = net.nodes
  const pages = {
    ...manual(1500, 1, 20),
    '/long': Array.from({ length: 70 }, (_, block) => prose(`${block}`, 200)),
  }
  await publish(holder, 'manual', pages)
  const requests = watch(holder)
  const response = await fetch(gateway.url + collectionPath('manual', urlOf('/long')))
  expect(await response.text()).toContain(pages['/long'][0])
  expect(requests.map(({ priority }) => priority)).toEqual(['reader', 'reader'])
  expect(await textAt(await gateway.collections.open('manual'), '/long')).toBe(pages['/long'].join(''))
  expect(gateway.store.stats().blocks).toBe(0)
})

test.each([
  [
    'lies',
    (reply) => ({ bodies: reply.bodies.map(() => ({ encoding: 'br', bytes: Buffer.from('no') })) }),
    1,
  ],
  ['stalls', () => new Promise(() => {}), 0],
])('a reader gets the page from the next holder when the first %s', async (_, change, faults) => {
  const net = await network(3)
  const [publisher, follower, gateway] = net.nodes
  const { root } = await publish(publisher, 'manual', { '/': 'true' })
  await library(follower).follow('manual')
  await until(() => gateway.catalogue.offers().length === 2)
  let first = ''
  for (const holder of [publisher, follower]) {
    watch(holder, (reply) => {
      first ||= holder.peerId
      return first === holder.peerId ? change(reply) : reply
    })
  }
  expect(await textAt(await gateway.collections.open(root.name), '/')).toBe('true')
  await until(() => gateway.network.scores.faultsOf(first) === faults)
})

test('only rows of the named collection are given: neither cache nor a draft', async () => {
  const net = await network(2)
  const [holder, asker] = net.nodes
  const { id, root } = await publish(holder, 'manual', { '/': 'listed' })
  const read = snapshotOf(urlOf('/read'), 'what a reader read')
  holder.store.pins.keep('draft:other', read)
  const ids = [root.version, read.id, `${read.id}.1`]
  const ask = (collection) => asker.network.rpc.request(holder.peerId, bodiesOp, { collection, ids })
  expect((await ask(id)).bodies.map(Boolean)).toEqual([true, false, false])
  expect((await ask('other')).bodies).toEqual([null, null, null])
})

test("a version in the publisher's name by another key is a fault, and changes nothing", async () => {
  const net = await network(3)
  const [publisher, follower, forger] = net.nodes
  const { root } = await publish(publisher, 'manual', { '/': 'true' })
  await library(follower).follow('manual')
  const text = root.signed.text.replace(`"sequence":${root.sequence}`, `"sequence":${root.sequence + 1}`)
  offer(forger, [{ signed: { text, signature: forger.identity.signText(`w2m-collection:${text}`) } }])
  await until(() => follower.network.scores.avoids(forger.peerId))
  expect(follower.collections.get('manual').root.sequence).toBe(root.sequence)
})

test("a stranger's collection is not shown to readers; under --trust any an operator can follow it", async () => {
  const net = await network(1)
  const [stranger] = net.nodes
  await publish(stranger, 'manual', { '/': 'x' })
  const open = await net.add({ trust: ['any'], allowPrivate: false })
  const wary = await net.add({ trust: [open.peerId], allowPrivate: false })
  expect([await library(open).list(), await library(wary).list()]).toEqual([[], []])
  await expect(library(wary).follow('manual')).rejects.toThrow('a publisher that it believes')
  await library(open).follow('manual')
  // Now a peer that it knows has chosen to hold it.
  await until(() => namesOn(wary).length === 1)
})

test("a stranger's flood of roots and news is bounded", async () => {
  const net = await network(1)
  const [stranger] = net.nodes
  const { root } = await publish(stranger, 'manual', { '/': 'x' })
  const { signed: _, ...claim } = root
  const key = new Identity(randomBytes(32))
  const roots = Array.from({ length: 300 }, (_, number) =>
    signRoot(key, { ...claim, name: `spam ${number}` }),
  )
  offer(stranger, roots)
  let asked = 0
  const answer = stranger.network.rpc.handle(catalogueOp, (...request) => ++asked && answer(...request))
  const open = await net.add({ trust: ['any'], allowPrivate: false })
  await until(() => open.catalogue.offers().length > 0)
  const start = performance.now()
  for (let count = 0; count < 100; count++)
    await stranger.network.rpc.request(open.peerId, catalogueNewsOp, null)
  const charsOf = (some) => some.reduce((sum, { signed }) => sum + signed.text.length, 0)
  expect(charsOf(roots)).toBeGreaterThan(90_000)
  expect(charsOf(open.catalogue.offers().map((one) => one.root))).toBeLessThanOrEqual(50_000)
  expect(asked).toBeLessThanOrEqual(2 + (performance.now() - start) / 10_000)
})

test('a holder beyond the connections is found through a peer, and a follower keeps it', async () => {
  const net = await network(3)
  const [, holder, far] = net.nodes
  await publish(holder, 'manual', { '/': 'one' })
  // As in a large network, where a node has its 20 neighbours and the holder is not among them.
  const { peerTable } = far.network
  for (const { network } of [far, holder]) {
    network.peerTable.removeAllListeners('neighbours')
    network.peerTable.off('lost', network.peerTable.listeners('lost')[0])
  }
  peerTable.disconnect(holder.peerId, new Error('it is no longer needed'))
  const neighbours = Array(20).fill(peerTable.live.get(net.nodes[0].peerId))
  peerTable.owning = () => neighbours
  await until(() => net.nodes[0].catalogue.offers().length === 1 && !peerTable.live.has(holder.peerId))
  expect(namesOn(far)).toEqual([])
  expect(await library(far).list()).toMatchObject([{ name: 'manual' }])
  await library(far).follow('manual')
  await until(() => peerTable.live.get(holder.peerId)?.isNeeded && versionOn(far))
})
