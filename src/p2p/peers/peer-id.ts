import { fromString } from 'uint8arrays/from-string'
import { toString as toText } from 'uint8arrays/to-string'

/** An identity multihash of 36 bytes, and in it the protobuf header of an Ed25519 key of 32. */
const ED25519_HEADER = '002408011220'

/** In the one spelling that nodes compare: base 58, of an Ed25519 key. Checking it loads no libp2p. */
export function isPeerId(text: string): boolean {
  return (
    /^12D3KooW[1-9A-HJ-NP-Za-km-z]{44}$/.test(text) &&
    toText(fromString(text, 'base58btc'), 'base16').startsWith(ED25519_HEADER)
  )
}

/** The 32 bytes of the public key that a peer ID holds. */
export function publicKeyOfPeer(peer: string): Uint8Array {
  return fromString(peer, 'base58btc').subarray(ED25519_HEADER.length / 2)
}

export function peerIdOfKey(publicKey: Uint8Array): string {
  return toText(Buffer.concat([fromString(ED25519_HEADER, 'base16'), publicKey]), 'base58btc')
}
