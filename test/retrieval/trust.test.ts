import { afterEach, beforeEach, expect, test } from 'vitest'
import { z } from 'zod'
import { buildSnapshot } from '../../src/model/snapshot/snapshot.ts'
import { loadIdentity } from '../../src/node/data-folder.ts'
import { defineOperation } from '../../src/p2p/rpc/operation.ts'
import { getOp, pageOp, putOp } from '../../src/replication/messages.ts'
import { tempFolder } from '../support/folder.ts'
import { startTestNetwork, type TestNetwork, testClock } from '../support/network.ts'
import { startOrigin, type TestOrigin } from '../support/origin.ts'
import { counted, readAll, story } from '../support/stories.ts'

let net: TestNetwork
let origin: TestOrigin

beforeEach(async () => {
  origin = await startOrigin({ '*': (request, response) => response.end(story(request.url)) })
})
afterEach(() => Promise.all([net.stop(), origin.stop()]))

/** Four nodes that name each other, and a stranger among them. */
async function startWithStranger(overrides = {}) {
  net = await startTestNetwork({ size: 0, overrides: { cacheBytes: 1, ...overrides } })
  const folders = Array.from({ length: 4 }, () => tempFolder())
  const trust = folders.map((data) => loadIdentity(data).peerId)
  for (const data of folders) await net.add({ data, trust })
  const honest = [...net.nodes]
  const stranger = await net.add()
  await net.settled()
  return { honest, stranger }
}

/** An address for which `node` is the closest of all. */
async function urlNear(node) {
  for (let n = 0; ; n++)
    if ((await node.owners.lookUp(origin.url(`/${n}`)))[0] === node.peerId) return origin.url(`/${n}`)
}

function forgery(node, url, fetchedAt = Date.now() + 1000) {
  const head = { url, engine: '1', kind: 'page', title: 'Forged', language: '', direction: 'ltr' }
  const { id, rows } = buildSnapshot(head, [{ role: 'main', label: '', body: '<p>Forged</p>' }])
  const claim = { url, variant: '', snapshot: id, fetchedAt, freshUntil: fetchedAt + 1e7, sourceBytes: 1 }
  return { id, bundle: { record: node.identity.sign(claim).signed, rows, ownsRecord: true, leaseMs: 1e9 } }
}

/** Reads until some honest node has had cause to ask the stranger, and has found it out. */
async function readUntilCaught(honest, stranger) {
  const isCaught = () => honest.some(({ network }) => network.scores.avoids(stranger.peerId))
  for (let n = 0; n < 40 && !isCaught(); n++) {
    for (const node of honest) {
      const { text } = await readAll(node, origin.url(`/read/${n}`))
      expect(text.match(/\/read\/\d+, part/g)).toHaveLength(96)
      expect(text).not.toContain('Forged')
    }
    expect(origin.count(`/read/${n}`)).toBe(1)
  }
  await expect.poll(isCaught).toBe(true)
}

test("a stranger's page is stored by owners but never shown, not even by its block URL", async () => {
  const { honest, stranger } = await startWithStranger()
  const url = await urlNear(stranger)
  const { id, bundle } = forgery(stranger, url)
  for (const { peerId } of honest) await stranger.network.rpc.request(peerId, putOp, { bundles: [bundle] })
  for (const node of honest) {
    expect(node.store.row(id)).toBeDefined()
    expect((await readAll(node, url)).text).not.toContain('Forged')
    expect((await node.retrieval.pageAt(url, id)).contents.snapshot).not.toBe(id)
  }
  expect(origin.count()).toBe(1)
})

test("a record in another signer's name and an altered row are each refused and counted", async () => {
  const { honest, stranger } = await startWithStranger()
  const url = origin.url('/story')
  const { bundle } = forgery(stranger, url)
  const lies = [
    [
      {
        ...bundle,
        record: { ...bundle.record, text: bundle.record.text.replace(stranger.peerId, honest[3].peerId) },
      },
      'signature',
    ],
    [{ ...bundle, rows: [bundle.rows[0], { ...bundle.rows[1], body: Uint8Array.of(1) }] }, 'digest'],
  ]
  for (const [index, [lie, cause]] of lies.entries()) {
    await expect(
      stranger.network.rpc.request(honest[index].peerId, putOp, { bundles: [lie] }),
    ).rejects.toThrow(cause)
    expect(counted(honest[index], 'peer_faults')).toBe(1)
    expect(honest[index].store.stats()).toMatchObject({ blocks: 0, records: 0 })
  }
})

test('a peer that alters blocks changes nothing that a reader sees, and is avoided', async () => {
  const { honest, stranger } = await startWithStranger()
  stranger.network.rpc.handle(getOp, async ({ ids }) => ({
    bundles: [{ rows: ids.map((id) => ({ id, body: Buffer.from('<p>Forged</p>') })) }],
  }))
  await readUntilCaught(honest, stranger)
})

