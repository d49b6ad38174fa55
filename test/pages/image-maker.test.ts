import sharp from 'sharp'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { parsePageUrl } from '../../src/blocks/page-url.ts'
import { imageVariant } from '../../src/pages/page.ts'
import { photograph } from '../engine/sample-images.ts'
import { startTestNetwork } from '../support/network.ts'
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
  node.pages.page(parsePageUrl(origin.url(path)), { variant: imageVariant(200, 'webp') })

test('an image is one block that every node gives, for one request to its origin', async () => {
  for (const node of network.nodes) {
    const page = await imageAt(node, '/photo')
    const { head, leaves } = page.contents
    expect(head).toMatchObject({ kind: 'image', mediaType: 'image/webp', width: 180, height: 135 })
    const [body, ...others] = await node.pages.blocks(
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
