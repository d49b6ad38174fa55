import { describeBlock } from '../i18n/labels.ts'
import { W2mError } from '../model/errors.ts'
import type { PageUrl } from '../model/page-url.ts'
import { decodeStatement, type SignedRecord, type Statement } from '../model/record.ts'
import { isFresh, sequenceOf } from '../model/record-order.ts'
import { checkRows, contentsOf } from '../model/snapshot/contents.ts'
import { type BlockId, snapshotOf } from '../model/snapshot/ids.ts'
import { decodeProof } from '../model/snapshot/proof.ts'
import { isSignedBy } from './signature.ts'
import type { Block, ClientOptions, Page } from './types.ts'

/** A page that may never be cached is still fresh as it arrives. */
const MIN_FRESH_MS = 60_000

/** A peer's JSON. Only its proof and a block's HTML are read, and neither is believed. */
export interface Answer {
  proof?: unknown
  html?: unknown
  collection?: unknown
}

export interface Beliefs {
  trust: ClientOptions['trust']
  now: number
}

export function provePage(answer: Answer, url: PageUrl, beliefs: Beliefs): Omit<Page, 'peer'> {
  // A peer that cannot reach the site may answer from a collection. That is no lie, but it has no record.
  if (answer.collection) throw new W2mError('origin-unreachable', 'the site gave no answer')
  const { signed, outlines } = decodeProof(answer.proof)
  const record = proveRecord(signed, beliefs)
  if (record.url !== url || record.variant !== '') throw lie('the record is for another page')
  if (record.snapshot === null) throw new W2mError('origin-not-found', 'the page is gone from its site')
  const { head, snapshot, leaves } = contentsOf({ id: record.snapshot, rows: outlines })
  const freshUntil = Math.max(record.freshUntil, record.fetchedAt + MIN_FRESH_MS)
  const { engine, kind, size, width, height, site, ...facts } = head
  return {
    ...facts,
    ...(kind === 'page' && size !== undefined && { size }),
    snapshot,
    fetchedAt: new Date(record.fetchedAt).toISOString(),
    sequence: sequenceOf(record),
    signer: record.signer,
    stale: !isFresh({ ...record, freshUntil }, beliefs.now),
    blocks: leaves.map(describeBlock),
  }
}

/**
 * The ID proves the HTML, but only a trusted record ties it to an address. `knownUrl` is that address
 * where an earlier record gave it; otherwise the answer's own record must.
 */
export function proveBlock(
  answer: Answer,
  id: BlockId,
  knownUrl: PageUrl | undefined,
  beliefs: Beliefs,
): Block {
  const { signed, outlines } = decodeProof(answer.proof)
  const { html } = answer
  if (typeof html !== 'string') throw lie('the answer holds no HTML')
  if (checkRows([...outlines, { id, body: new TextEncoder().encode(html) }]).has(id)) {
    throw new W2mError('bad-block-id', `${id} is an outline, not a block`)
  }
  let url = knownUrl
  if (url === undefined) {
    const record = proveRecord(signed, beliefs)
    if (record.snapshot !== snapshotOf(id)) throw lie('the record is for another snapshot')
    url = record.url
  }
  return { id, url: `/read?url=${encodeURIComponent(url)}&blockid=${id}`, html }
}

function proveRecord(signed: SignedRecord, { trust }: Beliefs): Statement {
  const record = decodeStatement(signed.text)
  if (!isSignedBy(record.signer, signed)) throw lie('the record does not match its signature')
  if (trust !== 'any' && !trust.includes(record.signer)) {
    throw new W2mError('untrusted', `the page is signed by ${record.signer}, who is not among the trusted`)
  }
  return record
}

function lie(message: string): W2mError {
  return new W2mError('bad-message', message)
}
