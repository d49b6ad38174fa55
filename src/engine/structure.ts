import { Box, isHeading, type Line, type Range } from './flow.ts'
import { shapeOf, showsPrice } from './items.ts'
import { type Priors, priorsOf } from './priors.ts'
import type { Survey } from './survey.ts'
import { timeIn } from './times.ts'

/** What keeps a page readable when its lines are sorted one by one. It refers to lines by their index. */
export interface Structure {
  widths: number[]
  priors: Priors
  /** What goes to one region together: a data table, a title list, a small form, a plain list. */
  wholes: Range[]
  /** Lines with no text, which the scorer cannot judge, each with the nearest container that has some. */
  wordless: Array<Range & { index: number; isContent: boolean }>
  /** Headings, which go with the text below them. */
  headings: number[]
  /** Code, which must not go missing from between two main lines. */
  code: number[]
  /** The posts of a thread, each with the lines that say who wrote it and when. */
  posts: Array<Range & { byline: number[] }>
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
const MIN_CONTENT_PIXELS = 100
/** A post's byline is among its first lines. */
const MAX_BYLINE_LINES = 12
const MAX_BYLINE_CHARS = 80

export function structureOf(survey: Survey): Structure {
  const { lines } = survey.flow
  const widths = lines.map(({ width }) => width)
  const { line: headline } = survey.headline
  const indexesOf = (test: (line: Line) => boolean): number[] => lines.filter(test).map(({ index }) => index)
  return {
    widths,
    priors: priorsOf(survey, widths),
    wholes: wholesOf(survey),
    wordless: wordlessOf(lines),
    headings: indexesOf((line) => isHeading(line) && line !== headline && line.text !== ''),
    code: indexesOf(({ tag }) => tag === 'pre'),
    posts: postsOf(survey),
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
      lines.slice(from, to).reduce((sum, { text }) => sum + text.length, 0) <= MAX_WHOLE_FORM_CHARS
    const isPlainList =
      (tag === 'ul' || tag === 'ol') && to - from <= MAX_WHOLE_LIST_LINES && to - from === children.length
    if (item === undefined && tag !== 'table' && !isSmallForm && !isPlainList) continue
    wholes.push({ from, to })
    end = to
  }
  return wholes
}

function wordlessOf(lines: Line[]): Structure['wordless'] {
  const textsBefore = [0]
  for (const { text, index } of lines)
    textsBefore.push((textsBefore[index] as number) + (text === '' ? 0 : 1))
  return lines
    .filter(({ text }) => text === '')
    .map((line) => {
      let box = line.parent
      while (box.parent !== undefined && textsBefore[box.from] === textsBefore[box.to]) box = box.parent
      return { index: line.index, from: box.from, to: box.to, isContent: showsContent(line) }
    })
}

/** Whether a line shows a picture for its own sake: not an icon, and not the face of a link to another page. */
function showsContent({ pictures, links }: Line): boolean {
  const isPicture = ({ url, width = Infinity }: Line['pictures'][0]): boolean =>
    width >= MIN_CONTENT_PIXELS && !/logo|icon|avatar|sprite|badge|\.svg/i.test(url)
  return pictures.some(isPicture) && links.every(({ url }) => /\.(?:jpe?g|png|webp|gif)\b/i.test(url))
}

/** Like siblings that each begin with a date. */
function postsOf({ flow: { lines, boxes } }: Survey): Structure['posts'] {
  const posts: Structure['posts'] = []
  const isTaken = new Uint8Array(lines.length)
  for (const { children, from, to } of boxes) {
    if (children.length < 3 || to - from < 6 || isTaken[from]) continue
    const runs = new Map<string, Structure['posts']>()
    for (const child of children) {
      if (
        !(child instanceof Box) ||
        child.item !== undefined ||
        child.tag.startsWith('t') ||
        child.to - child.from < 2
      )
        continue
      const start = lines
        .slice(child.from, Math.min(child.to, child.from + MAX_BYLINE_LINES))
        .filter(({ text }) => text.length > 2 && text.length < MAX_BYLINE_CHARS)
      const dated = start.filter(({ text }) => timeIn(text) !== undefined)
      // A profile beside the post may give a date of its own, before the post's.
      const when = dated.find(({ lead }) => lead?.tag === 'time') ?? dated.at(-1)
      if (when === undefined) continue
      const who = start.find(
        (line) =>
          !dated.includes(line) &&
          line.links.length === 1 &&
          /\p{L}{2}/u.test(line.text) &&
          line.text.length < 30,
      )
      const post = {
        from: child.from,
        to: child.to,
        byline: who === undefined || who.index > when.index + 2 ? [when.index] : [who.index, when.index],
      }
      if (runs.get(shapeOf(child))?.push(post) === undefined) runs.set(shapeOf(child), [post])
    }
    for (const run of runs.values()) {
      for (const post of run.length >= 3 ? run : []) {
        posts.push(post)
        isTaken.fill(1, post.from, post.to)
      }
    }
  }
  return posts
}

function canLeaveOut(line: Line): boolean {
  for (let box: Box | undefined = line.parent; box; box = box.parent)
    if (box.item || box.tag === 'tr') return false
  return line.pictures.length === 0
}

function priceOf({ flow, headline: { line }, meta }: Survey): number {
  if (line === undefined || !/product/i.test(`${meta.get('og:type')} ${meta.get('#types')}`)) return -1
  return (
    flow.lines.slice(line.index + 1, line.index + MAX_LINES_TO_PRICE).find(({ text }) => showsPrice(text))
      ?.index ?? -1
  )
}
