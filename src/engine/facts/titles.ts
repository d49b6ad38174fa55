import { isHeading, type Line } from '../clean/flow.ts'

/** What a page's metadata and address call it, against which its headings are weighed. */
export interface Titles {
  url: string
  /** See `pathKeyOf`. */
  path: string
  titles: string[]
  keys: string[]
  /** The first title without the site's name, and all such as keys and lengths. */
  ownTitle: string
  ownKeys: string[]
  lengths: number[]
  /** The length of the longest whole title. */
  longest: number
  /** The site's names by its metadata and host, and those with what its `title` suggests. */
  sureSiteKeys: string[]
  siteKeys: string[]
  /** The parts of the `title` element: the first, and the others. */
  lead: string
  rest: string[]
}

/** What stands between a page's own name and its site's in a title. */
const SEPARATOR =
  /\s+(?:[-–—|·•»«›‹/]|::|>>?)\s+|\s*[|｜_]+\s*|(?<=[^\0-\u2e7f])\s*[-–—]+\s*|\s*-+(?=[^\0-\u2e7f])/

/** A shorter text may be in a title or an address by chance. */
export const MIN_LEAD_CHARS = 12

/** A text's letters and digits, for telling whether two texts say the same. */
export const keyOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '')

export function readTitles(meta: Map<string, string>, url: string, lines: Line[]): Titles {
  const titles = ['og:title', '#headline', 'twitter:title', '#title'].flatMap((name) => meta.get(name) ?? [])
  const sureSiteKeys = [keyOf(meta.get('og:site_name') ?? ''), ...hostKeys(url)]
  const siteKeys = [...sureSiteKeys]
  const ownTitles = titles.map((title) => withoutSiteName(title, siteKeys))
  // What follows a page's own name in its title is the site's.
  const [lead = '', ...rest] = meta.get('#title')?.split(SEPARATOR) ?? []
  const tail = rest.at(-1) ?? ''
  // A manual's name is often longer than its chapter's, and stands above it.
  const isAboveLead =
    tail !== '' && !siteKeys.includes(keyOf(lead)) && isAbove(placeOf(tail, lines), placeOf(lead, lines))
  // An address is often made of the page's own name, and seldom of the site's.
  const path = pathKeyOf(url)
  const parts = [lead, ...rest].filter((part) => isInPath(keyOf(part), path))
  const addressed =
    tail !== '' && parts.length === 1 && placeOf(parts[0] as string, lines) >= 0 ? parts[0] : undefined
  if (addressed ?? isAboveLead) ownTitles.splice(0, ownTitles.length, addressed ?? lead)
  if (tail !== '' && !ownTitles.some((title) => title.includes(tail))) siteKeys.push(keyOf(tail))
  const keys = titles.map(keyOf)
  const ownKeys = ownTitles.map(keyOf)
  const lengths = ownTitles.map(({ length }) => length)
  const longest = titles.length === 0 ? Infinity : Math.max(...titles.map(({ length }) => length))
  return {
    ownTitle: ownTitles[0] ?? '',
    sureSiteKeys,
    lead,
    rest,
    titles,
    keys,
    ownKeys,
    siteKeys,
    url,
    path,
    lengths,
    longest,
  }
}

/** Of the first heading that ends in a part of the title, or -1. */
function placeOf(part: string, lines: Line[]): number {
  for (const line of lines)
    if (isHeading(line) && line.text.length <= part.length + 8 && line.text.endsWith(part)) return line.index
  return -1
}

const isAbove = (place: number, other: number): boolean => place >= 0 && place < other

/** The letters and digits of an address's last step. */
function pathKeyOf(url: string): string {
  const step = new URL(url).pathname.replace(/\/$/, '').split('/').at(-1) ?? ''
  return keyOf(step.replace(/%[\dA-F]{2}/gi, ''))
}

export const isInPath = (key: string, path: string): boolean =>
  key.length >= MIN_LEAD_CHARS && key.length * 2 > path.length && path.includes(key)

function hostKeys(url: string): string[] {
  const labels = new URL(url).hostname.replace(/^www\./, '').split('.')
  return [labels.join(''), ...labels.slice(0, -1)].map(keyOf)
}

function withoutSiteName(title: string, siteKeys: string[]): string {
  const parts = title.split(SEPARATOR).filter((part) => part !== '')
  const [first, last] = [parts[0], parts.at(-1)]
  if (first === undefined || last === undefined || parts.length === 1) return title
  if (siteKeys.includes(keyOf(first))) return title.slice(title.indexOf(parts[1] as string, first.length))
  if (parts.length === 2 && siteKeys.includes(keyOf(last))) return first
  const longest = parts.reduce((a, b) => (b.length > a.length ? b : a))
  const isSiteLast = siteKeys.includes(keyOf(last)) || (title.includes(' | ') && first.split(' ').length > 2)
  if (longest === last && !isSiteLast) return title
  const own = longest === last ? first : longest
  return title.slice(0, title.indexOf(own) + own.length)
}

/** The share of a text's words that a title holds. */
export function wordOverlap(text: string, title: string): number {
  const words = text.toLowerCase().split(' ')
  const lower = title.toLowerCase()
  return words.filter((word) => word.length > 2 && lower.includes(word)).length / words.length
}
