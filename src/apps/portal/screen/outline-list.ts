import { kindOf, labelOf } from '../../../i18n/labels.ts'
import type { Contents, Entry } from '../../../model/snapshot/contents.ts'
import type { BlockId } from '../../../model/snapshot/ids.ts'
import type { Role } from '../../../model/snapshot/outline.ts'
import { type Content, type Html, html } from '../../../render/html.ts'
import { inLanguage } from '../own-page.ts'
import { blockPath, type View } from './view.ts'

/** The last of these is listed first. */
const LISTED_FIRST: Role[] = ['comments', 'main']

/** An outline's page also opens the outlines in it, while that stays within this many links. */
const MAX_NESTED_ENTRIES = 100

/** An entry's label, marked with its language: the page's if the words are its own, and otherwise the reader's. */
export function renderLabel({ words, page }: View, entry: Entry): Html {
  const { language } = kindOf(entry) ? words : page.contents.head
  const isSame = words.language === page.contents.head.language
  return html`<bdi${!isSame && html` lang="${language}"`}>${labelOf(words, entry)}</bdi>`
}

/** The children of an outline, main content first and then its comments. */
function entriesOf(contents: Contents, id: BlockId): Entry[] {
  const entries = contents.outlines.get(id)?.entries ?? []
  return entries.toSorted((a, b) => LISTED_FIRST.indexOf(b.role) - LISTED_FIRST.indexOf(a.role))
}

/**
 * The top of the outline, for the foot of a screen, less what would only lead back to that screen. One tap
 * gives content, unless the entry holds several kinds of it.
 */
export function renderEntries(view: View, shown: Entry, maxEntries: number): Content {
  const { contents } = view.page
  const items = entriesOf(contents, contents.snapshot).flatMap((entry) => {
    const leaves = entry.outline ? leavesBelow(contents, entry.id) : [entry]
    const [first = entry] = leaves
    const target = leaves.every(({ role }) => role === first.role) ? first : entry
    return target === shown ? [] : [renderItem(view, renderLabel(view, entry), target.id, leaves)]
  })
  return items.length > 0 && maxEntries > 0 && renderList(view, items.slice(0, maxEntries))
}

/** The whole of one outline, as a table of contents. */
export function renderOutline(view: View, id: BlockId): Html {
  const { contents } = view.page
  const entries = entriesOf(contents, id)
  let room = MAX_NESTED_ENTRIES - entries.length
  // A long part is stored in runs of blocks, and a run has no name but those of its two ends.
  const link = (entry: Entry, isRun: boolean): Content => {
    const leaves = entry.outline ? leavesBelow(contents, entry.id) : [entry]
    const ends = isRun && leaves.length > 1 ? [leaves[0], leaves.at(-1)] : [entry]
    const label = ends.map((end, index) => [index > 0 && ' … ', renderLabel(view, end as Entry)])
    return renderItem(view, label, entry.id, leaves)
  }
  const items = entries.map((entry) => {
    const choices = [leavesBelow(contents, entry.id), entriesOf(contents, entry.id)]
    const children = choices.find(({ length }) => length <= room) ?? []
    if (children.length === 0) return link(entry, id !== contents.snapshot)
    room -= children.length
    const nested = renderList(
      view,
      children.map((child) => link(child, true)),
    )
    // The title stands above the list already.
    const named = entry.label === contents.head.title ? { ...entry, label: '' } : entry
    return html`<li><h3>${renderLabel(view, named)}</h3><blockquote>${nested}</blockquote>`
  })
  return renderList(view, items)
}

function renderList({ words }: View, items: Content): Html {
  return html`<ul class="w-list" ${inLanguage(words)}>${items}</ul>`
}

function renderItem(view: View, label: Content, target: BlockId, leaves: Entry[]): Content {
  const { words } = view
  const size =
    leaves.length > 1 ? words.say('blocks', { count: leaves.length }) : words.size(leaves[0]?.bytes ?? 0)
  return html`<li><a href="${blockPath(view, target)}">${label} <small class="w-small">${size}</small></a>`
}

function leavesBelow(contents: Contents, id: BlockId): Entry[] {
  const entries = contents.outlines.get(id)?.entries ?? []
  return entries.flatMap((entry) => (entry.outline ? leavesBelow(contents, entry.id) : [entry]))
}
