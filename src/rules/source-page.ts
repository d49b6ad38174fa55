import { attributeOf, elementsBelow, type Node, parseDocument } from './tree.ts'

/** A repaired tree, and the text that its nodes' offsets refer to. */
export interface Excerpt {
  source: string
  root: Node
}

/** A decoded page, ready for rules. */
export interface SourcePage extends Excerpt {
  /** What its relative addresses are resolved against. */
  base: string
  charset: string
}

/** Repairs a decoded page. This is CPU work for a worker. */
export function readSourcePage(source: string, options: { url: string; charset?: string }): SourcePage {
  const { url, charset = 'utf-8' } = options
  const root = parseDocument(source)
  const href = elementsBelow(root)
    .map((element) => (element.tagName === 'base' ? attributeOf(element, 'href') : undefined))
    .find((value) => value !== undefined)
  const base = href !== undefined && URL.canParse(href, url) ? new URL(href, url).href : url
  return { source, root, base: /^https?:/.test(base) ? base : url, charset }
}
