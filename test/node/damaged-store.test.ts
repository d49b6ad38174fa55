import { cpSync, existsSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { tempFolder } from '../support/folder.ts'
import { startTestNetwork } from '../support/network.ts'
import { startOrigin } from '../support/origin.ts'
import { ask, blocksOf, statusOf, storyOf, storyOrigin } from '../support/reading.ts'

const PAGE = 4096
const PAGES = 30
const sound = tempFolder()
const stored = new Map()
let network: Awaited<ReturnType<typeof startTestNetwork>>
/** The first leaf of each table and index in the file. */
let leaves: Record<string, number>

beforeAll(async () => {
  const paths = Array.from({ length: PAGES }, (_, page) => `/${page}`)
  const origin = await startOrigin(Object.fromEntries(paths.map((path) => [path, storyOf(path)])))
  network = await startTestNetwork({ size: 0 })
  const node = await network.add({ data: sound })
  for (const url of paths.map((path) => origin.url(path))) stored.set(url, await blocksOf(node, url))
  const sql = "SELECT name, min(pageno) AS page FROM dbstat WHERE pagetype = 'leaf' GROUP BY name"
  leaves = Object.fromEntries(node.store.db.all(sql).map(({ name, page }) => [name, page]))
  await Promise.all([node.stop(), origin.stop()])
})

afterAll(() => network.stop())

function zero(path, page) {
  writeFileSync(path, readFileSync(path).fill(0, (page - 1) * PAGE, page * PAGE))
}

async function start(data) {
  const node = await network.add({ data, bootstrap: [] })
  onTestFinished(node.stop)
  return node
}

function copyOfSound() {
  const data = tempFolder()
  cpSync(sound, data, { recursive: true })
  return { data, path: join(data, 'store.db') }
}

async function expectGoesOn(node, data, least) {
  const pages = await Promise.all([...stored.keys()].map((url) => blocksOf(node, url).catch(() => undefined)))
  const whole = [...stored.values()].filter(
    (blocks, index) => JSON.stringify(blocks) === JSON.stringify(pages[index]),
  )
  expect(whole.length).toBeGreaterThanOrEqual(least)
  const origin = await storyOrigin()
  const added = await blocksOf(node, origin.url('/new'))
  expect((await ask(node, '/healthz')).status).toBe(200)
  expect((await statusOf(node)).store.salvaged.keptRows).toBeGreaterThan(PAGES)
  expect((await ask(node, '/status')).text).toContain('found damaged')
  expect(existsSync(join(data, 'store.db.damaged'))).toBe(true)
  await Promise.all([node.stop(), origin.stop()])
  const again = await start(data)
  expect(await blocksOf(again, origin.url('/new'))).toEqual(added)
  expect((await statusOf(again)).store).toEqual({ writable: true })
}

test.each([
  ['its first page is zeroed', (path) => zero(path, 1), PAGES],
  ['a page of records is zeroed', (path) => zero(path, leaves.records), PAGES],
  ['a page of leases is zeroed', (path) => zero(path, leaves.snapshots), PAGES],
  ['a page of rows is zeroed', (path) => zero(path, leaves.rows), PAGES],
  ['8 kB are cut off', (path) => truncateSync(path, statSync(path).size - 8000), PAGES - 2],
])(
  'a node starts with its pages, stores new ones and says what happened, when %s',
  async (_, damage, least) => {
    const { data, path } = copyOfSound()
    damage(path)
    await expectGoesOn(await start(data), data, least)
  },
)

test('damage under a running node is mended too', async () => {
  const { data, path } = copyOfSound()
  const node = await start(data)
  zero(path, leaves.bodies)
  node.store.db.exec('PRAGMA shrink_memory')
  await Promise.allSettled([...stored.keys()].map((url) => blocksOf(node, url)))
  await expect.poll(() => node.store.db.health().writable).toBe(true)
  await expectGoesOn(node, data, PAGES)
})
