import type { IncomingMessage, ServerResponse } from 'node:http'
import { LRUCache } from 'lru-cache'
import { hasCode, W2mError } from '../model/errors.ts'
import { isBlockId } from '../model/ids.ts'
import { parsePageUrl } from '../model/page-url.ts'
import type { Opened } from '../origin/origins.ts'
import type { Parts } from '../pages/parts.ts'
import { type Handler, signalOf, type Visit } from '../serve/handler.ts'
import type { ResponseCache } from '../serve/response-cache.ts'
import { Addresses, OWN_PATH, takeBlockId } from './addresses.ts'
import { hasCookies } from './cookies.ts'
import { Handovers } from './handovers.ts'
import { headersForOrigin, loopMark } from './headers.ts'
import { type Exchange, sendAlone } from './lone-answer.ts'
import { sendOutsidePicture } from './outside-pictures.ts'
import { SharedAnswers } from './shared-answer.ts'
import { nameOf, type Site } from './site.ts'
import { cacheSecondsFor, SiteMaker, variantOf, whyUnshared } from './site-maker.ts'
import { type FetchSettings, SiteOrigin } from './site-origin.ts'
import { SiteWork } from './site-work.ts'

const MAX_UNSHARED_BYTES = 1_000_000
const ENTRY_OVERHEAD_BYTES = 100

/** Some carriers' gateways send the whole address, which RFC 9112 section 3.2.2 allows. */
const ABSOLUTE_FORM = /^https?:\/\/[^/]*(?=\/)/i

/** Asking the network for these would only cost a round trip, and perhaps a second fetch. */
const FILE_PATH =
  /\.(?:css|m?js|json|xml|txt|ico|svg|woff2?|[ot]tf|pdf|zip|rar|7z|gz|apk|exe|(?:doc|xls|ppt)x?|mp[34]|m4a|ogg|webm)$/i

/** One version of one site on this node: the way of its requests. */
export class SiteGateway {
  readonly site: Site
  readonly #origin: SiteOrigin
  readonly #cache: ResponseCache
  readonly #work: SiteWork
  readonly #shared: SharedAnswers
  readonly #handovers = new Handovers()
  /** Addresses whose last anonymous answer could not be shared. The next visitor goes straight to the origin. */
  readonly #unshared = new LRUCache<string, true>({
    maxSize: MAX_UNSHARED_BYTES,
    sizeCalculation: (_, url) => url.length + ENTRY_OVERHEAD_BYTES,
  })
  readonly #unregister: () => void

  constructor(parts: Parts, settings: FetchSettings, site: Site, cache: ResponseCache) {
    this.site = site
    this.#origin = new SiteOrigin(parts.origins, site, settings)
    this.#cache = cache
    this.#work = new SiteWork(parts, site)
    this.#shared = new SharedAnswers(parts.pages, site, this.#work)
    const maker = new SiteMaker(this.#origin, site, this.#work, this.#handovers)
    this.#unregister = parts.pages.register(variantOf(site), (request) => maker.make(request))
  }

  stop(): void {
    this.#unregister()
  }

  handlerFor(domain: string): Handler {
    const { digest, ignoreCookies } = this.site
    const name = nameOf(this.site)
    const version = digest.slice(0, 8)
    const pictures = {
      site: this.site,
      origin: this.#origin,
      work: this.#work,
      shared: this.#shared,
      cache: this.#cache,
    }
    return (request, response, visit) => {
      visit.site = name
      const { method, url, headers } = request
      const { cookie, authorization } = headers
      const isPersonal =
        authorization !== undefined || (cookie !== undefined && hasCookies(cookie.split(';'), ignoreCookies))
      const isPlainRead = (method === 'GET' || method === 'HEAD') && headers.range === undefined
      const key = `${version}${visit.scheme}${headers.host} ${url}`
      if (isPlainRead && !isPersonal && this.#cache.send(request, response, key)) return
      const port = /:\d{1,5}$/.exec(headers.host ?? '')?.[0] ?? ''
      const addresses = new Addresses(this.site, { scheme: visit.scheme, domain, port })
      if (url?.startsWith(OWN_PATH))
        return sendOutsidePicture(pictures, request, response, { addresses, key })
      return this.#answer(request, response, { visit, addresses, key, isPersonal, isPlainRead })
    }
  }

  async #answer(
    request: IncomingMessage,
    response: ServerResponse,
    { visit, addresses, key, isPersonal, isPlainRead }: Arrival,
  ): Promise<void> {
    const { site } = this
    if (request.headers['cdn-loop']?.includes(loopMark(site))) {
      throw new W2mError('redirect-loop', "the site's origin leads back to its mobile domain")
    }
    const { target, blockId } = takeBlockId((request.url ?? '').replace(ABSOLUTE_FORM, ''))
    if (!target.startsWith('/')) throw new W2mError('bad-request', 'the address must be a path')
    const url = parsePageUrl(addresses.origin + target)
    const exchange = {
      site,
      origin: this.#origin,
      work: this.#work,
      request,
      response,
      url,
      addresses,
      isPersonal,
      signal: signalOf(response),
    }
    // A shared page is fetched by its normal address, so any other spelling goes to the origin as it came.
    const isAnonymous = isPlainRead && !isPersonal && url === addresses.origin + target
    if (
      !isAnonymous ||
      this.#unshared.get(url) ||
      isForFile(request, url) ||
      cacheSecondsFor(site, url) === 0
    ) {
      const answer = await this.#askAlone(exchange, target, visit)
      if (isAnonymous && whyUnshared(site, answer) === undefined) this.#unshared.delete(url)
      return sendAlone(exchange, answer)
    }

    const claim = this.#handovers.claim(url)
    try {
      await this.#cache.answer(request, response, key, (signal) =>
        this.#shared.answer({ url, blockId: isBlockId(blockId) ? blockId : undefined, addresses, signal }),
      )
    } catch (error) {
      const isUnshared = hasCode(error, 'personal', 'origin-not-found')
      // The origin's own error page and status reach the visitor, unless there was a stale copy to give.
      if (!isUnshared && !(error instanceof W2mError && error.originStatus !== undefined)) throw error
      if (isUnshared) this.#unshared.set(url, true)
      await sendAlone(exchange, claim.take() ?? (await this.#askAlone(exchange, target, visit)))
    } finally {
      claim.release()
    }
  }

  #askAlone({ request, url, addresses, signal }: Exchange, target: string, visit: Visit): Promise<Opened> {
    const hasBody = 'transfer-encoding' in request.headers || Number(request.headers['content-length']) > 0
    const headers = headersForOrigin(this.site, request, addresses, visit.address)
    const options = { method: request.method, target, headers, body: hasBody ? request : undefined, signal }
    return this.#origin.ask(url, options)
  }
}

interface Arrival {
  visit: Visit
  addresses: Addresses
  /** In the cache of responses. */
  key: string
  isPersonal: boolean
  /** A GET or HEAD of the whole resource. */
  isPlainRead: boolean
}

function isForFile({ headers }: IncomingMessage, url: string): boolean {
  return !headers.accept?.includes('text/html') && FILE_PATH.test(new URL(url).pathname)
}
