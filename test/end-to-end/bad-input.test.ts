import { once } from 'node:events'
import { gzipSync } from 'node:zlib'
import { generateKeyPair } from '@libp2p/crypto/keys'
import { multiaddr } from '@multiformats/multiaddr'
import { parseHTML } from 'linkedom'
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test, vi } from 'vitest'
import { createHost } from '../../src/p2p/host.ts'
import { PROTOCOL } from '../../src/p2p/peers/connections.ts'
import { Meter } from '../../src/usage/meter.ts'
import { type NodeProcess, runCommand, spawnNode } from '../support/command.ts'
import { tempFolder } from '../support/folder.ts'
import { startOrigin, type TestOrigin } from '../support/origin.ts'

const GOOD = '<title>Fine</title><p>The node is still serving pages.</p>'
const SCRIPTED = `<title>&lt;script&gt;ran()&lt;/script&gt;</title><body onload="ran()"><h1>Safe words</h1>
  <script>ran()</script><p onclick="ran()">Text <a href=" java\tscript:ran()">one</a>
  <a href="data:text/html,<script>ran()</script>">two</a><img src="x" onerror="ran()" alt='"><script>ran()</script>'></p>
  <svg><script>ran()</script><a xlink:href="javascript:ran()">three</a></svg><iframe srcdoc="<script>ran()</script>"></iframe>
  <form action="javascript:ran()"><button formaction="javascript:ran()">Go</button></form>
  <math><mtext><table><mglyph><style><img src=x onerror=ran()>`

let origin: TestOrigin
let nodes: [NodeProcess, NodeProcess]

// Two nodes, so that every fault also has to cross the wire: one of them is the page's home.
beforeAll(async () => {
  origin = await startOrigin({
    '/good': GOOD,
    '/loop': { status: 302, headers: { location: '/loop' } },
    '/huge': Buffer.alloc(21_000_000, '<p>a'),
    '/bomb': { headers: { 'content-encoding': 'gzip' }, body: gzipSync(Buffer.alloc(100_000_000, '<p>a')) },
    '/nested': `<title>Deep</title>${'<div>'.repeat(100_000)}At the very bottom.`,
    '/scripted': SCRIPTED,
    '/hang': () => {},
  })
  const first = await spawnNode()
  nodes = [first, await spawnNode(['--bootstrap', first.address])]
  const areJoined = async () =>
    (await Promise.all(nodes.map(({ url }) => json(`${url}/api/status`)))).every(({ peers }) => peers === 1)
  await vi.waitUntil(areJoined, { timeout: 60_000 })
})

afterAll(() => Promise.all([origin.stop(), ...nodes.map((node) => node.stop())]))

afterEach(async ({ task }) => {
  for (const node of nodes)
    expect((await read(node, origin.url(`/good?${task.id}`))).text).toContain('still serving')
})

const json = async (url: string) => (await fetch(url)).json()

async function read(node: NodeProcess, url: string, more = '') {
  const response = await fetch(`${node.url}/read?url=${encodeURIComponent(url)}${more}`)
  return { status: response.status, headers: response.headers, text: await response.text() }
}

async function expectRefusal(node: NodeProcess, url: string, status: number, code: string, cause: string) {
  const [page, answer] = await Promise.all([
    read(node, url),
    json(`${node.url}/api/page?url=${encodeURIComponent(url)}`),
  ])
  expect(answer.error).toEqual({ code, message: expect.stringContaining(cause) })
  expect(page).toMatchObject({ status, text: expect.stringContaining(cause) })
}

test.each([
  ['a bad URL', 'http://exa mple/', 400, 'bad-url', 'not a web address'],
  ['another scheme', 'ftp://127.0.0.1/', 400, 'bad-url', 'http and https addresses'],
  ['a URL past the limit', `/${'a'.repeat(9000)}`, 414, 'url-too-long', '8192 bytes'],
  ['a host that is not allowed', 'http://elsewhere.test/', 403, 'refused-host', '--allow-host'],
  ['a redirect loop', '/loop', 502, 'redirect-loop', 'in a loop'],
  ['a page past the limit', '/huge', 413, 'too-large', '20 MB'],
  ['a page that inflates past the limit', '/bomb', 413, 'too-large', '20 MB'],
  ['a missing page', '/none', 404, 'origin-not-found', '404'],
])('%s gets its cause from every node', async (_, url, status, code, cause) => {
  for (const node of nodes)
    await expectRefusal(node, url.startsWith('/') ? origin.url(url) : url, status, code, cause)
})

test('a private address is refused on every route, and gets no request', async () => {
  const node = await spawnNode([], { guarded: true })
  onTestFinished(async () => void (await node.stop()))
  await expectRefusal(node, origin.url('/inside'), 403, 'refused-address', 'loopback address')
  for (const route of ['file?', 'image?width=180&']) {
    expect((await fetch(`${node.url}/${route}url=${origin.url('/inside')}`)).status).toBe(403)
  }
  expect(origin.count('/inside')).toBe(0)
})

test('a hanging origin times out', async () => {
  const node = await spawnNode(['--fetch-timeout-seconds', '1'])
  onTestFinished(async () => void (await node.stop()))
  await expectRefusal(node, origin.url('/hang'), 504, 'origin-timeout', 'timed out')
  expect((await fetch(`${node.url}/healthz`)).status).toBe(200)
})

test.each(['--http', '--listen'])('a busy port for %s is named', async (flag) => {
  const [http, peers] = flag === '--http' ? [origin.port, 0] : [0, origin.port]
  const args = [
    '--http',
    `127.0.0.1:${http}`,
    '--listen',
    `/ip4/127.0.0.1/tcp/${peers}`,
    '--data',
    tempFolder(),
  ]
  const { code, stdout, stderr } = await runCommand(args)
  expect([code, stdout]).toEqual([1, ''])
  expect(stderr).toMatch(new RegExp(`w2m-node: .*${origin.port}.*${flag}`))
})

test('a page of 100,000 nested elements is flattened and shown', async () => {
  for (const node of nodes)
    expect((await read(node, origin.url('/nested'))).text).toContain('At the very bottom.')
})

test('no script, event handler or script link reaches a reader', async () => {
  for (const node of nodes) {
    const { text, headers } = await read(node, origin.url('/scripted'), '&view=all')
    expect(text).toContain('Safe words')
    expect(headers.get('content-security-policy')).toContain("default-src 'none'")
    const { document } = parseHTML(text)
    expect([...document.querySelectorAll('script, iframe, object, embed')]).toEqual([])
    for (const { name, value } of [...document.querySelectorAll('*')].flatMap((element) => [
      ...element.attributes,
    ])) {
      expect(name).not.toMatch(/^on|srcdoc/i)
      expect(value.replace(/\s/g, '')).not.toMatch(/^(javascript:|data:text)/i)
    }
  }
})

test.each([
  ['a frame of no known kind', [5, 99, 0, 0, 0, 1]],
  ['a frame past the limit', [0xff, 0xff, 0xff, 0x7f]],
])('%s from a peer gets its stream closed', async (_, bytes) => {
  const settings = {
    listen: [],
    announce: [],
    networkKey: undefined,
    offerRelay: false,
    keepsToLoopback: true,
  }
  const peer = await createHost(await generateKeyPair('Ed25519'), new Meter({ clock: Date }, {}), settings)
  await peer.start()
  onTestFinished(() => peer.stop())
  const stream = await peer.dialProtocol(multiaddr(nodes[0].address), PROTOCOL)
  const closed = once(stream, 'close')
  stream.send(Uint8Array.from(bytes))
  await closed
  expect(stream.status).toMatch(/reset|aborted|closed/)
})
