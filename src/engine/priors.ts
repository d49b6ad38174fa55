import { type Box, isHeading, isInItem, type Line, namesOf, type Range } from './flow.ts'
import { showsPrice } from './items.ts'
import { type Post, THREAD_URL } from './posts.ts'
import { Sums } from './sums.ts'
import type { Survey } from './survey.ts'
import { timeIn } from './times.ts'

/**
 * What the markup says outright. The scorer learned from full pages of the open web, and is unsure of small
 * ones, such as a log-in page or a short list of goods.
 */
export interface Priors {
  /** The page's own menus and footer, rows of links above its headline, a table of contents, a story's dateline and comments. */
  furniture: Range[]
  /** What is main if the page has little else: a log-in form, or else the entries of its title lists. */
  logIn: Range | undefined
  items: Range[]
  /** What is main in any case: the priced goods of a listing, or data tables that are much of the page. */
  goods: Range[]
}

const FURNITURE_NAME =
  /^(?:(?:site|page)[-_]?)?(?:footer|foot|bottom|nav|navbar|menu|topnav|breadcrumbs?|crumbs?)$/i
/** Anything larger may be an unclosed element that swallowed the page. */
const MAX_FURNITURE_WIDTH = 600
const FURNITURE_FACTOR = 0.1
const FALLBACK_CHANCE = 0.5
/** A page has little else when its likely text is under this width, or this part of the items' width. */
const LITTLE_WIDTH = 120
const LITTLE_PART = 0.25

const MIN_GOODS = 8
const MIN_TABLE_CELLS = 12
const MIN_TABLES_SHARE = 0.3
/** A shorter table of contents does not keep the reader from the text. */
const MIN_CONTENTS_LINES = 12

const MAX_LINES_TO_DATE = 6
const MAX_DATELINE_WIDTH = 100

/** The head already holds the date and the author. */
function isDateline(line: Line): boolean {
  return /\d{4}/.test(timeIn(line.text) ?? '') && !isHeading(line) && !/[.。!?！？]$/.test(line.text)
}

function isListOfJumps({ from, to }: Box, lines: Line[], url: string): boolean {
  for (let index = from; index < to; index++) {
    const { links, linkChars, text } = lines[index] as Line
    if (linkChars < text.length * 0.7 || !links[0]?.url.startsWith(`${url}#`)) return false
  }
  return true
}

function isFurniture({ source }: Box): boolean {
  const { tag } = source
  if (tag === 'nav' || tag === 'footer') return true
  return tag !== 'p' && FURNITURE_NAME.test(source.attribute('id') ?? source.attribute('class') ?? '')
}

function isInStory(box: Box): boolean {
  for (let at = box.parent; at !== undefined; at = at.parent)
    if (at.source.tag === 'article' || at.tag === 'blockquote' || at.item) return true
  return false
}

const isRowOfLinks = ({ links, linkChars, text }: Line): boolean =>
  links.length > 1 && linkChars > text.length * 0.4 && linkChars < 20 * links.length

