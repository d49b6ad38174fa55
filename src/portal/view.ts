import type { BlockId } from '../blocks/ids.ts'
import type { Page } from '../pages/page.ts'
import { renderBlock, scaleDown } from '../render/block.ts'
import { Html } from '../render/html.ts'
import { holdsAnchor } from './anchors.ts'
import {
  formPath,
  IMAGE_CHOICES,
  type ImageChoice,
  linkPath,
  pathOf,
  type ReadQuery,
  readPath,
  splitFragment,
} from './links.ts'

/** A page, and how one reader is shown it. */
export interface View {
  page: Page
  /** What the reader chose, which every link carries on. */
  choice: ImageChoice | undefined
  /** What is shown: the choice, or else the default for this browser. */
  images: ImageChoice
  /** The reader asked for a block of a snapshot that is gone. */
  hasChanged: boolean
  /** Links to this page leave its address out, to save bytes. */
  isCompact: boolean
  node: { peerId: string; fetches: boolean }
  now: number
}

/** An address longer than this is not worth repeating in each link to its own blocks. */
export const MAX_REPEATED_URL_CHARS = 400

/** A link to another view of the same page. */
export function pathTo({ page, choice, isCompact }: View, query: ReadQuery = {}): string {
  const rest = { ...query, images: query.images ?? choice }
  if (!isCompact) return readPath({ url: page.record.url, ...rest })
  return readPath({ ...rest, blockid: query.blockid ?? page.contents.snapshot })
}

export function blockPath(view: View, blockid: BlockId): string {
  return pathTo(view, { blockid })
}

export function originalPath(view: View): string {
  return view.isCompact ? pathTo(view, { view: 'original' }) : view.page.contents.head.url
}

/** A block with its links, images and forms led through the portal. `isWhole`: all the page's anchors are at hand. */
export function renderContent(view: View, block: string, isWhole = false): Html {
  const { record, contents } = view.page
  const width = IMAGE_CHOICES[view.images]
  const isHere = isWhole ? () => true : holdsAnchor(block)
  return new Html(
    renderBlock(block, {
      link(href) {
        const [url, fragment] = splitFragment(href)
        if (fragment === '' || (url !== contents.head.url && url !== record.url))
          return linkPath(href, view.choice)
        if (isHere(fragment)) return `#${fragment}`
        // The snapshot is named, so that a note belongs to the text that the reader has.
        return `${pathTo(view, { blockid: contents.snapshot, at: fragment })}#${fragment}`
      },
      image: (picture) =>
        width === 0
          ? undefined
          : { ...scaleDown(picture, width), src: pathOf('/image', { url: picture.src, width }) },
      // What is typed into a GET form becomes an address, which peers see: no place for a password.
      form: (action, { method, isSecret }) =>
        method === 'get' && !isSecret
          ? formPath(action, view.choice)
          : { href: originalPath(view), text: 'Use this form on the original page' },
    }),
  )
}
