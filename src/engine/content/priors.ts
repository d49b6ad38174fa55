import { type Box, isHeading, isInItem, type Line, type Range, rangeOf, rangeOfLine } from '../clean/flow.ts'
import { Sums } from '../clean/sums.ts'
import { showsPrice } from '../extract/items.ts'
import type { Survey } from '../extract/survey.ts'
import { typesIn } from '../facts/metadata.ts'
import { timeIn } from '../facts/times.ts'
import { endingsOf } from './endings.ts'

/**
 * What the markup says outright. The scorer learned from full pages of the open web, and is unsure of small
 * ones, such as a log-in page or a short list of goods.
 */
export interface Priors {
  /** The page's own menus and footer, rows of links above its headline, a table of contents, a story's dateline and comments. */
  furniture: Range[]
  /** The part of that which markup tells. The rest is told by its words, which a manual may use for its own ends. */
  frame: Range[]
  /** What is main if the page has little else: a log-in form, or else the entries of its title lists. */
  logIn: Range | undefined
  items: Range[]
  hasHeadline: boolean
  /** The page says that it is one story or one product, or has a date under its headline. */
  hasOneSubject: boolean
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

/** Beside this much likely text, title lists lead to other stories. These were tuned by cross-validation. */
const MIN_TEXT_WIDTH = 400
const DOUBT_POWER = 1.5
/** A page that has one subject needs less text, and its title lists are doubted more. */
const MIN_STORY_WIDTH = 250
const STORY_DOUBT_POWER = 3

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

/** What the priors are judged against. */
interface Page {
  lines: Line[]
  widths: Sums
  url: string
  /** The headline's index, or -1. */
  start: number
  isStory: boolean
}

const isSmall = ({ from, to }: Range, { widths }: Page): boolean =>
  widths.of(from, to) <= Math.max(MAX_FURNITURE_WIDTH, widths.total * 0.3)

const isComments = (box: Box, { isStory, start, widths }: Page): boolean =>
  isStory &&
  start >= 0 &&
  widths.of(start, box.from) > MAX_FURNITURE_WIDTH &&
  (isNamedComments(box.source.attribute('id')) || isNamedComments(box.source.attribute('class')))

const isNamedComments = (names = ''): boolean =>
  /(?:^| )comment(?:s|s-area|s-section|s?-?list)(?: |$)/.test(names)

const isContents = (box: Box, page: Page): boolean =>
  box.to - box.from >= MIN_CONTENTS_LINES &&
  box.tag !== '' &&
  isSmall(box, page) &&
  isListOfJumps(box, page.lines, page.url)

const isFrame = (box: Box, page: Page): boolean =>
  isFurniture(box) && isSmall(box, page) && (page.start < box.from || page.start >= box.to) && !isInStory(box)

function furnitureAmong(boxes: Box[], page: Page): Range[] {
  const furniture: Range[] = []
  let end = 0
  for (const box of boxes) {
    if (box.from === box.to || box.from < end) continue
    if (!isComments(box, page) && !isContents(box, page) && !isFrame(box, page)) continue
    furniture.push(rangeOf(box))
    end = box.to
  }
  return furniture
}

const isForm = ({ tag }: Box): boolean => tag === 'form'
const isLargeTable = ({ tag, from, to }: Box): boolean => tag === 'table' && to - from >= MIN_TABLE_CELLS

export function priorsOf(survey: Survey): Priors {
  const { flow, headline, lists, meta, url, isThread } = survey
  const { lines, boxes, widths } = flow
  const start = headline.line?.index ?? -1
  const types = typesIn(meta)
  const saysStory =
    /article|BlogPosting/i.test(types) ||
    meta.has('article:published_time') ||
    headline.line?.parent.parent?.source.tag === 'article'
  const isStory = saysStory && !isThread
  const page = { lines, widths, url, start, isStory }

  const furniture = furnitureAmong(boxes, page)
  const isTaken = new Uint8Array(lines.length)
  for (const { from, to } of furniture) isTaken.fill(1, from, to)
  const isBelowHeadline = ({ from }: Range): boolean => from > start && !isTaken[from]
  const topRows = lines
    .slice(0, Math.max(start, 1))
    .filter(isRowOfLinks)
    .filter(({ index }) => !isTaken[index])
  const logIn = boxes
    .filter(isForm)
    .find(
      (box) =>
        start >= 0 &&
        box.from >= start &&
        box.from - start < 5 &&
        isSmall(box, page) &&
        hasPassword(box, lines),
    )
  const itemLists = lists.map(({ items }) => items.map(({ box }) => rangeOf(box)).filter(isBelowHeadline))
  const tables = boxes.filter(isLargeTable).filter(isBelowHeadline)
  const isOfTables =
    tables.reduce((sum, { from, to }) => sum + widths.of(from, to), 0) > widths.total * MIN_TABLES_SHARE
  const mayBeListing = !isStory && !/^product\b| Product(?:Group)?\b(?! Product)/.test(types)
  const datelines = datelinesOf(survey)
  const frame = furniture.concat(topRows.map(rangeOfLine))
  return {
    furniture: frame.concat(
      start >= 0 && !isThread ? endingsOf(flow, start) : [],
      datelines.map(rangeOfLine),
    ),
    frame,
    logIn: logIn && { from: start + 1, to: logIn.to },
    items: itemLists.flat(),
    hasHeadline: start >= 0,
    hasOneSubject: start >= 0 && (!mayBeListing || (datelines.length > 0 && !isThread)),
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
  const priced = lists.map((items) => items.filter(({ from, to }) => lines.slice(from, to).some(showsPrice)))
  const longest = priced.reduce((a, b) => (b.length > a.length ? b : a), [])
  return longest.length >= MIN_GOODS ? longest : []
}

function likelyWidths(chances: Float32Array, widths: Float64Array): Sums {
  const likely = new Float64Array(widths.length)
  for (let index = 0; index < widths.length; index++)
    if ((chances[index] as number) > FALLBACK_CHANCE) likely[index] = widths[index] as number
  return new Sums(likely)
}

/** Lowers the middling chances in some ranges, and leaves the sure ones nearly as they are. */
function doubt(chances: Float32Array, ranges: Range[], power: number): void {
  for (const { from, to } of ranges)
    for (let index = from; index < to; index++) chances[index] = (chances[index] as number) ** power
}

export function applyPriors(
  chances: Float32Array,
  { furniture, logIn, items, goods, hasHeadline, hasOneSubject }: Priors,
  widths: Float64Array,
): void {
  for (const { from, to } of goods)
    for (let index = from; index < to; index++)
      chances[index] = Math.max(chances[index] as number, FALLBACK_CHANCE)
  for (const { from, to } of furniture)
    for (let index = from; index < to; index++) chances[index] = (chances[index] as number) * FURNITURE_FACTOR
  const likely = likelyWidths(chances, widths)
  if (logIn !== undefined && likely.total < 3 * LITTLE_WIDTH) {
    // The line after the form is usually its help.
    chances
      .fill(0, 0, logIn.from)
      .fill(1, logIn.from, logIn.to)
      .fill(0, logIn.to + 1)
    return
  }
  const all = new Sums(widths)
  let elsewhere = likely.total
  let width = 0
  let best = 0
  for (const { from, to } of items) {
    elsewhere -= likely.of(from, to)
    width += all.of(from, to)
    for (let index = from; index < to; index++) best = Math.max(best, chances[index] as number)
  }
  if (hasOneSubject && elsewhere > MIN_STORY_WIDTH) {
    doubt(chances, items, STORY_DOUBT_POWER)
    return
  }
  if (hasHeadline && elsewhere > MIN_TEXT_WIDTH) doubt(chances, items, DOUBT_POWER)
  if (elsewhere > Math.max(LITTLE_WIDTH, width * LITTLE_PART) || best >= FALLBACK_CHANCE) return
  // Their order among themselves is kept, so a side list does not rise with the listing.
  for (const { from, to } of items) {
    for (let index = from; index < to; index++)
      chances[index] = FALLBACK_CHANCE * Math.sqrt((chances[index] as number) / (best || 1))
  }
}
