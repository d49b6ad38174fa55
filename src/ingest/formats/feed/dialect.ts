import type { FEED_TYPES } from '../../../model/media-type.ts'

export type Dialect = keyof typeof FEED_TYPES

/** What may stand before an XML document's root, one at a time. A doctype's declarations count singly. */
const PROLOGUE = /\s+|<\?[^>]*>|<!--.*?-->|<![A-Z](?:"[^"]*"|'[^']*'|[^"'>[])*[>[]|\]\s*>|%[\w.-]+;/isy
const JSON_FEED = /jsonfeed\.org\\?\/version/

/** Where an XML document's root element begins. */
export function rootIndexOf(text: string): number {
  let index = 0
  for (PROLOGUE.lastIndex = 0; PROLOGUE.test(text); ) index = PROLOGUE.lastIndex
  return index
}

/** Which kind of feed a text says it is. RDF describes many things, so there the namespace must fit too. */
export function dialectOf(text: string): Dialect | undefined {
  const root = text.slice(rootIndexOf(text))
  if (root.startsWith('{')) return JSON_FEED.test(root) ? 'json' : undefined
  const name = /^<(?:\w+:)?(rss|feed|rdf)[\s>]/i.exec(root)?.[1]?.toLowerCase()
  if (name === 'rdf') return /purl\.org\/rss\/1\.0|netscape\.com\/rdf/.test(root) ? 'rdf' : undefined
  return name === 'feed' ? 'atom' : name === 'rss' ? 'rss' : undefined
}

/** Judges by the first bytes, read as Latin-1. They may end before the root element, or before JSON's `version`. */
export function mayBeFeed(start: string): boolean {
  const text = start.replaceAll('\0', '').replace(/^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)+/, '')
  const root = text.slice(rootIndexOf(text))
  if (root.startsWith('{'))
    return JSON_FEED.test(root) || /"(?:feed_url|home_page_url|content_html|content_text)"\s*:/.test(root)
  return (
    /^<(?:\w+:)?(?:rss|feed|rdf)[\s>]/i.test(root) ||
    (/^\s*<\?xml/.test(text) && /^(?:<[!?]|<?[\w:]*$)/.test(root))
  )
}
