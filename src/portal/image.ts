import { W2mError } from '../model/errors.ts'
import { imageVariant } from '../pages/page.ts'
import type { Parts } from '../pages/parts.ts'
import { acceptsWebp } from '../serve/encoding.ts'
import { imageTypeOf } from '../serve/image-type.ts'
import type { CacheableAnswer } from '../serve/response-cache.ts'
import { type Exchange, freshnessOf, savesData, urlOf } from './exchange.ts'
import { IMAGE_CHOICES, pageOptionsOf, provenanceOf } from './links.ts'

/** `/image`. The type comes from the bytes, never from what a peer says of them. */
export async function answerImage(
  parts: Parts,
  exchange: Exchange,
  signal: AbortSignal,
): Promise<CacheableAnswer> {
  const { request, parameters } = exchange
  const asked = parameters.get('width')
  if (asked !== null && !/^[1-9]\d*$/.test(asked)) {
    throw new W2mError('bad-request', 'the width must be a whole number of pixels, above 0')
  }
  const width = asked === null ? IMAGE_CHOICES[savesData(request) ? 'small' : 'normal'] : Number(asked)
  const variant = imageVariant(width, acceptsWebp(request.headers.accept) ? 'webp' : 'jpeg')
  const page = await parts.pages.page(await urlOf(parts, exchange, signal), {
    ...pageOptionsOf(provenanceOf(parameters)),
    variant,
    signal,
  })
  const [leaf] = page.contents.leaves
  const [body] = leaf === undefined ? [] : await parts.pages.blocks(page, [leaf.id], { signal })
  const contentType = body && imageTypeOf(body)
  if (body === undefined || contentType === undefined) {
    throw new W2mError('bad-image', 'what the network holds for this image is not JPEG, PNG or WebP')
  }
  return {
    ...freshnessOf(page),
    contentType,
    body,
    vary: asked === null ? 'Accept, Save-Data' : 'Accept',
    subject: page.record.url,
    sourceBytes: page.record.sourceBytes,
  }
}
