import { W2mError } from '../errors.ts'
import type { PageRecord, SignedRecord } from '../record.ts'
import { type Contents, outlineRows } from './contents.ts'
import { isBlockId } from './ids.ts'
import type { Row } from './snapshot.ts'

export const PROOF_VERSION = 1

/** What lets a browser check an answer of the HTTP API without believing the peer that gave it. */
export interface Proof {
  version: typeof PROOF_VERSION
  /** The record's statement, exactly as it was signed. */
  record: string
  /** Base64. */
  signature: string
  /** ID and text of each outline, an outline before those below it. */
  outlines: Array<[id: string, text: string]>
}

// A digest covers a leading U+FEFF too, which a decoder drops by default.
const utf8 = new TextDecoder('utf-8', { ignoreBOM: true })

/** Proves a page's title and its list of blocks. */
export function pageProof(record: PageRecord, contents: Contents): Proof {
  return proofOf(record, outlineRows(contents))
}

/** Proves the last of `rows`, which come after the outlines above it. The answer itself carries that row. */
export function blockProof(record: PageRecord, rows: Row[]): Proof {
  return proofOf(record, rows.slice(0, -1))
}

function proofOf({ signed }: PageRecord, outlines: Row[]): Proof {
  return {
    version: PROOF_VERSION,
    record: signed.text,
    signature: btoa(String.fromCharCode(...signed.signature)),
    outlines: outlines.map(({ id, body }) => [id, utf8.decode(body)]),
  }
}

/** Reads a proof from a stranger. It checks the form alone, not the signature or the digests. */
export function decodeProof(value: unknown): { signed: SignedRecord; outlines: Row[] } {
  const { version, record, signature, outlines } = (value ?? {}) as Record<string, unknown>
  if (version !== PROOF_VERSION) throw malformed(`it is missing, or its version is not ${PROOF_VERSION}`)
  if (typeof record !== 'string' || typeof signature !== 'string' || !/^[a-z\d+/]{86}==$/i.test(signature)) {
    throw malformed('its record is wrong')
  }
  if (!Array.isArray(outlines)) throw malformed('its outlines are missing')
  return {
    signed: { text: record, signature: Uint8Array.from(atob(signature), (char) => char.charCodeAt(0)) },
    outlines: outlines.map(readRow),
  }
}

function readRow(value: unknown): Row {
  const [id, text] = Array.isArray(value) ? value : []
  if (!isBlockId(id) || typeof text !== 'string') throw malformed('an outline is wrong')
  return { id, body: new TextEncoder().encode(text) }
}

function malformed(cause: string): W2mError {
  return new W2mError('bad-message', `a proof is malformed: ${cause}`)
}
