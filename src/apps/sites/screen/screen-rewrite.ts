import { wordsFor } from '../../../i18n/portal-words.ts'
import { scaleDown } from '../../../render/block.ts'
import { Addresses, withBlockId } from '../addresses.ts'
import type { SiteRewrite } from './block-html.ts'
import type { Screen } from './screen.ts'
import { withAnchor, withFullSize } from './screen-links.ts'

/** Also in a query, where applications that serve their files by a script have the name. */
const PICTURE_NAME = /\.(?:jpe?g|png|gif|webp|avif)(?:$|[?&])/i

/** Where the links, forms and pictures of a screen lead. `address` is for one of the screen's own. */
export function rewriteFor(screen: Screen): SiteRewrite & { address(url: string): string } {
  const { site, url } = screen
  const addresses = new Addresses(site, screen.entrance)
  const address = (href: string): string => addresses.link(href)
  const isOwn = (href: string): boolean => addresses.toMobile(href) !== undefined
  const fullSizes = new Map<string, string>()
  return {
    address,
    words: wordsFor(screen.head.language),
    form: address,
    link(href) {
      if (href.startsWith(`${url}#`)) {
        // A page that is not split has no map of anchors. A link that the map lacks is the menu's.
        const id = screen.anchors === undefined ? '' : screen.anchors.get(href)
        if (id !== undefined) return (id && withBlockId(address(url), id)) + href.slice(url.length)
      }
      if (!isOwn(href)) return href
      return (PICTURE_NAME.test(href) && !href.includes('#') ? withFullSize : withAnchor)(address(href))
    },
    image(picture, isThumbnail) {
      const src = addresses.image(picture.src, screen.isPersonal === true)
      if (!isThumbnail && (picture.width ?? Number.POSITIVE_INFINITY) > site.imageWidth)
        fullSizes.set(src, isOwn(picture.src) ? withFullSize(src) : picture.src)
      return { ...scaleDown(picture, site.imageWidth), src }
    },
    fullSizeOf: (src) => fullSizes.get(src),
  }
}
