import {
  type Box,
  charsOf,
  isHeading,
  type Line,
  namesOf,
  type Range,
  rangeOf,
  rangeOfLine,
  widthOfLine,
} from '../clean/flow.ts'
import { amountsOf, sumsOf } from '../clean/sums.ts'
import { showsPrice } from '../extract/items.ts'
import type { Post } from '../extract/posts.ts'
import type { Survey } from '../extract/survey.ts'
import { typesIn } from '../facts/metadata.ts'
import { headlineCopiesOf } from './opening.ts'
import { type Priors, priorsOf } from './priors.ts'

/** What keeps a page readable when its lines are sorted one by one. It refers to lines by their index. */
export interface Structure {
  widths: Float64Array
  priors: Priors
  /** What goes to one region together: a data table, a title list, a small form, a plain list. */
  wholes: Range[]
  /** Lines with no text, which the scorer cannot judge, each with the nearest container that has some. */
  wordless: Array<Range & { index: number; isContent: boolean }>
  /** Headings, which go with the text below them. */
  headings: number[]
  /** Code and data tables, which must not go missing from the text that presents them. */
  exhibits: Range[]
  /** Quotations, lists, formulas and videos, which are main between two main lines. */
  inserts: Range[]
  /** Pictures with their captions. */
  figures: Range[]
  /** Long lines that repeat an earlier one, as a page's copies for each screen size do: the line, then the first. */
  repeats: Array<[number, number]>
  posts: Post[]
  /** Lines that say the headline again. */
  copies: number[]
  /** -1 if there is none, or if it must stay in its block. */
  headline: number
  /** The line with a product's price, or -1. */
  price: number
}

/** A price this near below a product's name is the product's own. */
const MAX_LINES_TO_PRICE = 12
const MAX_WHOLE_LIST_LINES = 40
const MAX_WHOLE_FORM_LINES = 60
const MAX_WHOLE_FORM_CHARS = 600
const MAX_FIGURE_LINES = 4
const MIN_CONTENT_PIXELS = 100
const MIN_REPEAT_WIDTH = 60
/** Further apart, or under another heading, the writer means it. */
const MAX_LINES_TO_REPEAT = 8

export function structureOf(survey: Survey): Structure {
  const { lines } = survey.flow
  const { line: headline } = survey.headline
  return {
    widths: amountsOf(lines, widthOfLine),
    priors: priorsOf(survey),
    wholes: wholesOf(survey),
    wordless: wordlessOf(lines),
    headings: lines
      .filter(isHeading)
      .filter((line) => line !== headline && line.text !== '')
      .map(({ index }) => index),
    exhibits: exhibitsOf(survey),
    inserts: insertsOf(survey),
    figures: figuresOf(survey),
    repeats: repeatsOf(lines),
    posts: survey.posts,
    copies: headlineCopiesOf(survey).map(({ index }) => index),
    headline: headline !== undefined && canLeaveOut(headline) ? headline.index : -1,
    price: priceOf(survey),
  }
}

function wholesOf({ flow: { lines, boxes } }: Survey): Range[] {
  const wholes: Range[] = []
  let end = 0
  for (const { from, to, tag, item, children } of boxes) {
    if (from < end || (tag === '' && item === undefined)) continue
    const isSmallForm =
      tag === 'form' &&
      to - from <= MAX_WHOLE_FORM_LINES &&
      charsOf(lines.slice(from, to)) <= MAX_WHOLE_FORM_CHARS
    const isPlainList =
      (tag === 'ul' || tag === 'ol') && to - from <= MAX_WHOLE_LIST_LINES && to - from === children.length
    if (item === undefined && tag !== 'table' && !isSmallForm && !isPlainList) continue
    wholes.push({ from, to })
    end = to
  }
  return wholes
}

const addLinkExcess = (sum: number, { linkChars, text }: Line): number => sum + 2 * linkChars - text.length
const isOfLinks = (lines: Line[]): boolean => lines.reduce(addLinkExcess, 0) > 0

const isCode = ({ tag, html, lead }: Line): boolean =>
  tag === 'pre' || (lead?.tag === 'code' && html.endsWith('</code>'))
const isTable = ({ tag }: Box): boolean => tag === 'table'

