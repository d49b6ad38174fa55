import { type BlockNode, parseBlock } from '../../model/block/block-tree.ts'
import { type Contents, type Entry, readingOrder } from '../../model/snapshot/contents.ts'
import type { Role } from '../../model/snapshot/outline.ts'
import { type Word, wordsIn } from './words.ts'

/** A paragraph, heading, cell or the like. */
export interface Passage {
  text: string
  tag: string
  /** The anchors that lie in it, or just before it. */
  ids: string[]
  /** The start and end of each link in `text`. */
  links: [number, number][]
}

/** What a word of each part of a page counts for. Menus, footers and forms are not searched. */
export const ROLE_WEIGHTS: Partial<Record<Role, number>> = { main: 1, list: 1, comments: 0.5, aside: 0.3 }

const INLINE = new Set(
  'a b strong i em u s del ins mark small sub sup kbd samp var q cite abbr time span bdi bdo ruby code label'.split(
    ' ',
  ),
)
/** A reading in ruby would cut the word that it stands over in two. */
const UNREAD = new Set(['rt', 'rp', 'select', 'textarea', 'button'])
/** How surely an element names what the text after it is about. */
const NAMING: Record<string, number> = { h1: 1, h2: 0.8, h3: 0.7, h4: 0.6, h5: 0.6, h6: 0.6, dt: 0.7 }

const utf8 = new TextDecoder()

export function searchedBlocks(contents: Contents): Entry[] {
  return contents.head.kind === 'page'
    ? readingOrder(contents).filter(({ role }) => role in ROLE_WEIGHTS)
    : []
}

export function passagesIn(block: Uint8Array, role: Role): Passage[] {
  const passages: Passage[] = []
  let open: Passage = { text: '', tag: '', ids: [], links: [] }
  const begin = (tag: string): void => {
    const isEmpty = open.text === ''
    if (!isEmpty) passages.push(open)
    open = { text: '', tag, ids: isEmpty ? open.ids : [], links: [] }
  }
  const write = (text: string): void => {
    const tidy = text.replace(/[\u00ad\u200b\u2060¶]/g, '').replace(/\s+/g, ' ')
    open.text += open.text === '' ? tidy.trimStart() : tidy
  }
  const visit = (node: BlockNode): void => {
    if (typeof node === 'string') return void write(node)
    const { tag, attributes, children } = node
    // Beside the text, links are a menu by another name.
    if (UNREAD.has(tag) || (tag === 'a' && role === 'aside')) return
    if (tag === 'br' || tag === 'img') return void write(` ${attributes.alt ?? ''} `)
    // A footnote's number is no part of the word before it.
    if (tag === 'sup' && children.some((child) => typeof child !== 'string' && child.tag === 'a')) write(' ')
    const outer = open.tag
    const isInline = INLINE.has(tag) || tag.startsWith('m')
    if (!isInline) begin(outer in NAMING ? outer : tag)
    if (attributes.id) open.ids.push(attributes.id)
    const [passage, start] = [open, open.text.length]
    children.forEach(visit)
    if (tag === 'a' && attributes.href) passage.links.push([start, passage.text.length])
    if (!isInline) begin(outer)
    else if (tag.startsWith('m') && tag !== 'mark') write(' ')
  }
  parseBlock(utf8.decode(block)).forEach(visit)
  begin('')
  return passages
}

/** The words that a heading or a defined term names, each with how surely, from 0 to 1. */
export function namesIn({ text, tag, ids }: Passage): Map<string, number> {
  const weight = NAMING[tag]
  if (weight === undefined) return new Map()
  // A function's parameters are not what it is called.
  const named = tag === 'dt' ? text.replace(/(?<=\S)\(.*/, '') : text
  const names = namesOf(wordsIn(named), weight)
  // Manuals give a definition its full name as its anchor, and may show only the end: `deque.append` as `append`.
  for (const id of ids) {
    const words = wordsIn(id)
    const shown = id.slice(id.lastIndexOf('.') + 1)
    if (words[0]?.end !== id.length || id.includes('-') || !named.toLowerCase().includes(shown.toLowerCase()))
      continue
    for (const { text, kind, share } of words)
      if (kind === 'piece' || share === 1) names.set(text, Math.max(names.get(text) ?? 0, share ** 0.5))
  }
  return names
}

/** The fewer words a heading has, the more it is about each. */
export function namesOf(words: Word[], weight: number): Map<string, number> {
  const names = new Map<string, number>()
  const length = Math.max(1, lengthOf(words))
  for (const { text, share } of words)
    names.set(text, Math.max(names.get(text) ?? 0, weight * Math.sqrt(share / length)))
  return names
}

/** In words. Two characters of Chinese say about as much as one. */
export function lengthOf(words: Word[]): number {
  let length = 0
  for (const { kind, share } of words) length += kind === 'character' ? 0.5 : kind === 'word' ? share : 0
  return length
}
