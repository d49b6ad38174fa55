import { expect, test } from 'vitest'
import { acceptsWebp, chooseEncoding } from '../../src/http/encoding.ts'
import { imageTypeOf } from '../../src/http/image-type.ts'

test.each([
  [undefined, 'identity'],
  ['', 'identity'],
  ['gzip, deflate', 'gzip'],
  ['gzip, deflate, br, zstd', 'br'],
  ['br;q=0, GZIP', 'gzip'],
  ['br; q=0.5, gzip; q=0.8', 'gzip'],
  ['gzip;q=0', 'identity'],
  ['*;q=1, br;q=0', 'gzip'],
  ['deflate', 'identity'],
])('Accept-Encoding %j gives %s', (header, encoding) => {
  expect(chooseEncoding(header)).toBe(encoding)
})

test('WebP goes only to a browser that names it', () => {
  const headers = ['image/avif,image/webp,*/*;q=0.8', 'image/*,*/*', 'image/webp;q=0', undefined]
  expect(headers.map(acceptsWebp)).toEqual([true, false, false, false])
})

test('SVG, GIF and other RIFF files are not images that a gateway serves', () => {
  for (const start of ['<svg xmlns="">', 'GIF89a', 'RIFF....WAVEfmt ', '']) {
    expect(imageTypeOf(Buffer.from(start))).toBeUndefined()
  }
})
