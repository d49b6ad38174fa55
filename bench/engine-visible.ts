import type { DefaultTreeAdapterTypes } from 'parse5'
import { unescapeCanonical } from '../src/model/block/allow-list.ts'
import { wordsOf } from './engine-scores.ts'

const UNSEEN = new Set(
  'head script style noscript template svg iframe object embed video audio canvas noframes noembed button select textarea dialog'.split(
    ' ',
  ),
)
const INLINE_TAG =
  /<\/?(?:a|b|strong|i|em|u|s|del|ins|mark|small|sub|sup|code|kbd|samp|var|q|cite|abbr|time|span|bdi|bdo|label|img)(?: [^>]*)?>/g

/** The distinct words that a browser would show, from each text node. It uses plain parse5, and none of the engine. */
export function visibleWords(document: DefaultTreeAdapterTypes.Document): Set<string> {
  const words = new Set<string>()
  const pending: DefaultTreeAdapterTypes.Node[] = [document]
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    if ('value' in node) for (const word of wordsOf(node.value.toLowerCase())) words.add(word)
    if ('attrs' in node && (UNSEEN.has(node.tagName) || node.attrs.some(hides))) continue
    if ('childNodes' in node) for (const child of node.childNodes) pending.push(child)
  }
  return words
}

function hides({ name, value }: { name: string; value: string }): boolean {
  if (name === 'style') return /display\s*:\s*none|visibility\s*:\s*hidden/i.test(value)
  return name === 'hidden' || (name === 'aria-hidden' && value === 'true')
}

/** A block's text, with a break between block-level elements. */
export function blockText(html: string): string {
  return unescapeCanonical(html.replace(INLINE_TAG, '').replace(/<[^>]*>/g, '\n'))
}
