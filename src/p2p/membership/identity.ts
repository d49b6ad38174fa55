import { createPrivateKey, createPublicKey, type KeyObject, sign, verify } from 'node:crypto'
import { privateKeyFromRaw } from '@libp2p/crypto/keys'
import type { PrivateKey } from '@libp2p/interface'
import { peerIdFromPrivateKey, peerIdFromString } from '@libp2p/peer-id'
import { LRUCache } from 'lru-cache'
import { W2mError } from '../../model/errors.ts'
import {
  decodeStatement,
  encodeStatement,
  type PageRecord,
  SIGNATURE_CONTEXT,
  type SignedRecord,
  type Statement,
} from '../../model/record.ts'
import { isPeerId } from '../peers/peer-id.ts'

export const SEED_BYTES = 32

/** What comes before the seed in a PKCS #8 file of an Ed25519 key (RFC 8410). */
const PKCS8_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex')

const publicKeys = new LRUCache<string, KeyObject>({ max: 1000 })

/** A node's Ed25519 key. It names the node among its peers, and signs its records. */
export class Identity {
  readonly peerId: string
  readonly privateKey: PrivateKey
  readonly #signingKey: KeyObject

  constructor(seed: Uint8Array) {
    const key = Buffer.concat([PKCS8_PREFIX, seed])
    this.#signingKey = createPrivateKey({ key, format: 'der', type: 'pkcs8' })
    const publicKey = createPublicKey(this.#signingKey).export({ format: 'der', type: 'spki' }).subarray(-32)
    this.privateKey = privateKeyFromRaw(Uint8Array.from(Buffer.concat([seed, publicKey])))
    this.peerId = peerIdFromPrivateKey(this.privateKey).toString()
  }

  sign(claim: Omit<Statement, 'signer'>): PageRecord {
    const text = encodeStatement({ ...claim, signer: this.peerId })
    const signature = this.signText(SIGNATURE_CONTEXT + text)
    return { ...decodeStatement(text), signed: { text, signature } }
  }

  /** The text must start with a context of its own, so that the signature means nothing elsewhere. */
  signText(text: string): Uint8Array {
    return sign(null, Buffer.from(text), this.#signingKey)
  }
}

/** Checks that the signer that a record names did sign it. Whether to believe that signer is another matter. */
export function verifyRecord({ text, signature }: SignedRecord): PageRecord {
  const statement = decodeStatement(text)
  if (!isSignedBy(statement.signer, SIGNATURE_CONTEXT + text, signature)) {
    throw new W2mError('bad-message', 'a record does not match its signature')
  }
  return { ...statement, signed: { text, signature } }
}

export function isSignedBy(signer: string, text: string, signature: Uint8Array): boolean {
  return verify(null, Buffer.from(text), publicKeyOf(signer), signature)
}

function publicKeyOf(signer: string): KeyObject {
  const known = publicKeys.get(signer)
  if (known) return known
  const raw = isPeerId(signer) ? peerIdFromString(signer).publicKey?.raw : undefined
  if (!raw) throw new W2mError('bad-message', 'the signer of a record is not the peer ID of an Ed25519 key')
  const x = Buffer.from(raw).toString('base64url')
  const key = createPublicKey({ key: { kty: 'OKP', crv: 'Ed25519', x }, format: 'jwk' })
  publicKeys.set(signer, key)
  return key
}
