import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { publicKeyToProtobuf } from '@libp2p/crypto/keys'
import { Record } from '@libp2p/kad-dht'
import { peerIdFromPrivateKey } from '@libp2p/peer-id'
import { multiaddr } from '@multiformats/multiaddr'
import { expect, onTestFinished, test } from 'vitest'
import { startTestNetwork } from '../../support/network.ts'

/** Two nodes whose Kademlia the test can look into. */
async function startPair() {
  const dhts = []
  const libp2p = (options) => {
    const dht = (components) => {
      dhts.push(options.services.dht(components))
      return dhts.at(-1)
    }
    return { ...options, services: { ...options.services, dht } }
  }
  const net = await startTestNetwork({ size: 2, overrides: { libp2p } })
  onTestFinished(() => net.stop())
  await expect.poll(() => net.nodes.map(({ network }) => network.table.members().size)).toEqual([1, 1])
  return { nodes: net.nodes, dhts }
}

test('a walk that no peer answers ends at its time limit, also after a garbage collection', async () => {
  const { nodes, dhts } = await startPair()
  dhts[1].rpc.handlers.FIND_NODE = { handle: () => new Promise(() => {}) }
  // Without its own time-out for a request, only ours can end the walk.
  dhts[0].network.timeout = { getTimeoutSignal: ({ signal }) => signal, cleanUp() {} }
  const { table } = nodes[0].network
  const walks = ['a', 'b'].map((key) => table.lookUp(key, new AbortController().signal))
  expect(table.mayLookUp).toBe(false)
  await new Promise(setImmediate)
  setFlagsFromString('--expose-gc')
  runInNewContext('gc')()
  await expect.poll(() => table.mayLookUp, { timeout: 8000 }).toBe(true)
  expect(await Promise.all(walks)).toEqual([[], []])
})

test("Kademlia keeps no peer's provider or value records", async () => {
  const { nodes, dhts } = await startPair()
  const [owner, sender] = nodes.map(({ identity }) => peerIdFromPrivateKey(identity.privateKey))
  const names = async (message) => {
    const seen = []
    const request = { closer: [], providers: [], ...message }
    for await (const { name } of dhts[1].network.sendRequest(owner, request, { path: {} })) seen.push(name)
    return seen
  }
  const key = sender.toMultihash().bytes
  const providers = [{ id: key, multiaddrs: [multiaddr(nodes[1].network.profile.addresses[0]).bytes] }]
  const publicKey = publicKeyToProtobuf(nodes[1].identity.privateKey.publicKey)
  const valueKey = Buffer.concat([Buffer.from('/pk/'), key])
  const record = new Record(valueKey, publicKey, new Date()).serialize()
  expect(await names({ type: 'ADD_PROVIDER', key, providers })).toContain('QUERY_ERROR')
  expect(await names({ type: 'PUT_VALUE', key: valueKey, record })).toContain('QUERY_ERROR')
  expect(await names({ type: 'FIND_NODE', key })).toContain('PEER_RESPONSE')
  const stored = []
  for await (const found of dhts[0].components.datastore.queryKeys({ prefix: '/dht' })) stored.push(found)
  expect(stored).toEqual([])
})
