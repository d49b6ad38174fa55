import type { IncomingMessage, ServerResponse } from 'node:http'
import { W2mError } from '../model/errors.ts'
import { mediaTypeOf } from '../model/media-type.ts'
import { parsePageUrl } from '../model/page-url.ts'
import { sendAnswer } from '../serve/answer.ts'
import { signalOf } from '../serve/handler.ts'
import type { ResponseCache } from '../serve/response-cache.ts'
import { type Addresses, IMAGE_PATH, imageKey } from './addresses.ts'
import type { SharedAnswers } from './shared-answer.ts'
import type { Site } from './site.ts'
import type { SiteOrigin } from './site-origin.ts'
import type { SiteWork } from './site-work.ts'

interface PictureParts {
  site: Site
  origin: SiteOrigin
  work: SiteWork
  shared: SharedAnswers
  cache: ResponseCache
}

/** Answers `/.w2m/image`. If the picture cannot be scaled, the browser is sent to fetch it where it lies. */
export async function sendOutsidePicture(
  { site, origin, work, shared, cache }: PictureParts,
  request: IncomingMessage,
  response: ServerResponse,
  { addresses, key }: { addresses: Addresses; key: string },
): Promise<void> {
  const { pathname, searchParams } = new URL(request.url ?? '', addresses.origin)
  const address = searchParams.get('url') ?? ''
  const isNamed =
    searchParams.get('key') === imageKey(site, address) && addresses.toMobile(address) === undefined
  if (pathname !== IMAGE_PATH || !isNamed) {
    throw new W2mError('not-found', 'no page of this site leads to this address')
  }
  const url = parsePageUrl(address)
  try {
    if (!searchParams.has('personal')) {
      if (cache.send(request, response, key)) return
      return await cache.answer(request, response, key, (signal) => shared.answer({ url, addresses, signal }))
    }
    const signal = signalOf(response)
    const answer = await origin.askForPicture(url, signal)
    const { bytes } = await origin.read(answer)
    const image = await work.scale(bytes, { signal })
    const contentType = image?.mediaType ?? mediaTypeOf(answer.headers['content-type'])
    await sendAnswer(request, response, { contentType, body: image?.body ?? bytes })
  } catch (error) {
    if (!(error instanceof W2mError)) throw error
    response.writeHead(302, { Location: url, 'Cache-Control': 'no-store' }).end()
  }
}
