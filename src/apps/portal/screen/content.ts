import { isSecretPage } from '../../../model/sharing.ts'
import type { Entry } from '../../../model/snapshot/contents.ts'
import { holdsAnchor } from '../../../render/anchors.ts'
import { type Rewrite, renderBlock, scaleDown } from '../../../render/block.ts'
import { Html, html } from '../../../render/html.ts'
import { hasOrigin } from '../collections/outside.ts'
import { formPath, IMAGE_CHOICES, linkPath, type Provenance, pathOf, splitFragment } from '../links.ts'
import { liveProvenanceFor, originalPath, pathTo, provenanceFor, type View } from './view.ts'

/** A block, with its entry in the outline. */
export interface Loaded {
  entry: Entry
  block: string
  /** In a collection: the block's links and pictures that it does not have. */
  outside?: Set<string> | undefined
}

/** A block with its links, images and forms led through the portal. In a whole page, every anchor is at hand. */
export function renderContent(view: View, { entry, block, outside }: Loaded, isWhole = false): Html {
  const { record, contents, kept } = view.page
  const isMenu = entry.role === 'navigation' || entry.role === 'footer'
  const isHere = isWhole ? () => true : holdsAnchor(block)
  const isSecret = isSecretPage(view.page)
  const provenanceOf = (address: string): Provenance | undefined =>
    // What a peer's collection lacks is only guessed, so its links try the collection first.
    (kept?.collection.isHeld && outside?.has(address) && hasOrigin(address)
      ? liveProvenanceFor
      : provenanceFor)(view, entry.id, address)
  const rewrite: Rewrite = {
    link(href) {
      const [url, fragment] = splitFragment(href)
      const isThisPage = url === contents.head.url || url === record.url
      if (fragment === '' || !isThisPage) return linkPath(href, view.choice, provenanceOf(url))
      if (isHere(fragment)) return `#${fragment}`
      // The snapshot is named, so that a note belongs to the text that the reader has.
      return `${pathTo(view, { blockid: contents.snapshot, at: fragment })}#${fragment}`
    },
    markOf: (href) =>
      outside?.has(splitFragment(href)[0]) ? view.words.say('collections.leaves') : undefined,
    image(picture, isThumbnail) {
      if (view.images === 'none' || outside?.has(splitFragment(picture.src)[0])) return undefined
      const width = IMAGE_CHOICES[isThumbnail || isMenu ? 'small' : view.images]
      const provenance = isSecret ? { secret: '1' } : provenanceOf(picture.src)
      return {
        ...scaleDown(picture, width),
        src: pathOf('/image', { url: picture.src, width, ...provenance }),
      }
    },
    // What is typed into a GET form becomes an address, which peers see: no place for a password.
    form: (action, { method, isSecret }) =>
      method === 'get' && !isSecret
        ? formPath(action, view.choice)
        : { href: originalPath(view), text: view.words.say('formElsewhere') },
    words: view.words,
  }
  const content = new Html(renderBlock(block, rewrite))
  return isMenu ? html`<div class="w-menu">${content}</div>` : content
}

/** Whether the text of the page ends with this block: the last main one, or the first of a page that has none. */
export function endsText(order: Entry[], index: number): boolean {
  return order[index + 1]?.role !== 'main' && (index === 0 || order[index]?.role === 'main')
}

/** Such a block needs no label above it. */
export function beginsWithHeading(block: string): boolean {
  return /^(<a id="[^"]*"><\/a>)*<h[1-6]/.test(block)
}
