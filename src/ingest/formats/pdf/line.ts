import { escapeText, escapeValue } from '../../../model/block/allow-list.ts'
import type { Row } from './rows.ts'
import { RTL_LETTER, type Span } from './spans.ts'

/** A stretch of text with one link and one height, or the place of an anchor. */
export interface Run {
  text: string
  href?: string | undefined
  tag?: 'sup' | 'sub' | undefined
  anchor?: string
}

/** A gap of this many ems is a space. */
const SPACE = 0.15

/** Older TeX prints an accent, steps back, and prints its letter. */
const ACCENTS = new Map(
  Object.entries({
    '`': 0x300,
    '´': 0x301,
    ˆ: 0x302,
    '˜': 0x303,
    '¨': 0x308,
    '˚': 0x30a,
    ˇ: 0x30c,
    '¸': 0x327,
  }),
)

/** The dots that lead to a page's number in a table of contents. */
export const LEADER = /(?: ?\.){6}/

/** A letter or sign of the scripts that put no space between words. */
export const UNSPACED = /[\p{sc=Han}\p{sc=Thai}\u3000-\u30ff\uff00-\uffef]/u

/** A row's text in the order of reading, with spaces where there are gaps. */
export function runsOf(row: Row, isRtl: boolean): Run[] {
  const runs: Run[] = []
  let before: Span | undefined
  for (const span of inReadingOrder(row.spans, isRtl)) {
    const last = runs.at(-1)
    let { text } = span
    if (before && last) {
      const gap = Math.max(span.left - before.right, before.left - span.right) / row.size
      const accent = ACCENTS.get(last.text.slice(-1))
      const isUnspaced = UNSPACED.test(last.text.slice(-1)) && UNSPACED.test(text.charAt(0))
      if (accent && gap < -SPACE) {
        last.text = last.text.slice(0, -1)
        text = text.replace(/^./u, (letter) =>
          (letter.replace('ı', 'i') + String.fromCharCode(accent)).normalize(),
        )
      } else if (gap > (isUnspaced ? 0.8 : SPACE) || text.startsWith(' ')) {
        runs.push({ text: ' ', href: span.href === last.href ? span.href : undefined })
      }
    }
    const rise = span.size < 0.85 * row.size ? (row.y - span.y) / row.size : 0
    runs.push({
      text: text.trim(),
      href: span.href,
      tag: rise > 0.2 ? 'sup' : rise < -0.1 ? 'sub' : undefined,
    })
    before = span
  }
  return runs
}

export const textOf = (runs: Run[]): string => runs.map(({ text }) => text).join('')

export function htmlOf(runs: Run[]): string {
  let html = ''
  let open: string | undefined
  for (const { text, href, tag, anchor } of runs) {
    if (href !== open) html += `${open ? '</a>' : ''}${href ? `<a href="${escapeValue(href)}">` : ''}`
    open = href
    if (anchor) html += `<a id="${anchor}"></a>`
    html += tag ? `<${tag}>${escapeText(text)}</${tag}>` : escapeText(text)
  }
  // A leader would fill three lines of a phone.
  return (open ? `${html}</a>` : html).replace(/<\/(su[pb])><\1>/g, '').replace(/(?: ?\.){6,}/g, ' …')
}

/** Words of the other direction, such as a Latin name in Arabic, lie on the sheet from last to first. */
function inReadingOrder(spans: Span[], isRtl: boolean): Span[] {
  const ordered: Span[] = []
  for (let start = 0; start < spans.length; ) {
    let end = start + 1
    for (let at = start; at < spans.length; at++) {
      const { text } = spans[at] as Span
      const hasDirection = (isRtl ? /[\p{L}\d]/u : /\p{L}/u).test(text)
      if (hasDirection ? RTL_LETTER.test(text) === isRtl : at === start) break
      if (hasDirection) end = at + 1
    }
    for (let at = end - 1; at >= start; at--) ordered.push(spans[at] as Span)
    start = end
  }
  return ordered
}
