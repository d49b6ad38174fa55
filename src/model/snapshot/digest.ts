import { hash } from 'node:crypto'
import { formatDigest } from './ids.ts'

/** 160 bits of SHA-256, as 32 characters. A string is hashed as UTF-8. */
export function digestOf(body: Uint8Array | string): string {
  return formatDigest(hash('sha256', body, 'buffer'))
}
