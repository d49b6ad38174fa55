import sharp from 'sharp'
import { beforeAll, expect, test, vi } from 'vitest'
import { buildSnapshot } from '../../../src/model/snapshot/snapshot.ts'
import { offerOp, putOp } from '../../../src/replication/messages.ts'
import { block, useReading } from './reading.ts'

const reading = useReading()
const { get, read } = reading

beforeAll(async () => {
  const create = {
    width: 800,
    height: 400,
    channels: 3,
    background: 'red',
    noise: { type: 'gaussian', mean: 128, sigma: 30 },
  }
  reading.origin.routes['/photo.jpg'] = {
    body: await sharp({ create }).jpeg().toBuffer(),
    headers: { 'content-type': 'image/jpeg' },
  }
  const body = `<p><img src="${reading.origin.url('/photo.jpg')}" alt="A ferry" width="800" height="400">
    <a href="${reading.origin.url('/album')}">elsewhere</a></p>`
  await reading.publish('/album', [block('main', '', body), block('main', '', body)])
})

const imageOf = ({ document }) => document.querySelector('main img')
const widthOf = async (answer) => (await sharp(answer.body).metadata()).width

test('an image is lazy, has its dimensions, and comes at the width that the page gave it', async () => {
  const image = imageOf(await read('/album'))
  expect(['width', 'height', 'loading'].map((name) => image.getAttribute(name))).toEqual([
    '360',
    '180',
    'lazy',
  ])
  expect(await widthOf(await get(image.getAttribute('src')))).toBe(360)
})

test("the reader's choice holds on the next block, the next page and the address box", async () => {
  const small = await get((await read('/album')).link('small'))
  for (const screen of [small, await get(small.link('Read on')), await get(small.link('elsewhere'))]) {
    expect(imageOf(screen).getAttribute('width')).toBe('180')
  }
  expect((await get(small.link('w2m'))).document.querySelector('option[selected]')!.textContent).toBe('small')
})

test('with none, the alt text is a link that shows the image', async () => {
  const none = await read('/album', '&images=none')
  expect(imageOf(none)).toBeNull()
  const shown = await get(none.link('[A ferry]'))
  expect(await widthOf(await get(imageOf(shown).getAttribute('src')))).toBe(360)
})

test('Save-Data gives small images, unless the reader has chosen', async () => {
  const saving = await read('/album', '', { 'save-data': 'on' })
  expect([imageOf(saving).getAttribute('width'), saving.headers.vary]).toEqual([
    '180',
    'Accept-Encoding, Save-Data, Accept-Language, Cookie',
  ])
  expect(imageOf(await read('/album')).getAttribute('width')).toBe('360')
  expect(imageOf(await read('/album', '&images=normal', { 'save-data': 'on' })).getAttribute('width')).toBe(
    '360',
  )
})

test('/image gives WebP only to a browser that takes it, at the widest fixed width that fits', async () => {
  const path = `${reading.pathOf('/photo.jpg', '/image')}&width=300`
  const [modern, old] = [await get(path, { accept: 'image/webp,*/*' }), await get(path, { accept: '*/*' })]
  expect([modern.headers['content-type'], old.headers['content-type'], old.headers.vary]).toEqual([
    'image/webp',
    'image/jpeg',
    'Accept',
  ])
  expect([await widthOf(modern), await widthOf(old)]).toEqual([180, 180])
  expect((await get(`${path}px`)).status).toBe(400)
})

test('/image refuses bytes that are not the image that their signer says they are', async () => {
  const url = reading.origin.url('/false.png')
  const head = {
    url,
    engine: 'test',
    kind: 'image',
    title: '',
    language: '',
    direction: 'ltr',
    mediaType: 'image/png',
  }
  const snapshot = buildSnapshot(head, [block('main', '', '<svg onload="alert(1)"/>')])
  vi.spyOn(reading.network.nodes[0].pipeline, 'ingest').mockImplementationOnce(async () => ({
    snapshot,
    freshForMs: 1000,
    shared: true,
    sourceBytes: 1,
  }))
  const { status, text } = await get(`${reading.pathOf('/false.png', '/image')}&width=90`)
  expect(status).toBe(415)
  expect(text).not.toContain('<svg')
})

test('with the origin down, a held picture is made into any width and format, by any node', async () => {
  const { origin, network } = reading
  origin.routes['/held.jpg'] = origin.routes['/photo.jpg']
  const path = reading.pathOf('/held.jpg', '/image')
  expect(await widthOf(await get(`${path}&width=360`, { accept: 'image/webp' }))).toBe(360)
  origin.routes['/held.jpg'] = (request) => request.socket.destroy()

  const small = await get(path, { 'save-data': 'on' })
  expect(small.headers).toMatchObject({ 'content-type': 'image/jpeg', 'cache-control': 'no-store' })
  expect(await widthOf(small)).toBe(180)
  expect(await widthOf(await get(`${path}&width=720`, { accept: 'image/webp' }))).toBe(360)

  // It takes no copies, so it must ask its peer.
  const newcomer = await network.add({ maxStoreBytes: '1MB' })
  for (const op of [putOp, offerOp]) newcomer.network.rpc.handle(op, async () => ({}))
  await network.settled()
  expect(await widthOf(await get(`${path}&width=180`, {}, 1))).toBe(180)
  expect((await get(`${reading.pathOf('/never.jpg', '/image')}&width=180`)).status).toBe(404)
})
