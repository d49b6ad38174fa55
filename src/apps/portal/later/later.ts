import type { IncomingMessage, ServerResponse } from 'node:http'
import { type Answer, sendAnswer } from '../../../http/answer.ts'
import { adviceAfter } from '../../../http/failure.ts'
import type { Visit } from '../../../http/handler.ts'
import { type Address, parseAddress } from '../../../model/address.ts'
import { escapeValue } from '../../../model/block/allow-list.ts'
import { hasCode, W2mError } from '../../../model/errors.ts'
import { MAX_URL_BYTES } from '../../../model/page-url.ts'
import { secrecyOf } from '../../../model/sharing.ts'
import { type Html, html } from '../../../render/html.ts'
import { LINK_FAULTS } from '../../../retrieval/later/later-fetcher.ts'
import { type LaterQueue, MAX_OPEN_PER_CLIENT } from '../../../retrieval/later/later-queue.ts'
import type { Exchange } from '../exchange.ts'
import { type ImageChoice, parseImageChoice, pathOf, type ReadQuery } from '../links.ts'
import type { UplinkState } from '../uplink-state.ts'
import type { FormGuard } from './guard.ts'
import { laterPage, renderLaterForm, ticketPage } from './pages.ts'

/** The longest address, all percent-encoded, and the other fields. */
const MAX_FORM_BYTES = 3 * MAX_URL_BYTES + 2000
/** An error page repeats the address, and must still fit TCP's first flight. */
const MAX_OFFERED_URL_CHARS = 1000

const REFUSAL_STATUS = { secret: 422, client: 429, full: 503 }

/** `/later` takes a request, and `/later/TICKET` tells what has become of it. */
export class Later {
  constructor(
    private readonly queue: LaterQueue,
    private readonly guard: FormGuard,
    private readonly uplink: UplinkState,
  ) {}

  /** For the page of a read that failed because the site was out of reach. */
  offer(
    { words, visit }: Exchange,
    error: W2mError,
    { url, fallback }: Address,
    query: ReadQuery,
  ): Html | undefined {
    if (!hasCode(error, ...LINK_FAULTS)) return undefined
    const link = this.uplink.state
    // With the link down, a slip in the address is not the likely cause.
    const state = html`${link !== 'untried' && this.uplink.render(words)}${link !== 'offline' && adviceAfter(words, error)}`
    if (query.secret || secrecyOf(url) !== 'ordinary')
      return html`${state}<p>${words.say('later.secret')}</p>`
    const { images } = query
    if (escapeValue(url).length > MAX_OFFERED_URL_CHARS)
      return html`${state}<a class="w-go" href="${pathOf('/later', { images })}">${words.say('later.title')}</a>`
    const form = {
      url: fallback ? url.replace('https://', '') : url,
      token: this.guard.tokenFor(visit),
      images,
    }
    return html`${state}<p>${words.say('later.offer')}</p>${renderLaterForm(words, form)}`
  }

  async answer(exchange: Exchange): Promise<void> {
    const { request, response, path, parameters, words } = exchange
    const ticket = path.slice('/later/'.length)
    const images = parseImageChoice(parameters.get('images'))
    const isPost = request.method === 'POST'
    if (ticket === '') {
      if (isPost) return this.#add(exchange)
      return sendAnswer(request, response, this.#formPage(exchange, 'later.offer', '', images))
    }
    if (isPost) {
      // No other site knows the ticket, so this needs no token.
      this.queue.cancel(ticket)
      return seeOther(response, pathOf('/later', { images }))
    }
    const found = this.queue.find(ticket)
    const page = found
      ? ticketPage(words, found, this.uplink.render(words), images)
      : { ...this.#formPage(exchange, 'later.unknown', '', images), status: 404 }
    return sendAnswer(request, response, page)
  }

  async #add(exchange: Exchange): Promise<void> {
    const { request, response, words, visit } = exchange
    const field = await readForm(request)
    const images = parseImageChoice(field('images'))
    if (!this.guard.allows(request, visit, field('token'))) {
      // A phone's address may have changed since it got the form, so one more tap must do.
      const url = field('url').length > MAX_OFFERED_URL_CHARS ? '' : field('url')
      return sendAnswer(request, response, {
        ...this.#formPage(exchange, 'later.confirm', url, images),
        status: 403,
      })
    }
    const added = this.queue.add(parseAddress(field('url')), this.guard.clientOf(visit))
    if ('ticket' in added) return seeOther(response, pathOf(`/later/${added.ticket}`, { images }))
    const why = html`<p>${words.say(`later.${added.refusal}`, { most: MAX_OPEN_PER_CLIENT })}</p>`
    const page = laterPage(words, words.say('later.failed'), why, images)
    return sendAnswer(request, response, { ...page, status: REFUSAL_STATUS[added.refusal] })
  }

  #formPage(
    { words, visit }: { words: Exchange['words']; visit: Visit },
    text: 'later.offer' | 'later.unknown' | 'later.confirm',
    url: string,
    images: ImageChoice | undefined,
  ): Answer {
    const form = renderLaterForm(words, { url, token: this.guard.tokenFor(visit), images }, true)
    return laterPage(words, words.say('later.title'), html`<p>${words.say(text)}</p>${form}`, images)
  }
}

function seeOther(response: ServerResponse, location: string): void {
  response.writeHead(303, { Location: location, 'Content-Length': 0 }).end()
}

/** Gives each field by its name, or '' if it is missing. */
async function readForm(request: IncomingMessage): Promise<(name: string) => string> {
  const chunks: Buffer[] = []
  let bytes = 0
  // The connection must outlive a refusal, or the client would not get it.
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    bytes += chunk.length
    if (bytes > MAX_FORM_BYTES)
      throw new W2mError('too-large', `a form may have ${MAX_FORM_BYTES} bytes at most`)
    chunks.push(chunk)
  }
  const [body, type = ''] = [Buffer.concat(chunks), request.headers['content-type']]
  const fields = /^multipart\//i.test(type)
    ? await new Response(body, { headers: { 'content-type': type } }).formData().catch(() => {
        throw new W2mError('bad-request', 'the form is not valid multipart data')
      })
    : new URLSearchParams(body.toString())
  return (name) => {
    const value = fields.get(name)
    return typeof value === 'string' ? value : ''
  }
}
