import type { Contents, Entry } from '../../../model/snapshot/contents.ts'
import type { BlockId } from '../../../model/snapshot/ids.ts'
import type { Role } from '../../../model/snapshot/outline.ts'
import { type Content, type Html, html } from '../../../render/html.ts'
import { formatBytes } from '../../../usage/units.ts'
import { blockPath, type View } from './view.ts'

const ROLE_NAMES: Record<Role, string> = {
  main: 'Main content',
  list: 'List',
  navigation: 'Menu',
  comments: 'Comments',
  form: 'Form',
  aside: 'Side content',
  footer: 'Footer',
}

/** The last of these is listed first. */
const LISTED_FIRST: Role[] = ['comments', 'main']

/** An outline's page also opens the outlines in it, while that stays within this many links. */
const MAX_NESTED_ENTRIES = 100

export function labelOf({ label, role }: Entry): string {
  return label || ROLE_NAMES[role]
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
    return target === shown ? [] : [renderItem(view, entry, target.id, leaves.length)]
  })
  return items.length > 0 && maxEntries > 0 && html`<ul class="w-list">${items.slice(0, maxEntries)}</ul>`
}

/** The whole of one outline, as a table of contents. */
export function renderOutline(view: View, id: BlockId): Html {
  const { contents } = view.page
  const entries = entriesOf(contents, id)
  let room = MAX_NESTED_ENTRIES - entries.length
  const items = entries.map((entry) => {
    const children = entriesOf(contents, entry.id)
    if (children.length === 0) return renderItem(view, entry, entry.id, 1)
    if (children.length > room)
      return renderItem(view, entry, entry.id, leavesBelow(contents, entry.id).length)
    room -= children.length
    const nested = children.map((child) =>
      renderItem(view, child, child.id, child.outline ? leavesBelow(contents, child.id).length : 1),
    )
    return html`<li><h3 dir="auto">${labelOf(entry)}</h3><blockquote><ul class="w-list">${nested}</ul></blockquote>`
  })
  return html`<ul class="w-list">${items}</ul>`
}

function renderItem(view: View, entry: Entry, target: BlockId, blocks: number): Content {
  const size = blocks > 1 ? `${blocks} blocks` : formatBytes(entry.bytes)
  return html`<li><a href="${blockPath(view, target)}"><bdi>${labelOf(entry)}</bdi> <small class="w-small" dir="ltr">${size}</small></a>`
}

function leavesBelow(contents: Contents, id: BlockId): Entry[] {
  const entries = contents.outlines.get(id)?.entries ?? []
  return entries.flatMap((entry) => (entry.outline ? leavesBelow(contents, entry.id) : [entry]))
}
