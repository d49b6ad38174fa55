import { sha256 } from '@noble/hashes/sha2.js'
import { formatDigest } from '../model/snapshot/ids.ts'

/** Takes the place of `model/snapshot/digest.ts` in the bundle. A plain HTTP origin has no WebCrypto. */
export function digestOf(body: Uint8Array | string): string {
  return formatDigest(sha256(typeof body === 'string' ? new TextEncoder().encode(body) : body))
}
