import type { IncomingMessage, ServerResponse } from 'node:http'
import { LRUCache } from 'lru-cache'
import { hasCode, W2mError } from '../blocks/errors.ts'
import { isBlockId } from '../blocks/ids.ts'
import { parsePageUrl } from '../blocks/page-url.ts'
import type { Opened } from '../origin/origins.ts'
import type { Parts } from '../pages/parts.ts'
import { type Handler, signalOf, type Visit } from '../serve/handler.ts'
import type { ResponseCache } from '../serve/response-cache.ts'
import { Addresses, IMAGE_PATH, imageKey, OWN_PATH, takeBlockId } from './addresses.ts'
import { hasCookies } from './cookies.ts'
import { Handovers } from './handovers.ts'
import { headersForOrigin, loopMark } from './headers.ts'
import { type Exchange, sendAlone } from './lone-answer.ts'
import { askOrigin } from './origin-answer.ts'
import { SharedAnswers } from './shared-answer.ts'
import { nameOf, type Site } from './site.ts'
import { cacheSecondsFor, SiteMaker, variantOf, whyUnshared } from './site-maker.ts'
import { SiteWork } from './site-work.ts'

const MAX_UNSHARED_ADDRESSES = 5000

/** Asking the network for these would only cost a round trip, and perhaps a second fetch. */
const FILE_PATH =
  /\.(?:css|m?js|json|xml|txt|ico|svg|woff2?|[ot]tf|pdf|zip|rar|7z|gz|apk|exe|(?:doc|xls|ppt)x?|mp[34]|m4a|ogg|webm)$/i

/** One version of one site on this node: the way of its requests. */
export class SiteGateway {
  readonly site: Site
  readonly #parts: Parts
  readonly #cache: ResponseCache
  readonly #work: SiteWork
  readonly #shared: SharedAnswers
  readonly #handovers = new Handovers()
  /** Addresses whose last anonymous answer could not be shared. The next visitor goes straight to the origin. */
  readonly #unshared = new LRUCache<string, true>({ max: MAX_UNSHARED_ADDRESSES })
  readonly #unregister: () => void

  constructor(parts: Parts, site: Site, cache: ResponseCache) {
    this.site = site
    this.#parts = parts
    this.#cache = cache
    this.#work = new SiteWork(parts, site)
    this.#shared = new SharedAnswers(parts.pages, site, this.#work)
    const maker = new SiteMaker(parts.origins, site, this.#work, this.#handovers)
    this.#unregister = parts.pages.register(variantOf(site), (request) => maker.make(request))
  }

  stop(): void {
    this.#unregister()
  }

  handlerFor(domain: string): Handler {
    const { digest, ignoreCookies } = this.site
    const name = nameOf(this.site)
    const version = digest.slice(0, 8)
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
      if (url?.startsWith(OWN_PATH)) return this.#sendOutsideImage(request, response, addresses, key)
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
    const { target, blockId } = takeBlockId(request.url ?? '')
    if (!target.startsWith('/')) throw new W2mError('bad-request', 'the address must be a path')
    const url = parsePageUrl(addresses.origin + target)
    const exchange = {
      site,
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
    return askOrigin(this.#parts.origins, this.site, url, options)
  }

  /** A picture that a page takes from another host. If it cannot be scaled, the browser fetches it there. */
  async #sendOutsideImage(
    request: IncomingMessage,
    response: ServerResponse,
    addresses: Addresses,
    key: string,
  ): Promise<void> {
    const { pathname, searchParams } = new URL(request.url ?? '', addresses.origin)
    const address = searchParams.get('url') ?? ''
    if (
      pathname !== IMAGE_PATH ||
      searchParams.get('key') !== imageKey(this.site, address) ||
      addresses.toMobile(address)
    ) {
      throw new W2mError('not-found', 'no page of this site leads to this address')
    }
    const url = parsePageUrl(address)
    if (this.#cache.send(request, response, key)) return
    try {
      await this.#cache.answer(request, response, key, (signal) =>
        this.#shared.answer({ url, addresses, signal }),
      )
    } catch (error) {
      if (!(error instanceof W2mError)) throw error
      response.writeHead(302, { Location: url, 'Cache-Control': 'no-store' }).end()
    }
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
