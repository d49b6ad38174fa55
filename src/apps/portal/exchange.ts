import type { IncomingMessage, ServerResponse } from 'node:http'
import type { AnswerHead } from '../../http/answer.ts'
import type { Visit } from '../../http/handler.ts'
import type { CacheableAnswer } from '../../http/response-cache.ts'
import type { Words } from '../../i18n/words.ts'
import { W2mError } from '../../model/errors.ts'
import type { Page } from '../../model/page.ts'
import { type PageUrl, parsePageUrl } from '../../model/page-url.ts'
import { type BlockId, parseBlockId, snapshotOf } from '../../model/snapshot/ids.ts'
import type { Retrieval } from '../../retrieval/retrieval.ts'
import type { Snapshots } from '../../retrieval/snapshots.ts'

/** A request to the portal that the cache could not answer. */
export interface Exchange {
  request: IncomingMessage
  response: ServerResponse
  visit: Visit
  path: string
  /** The query, undecoded and without its `?`. */
  search: string
  parameters: URLSearchParams
  /** What its answer is cached by. */
  key: string
  /** In the reader's language. */
  words: Words
}

export function savesData({ headers }: IncomingMessage): boolean {
  return headers['save-data'] !== undefined && /^on\b/i.test(headers['save-data'] as string)
}

/** How caches may treat what is made from a page. An unshared or stale one is kept by none. */
export function freshnessOf({ shared, stale, freshUntil, source }: Page): Partial<AnswerHead> {
  return { freshUntil: shared && !stale ? freshUntil : undefined, source, stale }
}

/** For an answer at a page's address: no cache may give it once this node has seen a newer version. */
export function revalidationOf(retrieval: Retrieval, { record, shared }: Page): Partial<CacheableAnswer> {
  return shared ? { mustAsk: true, isCurrent: () => retrieval.isNewest(record) } : {}
}

/** A link may leave out a very long address, since the record of a snapshot has it. */
export async function urlOfBlock(snapshots: Snapshots, id: BlockId, signal: AbortSignal): Promise<PageUrl> {
  const { record } = await snapshots.row(snapshotOf(id), signal)
  if (record.variant !== '')
    throw new W2mError('not-found', `${id} is not a block of one of the portal's pages`)
  return record.url
}

/** The absolute address that `url` gives, or else `blockid`. */
export async function urlOf(
  snapshots: Snapshots,
  { parameters }: Exchange,
  signal: AbortSignal,
): Promise<PageUrl> {
  const [url, blockid] = [parameters.get('url'), parameters.get('blockid')]
  if (url !== null) return parsePageUrl(url)
  if (blockid !== null) return urlOfBlock(snapshots, parseBlockId(blockid), signal)
  throw new W2mError('bad-url', 'the parameter "url" is missing')
}
