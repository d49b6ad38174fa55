import { escapeText, escapeValue } from '../../model/block/allow-list.ts'
import type { Product } from '../facts/product.ts'

/** About what a phone shows under a title and a picture. */
const OPENING_CHARS = 200
/** Each paragraph takes the room of a line, however short it is, and a picture that of several. */
const PARAGRAPH_CHARS = 30
const PICTURE_CHARS = 90

/**
 * Puts a product's picture and price before its text, unless that opens with them. A shop's style sheet sets them beside
 * the name, wherever they stand in the markup: often after a gallery, or after fifty colours to choose from.
 */
export function openWithProduct(html: string, { price, pictures }: Product): string {
  const opening = openingOf(html)
  const [picture] = pictures
  // A picture that the text starts with was chosen as the product's own already.
  const hasPicture =
    /^(?:<(?:p|figure|a)\b[^>]*>)*<img/.test(html) ||
    pictures.some(({ url }) => opening.includes(`src="${escapeValue(url)}"`))
  const hasPrice =
    price !== undefined && withoutMarkup(opening).includes(withoutMarkup(escapeText(price.text)))
  return [price && !hasPrice && price.html, picture && !hasPicture && picture.html]
    .map((part) => (part ? `<p>${part}</p>` : ''))
    .join('')
    .concat(html)
}

const withoutMarkup = (html: string): string => html.replace(/<[^>]*>|\s/g, '')

function openingOf(html: string): string {
  let room = OPENING_CHARS
  for (const { 0: token, index } of html.matchAll(/<[^>]*>|[^<]+/g)) {
    if (!token.startsWith('<')) room -= token.length
    else if (token.startsWith('<img')) room -= PICTURE_CHARS
    else if (/^<\/(?:p|li|tr|h\d)>/.test(token)) room -= PARAGRAPH_CHARS
    if (room < 0) return html.slice(0, token.startsWith('<') ? index : index + token.length + room)
  }
  return html
}
