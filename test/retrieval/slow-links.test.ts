import { afterEach, expect, test } from 'vitest'
import { W2mError } from '../../src/model/errors.ts'
import { getOp, offerOp, putOp } from '../../src/replication/messages.ts'
import { startTestNetwork, type TestNetwork } from '../support/network.ts'
import { blockOf, publish } from '../support/publish.ts'
import { counted } from '../support/stories.ts'

const URL = 'http://127.0.0.1:9/story'
const blocks = Array.from({ length: 30 }, (_, index) => blockOf(index))
let net: TestNetwork
afterEach(() => net.stop())

/** A holder of a long page, and a gateway that keeps none of it and cannot fetch. */
async function start() {
  net = await startTestNetwork({ size: 1 })
  const [holder] = net.nodes
  const gateway = await net.add({ fetch: false })
  await net.settled()
  for (const op of [putOp, offerOp]) gateway.network.rpc.handle(op, () => ({ refused: [0] }))
  await publish(holder, URL, blocks)
  const page = await gateway.retrieval.page(URL)
  const ids = page.contents.leaves.map(({ id }) => id)
  const read = async (index) => `${Buffer.concat(await gateway.snapshots.blocks(page, [ids[index]]))}`
  return { holder, gateway, ids, read }
}

test('reading on finds each block at hand, and no more than twelve are fetched ahead', async () => {
  const { gateway, ids, read } = await start()
  for (const [index, id] of ids.entries()) {
    await expect.poll(() => gateway.memory.body(id)).toBeDefined()
    expect(await read(index)).toBe(blocks[index])
    expect(ids.slice(index + 13).filter((later) => gateway.memory.body(later))).toEqual([])
  }
  // The page itself, and no block.
  expect(counted(gateway, 'look_ups')).toBe(1)
  expect(counted(gateway, 'blocks_read_ahead')).toBeGreaterThan(20)
})

test('a holder that is busy for a moment is asked again', async () => {
  const { holder, read } = await start()
  const honest = holder.network.rpc.handle(getOp, () => {
    holder.network.rpc.handle(getOp, honest)
    throw new W2mError('overloaded', 'too much is under way')
  })
  expect(await read(29)).toBe(blocks[29])
})

test('a holder that gives no answer is not said to lack the row', async () => {
  const { holder, gateway, ids } = await start()
  holder.network.rpc.handle(getOp, () => {
    throw new W2mError('overloaded', 'too much is under way')
  })
  await expect(gateway.snapshots.row(ids[29])).rejects.toMatchObject({
    code: 'peer-unreachable',
    message: expect.stringContaining('gave no answer'),
  })
})
