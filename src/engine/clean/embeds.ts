import { type Element, tagSet } from '../parse/tree.ts'
import { hostIn, type UrlResolver } from '../parse/urls.ts'
import { tidyText } from './line-writer.ts'
import { pixelsOf } from './pictures.ts'

export const EMBED_TAGS = tagSet('iframe frame video audio embed object amp-iframe amp-video')

/** Smaller frames are counters, buttons and banners. */
const MIN_EMBED_PIXELS = 62

/** The link that stands in for a frame, a video or another embedded thing. */
export function embedLink(element: Element, urls: UrlResolver): { url: string; text: string } | undefined {
  const { tag } = element
  const isPlayer = tag.endsWith('video') || tag === 'audio'
  if (
    !isPlayer &&
    (['width', 'height'] as const).some((side) => (pixelsOf(element, side) ?? Infinity) < MIN_EMBED_PIXELS)
  )
    return undefined
  const holders = [element, ...(isPlayer ? element.children : [])].filter((node) => typeof node !== 'string')
  const address = holders
    .flatMap((holder) =>
      ['data-src', 'data-lazy-src', 'src', 'data'].map((name) => holder.attribute(name)?.trim()),
    )
    .find((value) => value && !/^(?:about|data|blob|javascript):/.test(value))
  const url = urls.resolve(address, 'src')
  if (url === undefined) return undefined
  const name = tidyText(element.attribute('title') ?? element.attribute('aria-label') ?? '')
    .slice(0, 120)
    .toWellFormed()
    .trim()
  if (tag === 'frame') return { url, text: name || tidyText(element.attribute('name') ?? '') || url }
  return { url, text: `▶ ${name || hostIn(url)}` }
}
