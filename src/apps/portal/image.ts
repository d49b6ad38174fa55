import { acceptsWebp } from '../../http/encoding.ts'
import type { CacheableAnswer } from '../../http/response-cache.ts'
import { W2mError } from '../../model/errors.ts'
import type { Parts } from '../../retrieval/parts.ts'
import { currencyOf, type Exchange, freshnessOf, savesData, urlOf } from './exchange.ts'
import { IMAGE_CHOICES, pageOptionsOf, provenanceOf } from './links.ts'
import { getPicture } from './picture.ts'

/** `/image` */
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
  const { page, body, contentType } = await getPicture(parts, {
    ...pageOptionsOf(provenanceOf(parameters)),
    url: await urlOf(parts, exchange, signal),
    width,
    format: acceptsWebp(request.headers.accept) ? 'webp' : 'jpeg',
    signal,
  })
  return {
    ...freshnessOf(page),
    ...currencyOf(parts, page),
    // A page has many pictures, and a round trip for each costs more than an old one does.
    mustAsk: false,
    contentType,
    body,
    vary: asked === null ? 'Accept, Save-Data' : 'Accept',
    subject: page.record.url,
    sourceBytes: page.record.sourceBytes,
  }
}
