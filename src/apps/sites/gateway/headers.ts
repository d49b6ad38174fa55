import type { IncomingHttpHeaders } from 'node:http'
import { takesGzip } from '../../../http/encoding.ts'
import { locationOf } from '../../../origin/headers.ts'
import type { Opened, RequestHeaders } from '../../../origin/request.ts'
import { withAnchor } from '../screen/screen-links.ts'
import type { Site } from '../site-file/site.ts'
import { rewriteSetCookie } from './cookies.ts'
import type { Exchange } from './exchange.ts'

export type ResponseHeaders = Record<string, string | string[]>

/** An origin that saw a phone might answer with another page than the rules were written for. */
const DESKTOP = {
  'user-agent':
    'Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36',
  accept: 'text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8',
}

/** RFC 9110 section 7.6.1. */
const HOP_BY_HOP = /^(?:connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade)$/
/** They would tell the origin of the phone or of the mobile domain, or name a client address that may be forged. */
const NOT_FOR_ORIGIN =
  /^(?:host|expect|forwarded|x-forwarded-.*|x-real-ip|sec-ch-.*|x-wap-.*|profile|save-data)$/
/** They speak of the origin's host, and would be wrong of the mobile domain. */
const NOT_FOR_VISITOR = /^(?:strict-transport-security|alt-svc|public-key-pins|nel|report-to|accept-ch)$/
const OF_EXACT_BYTES = /^(?:content-(?:length|encoding|md5|digest)|(?:repr-)?digest|accept-ranges)$/

/** Marks a site's own requests (RFC 8586), so that one which comes back to it is known. */
export function loopMark(site: Site): string {
  return `w2m-${site.digest.slice(0, 8)}`
}

/** For a request that is no visitor's. */
export function anonymousHeaders(site?: Site): RequestHeaders {
  return { ...DESKTOP, 'accept-encoding': 'gzip', 'cdn-loop': site && loopMark(site) }
}

/** A visitor's headers as the origin gets them. */
export function headersForOrigin(site: Site, { request, addresses, address }: Exchange): RequestHeaders {
  const { headers } = request
  const passed: RequestHeaders = endToEnd(headers, NOT_FOR_ORIGIN)
  if (headers.referer) passed.referer = addresses.toOrigin(headers.referer) ?? headers.referer
  if (headers.origin) passed.origin = addresses.toOrigin(headers.origin)?.slice(0, -1) ?? headers.origin
  // An origin might answer a WAP phone in WML.
  if (!headers.accept || headers.accept.includes('vnd.wap.')) passed.accept = DESKTOP.accept
  passed['user-agent'] = DESKTOP['user-agent']
  passed['accept-encoding'] = takesGzip(headers['accept-encoding']) && !headers.range ? 'gzip' : 'identity'
  passed['cdn-loop'] = appended(headers['cdn-loop'], loopMark(site))
  passed.via = appended(headers.via, `${request.httpVersion} w2m`)
  passed['x-forwarded-for'] = address
  return passed
}

/** An origin's headers as the visitor gets them. */
export function headersForVisitor(
  { url, headers }: Pick<Opened, 'url' | 'headers'>,
  { request, addresses, isPlain }: Exchange,
): ResponseHeaders {
  const passed = endToEnd(headers, NOT_FOR_VISITOR)
  const toMobile = (address: string): string | undefined =>
    URL.canParse(address, url) ? addresses.toMobile(new URL(address, url).href) : undefined
  const rewrite = (address: string): string => toMobile(address) ?? address
  const { refresh, link, 'set-cookie': cookies, 'access-control-allow-origin': allowed } = headers
  const location = locationOf(headers)
  if (location) {
    const mobile = toMobile(location)
    passed.location =
      mobile && request.headers.accept?.includes('text/html') ? withAnchor(mobile) : (mobile ?? location)
  }
  // A path alone is right as it stands.
  if (headers['content-location']?.includes('//'))
    passed['content-location'] = rewrite(headers['content-location'])
  if (refresh) passed.refresh = String(refresh).replace(/(?<=url=['"]?)[^'"]+/i, rewrite)
  if (link) passed.link = String(link).replace(/(?<=<)https?:[^<>]+/g, rewrite)
  if (allowed) passed['access-control-allow-origin'] = addresses.toMobile(allowed)?.slice(0, -1) ?? allowed
  if (cookies) {
    const setting = { host: new URL(url).hostname, isPlain }
    passed['set-cookie'] = cookies.flatMap((cookie) => rewriteSetCookie(cookie, addresses, setting) ?? [])
  }
  return passed
}

/** Keeps a personal answer out of any cache between the node and the visitor. */
export function privately(headers: ResponseHeaders): ResponseHeaders {
  const {
    'cdn-cache-control': _cdn,
    'surrogate-control': _surrogate,
    'x-accel-expires': _nginx,
    ...kept
  } = headers
  const directives = String(headers['cache-control'] ?? '')
    .split(/\s*,\s*/)
    .filter((word) => !/^(?:|public|private|s-maxage=.*)$/i.test(word))
  return { ...kept, 'cache-control': ['private', ...directives].join(', ') }
}

/** The cache asks for gzip, whatever the visitor takes. */
export function mustUnzip(answer: IncomingHttpHeaders, request: IncomingHttpHeaders): boolean {
  return answer['content-encoding'] === 'gzip' && !takesGzip(request['accept-encoding'])
}

/** For a body that was decoded or scaled. No range of the origin's own bytes may be joined to it. */
export function ofChangedBody(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  const kept = Object.entries(headers).filter(([name]) => !OF_EXACT_BYTES.test(name))
  return {
    ...Object.fromEntries(kept),
    ...(headers.etag && { etag: headers.etag.replace(/^(?:W\/)?/, 'W/') }),
  }
}

/** Once it knows the length, Node reads `Content-Disposition` as UTF-8, and refuses a name that is not ASCII. */
export function withLengthLast(headers: ResponseHeaders): ResponseHeaders {
  if (!('content-disposition' in headers)) return headers
  const { 'content-length': length, ...rest } = headers
  return length === undefined ? rest : { ...rest, 'content-length': length }
}

function appended(list: string | string[] | undefined, member: string): string {
  return list === undefined ? member : `${list}, ${member}`
}

function endToEnd(headers: IncomingHttpHeaders, withheld: RegExp): ResponseHeaders {
  const named = (headers.connection ?? '').toLowerCase().split(/\s*,\s*/)
  const passed: ResponseHeaders = {}
  for (const [name, value] of Object.entries(headers)) {
    if (value === undefined || HOP_BY_HOP.test(name) || withheld.test(name) || named.includes(name)) continue
    passed[name] = value
  }
  return passed
}
