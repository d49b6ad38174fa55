import { expect, test } from 'vitest'
import { formatBytes, formatDuration } from '../../src/usage/units.ts'

test.each([
  [0, '0 B'],
  [999, '999 B'],
  [1234, '1.23 kB'],
  [999_999, '1 MB'],
  [1e9, '1 GB'],
])('%d bytes read as %s', (bytes, text) => expect(formatBytes(bytes)).toBe(text))

test.each([
  [59, '59 s'],
  [60, '1 min'],
  [3660, '1 h 1 min'],
  [90_000, '1 d 1 h'],
])('%d seconds read as %s', (seconds, text) => expect(formatDuration(seconds)).toBe(text))
