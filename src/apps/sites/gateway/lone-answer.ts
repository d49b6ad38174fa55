import { pipeline } from 'node:stream/promises'
import { createGunzip } from 'node:zlib'
import { HTML_TYPE, sendAnswer } from '../../../http/answer.ts'
import { signalOf } from '../../../http/handler.ts'
import type { Opened } from '../../../origin/request.ts'
import { FULL_SIZE } from '../screen/screen-links.ts'
import type { Adapters } from './adapt-answer.ts'
import { hasCookies } from './cookies.ts'
import type { Exchange } from './exchange.ts'
import { headersForVisitor, mustUnzip, ofChangedBody, privately, withLengthLast } from './headers.ts'
import { kindOf, withBody } from './origin-answer.ts'
import { leadOnward, pageHeaders } from './page-headers.ts'

/** Gives an origin's answer to the visitor who asked for it. */
export async function sendAlone(adapters: Adapters, exchange: Exchange, answer: Opened): Promise<void> {
  try {
    const kind = kindOf(answer)
    const isScaled = kind === 'image' && exchange.blockId !== FULL_SIZE
    if (kind === 'page') await sendPage(adapters, exchange, answer)
    else await passOn(adapters, exchange, isScaled ? await scaled(adapters, exchange, answer) : answer)
  } finally {
    answer.body.destroy()
  }
}

/** The page is whole, since no second request could fetch the rest, and no cache may keep it. */
async function sendPage({ site, origin, work }: Adapters, exchange: Exchange, answer: Opened): Promise<void> {
  const { request, response, url, addresses } = exchange
  const { status } = answer
  const { 'cache-control': _, ...headers } = pageHeaders(privately(headersForVisitor(answer, exchange)))
  if (request.method === 'HEAD') {
    response.writeHead(status, { ...headers, 'content-type': HTML_TYPE, 'cache-control': 'no-store' }).end()
    return
  }
  const { bytes } = await origin.read(answer)
  const job = { site, url, bytes, contentType: answer.headers['content-type'], usesRules: status < 300 }
  const { html, notes } = await work.whole(
    { ...job, entrance: addresses.entrance },
    { signal: signalOf(response) },
  )
  const page = leadOnward({ status, headers }, notes, exchange)
  const body = page.status === status ? html : ''
  await sendAnswer(request, response, { ...page, contentType: HTML_TYPE, body, source: 'origin' })
}

async function scaled(
  { origin, work }: Adapters,
  { request, response }: Exchange,
  answer: Opened,
): Promise<Opened> {
  const headers = ofChangedBody(answer.headers)
  if (request.method === 'HEAD') return { ...answer, headers }
  const { bytes } = await origin.read(answer)
  const image = await work.scale(bytes, { signal: signalOf(response) })
  if (image === undefined) return withBody(answer, bytes)
  return withBody({ ...answer, headers: { ...headers, 'content-type': image.mediaType } }, image.body)
}

async function passOn({ site }: Adapters, exchange: Exchange, answer: Opened): Promise<void> {
  const { request, response, isPersonal } = exchange
  const unzips = answer.status !== 204 && answer.status !== 206 && mustUnzip(answer.headers, request.headers)
  const headers = headersForVisitor(
    unzips ? { ...answer, headers: ofChangedBody(answer.headers) } : answer,
    exchange,
  )
  const isPrivate = isPersonal || hasCookies(answer.headers['set-cookie'] ?? [], site.ignoreCookies)
  response.writeHead(answer.status, withLengthLast(isPrivate ? privately(headers) : headers))
  if (request.method === 'HEAD' || answer.status === 304) response.end()
  else if (unzips) await pipeline(answer.body, createGunzip(), response)
  else await pipeline(answer.body, response)
}
