import { gzipSync } from 'node:zlib'
import sharp from 'sharp'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import type { Collection } from '../../../../src/collections/collection.ts'
import { forgetPage } from '../../../../src/collections/commands.ts'
import { keptPicture } from '../../../../src/collections/picture.ts'
import { buildSnapshot } from '../../../../src/model/snapshot/snapshot.ts'
import type { RunningNode } from '../../../../src/node/compose.ts'
import { copy, publish, urlOf } from '../../../collections/support.ts'
import { headOf, noise } from '../../../storage/support.ts'
import { launchBrowser, noBrowser, phonePage, sidewaysScroll } from '../../../support/browser.ts'
import { startTestNetwork, type TestNetwork } from '../../../support/network.ts'
import { ask, read, storyOrigin } from '../../../support/reading.ts'

const SECRET = 'reset?token=9f86d081884c7d659a2feaa0c55ad015'
const LONG = `long/${'x'.repeat(600)}`
const FILE = noise('file', 200_000)
const link = (path, text) => `<a href="${urlOf(path)}">${text}</a>`
const picture = (path, alt) => `<img src="${urlOf(path)}" alt="${alt}" width="1200" height="600">`
const PAGES = {
  '': [
    `<p>${link('guide/index.html', 'Guide')} ${link('moved', 'Moved')} ${link(SECRET, 'Secret')}
      ${link('f.zip', 'File')} ${link('photo.png', 'Photo')} ${link(LONG, 'Long')}
      ${link('http://127.0.0.1:1/', 'Elsewhere')}</p>
      <p>${picture('photo.png', 'A photo')}${picture('lost.png', 'A lost photo')}</p>`,
    '<p>The second block</p>',
  ],
  'guide/': ['<p>The guide</p>', '<h2 id="part">A part</h2>'],
  [SECRET]: '<p>No secret</p>',
  [LONG]: ['<p>Long one</p>', '<p>Long two</p>'],
}

let network: TestNetwork
let publisher: RunningNode
let follower: RunningNode
let manual: Collection

beforeAll(async () => {
  network = await startTestNetwork({ size: 2, settings: { fetch: false } })
  ;[publisher, follower] = network.nodes
  const photo = await sharp({ create: { width: 1200, height: 600, channels: 3, background: '#468' } })
    .png()
    .toBuffer()
  manual = await publish(publisher, 'manual', PAGES, async (draft) => {
    const [url, savedAt] = [urlOf('photo.png'), Date.now()]
    draft.keep({ kind: 'picture', url, savedAt }, await keptPicture(publisher.pipeline, url, photo))
    const head = { ...headOf('f.zip'), title: 'f.zip', mediaType: 'application/zip' }
    await draft.keepFile({ url: urlOf('f.zip'), savedAt }, head, [FILE])
    draft.redirect(urlOf('moved'), urlOf('guide/'), 'part')
  })
  await copy(publisher, follower, manual)
})
afterAll(() => network.stop())

const pathOf = (route, path, more = '&collection=manual') =>
  `${route}?url=${encodeURIComponent(urlOf(path))}${more}`
const tagOf = (text, words) => new RegExp(`<a [^>]*>${words}`).exec(text)[0]
const hrefOf = (text, words) => /href="([^"]*)"/.exec(tagOf(text, words))[1].replaceAll('&amp;', '&')
const follow = async ({ text }, words, node = follower) => ask(node, hrefOf(text, words))

test('the catalogue leads to the start, and every link stays in the collection or is marked', async () => {
  const { json } = await ask(follower, '/api/collections')
  const { version, bytes } = manual.root
  const named = { name: 'manual', title: 'The manual', publisher: publisher.peerId }
  expect(json.collections).toMatchObject([{ ...named, version, pages: 4, bytes }])
  const start = await ask(follower, json.collections[0].start)
  for (const list of ['/', '/collections'])
    expect((await follow(await ask(follower, list), '<b><bdi>The manual')).text).toBe(start.text)

  expect((await follow(start, 'Read on')).text).toContain('The second block')
  expect((await follow(start, 'Whole page')).text).toMatch(/Elsewhere.*The second block/s)
  expect((await follow(start, 'Guide')).text).toContain('The guide')
  expect((await follow(start, 'Moved')).text).toContain('<h2 id="part">')
  expect((await follow(start, 'Secret')).text).toContain('No secret')
  expect((await follow(await follow(start, 'Long'), 'Read on')).text).toContain('Long two')
  expect(hrefOf((await follow(start, 'File')).text, 'Download')).toMatch(/^\/file.*collection=manual/)
  expect((await follow(start, 'Photo')).text).toMatch(/<img src="\/image[^"]*collection=manual/)
  expect(tagOf(start.text, 'Guide')).not.toContain('w-out')
  expect(tagOf(start.text, 'Elsewhere')).toMatch(/href="\/read\?url=http:\/\/127.0.0.1:1\/" class="w-out"/)
  expect(start.text.match(/<img /g)).toHaveLength(1)
  expect(start.text).toContain('[A lost photo]')
})

