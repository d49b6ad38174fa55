import { expect, onTestFinished, test } from 'vitest'
import { startTestNetwork } from '../support/network.ts'
import { publishMany } from '../support/publish.ts'

test('all reaches its owners when nodes join, stop and crash while pages are made', async () => {
  const net = await startTestNetwork({ size: 6, link: { roundTripMs: 20 } })
  onTestFinished(() => net.stop())
  const pages = await publishMany(net.nodes[0], 0, 15)
  const lacking = () =>
    pages.flatMap(({ rows }, page) => {
      const ownersOf = (key) => net.nodes[0].owners.of(key).map(net.byId)
      const url = `http://example.org/page/${page}`
      const ids = rows
        .map(({ id }) => id)
        .filter((id) => !ownersOf(id).every((node) => node?.store.hasRow(id)))
      return ownersOf(url).every((node) => node?.store.records(url).length) ? ids : [...ids, url]
    })
  for (let turn = 0; turn < 3; turn++) {
    const [first, second, leaver, doomed] = net.nodes
    const [made] = await Promise.all([
      publishMany(turn % 2 ? first : second, pages.length, pages.length + 5),
      ...[net.add(), net.add(), net.add(), leaver.stop(), doomed.crash()],
    ])
    pages.push(...made)
    await net.settled()
    await expect.poll(lacking).toEqual([])
  }
})
