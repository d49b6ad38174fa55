import type { IncomingMessage, ServerResponse } from 'node:http'
import { pipeline } from 'node:stream/promises'
import { createGunzip } from 'node:zlib'
import type { PageUrl } from '../model/page-url.ts'
import type { Opened } from '../origin/origins.ts'
import { HTML_TYPE, sendAnswer } from '../serve/answer.ts'
import type { Addresses } from './addresses.ts'
import { hasCookies } from './cookies.ts'
import {
  headersForVisitor,
  privately,
  type ResponseHeaders,
  SITE_PAGE_HEADERS,
  takesGzip,
} from './headers.ts'
import { kindOf, withBody } from './origin-answer.ts'
import type { Site } from './site.ts'
import type { SiteOrigin } from './site-origin.ts'
import type { SiteWork } from './site-work.ts'

/** Of an origin's headers, those that still hold once its page has been adapted. */
const KEPT_WITH_PAGE =
  /^(?:set-cookie|location|refresh|www-authenticate|retry-after|allow|clear-site-data|x-robots-tag|x-frame-options)$/

/** One visitor's request, with all that answering it needs. */
export interface Exchange {
  site: Site
  origin: SiteOrigin
  work: SiteWork
  request: IncomingMessage
  response: ServerResponse
  url: PageUrl
  addresses: Addresses
  /** The request carries cookies or credentials. */
  isPersonal: boolean
  signal: AbortSignal
}

/** Gives an origin's answer to one visitor. Nothing of it is kept, and no peer sees it. */
export async function sendAlone(exchange: Exchange, answer: Opened): Promise<void> {
  try {
    const kind = kindOf(answer)
    if (kind === 'page') await sendPage(exchange, answer)
    else await passOn(exchange, kind === 'image' ? await scaled(exchange, answer) : answer)
  } finally {
    answer.body.destroy()
  }
}

async function sendPage(exchange: Exchange, answer: Opened): Promise<void> {
  const { site, origin, work, request, response, url, addresses, signal } = exchange
  const passed = Object.entries(headersForVisitor(answer.headers, answer.url, addresses))
  const headers: ResponseHeaders = {
    ...SITE_PAGE_HEADERS,
    ...Object.fromEntries(passed.filter(([name]) => KEPT_WITH_PAGE.test(name))),
  }
  const { status } = answer
  if (request.method === 'HEAD') {
    return void response
      .writeHead(status, { ...headers, 'Content-Type': HTML_TYPE, 'Cache-Control': 'no-store' })
      .end()
  }
  const { bytes } = await origin.read(answer)
  const job = { site, url, bytes, contentType: answer.headers['content-type'], usesRules: status < 300 }
  const { html, notes } = await work.whole({ ...job, entrance: addresses.entrance }, { signal })
  const page = { status, headers, contentType: HTML_TYPE, body: html, source: 'origin' } as const
  if (notes.location === undefined || status !== 200) return sendAnswer(request, response, page)
  // The page leads on by a frame or a refresh. One that waits has something to say, such as "wrong password".
  const onward = addresses.toMobile(notes.location) ?? notes.location
  if (notes.waitSeconds) headers.refresh = `${notes.waitSeconds}; url=${onward}`
  else headers.location = onward
  await sendAnswer(request, response, notes.waitSeconds ? page : { ...page, status: 303, body: '' })
}

async function scaled({ origin, work, request, signal }: Exchange, answer: Opened): Promise<Opened> {
  const { etag, 'accept-ranges': _, ...rest } = answer.headers
  // The bytes are no longer the origin's, so no range of its own may be joined to them.
  const headers = { ...rest, ...(etag && { etag: etag.replace(/^(?:W\/)?/, 'W/') }) }
  if (request.method === 'HEAD') return { ...answer, headers: { ...headers, 'content-length': undefined } }
  const { bytes } = await origin.read(answer)
  const image = await work.scale(bytes, { signal })
  if (image === undefined) return withBody(answer, bytes)
  return withBody({ ...answer, headers: { ...headers, 'content-type': image.mediaType } }, image.body)
}

async function passOn(
  { site, request, response, addresses, isPersonal }: Exchange,
  answer: Opened,
): Promise<void> {
  const headers = headersForVisitor(answer.headers, answer.url, addresses)
  if (isPersonal || hasCookies(answer.headers['set-cookie'] ?? [], site.ignoreCookies)) {
    headers['cache-control'] = privately(headers['cache-control'])
  }
  // A handed-over answer was asked for with gzip, whatever this visitor takes.
  const mustUnzip =
    headers['content-encoding'] === 'gzip' && answer.status === 200 && !takesGzip(request.headers)
  if (mustUnzip) for (const name of ['content-encoding', 'content-length', 'etag']) delete headers[name]
  response.writeHead(answer.status, headers)
  if (request.method === 'HEAD' || answer.status === 304) response.end()
  else if (mustUnzip) await pipeline(answer.body, createGunzip(), response)
  else await pipeline(answer.body, response)
}