test("an archive's page tells its true age, and a next page that was not kept is marked", async () => {
  await publish(publisher, 'archive', { a: '<p>Text</p>' }, (draft) => {
    const head = { ...headOf('b'), next: urlOf('c'), feed: urlOf('a') }
    const snapshot = buildSnapshot(head, [{ role: 'main', label: '', body: '<p>Old</p>' }])
    draft.keep({ kind: 'page', url: head.url, savedAt: Date.UTC(2014, 0) }, snapshot)
  })
  const { text } = await ask(publisher, pathOf('/read', 'b', '&collection=archive'))
  expect(text).toMatch(/Saved \d+ years ago/)
  expect(text).toMatch(/Next page <small[^>]*>\(Not in this collection/)
  expect(hrefOf(text, 'Next page')).not.toContain('collection')
  expect(hrefOf(text, 'Feed')).toContain('collection=archive')
  await publisher.collections.remove('archive')
})

test('what a collection lacks, and an unknown collection, are named', async () => {
  const lacking = await ask(follower, pathOf('/read', 'none'))
  expect(lacking).toMatchObject({ status: 404, text: expect.stringContaining('does not have') })
  expect(hrefOf(lacking.text, 'Read it on the live web')).not.toContain('collection')
  const unknown = await ask(follower, pathOf('/read', '', '&collection=<b>manuel'))
  expect(unknown).toMatchObject({ status: 404, text: expect.stringContaining('&lt;b&gt;manuel') })
})

test.each([
  ['&collection=manual&width=720', 'image/webp', 720, 'webp'],
  ['&collection=manual&width=180', 'image/webp', 180, 'webp'],
  ['&collection=manual&width=720', 'image/*', 720, 'png'],
  ['&width=90', 'image/webp', 90, 'webp'],
])('a picture is made from the one copy: %s, %s', async (query, accept, width, format) => {
  const response = await fetch(follower.url + pathOf('/image', 'photo.png', query), { headers: { accept } })
  expect(await sharp(Buffer.from(await response.arrayBuffer())).metadata()).toMatchObject({ width, format })
})

test.each(['&collection=manual', ''])('a file comes whole or in a range, with "%s"', async (query) => {
  const get = async (headers = {}) => {
    const response = await fetch(follower.url + pathOf('/file', 'f.zip', query), { headers })
    const body = Buffer.from(await response.arrayBuffer())
    return { status: response.status, ...Object.fromEntries(response.headers), body }
  }
  const whole = await get()
  expect(whole).toMatchObject({ status: 200, 'content-disposition': 'attachment; filename="f.zip"' })
  expect(whole.body.equals(FILE)).toBe(true)
  const part = await get({ range: 'bytes=65000-140000', 'if-range': whole.etag })
  expect(part).toMatchObject({ status: 206, 'content-range': 'bytes 65000-140000/200000' })
  expect(part.body.equals(FILE.subarray(65_000, 140_001))).toBe(true)
  expect((await get({ range: 'bytes=-5' })).body).toEqual(FILE.subarray(-5))
  expect((await get({ range: 'bytes=0-9', 'if-range': '"other"' })).status).toBe(200)
  expect(await get({ range: 'bytes=200000-' })).toMatchObject({
    status: 416,
    'content-range': 'bytes */200000',
  })
})

test.each(['collection=manual', ''])('the JSON API gives pages and blocks, with "%s"', async (query) => {
  const { json } = await ask(follower, pathOf('/api/page', 'guide', `&${query}`))
  expect(json).toMatchObject({ url: urlOf('guide/'), collection: 'manual', signer: publisher.peerId })
  const block = (await ask(follower, `/api/blocks/${json.blocks[1].id}?${query}`)).json
  expect(block.html).toBe(PAGES['guide/'][1])
  expect((await ask(follower, block.url)).text).toContain('A part')
})

test('a typed address is the live web, and falls back on a held collection, which it names', async () => {
  const node = await network.add({ fetch: true })
  const origin = await storyOrigin({ '/refused': { status: 404 }, '/gone': { status: 410 } })
  const paths = ['/live', '/down', '/refused', '/gone']
  await publish(node, 'kept', Object.fromEntries(paths.map((path) => [origin.url(path), '<p>Kept text</p>'])))
  expect((await read(node, origin.url('/live'))).text).toContain('Story /live')
  expect((await follow(await read(node, origin.url('/refused')), 'Read the copy in', node)).text).toContain(
    'Kept text',
  )
  expect((await read(node, origin.url('/gone'))).text).not.toMatch(/Kept text|Read the copy/)

  const forgotten = await node.commands.run(forgetPage, { url: origin.url('/live') })
  expect(forgotten).toMatchObject({ copies: 1, collections: ['kept'] })
  expect(node.store.records(origin.url('/live'))).toEqual([])

  await origin.stop()
  const { status, text } = await read(node, origin.url('/down'))
  expect([status, text]).toEqual([200, expect.stringMatching(/from the collection “<bdi>kept.*Kept text/s)])
  // No peer takes a collection's page for what the address gives.
  expect(network.nodes.flatMap(({ store }) => store.records(origin.url('/down')))).toEqual([])
  await node.stop()
})

test("a peer's collection is read on demand and checked, and never stands in for a typed address", async () => {
  const node = await network.add()
  const asked = []
  let isLying = false
  node.collections.useRemote({
    roots: () => [manual.root],
    async bodies(_, wanted) {
      asked.push(...wanted)
      return wanted.map(({ digest }) =>
        isLying ? Buffer.from('<p>Lie</p>') : publisher.store.bodies.get(digest),
      )
    },
  })
  expect((await ask(node, '/collections')).text).toContain('on another node')
  expect((await ask(node, pathOf('/read', 'guide/'))).text).toContain('The guide')
  // The listing's root and leaf, and the page's outline and first block.
  expect(asked).toHaveLength(4)
  expect((await read(node, urlOf('guide/'))).text).not.toContain('The guide')
  isLying = true
  expect(await ask(node, pathOf('/read', SECRET))).toMatchObject({ status: 502 })
  await node.stop()
})

test('a new version and a removal show at once, and an old block link says that the page changed', async () => {
  const path = pathOf('/read', 'a', '&collection=news')
  await publish(publisher, 'news', { a: ['<p>Old</p>', '<p>Old too</p>'] })
  const old = await ask(publisher, path)
  expect((await follow(old, 'Read on', publisher)).text).toContain('Old too')
  await publish(publisher, 'news', { a: '<p>New</p>' })
  expect((await ask(publisher, path)).text).toContain('<p>New')
  expect((await follow(old, 'Read on', publisher)).text).toMatch(/has changed.*<p>New/s)
  await publisher.collections.remove('news')
  expect((await ask(publisher, path)).status).toBe(404)
})

test('a long catalogue of hostile titles stays text, and within the first flight', async () => {
  const node = await network.add()
  const roots = Array.from({ length: 60 }, (_, number) => ({
    ...manual.root,
    name: noise(number, 32).toString('hex'),
    title: `<script>${noise(`title ${number}`, 200).toString('base64')}`,
    start: urlOf(noise(`url ${number}`, number * 4).toString('hex')),
  }))
  node.collections.useRemote({ roots: () => roots })
  for (const path of ['/', '/collections', '/collections?from=25']) {
    const { text } = await ask(node, path)
    expect(text).toContain('&lt;script&gt;')
    expect(text).not.toContain('<script')
    expect(gzipSync(text).length).toBeLessThan(13_000)
  }
  await node.stop()
})

describe.skipIf(noBrowser)('on a phone', () => {
  test('a reader goes from the home page into a collection, and sees its pictures and marks', async () => {
    const browser = await launchBrowser()
    try {
      const page = await phonePage(browser)
      await page.goto(follower.url)
      expect(await sidewaysScroll(page)).toBe(0)
      await page.getByRole('link', { name: 'The manual' }).click()
      await expect
        .poll(() => page.evaluate('document.images[0]?.naturalWidth'), { timeout: 30_000 })
        .toBe(360)
      expect(
        await page.evaluate('getComputedStyle(document.querySelector(".w-out"), ":after").content'),
      ).toContain('↗')
      expect(await sidewaysScroll(page)).toBe(0)
    } finally {
      await browser.close()
    }
  })
})
