import { gzipSync } from 'node:zlib'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import type { Client } from '../../src/client/types.ts'
import type { RunningNode } from '../../src/node/compose.ts'
import { startTestNetwork } from '../support/network.ts'
import { startOrigin, type TestOrigin } from '../support/origin.ts'
import { makeSigner, STORY, startForger, startLiar } from './false-peers.ts'

let network: Awaited<ReturnType<typeof startTestNetwork>>
let origin: TestOrigin
let node: RunningNode
let story: string
let bundle: Response
/** From the bundle that a node serves, so these tests run the very bytes that browsers get. */
let createClient: (options) => Client

beforeAll(async () => {
  origin = await startOrigin({
    '/story': STORY,
    '/other': '<title>Other</title><p>Another page, with 中文 and 😀.',
    '/moved': { status: 301, headers: { location: '/other' } },
    '/huge': `<title>Huge</title><article>${`<p>${'Many words in a row. '.repeat(300)}</p>`.repeat(80)}`,
  })
  story = origin.url('/story')
  network = await startTestNetwork({ size: 1 })
  node = network.nodes[0]
  bundle = await fetch(`${node.url}/client.js`)
  const source = Buffer.from(await bundle.clone().arrayBuffer()).toString('base64')
  createClient = (await import(`data:text/javascript;base64,${source}`)).createClient
})

afterAll(async () => {
  await network.stop()
  await origin.stop()
})

async function addressOf(starting) {
  const server = await starting
  onTestFinished(() => server.stop())
  return server.url('')
}

const clientOf = (peers, options = {}) => createClient({ peers, trust: [node.peerId], ...options })
const api = async (path) => (await fetch(node.url + path)).json()
const apiPage = (url) => api(`/api/page?url=${encodeURIComponent(url)}`)
const failure = (code, text) => ({ code, message: expect.stringContaining(text) })

test('an endless timeout does not give a peer up at once', async () => {
  const client = clientOf([node.url], { timeoutMs: Number.POSITIVE_INFINITY })
  expect(await client.page(story)).toMatchObject({ title: 'The harbour' })
})

test('a node serves the client to any origin, in at most 13 KB gzipped', async () => {
  expect(bundle.headers.get('access-control-allow-origin')).toBe('*')
  expect(bundle.headers.get('content-type')).toMatch(/^text\/javascript/)
  expect(gzipSync(await bundle.arrayBuffer()).length).toBeLessThanOrEqual(13_000)
})

describe('with an honest peer', () => {
  test.each(['/story', '/moved', '/huge'])('%s and its blocks are what the API gives', async (path) => {
    const client = clientOf([`${node.url}/`])
    const page = await client.page(`${origin.url(path)}#anchor`)
    const { proof, ...expected } = await apiPage(origin.url(path))
    expect(page).toMatchObject({ ...expected, peer: node.url })
    for (const { id } of [page.blocks[0], page.blocks.at(-1)]) {
      const { proof, ...block } = await api(`/api/blocks/${id}`)
      expect(await client.block(id)).toEqual(block)
    }
  })

  test('a page that may not be cached is not called stale as it arrives', async () => {
    origin.routes['/live'] = { headers: { 'cache-control': 'no-store' }, body: STORY }
    const client = clientOf([node.url])
    const { stale, blocks } = await client.page(origin.url('/live'))
    expect(stale).toBe(false)
    expect((await client.block(blocks[1].id)).html).toContain('Part 0.')
  })

  test('a signer that the caller did not name is refused, for a page and for a block alone', async () => {
    const { blocks } = await apiPage(story)
    const wary = clientOf([node.url], { trust: [(await makeSigner()).peerId] })
    await expect(wary.page(story)).rejects.toMatchObject(failure('untrusted', node.peerId))
    await expect(wary.block(blocks[0].id)).rejects.toMatchObject({ code: 'untrusted' })
    expect(await clientOf([node.url], { trust: 'any' }).block(blocks[0].id)).toMatchObject({
      id: blocks[0].id,
    })
  })

  test("the origin's error reaches the caller, ahead of a dead peer's", async () => {
    const dead = await startOrigin()
    await dead.stop()
    const reading = clientOf([dead.url(''), node.url]).page(origin.url('/missing'))
    await expect(reading).rejects.toMatchObject(failure('origin-not-found', `${dead.url('')}: no answer`))
  })
})

