import { type Entry, entryOf, readingOrder } from '../blocks/contents.ts'
import { type BlockId, MAX_CHILDREN } from '../blocks/ids.ts'
import { type Content, type Html, html } from '../render/html.ts'
import { compress, type Encoding } from '../serve/encoding.ts'
import { formatBytes } from '../usage/units.ts'
import { note, renderFoot, renderHeadline, renderNextPage, renderTop, titleOf } from './frame.ts'
import { labelOf, renderEntries, renderOutline } from './outline-list.ts'
import { blockPath, pathTo, renderContent, type View } from './view.ts'

/** TCP's first flight, headers included. */
export const MAX_FIRST_SCREEN_BYTES = 14_000

/** What a screen's status line and headers weigh, at most. A test holds them to it. */
export const HEADER_BYTES = 600
/** For the sentence on the bytes saved, which is written once the rest has been weighed. */
const SAVING_BYTES = 100

/** One block, and its place in the page. */
export interface Screen {
  entry: Entry
  block: string
  /** The reader asked for the page, not for this block by its ID. */
  isFirst: boolean
}

/** What a screen gives up, in turn, until it fits. The outline is never more than a tap away. */
const CUTS = [
  { entries: MAX_CHILDREN, isCompact: false },
  { entries: MAX_CHILDREN, isCompact: true },
  { entries: 12, isCompact: true },
  { entries: 4, isCompact: true },
  { entries: 0, isCompact: true },
]

/** Renders a block with the ways on from it, within the first flight wherever it can be. */
export async function renderScreen(view: View, screen: Screen, encoding: Encoding): Promise<string> {
  let page = ''
  for (const { entries, isCompact } of CUTS) {
    if (view.isCompact && !isCompact) continue
    const cut = { ...view, isCompact }
    const place = { blockid: screen.entry.id }
    const body = html`${renderBlockPart(cut, screen)}${renderWaysOn(cut, screen.entry, entries)}`
    page = `${body}${renderFoot(cut, place)}`
    const bytes = Buffer.from(page)
    const room = MAX_FIRST_SCREEN_BYTES - HEADER_BYTES - SAVING_BYTES
    if (!screen.isFirst && bytes.length <= room) return page
    const { length } = await compress(bytes, encoding)
    if (length <= room) return screen.isFirst ? `${body}${renderFoot(cut, place, length)}` : page
  }
  return screen.isFirst ? renderTooLarge({ ...view, isCompact: true }, screen.entry) : page
}

/** The page of an outline. */
export function renderOutlineScreen(view: View, id: BlockId): string {
  const entry = entryOf(view.page.contents, id)
  return html`${renderTop(view)}<main dir="${view.page.contents.head.direction}">
      <h1>${titleOf(view.page)}</h1>${entry && html`<h2>${labelOf(entry)}</h2>`}${renderOutline(view, id)}
    </main>${renderOverview(view)}${renderFoot(view, { blockid: id })}`.toString()
}

/** Blocks that are menus get a style of their own. */
export function renderSection(view: View, entry: Entry, block: string, isWhole = false): Html {
  const content = renderContent(view, block, isWhole)
  return entry.role === 'navigation' || entry.role === 'footer'
    ? html`<div class="w-menu">${content}</div>`
    : content
}

/** Whether the text of the page ends with this block: the last main one, or the first of a page that has none. */
export function endsText(order: Entry[], index: number): boolean {
  return order[index + 1]?.role !== 'main' && (index === 0 || order[index]?.role === 'main')
}

/** Such a block needs no label above it. */
export function beginsWithHeading(block: string): boolean {
  return /^(<a id="[^"]*"><\/a>)*<h[1-6]/.test(block)
}

function renderBlockPart(view: View, { entry, block }: Screen): Html {
  const { page } = view
  const isStart = readingOrder(page.contents)[0] === entry
  const title = isStart ? titleOf(page) : `${labelOf(entry)} · ${titleOf(page)}`
  const heading = isStart ? renderHeadline(view) : html`<h1 class="w-small">${titleOf(page)}</h1>`
  const hasHeading = entry.role === 'main' || beginsWithHeading(block)
  return html`${renderTop(view, title)}<main dir="${page.contents.head.direction}">
      ${heading}${!hasHeading && html`<h2>${labelOf(entry)}</h2>`}${renderSection(view, entry, block)}
    </main>`
}

/** The likeliest step is a button: the next page where the text ends, and otherwise the next block. */
function renderWaysOn(view: View, entry: Entry, maxEntries: number): Html {
  const { contents } = view.page
  const order = readingOrder(contents)
  const index = order.indexOf(entry)
  const [previous, next] = [order[index - 1], order[index + 1]]
  const nextPage = endsText(order, index) && renderNextPage(view)
  const mains = order.filter(({ role }) => role === 'main').length
  const onward = (to: Entry): Content =>
    to.role === 'main' ? `Read on: ${index + 2} of ${mains}` : html`Next: <bdi>${labelOf(to)}</bdi>`
  const button =
    nextPage ||
    (next && html`<a class="w-go" rel="next" href="${blockPath(view, next.id)}">${onward(next)}</a>`)
  const steps = [
    previous && html`<a rel="prev" href="${blockPath(view, previous.id)}">Previous</a> · `,
    next && nextPage && html`<a href="${blockPath(view, next.id)}">Next block</a> · `,
  ]
  return html`<nav lang="en">
      ${button}${order.length > 1 && renderOverview(view, steps)}${renderEntries(view, entry, maxEntries)}
    </nav>`
}

function renderOverview(view: View, before?: Content): Html {
  const { snapshot, leaves } = view.page.contents
  const size = formatBytes(leaves.reduce((sum, { bytes }) => sum + bytes, 0))
  return html`<p class="w-bar" lang="en">${before}
      <a href="${blockPath(view, snapshot)}">Outline</a> · <a href="${pathTo(view, { view: 'all' })}">Whole page</a> <small class="w-small">${size}</small>
    </p>`
}

/** The engine keeps its blocks within a budget, but a peer's need not, and a next page's address can be 8 KB. */
function renderTooLarge(view: View, entry: Entry): string {
  return html`${renderTop(view)}<main>${renderHeadline(view)}
      ${note('The start of this page is larger than usual.')}
      <a class="w-go" lang="en" rel="next" href="${blockPath(view, entry.id)}">Read it: ${formatBytes(entry.bytes)}</a>
    </main>${renderOverview(view)}`.toString()
}
