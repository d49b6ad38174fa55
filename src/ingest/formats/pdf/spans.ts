import type { TextContent, TextItem } from 'pdfjs-dist/types/src/display/api.js'

/** A run of text in one font. It is placed as its reader holds the page: `x` runs along the line, `y` down. */
export interface Span {
  text: string
  left: number
  right: number
  /** The baseline. */
  y: number
  size: number
  font: string
  isMono: boolean
  /** Its place in the order of drawing. */
  index: number
  href?: string | undefined
}

/** The text of a page that runs one way. Most pages have one sheet; a turned label or table makes another. */
export interface Sheet {
  spans: Span[]
  top: number
  bottom: number
  /** The sheet is mirrored, so that lines start at `left` in every script. */
  isRtl: boolean
}

export interface Link {
  /** Two corners, in the page's own coordinates. */
  box: number[]
  href: string
}

export const RTL_LETTER = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}]/u

/** What a font gives that does not say which letters its shapes are. */
const UNREADABLE = /[\p{Cc}\p{Co}\p{Cs}\ufffd]/gu
/** Ligatures, Arabic and vertical shapes, and radicals that fonts give for Chinese characters that look the same. */
const LOOK_ALIKES = /[\u2f00-\u2fd5\ufb00-\ufdf9\ufe10-\ufe18\ufe31-\ufe48\ufe70-\ufefc]/g

/** By quarter turns: a point's place along the line, and down the page. */
const TURNS: Array<(x: number, y: number) => [number, number]> = [
  (x, y) => [x, -y],
  (x, y) => [y, x],
  (x, y) => [-x, y],
  (x, y) => [-y, -x],
]

/** A page's sheets, the fullest first. A page with no readable text has none. */
export function sheetsOf({ items, styles }: TextContent, links: Link[], view: number[]): Sheet[] {
  const texts = items.filter((item): item is TextItem => 'str' in item && item.str.trim() !== '')
  const all = texts.map(({ str }) => str).join('')
  if (all.replace(UNREADABLE, '').length <= all.length / 2) return []
  const sheets = Array.from(new Set(texts.map(turnOf)), (turn): Sheet => {
    const place = TURNS[turn] as (typeof TURNS)[number]
    const boxOf = ([x1 = 0, y1 = 0, x2 = 0, y2 = 0]: number[]) => {
      const [[a, b], [c, d]] = [place(x1, y1), place(x2, y2)]
      return { left: Math.min(a, c), right: Math.max(a, c), top: Math.min(b, d), bottom: Math.max(b, d) }
    }
    const areas = links.map(({ box, href }) => ({ ...boxOf(box), href }))
    const spans = texts.flatMap((item, index) => {
      if (turnOf(item) !== turn) return []
      const [, , c, d, x, y] = item.transform
      const [left, baseline] = place(x, y)
      const text = readable(item.str)
      const span = {
        ...{ text, left, right: left + (item.dir === 'ttb' ? item.height : item.width), y: baseline },
        ...{ size: Math.hypot(c, d) || 1, font: item.fontName, index },
        isMono: styles[item.fontName]?.fontFamily === 'monospace',
      }
      return text.trim() === '' ? [] : withLinks(span, areas)
    })
    const isRtl = charsOf(spans.filter(({ text }) => RTL_LETTER.test(text))) > charsOf(spans) / 2
    if (isRtl) for (const span of spans) [span.left, span.right] = [-span.right, -span.left]
    const { top, bottom } = boxOf(view)
    return { spans, top, bottom, isRtl }
  })
  return sheets.filter(({ spans }) => spans.length > 0).sort((a, b) => charsOf(b.spans) - charsOf(a.spans))
}

export const charsOf = (spans: Span[]): number => spans.reduce((sum, { text }) => sum + text.length, 0)

export function readable(text: string): string {
  return (
    text
      .replace(/\s+/g, ' ')
      // Office programs take their bullets from symbol fonts.
      .replace(/^[\uf0b7\uf0a7\uf0d8]/, '•')
      .replace(UNREADABLE, '')
      .replace(LOOK_ALIKES, (sign) => sign.normalize('NFKC'))
  )
}

/** The value that the most text has. */
export function commonest<Value>(spans: Span[], valueOfSpan: (span: Span) => Value): Value {
  const counts = new Map<Value, number>()
  for (const span of spans)
    counts.set(valueOfSpan(span), (counts.get(valueOfSpan(span)) ?? 0) + span.text.length)
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] as Value
}

/** Vertical Chinese or Japanese reads as a page does that is turned to the right. */
function turnOf({ transform: [a, b], dir }: TextItem): number {
  return (Math.round(Math.atan2(b, a) / (Math.PI / 2)) + (dir === 'ttb' ? 7 : 4)) % 4 || 0
}

type Area = Record<'left' | 'right' | 'top' | 'bottom', number> & { href: string }

/** Cuts a span where links begin and end. Letters' places are not known, so a word goes by its middle. */
function withLinks(span: Span, areas: Area[]): Span[] {
  const middle = span.y - 0.3 * span.size
  const over = areas.filter(
    ({ left, right, top, bottom }) =>
      top <= middle && middle <= bottom && left < span.right && right > span.left,
  )
  if (over.length === 0) return [span]
  const starts = [0]
  for (const letter of span.text.split(''))
    starts.push((starts.at(-1) as number) + widthOf(letter, span.isMono))
  const scale = (span.right - span.left) / (starts.at(-1) as number)
  const isRtl = RTL_LETTER.test(span.text)
  const parts: Span[] = []
  for (const { 0: word, index } of span.text.matchAll(/\p{sc=Han}|[^\s\p{sc=Han}]+/gu)) {
    const [from, to] = [scale * (starts[index] as number), scale * (starts[index + word.length] as number)]
    const [left, right] = isRtl ? [span.right - to, span.right - from] : [span.left + from, span.left + to]
    const href =
      word === '.'
        ? undefined
        : over.find((area) => area.left <= (left + right) / 2 && (left + right) / 2 <= area.right)?.href
    const text = span.text[index - 1] === ' ' ? ` ${word}` : word
    const last = parts.at(-1)
    if (last === undefined || last.href !== href) parts.push({ ...span, text, left, right, href })
    else
      Object.assign(last, {
        text: last.text + text,
        left: Math.min(last.left, left),
        right: Math.max(last.right, right),
      })
  }
  return parts
}

/** In ems, as most fonts have it. */
function widthOf(letter: string, isMono: boolean): number {
  if (letter >= '\u2e80') return 1
  if (isMono) return 0.5
  return /[ fijlrtI.,:;!'()/-]/.test(letter) ? 0.29 : /[mwA-Z]/.test(letter) ? 0.72 : 0.52
}
