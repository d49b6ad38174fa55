import type { OutgoingHttpHeaders } from 'node:http'
import { pipeline } from 'node:stream/promises'
import contentDisposition from 'content-disposition'
import parseRange from 'range-parser'
import { sendFailure } from '../../http/failure.ts'
import { signalOf } from '../../http/handler.ts'
import { W2mError } from '../../model/errors.ts'
import { mediaTypeOf } from '../../model/media-type.ts'
import { fileNameOf, type PageUrl } from '../../model/page-url.ts'
import type { Chunks } from '../../model/snapshot/file.ts'
import { tooLarge } from '../../origin/body.ts'
import { downloadNameOf } from '../../origin/download-name.ts'
import { MAX_FILE_BYTES } from '../../origin/limits.ts'
import { errorForStatus, type Opened, type Origins } from '../../origin/origins.ts'
import type { Snapshots } from '../../retrieval/snapshots.ts'
import type { Meter } from '../../usage/meter.ts'
import type { KeptPage } from './collections/kept-page.ts'
import { type KeptPages, subjectOf } from './collections/kept-pages.ts'
import { type Exchange, urlOf } from './exchange.ts'
import { readFailure } from './read-failure.ts'

/** These pass unchanged, so that a broken download can be taken up again. */
const PASSED_HEADERS = [
  'content-length',
  'content-encoding',
  'content-range',
  'accept-ranges',
  'etag',
  'last-modified',
]

/** These types are not passed on, or a page of this node could load the file as its own script or style. */
const ACTIVE_TYPE = /script|html|css|wasm|json|[/+]xml$|^multipart/

/** `/file`: streams a resource from its origin or a collection, as a download that a browser never runs. */
export class FileProxy {
  constructor(
    private readonly snapshots: Snapshots,
    private readonly kept: KeptPages,
    private readonly origins: Origins,
    private readonly meter: Meter,
  ) {}

  async send(exchange: Exchange): Promise<void> {
    const { request, response } = exchange
    const signal = signalOf(response)
    let url: PageUrl | undefined
    try {
      const subject = subjectOf(exchange.parameters)
      url = subject.url
      const unwanted = new AbortController()
      const found = await this.kept.answer<Opened | KeptPage>(subject, ['file'], signal, {
        live: async () => {
          url = await urlOf(this.snapshots, exchange, signal)
          return this.#open(exchange, url, AbortSignal.any([signal, unwanted.signal]))
        },
        kept: (page) => {
          unwanted.abort()
          return page
        },
      })
      if ('kept' in found) await this.#sendKept(exchange, found, signal)
      else await this.#passOn(exchange, found)
    } catch (error) {
      if (!(error instanceof W2mError)) throw error
      // The address box holds the file's address, so a second try takes one tap.
      await sendFailure(request, response, readFailure(exchange.words, error, { typed: url, url }))
    }
  }

  async #open({ request }: Exchange, url: PageUrl, signal: AbortSignal): Promise<Opened> {
    const { range, 'if-range': ifRange } = request.headers
    // Several ranges would come back as one multipart body, whose type is not passed on.
    const part = range !== undefined && !range.includes(',') && { range, 'if-range': ifRange }
    const headers = { 'accept-encoding': 'identity', ...part }
    const opened = await this.origins.open(url, { signal, headers })
    const isAnswer = opened.status < 300 || opened.status === 416
    if (isAnswer && !(await this.#isPageInPlaceOfFile(url, opened))) return opened
    opened.body.destroy()
    throw isAnswer
      ? new W2mError('origin-unreachable', `${url} gives a page in place of the file, as behind a login`)
      : errorForStatus(opened)
  }

  /** A captive portal's page must not be saved under the name of a file that a collection holds. */
  async #isPageInPlaceOfFile(url: PageUrl, { headers }: Opened): Promise<boolean> {
    const isHtml = (type: string | undefined): boolean => mediaTypeOf(type).includes('html')
    if (!isHtml(headers['content-type']) || /^attachment/i.test(headers['content-disposition'] ?? ''))
      return false
    const held = await this.kept.held({ url }, ['file'])
    return held !== undefined && !isHtml(held.contents.head.mediaType)
  }

  async #passOn(exchange: Exchange, opened: Opened): Promise<void> {
    const { status, headers, body } = opened
    try {
      if (Number(headers['content-range']?.split('/')[1]) > MAX_FILE_BYTES) throw tooLarge(MAX_FILE_BYTES)
      const passed = PASSED_HEADERS.filter((name) => headers[name] !== undefined).map((name) => [
        name,
        headers[name],
      ])
      await this.#stream(exchange, status, body, {
        ...Object.fromEntries(passed),
        ...downloadHeaders(headers['content-type'], downloadNameOf(opened)),
        'Cache-Status': 'w2m; fwd=bypass',
      })
    } finally {
      body.destroy()
    }
  }

  async #sendKept(exchange: Exchange, page: KeptPage, signal: AbortSignal): Promise<void> {
    const { head, snapshot } = page.contents
    const [size, etag] = [head.size ?? 0, `"${snapshot}"`]
    const { range, 'if-range': ifRange = etag } = exchange.request.headers
    const ranges =
      range?.startsWith('bytes=') && ifRange === etag ? parseRange(size, range, { combine: true }) : -2
    if (ranges === -1)
      return this.#stream(exchange, 416, [], { 'Content-Range': `bytes */${size}`, 'Content-Length': 0 })
    const part = ranges !== -2 && ranges.length === 1 ? ranges[0] : undefined
    const name = (head.title || fileNameOf(head.url)).toWellFormed().replace(/[\p{Cc}\p{Cf}/\\]/gu, '_')
    await this.#stream(exchange, part ? 206 : 200, page.kept.collection.file(snapshot, part, signal), {
      ...downloadHeaders(head.mediaType, name),
      ...(part && { 'Content-Range': `bytes ${part.start}-${part.end}/${size}` }),
      'Content-Length': part ? part.end - part.start + 1 : size,
      'Accept-Ranges': 'bytes',
      ETag: etag,
      'Cache-Status': `w2m; ${page.stale ? 'fwd=stale' : 'hit'}; detail=${page.source}`,
    })
  }

  async #stream(
    { request, response }: Exchange,
    status: number,
    body: Chunks,
    headers: OutgoingHttpHeaders,
  ): Promise<void> {
    const { meter } = this
    response.writeHead(status, headers)
    if (request.method === 'HEAD') return void response.end()
    await pipeline(
      body,
      async function* (chunks: Chunks) {
        for await (const chunk of chunks) {
          meter.check('upload')
          yield chunk
        }
      },
      response,
    )
  }
}

function downloadHeaders(contentType: string | undefined, name: string): OutgoingHttpHeaders {
  const type = mediaTypeOf(contentType)
  const isPassive = /^[\w.+-]+\/[\w.+-]+$/.test(type) && !ACTIVE_TYPE.test(type)
  // RFC 6266: old browsers read only the plain name.
  const fallback = name.replace(/[^\w .()+-]/g, '_')
  return {
    'Content-Type': isPassive ? type : 'application/octet-stream',
    'Content-Disposition': contentDisposition(name, { fallback }),
    'Content-Security-Policy': "default-src 'none';sandbox",
    'X-Content-Type-Options': 'nosniff',
    'Cache-Control': 'no-store',
  }
}
