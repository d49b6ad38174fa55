import type { IncomingMessage, ServerResponse } from 'node:http'
import { type Handler, signalOf, type Visit } from '../../../http/handler.ts'
import { W2mError } from '../../../model/errors.ts'
import { type PageUrl, parsePageUrl } from '../../../model/page-url.ts'
import { isBlockId, snapshotOf } from '../../../model/snapshot/ids.ts'
import { locationOf } from '../../../origin/headers.ts'
import type { Opened, RequestHeaders } from '../../../origin/request.ts'
import { AddressBook, type Addresses, OWN_PATH, takeBlockId } from '../addresses.ts'
import { directivesOf } from '../cache/directives.ts'
import type { CacheRequest, SiteCache } from '../cache/site-cache.ts'
import type { PeerService } from '../cache/site-peers.ts'
import { FULL_SIZE } from '../screen/screen-links.ts'
import { lifetimesFor, nameOf, type Site } from '../site-file/site.ts'
import { adaptAnswer } from './adapt-answer.ts'
import { hasCookies } from './cookies.ts'
import { entranceOf, isSurelyPlain } from './entrance.ts'
import { type Delivery, sendErrorPage } from './error-page.ts'
import { type Exchange, hasBody, isSimpleRead, isWrite } from './exchange.ts'
import { headersForOrigin, loopMark } from './headers.ts'
import { sendAlone } from './lone-answer.ts'
import { OutsidePictures } from './outside-pictures.ts'
import { type ReadyHits, selectionOf } from './ready-hits.ts'
import type { SharedAnswers } from './shared-answer.ts'
import { type SiteOrigin, wasNeverSent } from './site-origin.ts'
import type { SiteWork } from './site-work.ts'

/** Some carriers' gateways send the whole address, which RFC 9112 section 3.2.2 allows. */
const ABSOLUTE_FORM = /^https?:\/\/[^/]*(?=\/)/i

type Arrival = Pick<Exchange, 'request' | 'response' | 'addresses' | 'address'>

/** One version of one site on this node: the way of its requests. */
export class SiteGateway {
  readonly stop: () => void
  readonly #pictures: OutsidePictures
  readonly #addresses: AddressBook

  constructor(
    readonly site: Site,
    private readonly origin: SiteOrigin,
    private readonly work: SiteWork,
    private readonly cache: SiteCache,
    private readonly shared: SharedAnswers,
    private readonly readyHits: ReadyHits,
    peerService: PeerService,
  ) {
    this.#pictures = new OutsidePictures({ site, origin, work }, cache, shared)
    this.#addresses = new AddressBook(site, cache.imageSecret)
    this.stop = peerService.add(cache.peers)
  }

  handlerFor(domain: string): Handler {
    const name = nameOf(this.site)
    return (request, response, visit) => {
      visit.site = name
      const addresses = this.#addresses.at(entranceOf(request, visit, domain))
      if (this.#sendReadyHit({ request, response, addresses, address: visit.address })) return
      return this.#answer(this.#parse(request, response, visit, addresses))
    }
  }

  /** The hot path: the same reply as the last visitor got. */
  #sendReadyHit(arrival: Arrival): boolean {
    const { request, address } = arrival
    const { 'cache-control': directives, pragma } = request.headers
    const hit = (directives ?? pragma) === undefined ? this.readyHits.get(readyKeyOf(arrival)) : undefined
    const stored = hit?.stored.deref()
    if (!hit || !stored || !isSimpleRead(request) || this.#isPersonal(request)) return false
    const ageMs = this.cache.freshAgeOf(hit.key, stored)
    if (ageMs === undefined || selectionOf(request, address, stored) !== hit.selection) return false
    this.shared.sendAgain(arrival, hit.reply, ageMs)
    return true
  }

  #isPersonal({ headers: { authorization, cookie } }: IncomingMessage): boolean {
    if (authorization !== undefined) return true
    return cookie !== undefined && hasCookies(cookie.split(';'), this.site.ignoreCookies)
  }

