/**
 * What a block may weigh. A weight is a size in bytes once a gateway has rewritten the block's URLs, so
 * that a first screen, with the page around it, is at most 14,000 bytes even uncompressed.
 */
export const MAX_BLOCK_WEIGHT = 9000

/** What rewriting may add to each URL, besides percent-encoding all of it. */
export const REWRITE_BYTES = { href: 24, src: 72, action: 240 } as const

/** A form's action, a link in it and an image in that must fit one block together. Heavier URLs are left out. */
export const MAX_URL_WEIGHT = 2000

/** By character code: 1 for those that `encodeURIComponent` writes as three, and for the apostrophe. */
const IS_ENCODED = Uint8Array.from({ length: 128 }, (_, code) =>
  /[\w.!~*()-]/.test(String.fromCharCode(code)) ? 0 : 1,
)

/** The weight of any stretch of canonical HTML that does not end inside a tag. */
export function weightOf(html: string): number {
  let weight = Buffer.byteLength(html)
  // Text that only looks like an attribute is counted too, which errs on the safe side.
  const attribute = / (href|src|action)="(?=([^"<>]*)")/g
  for (let match = attribute.exec(html); match !== null; match = attribute.exec(html)) {
    weight += REWRITE_BYTES[match[1] as keyof typeof REWRITE_BYTES] + encodingBytes(match[2] as string)
  }
  return weight
}

/** What percent-encoding adds to a URL. */
export function encodingBytes(url: string): number {
  let count = 0
  for (let index = 0; index < url.length; index++) count += IS_ENCODED[url.charCodeAt(index)] ?? 3
  return 2 * count
}