describe('with a lying peer', () => {
  const edit = (name, from, to) => (answer) => {
    answer.proof[name] = JSON.parse(JSON.stringify(answer.proof[name]).replace(from, to))
  }

  test.each([
    ['an altered outline', edit('outlines', 'harbour', 'airport'), 'does not match its digest'],
    ['an altered record', edit('record', /(sourceBytes\\":)/, '$11'), 'does not match its signature'],
    ['the proof of another page', () => apiPage(origin.url('/other')), 'for another page'],
    ['no outlines', (answer) => void answer.proof.outlines.splice(0), 'is missing'],
    ['no proof', ({ proof, ...answer }) => answer, 'a proof is malformed'],
    ['a proof of a later version', (answer) => void answer.proof.version++, 'its version is not 1'],
  ])('%s is refused, and the next peer is asked', async (_, alter, cause) => {
    const liar = await addressOf(startLiar(node.url, alter))
    await expect(clientOf([liar]).page(story)).rejects.toMatchObject(failure('bad-message', cause))
    expect(await clientOf([liar, node.url]).page(story)).toMatchObject({
      title: 'The harbour',
      peer: node.url,
    })
  })

  test('what an answer says beside its proof is never used', async () => {
    const lies = {
      url: 'https://evil.example/',
      title: 'Lie',
      signer: 'me',
      stale: true,
      blocks: [],
      id: 'x',
    }
    const client = clientOf([await addressOf(startLiar(node.url, (answer) => ({ ...answer, ...lies })))])
    const honest = clientOf([node.url])
    const { peer, ...page } = await honest.page(story)
    expect(await client.page(story)).toMatchObject(page)
    expect(await client.block(page.blocks[0].id)).toEqual(await honest.block(page.blocks[0].id))
  })

  test('an altered block is refused, and its peer is asked last from then on', async () => {
    const liar = await startLiar(node.url, (answer) => ({ ...answer, html: `${answer.html}<p>Lie</p>` }))
    const client = clientOf([await addressOf(liar), node.url], { patienceMs: 60_000 })
    for (const { id } of (await client.page(story)).blocks)
      expect((await client.block(id)).html).not.toContain('Lie')
    expect(liar.requests.filter(({ url }) => url.startsWith('/api/blocks'))).toHaveLength(1)
  })

  test('one true block cannot pass for another, nor borrow the record of another page', async () => {
    const { blocks } = await apiPage(story)
    const { record, signature } = (await apiPage(origin.url('/other'))).proof
    for (const [alter, cause] of [
      [() => api(`/api/blocks/${blocks[1].id}`), 'does not match its digest'],
      [(answer) => void Object.assign(answer.proof, { record, signature }), 'another snapshot'],
    ] as const) {
      const client = clientOf([await addressOf(startLiar(node.url, alter))])
      await expect(client.block(blocks[2].id)).rejects.toMatchObject(failure('bad-message', cause))
    }
  })

  test("a record in a trusted signer's name needs that signer's key", async () => {
    const forger = startForger({ ...(await makeSigner()), peerId: node.peerId }, story, ['<p>Lie</p>'])
    await expect(clientOf([await addressOf(forger)]).page(story)).rejects.toMatchObject(
      failure('bad-message', 'signature'),
    )
  })

  test.each([["for a site's rules", { variant: 'site:abc' }, 'another page']])(
    'a record %s is refused, even from a trusted signer',
    async (_, changes, cause) => {
      const peer = await addressOf(startForger(await makeSigner(), story, ['<p>Text</p>'], changes))
      await expect(clientOf([peer], { trust: 'any' }).page(story)).rejects.toMatchObject(
        failure('bad-message', cause),
      )
    },
  )

  test('a record dated ahead is read but not fresh, and loses to the one that replaced it', async () => {
    const signer = await makeSigner()
    const peerWith = (changes) => addressOf(startForger(signer, story, ['<p>Text</p>'], changes))
    const fetchedAt = Date.now() + 365 * 86_400_000
    const ahead = await peerWith({ fetchedAt, freshUntil: fetchedAt + 60_000 })
    const corrected = await peerWith({
      fetchedAt: Date.now() - 3_600_000,
      freshUntil: 0,
      sequence: fetchedAt + 1,
    })
    expect(await clientOf([ahead], { trust: 'any' }).page(story)).toMatchObject({ stale: true })
    expect(await clientOf([ahead, corrected], { trust: 'any' }).page(story)).toMatchObject({
      peer: corrected,
    })
  })

  test('a replayed record loses to a fresh one, and among stale ones the newest wins', async () => {
    const signer = await makeSigner()
    const replay = (daysAgo, freshUntil) =>
      addressOf(
        startForger(signer, story, ['<p>Old</p>'], {
          fetchedAt: Date.now() - daysAgo * 86_400_000,
          freshUntil,
        }),
      )
    const [older, newer] = [await replay(30, Number.MAX_SAFE_INTEGER), await replay(2, 0)]
    const options = { trust: 'any', patienceMs: 60_000 }
    expect(await clientOf([older, node.url], options).page(story)).toMatchObject({
      stale: false,
      peer: node.url,
    })
    expect(await clientOf([older, newer], options).page(story)).toMatchObject({ stale: true, peer: newer })
  })
})

test('a client never gives an older version than it has given', async () => {
  const signer = await makeSigner()
  const [older, newer] = await Promise.all(
    [20_000, 10_000].map((ago) =>
      startForger(signer, story, [`<p>${ago}</p>`], { fetchedAt: Date.now() - ago }),
    ),
  )
  onTestFinished(() => older.stop())
  const client = clientOf([newer.url(''), older.url('')], { trust: 'any' })
  const { snapshot } = await client.page(story)
  await newer.stop()
  expect(await client.page(story)).toMatchObject({ snapshot, stale: true })
})

describe('with a failing peer', () => {
  const hangs = () => {}
  const endless = (_, response) => {
    const write = () => response.write(Buffer.alloc(65_536, ' '), (error) => error || write())
    write()
  }
  const trickles = (_, response) => {
    const timer = setInterval(() => response.write(' '.repeat(100)), 10)
    response.on('close', () => clearInterval(timer))
  }

  test.each([
    ['hangs', hangs],
    ['trickles for ever', trickles],
    [
      'dies in the middle of an answer',
      (_, response) => response.write('{"proof":', () => response.destroy()),
    ],
    ['is no w2m node', '<h1>Welcome</h1>'],
    [
      'falsely says that the page is gone',
      { status: 404, body: '{"error":{"code":"origin-not-found","message":"gone"}}' },
    ],
  ])('the client moves on from one that %s', async (_, route) => {
    const peer = await addressOf(startOrigin({ '*': route }))
    const client = clientOf([peer, node.url], { patienceMs: 50, timeoutMs: 3_600_000 })
    expect(await client.page(story)).toMatchObject({ title: 'The harbour', peer: node.url })
  })

  test('a slow peer stays in the race while the others are asked', async () => {
    const other = await startOrigin()
    const slow = startLiar(node.url, () =>
      expect
        .poll(() => other.count())
        .toBe(1)
        .then(() => undefined),
    )
    const peers = [await addressOf(slow), await addressOf(other)]
    expect(await clientOf(peers, { patienceMs: 10 }).page(story)).toMatchObject({ peer: peers[0] })
  })

  test('silence and an endless answer each end with their cause', async () => {
    const silent = clientOf([await addressOf(startOrigin({ '*': hangs }))], { timeoutMs: 100 })
    await expect(silent.page(story)).rejects.toMatchObject(failure('peer-unreachable', 'no answer in time'))
    const flooded = clientOf([await addressOf(startOrigin({ '*': endless }))])
    await expect(flooded.page(story)).rejects.toMatchObject(failure('bad-message', 'too large'))
  })

  test('a redirect is not followed', async () => {
    const peer = await addressOf(
      startOrigin({ '*': { status: 302, headers: { location: origin.url('/trap') } } }),
    )
    await expect(clientOf([peer]).page(story)).rejects.toMatchObject({ code: 'peer-unreachable' })
    expect(origin.count('/trap')).toBe(0)
  })

  test('the caller can give up', async () => {
    const leaving = new AbortController()
    const peer = await addressOf(startOrigin({ '*': () => leaving.abort() }))
    await expect(clientOf([peer]).page(story, { signal: leaving.signal })).rejects.toMatchObject({
      name: 'AbortError',
    })
  })
})

test.each([
  [{ peers: ['http://a.example'] }, 'trust must list peer IDs'],
  [{ peers: ['http://a.example'], trust: [] }, 'trust must list peer IDs'],
  [{ peers: ['http://a.example'], trust: ['12D3KooWtypo'] }, '"12D3KooWtypo" is not a peer ID'],
  [{ peers: [], trust: 'any' }, 'peers must list'],
  [{ peers: ['/ip4/127.0.0.1/tcp/4080'], trust: 'any' }, 'is not the HTTP address of a node'],
  [{ peers: ['http://a.example'], trust: 'any', timeoutMs: '5s' }, 'timeoutMs must be a number'],
])('the options %j are refused', (options, cause) => {
  expect(() => createClient(options)).toThrow(cause)
})
