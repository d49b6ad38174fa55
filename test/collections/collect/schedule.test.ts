import { expect, onTestFinished, test, vi } from 'vitest'
import { parseEvery } from '../../../src/collections/collect/duration.ts'
import { tempFolder } from '../../support/folder.ts'
import { startTestNetwork } from '../../support/network.ts'
import { keeperOf, pageOf, serve, siteOf } from './support.ts'

const until = (check) => vi.waitFor(check, { timeout: 30_000 })

test('--every goes on after a restart, an outage and a captive portal, and ends with a removal', async () => {
  const network = await startTestNetwork({ size: 0 })
  onTestFinished(() => network.stop())
  const [data, routes] = [tempFolder(), siteOf(2)]
  const origin = await serve(routes)
  const first = await network.add({ data })
  const { name, collection } = await keeperOf(first).add(origin.url(), { every: '1s' })
  await until(() => expect(origin.count('/p1')).toBeGreaterThan(1))
  // A person's command does not have to wait for its turn.
  await keeperOf(first).refresh(name)
  await Promise.all([first.stop(), origin.stop()])

  const keeper = keeperOf(await network.add({ data }))
  const portal = await serve({ '*': '<title>Log in</title><p>Buy an hour of Wi-Fi.' }, { port: origin.port })
  await until(() => expect(portal.count('/')).toBeGreaterThan(1))
  expect(await keeper.list()).toEqual([collection])

  Object.assign(portal.routes, routes, { '/p1': pageOf('topic /p1', [], '<p>Fresh news.</p>') })
  await until(async () => expect(await keeper.read(origin.url('/p1'), name)).toContain('Fresh news.'))
  await keeper.remove(name)
  await expect(keeper.refresh(name)).rejects.toThrow('no collection')
  expect(keeper.node.store.db.all('SELECT 1 FROM collect_runs UNION SELECT 1 FROM collect_visits')).toEqual(
    [],
  )
}, 90_000)

test('a collection that is removed as its new version appears does not come back', async () => {
  const network = await startTestNetwork({ size: 1 })
  onTestFinished(() => network.stop())
  const [node] = network.nodes
  const keeper = keeperOf(node)
  const origin = await serve(siteOf(2))
  const removals = []
  node.collections.onChange(({ name, after }) => {
    if (after) queueMicrotask(() => removals.push(node.collections.remove(name)))
  })
  await expect(keeper.add(origin.url(), { every: '1h' })).rejects.toThrow('removed meanwhile')
  const [{ name }] = await Promise.all(removals)
  await expect(keeper.refresh(name)).rejects.toThrow('no collection')
})

test.each([
  ['30s', 30_000],
  ['15m', 900_000],
  ['1h30min', 5_400_000],
  [' 2 Days ', 172_800_000],
  ['1,5 h', 5_400_000],
  ['１２ｈ', 43_200_000],
  ['weekly', 604_800_000],
])('reads the duration "%s"', (text, ms) => expect(parseEvery(text)).toBe(ms))

test.each(['', '5', 'soon', '-1h', '0s', '1month', '1,000s', '9999d'])('refuses the duration "%s"', (text) =>
  expect(() => parseEvery(text)).toThrow('--every must be'),
)
