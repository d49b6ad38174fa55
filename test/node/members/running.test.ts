import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { RELAY_V2_HOP_CODEC } from '@libp2p/circuit-relay-v2'
import { multiaddr } from '@multiformats/multiaddr'
import { expect, onTestFinished, test } from 'vitest'
import { loadIdentity } from '../../../src/node/data-folder.ts'
import { decodeInvitation, encodeInvitation } from '../../../src/node/invitation.ts'
import { reloadMembers } from '../../../src/node/members/folder.ts'
import { createHost } from '../../../src/p2p/host.ts'
import { PROTOCOL } from '../../../src/p2p/peers/connections.ts'
import { signersIn } from '../../../src/storage/signers.ts'
import { Meter } from '../../../src/usage/meter.ts'
import { article } from '../../apps/portal/reading.ts'
import { tempFolder } from '../../support/folder.ts'
import { commandOn, invite, membersOf } from '../../support/members.ts'
import { startTestNetwork, testClock } from '../../support/network.ts'
import { startOrigin } from '../../support/origin.ts'
import { ask, blocksOf, read, storyOrigin } from '../../support/reading.ts'

async function closedNetwork(options = {}) {
  const network = await startTestNetwork({ size: 0, ...options })
  onTestFinished(() => network.stop())
  const add = async (settings = {}, more = {}) => {
    const data = settings.data ?? tempFolder()
    return { ...(await network.add({ ...settings, data }, more)), data }
  }
  return { network, add }
}

async function withFounder(link = undefined) {
  const { network, add } = await closedNetwork({ link })
  const data = tempFolder()
  await commandOn({ data }, 'invite', '--name', 'in the post', '--announce', '/ip4/127.0.0.1/tcp/1')
  return { network, add, founder: await add({ data }) }
}

const peersOf = ({ network }) =>
  network
    .peers()
    .map(({ id }) => id)
    .sort()
const idsOf = (...nodes) => nodes.map(({ peerId }) => peerId).sort()
const keyOnly = (invitation) => encodeInvitation({ ...decodeInvitation(invitation), credential: undefined })

/** Makes the node itself fetch and sign a page. */
const sign = (node, url) => node.retrieval.page(url, { direct: true })
const signerOf = async (node, url) => (await read(node, url, '/api/page')).json.signer

/** Whether a bare libp2p node with the network key is let into a protocol. */
async function getsStream(node, invitation, protocol, identity = loadIdentity(tempFolder())) {
  const { networkKey } = decodeInvitation(invitation)
  const settings = { listen: [], announce: [], networkKey, offerRelay: false, keepsToLoopback: true }
  const host = await createHost(identity.privateKey, new Meter({ clock: Date }), settings)
  await host.start()
  try {
    const connection = await host.dial(multiaddr(node.network.addresses()[0]))
    await connection.newStream(protocol)
    return (await host.services.ping.ping(connection.remotePeer)) >= 0
  } catch {
    return false
  } finally {
    await host.stop()
  }
}

test('a removed member is cut off everywhere, under any identity, while the founder is off', async () => {
  const { network, add, founder } = await withFounder()
  const forAnn = await invite(founder, 'ann')
  const ann = await add({ join: forAnn })
  const forBob = await invite(ann, 'bob')
  const bob = await add({ join: forBob })
  const cat = await add({ join: await invite(founder, 'cat'), offerRelay: true })
  const away = await add({ join: await invite(cat, 'away') })
  await network.settled()
  expect(away.network.trust.nameOf(bob.peerId)).toBe('bob')
  await away.crash()

  expect(await commandOn(founder, 'member', 'remove', 'ann')).toBe(
    'Removed ann, invited by founder.\nRemoved bob, invited by ann.',
  )
  await founder.crash()
  await expect.poll(() => peersOf(cat)).toEqual([])

  const bootstrap = cat.network.addresses()
  const back = await add({ data: away.data, bootstrap })
  const warnings = []
  const log = { ...cat.log, debug() {}, info() {}, warn: (text) => warnings.push(text) }
  await add({ join: forAnn, bootstrap }, { log })
  await add({ join: await invite(bob, 'cat'), bootstrap })
  await add({ join: keyOnly(forAnn), bootstrap }, { log })
  await expect.poll(() => warnings.join()).toContain('the network key alone no longer lets a node in')
  await expect.poll(() => warnings.join()).toContain('the founder has removed "ann"')
  await expect.poll(() => [peersOf(cat), peersOf(back)]).toEqual([idsOf(back), idsOf(cat)])
  expect(await membersOf(back)).toMatchObject({ ann: ['removed', ann.peerId], 'in the post': ['unused'] })

  for (const protocol of [PROTOCOL, RELAY_V2_HOP_CODEC, '/w2m/kad/2.0.0']) {
    expect(await getsStream(cat, forAnn, protocol, founder.identity), protocol).toBe(true)
    expect(await getsStream(cat, forAnn, protocol, bob.identity), protocol).toBe(false)
    expect(await getsStream(cat, forAnn, protocol), protocol).toBe(false)
  }
})

