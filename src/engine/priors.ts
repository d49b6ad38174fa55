import { type Box, isHeading, isInItem, type Line, namesOf, type Range } from './flow.ts'
import { showsPrice } from './items.ts'
import { THREAD_URL } from './posts.ts'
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

const rangeOf = ({ from, to }: Range): Range => ({ from, to })
const rangeOfLine = ({ index }: Line): Range => ({ from: index, to: index + 1 })

export function priorsOf(survey: Survey): Priors {
  const { flow, headline, lists, meta, url } = survey
  const { lines, boxes } = flow
  const widths = new Sums(lines.length, (index) => (lines[index] as Line).width)
  const start = headline.line?.index ?? -1
  const types = `${meta.get('og:type')} ${meta.get('#types')}`
  const saysStory =
    /article|BlogPosting/i.test(types) ||
    meta.has('article:published_time') ||
    headline.line?.parent.parent?.source.tag === 'article'
  const isStory = saysStory && !/Discussion|QAPage/.test(types) && !THREAD_URL.test(url)
  const isSmall = ({ from, to }: Range): boolean =>
    widths.of(from, to) <= Math.max(MAX_FURNITURE_WIDTH, widths.total * 0.3)
  const isComments = (box: Box): boolean =>
    isStory &&
    start >= 0 &&
    widths.of(start, box.from) > MAX_FURNITURE_WIDTH &&
    / comments(?:-area|-section)?(?: |$)/.test(namesOf(box))
  const isContents = (box: Box): boolean =>
    box.to - box.from >= MIN_CONTENTS_LINES &&
    box.tag !== '' &&
    isSmall(box) &&
    isListOfJumps(box, lines, url)
  const isFrame = (box: Box): boolean =>
    isFurniture(box) && isSmall(box) && (start < box.from || start >= box.to) && !isInStory(box)

  const isTaken = new Uint8Array(lines.length)
  const furniture = boxes.filter((box) => {
    if (box.from === box.to || isTaken[box.from] || !(isComments(box) || isContents(box) || isFrame(box)))
      return false
    isTaken.fill(1, box.from, box.to)
    return true
  })
  const isBelowHeadline = ({ from }: Range): boolean => from > start && !isTaken[from]
  const topRows = lines
    .slice(0, Math.max(start, 1))
    .filter((line) => isRowOfLinks(line) && !isTaken[line.index])
  const logIn = boxes.find(
    (box) =>
      box.tag === 'form' &&
      start >= 0 &&
      box.from >= start &&
      box.from - start < 5 &&
      isSmall(box) &&
      hasPassword(box, lines),
  )
  const itemLists = lists.map(({ items }) => items.map(({ box }) => rangeOf(box)).filter(isBelowHeadline))
  const tables = boxes.filter(
    (box) => box.tag === 'table' && box.to - box.from >= MIN_TABLE_CELLS && isBelowHeadline(box),
  )
  const isOfTables =
    tables.reduce((sum, { from, to }) => sum + widths.of(from, to), 0) > widths.total * MIN_TABLES_SHARE
  const mayBeListing = !isStory && !/^product\b| Product(?:Group)?\b(?! Product)/.test(types)
  return {
    furniture: furniture.map(rangeOf).concat(topRows.map(rangeOfLine), datelinesOf(survey).map(rangeOfLine)),
    logIn: logIn && { from: start + 1, to: logIn.to },
    items: itemLists.flat(),
    goods: (isOfTables ? tables.map(rangeOf) : []).concat(mayBeListing ? goodsAmong(itemLists, lines) : []),
  }
}

function hasPassword({ from, to }: Range, lines: Line[]): boolean {
  return lines.slice(from, to).some(({ html }) => html.includes('<input type="password"'))
}

/** A thread's first date is its first post's, and stays. */
function datelinesOf({ flow: { lines }, headline: { line }, posts }: Survey): Line[] {
  if (line === undefined || (posts[0]?.from ?? Infinity) < line.index + MAX_LINES_TO_DATE) return []
  const below = lines.slice(line.index + 1, line.index + MAX_LINES_TO_DATE)
  const end = below.findIndex(
    (next) => next.width > MAX_DATELINE_WIDTH || isInItem(next) || next.parent.tag.startsWith('t'),
  )
  return below.slice(0, end < 0 ? undefined : end).filter(isDateline)
}

/** The longest list of items with prices, if it is long enough to be a listing. */
function goodsAmong(lists: Range[][], lines: Line[]): Range[] {
  const priced = lists.map((items) =>
    items.filter(({ from, to }) => lines.slice(from, to).some(({ text }) => showsPrice(text))),
  )
  const longest = priced.reduce((a, b) => (b.length > a.length ? b : a), [])
  return longest.length >= MIN_GOODS ? longest : []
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
