import { hash } from 'node:crypto'
import type { IncomingMessage, ServerResponse } from 'node:http'
import { pipeline } from 'node:stream/promises'
import type { Source } from '../model/page.ts'
import { CONTENT_SECURITY_POLICY } from '../render/shell.ts'
import { chooseEncoding, compress, createCompressor, type Encoding, isCompressible } from './encoding.ts'

export const HTML_TYPE = 'text/html; charset=utf-8'
export const TEXT_TYPE = 'text/plain; charset=utf-8'
export const JSON_TYPE = 'application/json; charset=utf-8'

/** For every page that the node itself writes. */
export const PAGE_HEADERS = {
  'Content-Security-Policy': CONTENT_SECURITY_POLICY,
  'Referrer-Policy': 'no-referrer',
}

/** For every answer under `/api/`. */
export const API_HEADERS = {
  'Access-Control-Allow-Origin': '*',
  'Access-Control-Expose-Headers': 'Cache-Status, ETag, Retry-After',
  // Some origins are refused, and must not get the answer from the browser's cache either.
  Vary: 'Origin',
}

/** What to send, but for the body. */
export interface AnswerHead {
  /** Default 200. */
  status?: number | undefined
  contentType: string
  /** Any but those that sending adds: length, coding, `ETag`, `Vary`, `Cache-Control`, `Cache-Status`. */
  headers?: Record<string, string | string[]> | undefined
  /** The request headers that chose it, besides `Accept-Encoding`. */
  vary?: string | undefined
  /** Until when caches may keep it, in Unix milliseconds. Without it, none may. */
  freshUntil?: number | undefined
  /** Browsers must ask before they use their copy, since the node may learn of a newer version at any time. */
  mustAsk?: boolean | undefined
  /** Where its page came from, for `Cache-Status`. */
  source?: Source | undefined
  /** It is a copy past its time, given because the origin failed. */
  stale?: boolean | undefined
}

export interface Answer extends AnswerHead {
  body: string | Uint8Array
}

/** An answer in one content coding, ready to be sent any number of times. */
export interface Prepared extends AnswerHead {
  body: Uint8Array
  etag: string
  /** Names and values in turn: those that do not change with time. */
  fields: Fields
}

export type Fields = Array<string | string[]>

export async function prepare(answer: Answer, accepted: Encoding): Promise<Prepared> {
  const encoding = isCompressible(answer.contentType) ? accepted : 'identity'
  const plain = typeof answer.body === 'string' ? Buffer.from(answer.body) : answer.body
  // A copy: zlib and Buffer give views of much larger slabs, which a cache would then hold on to.
  const body = new Uint8Array(await compress(plain, encoding))
  const etag = `"${hash('sha1', body, 'base64url').slice(0, 16)}"`
  const fields = [...fieldsOf(answer, encoding), 'Content-Length', String(body.length), 'ETag', etag]
  return { ...answer, body, etag, fields }
}

/** Sends one answer, compressed if the client takes that. To keep it for others, use `ResponseCache`. */
export async function sendAnswer(
  request: IncomingMessage,
  response: ServerResponse,
  answer: Answer,
): Promise<void> {
  const prepared = await prepare(answer, chooseEncoding(request.headers['accept-encoding']))
  sendPrepared(request, response, prepared, [...prepared.fields, ...cacheFields(answer, Date.now())])
}

/** Answers HEAD and `If-None-Match` too. Gives the count of body bytes sent. */
export function sendPrepared(
  request: IncomingMessage,
  response: ServerResponse,
  { status = 200, body, etag }: Prepared,
  fields: Fields,
): number {
  const isHeld = status === 200 && request.headers['if-none-match']?.includes(etag) === true
  response.writeHead(isHeld ? 304 : status, fields)
  if (isHeld || request.method === 'HEAD') {
    response.end()
    return 0
  }
  response.end(body)
  return body.length
}

/** Sends text as it is made, no faster than the client takes it. */
export async function streamAnswer(
  request: IncomingMessage,
  response: ServerResponse,
  head: AnswerHead,
  body: AsyncIterable<string>,
): Promise<void> {
  const encoding = chooseEncoding(request.headers['accept-encoding'])
  response.writeHead(head.status ?? 200, [...fieldsOf(head, encoding), ...cacheFields(head, Date.now())])
  if (request.method === 'HEAD') response.end()
  else if (encoding === 'identity') await pipeline(body, response)
  else await pipeline(body, createCompressor(encoding), response)
}

/** `Cache-Control` and `Cache-Status` (RFC 9211). `rendered` is a hit in the cache of responses. */
export function cacheFields(
  { freshUntil, mustAsk, stale, source }: AnswerHead,
  now: number,
  from: Source | 'rendered' | undefined = source,
): Fields {
  const seconds = freshUntil === undefined ? undefined : Math.max(0, Math.floor((freshUntil - now) / 1000))
  const fields = [
    'Cache-Control',
    seconds === undefined ? 'no-store' : mustAsk ? 'no-cache' : `max-age=${seconds}`,
  ]
  if (from === undefined) return fields
  const outcome = from === 'peer' || from === 'origin' ? 'fwd=uri-miss' : 'hit'
  return [...fields, 'Cache-Status', `w2m; ${stale ? 'fwd=stale' : outcome}; detail=${from}`]
}

function fieldsOf({ contentType, headers = {}, vary }: AnswerHead, encoding: Encoding): Fields {
  const fields: Fields = ['Content-Type', contentType, 'X-Content-Type-Options', 'nosniff']
  if (encoding !== 'identity') fields.push('Content-Encoding', encoding)
  const varies = [isCompressible(contentType) && 'Accept-Encoding', vary].filter(Boolean)
  if (varies.length > 0) fields.push('Vary', varies.join(', '))
  for (const [name, value] of Object.entries(headers)) fields.push(name, value)
  return fields
}