test("a removed member's pages are no longer served, and those of a member that is off still are", async () => {
  const origin = await storyOrigin()
  const [anns, cats] = [origin.url('/ann'), origin.url('/cat')]
  const { network, add, founder } = await withFounder()
  const ann = await add({ join: await invite(founder, 'ann') })
  const cat = await add({ join: await invite(founder, 'cat') })
  await network.settled()
  await Promise.all([sign(ann, anns), sign(cat, cats)])
  await expect.poll(() => signersIn(founder.store).sort()).toEqual(idsOf(ann, cat))
  const blocks = Object.keys(await blocksOf(founder, anns))
  expect((await read(founder, anns)).status).toBe(200)
  await Promise.all([cat.stop(), origin.stop()])

  await commandOn(founder, 'member', 'remove', 'ann')
  const paths = [`/read?url=${anns}`, `/api/page?url=${anns}`, `/api/blocks/${blocks[0]}`]
  for (const path of paths) expect((await ask(founder, path)).status, path).toBeGreaterThanOrEqual(400)
  await expect.poll(() => signersIn(founder.store)).toEqual([cat.peerId])

  // Dan never meets Cat.
  const dan = await add({ join: await invite(founder, 'dan') })
  expect(await signerOf(dan, cats)).toBe(cat.peerId)
  expect(await membersOf(dan)).toMatchObject({ cat: ['member', cat.peerId] })
})

test('a record under a throwaway key is not believed, even from a member', async () => {
  const origin = await storyOrigin()
  const url = origin.url('/story')
  const { network, add, founder } = await withFounder()
  const ann = await add({ join: await invite(founder, 'ann') })
  await network.settled()
  // Ann's node believes anyone, and signs with a key that has no credential.
  const throwaway = loadIdentity(tempFolder())
  ann.identity.sign = (claim) => throwaway.sign(claim)
  ann.network.trust.membership.vouchesFor = () => true
  expect((await sign(ann, url)).record.signer).toBe(throwaway.peerId)
  expect(await signerOf(founder, url)).toBe(founder.peerId)
  await expect.poll(() => signersIn(founder.store)).toEqual([founder.peerId])
})

test('a reused invitation shows on a node that never met its users, and a kept member stays', async () => {
  const { network, add, founder } = await withFounder()
  const forAnn = await invite(founder, 'ann')
  const [ann, twin] = [await add({ join: forAnn }), await add({ join: forAnn })]
  const bob = await add({ join: await invite(ann, 'bob') })
  await network.settled()
  await twin.crash()
  const cat = await add({ join: await invite(founder, 'cat') })
  await expect.poll(() => membersOf(cat)).toMatchObject({ ann: ['member', ...idsOf(ann, twin)] })
  expect(await commandOn(cat, 'member', 'list')).toMatch(/ann +\w{8} +founder +member, 2 nodes/)

  await commandOn(founder, 'member', 'remove', 'ann', '--keep', 'bob')
  await expect.poll(() => peersOf(cat)).toEqual(idsOf(founder, bob))
  await ann.crash()
  const again = await add({ data: ann.data, join: await invite(founder, 'ann again') })
  await expect.poll(() => peersOf(cat)).toEqual(idsOf(founder, bob, again))
})

test('a founder that is restored from its first day loses nothing, and can remove while it is off', async () => {
  const { network, add, founder } = await withFounder()
  const backup = tempFolder()
  for (const name of ['identity.json', 'invitation']) cpSync(join(founder.data, name), join(backup, name))
  const nodes = []
  for (const name of ['cat', 'ann', 'bob']) nodes.push(await add({ join: await invite(founder, name) }))
  const [cat, ann, bob] = nodes
  await network.settled()
  await commandOn(founder, 'member', 'remove', 'ann')
  await founder.crash()

  const restored = await add({ data: backup })
  await expect
    .poll(() => membersOf(restored))
    .toMatchObject({ ann: ['removed', ann.peerId], bob: ['member', bob.peerId] })
  await restored.crash()
  // A write that was cut short costs only its own line.
  writeFileSync(join(backup, 'members'), '\nAQJcut', { flag: 'a' })
  await commandOn(restored, 'member', 'remove', 'bob')
  await add({ data: backup })
  await expect.poll(() => peersOf(cat)).toEqual(idsOf(founder))
})

test('strangers to each other show their credentials over a slow link', async () => {
  const { network, add, founder } = await withFounder({ roundTripMs: 1500, bytesPerSecond: 32_000 })
  const [forAnn, forBob] = [await invite(founder, 'ann'), await invite(founder, 'bob')]
  await founder.crash()
  const ann = await add({ join: forAnn })
  const bob = await add({ join: forBob })
  await network.settled()
  expect([ann.network.trust.nameOf(bob.peerId), bob.network.trust.nameOf(ann.peerId)]).toEqual(['bob', 'ann'])
})

