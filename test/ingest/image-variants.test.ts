import sharp from 'sharp'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { parsePageUrl } from '../../src/model/page-url.ts'
import { imageVariant } from '../../src/model/variant.ts'
import { photograph, svg } from '../engine/image/sample-images.ts'
import { COMMAND, spawnNode } from '../support/command.ts'
import { tempFolder } from '../support/folder.ts'
import { startTestNetwork, testClock } from '../support/network.ts'
import { startOrigin, type TestOrigin } from '../support/origin.ts'

let network: Awaited<ReturnType<typeof startTestNetwork>>
let origin: TestOrigin

beforeAll(async () => {
  const photo = await photograph().jpeg().toBuffer()
  origin = await startOrigin({
    // It is labelled as HTML, as the images of many a server are.
    '/photo': photo,
    '/broken': photo.subarray(0, 300),
    '/huge': (_, response) => response.writeHead(200, { 'content-length': 25_000_001 }).flushHeaders(),
  })
  network = await startTestNetwork({ size: 3 })
})

afterAll(async () => {
  await network.stop()
  await origin.stop()
})

const imageAt = (node, path) =>
  node.retrieval.page(parsePageUrl(origin.url(path)), { variant: imageVariant(200, 'webp') })

test('an image is one block that every node gives, for one request to its origin', async () => {
  for (const node of network.nodes) {
    const page = await imageAt(node, '/photo')
    const { head, leaves } = page.contents
    expect(head).toMatchObject({ kind: 'image', mediaType: 'image/webp', width: 180, height: 135 })
    const [body, ...others] = await node.snapshots.blocks(
      page,
      leaves.map(({ id }) => id),
    )
    expect(others).toEqual([])
    expect(await sharp(body).metadata()).toMatchObject({ format: 'webp', width: 180, size: head.size })
  }
  expect(origin.count('/photo')).toBe(1)
})

test.each([
  ['/broken', 'bad-image'],
  ['/huge', 'too-large'],
  ['/missing', 'origin-not-found'],
])('%s gives %s', async (path, code) => {
  await expect(imageAt(network.nodes[0], path)).rejects.toMatchObject({ code })
})

test('an image past its time is confirmed by the origin, not sent again', async () => {
  const clock = testClock()
  const alone = await startTestNetwork({ size: 1, overrides: { clock } })
  onTestFinished(() => alone.stop())
  origin.routes['/tagged'] = { headers: { etag: '"1"' }, body: await photograph().png().toBuffer() }
  const first = await imageAt(alone.nodes[0], '/tagged')

  origin.routes['/tagged'] = { status: 304 }
  clock.forward(3_600_000)
  const second = await imageAt(alone.nodes[0], '/tagged')
  expect(origin.requests.at(-1)?.headers['if-none-match']).toBe('"1"')
  expect(second).toMatchObject({ stale: false, record: { snapshot: first.record.snapshot } })
  expect(second.record.fetchedAt).toBeGreaterThan(first.record.fetchedAt)
})

test("a node's main thread scales an image without loading sharp", async () => {
  const hooks = `export async function resolve(name, context, next) {
    if (name === 'sharp') throw new Error('the main thread loaded sharp')
    return next(name, context)
  }`
  const watch = `import { register } from 'node:module'; import { isMainThread } from 'node:worker_threads'
    if (isMainThread) register('./hooks.mjs', import.meta.url)`
  const cwd = tempFolder({ 'hooks.mjs': hooks, 'watch.mjs': watch })
  const node = await spawnNode([], { cwd, launcher: [process.execPath, '--import', './watch.mjs', COMMAND] })
  onTestFinished(async () => void (await node.stop()))
  origin.routes['/drawing'] = svg('<circle cx="99" cy="99" r="80"/>')
  for (const [path, type] of [
    ['/photo', 'image/jpeg'],
    ['/drawing', 'image/png'],
  ]) {
    const response = await fetch(`${node.url}/image?url=${origin.url(path)}&width=180`)
    expect(response.headers.get('content-type')).toBe(type)
  }
})
