import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { isOnDisk } from '../support/disk.ts'
import { startTestNetwork, type TestNetwork, testClock } from '../support/network.ts'
import { startOrigin, type TestOrigin } from '../support/origin.ts'
import { readAll, readAtHome, story } from '../support/stories.ts'

const HOUR = 3600_000
const clock = testClock()
let net: TestNetwork
let origin: TestOrigin

beforeAll(async () => {
  net = await startTestNetwork({ size: 5, overrides: { clock, cacheBytes: 1 } })
  origin = await startOrigin()
})
afterAll(() => Promise.all([net.stop(), origin.stop()]))

function serve(path, route) {
  origin.routes[path] = route
  return origin.url(path)
}
const forAnHour = (body, headers = {}) => ({ body, headers: { 'cache-control': 'max-age=3600', ...headers } })
const holdersOf = (id) => net.nodes.filter(({ store }) => store.row(id)).map(({ peerId }) => peerId)

async function placed({ ids }) {
  for (const id of ids) {
    await expect
      .poll(() => holdersOf(id))
      .toEqual(expect.arrayContaining(await net.nodes[0].owners.lookUp(id)))
  }
}

describe('a cold page', () => {
  test('is fetched once, by its home, and each block goes to its three owners', async () => {
    const url = serve('/once', story('Once'))
    const first = await readAll(net.nodes[0], url)
    expect(first).toMatchObject({ source: 'origin', stale: false, shared: true })
    expect(first.record.signer).toBe((await net.nodes[0].owners.lookUp(url))[0])
    for (const node of net.nodes) expect((await readAll(node, url)).text).toBe(first.text)
    expect(origin.count('/once')).toBe(1)
    await placed(first)
    const owners = await net.nodes[0].owners.lookUp(first.ids.at(-1))
    expect(new Set(holdersOf(first.ids.at(-1)))).toEqual(new Set([...owners, first.record.signer]))
  })

  test('costs a slow origin one request, whatever the crowd', async () => {
    // Longer than the silence after which a peer is given up.
    const url = serve('/slow', (_, response) => setTimeout(() => response.end(story('Slow')), 5000))
    const reads = await Promise.all(
      net.nodes.flatMap((node) => Array.from({ length: 10 }, () => readAll(node, url))),
    )
    expect(new Set(reads.map(({ snapshot }) => snapshot)).size).toBe(1)
    expect(origin.count('/slow')).toBe(1)
  })

  test("gives every gateway the origin's error, which is remembered briefly", async () => {
    const url = serve('/broken', { status: 500, body: 'Oops' })
    for (const node of net.nodes) {
      await expect(node.retrieval.page(url)).rejects.toMatchObject({
        code: 'origin-error',
        originStatus: 500,
      })
    }
    expect(origin.count('/broken')).toBe(1)
    serve('/broken', story('Mended'))
    clock.forward(11_000)
    expect((await readAll(net.nodes[0], url)).text).toContain('Mended')
  })

  test('is read at the end of its redirects and stand-ins', async () => {
    serve('/a/b/frame', '<frameset><frame src="new"></frameset>')
    serve('/a/b/new', story('Moved', 1, '<p>Read <a href="next.html">the rest</a> of it today.</p>'))
    const read = await readAll(
      net.nodes[1],
      serve('/old', { status: 302, headers: { location: '/a/b/frame' } }),
    )
    expect(read.contents.head.url).toBe(origin.url('/a/b/new'))
    expect(read.text).toContain(origin.url('/a/b/next.html'))
  })

  test('is signed whatever its origin puts in its validators', async () => {
    const headers = { etag: `"${'x'.repeat(15_000)}"` }
    const { record } = await readAll(
      net.nodes[0],
      `${serve('/odd', { body: story('Odd', 1), headers })}?${'y'.repeat(7000)}`,
    )
    expect(record.etag).toBeUndefined()
  })

  test('that is a file is described, and not stored', async () => {
    const url = serve('/My%20report.pdf', {
      headers: { 'content-type': 'application/pdf' },
      body: Buffer.alloc(5000),
    })
    const { contents } = await readAll(net.nodes[2], url)
    expect(contents.head).toMatchObject({
      kind: 'file',
      title: 'My report.pdf',
      mediaType: 'application/pdf',
      size: 5000,
    })
    expect(contents.leaves).toEqual([])
  })
})