export function priorsOf(
  { flow: { boxes, lines }, headline, lists, posts, meta, url }: Survey,
  widths: number[],
): Priors {
  const sums = new Sums(lines.length, (index) => widths[index] as number)
  const start = headline.line?.index ?? -1
  const furniture: Range[] = []
  const items: Range[] = []
  const tables: Range[] = []
  const types = `${meta.get('og:type')} ${meta.get('#types')}`
  const isStory =
    (/article|BlogPosting/i.test(types) ||
      meta.has('article:published_time') ||
      headline.line?.parent.parent?.source.tag === 'article') &&
    !/Discussion|QAPage/.test(types) &&
    !THREAD_URL.test(url)
  let logIn: Range | undefined
  const isTaken = new Uint8Array(lines.length)
  for (const box of boxes) {
    const { from, to } = box
    if (isTaken[from]) continue
    const isSmall = sums.of(from, to) <= Math.max(MAX_FURNITURE_WIDTH, sums.total * 0.3)
    const isComments =
      isStory &&
      start >= 0 &&
      sums.of(start, from) > MAX_FURNITURE_WIDTH &&
      / comments(?:-area|-section)?(?: |$)/.test(namesOf(box))
    const isContents =
      to - from >= MIN_CONTENTS_LINES && box.tag !== '' && isSmall && isListOfJumps(box, lines, url)
    if (box.tag === 'table' && from > start && to - from >= MIN_TABLE_CELLS) tables.push({ from, to })
    if (
      isComments ||
      isContents ||
      (isSmall && isFurniture(box) && (start < from || start >= to) && !isInStory(box))
    ) {
      furniture.push({ from, to })
      isTaken.fill(1, from, to)
    } else if (
      box.tag === 'form' &&
      isSmall &&
      from >= start &&
      lines.slice(from, to).some(({ html }) => html.includes('<input type="password"'))
    ) {
      if (start >= 0 && from - start < 5) logIn ??= { from: start + 1, to }
    }
  }
  for (const line of lines.slice(0, Math.max(start, 1)))
    if (isRowOfLinks(line) && !isTaken[line.index]) furniture.push({ from: line.index, to: line.index + 1 })
  for (const list of lists) {
    for (const { box } of list.items)
      if (box.from > start && !isTaken[box.from]) items.push({ from: box.from, to: box.to })
  }
  for (const line of start < 0 || (posts.length > 0 && (posts[0] as Post).from < start + MAX_LINES_TO_DATE)
    ? []
    : lines.slice(start + 1, start + MAX_LINES_TO_DATE)) {
    if (line.width > MAX_DATELINE_WIDTH || isInItem(line) || line.parent.tag.startsWith('t')) break
    if (isDateline(line)) furniture.push({ from: line.index, to: line.index + 1 })
  }
  const goods =
    tables.reduce((sum, { from, to }) => sum + sums.of(from, to), 0) > sums.total * MIN_TABLES_SHARE
      ? tables
      : []
  const priced = lists.map((list) =>
    list.items.filter(
      ({ box }) =>
        box.from > start &&
        !isTaken[box.from] &&
        lines.slice(box.from, box.to).some(({ text }) => showsPrice(text)),
    ),
  )
  const longest = priced.reduce((a, b) => (b.length > a.length ? b : a), [])
  const isListing =
    !isStory && !/^product\b| Product(?:Group)?\b(?! Product)/.test(types) && longest.length >= MIN_GOODS
  for (const { box } of isListing ? longest : []) goods.push({ from: box.from, to: box.to })
  return { furniture, logIn, items, goods }
}

export function applyPriors(
  chances: Float32Array,
  { furniture, logIn, items, goods }: Priors,
  widths: number[],
): void {
  for (const { from, to } of goods)
    for (let index = from; index < to; index++)
      chances[index] = Math.max(chances[index] as number, FALLBACK_CHANCE)
  for (const { from, to } of furniture)
    for (let index = from; index < to; index++) chances[index] = (chances[index] as number) * FURNITURE_FACTOR
  const likely = new Sums(widths.length, (index) =>
    (chances[index] as number) > FALLBACK_CHANCE ? (widths[index] as number) : 0,
  )
  if (logIn !== undefined && likely.total < 3 * LITTLE_WIDTH) {
    // The line after the form is usually its help.
    chances
      .fill(0, 0, logIn.from)
      .fill(1, logIn.from, logIn.to)
      .fill(0, logIn.to + 1)
    return
  }
  const all = new Sums(widths.length, (index) => widths[index] as number)
  let [elsewhere, width, best] = [likely.total, 0, 0]
  for (const { from, to } of items) {
    elsewhere -= likely.of(from, to)
    width += all.of(from, to)
    for (let index = from; index < to; index++) best = Math.max(best, chances[index] as number)
  }
  if (elsewhere > Math.max(LITTLE_WIDTH, width * LITTLE_PART) || best >= FALLBACK_CHANCE) return
  // Their order among themselves is kept, so a side list does not rise with the listing.
  for (const { from, to } of items) {
    for (let index = from; index < to; index++)
      chances[index] = FALLBACK_CHANCE * Math.sqrt((chances[index] as number) / (best || 1))
  }
}