function exhibitsOf({ flow: { lines, boxes } }: Survey): Range[] {
  const tables = boxes.filter(isTable).filter(({ from, to }) => !isOfLinks(lines.slice(from, to)))
  return [...lines.filter(isCode).map(rangeOfLine), ...tables.map(rangeOf)].sort((a, b) => a.from - b.from)
}

const isInsert = ({ html, text }: Line): boolean =>
  text.startsWith('▶') || html.startsWith('<math') || html.startsWith('<code class="language-math"')
const isShortListOrQuotation = ({ tag, from, to, source }: Box): boolean =>
  (source.tag === 'svg' || tag === 'blockquote' || tag === 'ul' || tag === 'ol' || tag === 'dl') &&
  to - from <= MAX_WHOLE_LIST_LINES

function insertsOf({ flow: { lines, boxes } }: Survey): Range[] {
  const containers = boxes
    .filter(isShortListOrQuotation)
    .filter(({ from, to }) => !isOfLinks(lines.slice(from, to)))
  return [...lines.filter(isInsert).map(rangeOfLine), ...containers.map(rangeOf)]
}

const isLonePicture = ({ text, pictures }: Line): boolean => text === '' && pictures.length > 0

function figuresOf({ flow: { lines, boxes } }: Survey): Range[] {
  const figures: Range[] = []
  for (const box of boxes) {
    const { from, to, tag } = box
    if (to - from < 2 || to - from > MAX_FIGURE_LINES || from < (figures.at(-1)?.to ?? 0)) continue
    const inside = lines.slice(from, to)
    if (!inside.some(isLonePicture)) continue
    if (
      tag === 'figure'
        ? !isOfLinks(inside)
        : /caption|figure/i.test(namesOf(box)) && inside.some(showsContent)
    )
      figures.push({ from, to })
  }
  return figures
}

function repeatsOf(lines: Line[]): Structure['repeats'] {
  const firsts = new Map<string, number>()
  const titles = new Set<string>()
  const repeats: Structure['repeats'] = []
  let sectionStart = 0
  for (const line of lines) {
    const { text, width, index, tag, parent } = line
    if (parent.tag === 'dt' || (isHeading(line) && !titles.has(text))) sectionStart = index
    if (isHeading(line)) titles.add(text)
    if (width < MIN_REPEAT_WIDTH || tag === 'pre' || parent.tag !== '' || parent.parent?.tag === 'blockquote')
      continue
    const first = firsts.get(text)
    if (first !== undefined && first >= sectionStart && index - first <= MAX_LINES_TO_REPEAT)
      repeats.push([index, first])
    else firsts.set(text, index)
  }
  return repeats
}

const countText = ({ text }: Line): number => (text === '' ? 0 : 1)

function wordlessOf(lines: Line[]): Structure['wordless'] {
  const texts = sumsOf(lines, countText)
  const wordless: Structure['wordless'] = []
  for (const line of lines) {
    if (line.text !== '') continue
    let box = line.parent
    while (box.parent !== undefined && texts.of(box.from, box.to) === 0) box = box.parent
    wordless.push({ index: line.index, from: box.from, to: box.to, isContent: showsContent(line) })
  }
  return wordless
}

/** Whether a line shows a picture for its own sake: not an icon, and not the face of a link to another page. */
function showsContent({ pictures, links }: Line): boolean {
  const isPicture = ({ url, width = Infinity }: Line['pictures'][0]): boolean =>
    width >= MIN_CONTENT_PIXELS && !/logo|icon|avatar|sprite|badge|\.svg/i.test(url)
  return pictures.some(isPicture) && links.every(({ url }) => /\.(?:jpe?g|png|webp|gif)\b/i.test(url))
}

function canLeaveOut(line: Line): boolean {
  for (let box: Box | undefined = line.parent; box; box = box.parent)
    if (box.item || box.tag === 'tr') return false
  return line.pictures.length === 0
}

function priceOf({ flow, headline: { line }, meta }: Survey): number {
  if (line === undefined || !/product/i.test(typesIn(meta))) return -1
  return flow.lines.slice(line.index + 1, line.index + MAX_LINES_TO_PRICE).find(showsPrice)?.index ?? -1
}
