import { hash } from 'node:crypto'
import { W2mError } from '../../model/errors.ts'
import { peerIdOfKey, publicKeyOfPeer } from '../peers/peer-id.ts'
import { type Identity, isSignedBy } from './identity.ts'

const VERSION = 1
const CONTEXT = 'w2m-member:'
const ID_BYTES = 20
const SIGNATURE_BYTES = 64
const HEAD_BYTES = 2 + 32 + 32 + ID_BYTES

export const MAX_NAME_BYTES = 64
export const MAX_ENTRY_BYTES = HEAD_BYTES + MAX_NAME_BYTES + 2 * SIGNATURE_BYTES

/** An entry names its kind by its place in this list. docs/protocol.md says what each means. */
const KINDS = ['invite', 'join', 'remove', 'keep', 'open', 'seen'] as const

/** Stands where an entry names no invitation. */
export const NO_INVITATION = '0'.repeat(2 * ID_BYTES)

export interface Claim {
  kind: (typeof KINDS)[number]
  /** The peer that it is about, or an invitation's key, spelled as a peer ID. By default the signer. */
  subject?: string
  /** The ID of an `invite`: the one that it is about, or the one through which the signer is a member. */
  invitation?: string
  name?: string
}

/** One signed line of a network's roster, whose signatures have been checked. */
export interface Entry extends Required<Claim> {
  /** In hexadecimal. It leaves the signatures out, so that one claim has one ID. */
  id: string
  signer: string
  bytes: Uint8Array
}

/** A name is shown in terminals and on pages, so it has no control character and no invisible one. */
export function isMemberName(text: string): boolean {
  return (
    /^[^\p{C}\p{Zl}\p{Zp}]*$/u.test(text.replace(/[\u200c\u200d]/g, '')) &&
    Buffer.byteLength(text) <= MAX_NAME_BYTES
  )
}

/** A `join` is also signed with the invitation's key, so that neither side can claim the other. */
export function signEntry(founder: string, claim: Claim, signer: Identity, key?: Identity): Uint8Array {
  const { kind, subject = signer.peerId, invitation = NO_INVITATION, name = '' } = claim
  const body = Buffer.concat([
    Uint8Array.of(VERSION, KINDS.indexOf(kind)),
    publicKeyOfPeer(signer.peerId),
    publicKeyOfPeer(subject),
    Buffer.from(invitation, 'hex'),
    Buffer.from(name),
  ])
  const signers = key ? [signer, key] : [signer]
  return Buffer.concat([body, ...signers.map((one) => one.signText(signedPart(founder, body)))])
}

/** Costs no check of a signature, so an entry that is known already is passed over cheaply. */
export function idOfEntry(bytes: Uint8Array): string {
  return hash('sha256', bodyOf(bytes), 'hex').slice(0, 2 * ID_BYTES)
}

/** Undefined for an entry of a later release. Throws `bad-message` for a false one, or one of another network. */
export function readEntry(founder: string, bytes: Uint8Array): Entry | undefined {
  const kind = KINDS[bytes[1] ?? 0]
  if ((bytes[0] ?? 0) > VERSION || kind === undefined) return undefined
  const body = bodyOf(bytes)
  const name = body.subarray(HEAD_BYTES).toString()
  if (bytes[0] !== VERSION || body.length < HEAD_BYTES || !isMemberName(name))
    throw new W2mError('bad-message', 'an entry of the roster is malformed')
  const [signer, subject] = [peerIdOfKey(body.subarray(2, 34)), peerIdOfKey(body.subarray(34, 66))]
  for (const [index, key] of (kind === 'join' ? [signer, subject] : [signer]).entries()) {
    const at = body.length + index * SIGNATURE_BYTES
    if (!isSignedBy(key, signedPart(founder, body), bytes.subarray(at, at + SIGNATURE_BYTES)))
      throw new W2mError('bad-message', 'an entry of the roster does not match its signature')
  }
  return {
    id: idOfEntry(bytes),
    kind,
    signer,
    subject,
    invitation: body.subarray(66, HEAD_BYTES).toString('hex'),
    name,
    // A copy, since a view would keep the whole message in memory.
    bytes: Uint8Array.from(bytes),
  }
}

function bodyOf(bytes: Uint8Array): Buffer {
  const signatures = KINDS[bytes[1] ?? 0] === 'join' ? 2 : 1
  return Buffer.from(bytes.subarray(0, -signatures * SIGNATURE_BYTES))
}

/** The founder is part of what is signed, so that an entry means nothing in another network. */
function signedPart(founder: string, body: Buffer): string {
  return `${CONTEXT}${founder}:${body.toString('hex')}`
}
