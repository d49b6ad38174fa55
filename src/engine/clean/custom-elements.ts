import { type Element, type Node, tagSet } from '../parse/tree.ts'

const INLINE_PARENTS = tagSet('p h1 h2 h3 h4 h5 h6 a b i em strong label button')
const BLOCK_NAME = /(?:^|-)(?:p|para|paragraph|heading|headline|section|block|item|row)$/
/** Shorter ones are dates, prices and badges. */
const MIN_PARAGRAPH_CHARS = 40

const isWords = (node: Node | undefined): boolean => typeof node === 'string' && node.trim() !== ''

/**
 * Whether a child is a custom element that stands as a paragraph. Its style is in a sheet or a script that we
 * do not read, so it is judged by its place. `blockTags` remembers the names that have been found to be so.
 */
export function isCustomBlock(parent: Element, index: number, blockTags: Set<string>): boolean {
  const { children } = parent
  const { tag, chars } = children[index] as Element
  if (chars === 0 || INLINE_PARENTS.has(parent.tag)) return false
  if (isWords(children[index - 1]) || isWords(children[index + 1])) return false
  if (chars >= MIN_PARAGRAPH_CHARS || BLOCK_NAME.test(tag)) blockTags.add(tag)
  return blockTags.has(tag)
}
