import type { OutgoingHttpHeaders } from 'node:http'
import { pipeline } from 'node:stream/promises'
import contentDisposition from 'content-disposition'
import { sendFailure } from '../../http/failure.ts'
import { signalOf } from '../../http/handler.ts'
import { W2mError } from '../../model/errors.ts'
import { mediaTypeOf } from '../../model/media-type.ts'
import type { PageUrl } from '../../model/page-url.ts'
import { tooLarge } from '../../origin/body.ts'
import { downloadNameOf } from '../../origin/download-name.ts'
import { MAX_FILE_BYTES } from '../../origin/limits.ts'
import { errorForStatus, type Opened, type Origins } from '../../origin/origins.ts'
import type { Snapshots } from '../../retrieval/snapshots.ts'
import type { Meter } from '../../usage/meter.ts'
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

/** `/file`: streams a resource from its origin, as a download that a browser never runs. */
export class FileProxy {
  constructor(
    private readonly snapshots: Snapshots,
    private readonly origins: Origins,
    private readonly meter: Meter,
  ) {}

  async send(exchange: Exchange): Promise<void> {
    const { request, response } = exchange
    const signal = signalOf(response)
    let url: PageUrl | undefined
    try {
      url = await urlOf(this.snapshots, exchange, signal)
      await this.#passOn(exchange, url, signal)
    } catch (error) {
      if (!(error instanceof W2mError)) throw error
      // The address box holds the file's address, so a second try takes one tap.
      await sendFailure(request, response, readFailure(exchange.words, error, { typed: url, url }))
    }
  }

  async #passOn({ request, response }: Exchange, url: PageUrl, signal: AbortSignal): Promise<void> {
    const { range, 'if-range': ifRange } = request.headers
    // Several ranges would come back as one multipart body, whose type is not passed on.
    const part = range !== undefined && !range.includes(',') && { range, 'if-range': ifRange }
    const headers = { 'accept-encoding': 'identity', ...part }
    const { meter } = this
    const opened = await this.origins.open(url, { signal, headers })
    try {
      if (opened.status >= 300 && opened.status !== 416) throw errorForStatus(opened)
      if (Number(opened.headers['content-range']?.split('/')[1]) > MAX_FILE_BYTES)
        throw tooLarge(MAX_FILE_BYTES)
      response.writeHead(opened.status, headersOf(opened))
      if (request.method === 'HEAD') return void response.end()
      await pipeline(
        opened.body,
        async function* (chunks: AsyncIterable<Buffer>) {
          for await (const chunk of chunks) {
            meter.check('upload')
            yield chunk
          }
        },
        response,
      )
    } finally {
      opened.body.destroy()
    }
  }
}

function headersOf({ url, headers }: Opened): OutgoingHttpHeaders {
  const type = mediaTypeOf(headers['content-type'])
  const isPassive = /^[\w.+-]+\/[\w.+-]+$/.test(type) && !ACTIVE_TYPE.test(type)
  const passed = PASSED_HEADERS.filter((name) => headers[name] !== undefined).map((name) => [
    name,
    headers[name],
  ])
  const name = downloadNameOf({ url, headers })
  // RFC 6266: old browsers read only the plain name.
  const fallback = name.replace(/[^\w .()+-]/g, '_')
  return {
    ...Object.fromEntries(passed),
    'Content-Type': isPassive ? type : 'application/octet-stream',
    'Content-Disposition': contentDisposition(name, { fallback }),
    'Content-Security-Policy': "default-src 'none';sandbox",
    'X-Content-Type-Options': 'nosniff',
    'Cache-Control': 'no-store',
    'Cache-Status': 'w2m; fwd=bypass',
  }
}
