import { unescapeCanonical } from '../../../model/block/allow-list.ts'

const INLINE_TAG = /<\/?(?:a|b|strong|i|em|u|s|span|small|sub|sup|code|time|mark)(?: [^>]*)?>/g

/** The text of a block's HTML, on one line. */
export function textOfHtml(html: string): string {
  const text = html.replace(INLINE_TAG, '').replace(/<[^<>]*>/g, ' ')
  return unescapeCanonical(text).replace(/\s+/g, ' ').trim()
}
