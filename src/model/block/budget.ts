/**
 * What a block may weigh. A weight is a size in bytes once a gateway has rewritten the block's URLs, so
 * that a first screen, with the page around it, is at most 14,000 bytes even uncompressed.
 */
export const MAX_BLOCK_WEIGHT = 9000

/** A form's action, a link in it and an image in that must fit one block together. Heavier URLs are left out. */
export const MAX_URL_WEIGHT = 2000

/** What rewriting may add to each URL, whatever it holds. */
const REWRITE_BYTES = { href: 32, src: 64, action: 64 } as const

export type UrlAttribute = keyof typeof REWRITE_BYTES

/** The weight of any stretch of canonical HTML that does not end inside a tag. */
export function weightOf(html: string): number {
  let weight = Buffer.byteLength(html)
  // Text that only looks like an attribute is counted too, which errs on the safe side.
  for (let at = html.indexOf('="'); at >= 0; at = html.indexOf('="', at + 2)) {
    const attribute = urlAttributeBefore(html, at)
    if (attribute === undefined) continue
    const end = html.indexOf('"', at + 2)
    const url = html.slice(at + 2, end)
    if (end >= 0 && !/[<>]/.test(url)) weight += rewritingBytes(attribute, url)
  }
  return weight
}

function urlAttributeBefore(html: string, end: number): UrlAttribute | undefined {
  if (html.endsWith(' href', end)) return 'href'
  return html.endsWith(' src', end) ? 'src' : html.endsWith(' action', end) ? 'action' : undefined
}

/** A gateway percent-encodes `%`, `+` and `#`, repeats a fragment in its query, and writes an action in base64. */
export function rewritingBytes(attribute: UrlAttribute, url: string): number {
  if (attribute === 'action') return REWRITE_BYTES.action + Math.ceil(url.length / 2)
  let bytes: number = REWRITE_BYTES[attribute]
  if (!/[%+#]/.test(url)) return bytes
  let isFragment = false
  for (const sign of url) {
    if (sign === '#') isFragment = true
    if (sign === '%' || sign === '+' || sign === '#') bytes += 2
    if (isFragment) bytes += 1
  }
  return bytes
}
