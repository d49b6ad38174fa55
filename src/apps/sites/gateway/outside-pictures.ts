import { W2mError } from '../../../model/errors.ts'
import { parsePageUrl } from '../../../model/page-url.ts'
import type { RequestHeaders } from '../../../origin/request.ts'
import { IMAGE_PATH } from '../addresses.ts'
import type { SiteCache } from '../cache/site-cache.ts'
import { type Adapters, adaptAnswer } from './adapt-answer.ts'
import { type Exchange, isRead } from './exchange.ts'
import { imageKey } from './image-key.ts'
import { sendAlone } from './lone-answer.ts'
import type { SharedAnswers } from './shared-answer.ts'

/** Answers `/.w2m/image`, which scales the pictures that a site's pages take from other hosts. */
export class OutsidePictures {
  constructor(
    private readonly adapters: Adapters,
    private readonly cache: SiteCache,
    private readonly shared: SharedAnswers,
  ) {}

  async send(exchange: Exchange): Promise<void> {
    const { request, response } = exchange
    const { pathname, searchParams } = new URL(exchange.url)
    const address = searchParams.get('url') ?? ''
    if (pathname !== IMAGE_PATH || !isRead(request) || !this.#isNamed(address, searchParams.get('key'))) {
      throw new W2mError('not-found', 'no page of this site leads to this address')
    }
    const url = parsePageUrl(address)
    try {
      await this.#sendScaled({
        ...exchange,
        url,
        blockId: undefined,
        isPersonal: searchParams.has('personal'),
      })
    } catch (error) {
      if (!(error instanceof W2mError) || response.headersSent) throw error
      // Whoever can put a picture on a page could otherwise make a link that leads from the site to anywhere.
      const { accept = '', 'sec-fetch-dest': destination } = request.headers
      if (destination ? destination !== 'image' : accept.startsWith('text/html')) {
        throw new W2mError(
          'bad-image',
          'the picture lies on another host, and could not be fetched from there',
        )
      }
      response.writeHead(302, { Location: url, 'Cache-Control': 'no-store' }).end()
    }
  }

  /** The page may have come from another of the site's nodes. */
  #isNamed(address: string, key: string | null): boolean {
    const { imageSecret, peers } = this.cache
    return [imageSecret, ...peers.imageSecrets.values()].some((secret) => imageKey(secret, address) === key)
  }

  async #sendScaled(exchange: Exchange): Promise<void> {
    const { adapters, cache, shared } = this
    const { site, origin } = adapters
    const { url, isPersonal } = exchange
    const send = (headers: RequestHeaders) => origin.requestPicture(url, headers)
    // The other host learns nothing of the visitor, so its answer is the same for all.
    const result =
      isPersonal || site.cacheSeconds === 0 || origin.denies(url)
        ? { answer: await send({}) }
        : await cache.answer({
            url,
            send,
            headers: {},
            address: '0.0.0.0',
            form: '',
            directives: new Map(),
            isPartial: false,
            adapt: (answer, held) => adaptAnswer({ ...adapters, url, isFullSize: false }, answer, held),
          })
    await ('stored' in result ? shared.send(exchange, result) : sendAlone(adapters, exchange, result.answer))
  }
}
