import { UrlResolver } from '../engine/parse/urls.ts'
import { attributeOf, elementsBelow, type Node, parseDocument } from './tree.ts'

/** A repaired tree, and the text that its nodes' offsets refer to. */
export interface Excerpt {
  source: string
  root: Node
}

/** A decoded page, ready for rules. */
export interface SourcePage extends Excerpt {
  url: string
  /** Resolves against the page's `base`, with queries in its charset. */
  urls: UrlResolver
  charset: string
}

/** Repairs a decoded page. This is CPU work for a worker. */
export function readSourcePage(source: string, options: { url: string; charset?: string }): SourcePage {
  const { url, charset = 'utf-8' } = options
  const root = parseDocument(source)
  const href = elementsBelow(root)
    .map((element) => (element.tagName === 'base' ? attributeOf(element, 'href') : undefined))
    .find((value) => value !== undefined)
  const urls = new UrlResolver(new UrlResolver(url).resolve(href, 'src') ?? url, charset)
  return { source, root, url, urls, charset }
}
