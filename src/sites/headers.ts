import type { IncomingHttpHeaders, IncomingMessage } from 'node:http'
import { locationOf } from '../origin/headers.ts'
import type { RequestHeaders } from '../origin/request.ts'
import { chooseEncoding } from '../serve/encoding.ts'
import type { Addresses } from './addresses.ts'
import { rewriteSetCookie } from './cookies.ts'
import type { Site } from './site.ts'

export type ResponseHeaders = Record<string, string | string[]>

/** An origin that saw a phone might answer with another page than the rules were written for. */
const DESKTOP = {
  'user-agent':
    'Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36',
  accept: 'text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8',
}

/** RFC 9110 section 7.6.1. */
const HOP_BY_HOP = /^(?:connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade)$/
/** They would tell the origin of the phone or of the mobile domain, or are a stranger's word on who asks. */
const NOT_FOR_ORIGIN =
  /^(?:host|expect|forwarded|x-forwarded-.*|x-real-ip|sec-ch-.*|x-wap-.*|profile|save-data)$/
/** They speak of the origin's host, and would be wrong of the mobile domain. */
const NOT_FOR_VISITOR = /^(?:strict-transport-security|alt-svc|public-key-pins|nel|report-to|accept-ch)$/

/** No script runs. A template may use the site's styles, fonts and pictures, and forms go where they went. */
export const SITE_PAGE_HEADERS = {
  'Content-Security-Policy':
    "default-src 'none';img-src * data:;style-src * 'unsafe-inline';font-src * data:;base-uri 'none';frame-ancestors 'self'",
  // Origins check `Referer` and `Origin` on a log-in, so the browser must send them.
  'Referrer-Policy': 'strict-origin-when-cross-origin',
}

/** Marks a site's own requests (RFC 8586), so that one which comes back to it is known. */
export function loopMark(site: Site): string {
  return `w2m-${site.digest.slice(0, 8)}`
}

/** The same for every anonymous visitor, so that the answer can be shared. */
export function anonymousHeaders(site?: Site): RequestHeaders {
  return { ...DESKTOP, 'accept-encoding': 'gzip', 'cdn-loop': site && loopMark(site) }
}

/** A visitor's headers as the origin gets them. `client` is the visitor's address. */
export function headersForOrigin(
  site: Site,
  { headers }: IncomingMessage,
  addresses: Addresses,
  client: string,
): RequestHeaders {
  const passed: RequestHeaders = endToEnd(headers, NOT_FOR_ORIGIN)
  if (headers.referer) passed.referer = addresses.toOrigin(headers.referer) ?? headers.referer
  if (headers.origin) passed.origin = addresses.toOrigin(headers.origin)?.slice(0, -1) ?? headers.origin
  return {
    ...passed,
    ...DESKTOP,
    // A program that asks for data by its type keeps its own `Accept`.
    ...(/^application\/(?:[\w.-]+\+)?json/.test(headers.accept ?? '') && { accept: headers.accept }),
    'accept-encoding': takesGzip(headers) && headers.range === undefined ? 'gzip' : 'identity',
    'cdn-loop': [headers['cdn-loop'], loopMark(site)].filter(Boolean).join(', '),
    'x-forwarded-for': client,
  }
}

export function takesGzip(headers: IncomingHttpHeaders): boolean {
  return chooseEncoding(headers['accept-encoding']?.replace(/\bbr\b/, 'identity')) === 'gzip'
}

/** An origin's headers as the visitor gets them. `url` is what was asked of the origin. */
export function headersForVisitor(
  headers: IncomingHttpHeaders,
  url: string,
  addresses: Addresses,
): ResponseHeaders {
  const passed = endToEnd(headers, NOT_FOR_VISITOR)
  const rewrite = (address: string): string =>
    (URL.canParse(address, url) && addresses.toMobile(new URL(address, url).href)) || address
  const { refresh, link, 'set-cookie': cookies, 'access-control-allow-origin': allowed } = headers
  const location = locationOf(headers)
  if (location) passed.location = rewrite(location)
  if (headers['content-location']) passed['content-location'] = rewrite(headers['content-location'])
  if (refresh) passed.refresh = String(refresh).replace(/(?<=url=['"]?)[^'"]+/i, rewrite)
  if (link) passed.link = String(link).replace(/(?<=<)https?:[^<>]+/g, rewrite)
  if (allowed) passed['access-control-allow-origin'] = addresses.toMobile(allowed)?.slice(0, -1) ?? allowed
  if (cookies) passed['set-cookie'] = cookies.map((cookie) => rewriteSetCookie(cookie, addresses))
  return passed
}

/** Keeps a personal answer out of any cache between the node and the visitor. */
export function privately(cacheControl: string | string[] = ''): string {
  const directives = String(cacheControl).split(/\s*,\s*/)
  return ['private', ...directives.filter((word) => !/^(?:|public|private|s-maxage=.*)$/i.test(word))].join(
    ', ',
  )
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
