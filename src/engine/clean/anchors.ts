import { percentDecoded } from '../../model/page-url.ts'
import type { ParsedPage } from '../parse/parse.ts'
import { type Element, type Node, tagSet } from '../parse/tree.ts'
import { isHeading } from './flow.ts'

const MAX_ID_CHARS = 100
/** Other pages link to these: sections, terms, and a post or comment by its number. */
const LINKED_TAGS = tagSet('section article dt figure table pre')
/** When empty, these are there only to be linked to. */
const MARKER_TAGS = tagSet('span a')
const NAMED_TAGS = tagSet('p li dd dl tr blockquote aside')
/** Menus and editors number every element, and nothing links to those. */
const GENERATED_ID = /menu|nav|item|^[^a-z]|\d{4}|\d[a-z]+\d/i
const TITLE_CLASS = /^(?:\w+-)?title$/
const MAX_LEVELS_TO_HEADING = 5
const POST_ID = /^(?:comment|post|msg|answer|note|fn|p|c)[-_:]?\d+$/i

/** The fragments that the page's own links name. */
export function targetsOf({ elements, targets: known }: ParsedPage): Set<string> {
  if (known !== undefined) return known
  const targets = new Set<string>()
  for (const link of elements.a) {
    const href = link.attribute('href') ?? ''
    const hash = href.indexOf('#')
    if (hash >= 0) targets.add(percentDecoded(href.slice(hash + 1)))
  }
  return targets
}

/** An element's `id`, if some link may lead to it. Most are only for styles. */
export function anchorOf(element: Element, targets: Set<string>): string | undefined {
  const { tag, parent } = element
  const name = tag === 'a' ? element.attribute('name') : undefined
  const id = name || element.attribute('id')
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they would not survive being parsed again
  if (!id || id.length > MAX_ID_CHARS || /[\0-\x1f"&<>]/.test(id)) return undefined
  const isBareAnchor = tag === 'a' && (name !== undefined || element.attribute('href') === undefined)
  const isMarker = MARKER_TAGS.has(tag) && element.children.length === 0
  const isLikely =
    isBareAnchor ||
    isMarker ||
    isHeading(element) ||
    (parent !== undefined && isHeading(parent)) ||
    LINKED_TAGS.has(tag)
  return isLikely || targets.has(id) || POST_ID.test(id) || isPartOfText(element, id) ? id : undefined
}

/** A paragraph or an entry that a writer has named, or a wrapper that begins with a heading. */
function isPartOfText(element: Element, id: string): boolean {
  if (NAMED_TAGS.has(element.tag) || element.parent?.tag === 'dt') return !GENERATED_ID.test(id)
  let first: Element | undefined = element
  for (let depth = 0; first !== undefined && depth < MAX_LEVELS_TO_HEADING; depth++) {
    first = first.children.find(holdsText) as Element | undefined
    if (typeof first === 'string') return false
    if (depth === 0 && first?.tag === 'p') return !GENERATED_ID.test(id)
    if (first !== undefined && (isHeading(first) || TITLE_CLASS.test(first.attribute('class') ?? '')))
      return true
  }
  return false
}

const holdsText = (node: Node): boolean => (typeof node === 'string' ? node.trim() !== '' : node.chars > 0)
