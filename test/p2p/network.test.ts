import { createHash, randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { join } from 'node:path'
import { multiaddr } from '@multiformats/multiaddr'
import { pino } from 'pino'
import { afterEach, expect, test } from 'vitest'
import { z } from 'zod'
import { W2mError } from '../../src/model/errors.ts'
import { createHost } from '../../src/p2p/host.ts'
import { Identity } from '../../src/p2p/membership/identity.ts'
import { formatNetworkKey, makeNetworkKey } from '../../src/p2p/membership/network-key.ts'
import { PROTOCOL } from '../../src/p2p/peers/connections.ts'
import { ping } from '../../src/p2p/rpc/link-operations.ts'
import { defineOperation } from '../../src/p2p/rpc/operation.ts'
import { Meter } from '../../src/usage/meter.ts'
import { tempFolder } from '../support/folder.ts'
import { startTestNetwork, type TestNetwork } from '../support/network.ts'
import { counted } from '../support/stories.ts'

let net: TestNetwork
afterEach(() => net.stop())

const anyShape = (name) => defineOperation(name, z.unknown(), z.unknown())
const peersOf = (node) => node.network.peers().map(({ id }) => id)
const listenOf = (node) => node.network.profile.addresses

test("peers fill each other's Kademlia tables, agree with them on distance, and drop one that crashes", async () => {
  net = await startTestNetwork({ size: 5 })
  await expect
    .poll(() => net.nodes.map(({ network }) => network.table.members().size))
    .toEqual([4, 4, 4, 4, 4])
  const [first, ...others] = net.nodes
  const found = await first.network.table.lookUp('a key', AbortSignal.timeout(30_000))
  expect(others.map(({ peerId }) => peerId)).toContain(found[0])

  const distance = ({ identity }) => {
    const sha = (bytes) => BigInt(`0x${createHash('sha256').update(bytes).digest('hex')}`)
    return sha('a key') ^ sha(identity.privateKey.publicKey.toMultihash().bytes)
  }
  const owners = net.nodes.toSorted((a, b) => (distance(a) < distance(b) ? -1 : 1)).slice(0, 3)
  for (const node of net.nodes)
    expect(await node.owners.lookUp('a key')).toEqual(owners.map(({ peerId }) => peerId))

  await others[0].crash()
  await net.settled()
  await expect.poll(() => net.nodes.map(({ network }) => network.table.members().size)).toEqual([3, 3, 3, 3])
})

test('replies come in any order, large ones whole, errors with their code, and a request can be cancelled', async () => {
  net = await startTestNetwork({ size: 2 })
  const [asker, server] = net.nodes
  const ask = (op, payload, options) =>
    asker.network.rpc.request(server.peerId, anyShape(op), payload, options)
  let wasCancelled = false
  server.network.rpc.handle(anyShape('echo'), async (payload) => payload)
  server.network.rpc.handle(anyShape('refuse'), async () => {
    throw new W2mError('origin-busy', 'later', { retryAfterSeconds: 7 })
  })
  server.network.rpc.handle(anyShape('wait'), async (_, { signal }) => {
    await once(signal, 'abort')
    wasCancelled = true
  })

  const cancel = new AbortController()
  const waiting = ask('wait', null, { signal: cancel.signal })
  const large = new Uint8Array(randomBytes(6_000_000))
  const order = []
  const [back] = await Promise.all([
    ask('echo', large).finally(() => order.push('large')),
    ask('echo', 1).finally(() => order.push('small')),
  ])
  expect(order).toEqual(['small', 'large'])
  expect(Buffer.compare(back, large)).toBe(0)
  const numbers = Array.from({ length: 500 }, (_, n) => n)
  expect(await Promise.all(numbers.map((n) => ask('echo', n)))).toEqual(numbers)
  await expect(ask('refuse')).rejects.toMatchObject({ code: 'origin-busy', retryAfterSeconds: 7 })
  await expect(ask('sing')).rejects.toThrow('does not take "sing" requests')
  cancel.abort(new Error('enough'))
  await expect(waiting).rejects.toThrow('enough')
  await expect.poll(() => wasCancelled).toBe(true)
})

test('a malformed request is answered with its cause, and its sender is counted and avoided', async () => {
  net = await startTestNetwork({ size: 3 })
  const [sender, server, other] = net.nodes
  await expect(
    sender.network.rpc.request(server.peerId, anyShape('get'), { ids: ['../etc'] }),
  ).rejects.toThrow('a message is malformed at ids.0: not a block ID')
  expect(server.network.peers().find(({ id }) => id === sender.peerId)).toMatchObject({
    faults: 1,
    avoided: true,
  })
  expect((await server.owners.lookUp('a key')).sort()).toEqual([server.peerId, other.peerId].sort())
})

test('an unknown operation or field is no fault, and a malformed reply is one', async () => {
  net = await startTestNetwork({ size: 2 })
  const [caller, server] = net.nodes
  const faults = () => net.nodes.map((node) => counted(node, 'peer_faults'))
  const double = defineOperation('double', z.object({ n: z.int() }), z.object({ n: z.int() }))
  const call = (payload) => caller.network.rpc.request(server.peerId, double, payload)
  await expect(call({ n: 2 })).rejects.toMatchObject({ code: 'declined' })
  server.network.rpc.handle(double, ({ n }) => ({ n: 2 * n, later: true }))
  expect(await call({ n: 2, later: true })).toEqual({ n: 4 })
  expect(faults()).toEqual([0, 0])

  server.network.rpc.handle(double, () => ({ n: 'four' }))
  await expect(call({ n: 2 })).rejects.toThrow('a message is malformed at n')
  expect(faults()).toEqual([1, 0])
})

test('bytes that are no frames end that stream alone', async () => {
  net = await startTestNetwork({ size: 2 })
  const [node, other] = net.nodes
  const settings = { listen: [], announce: [], keepsToLoopback: true }
  const stranger = await createHost(
    new Identity(randomBytes(32)).privateKey,
    new Meter({ clock: Date }, {}),
    settings,
  )
  await stranger.start()
  for (const hex of ['ffffff7f00', '020102', '037f0001', '04810001ff', '04110001ff']) {
    const stream = await stranger.dialProtocol(multiaddr(node.network.addresses()[0]), PROTOCOL)
    stream.send(Buffer.from(hex, 'hex'))
    await expect.poll(() => stream.status).toBe('reset')
  }
  await stranger.stop()
  expect(counted(node, 'peer_faults')).toBe(5)
  expect(await other.network.rpc.request(node.peerId, ping, null)).toBeTypeOf('number')
})

test('a peer past its rate is told when to retry, and stops asking for a moment', async () => {
  net = await startTestNetwork({ size: 2, settings: { peerRate: 10 } })
  const [asker, server] = net.nodes
  const ask = () =>
    asker.network.rpc.request(server.peerId, anyShape('get'), { ids: [] }).catch((error) => error)
  const refusal = (await Promise.all(Array.from({ length: 100 }, ask))).at(-1)
  expect(refusal).toMatchObject({ code: 'rate-limited', retryAfterSeconds: 1 })
  expect(refusal.message).toContain('--peer-rate')
  expect(server.network.peers()[0].faults).toBe(0)
})

test('a restarted node finds its old peers without a bootstrap address', async () => {
  net = await startTestNetwork({ size: 2 })
  const data = tempFolder()
  const before = await net.add({ data })
  await net.settled()
  await before.stop()
  const after = await net.add({ data, bootstrap: [] })
  expect(after.peerId).toBe(before.peerId)
  await net.settled()
})

test('a node keeps trying a bootstrap peer that is not there yet', async () => {
  net = await startTestNetwork({ size: 0 })
  const data = tempFolder()
  const away = await net.add({ data })
  const [bootstrap, listen] = [away.network.addresses(), listenOf(away)]
  await away.stop()
  const early = await net.add({ bootstrap })
  expect(peersOf(early)).toEqual([])
  await net.add({ data, listen, bootstrap: [] })
  await expect.poll(() => peersOf(early)).toEqual([away.peerId])
})

test('two groups merge when one peer joins both', async () => {
  net = await startTestNetwork({ size: 2 })
  const apart = await net.add({ bootstrap: [] })
  await net.add({ bootstrap: apart.network.addresses() })
  await net.add({ bootstrap: [...net.nodes[0].network.addresses(), ...apart.network.addresses()] })
  await net.settled()
  expect(peersOf(apart)).toHaveLength(4)
})

test('only holders of the network key can join, and the others are told why', async () => {
  const keys = tempFolder({
    ours: formatNetworkKey(makeNetworkKey()),
    theirs: formatNetworkKey(makeNetworkKey()),
  })
  net = await startTestNetwork({ size: 2, settings: { networkKey: join(keys, 'ours') } })
  const lines = []
  const log = pino({}, { write: (line) => lines.push(line) })
  const stranger = await net.add({ networkKey: join(keys, 'theirs') }, { log })
  await expect.poll(() => lines.join()).toContain('its network key may differ')
  expect(peersOf(stranger)).toEqual([])
  expect(peersOf(net.nodes[0])).toEqual([net.nodes[1].peerId])
})

test('an address at which the wrong peer answers is named as that, and not as a wrong key', async () => {
  net = await startTestNetwork({ size: 1 })
  const [{ peerId: other }] = net.nodes
  const [listen] = listenOf(net.nodes[0])
  const bootstrap = `${listen}/p2p/${new Identity(randomBytes(32)).peerId}`
  const lines = []
  const log = pino({}, { write: (line) => lines.push(line) })
  await net.add({ bootstrap }, { log })
  await expect.poll(() => lines.join()).toContain(`another node answers there, with the peer ID ${other}`)

  await net.nodes[0].stop()
  await net.add({ bootstrap, listen }, { log })
  await expect.poll(() => lines.join()).toContain('that leads to this node itself')
  expect(lines.join()).not.toContain('network key')
})

test('a busy port is named, and leaves the data folder free for the next try', async () => {
  net = await startTestNetwork({ size: 1 })
  const data = tempFolder()
  await expect(net.add({ data, listen: listenOf(net.nodes[0]) })).rejects.toThrow(
    /port of .* is in use.*--listen/,
  )
  await net.add({ data })
  await net.settled()
})
