import { ENGINE_VERSION } from '../../engine/version.ts'
import { FEED_TYPES, mediaTypeOf } from '../../model/media-type.ts'
import { isAttachment } from '../../origin/download-name.ts'
import { dialectOf, mayBeFeed } from './feed/dialect.ts'
import { file } from './file.ts'
import type { Format } from './format.ts'
import { page } from './page.ts'

const ENGINE = `feed-1.${ENGINE_VERSION}`

/** RSS, RDF, Atom and JSON Feed, as a list of entries. They come under any media type, so their bytes decide. */
export const feed: Format = {
  variant: 'page',
  engine: ENGINE,
  accepts: (mediaType) =>
    [FEED_TYPES.rss, FEED_TYPES.atom, FEED_TYPES.json].some((type) => type === mediaType),
  signature: { test: mayBeFeed },
  async extract(resource, parsed) {
    const { bytes, url, contentType = '', disposition } = resource
    if (bytes === undefined) return file.extract(resource)
    const { decodeFeed, parseFeed } = await import('./feed/parse.ts')
    const text = decodeFeed(bytes, contentType)
    const dialect = dialectOf(text)
    const found = dialect && parseFeed(text, dialect)
    const { head } = await file.extract(resource)
    if (!found) {
      const mediaType = mediaTypeOf(contentType)
      const isSaved = isAttachment({ 'content-disposition': disposition })
      if (!dialect && page.accepts(mediaType, isSaved)) return page.extract(resource, parsed)
      const isBroken = dialect !== undefined || feed.accepts(mediaType, isSaved)
      return { head: isBroken ? { ...head, engine: ENGINE, problem: 'broken-feed' } : head, regions: [] }
    }

    const [{ writeFeed }, { languageOfHtml }] = await Promise.all([
      import('./feed/write.ts'),
      import('./language.ts'),
    ])
    const { title, regions } = writeFeed(found, url)
    return {
      head: {
        ...{ url, engine: ENGINE, kind: 'page', title, ...languageOfHtml(regions, found.language) },
        mediaType: FEED_TYPES[dialect],
        ...(found.isPartial && { problem: 'partial' }),
      },
      regions,
    }
  },
}
