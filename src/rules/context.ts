import type { Element } from '../engine/parse/tree.ts'
import type { Span } from './markers.ts'
import type { Excerpt } from './source-page.ts'
import { elementsBelow, parentElement, spanOf } from './tree.ts'

const TABLE_PARTS = new Set(['thead', 'tbody', 'tfoot', 'tr', 'td', 'th', 'caption', 'colgroup'])

/** Elements that give their children a meaning, which the children lose without them. */
const HOLDERS = new Set(['table', 'thead', 'tbody', 'tfoot', 'tr', 'ul', 'ol', 'dl', 'pre', 'select', 'form'])

/** Cut out whole, these would bring a table or a page of their own along. */
const WRAPPERS = new Set(['td', 'th', 'body', 'html'])

/** A stretch of the source, and the start tags that must come before it for it to parse as it did in place. */
export interface Cut {
  opening: string
  text: string
  span: Span
}

export function cutBetween({ source, root }: Excerpt, span: Span): Cut {
  const elements = elementsBelow(root)
  const open = openAt(elements, span.start)
  const stillOpen = new Set(openAt(elements, span.end))
  const shared = open.filter((element) => stillOpen.has(element)).length
  return { opening: reopen(source, open, shared), text: source.slice(span.start, span.end), span }
}

export function cutElement({ source }: Excerpt, element: Element): Cut {
  let { start, end } = spanOf(element) ?? { start: 0, end: 0 }
  const { startTag, endTag } = element.location ?? {}
  if (WRAPPERS.has(element.tag)) {
    return {
      opening: '',
      text: source.slice(startTag?.endOffset ?? start, endTag?.startOffset ?? end),
      span: { start, end },
    }
  }
  if (element.tag === 'form' && element.children.length === 0) {
    // Between a table's rows the repair closes a form at once, yet the fields up to `</form>` are its own.
    const closing = /<\/form\s*>/gi
    closing.lastIndex = start
    if (closing.test(source)) end = closing.lastIndex
  }
  const open = lineTo(parentElement(element))
  return { opening: reopen(source, open, open.length), text: source.slice(start, end), span: { start, end } }
}

/** The elements that are open at an offset of the source, the outermost first. */
function openAt(elements: Element[], offset: number): Element[] {
  let innermost: Element | undefined
  let latest = -1
  for (const element of elements) {
    const { startTag, endTag, endOffset = 0 } = element.location ?? {}
    if (startTag === undefined || startTag.endOffset > offset || startTag.endOffset < latest) continue
    if (endTag ? offset > endTag.startOffset : offset > endOffset || element.children.length === 0) continue
    innermost = element
    latest = startTag.endOffset
  }
  return lineTo(innermost)
}

function lineTo(element: Element | undefined): Element[] {
  const line: Element[] = []
  for (let at = element; at !== undefined; at = parentElement(at)) line.push(at)
  return line.reverse()
}

/** The start tags of the elements that end inside the cut, and of the list or table that it lies in. */
function reopen(source: string, open: Element[], shared: number): string {
  let from = HOLDERS.has(open[shared - 1]?.tag ?? '') ? shared - 1 : shared
  while (from > 0 && TABLE_PARTS.has(open[from]?.tag ?? '')) from--
  const tags = open.slice(from).map(({ tag, location }) => {
    const written = location?.startTag
    return written ? source.slice(written.startOffset, written.endOffset) : `<${tag}>`
  })
  return tags.join('')
}
