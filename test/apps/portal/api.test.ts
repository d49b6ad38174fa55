import { expect, test } from 'vitest'
import { ask } from '../../http/ask.ts'
import { block, useReading } from './reading.ts'

const reading = useReading({ size: 3, settings: { denyHost: ['denied.test'] } })

async function api(path: string, node = 1) {
  const { status, headers, text } = await reading.get(path, {}, node)
  expect(headers['access-control-allow-origin']).toBe('*')
  return { status, ...JSON.parse(text) }
}

test('a page lists its blocks in its own order, and any node gives each by ID alone', async () => {
  const html = '<p>a &amp; <a href="http://a.test/">b</a></p>'
  const snapshot = await reading.publish('/page', [
    block('navigation', 'Menu', '<p>m</p>'),
    block('main', 'Text', html),
  ])
  const page = await api(reading.pathOf('/page', '/api/page'))
  expect(page).toEqual({
    ...{
      status: 200,
      url: reading.origin.url('/page'),
      snapshot,
      title: 'The title',
      language: 'en',
      direction: 'ltr',
    },
    ...{ signer: reading.network.nodes[0].peerId, stale: false, proof: expect.any(Object) },
    fetchedAt: expect.stringMatching(/^\d{4}-.*Z$/),
    blocks: [
      { id: `${snapshot}.1`, role: 'navigation', label: 'Menu', bytes: 8 },
      { id: `${snapshot}.2`, role: 'main', label: 'Text', bytes: html.length },
    ],
  })
  const row = await api(`/api/blocks/${snapshot}.2`, 2)
  expect(row).toMatchObject({
    id: `${snapshot}.2`,
    html,
    url: `${reading.pathOf('/page')}&blockid=${snapshot}.2`,
  })
  expect((await reading.get(`/api/blocks/${snapshot}.1`)).headers['cache-status']).toMatch(/^w2m; hit/)
  expect((await reading.get(row.url)).main).toContain('a & b')
  expect((await api(`/api/blocks/${snapshot}`)).html).toContain(`blockid=${snapshot}.2">Text</a>`)
})

test('every node names the same owners, in the same order', async () => {
  const answers = await Promise.all([0, 1, 2].map((node) => api(`/api/owners/${'b'.repeat(32)}.1`, node)))
  expect(answers[0].owners.toSorted()).toEqual(reading.network.nodes.map(({ peerId }) => peerId).toSorted())
  expect(answers).toEqual([answers[0], answers[0], answers[0]])
})

test('a block with forbidden markup is not handed out, though its digest is right', async () => {
  const snapshot = await reading.publish('/hostile', [block('main', '', '<img src="x" onerror="alert(1)">')])
  expect(await api(`/api/blocks/${snapshot}.1`)).toMatchObject({
    status: 502,
    error: { code: 'bad-message' },
  })
})

test.each([
  ['/api/page', 400, 'bad-url'],
  ['/api/page?url=ftp://a.test/', 400, 'bad-url'],
  ['/api/page?url=http://denied.test/', 403, 'refused-host'],
  ['/api/blocks/x', 400, 'bad-block-id'],
  [`/api/blocks/${'c'.repeat(32)}.1`, 404, 'not-found'],
  ['/api/other', 404, 'not-found'],
])('%s is a JSON error', async (path, status, code) => {
  expect(await api(path)).toEqual({ status, error: { code, message: expect.any(String) } })
})

test('a preflight is answered, and any other method is refused', async () => {
  const { url } = reading.network.nodes[0]
  expect(await ask(`${url}/api/page`, {}, { method: 'OPTIONS' })).toMatchObject({
    status: 204,
    headers: { 'access-control-allow-origin': '*' },
  })
  expect(await ask(`${url}/read`, {}, { method: 'POST' })).toMatchObject({
    status: 405,
    headers: { allow: 'GET, HEAD' },
  })
  expect((await ask(`${url}/healthz`)).text).toBe('ok\n')
})
