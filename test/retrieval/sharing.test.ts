import { afterEach, describe, expect, test } from 'vitest'
import { adapt } from '../../src/index.ts'
import { splitRegions } from '../../src/ingest/horizontal.ts'
import { isPlainLink } from '../../src/retrieval/prefetch.ts'
import { startTestNetwork, type TestNetwork } from '../support/network.ts'
import { startOrigin, type TestOrigin } from '../support/origin.ts'
import { counted, readAll, story } from '../support/stories.ts'

let net: TestNetwork | undefined
let origin: TestOrigin | undefined
afterEach(() => Promise.all([net?.stop(), origin?.stop()]))

const total = (name) => net.nodes.reduce((sum, node) => sum + counted(node, name), 0)

describe('horizontal splitting', () => {
  const page = story('Long', 40)

  async function readLong(spoil) {
    net = await startTestNetwork({ size: 3, settings: { splitBytes: '100kB' } })
    origin = await startOrigin({ '/long': page })
    for (const { network } of spoil ? net.nodes : []) {
      const honest = network.rpc.handle(splitRegions, async (payload, asker) =>
        spoil(await honest(payload, asker)),
      )
    }
    const url = origin.url('/long')
    expect((await readAll(net.nodes[0], url)).snapshot).toBe((await adapt(page, { url })).snapshot)
  }

  test('gives the snapshot that one node would make', async () => {
    await readLong()
    expect(total('regions_split_by_peers')).toBe(1)
  })

  test('is done again at home when a peer changes the text, and that peer is counted', async () => {
    await readLong((pieces) => JSON.parse(JSON.stringify(pieces).replace('ferry', 'barge')))
    expect([total('regions_split_by_peers'), total('peer_faults')]).toEqual([0, 1])
  })

  test('is no fault of a peer that names a role which this node does not know', async () => {
    await readLong((pieces) => pieces.map((piece) => ({ ...piece, role: 'of-a-later-release' })))
    expect(total('peer_faults')).toBe(0)
  })

  test('is done at home when a peer does not finish', async () => {
    await readLong(() => new Promise(() => {}))
    expect(total('regions_split_by_peers')).toBe(0)
  })
})

describe('vertical prefetch', () => {
  const linking = (name, paths) =>
    story(
      name,
      1,
      `<p>See ${paths.map((path) => `<a href="${path}">this</a> and then`).join(' ')} go home.</p>`,
    )
  const view = async (path) => (await fetch(`${net.nodes[0].url}/read?url=${origin.url(path)}`)).text()
  const asked = () => origin.requests.map(({ url }) => url).filter((url) => url !== '/robots.txt')

  async function start(routes, size = 3, prefetch = 'links') {
    net = await startTestNetwork({ size, settings: { prefetch } })
    origin = await startOrigin({ '*': linking('Leaf', ['/deeper']), ...routes })
  }

  test('prepares the first few plain links that robots.txt allows, one layer deep', async () => {
    await start({
      '/': linking('Front', ['/logout', '/a.zip', 'http://other.invalid/', '/a', '/secret', '/b', '/c']),
      '/robots.txt': 'User-agent: *\nDisallow: /secret',
      '/second': linking('Second', ['/last']),
    })
    await view('/')
    await expect.poll(() => total('pages_prefetched')).toBe(2)
    await view('/second')
    await expect.poll(() => total('pages_prefetched')).toBe(3)
    await net.nodes[1].retrieval.page(origin.url('/a'))
    expect(asked()).toEqual(['/', '/a', '/b', '/second', '/last'])
  })

  test("under 'next', prepares an article's next page and no other link", async () => {
    const paged = (next) =>
      `${linking('Part', ['/a', '/b'])}<link rel="next" href="${next}"><a rel="next" href="${next}">Next page</a>`
    await start({ '/': linking('Front', ['/c']), '/vote-count': paged('/vote-count/2') }, 1, 'next')
    await view('/')
    await view('/vote-count')
    await expect.poll(() => total('pages_prefetched')).toBe(1)
    expect(asked()).toEqual(['/', '/vote-count', '/vote-count/2'])
  })

  test('never starts from an unshared page', async () => {
    await start(
      {
        '/mine': { body: linking('Mine', ['/a']), headers: { 'cache-control': 'no-store' } },
        '/second': linking('Second', ['/last']),
      },
      1,
    )
    await view('/mine')
    await view('/second')
    await expect.poll(asked).toEqual(['/mine', '/second', '/last'])
  })

  test('leaves a host alone that asks for a pause', async () => {
    await start({
      '/': linking('Front', ['/a', '/b', '/c']),
      '/a': { status: 429, headers: { 'retry-after': 60 } },
    })
    const other = await startOrigin({ '*': linking('Other', ['/x', '/y', '/z']) })
    await view('/')
    await expect.poll(asked).toContain('/a')
    await fetch(`${net.nodes[0].url}/read?url=${other.url('/')}`)
    await expect.poll(() => total('pages_prefetched')).toBe(3)
    await other.stop()
    expect(asked()).toEqual(['/', '/a'])
  })

  test.each([
    ['/news/2026/how-to-delete-a-file.html', true],
    ['/wiki/Node.js', true],
    ['/item?id=7', true],
    ['/news/12.do?id=3', true],
    ['/user/sign-out', false],
    ['/logout.php', false],
    ['/item?id=7&action=delete', false],
    ['/?add-to-cart=12', false],
    ['/post/3/vote?up=1', false],
    ['/paper.pdf', false],
  ])('%s looks like a page to read: %s', (path, isPlain) => {
    expect(isPlainLink(`http://a.example${path}`)).toBe(isPlain)
  })
})
