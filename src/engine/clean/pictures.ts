import type { Element } from '../parse/tree.ts'
import type { UrlResolver } from '../parse/urls.ts'

/** Attributes that a lazy-loading script would copy into `src`. */
const LAZY_SOURCE =
  /^(?:data-(?:[\w-]*[-_])?(?:src|original|lazy|lazyload|echo|url|img|image|actualsrc)(?:[-_]\w+)?|[\w-]+src|src\d|original|file|zoomfile)$/
const IMAGE_FILE = /\.(?:jpe?g|png|webp|avif|gif|svg)(?:$|[?#!@])/i
const PLACEHOLDER =
  /(?:^|[/_.-])(?:blank|spacer|space|pixel|transparent|trans|clear|empty|placeholder|loading|loader|lazy|lazyload|grey|gray|1x1|1px|shim|none)\d?\.(?:gif|png|svg)(?:$|\?)/i
/** No gateway serves an image much wider, so a larger candidate would cost the origin for nothing. */
const AMPLE_WIDTH = 640

/** The address that a browser would end up showing for an `img`, however it is lazily loaded. */
export function pictureUrl(image: Element, urls: UrlResolver): string | undefined {
  let lazy: string | undefined
  let candidates: string | undefined
  let source: string | undefined
  for (const { name, value } of image.attributes) {
    if (name === 'alt' || name === 'class' || !isReal(value)) continue
    if (name === 'src') source = value
    else if (name.endsWith('srcset')) candidates = name === 'srcset' ? (candidates ?? value) : value
    else if (name === 'data-src') lazy = value
    else if (LAZY_SOURCE.test(name) && !/fallback|error|placeholder|hover|pin/.test(name) && isAddress(value))
      lazy ??= value
  }
  candidates ??= source === undefined && lazy === undefined ? candidatesInPicture(image) : undefined
  // A shop's template such as `shoe_{width}x.jpg` is filled in by its script.
  const best = (candidates && bestCandidate(candidates, source)) || undefined
  return urls.resolve(lazy?.replace(/\{width\}|%7Bwidth%7D/, `${AMPLE_WIDTH}`) ?? best ?? source, 'src')
}

function isReal(value: string): boolean {
  return value.length < 8192 && !/^\s*(?:$|data:|about:|#)/.test(value) && !PLACEHOLDER.test(value)
}

function isAddress(value: string): boolean {
  return /^(?:https?:)?\//.test(value) || (IMAGE_FILE.test(value) && !/^[[{]/.test(value))
}

function candidatesInPicture({ parent }: Element): string | undefined {
  if (parent?.tag !== 'picture') return undefined
  for (const child of parent.children.slice(0, 16)) {
    if (typeof child === 'string' || child.tag !== 'source') continue
    const candidates = child.attribute('data-srcset') ?? child.attribute('srcset')
    if (candidates !== undefined && isReal(candidates)) return candidates
  }
  return undefined
}

/** The narrowest ample candidate, else the widest. Where only densities are given, `source` will do. */
function bestCandidate(srcset: string, source: string | undefined): string | undefined {
  let best: { url: string; width: number } | undefined
  // As the standard has it, a URL runs to the next white space, so it may hold commas.
  for (const [, url = '', descriptor = ''] of srcset.matchAll(/([^\s,]\S*?)(?:,(?=\s|$)|$|\s+([^,]*))/g)) {
    const width = /^\d+w/.test(descriptor) ? Number.parseInt(descriptor, 10) : 0
    const isBetter =
      best === undefined ||
      (best.width < AMPLE_WIDTH ? width > best.width : width >= AMPLE_WIDTH && width < best.width)
    if (isBetter) best = { url, width }
  }
  return best?.width === 0 ? (source ?? best.url) : best?.url
}

/** The picture that a script or a style would paint behind an empty element. */
export function backgroundUrl(element: Element, urls: UrlResolver): string | undefined {
  for (const { name, value } of element.attributes) {
    if (name !== 'style' && !/^data-(?:bg|background|background-image|bg-image|src|original)$/.test(name))
      continue
    const address = /url\(\s*["']?([^"')]{1,2000})/.exec(value)?.[1] ?? (name === 'style' ? '' : value)
    if (/\.(?:jpe?g|webp|avif)(?:$|\?)/i.test(address) && isReal(address)) return urls.resolve(address, 'src')
  }
  return undefined
}

/** A `width` or `height` in pixels, if it is given as such. */
export function pixelsOf(element: Element, name: 'width' | 'height'): number | undefined {
  const value = element.attribute(name)
  return value !== undefined && /^\d{1,5}(?:px)?$/.test(value) ? Number.parseInt(value, 10) : undefined
}
