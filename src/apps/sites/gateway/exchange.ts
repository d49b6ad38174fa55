import type { IncomingMessage, ServerResponse } from 'node:http'
import type { PageUrl } from '../../../model/page-url.ts'
import type { Addresses } from '../addresses.ts'

/** One visitor's request to a site, parsed. */
export interface Exchange {
  request: IncomingMessage
  response: ServerResponse
  addresses: Addresses
  /** The visitor's IP address. */
  address: string
  /** The origin's address for what was asked, in its normal form. */
  url: PageUrl
  /** The path and query as they came, less the `blockid` parameter. */
  target: string
  blockId: string | undefined
  /** The request carries credentials, or cookies that the site does not ignore. */
  isPersonal: boolean
  /** The visitor is known to be on plain HTTP. */
  isPlain: boolean
}

export function isRead({ method }: IncomingMessage): boolean {
  return method === 'GET' || method === 'HEAD'
}

/** Any method but the safe ones of RFC 9110 section 9.2.1 may change something. */
export function isWrite(request: IncomingMessage): boolean {
  return !isRead(request) && request.method !== 'OPTIONS' && request.method !== 'TRACE'
}

export function hasBody({ headers }: IncomingMessage): boolean {
  return 'transfer-encoding' in headers || Number(headers['content-length']) > 0
}

/** A read that a cache can answer. Only the origin can judge two of the conditions: RFC 9111 section 4.3.2. */
export function isSimpleRead(request: IncomingMessage): boolean {
  const { 'if-match': match, 'if-unmodified-since': unmodified } = request.headers
  return isRead(request) && !hasBody(request) && (match ?? unmodified) === undefined
}