test("nodes that joined with the founder's own invitation can be removed, and the founder stays", async () => {
  const { add, founder } = await withFounder()
  const own = () => readFileSync(join(founder.data, 'invitation'), 'utf8')
  const second = await add({ join: own() })
  await expect
    .poll(() => membersOf(founder))
    .toMatchObject({ founder: ['founder', founder.peerId, second.peerId] })
  await commandOn(founder, 'member', 'remove', second.peerId)
  const third = await add({ join: own() })
  await expect.poll(() => peersOf(founder)).toEqual([third.peerId])
})

test('a roster that takes several replies reaches a newcomer', async () => {
  const { add, founder } = await withFounder()
  const { member } = founder.network.trust.membership
  member.sign(Array.from({ length: 450 }, (_, n) => ({ kind: 'invite', name: `box ${n}` })))
  const ann = await add({ join: await invite(founder, 'ann') })
  await expect.poll(() => ann.network.trust.membership.member.roster.entries.size).toBe(454)
  expect(await ann.commands.run(reloadMembers, { waits: true })).toEqual([founder.peerId])
})

test("a node that has only the key cannot pass a removed member's page on", async () => {
  const origin = await storyOrigin()
  const url = origin.url('/story')
  const { network, add } = await closedNetwork()
  const join = encodeInvitation({ bootstrap: [], networkKey: new Uint8Array(32).fill(1) })
  const [founder, old] = [await add({ join, fetch: false }), await add({ join })]
  const ann = await add({ join: await invite(founder, 'ann') })
  await network.settled()
  await sign(ann, url)
  const [block] = Object.keys(await blocksOf(old, url))
  await expect.poll(() => signersIn(old.store)).toEqual([ann.peerId])

  await commandOn(founder, 'member', 'remove', 'ann')
  expect((await ask(founder, `/api/blocks/${block}`)).status).toBe(404)
  expect(await signerOf(founder, url)).toBe(old.peerId)
  expect(founder.network.peers()).toMatchObject([{ id: old.peerId, faults: 0 }])
})

test('a network of the first release keeps its members and pages while it moves, and then closes', async () => {
  const fixture = new URL('../../fixtures/data-folder-1/', import.meta.url)
  const {
    madeAt,
    peerId: goneId,
    pages,
  } = JSON.parse(readFileSync(new URL('expected.json', fixture), 'utf8'))
  const old = readFileSync(new URL('invitation', fixture), 'utf8')
  const clock = testClock()
  clock.forward(madeAt - Date.now())
  const { network, add } = await closedNetwork({ overrides: { clock } })
  const servesAll = async (node) => {
    for (const [url, blocks] of Object.entries(pages)) expect(await blocksOf(node, url)).toEqual(blocks)
  }
  // Ann holds the pages of a signer that is gone for good.
  const data = tempFolder()
  cpSync(new URL('store.db', fixture), join(data, 'store.db'))
  const settings = { join: old, fetch: false }
  const [founder, stays, thief] = [await add(settings), await add(settings), await add(settings)]
  await network.settled()
  expect(await commandOn(stays, 'invite')).toMatch(/^w2m1:/)

  const ann = await add({ ...settings, data, join: await invite(founder, 'ann') })
  const late = await add(settings)
  await network.settled()
  await servesAll(ann)
  await expect
    .poll(() => membersOf(founder))
    .toMatchObject(
      Object.fromEntries([goneId, ...idsOf(stays, thief, late)].map((id) => [id, ['key only', id]])),
    )

  expect(await commandOn(founder, 'member', 'remove', thief.peerId)).toContain(stays.peerId)
  await add({ ...settings, bootstrap: ann.network.addresses() })
  await expect.poll(() => peersOf(ann)).toEqual(idsOf(founder, stays, late))
  await servesAll(founder)

  // The old invitation, left in a settings file, does not undo the move.
  await ann.crash()
  const again = await add({ ...settings, data, bootstrap: thief.network.addresses() })
  await expect.poll(() => peersOf(again)).toEqual(idsOf(founder, stays, late))
  await servesAll(again)
})

test('a page that a removed member fetched for reading later counts as not held', async () => {
  const origin = await startOrigin({ '/story': article('The ferry') })
  onTestFinished(() => origin.stop())
  const url = origin.url('/story')
  const { network, add, founder: first } = await withFounder()
  await first.crash()
  const founder = await add({ data: first.data, fetch: false })
  const ann = await add({ join: await invite(founder, 'ann') })
  await network.settled()
  const { ticket } = founder.later.add({ url }, 'a reader')
  await founder.later.round()
  expect(founder.later.find(ticket)).toMatchObject({
    request: { cause: null },
    copies: [{ text: expect.stringContaining(ann.peerId) }],
  })
  await ann.crash()
  expect(await signerOf(founder, url)).toBe(ann.peerId)
  await commandOn(founder, 'member', 'remove', 'ann')
  expect((await read(founder, url, '/api/page')).text).toContain('no-fetcher')
})
