import { closeSync, openSync, writeSync } from 'node:fs'
import { expect, test } from 'vitest'
import { seededRandom } from '../../src/model/random.ts'
import { rebuildIndex } from '../../src/search/commands.ts'
import { keeperOf, pageOf, serve } from '../collections/collect/support.ts'
import { library, network, until } from '../collections/peers/support.ts'
import { tempFolder } from '../support/folder.ts'
import { pathsFor, publishPages, search } from './support.ts'

const rowsOf = ({ store }) => store.db.all('SELECT id, url FROM search_pages ORDER BY url')
const isWhole = ({ store, collections }) =>
  collections
    .held()
    .every(({ root }) => store.db.get('SELECT 1 FROM search_collections WHERE version = ?', [root.version]))
const numbered = (count, text) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`/${index}`, `${text} word${index}`]))
const asReader = (node, query) => node.search.search(query, {}, new AbortController().signal)

test('add and follow return with the collection searchable, and a page that was only read is never found', async () => {
  const { nodes } = await network(2)
  const origin = await serve({ '/docs/': pageOf('Kept walrus'), '/read': pageOf('Private narwhal') })
  const keeper = keeperOf(nodes[0])
  expect(await keeper.read(origin.url('/read'))).toContain('narwhal')
  await keeper.add(origin.url('/docs/'), {}, 'docs')
  expect(isWhole(nodes[0])).toBe(true)
  await library(nodes[1]).follow('docs')
  expect(isWhole(nodes[1])).toBe(true)
  for (const node of nodes) expect(await pathsFor(node, 'walrus narwhal')).toEqual(['/docs/'])
})

test('a refresh indexes only what changed, and a removal frees its words', async () => {
  const [node] = (await network(1)).nodes
  const long = (word) => ({ blocks: ['<p>one</p>', '<p>two</p>', `<p>${word}</p>`] })
  await publishPages(node, 'other', { '/other': 'stays apart' })
  await publishPages(node, 'manual', { '/a': 'stays', '/b': long('before'), '/c': 'vanishes' })
  await node.indexer.catchUp()
  const [a, b] = rowsOf(node)
  await publishPages(node, 'manual', { '/a': 'stays', '/b': long('after'), '/d': 'qxzqxzqxz' })
  expect(await pathsFor(node, 'before vanishes')).toEqual([])
  expect((await pathsFor(node, 'after qxzqxzqxz')).sort()).toEqual(['/b', '/d'])
  expect(rowsOf(node)).toContainEqual(a)
  expect(rowsOf(node)).not.toContainEqual(b)
  expect(await pathsFor(node, 'stays', { collection: 'other' })).toEqual(['/other'])

  const isStored = () =>
    node.store.db
      .all('SELECT block FROM search_page_terms_data')
      .some(({ block }) => block.includes('xzqxzqxz!en'))
  expect(isStored()).toBe(true)
  await library(node).remove('manual')
  expect([isStored(), rowsOf(node).length]).toEqual([false, 1])
  expect(await pathsFor(node, 'stays after')).toEqual(['/other'])
})

test('the size that a refused follower is told to allow has room for the index too', async () => {
  const net = await network(1)
  const random = seededRandom(1)
  const textOf = () => Array.from({ length: 600 }, () => Math.floor(random() * 20_000).toString(36)).join(' ')
  await publishPages(
    net.nodes[0],
    'manual',
    Object.fromEntries(Array.from({ length: 400 }, (_, page) => [`/${page}`, textOf()])),
  )
  const small = await net.add({ maxStoreBytes: '1MB' })
  const { message } = await library(small)
    .follow('manual')
    .catch((error) => error)
  const node = await net.add({ maxStoreBytes: /at least ([\d.]+ ?MB)/.exec(message)[1] })
  await library(node).follow('manual')
  expect(isWhole(node)).toBe(true)
})

test('a page that two collections hold is one result', async () => {
  const [node] = (await network(1)).nodes
  await publishPages(node, 'one', { '/guide/': 'walrus' })
  await publishPages(node, 'two', { '/guide/index.html': 'walrus' })
  expect(await pathsFor(node, 'walrus')).toHaveLength(1)
  expect((await search(node, 'walrus', { collection: 'two' })).results).toMatchObject([{ collection: 'two' }])
})

test('indexing that a crash cut short goes on from where it was', async () => {
  const net = await network(0)
  const data = tempFolder()
  const first = await net.add({ data })
  await publishPages(first, 'manual', numbered(1500, 'common'))
  const early = await new Promise((resolve) => {
    void first.indexer.catchUp(({ done }) => {
      if (done === 1001) resolve(first.indexer.stop().then(() => rowsOf(first)))
    })
  })
  expect(isWhole(first)).toBe(false)
  expect((await asReader(first, 'common')).leftOut).toEqual([{ collection: 'manual', reason: 'indexing' }])
  await first.crash()
  const again = await net.add({ data })
  await until(() => isWhole(again))
  const ids = new Map(rowsOf(again).map(({ id, url }) => [url, id]))
  expect([ids.size, rowsOf(again).length, early.length > 0]).toEqual([1500, 1500, true])
  expect(early.filter(({ id, url }) => ids.get(url) !== id)).toEqual([])
})

test('the index is made anew after a salvage, for another analyser, and on request', async () => {
  const net = await network(0)
  const data = tempFolder()
  const first = await net.add({ data })
  await publishPages(first, 'manual', numbered(5, 'common'))
  await first.indexer.catchUp()
  const { db } = first.store
  const { rootpage } = db.get("SELECT rootpage FROM sqlite_master WHERE name = 'search_page_terms_data'")
  const { page_size } = db.get('PRAGMA page_size')
  await first.crash()
  const file = openSync(db.path, 'r+')
  writeSync(file, Buffer.alloc(page_size, 7), 0, page_size, (rootpage - 1) * page_size)
  closeSync(file)

  const node = await net.add({ data })
  expect(node.store.db.health().salvaged).toBeDefined()
  await until(() => isWhole(node))
  expect(await pathsFor(node, 'word3')).toEqual(['/3'])

  const loseTerms = () =>
    node.store.db.run("INSERT INTO search_page_terms (search_page_terms) VALUES ('delete-all')")
  loseTerms()
  expect(await pathsFor(node, 'word3')).toEqual([])
  expect(await node.commands.run(rebuildIndex, {})).toEqual({ pages: 5 })
  expect(await pathsFor(node, 'word3')).toEqual(['/3'])

  loseTerms()
  node.store.db.run('UPDATE search_collections SET analyser = analyser + 1')
  await until(async () => (await asReader(node, 'word3')).results.length === 1)
})

test('a page that the disk has lost hides no other, and the answer says that some are missing', async () => {
  const [node] = (await network(1)).nodes
  await publishPages(node, 'manual', { '/a': 'lost walrus', '/b': 'sound walrus' })
  node.store.db.run("UPDATE packs SET bytes = x'00' WHERE bytes = ?", [Buffer.from('<p>lost walrus</p>')])
  await expect(node.commands.run(rebuildIndex, {})).rejects.toThrow(
    /"manual" can be read, but not searched whole/,
  )
  expect(await search(node, 'walrus')).toMatchObject({
    results: [{ snippet: 'sound walrus' }],
    leftOut: [{ collection: 'manual', reason: 'indexing' }],
  })
})
