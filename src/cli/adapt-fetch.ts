import { segmentPage } from '../engine/adapt.ts'
import { isAdaptable, isWorthFollowing } from '../engine/version.ts'
import { W2mError } from '../model/errors.ts'
import type { PageUrl } from '../model/page-url.ts'
import { errorForStatus, type OriginSettings, Origins } from '../origin/origins.ts'
import { Meter } from '../usage/meter.ts'

export interface FetchedPage {
  url: PageUrl
  bytes: Uint8Array
  contentType: string | undefined
}

/** Fetches a page as a node does: with the address guard, the host lists and the limits. */
export async function fetchPage(start: PageUrl, settings: OriginSettings): Promise<FetchedPage> {
  const origins = new Origins({ meter: new Meter({ clock: Date }, {}), clock: Date }, settings)
  try {
    for (const visited = [start]; ; ) {
      const fetched = await origins.get(visited.at(-1) as PageUrl, { readsBody: isAdaptable })
      const { url, body, contentType, status } = fetched
      const page = body && segmentPage(body, { url, contentType })
      if (status >= 300) {
        if (page?.notice !== 'bot-check') throw errorForStatus(fetched)
        throw new W2mError('bot-check', `${url} checks for robots: save it in a browser, and adapt the file`)
      }
      if (body === undefined)
        throw new W2mError('bad-file', `${url} is ${contentType}, not HTML or plain text`)
      if (page?.follow === undefined || !isWorthFollowing(page.follow, visited))
        return { url, bytes: body, contentType }
      visited.push(page.follow)
    }
  } finally {
    await origins.stop()
  }
}