  #parse(request: IncomingMessage, response: ServerResponse, visit: Visit, addresses: Addresses): Exchange {
    if (request.headers['cdn-loop']?.includes(loopMark(this.site))) {
      throw new W2mError('redirect-loop', "the site's origin leads back to its mobile domain")
    }
    const { target, blockId } = takeBlockId((request.url ?? '').replace(ABSOLUTE_FORM, ''))
    if (!target.startsWith('/')) throw new W2mError('bad-request', 'the address must be a path')
    const url = parsePageUrl(addresses.origin + target)
    const isPersonal = this.#isPersonal(request)
    const isPlain = isSurelyPlain(request, addresses.entrance)
    return { request, response, addresses, address: visit.address, url, target, blockId, isPersonal, isPlain }
  }

  async #answer(exchange: Exchange): Promise<void> {
    if (exchange.target.startsWith(OWN_PATH)) return this.#pictures.send(exchange)
    try {
      if (isWrite(exchange.request)) await this.#write(exchange)
      else if (this.#isCacheable(exchange)) await this.#readThroughCache(exchange)
      else await this.#sendAlone(exchange, await this.#forward(exchange))
    } catch (error) {
      await this.#fail(exchange, error)
    }
  }

  #isCacheable({ request, url, isPersonal }: Exchange): boolean {
    const isKept = lifetimesFor(this.site, url).cacheSeconds !== 0 && !this.origin.denies(url)
    return isKept && !isPersonal && isSimpleRead(request)
  }

  async #readThroughCache(exchange: Exchange): Promise<void> {
    const request = this.#cacheRequest(exchange)
    const result = this.cache.hit(request) ?? (await this.cache.answer(request))
    if (!('stored' in result)) return this.#sendAlone(exchange, result.answer)
    const { stored, use } = result
    const reply = await this.shared.send(exchange, result)
    if (use !== 'hit' || reply.status !== 200 || request.isPartial) return
    const selection = selectionOf(exchange.request, exchange.address, stored)
    const key = this.cache.keyOf(exchange.url)
    this.readyHits.set(readyKeyOf(exchange), { reply, key, stored: new WeakRef(stored), selection })
  }

  #cacheRequest(exchange: Exchange): CacheRequest {
    const { request, addresses, address, url, target, blockId } = exchange
    const isPartial = request.method === 'HEAD' || request.headers.range !== undefined
    const isFullSize = blockId === FULL_SIZE
    const headers = headersForOrigin(this.site, exchange)
    // Its cookies are all ignored ones. The answer is for everyone, so it must not depend on them.
    headers.cookie = undefined
    if (!isPartial) headers['accept-encoding'] = 'gzip'
    const adapting = { site: this.site, origin: this.origin, work: this.work, url, isFullSize }
    return {
      url,
      address,
      headers,
      isPartial,
      directives: directivesOf(request.headers),
      // An origin may tell apart two spellings of an address that have one normal form.
      form: `${isFullSize ? FULL_SIZE : ''} ${url === addresses.origin + target ? '' : target}`,
      snapshot: isBlockId(blockId) ? snapshotOf(blockId) : undefined,
      // It goes on if the visitor leaves, since others may wait for it.
      send: (headers) => this.origin.request(url, { method: request.method, target, headers }),
      adapt: (answer, held) => adaptAnswer(adapting, answer, held),
    }
  }

  /** Answers a write only after all the site's nodes have dropped their copies of what it changed. */
  async #write(exchange: Exchange): Promise<void> {
    let answer: Opened
    try {
      answer = await this.#forward(exchange)
    } catch (error) {
      if (wasNeverSent(error)) return this.#fail(exchange, error, 'unsent')
      await this.cache.invalidate([exchange.url])
      return this.#fail(exchange, error, 'unknown')
    }
    if (answer.status < 400) await this.cache.invalidate([exchange.url, ...namedBy(answer, exchange)])
    await this.#sendAlone(exchange, answer).catch((error) => this.#fail(exchange, error, 'answered'))
  }

  #forward(exchange: Exchange): Promise<Opened> {
    const { request, response, url, target } = exchange
    const headers: RequestHeaders = headersForOrigin(this.site, exchange)
    const body = hasBody(request) ? request : undefined
    return this.origin.request(url, {
      method: request.method,
      target,
      headers,
      body,
      signal: signalOf(response),
    })
  }

  #sendAlone(exchange: Exchange, answer: Opened): Promise<void> {
    return sendAlone({ site: this.site, origin: this.origin, work: this.work }, exchange, answer)
  }

  #fail(exchange: Exchange, error: unknown, delivery?: Delivery): Promise<void> {
    if (!exchange.response.destroyed) this.work.noteFailure(error)
    return sendErrorPage(exchange, error, delivery)
  }
}

function readyKeyOf({ request, addresses }: Arrival): string {
  return `${addresses.key} ${request.headers['accept-encoding']}\n${request.url}`
}

/** The site's addresses that the answer to a write leads to, which it has most likely changed too. */
function namedBy({ url, headers }: Opened, { addresses }: Exchange): PageUrl[] {
  return [locationOf(headers), headers['content-location']].flatMap((location) => {
    const mobile = location && URL.canParse(location, url) && addresses.toMobile(new URL(location, url).href)
    const own = mobile && addresses.toOrigin(mobile)
    return own ? (new URL(own.replace(/#.*/s, '')).href as PageUrl) : []
  })
}
