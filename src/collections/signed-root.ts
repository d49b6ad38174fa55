import {
  type CollectionRoot,
  decodeRoot,
  encodeRoot,
  ROOT_CONTEXT,
  type RootStatement,
} from '../model/collection/root.ts'
import { W2mError } from '../model/errors.ts'
import type { SignedRecord } from '../model/record.ts'
import { type Identity, isSignedBy } from '../p2p/membership/identity.ts'

export function signRoot(identity: Identity, claim: Omit<RootStatement, 'publisher'>): CollectionRoot {
  const text = encodeRoot({ ...claim, publisher: identity.peerId })
  return { ...decodeRoot(text), signed: { text, signature: identity.signText(ROOT_CONTEXT + text) } }
}

/** Checks that the publisher that a root names did sign it. */
export function verifyRoot({ text, signature }: SignedRecord): CollectionRoot {
  const statement = decodeRoot(text)
  if (!isSignedBy(statement.publisher, ROOT_CONTEXT + text, signature)) {
    throw new W2mError(
      'bad-message',
      `collection "${statement.name}" does not match its publisher's signature`,
    )
  }
  return { ...statement, signed: { text, signature } }
}
