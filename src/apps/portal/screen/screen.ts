import { compress, type Encoding, estimateSize } from '../../../http/encoding.ts'
import { labelOf } from '../../../i18n/labels.ts'
import { type Entry, entryOf, readingOrder } from '../../../model/snapshot/contents.ts'
import { type BlockId, MAX_CHILDREN } from '../../../model/snapshot/ids.ts'
import { type Content, type Html, html } from '../../../render/html.ts'
import { inLanguage } from '../own-page.ts'
import { beginsWithHeading, endsText, type Loaded, renderContent } from './content.ts'
import {
  note,
  renderFoot,
  renderHeadline,
  renderImageChoices,
  renderNextPage,
  renderTop,
  titleOf,
} from './frame.ts'
import { renderEntries, renderLabel, renderOutline } from './outline-list.ts'
import { blockPath, type View, wholePath } from './view.ts'

/** TCP's first flight, headers included. */
export const MAX_FIRST_SCREEN_BYTES = 14_000

/** What a screen's status line and headers weigh, at most. A test holds them to it. */
export const HEADER_BYTES = 600

/** A screen whose estimated size is within this share of the budget is not compressed to check. Nearly all are. */
const SURE_SHARE = 0.7

/** No real block of this size compresses enough to fit, so compressing it is not tried. */
const MAX_TRIED_CHARS = 100_000

export interface Screen extends Loaded {
  /** The reader asked for the page, not for this block by its ID. */
  isFirst: boolean
}

/** What is left out of a screen, step by step, until it fits. The outline is never more than a tap away. */
const CUTS = [
  { entries: MAX_CHILDREN, isCompact: false },
  { entries: MAX_CHILDREN, isCompact: true },
  { entries: 12, isCompact: true },
  { entries: 4, isCompact: true },
  { entries: 0, isCompact: true },
]

/** Renders a block with its navigation, within the first flight wherever it can be. */
export async function renderScreen(view: View, screen: Screen, encoding: Encoding): Promise<string> {
  const room = MAX_FIRST_SCREEN_BYTES - HEADER_BYTES
  for (const { entries, isCompact } of screen.block.length > MAX_TRIED_CHARS ? [] : CUTS) {
    if (view.isCompact && !isCompact) continue
    const page = layOut({ ...view, isCompact }, screen, entries)
    const bytes = Buffer.from(page)
    if (bytes.length <= room) return page
    const estimate = estimateSize(bytes, encoding)
    const fits = estimate <= SURE_SHARE * room || (await compress(bytes, encoding)).length <= room
    if (fits) return page
  }
  if (screen.isFirst) return renderTooLarge({ ...view, isCompact: true }, screen.entry)
  return layOut(view, screen, MAX_CHILDREN)
}

/** The page of an outline. */
export function renderOutlineScreen(view: View, id: BlockId): string {
  const entry = entryOf(view.page.contents, id)
  return html`${renderTop(view)}<main dir="${view.page.contents.head.direction}">
      <h1>${titleOf(view.page)}</h1>${entry && html`<h2>${renderLabel(view, entry)}</h2>`}${renderOutline(view, id)}
    </main>${renderOverview(view)}${renderFoot(view, renderImageChoices(view, { blockid: id }))}`.toString()
}

function layOut(view: View, screen: Screen, maxEntries: number): string {
  const { page } = view
  const { entry, block } = screen
  const order = readingOrder(page.contents)
  const isStart = order[0] === entry
  const title = isStart ? titleOf(page) : `${labelOf(view.words, entry)} · ${titleOf(page)}`
  const heading = isStart ? renderHeadline(view) : html`<h1 class="w-small">${titleOf(page)}</h1>`
  const hasHeading = entry.role === 'main' || beginsWithHeading(block)
  // The choice of images comes before the first image, for a reader who pays for them.
  const choices = renderImageChoices(view, { blockid: entry.id })
  const hasImages = block.includes('<img ')
  const content = renderContent(view, screen)
  return html`${renderTop(view, { title, content, more: hasImages && choices })}<main dir="${page.contents.head.direction}">
      ${heading}${!hasHeading && html`<h2>${renderLabel(view, entry)}</h2>`}${content}
    </main>
    <nav ${inLanguage(view.words)}>${renderSteps(view, order, order.indexOf(entry))}${renderEntries(view, entry, maxEntries)}</nav>
    ${renderFoot(view, !hasImages && choices)}`.toString()
}

/** A button where the text goes on, in the next block or the next page, and plain links to the rest. */
function renderSteps(view: View, order: Entry[], index: number): Html {
  const { words } = view
  const [previous, next] = [order[index - 1], order[index + 1]]
  const nextPage = endsText(order, index) && renderNextPage(view)
  const goesOn = next !== undefined && next.role === order[index]?.role
  const mains = order.filter(({ role }) => role === 'main').length
  const onward =
    next?.role === 'main'
      ? words.say('readOn', { number: index + 2, total: mains })
      : next && words.parts('nextNamed', { label: renderLabel(view, next) })
  const nextPath = next && blockPath(view, next.id)
  const button = nextPage || (goesOn && html`<a class="w-go" rel="next" href="${nextPath}">${onward}</a>`)
  const steps = [
    previous && html`<a rel="prev" href="${blockPath(view, previous.id)}">${words.say('previous')}</a> · `,
    next && nextPage && html`<a href="${nextPath}">${words.say('nextBlock')}</a> · `,
    next && !button && html`<a rel="next" href="${nextPath}">${words.say('next')}</a> · `,
  ]
  return html`${button}${order.length > 1 && renderOverview(view, steps)}`
}

function renderOverview(view: View, before?: Content): Html {
  const { snapshot, leaves } = view.page.contents
  return html`<p class="w-bar" ${inLanguage(view.words)}>${before}
      <a href="${blockPath(view, snapshot)}">${view.words.say('outline')}</a> · <a href="${wholePath(view)}">${view.words.say('wholePage')} <small>(${view.words.say('blocks', { count: leaves.length })})</small></a>
    </p>`
}

/** The engine keeps its blocks within a budget, but a peer's need not, and a next page's address can be 8 KB. */
function renderTooLarge(view: View, entry: Entry): string {
  return html`${renderTop(view)}<main>${renderHeadline(view)}
      ${note(view, view.words.say('note.large'))}
      <a class="w-go" ${inLanguage(view.words)} rel="next" href="${blockPath(view, entry.id)}">${view.words.say('readLarge', { size: view.words.size(entry.bytes) })}</a>
    </main>${renderOverview(view)}`.toString()
}
