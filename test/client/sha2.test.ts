import { hash } from 'node:crypto'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { sha256, sha512 } from '../../src/client/sha2.ts'

const hex = (bytes) => Buffer.from(bytes).toString('hex')

test.each([
  ['sha256', sha256],
  ['sha512', sha512],
])('%s agrees with OpenSSL at every length around its padding, and on any bytes', (name, ours) => {
  for (const length of [...Array(300).keys(), 100_000]) {
    const bytes = Uint8Array.from({ length }, (_, index) => 255 - index)
    expect(hex(ours(bytes))).toBe(hash(name, bytes))
  }
  fc.assert(
    fc.property(
      fc.uint8Array({ maxLength: 2000, size: 'max' }),
      (bytes) => hex(ours(bytes)) === hash(name, bytes),
    ),
    { seed: 1, numRuns: 300 },
  )
})
