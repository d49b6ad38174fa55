import {
  type Box,
  boxesIn,
  byShape,
  type Flow,
  type Item,
  isHeading,
  type Line,
  type Link,
  type Picture,
  widthOf,
} from '../clean/flow.ts'
import { timeIn } from '../facts/times.ts'
import { withoutFragment } from '../parse/urls.ts'

/** A title list, or a run of cards. */
export interface ItemList {
  box: Box
  items: Item[]
}

const MIN_ITEMS = 3
const MAX_ITEM_LINES = 24
const MAX_ITEM_WIDTH = 800
/** Shorter links are menu entries, unless something else marks them as titles. */
const MIN_TITLE_WIDTH = 18
const MIN_PICTURE_PIXELS = 48

export function showsPrice({ text }: Line): boolean {
  return (
    text.length < 100 &&
    /[$€£¥₹￥] ?\d|(?:USD|EUR|GBP|CHF|Rs\.?) ?\d|\d\s?(?:€|元|円|원|₽|zł|USD|kr)/.test(text)
  )
}

/** Finds runs of like siblings that each lead to a page of their own, and marks their boxes as items. */
export function findItemLists({ boxes, lines }: Flow, isThread: boolean): ItemList[] {
  const lists: ItemList[] = []
  const isTaken = new Uint8Array(lines.length)
  for (const box of boxes) {
    if (
      box.to - box.from < MIN_ITEMS ||
      box.children.length < 2 ||
      box.tag.startsWith('t') ||
      isTaken[box.from]
    )
      continue
    const children = boxesIn(box)
    let items = itemsAmong(children, lines)
    if (items.length === 0 && isGrid(children)) items = itemsAmong(children.flatMap(boxesIn), lines)
    if (items.length === 0 || (isThread && 2 * items.filter(leadsToProfile).length >= items.length)) continue
    lists.push({ box, items })
    for (const item of items) {
      item.box.item = item
      isTaken.fill(1, item.box.from, item.box.to)
    }
  }
  return lists
}

/** A short post is not an item whose title is its writer's name. */
const leadsToProfile = ({ link }: Item): boolean => /\/(?:members?|users?|u|profiles?)[/.]/.test(link.url)

/** A grid may put its cards in rows of two. */
function isGrid(rows: Box[]): boolean {
  for (const { children, tag, shape } of rows)
    if (children.length > 2 || tag !== '' || shape !== rows[0]?.shape) return false
  return true
}

function itemsAmong(siblings: Box[], lines: Line[]): Item[] {
  const found: Item[] = []
  if (siblings.length < MIN_ITEMS) return found
  for (const group of byShape(siblings)) if (group.length >= MIN_ITEMS) addList(group, lines, found)
  return found
}

const addressOf = ({ link }: Item): string => withoutFragment(link.url)

function addList(group: Box[], lines: Line[], found: Item[]): void {
  const items: Item[] = []
  for (const box of group) {
    const item = readItem(box, lines)
    if (item !== undefined) items.push(item)
  }
  const isList =
    items.length >= Math.max(MIN_ITEMS, group.length * 0.6) &&
    items.filter(isMoreThanMenuEntry).length >= items.length * 0.6 &&
    new Set(items.map(addressOf)).size >= items.length * 0.7
  if (isList) for (const item of items) found.push(item)
}

function isMoreThanMenuEntry({ link, titleLine, picture, summary, time, box }: Item): boolean {
  if (box.to - box.from === 1 && (time !== undefined || (picture !== undefined && showsPrice(titleLine))))
    return true
  if (isHeading(titleLine) && (picture !== undefined || summary !== undefined || time !== undefined))
    return true
  return (
    widthOf(link.text) >= MIN_TITLE_WIDTH + 6 ||
    (picture !== undefined && box.to - box.from > (summary === undefined ? 1 : 3)) ||
    (widthOf(link.text) >= MIN_TITLE_WIDTH && box.to - box.from > 1)
  )
}

const isPictureOfItem = ({ width = Infinity }: Picture): boolean => width >= MIN_PICTURE_PIXELS

function readItem(box: Box, allLines: Line[]): Item | undefined {
  const { from, to, tag } = box
  if (to - from > MAX_ITEM_LINES || from === to || (tag !== '' && tag !== 'li' && tag !== 'figure'))
    return undefined
  const lines: Line[] = []
  for (let index = from; index < to; index++)
    if (!isInFormOf(box, allLines[index] as Line)) lines.push(allLines[index] as Line)
  const title = titleAmong(lines, box)
  return title && describeItem(box, lines, title)
}

function isInFormOf(box: Box, line: Line): boolean {
  for (let at = line.parent; at !== box; at = at.parent as Box) if (at.tag === 'form') return true
  return false
}

interface Title {
  line: Line
  link: Link
  score: number
}

/** Gives nothing if the lines are not those of an item. */
function titleAmong(lines: Line[], box: Box): Title | undefined {
  let title: Title | undefined
  let width = 0
  let linkLines = 0
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] as Line
    const { links, parent } = line
    if (line.controls > 0 || line.tag === 'pre' || parent.tag === 'td' || links.length > 12) return undefined
    const isSubEntry = parent.tag === 'li' && parent !== box && line.linkChars > line.text.length * 0.8
    if (isSubEntry && links[0]?.url !== title?.link.url) linkLines++
    // A link that follows much text is not a title.
    for (let place = 0; place < links.length && width <= 150; place++)
      title = betterTitle(title, line, links[place] as Link)
    width += line.width
  }
  return width > MAX_ITEM_WIDTH || linkLines > 3 ? undefined : title
}

function betterTitle(title: Title | undefined, line: Line, link: Link): Title | undefined {
  const { text, url } = link
  const { length } = text
  const isInSentence = length < line.text.length * 0.4 && !line.text.startsWith(text)
  if (length < 2 || isInSentence) return title
  const score = Math.min(widthOf(text), 60) + (isHeading(line) ? 100 : 0) - (url === title?.link.url ? 25 : 0)
  const isBetter = score > (title?.score ?? 0) && length - (timeIn(text)?.length ?? 0) > length / 3
  return isBetter ? { line, link, score } : title
}

function describeItem(box: Box, lines: Line[], { line: titleLine, link }: Title): Item {
  let picture: Picture | undefined
  let summary: Line | undefined
  let time = titleLine.text === link.text ? undefined : timeIn(titleLine.text.replace(link.text, ''))
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] as Line
    if (line.pictures.length > 0) picture ??= line.pictures.find(isPictureOfItem)
    if (line === titleLine) continue
    if (summary === undefined && line.width >= 50 && line.text !== link.text) summary = line
    else time ??= timeIn(line.text)
  }
  return { box, titleLine, link, picture, summary, time }
}
