import type { IncomingMessage } from 'node:http'
import { LRUCache } from 'lru-cache'
import type { StoredAnswer } from '../cache/stored-answer.ts'
import { isCredentialHeader, networkOf } from '../cache/variants.ts'
import type { Reply } from './reply.ts'

const MAX_BYTES = 8_000_000
const MAX_HIT_BYTES = 500_000
const HIT_OVERHEAD_BYTES = 2000

/** The origin gets the same for these from every anonymous visitor. */
const SAME_FOR_ALL = new Set(['cookie', 'user-agent'])

/** A hit as it was last sent. Sending it again takes no parsing, hashing or rewriting. */
export interface ReadyHit {
  reply: Reply
  /** The cache's key, and the answer that the reply was made from. It is good while that is current and fresh. */
  key: string
  stored: WeakRef<StoredAnswer>
  /** What `selectionOf` gave for the request that it was made for. */
  selection: string
}

/** By entrance, content coding and raw address. */
export type ReadyHits = LRUCache<string, ReadyHit>

export function createReadyHits(): ReadyHits {
  return new LRUCache({
    maxSize: MAX_BYTES,
    maxEntrySize: MAX_HIT_BYTES,
    sizeCalculation: ({ reply, selection }, key) =>
      reply.body.length + key.length + selection.length + HIT_OVERHEAD_BYTES,
  })
}

/** A quick stand-in for `variantOf`: two requests that agree in this have the same variant. */
export function selectionOf({ headers }: IncomingMessage, address: string, stored: StoredAnswer): string {
  const parts: unknown[] = [stored.isPublic || networkOf(address)]
  for (const name of stored.vary) {
    if (name === 'x-forwarded-for') parts.push(address)
    else if (!SAME_FOR_ALL.has(name)) parts.push(headers[name])
  }
  for (const name in headers) if (isCredentialHeader(name)) parts.push(name, headers[name])
  // A header that `Connection` names never reaches the origin.
  return JSON.stringify(parts.length > 1 ? [parts, headers.connection] : parts)
}
