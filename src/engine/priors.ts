import type { Box, Line, Range } from './flow.ts'
import { Sums } from './sums.ts'
import type { Survey } from './survey.ts'

/**
 * What the markup says outright. The scorer learned from full pages of the open web, and is unsure of small
 * ones, such as a log-in page or a short list of goods.
 */
export interface Priors {
  /** The page's own menus and footer, and the rows of links above its headline. */
  furniture: Range[]
  /** What is main if the page has little else: a log-in form, or else the entries of its title lists. */
  logIn: Range | undefined
  items: Range[]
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

export function priorsOf({ flow: { boxes, lines }, headline, lists }: Survey, widths: number[]): Priors {
  const sums = new Sums(lines.length, (index) => widths[index] as number)
  const start = headline.line?.index ?? -1
  const furniture: Range[] = []
  const items: Range[] = []
  let logIn: Range | undefined
  const isTaken = new Uint8Array(lines.length)
  for (const box of boxes) {
    const { from, to } = box
    if (isTaken[from]) continue
    const isSmall = sums.of(from, to) <= Math.max(MAX_FURNITURE_WIDTH, sums.total * 0.3)
    if (isSmall && isFurniture(box) && (start < from || start >= to) && !isInStory(box)) {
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
  return { furniture, logIn, items }
}

export function applyPriors(
  chances: Float32Array,
  { furniture, logIn, items }: Priors,
  widths: number[],
): void {
  for (const { from, to } of furniture)
    for (let index = from; index < to; index++) chances[index] = (chances[index] as number) * FURNITURE_FACTOR
  const likely = new Sums(widths.length, (index) =>
    (chances[index] as number) > FALLBACK_CHANCE ? (widths[index] as number) : 0,
  )
  if (logIn !== undefined && likely.total < 3 * LITTLE_WIDTH)
    return void chances.fill(1, logIn.from, logIn.to)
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
