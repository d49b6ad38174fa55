import type { Words } from '../../../i18n/words.ts'
import { ageOf } from '../../../model/record-order.ts'
import { secrecyOf } from '../../../model/sharing.ts'
import type { BlockId } from '../../../model/snapshot/ids.ts'
import { type Content, html } from '../../../render/html.ts'
import type { ShownPage } from '../collections/kept-page.ts'
import { type ImageChoice, type Provenance, type ReadQuery, readPath } from '../links.ts'

/** A page, and how one reader is shown it. */
export interface View {
  page: ShownPage
  words: Words
  /** What the reader chose, which every link carries on. */
  choice: ImageChoice | undefined
  /** What is shown: the choice, or else the default for this browser. */
  images: ImageChoice
  /** The reader asked for a block of a snapshot that is gone. */
  hasChanged: boolean
  /** The reader asked for a copy that is no longer the page's own. */
  isEarlier: boolean
  /** Links to this page leave its address out, to save bytes. */
  isCompact: boolean
  node: { name: string; peerId: string; fetches: boolean }
  now: number
}

/** An address longer than this is not worth repeating in each link to its own blocks. */
export const MAX_REPEATED_URL_CHARS = 400

const EARLIEST_ARCHIVE_TIME = Date.UTC(1991, 0)

/** A link to another view of the same page. */
export function pathTo({ page, choice, isCompact }: View, query: ReadQuery = {}): string {
  const rest = { ...query, collection: page.kept?.ref, images: query.images ?? choice }
  if (!isCompact) return readPath({ url: page.record.url, ...rest })
  return readPath({ ...rest, blockid: query.blockid ?? page.contents.snapshot })
}

/** For a link from a row of this page, which stays in the page's collection. */
export function provenanceFor(view: View, row: BlockId, address: string): Provenance | undefined {
  const { kept } = view.page
  return kept && !kept.lacks.includes(address)
    ? { collection: kept.ref }
    : liveProvenanceFor(view, row, address)
}

/** For a link to the live web. Only an address that looks like a secret needs the proof that it is none. */
export function liveProvenanceFor({ page }: View, row: BlockId, address: string): Provenance | undefined {
  return page.shared && secrecyOf(address) !== 'ordinary' ? { in: row } : undefined
}

/** After the text of a link to the next page or the feed, if that leaves the collection. */
export function leavingMark({ page, words }: View, address: string): Content {
  return (
    page.kept?.lacks.includes(address) &&
    html` <small class="w-out">(${words.say('collections.leaves')})</small>`
  )
}

/** A record that is older than w2m has a wrong clock. An imported archive may really be that old. */
export function ageOfPage({ page: { record, kept }, now }: View): number | undefined {
  const isArchived = kept && record.fetchedAt >= EARLIEST_ARCHIVE_TIME && record.fetchedAt <= now
  return isArchived ? now - record.fetchedAt : ageOf(record, now)
}

export function blockPath(view: View, blockid: BlockId): string {
  return pathTo(view, { blockid })
}

/** Where asking for the page again would cost its origin a request, the link names the snapshot. */
export function wholePath(view: View): string {
  const { shared, freshUntil, contents } = view.page
  return pathTo(view, {
    view: 'all',
    blockid: shared && freshUntil > view.now && !view.isEarlier ? undefined : contents.snapshot,
  })
}

export function originalPath(view: View): string {
  return view.isCompact ? pathTo(view, { view: 'original' }) : view.page.contents.head.url
}
