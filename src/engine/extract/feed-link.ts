import { FEED_TYPES, mediaTypeOf } from '../../model/media-type.ts'
import { type PageUrl, parsePageUrl } from '../../model/page-url.ts'
import type { ParsedPage } from '../parse/parse.ts'

/** A screen's foot links to it, and has little room. */
const MAX_FEED_URL_CHARS = 300

/** The first feed that a page names. By custom that is its main one. */
export function findFeed({ elements, urls }: ParsedPage): PageUrl | undefined {
  for (const link of elements.link) {
    if (!/(?:^|\s)(?:alternate|feed)(?:\s|$)/i.test(link.attribute('rel') ?? '')) continue
    const type = mediaTypeOf(link.attribute('type'))
    // Most RDF and JSON that pages name is data about them.
    const isFeed = [FEED_TYPES.rss, FEED_TYPES.atom, FEED_TYPES.json].some((known) => known === type)
    const isNamedFeed = /rdf|json/.test(type) && /rss|feed/i.test(link.attribute('title') ?? '')
    const url = isFeed || isNamedFeed ? urls.resolve(link.attribute('href') || undefined, 'src') : undefined
    if (url !== undefined && url.length <= MAX_FEED_URL_CHARS) return parsePageUrl(url)
  }
  return undefined
}
