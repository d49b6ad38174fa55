import { ALLOWED_ELEMENTS, readAttributes, unescapeCanonical, VOID_ELEMENTS } from './allow-list.ts'

export interface BlockElement {
  tag: string
  attributes: Record<string, string>
  children: BlockNode[]
}

/** Text is a plain string, unescaped. */
export type BlockNode = BlockElement | string

/** Browsers flatten what lies deeper, and so whoever walks the tree has a bounded stack. */
const MAX_DEPTH = 512

/**
 * Reads a block into a tree that holds only what the allow-list has, whatever the input. Canonical HTML
 * loses nothing. In any other, a tag that is not allowed is left out, and what is not a tag stays text.
 */
export function parseBlock(html: string): BlockNode[] {
  const root: BlockElement = { tag: '', attributes: {}, children: [] }
  const open = [root]
  for (const [token, slash, tag, rest = ''] of html.matchAll(
    /<(\/?)([a-z][a-z\d]*)([ /][^<>]*)?>|<?[^<]*/g,
  )) {
    const parent = open[open.length - 1] as BlockElement
    if (tag === undefined) {
      if (token !== '') parent.children.push(unescapeCanonical(token))
    } else if (slash) {
      if (parent.tag === tag) open.pop()
    } else if (ALLOWED_ELEMENTS.has(tag) && open.length <= MAX_DEPTH) {
      const element = { tag, attributes: Object.fromEntries(readAttributes(tag, rest)), children: [] }
      parent.children.push(element)
      if (!VOID_ELEMENTS.has(tag)) open.push(element)
    }
  }
  return root.children
}

export function textIn(node: BlockNode): string {
  return typeof node === 'string' ? node : node.tag === 'br' ? '\n' : node.children.map(textIn).join('')
}
