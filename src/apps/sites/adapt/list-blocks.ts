import { escapeText, unescapeCanonical } from '../../../model/block/allow-list.ts'
import { MAX_BLOCK_WEIGHT } from '../../../model/block/budget.ts'
import type { Piece } from '../../../model/snapshot/snapshot.ts'
import type { Item } from '../../../rules/take.ts'

// A template needs a list's fields, and a block must be HTML that reads on its own: so each item is a `dl`.

const ITEM = /<dl>.*?<\/dl>/gs
const FIELD = /<dt>([^<]*)<\/dt><dd>([^<]*)<\/dd>/g

/** An item is never cut in two, so a field that took half a page is shortened. */
const MAX_FIELD_CHARS = 2000

export function itemsToHtml(items: Item[]): string {
  const field = ([name, value]: [string, string]): string => {
    const text = value.length > MAX_FIELD_CHARS ? `${value.slice(0, MAX_FIELD_CHARS)}…` : value
    return `<dt>${escapeText(name)}</dt><dd>${escapeText(text.toWellFormed())}</dd>`
  }
  return items.map((item) => `<dl>${Object.entries(item).map(field).join('')}</dl>`).join('')
}

export function itemsFromHtml(html: string): Item[] {
  return Array.from(html.matchAll(ITEM), ([item]) =>
    Object.fromEntries(
      Array.from(item.matchAll(FIELD), ([, name = '', value = '']) => [name, unescapeCanonical(value)]),
    ),
  )
}

/** Splits a list between its items. */
export function splitList(label: string, html: string): Piece {
  const bodies = ['']
  let bytes = 0
  for (const [item] of html.matchAll(ITEM)) {
    const size = Buffer.byteLength(item)
    if (bytes > 0 && bytes + size > MAX_BLOCK_WEIGHT) {
      bodies.push('')
      bytes = 0
    }
    bodies[bodies.length - 1] += item
    bytes += size
  }
  const role = 'main'
  if (bodies.length === 1) return { role, label, body: html }
  return { role, label, children: bodies.map((body) => ({ role, label, body })) }
}
