import { hashes, verify } from '@noble/ed25519'
import { sha512 } from '@noble/hashes/sha2.js'
import { SIGNATURE_CONTEXT, type SignedRecord } from '../model/record.ts'

hashes.sha512 = sha512

const BASE58 = '123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz'
const PEER_ID = /^12D3KooW[1-9A-HJ-NP-Za-km-z]{44}$/

/** An identity multihash of 36 bytes, which holds a protobuf: key type Ed25519, then 32 bytes. */
const KEY_PREFIX = 0x0024_0801_1220n

/** The Ed25519 key that a peer ID spells out, if it is one. */
export function publicKeyOf(peerId: string): Uint8Array | undefined {
  if (!PEER_ID.test(peerId)) return undefined
  let number = 0n
  for (const char of peerId) number = number * 58n + BigInt(BASE58.indexOf(char))
  if (number >> 256n !== KEY_PREFIX) return undefined
  return Uint8Array.from({ length: 32 }, (_, index) => Number((number >> BigInt(248 - 8 * index)) & 255n))
}

export function isSignedBy(peerId: string, { text, signature }: SignedRecord): boolean {
  const key = publicKeyOf(peerId)
  const message = new TextEncoder().encode(SIGNATURE_CONTEXT + text)
  return key !== undefined && verify(signature, message, key, { zip215: false })
}