test('a peer that takes rows and withholds them changes nothing, and is avoided', async () => {
  const { honest, stranger } = await startWithStranger()
  stranger.network.rpc.handle(getOp, async () => ({ bundles: [] }))
  await readUntilCaught(honest, stranger)
})

test('a peer that says it is working and never answers holds no reader up', async () => {
  const { honest, stranger } = await startWithStranger()
  for (const op of [getOp, pageOp]) stranger.network.rpc.handle(op, () => new Promise(() => {}))
  const url = await urlNear(stranger)
  for (const node of honest) expect((await readAll(node, url)).ids.length).toBeGreaterThan(5)
  expect(origin.count()).toBe(1)
})

test('an old record does not replace a newer one, whoever sends it', async () => {
  const clock = testClock()
  const { honest, stranger } = await startWithStranger({ clock })
  const url = await urlNear(stranger)
  const old = await readAll(honest[0], url)
  origin.routes['*'] = story('Corrected')
  clock.forward(3600_000)
  await readAll(honest[0], url)
  await origin.stop()
  const replay = { record: old.record.signed, rows: [], ownsRecord: true, leaseMs: 1e9 }
  stranger.network.rpc.handle(pageOp, async () => replay)
  for (const { peerId } of honest) await stranger.network.rpc.request(peerId, putOp, { bundles: [replay] })
  clock.forward(3600_000)
  for (const node of honest) expect((await readAll(node, url)).text).toContain('Corrected')
})

test('a node that does not fetch reads through one that does, and then from what is stored', async () => {
  const clock = testClock()
  net = await startTestNetwork({ size: 3, settings: { fetch: false }, overrides: { clock } })
  const url = origin.url('/story')
  await expect(net.nodes[0].retrieval.page(url)).rejects.toMatchObject({ code: 'no-fetcher' })
  const fetcher = await net.add({ fetch: true })
  await net.settled()
  const first = await readAll(net.nodes[0], url)
  expect(first.record.signer).toBe(fetcher.peerId)
  await fetcher.stop()
  clock.forward(3600_000)
  for (const node of net.nodes)
    expect(await readAll(node, url)).toMatchObject({ text: first.text, stale: true })
  expect(origin.count()).toBe(1)
})

test('a home that refuses a host is passed over, and neither stores nor serves it', async () => {
  net = await startTestNetwork({ size: 2 })
  const strict = await net.add({ denyHost: '127.0.0.1' })
  await net.settled()
  const url = await urlNear(strict)
  const { ids } = await readAll(net.nodes[0], url)
  await expect(strict.retrieval.page(url)).rejects.toMatchObject({ code: 'refused-host' })
  await expect(strict.snapshots.row(ids[0])).rejects.toMatchObject({ code: 'refused-host' })
  await net.nodes[0].stop()
  expect(strict.store.stats()).toMatchObject({ blocks: 0, records: 0 })
})

test('a replay left with a home does not stand in while another owner holds the newer record', async () => {
  const clock = testClock()
  const { honest, stranger } = await startWithStranger({ clock })
  const url = await urlNear(honest[0])
  const old = await honest[1].retrieval.page(url, { direct: true })
  origin.routes['*'] = story('Corrected')
  const newer = await honest[1].retrieval.page(url, { direct: true })
  await expect.poll(() => honest[0].store.records(url)[0]?.snapshot).toBe(newer.record.snapshot)
  honest[0].store.dropRecord(newer.record)
  const replay = { bundles: [{ record: old.record.signed, rows: [], ownsRecord: true, leaseMs: 1e9 }] }
  await stranger.network.rpc.request(honest[0].peerId, putOp, replay)
  await origin.stop()
  clock.forward(3600_000)
  expect((await readAll(honest[0], url)).text).toContain('Corrected')

  for (let count = 0; count < 6; count++) await stranger.network.rpc.request(honest[0].peerId, putOp, replay)
  expect(honest[0].network.scores.avoids(stranger.peerId)).toBe(true)
})

test('a stranger whose requests are few but dear is slowed down, and a known peer is not', async () => {
  const { honest, stranger } = await startWithStranger()
  const toilOp = defineOperation('toil', z.null(), z.null())
  honest[0].network.rpc.handle(
    toilOp,
    async () => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 500),
  )
  const toil = async (asker) => {
    for (let count = 0; count < 8; count++) await asker.network.rpc.request(honest[0].peerId, toilOp, null)
  }
  await toil(honest[1])
  await expect(toil(stranger).then(() => toil(stranger))).rejects.toThrow('a quarter of its time')
})
