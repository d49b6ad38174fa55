import { ITEMS_CLASS } from '../../model/block/allow-list.ts'
import { type Box, Line, type Selection } from '../clean/flow.ts'
import { namedForms } from '../forms/spans.ts'
import { tagSet } from '../parse/tree.ts'
import { itemHtml } from './item-html.ts'

/** A lone paragraph in one of these needs no tag of its own. */
const TEXT_HOLDERS = tagSet('li dt dd td th caption figcaption summary legend')

/** A written child of a container. */
interface Part {
  tag: string
  html: string
  /** Of a plain paragraph: its HTML without the tags. */
  bare: string | undefined
  hasControls: boolean
}

const ITEM = 'item'

const isItem = ({ tag }: Part): boolean => tag === ITEM
const holdsControls = ({ hasControls }: Part): boolean => hasControls

/** Writes the selected lines as canonical HTML, inside whatever lists, tables and forms hold them. */
export function writeHtml(
  root: Box,
  selection: Selection = { from: 0, to: Infinity, has: () => true },
): string {
  const parts: Part[] = []
  addBox(root, selection, parts)
  return join(root.detachedForms?.size ? withDetachedForms(parts, root.detachedForms) : parts)
}

/** Each goes after the last part that names it. There it is inside no other form. */
function withDetachedForms(parts: Part[], forms: Map<string, string>): Part[] {
  const lastParts = new Map(parts.flatMap((part) => namedForms(part.html).map((id) => [id, part] as const)))
  for (const [id, part] of lastParts) part.html += forms.get(id) ?? ''
  return parts
}

/** An added button stays on the line of the control before it, as that of a search box would. */
function withFormEnd(content: string, { formEnd }: Box): string {
  if (!formEnd?.isSeen) return content + (formEnd?.html ?? '')
  return /(?:<input [^>]*|<\/select)><\/p>$/.test(content.slice(content.lastIndexOf('<', content.length - 5)))
    ? `${content.slice(0, -'</p>'.length)} ${formEnd.html}</p>`
    : `${content}<p>${formEnd.html}</p>`
}

function addBox(box: Box, selection: Selection, parts: Part[]): void {
  const { tag, item } = box
  if (tag !== 'td' && tag !== 'th' && (box.to <= selection.from || box.from >= selection.to)) return
  if (item !== undefined && selection.has(item.titleLine)) {
    return void parts.push({
      tag: ITEM,
      html: itemHtml(item, selection, writeHtml),
      bare: undefined,
      hasControls: false,
    })
  }
  const inner = tag === '' ? parts : []
  const before = parts.length
  for (const child of box.children) {
    if (!(child instanceof Line)) addBox(child, selection, inner)
    else if (selection.has(child)) inner.push(linePart(child))
  }
  if (box.isPost && tag === '' && before > 0 && parts.length > before && parts[before - 1]?.tag !== 'hr') {
    parts.splice(before, 0, { tag: 'hr', html: '<hr>', bare: undefined, hasControls: false })
  }
  if (tag === '' || (inner.length === 0 && tag !== 'td' && tag !== 'th')) return
  if (tag === 'tr' && inner.every(({ html }) => html.indexOf('>') === html.length - '></td>'.length)) return
  const hasControls = inner.some(holdsControls)
  const isItems = tag === 'ul' && (box.source.attribute('class') === ITEMS_CLASS || inner.some(isItem))
  const start = `<${tag}${isItems ? ` class="${ITEMS_CLASS}"` : ''}${box.attributes}>`
  if (tag === 'form' && !hasControls) for (const part of inner) parts.push(part)
  else
    parts.push({
      tag,
      html: `${start}${withFormEnd(contentOf(tag, inner), box)}</${tag}>`,
      bare: undefined,
      hasControls,
    })
}

function lineHtml({ tag, attributes, html }: Line): string {
  return tag === 'hr' ? '<hr>' : `<${tag}${attributes}>${html}</${tag}>`
}

function linePart(line: Line): Part {
  const bare = line.tag === 'p' && line.attributes === '' ? line.html : undefined
  const html = bare === undefined ? lineHtml(line) : `<p>${bare}</p>`
  return { tag: line.tag, html, bare, hasControls: line.controls > 0 }
}

function contentOf(tag: string, parts: Part[]): string {
  if (tag === 'ul' || tag === 'ol') return listContent(parts)
  const [first, second] = parts
  const isBare =
    first?.bare !== undefined &&
    TEXT_HOLDERS.has(tag) &&
    (second === undefined || (parts.length === 2 && /^[uo]l$/.test(second.tag)))
  return isBare ? `${first.bare}${second?.html ?? ''}` : join(parts)
}

/** A list may hold only items, so strays get one of their own. */
function listContent(parts: Part[]): string {
  let html = ''
  for (const part of parts) {
    html += part.tag === 'li' || part.tag === ITEM ? part.html : `<li>${part.bare ?? part.html}</li>`
  }
  return html
}

function join(parts: Part[]): string {
  let html = ''
  let isInItems = false
  for (const part of parts) {
    if (isInItems !== (part.tag === ITEM)) html += isInItems ? '</ul>' : `<ul class="${ITEMS_CLASS}">`
    isInItems = part.tag === ITEM
    html += part.html
  }
  return isInItems ? `${html}</ul>` : html
}
