import type { ParsedPage } from '../parse/parse.ts'
import { type Element, tagSet } from '../parse/tree.ts'
import { isHeading } from './flow.ts'

const MAX_ID_CHARS = 100
/** Other pages link to these: sections, terms, and a post or comment by its number. */
const LINKED_TAGS = tagSet('section article dt figure table')
const POST_ID = /^(?:comment|post|msg|answer|note|fn|p|c)[-_:]?\d+$/i

/** The fragments that the page's own links name. */
export function targetsOf({ elements }: ParsedPage): Set<string> {
  const targets = new Set<string>()
  for (const link of elements.a) {
    const href = link.attribute('href') ?? ''
    const hash = href.indexOf('#')
    if (hash >= 0) targets.add(decodeFragment(href.slice(hash + 1)))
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
  const isLikely =
    isBareAnchor || isHeading(element) || (parent !== undefined && isHeading(parent)) || LINKED_TAGS.has(tag)
  return isLikely || targets.has(id) || POST_ID.test(id) ? id : undefined
}

function decodeFragment(fragment: string): string {
  try {
    return fragment.includes('%') ? decodeURIComponent(fragment) : fragment
  } catch {
    return fragment
  }
}
