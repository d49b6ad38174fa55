import { acceptsWebp } from '../../http/encoding.ts'
import { imageTypeOf } from '../../http/image-type.ts'
import type { CacheableAnswer } from '../../http/response-cache.ts'
import { scaleImageTask } from '../../ingest/pipeline.ts'
import { W2mError } from '../../model/errors.ts'
import type { Page, PageOptions } from '../../model/page.ts'
import type { PageUrl } from '../../model/page-url.ts'
import { fateOfLastCopy } from '../../model/sharing.ts'
import {
  IMAGE_WIDTHS,
  type ImageFormat,
  type ImageVariant,
  imageVariant,
  variantName,
} from '../../model/variant.ts'
import { within } from '../../model/waiting.ts'
import { WAIT_BESIDE_COPY_MS } from '../../retrieval/home.ts'
import type { Retrieval } from '../../retrieval/retrieval.ts'
import type { Snapshots } from '../../retrieval/snapshots.ts'
import type { Workers } from '../../workers/workers.ts'
import type { ShownPage } from './collections/kept-page.ts'
import { type KeptPages, subjectOf } from './collections/kept-pages.ts'
import { scaleKept } from './collections/kept-picture.ts'
import { type Exchange, freshnessOf, revalidationOf, savesData, urlOf } from './exchange.ts'
import { IMAGE_CHOICES, pageOptionsOf, provenanceOf } from './links.ts'

interface PictureRequest extends Omit<PageOptions, 'variant'> {
  url: PageUrl
  width: number
  format: ImageFormat
}

interface Picture {
  page: ShownPage
  body: Uint8Array
  contentType: string
}

/** `/image` */
export class Images {
  constructor(
    private readonly retrieval: Retrieval,
    private readonly snapshots: Snapshots,
    private readonly kept: KeptPages,
    private readonly workers: Workers,
  ) {}

  async answer(exchange: Exchange, signal: AbortSignal): Promise<CacheableAnswer> {
    const { request, parameters } = exchange
    const asked = parameters.get('width')
    if (asked !== null && !/^[1-9]\d*$/.test(asked)) {
      throw new W2mError('bad-request', 'the width must be a whole number of pixels, above 0')
    }
    const width = asked === null ? IMAGE_CHOICES[savesData(request) ? 'small' : 'normal'] : Number(asked)
    const format = acceptsWebp(request.headers.accept) ? 'webp' : 'jpeg'
    const live = async (): Promise<Picture> => {
      const url = await urlOf(this.snapshots, exchange, signal)
      return this.#get({ ...pageOptionsOf(provenanceOf(parameters)), url, width, format, signal })
    }
    const { page, body, contentType } = await this.kept.answer(
      subjectOf(parameters),
      ['picture', 'file'],
      signal,
      {
        live,
        kept: async (page) => ({
          page,
          ...(await scaleKept(this.workers, page, imageVariant(width, format), signal)),
        }),
      },
    )
    return {
      ...freshnessOf(page),
      ...(page.kept ? { isCurrent: this.kept.currencyOf(page.kept) } : revalidationOf(this.retrieval, page)),
      // Browsers need not revalidate: a round trip for each of a page's pictures is worse than an outdated one.
      mustAsk: false,
      contentType,
      body,
      vary: asked === null ? 'Accept, Save-Data' : 'Accept',
      subject: page.record.url,
      sourceBytes: page.record.sourceBytes,
    }
  }

  /** The picture as it was asked for. If its origin fails or is slow, one made from a copy of another width or format. */
  async #get(request: PictureRequest): Promise<Picture> {
    const variant = imageVariant(request.width, request.format)
    const wanted = this.retrieval
      .page(request.url, { ...request, variant })
      .then((page) => this.#pictureOf(page, request))
    try {
      const picture = await within(WAIT_BESIDE_COPY_MS, wanted)
      if (picture) return picture
    } catch (error) {
      if (!(error instanceof W2mError) || fateOfLastCopy(error) !== 'show') throw error
    }
    return (await this.#fromOtherVariant(request)) ?? wanted
  }

  async #fromOtherVariant(request: PictureRequest): Promise<Picture | undefined> {
    for (const from of ['here', 'peers'] as const) {
      const copies = otherVariants(request).map((variant) =>
        this.retrieval.heldCopy(request.url, from, { ...request, variant }).catch(() => undefined),
      )
      for (const copy of copies) {
        const page = await copy
        // A copy whose block is lost or damaged is passed over.
        const picture = page && (await this.#rescale(page, request).catch(() => undefined))
        if (picture) return picture
      }
    }
    return undefined
  }

  /** The result is marked as stale, so that no cache keeps it in place of the true one. */
  async #rescale(page: Page, request: PictureRequest): Promise<Picture> {
    const { format, signal } = request
    const width = Math.max(request.width, IMAGE_WIDTHS[0])
    const held = await this.#pictureOf({ ...page, stale: true }, request)
    const isReadable = format === 'webp' || held.contentType !== 'image/webp'
    const job = { bytes: held.body, width, format, onlyIfWider: isReadable }
    const scaled = await this.workers.run(scaleImageTask, job, { signal, isPicture: true })
    return scaled ? { ...held, body: scaled.body, contentType: scaled.mediaType } : held
  }

  /** The type comes from the bytes, never from what a peer says of them. */
  async #pictureOf(page: Page, { signal }: PictureRequest): Promise<Picture> {
    const [leaf] = page.contents.leaves
    const [body] = leaf === undefined ? [] : await this.snapshots.blocks(page, [leaf.id], signal)
    const contentType = body && imageTypeOf(body)
    if (body === undefined || contentType === undefined) {
      throw new W2mError('bad-image', 'what the network holds for this image is not JPEG, PNG or WebP')
    }
    return { page, body, contentType }
  }
}

/** The best first: the narrowest that is wide enough, and then the widest of the rest. */
function otherVariants({ width, format }: PictureRequest): ImageVariant[] {
  const widths = [
    ...IMAGE_WIDTHS.filter((fixed) => fixed >= width),
    ...IMAGE_WIDTHS.filter((fixed) => fixed < width).reverse(),
  ]
  const formats = [format, format === 'webp' ? 'jpeg' : 'webp'] as const
  return widths
    .flatMap((fixed) => formats.map((each) => imageVariant(fixed, each)))
    .filter((variant) => variantName(variant) !== variantName(imageVariant(width, format)))
}
