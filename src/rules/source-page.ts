import { type ParsedPage, parsePage } from '../engine/parse/parse.ts'
import { MAX_DEPTH } from '../engine/parse/repair.ts'
import type { Element } from '../engine/parse/tree.ts'
import { W2mError } from '../model/errors.ts'

/** A repaired tree, and the text that its elements' locations refer to. */
export interface Excerpt {
  source: string
  root: Element
}

export type SourcePage = ParsedPage & Excerpt

/** The engine's own tree, for rules to read. The page must have been parsed with `keepsSource`. */
export function sourcePageOf(page: ParsedPage): SourcePage {
  const { source, url, charset } = page
  if (source === undefined) throw new TypeError('rules need a page that was parsed with keepsSource')
  // The engine makes up a tree for plain text, which has no locations.
  const isPlain = page.root.location === undefined
  const marked = isPlain
    ? parsePage(source, { url, charset, contentType: 'text/html', keepsSource: true })
    : page
  // The repair flattens what lies deeper, and rules would then cut in the wrong places.
  if (reaches(marked.root, MAX_DEPTH)) {
    throw new W2mError('too-large', `rules cannot read a page nested more than ${MAX_DEPTH} levels deep`)
  }
  return { ...marked, source }
}

function reaches({ children }: Element, depth: number): boolean {
  return children.some((child) => typeof child !== 'string' && (depth === 0 || reaches(child, depth - 1)))
}
