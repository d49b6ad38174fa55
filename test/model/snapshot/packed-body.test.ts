import { brotliCompressSync, constants } from 'node:zlib'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { digestOf } from '../../../src/model/snapshot/digest.ts'
import { digestBytes, formatDigest } from '../../../src/model/snapshot/ids.ts'
import { packHard, packQuickly, unpackBody } from '../../../src/model/snapshot/packed-body.ts'

const TEXT = Buffer.from('<p>The tide comes in twice a day.</p>'.repeat(200))

test('any body comes back as it was, and packing never makes it larger', () => {
  fc.assert(
    fc.property(fc.uint8Array({ maxLength: 300 }), fc.integer({ min: 1, max: 20 }), (part, repeats) => {
      const body = Buffer.concat(Array(repeats).fill(part))
      const quick = packQuickly(body)
      const hard = packHard(quick)
      expect([quick, hard].map((packed) => body.equals(unpackBody(packed)))).toEqual([true, true])
      expect(hard.bytes.length <= quick.bytes.length && quick.bytes.length <= body.length).toBe(true)
      expect(formatDigest(digestBytes(quick.digest))).toBe(digestOf(body))
    }),
    { seed: 1 },
  )
})

const { bytes } = packQuickly(TEXT)
const bomb = brotliCompressSync(Buffer.alloc(40e6), { params: { [constants.BROTLI_PARAM_QUALITY]: 2 } })

test.each([
  ['does not match its digest', { digest: digestOf('other') }],
  ['is cut short', { bytes: bytes.subarray(0, -5) }],
  ['has an unknown encoding', { encoding: 'zstd' }],
  ['unpacks to more than 33554432 bytes', { bytes: bomb }],
  ['is larger packed than unpacked', { bytes: Buffer.concat([bytes, Buffer.alloc(10_000)]) }],
])('a body that %s is refused', (cause, change) => {
  expect(() => unpackBody({ ...packQuickly(TEXT), ...change })).toThrow(cause)
})

test('a caller can set a lower bound, for either encoding', () => {
  for (const packed of [packQuickly(TEXT), { digest: digestOf(TEXT), encoding: 'identity', bytes: TEXT }]) {
    expect(unpackBody(packed, TEXT.length)).toEqual(TEXT)
    expect(() => unpackBody(packed, TEXT.length - 1)).toThrow('unpacks to more than')
  }
})
