import { type BlockElement, type BlockNode, textIn } from '../../model/block/block-tree.ts'
import { percentDecoded } from '../../model/page-url.ts'

/** Not an HTML element: it stands where a link to a footnote was. Its child is the note's number. */
export const REFERENCE_TAG = 'footnote'

const MARK = /^[[(]?(?:(?:\p{L}{1,6}\s)?\d{1,4}|[a-z]|[*†‡§]{1,3})[\])]?$/iu
const BACK_MARK = /^(?:[\^↑↩⤴]\ufe0e?\ufe0f?\s?\d*|back|return|jump up.*)$/i
const NOTE_TAGS = new Set(['li', 'p', 'div', 'dd'])
const MAX_NOTE_CHARS = 5000

interface Place {
  element: BlockElement
  parent: Place | undefined
  order: number
}

/**
 * Takes footnotes out of a page, in place. A footnote is an item or paragraph further down, to which a
 * raised or bracketed mark links. Gives their contents in the order of their first marks in `shown`.
 */
export function takeFootnotes(shown: BlockNode[][], hidden: BlockNode[][], pageUrl: string): BlockNode[][] {
  const targets = new Map<string, Place>()
  const links: Array<Place & { anchor: string }> = []
  let order = 0
  const index = (element: BlockElement, parent: Place | undefined): void => {
    const place = { element, parent, order: order++ }
    const { id, href } = element.attributes
    if (id !== undefined && !targets.has(id)) targets.set(id, place)
    if (href?.startsWith(`${pageUrl}#`))
      links.push({ ...place, anchor: percentDecoded(href.slice(pageUrl.length + 1)) })
    for (const child of element.children) if (typeof child !== 'string') index(child, place)
  }
  for (const children of shown) index({ tag: '', attributes: {}, children }, undefined)
  const shownEnd = order
  for (const children of hidden) index({ tag: '', attributes: {}, children }, undefined)

  const numbers = new Map<BlockElement, number>()
  const refused = new Set<BlockElement>()
  for (const link of links) {
    const target = targets.get(link.anchor)
    if (link.order >= shownEnd || target === undefined || target.order < link.order || !isMark(link)) continue
    const note = noteAround(target)
    if (note === undefined || note.order < link.order || refused.has(note.element)) continue
    if (!numbers.has(note.element) && !isNoteLike(note.element)) {
      refused.add(note.element)
      continue
    }
    const number = numbers.get(note.element) ?? numbers.size + 1
    numbers.set(note.element, number)
    Object.assign(link.element, { tag: REFERENCE_TAG, attributes: {}, children: [String(number)] })
  }
  for (const link of links) {
    const text = textIn(link.element).trim()
    const leadsBack =
      (targets.get(link.anchor)?.order ?? 0) < link.order && (MARK.test(text) || BACK_MARK.test(text))
    if (link.element.tag === 'a' && leadsBack && isInside(link, numbers)) link.element.children = []
  }
  return Array.from(numbers.keys(), (note) => withoutOwnMark(note.children.splice(0)))
}

function isMark({ element, parent }: Place): boolean {
  const text = textIn(element).trim()
  const isRaised = (node: BlockNode | undefined): boolean => typeof node === 'object' && node.tag === 'sup'
  return (
    MARK.test(text) && (text.startsWith('[') || isRaised(parent?.element) || element.children.some(isRaised))
  )
}

/** The target itself, or the item or paragraph that it begins. */
function noteAround(target: Place): Place | undefined {
  let place = target
  for (;;) {
    const { parent, element } = place
    const isFirst =
      parent?.element.children.find((child) => typeof child !== 'string' || /\S/.test(child)) === element
    if (NOTE_TAGS.has(element.tag)) return isFirst && parent?.element.tag === 'li' ? parent : place
    if (parent === undefined || !isFirst || /^h\d$/.test(element.tag)) return undefined
    place = parent
  }
}

/** A link to a post or a section looks the same as one to a note, but leads to more. */
function isNoteLike(element: BlockElement): boolean {
  const hasHeading = (node: BlockNode): boolean =>
    typeof node !== 'string' && (/^h\d$/.test(node.tag) || node.children.some(hasHeading))
  const text = textIn(element).trim()
  return text.length <= MAX_NOTE_CHARS && text !== '' && !MARK.test(text) && !hasHeading(element)
}

function isInside({ parent }: Place, notes: Map<BlockElement, number>): boolean {
  return parent !== undefined && (notes.has(parent.element) || isInside(parent, notes))
}

/** Drops what stood around the mark that began the note: `^`, `[]` or a full stop. */
function withoutOwnMark(content: BlockNode[]): BlockNode[] {
  const first = content.findIndex((node) => /\S/.test(textIn(node)))
  const node = content[first]
  if (typeof node === 'string') content[first] = node.replace(/^\s*(?:[\^.:]|\[\d{1,4}\])(?=\s|$)/, '')
  return content
}
