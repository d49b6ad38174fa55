import { expect, test } from 'vitest'
import { searchOp } from '../../src/search/peer-search.ts'
import { library, network, until } from '../collections/peers/support.ts'
import { pathsFor, publishPages, search } from './support.ts'

const pagesOf = (prefix, count, text) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`/${prefix}${index}`, text(index)]))

async function publishFor(reader, holder, name, pages) {
  const { root } = await publishPages(holder, name, pages)
  await holder.indexer.catchUp()
  await until(() => reader.collections.holdersOf(root).length > 0)
  return root
}

/** `change` may alter or hold up a peer's answers. Gives the requests that it got. */
function watch({ network }, change = (answer) => answer) {
  const requests = []
  const honest = network.rpc.handle(searchOp, async (request, caller) => {
    requests.push(request)
    return change(await honest(request, caller))
  })
  return requests
}

const silence = () => new Promise(() => {})

test('results of several nodes come in the order that one index of them all gives, and open on the asker', async () => {
  const [asker, holder] = (await network(2)).nodes
  const [alone] = (await network(1)).nodes
  // "ice" is rare on the asker and common on its peer, so each node's own scores would mislead.
  const here = pagesOf('here', 4, (index) => (index === 0 ? 'ice' : 'seal '.repeat(index * 3)))
  const there = pagesOf('there', 30, (index) =>
    index < 2 ? `seal ${'ice '.repeat(index)}` : `ice ${'and '.repeat(index * 40)}`,
  )
  await publishPages(asker, 'here', here)
  await publishFor(asker, holder, 'there', there)
  await publishPages(alone, 'both', { ...here, ...there })
  const order = await pathsFor(alone, 'ice seal', { limit: 6 })
  expect(order).toEqual(['/there1', '/here3', '/here2', '/here1', '/there0', '/here0'])
  expect(await pathsFor(asker, 'ice seal', { limit: 6 })).toEqual(order)

  const [{ url, blockId, collection }] = (await search(asker, 'seal ice', { collection: 'there' })).results
  const opened = await fetch(
    `${asker.url}/read?${new URLSearchParams({ url, blockid: blockId, collection })}`,
  )
  expect(await opened.text()).toContain('seal ice')
})

test('one holder is asked, the next if it is silent, and what none answers for is named', async () => {
  const [asker, ...holders] = (await network(3)).nodes
  const root = await publishFor(asker, holders[0], 'theirs', { '/theirs': 'walrus' })
  await library(holders[1]).follow('theirs')
  await until(() => asker.collections.holdersOf(root).length === 2)
  await publishPages(asker, 'mine', { '/mine': 'walrus' })
  let silent = 1
  const asked = holders.map((holder) => watch(holder, (answer) => (silent-- > 0 ? silence() : answer)))
  expect(await search(asker, 'walrus')).toMatchObject({
    results: [{ collection: 'mine' }, { collection: 'theirs' }],
    leftOut: [],
  })
  expect(asked.map(({ length }) => length)).toEqual([1, 1])

  silent = 4
  expect(await search(asker, 'walrus')).toMatchObject({
    results: [{ collection: 'mine' }],
    leftOut: [{ collection: 'theirs', reason: 'no-answer' }],
  })
  expect(await (await fetch(`${asker.url}/search?q=walrus`)).text()).toMatch(/did not answer: <bdi>theirs</)

  await library(asker).follow('theirs')
  expect(await pathsFor(asker, 'walrus')).toHaveLength(2)
  expect(asked.map(({ length }) => length)).toEqual([3, 3])
})

test('a peer that is not believed is not asked', async () => {
  const net = await network(2)
  const [publisher, stranger] = net.nodes
  const asker = await net.add({ trust: [publisher.peerId] })
  const root = await publishFor(asker, publisher, 'theirs', { '/theirs': 'walrus' })
  await library(stranger).follow('theirs')
  await until(() => asker.catalogue.holdersOf(root).length === 2)
  const [refused, asked] = [watch(publisher, silence), watch(stranger)]
  expect((await search(asker, 'walrus')).leftOut).toHaveLength(1)
  expect([refused.length, asked.length]).toEqual([1, 0])
})

test("a peer's answer stays text, and counts only for what it was asked", async () => {
  const [asker, holder] = (await network(2)).nodes
  await publishPages(asker, 'mine', { '/mine': 'other' })
  await publishFor(asker, holder, 'theirs', { '/theirs': 'walrus' })
  const markup = '"><script>alert(1)</script>'
  let forged = { title: markup, snippet: markup, language: markup, anchor: markup }
  watch(holder, (answer) => {
    const foreign = {
      ...answer.hits[0],
      url: 'http://a.example/forged',
      collection: asker.collections.get('mine').id,
    }
    return { ...answer, hits: [{ ...answer.hits[0], ...forged }, foreign] }
  })
  const page = await (await fetch(`${asker.url}/search?q=walrus`)).text()
  expect(page).toContain('alert(1)')
  expect(page).not.toMatch(/<script|forged/)

  forged = { url: 'javascript:alert(1)' }
  expect((await search(asker, 'walrus')).results).toEqual([])
})
