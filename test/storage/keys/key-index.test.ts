import { expect, onTestFinished, test } from 'vitest'
import { partsOf } from '../../../src/replication/key-space.ts'
import { KeyIndex } from '../../../src/storage/keys/key-index.ts'
import { startTestNetwork } from '../../support/network.ts'
import { publishMany } from '../../support/publish.ts'

const DAY = 24 * 3600_000

test('digests at every depth agree with the keys, through drops, expiry and a new listing', async () => {
  const net = await startTestNetwork({ size: 1 })
  onTestFinished(() => net.stop())
  const [node] = net.nodes
  node.repair.stop()
  const keys = new KeyIndex(node.store)
  const listed = (range = [0, 0]) => [...keys.batches([range], 'all', 7)].flat()
  const check = (count) => {
    expect(listed()).toHaveLength(count)
    for (const { name } of listed().slice(0, 5)) {
      for (const bits of [0, 3, 5, 12, 13, 20]) {
        const range = [name[0] - (name[0] % 2 ** (48 - bits)), bits]
        const sums = partsOf(range, 4)
          .map((part) => listed(part))
          .map((part) => [part.length, part.reduce((sum, key) => sum + key.name[1], 0) % 2 ** 32])
        expect(keys.digests(range)).toEqual(sums)
      }
    }
  }
  // Each is a record, a root and two blocks.
  const pages = await publishMany(node, 0, 30, 2)
  check(120)
  const names = listed().map(({ name }) => name)
  node.store.dropRows([pages[0].rows[1].id])
  node.store.dropSnapshot(pages[1].id)
  check(115)
  expect(keys.lacking(names)).toHaveLength(5)
  const before = keys.digests([0, 0])

  node.store.renew(pages[2].id, Date.now() + 60 * DAY)
  await keys.refresh(Date.now() + 40 * DAY)
  check(4)
  // The clock is set back.
  await keys.refresh(Date.now())
  expect(keys.digests([0, 0])).toEqual(before)

  node.store.db.exec('DELETE FROM keys; DELETE FROM keys_listed')
  check(0)
  await keys.refresh(Date.now())
  expect(keys.digests([0, 0])).toEqual(before)
})
