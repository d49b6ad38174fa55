import { Box, type Flow, type Item, isHeading, type Line, type Link, type Picture, widthOf } from './flow.ts'
import { timeIn } from './times.ts'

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

export function showsPrice(text: string): boolean {
  return (
    text.length < 100 &&
    /[$€£¥₹￥] ?\d|(?:USD|EUR|GBP|CHF|Rs\.?) ?\d|\d\s?(?:€|元|円|원|₽|zł|USD|kr)/.test(text)
  )
}

/** Finds runs of like siblings that each lead to a page of their own, and marks their boxes as items. */
export function findItemLists({ boxes, lines }: Flow): ItemList[] {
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
    const children = box.children.filter((child) => child instanceof Box)
    let items = itemsAmong(children, lines)
    // A grid may put its cards in rows of two.
    if (
      items.length === 0 &&
      children.every((row) => row.children.length <= 2 && row.tag === '' && row.shape === children[0]?.shape)
    ) {
      items = itemsAmong(
        children.flatMap((row) => row.children.filter((child) => child instanceof Box)),
        lines,
      )
    }
    if (items.length > 0) lists.push({ box, items })
    for (const item of items) {
      item.box.item = item
      isTaken.fill(1, item.box.from, item.box.to)
    }
  }
  return lists
}

function itemsAmong(siblings: Box[], lines: Line[]): Item[] {
  if (siblings.length < MIN_ITEMS) return []
  const groups = new Map<number, Box[]>()
  for (const box of siblings) {
    const { shape } = box
    if (groups.get(shape)?.push(box) === undefined) groups.set(shape, [box])
  }
  return [...groups.values()].flatMap((group) => {
    if (group.length < MIN_ITEMS) return []
    const items = group.flatMap((box) => readItem(box, lines) ?? [])
    const isList =
      items.length >= Math.max(MIN_ITEMS, group.length * 0.6) &&
      items.filter(isMoreThanMenuEntry).length >= items.length * 0.6 &&
      new Set(items.map(({ link }) => link.url.replace(/#.*/, ''))).size >= items.length * 0.7
    return isList ? items : []
  })
}

function isMoreThanMenuEntry({ link, titleLine, picture, summary, time, box }: Item): boolean {
  if (
    box.to - box.from === 1 &&
    (time !== undefined || (picture !== undefined && showsPrice(titleLine.text)))
  )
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
  if (box.to - box.from > MAX_ITEM_LINES || box.from === box.to || !/^(?:|li|figure)$/.test(box.tag))
    return undefined
  const isInOwnForm = (line: Line): boolean => {
    for (let at = line.parent; at !== box; at = at.parent as Box) if (at.tag === 'form') return true
    return false
  }
  const lines = allLines.slice(box.from, box.to).filter((line) => !isInOwnForm(line))
  let title: { line: Line; link: Link; score: number } | undefined
  let width = 0
  let linkLines = 0
  for (const line of lines) {
    if (line.controls > 0 || line.tag === 'pre' || line.parent.tag === 'td' || line.links.length > 12)
      return undefined
    if (
      line.linkChars > line.text.length * 0.8 &&
      line.links[0]?.url !== title?.link.url &&
      line.parent.tag === 'li' &&
      line.parent !== box
    )
      linkLines++
    for (const link of line.links) {
      // A link in the middle of a sentence is not a title, nor is one that follows much text.
      if (
        link.text.length < 2 ||
        width > 150 ||
        (link.text.length < line.text.length * 0.4 && !line.text.startsWith(link.text))
      )
        continue
      const score =
        Math.min(widthOf(link.text), 60) +
        (isHeading(line) ? 100 : 0) -
        (link.url === title?.link.url ? 25 : 0)
      if (
        score > (title?.score ?? 0) &&
        link.text.length - (timeIn(link.text)?.length ?? 0) > link.text.length / 3
      )
        title = { line, link, score }
    }
    width += line.width
  }
  if (title === undefined || width > MAX_ITEM_WIDTH || linkLines > 3) return undefined
  const { line: titleLine, link } = title
  const others = lines.filter((line) => line !== titleLine)
  const picture = lines.find(({ pictures }) => pictures.some(isPictureOfItem))?.pictures.find(isPictureOfItem)
  const summary = others.find(({ text, width }) => width >= 50 && text !== link.text)
  const texts = [
    titleLine.text.replace(link.text, ''),
    ...others.filter((line) => line !== summary).map(({ text }) => text),
  ]
  return { box, titleLine, link, picture, summary, time: texts.map(timeIn).find(Boolean) }
}
