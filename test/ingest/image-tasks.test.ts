import { afterAll, expect, test } from 'vitest'
import { scaleImageTask } from '../../src/ingest/pipeline.ts'
import { Workers } from '../../src/workers/workers.ts'
import { blackPng, photograph, pixelAt, svg } from '../engine/image/sample-images.ts'

const workers = new Workers(1)
afterAll(() => workers.stop())

const scale = (bytes, options = {}) =>
  workers.run(scaleImageTask, { bytes, width: 240, format: 'jpeg', ...options })

test('a site can have any width, and leave narrower images and SVG alone', async () => {
  const options = { onlyIfWider: true }
  expect(await scale(await photograph().jpeg().toBuffer(), options)).toMatchObject({
    width: 240,
    height: 180,
  })
  expect(await scale(await photograph(240, 100).jpeg().toBuffer(), options)).toBeUndefined()
  expect(await scale(svg(''), options)).toBeUndefined()
})

test('SVG and an image at the limit of pixels are scaled in a process of their own', async () => {
  const drawn = await scale(svg('<rect width="400" height="200" fill="red"/>'))
  expect(await pixelAt(drawn.body)).toEqual([255, 0, 0, 255])
  expect(await scale(blackPng(10_000, 10_000))).toMatchObject({ width: 240, height: 240 })
})

test('a refusal keeps its code on its way out of that process', async () => {
  await expect(scale(svg('<g>'))).rejects.toMatchObject({ code: 'bad-image' })
  await expect(scale(svg('', 20_000, 20_000))).rejects.toMatchObject({ code: 'too-large' })
})

test('an SVG that would draw for hours is ended, and the worker goes on', async () => {
  const filter = '<filter id="f"><feTurbulence baseFrequency="0.1" numOctaves="9"/></filter>'
  const endless = svg(filter + '<rect width="400" height="200" filter="url(#f)"/>'.repeat(100_000))
  await expect(scale(endless, { timeoutMs: 1500 })).rejects.toMatchObject({
    code: 'adapt-timeout',
    message: expect.stringContaining('1.5 s'),
  })
  expect(await scale(blackPng(480, 480))).toMatchObject({ width: 240 })
})