describe('a page past its time', () => {
  test('is revalidated once for the whole network', async () => {
    const url = serve('/tagged', (request, response) => {
      const isSame = request.headers['if-none-match'] === '"v1"'
      response.writeHead(isSame ? 304 : 200, { etag: '"v1"', 'cache-control': 'max-age=3600' })
      response.end(isSame ? undefined : story('Tagged'))
    })
    const first = await readAll(net.nodes[0], url)
    clock.forward(2 * HOUR)
    for (const node of net.nodes) {
      const { snapshot, record } = await readAll(node, url)
      expect(snapshot).toBe(first.snapshot)
      expect(record.fetchedAt).toBeGreaterThan(first.record.fetchedAt + HOUR)
    }
    const asked = origin.requests.filter((request) => request.url === '/tagged')
    expect(asked.map(({ headers }) => headers['if-none-match'])).toEqual([undefined, '"v1"'])
  })

  test('is replaced when it has changed, and a reader in the middle of the old one can finish it', async () => {
    const url = serve('/news', forAnHour(story('Monday')))
    const monday = await readAll(net.nodes[0], url)
    await placed(monday)
    serve('/news', forAnHour(story('Tuesday')))
    clock.forward(2 * HOUR)
    for (const node of net.nodes) {
      expect((await readAll(node, url)).text).toContain('Tuesday')
      const old = await node.retrieval.pageAt(url, monday.snapshot)
      expect(`${Buffer.concat(await node.snapshots.blocks(old, monday.ids))}`).toBe(monday.text)
    }
  })

  test('is asked for after a day, however long its origin called it fresh', async () => {
    const url = serve('/eternal', {
      body: story('Eternal'),
      headers: { 'cache-control': 'max-age=31536000' },
    })
    await readAll(net.nodes[0], url)
    clock.forward(25 * HOUR)
    await readAll(net.nodes[0], url)
    expect(origin.count('/eternal')).toBe(2)
  })

  test.each([
    ['is down', (request) => request.socket.destroy()],
    ['answers 500', { status: 500 }],
    [
      'shows a bot check',
      {
        status: 403,
        body: '<title>Just a moment...</title><p>Checking your browser before accessing the site.',
      },
    ],
  ])('is served stale while its origin %s', async (name, trouble) => {
    const path = `/${name.replaceAll(' ', '-')}`
    const first = await readAll(net.nodes[0], serve(path, forAnHour(story(name))))
    serve(path, trouble)
    clock.forward(2 * HOUR)
    for (const node of net.nodes)
      expect(await readAll(node, origin.url(path))).toMatchObject({ stale: true, text: first.text })
  })

  test('is retired by a 410, and does not come back when its origin then fails', async () => {
    const url = serve('/gone', forAnHour(story('Gone')))
    await readAll(net.nodes[0], url)
    for (const status of [410, 500]) {
      serve('/gone', { status })
      clock.forward(2 * HOUR)
      for (const node of net.nodes)
        await expect(node.retrieval.page(url)).rejects.toMatchObject({ code: 'origin-not-found' })
    }
  })
})

describe('a lost block', () => {
  async function readAndLose(path) {
    const first = await readAtHome(net.nodes, serve(path, forAnHour(story(path))))
    await placed(first)
    for (const { store } of net.nodes) store.dropRows([first.ids.at(-1)])
    return first
  }

  test('is made again from its page', async () => {
    const first = await readAndLose('/lost')
    const gateway = net.nodes.find(({ peerId }) => peerId !== first.record.signer)
    expect((await readAll(gateway, origin.url('/lost'))).text).toBe(first.text)
    expect(origin.count('/lost')).toBe(2)
    await placed(first)
  })

  test('is made again from its ID alone', async () => {
    const first = await readAndLose('/lost-id')
    const { rows } = await net.nodes[3].snapshots.row(first.ids.at(-1))
    expect(first.text.endsWith(`${Buffer.from(rows.at(-1).body)}`)).toBe(true)
  })

  test('of a page that has changed leads to the new page', async () => {
    await readAndLose('/lost-changed')
    const url = serve('/lost-changed', story('Rewritten'))
    await expect(readAll(net.nodes[1], url)).rejects.toMatchObject({ code: 'not-found' })
    // These nodes remember nothing, so one that owns the record has the old one until the new one reaches it.
    await expect.poll(async () => (await readAll(net.nodes[1], url)).text).toContain('Rewritten')
  })
})

test('an unshared page stays in the memory of the gateway that asked, for ten minutes', async () => {
  const url = serve('/private', { body: story('Confidential'), headers: { 'cache-control': 'private' } })
  const [home] = await net.nodes[0].owners.lookUp(url)
  const gateway = net.nodes.find(({ peerId }) => peerId !== home)
  const read = await readAll(gateway, url)
  expect(read).toMatchObject({ shared: false, record: { signer: home } })
  expect((await gateway.snapshots.row(read.ids.at(-1))).shared).toBe(false)
  await expect(net.byId(home).snapshots.row(read.ids[0])).rejects.toMatchObject({ code: 'not-found' })
  for (const { store } of net.nodes) {
    expect(['Confidential', '/private'].filter((text) => isOnDisk(store.db, text))).toEqual([])
  }
  clock.forward(11 * 60_000)
  await expect(gateway.snapshots.row(read.ids[0])).rejects.toMatchObject({ code: 'not-found' })
})

test('a reader can have the gateway fetch the page itself', async () => {
  const url = serve('/doubted', forAnHour(story('Doubted')))
  const first = await readAll(net.nodes[0], url)
  const gateway = net.nodes.find(({ peerId }) => peerId !== first.record.signer)
  expect((await gateway.retrieval.page(url, { direct: true })).record.signer).toBe(gateway.peerId)
  expect((await gateway.retrieval.page(url)).record.signer).toBe(gateway.peerId)
  expect(origin.count('/doubted')).toBe(2)
})
