import { randomBytes } from 'node:crypto'
import { join } from 'node:path'
import sharp from 'sharp'
import { expect, onTestFinished, test } from 'vitest'
import { imageOf, pageOf, pictureOf, serve, tagged } from '../collections/collect/support.ts'
import { library, network, until, watch } from '../collections/peers/support.ts'
import { runCommand, spawnCommand, spawnNode } from '../support/command.ts'
import { tempFolder } from '../support/folder.ts'
import { commandOn } from '../support/members.ts'

test('a follow outlasts kill -9, travels on by a file, and all of it is served under --no-fetch', async () => {
  const download = randomBytes(1_000_000)
  const origin = await serve({
    '/': tagged(pageOf('tides', ['/tables.bin'], imageOf('/chart.png'))),
    '/chart.png': tagged(await pictureOf(), 'image/png'),
    '/tables.bin': tagged(download, 'application/octet-stream'),
  })
  const [publisher] = (await network(1)).nodes
  const { collection } = await library(publisher).add('tides', origin.url(), { delay: 0 })
  await origin.stop()
  let isCut = true
  const requests = watch(publisher, (reply, count) => (isCut && count > 10 ? new Promise(() => {}) : reply))

  const first = { data: tempFolder() }
  const bootstrap = ['--bootstrap', publisher.network.addresses()[0]]
  const killed = spawnCommand(['collection', 'follow', 'tides', '--data', first.data, ...bootstrap])
  await until(() => requests.length >= 14)
  await killed.stop('SIGKILL')
  isCut = false
  expect(await commandOn(first, 'collection', 'follow', 'tides', ...bootstrap)).toContain(
    'Kept "tides": 1 page, 1 picture and 1 file',
  )
  // Nothing comes twice. The page and the picture may have come as cache already.
  expect(requests.reduce((sum, { bytes }) => sum + bytes, 0)).toBeLessThanOrEqual(collection.bytes)
  const file = join(tempFolder(), 'tides.w2m')
  expect(await commandOn(first, 'collection', 'export', 'tides', file)).toContain(collection.version)

  const box = await spawnNode(['--no-fetch'])
  onTestFinished(() => box.stop())
  const alone = await runCommand(['collection', 'follow', 'tides', '--data', box.data])
  expect(alone).toMatchObject({ code: 1, stderr: expect.stringContaining('no peer in reach') })
  await commandOn(box, 'collection', 'import', file)
  const get = (route, path, more = '', headers = {}) =>
    fetch(`${box.url}${route}?url=${encodeURIComponent(origin.url(path))}${more}`, { headers })
  expect(await (await get('/read', '/')).text()).toContain('the page about tides')
  const picture = await (await get('/image', '/chart.png', '&width=90')).arrayBuffer()
  expect((await sharp(picture).metadata()).width).toBe(90)
  const part = await get('/file', '/tables.bin', '', { range: 'bytes=65000-200000' })
  expect(part.status).toBe(206)
  expect(Buffer.from(await part.arrayBuffer()).equals(download.subarray(65_000, 200_001))).toBe(true)
}, 180_000)
