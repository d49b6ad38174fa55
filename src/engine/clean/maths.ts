import { ALLOWED_ELEMENTS, escapeText } from '../../model/block/allow-list.ts'
import { type Element, tagSet, textOf, UNREAD_TAGS } from '../parse/tree.ts'
import { tidyText } from './line-writer.ts'

const TOKENS = tagSet('mi mn mo ms mtext')
const MAX_MATH_DEPTH = 32

/** MathML with only its presentation: browsers lay it out with no script or font. */
export function mathHtml(element: Element, depth = 0): string {
  const { tag } = element
  if (tag.startsWith('annotation') || UNREAD_TAGS.has(tag)) return ''
  let content = ''
  if (TOKENS.has(tag)) content = escapeText(tidyText(textOf(element)))
  else {
    for (const child of element.children) {
      content += typeof child === 'string' ? escapeText(tidyText(child)) : mathHtml(child, depth + 1)
    }
  }
  if (tag === 'none') return '<mrow></mrow>'
  const allowed = tag.startsWith('m') && tag !== 'mark' ? ALLOWED_ELEMENTS.get(tag) : undefined
  if (allowed === undefined || depth > MAX_MATH_DEPTH) return content
  const attributes = element.attributes
    .filter(({ name, value }) => name !== 'id' && allowed.has(name) && /^[\w .-]{1,16}$/.test(value))
    .slice(0, 2)
  return `<${tag}${attributes.map(({ name, value }) => ` ${name}="${value}"`).join('')}>${content}</${tag}>`
}
