import { ENGINE_VERSION } from '../../../engine/version.ts'
import { mediaTypeOf } from '../../../model/media-type.ts'
import type { PageUrl } from '../../../model/page-url.ts'
import { digestOf } from '../../../model/snapshot/digest.ts'
import { SingleFlight } from '../../../model/waiting.ts'
import type { Opened } from '../../../origin/request.ts'
import type { Adapted } from '../cache/site-cache.ts'
import { type Content, MAX_BODY_BYTES, type StoredAnswer } from '../cache/stored-answer.ts'
import type { Site } from '../site-file/site.ts'
import { kindOf, withBody } from './origin-answer.ts'
import type { SiteOrigin } from './site-origin.ts'
import type { SiteWork } from './site-work.ts'

/** What turns an origin's answers into a site's. */
export interface Adapters {
  site: Site
  origin: SiteOrigin
  work: SiteWork
}

interface Adapting extends Adapters {
  url: PageUrl
  isFullSize: boolean
}

/** By the digest of the source. Each visitor in a crowd may fetch a page, but it is adapted once. */
const adaptations = new SingleFlight<Content | undefined>()

/**
 * Makes what is stored of a page or a picture, unless one of `held` was made from the same bytes. Gives the
 * answer back if it must not be stored after all, and nothing for a file, which is stored as it is.
 */
export function adaptAnswer(
  adapting: Adapting,
  answer: Opened,
  held: StoredAnswer[],
): Promise<Adapted | Opened> | undefined {
  const kind = kindOf(answer)
  return kind === 'other' || (kind === 'image' && adapting.isFullSize)
    ? undefined
    : adapt(adapting, answer, held)
}

async function adapt(adapting: Adapting, answer: Opened, held: StoredAnswer[]): Promise<Adapted | Opened> {
  const { site, origin, url } = adapting
  const { bytes, sourceBytes } = await origin.read(answer)
  const facts = [ENGINE_VERSION, site.digest, url, answer.status, answer.headers['content-type']]
  const source = digestOf(JSON.stringify([...facts, digestOf(bytes)]))
  const content =
    held.find((other) => other.source === source)?.content ??
    (await adaptations.join(source, () => contentOf(adapting, answer, bytes)))
  return content ? { content, source, sourceBytes } : withBody(answer, bytes)
}

async function contentOf(
  { site, work, url }: Adapting,
  answer: Opened,
  bytes: Buffer,
): Promise<Content | undefined> {
  const contentType = answer.headers['content-type']
  if (kindOf(answer) === 'image') {
    const { body, mediaType } = (await work.scale(bytes, {})) ?? {
      body: bytes,
      mediaType: mediaTypeOf(contentType),
    }
    return body.length > MAX_BODY_BYTES
      ? undefined
      : { kind: 'picture', body: new Uint8Array(body), mediaType }
  }
  const job = { site, url, bytes, contentType, usesRules: answer.status < 300 }
  const { snapshot, isBotCheck } = await work.snapshot(job)
  // It was meant for one visitor, and must not replace a good copy.
  return isBotCheck ? undefined : { kind: 'page', snapshot }
}
