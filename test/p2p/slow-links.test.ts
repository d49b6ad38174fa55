import { randomBytes } from 'node:crypto'
import { afterEach, expect, test } from 'vitest'
import { z } from 'zod'
import { defineOperation } from '../../src/p2p/rpc/operation.ts'
import { startTestNetwork, type TestNetwork } from '../support/network.ts'

let net: TestNetwork
afterEach(() => net.stop())

const give = defineOperation('give', z.object({ bytes: z.int(), load: z.unknown().optional() }), z.unknown())

/** The last node asks the others for random bytes, which cannot be packed. */
async function start(size, link) {
  net = await startTestNetwork({ size, link })
  for (const { network } of net.nodes) network.rpc.handle(give, ({ bytes }) => randomBytes(bytes))
  const { rpc, peerTable } = net.nodes.at(-1).network
  const ask = (request, options, server = 0) => rpc.request(net.nodes[server].peerId, give, request, options)
  return { ask, peerTable }
}

const carried = () => net.links.traffic.bytes
async function carriedDuring(work) {
  const before = carried()
  await work()
  return carried() - before
}

test.each([
  ['replies', { bytes: 400_000 }],
  ['requests', { bytes: 0, load: randomBytes(400_000) }],
])(
  "a reader's exchange overtakes the background's %s, and few of their bytes are ahead of it",
  async (_, bulk) => {
    const { ask } = await start(3, { roundTripMs: 200, bytesPerSecond: 32_000 })
    const before = carried()
    let finished = 0
    for (const server of [0, 0, 1, 1])
      ask(bulk, { priority: 'background' }, server).then(
        () => finished++,
        () => {},
      )
    await expect.poll(() => carried() - before).toBeGreaterThan(100_000)
    expect(await ask({ bytes: 8000 })).toHaveLength(8000)
    expect(finished).toBe(0)
    // All that was handed to TCP counts as carried, so this bounds the queue.
    expect(carried() - before).toBeLessThan(300_000)
  },
)

test('a transfer that takes longer than its time-out and the silence limit is not given up', async () => {
  const { ask, peerTable } = await start(2, { roundTripMs: 100, bytesPerSecond: 32_000 })
  const peer = peerTable.live.get(net.nodes[0].peerId)
  expect(await ask({ bytes: 90_000, load: randomBytes(90_000) }, { timeoutMs: 2000 })).toHaveLength(90_000)
  expect(peerTable.live.get(peer.id)).toBe(peer)
  const { roundTripMs, bytesPerSecond } = peer.channels.at(-1).link
  expect(roundTripMs).toBeGreaterThanOrEqual(100)
  expect(bytesPerSecond).toBeLessThan(100_000)
})

test('the reply to a cancelled request stops, and the channel goes on', async () => {
  const { ask } = await start(2, { roundTripMs: 50, bytesPerSecond: 100_000 })
  const cancel = new AbortController()
  const bytes = await carriedDuring(async () => {
    const before = carried()
    const asking = ask({ bytes: 2_000_000 }, { signal: cancel.signal })
    await expect.poll(() => carried() - before).toBeGreaterThan(20_000)
    cancel.abort(new Error('enough'))
    await expect(asking).rejects.toThrow('enough')
    // The background waits for every reader's message, so this ends only once that reply is gone.
    await ask({ bytes: 10 }, { priority: 'background' })
  })
  expect(bytes).toBeLessThan(500_000)
})

test('a small exchange costs little more than its payload, and text is deflated', async () => {
  const { ask } = await start(2, {})
  const asking = (request) => async () => {
    for (let count = 0; count < 200; count++) await ask(request)
  }
  expect((await carriedDuring(asking({ bytes: 0 }))) / 200).toBeLessThan(110)
  expect((await carriedDuring(asking({ bytes: 0, load: 'a row '.repeat(1000) }))) / 200).toBeLessThan(200)
})

test('a peer whose link is silently cut is given up, and found again when it is mended', async () => {
  const { ask } = await start(2, { roundTripMs: 50 })
  net.placeOf(net.nodes[0]).isFrozen = true
  await expect(ask({ bytes: 1 })).rejects.toThrow('it was silent for')
  net.placeOf(net.nodes[0]).isFrozen = false
  await net.settled()
  expect(await ask({ bytes: 1 })).toHaveLength(1)
})
