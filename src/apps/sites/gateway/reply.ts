import type { IncomingHttpHeaders } from 'node:http'
import fresh from 'fresh'
import parseRange from 'range-parser'
import type { Exchange } from './exchange.ts'
import { type ResponseHeaders, withLengthLast } from './headers.ts'

/** A stored answer as one visitor gets it, before their conditions and range. */
export interface Reply {
  status: number
  headers: ResponseHeaders
  body: Uint8Array
  /** What the visitor would have had to fetch in its place, for the count of bytes saved. */
  sourceBytes?: number
}

/** Answers the visitor's conditions and range from what is stored: RFC 9111 section 4.3.2. Gives the bytes sent. */
export function sendReply(
  { request, response }: Pick<Exchange, 'request' | 'response'>,
  whole: Reply,
): number {
  const { 'if-none-match': noneMatch, 'if-modified-since': modifiedSince } = request.headers
  const conditions = {
    'if-none-match': noneMatch,
    'if-modified-since': noneMatch ? undefined : modifiedSince,
  }
  if (whole.status === 200 && fresh(conditions, whole.headers)) {
    const { 'content-length': _, ...headers } = whole.headers
    response.writeHead(304, headers).end()
    return 0
  }
  const { status, headers, body } = partOf(whole, request.headers)
  const sized = status === 204 ? headers : { ...headers, 'content-length': String(body.length) }
  response.writeHead(status, withLengthLast(sized)).end(body)
  return request.method === 'HEAD' ? 0 : body.length
}

/** One range of a file that has the origin's own bytes. For any other request the whole is a right answer too. */
function partOf(whole: Reply, { range, 'if-range': ifRange }: IncomingHttpHeaders): Reply {
  const { status, headers, body } = whole
  // Only the origin's own bytes have kept their length.
  const isDivisible = 'content-length' in headers && !('content-encoding' in headers)
  if (range === undefined || status !== 200 || !isDivisible) return whole
  const isSame = ifRange === headers['last-modified'] || (ifRange === headers.etag && ifRange?.[0] === '"')
  const ranges = ifRange === undefined || isSame ? parseRange(body.length, range, { combine: true }) : -2
  if (ranges === -1) {
    return { status: 416, headers: { 'content-range': `bytes */${body.length}` }, body: new Uint8Array() }
  }
  const [part, more] = ranges === -2 || ranges.type !== 'bytes' ? [] : ranges
  if (part === undefined || more !== undefined) return whole
  return {
    status: 206,
    headers: { ...headers, 'content-range': `bytes ${part.start}-${part.end}/${body.length}` },
    body: body.subarray(part.start, part.end + 1),
  }
}
