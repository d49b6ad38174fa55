import { keyOf } from '../../../engine/facts/titles.ts'
import { routedUrl } from '../../../origin/crawling/crawl-url.ts'
import type { Fields } from '../peers/messages.ts'

/** Products of one name are compared with the first few of that name only, so the cost stays linear. */
const MAX_NAMESAKES = 20

/**
 * Makes one product of each that a page declares more than once: in JSON-LD and in microdata, by its theme and by a
 * plug-in, or once for each size. The first declaration stands, and later ones fill its gaps.
 */
export function mergeDeclarations(linked: Fields[], inline: Fields[]): Fields[] {
  const products: Fields[] = []
  const byName = new Map<string, Fields[]>()
  for (const fields of [...linked, ...inline]) {
    const names = [`title ${keyOf(fields.title ?? '')}`, ...(fields.sku ? [`sku ${fields.sku}`] : [])]
    const same = names.flatMap((name) => byName.get(name) ?? []).find((other) => isSame(other, fields))
    if (same !== undefined) Object.assign(same, { ...fields, ...same })
    else products.push(fields)
    for (const name of same === undefined ? names : [])
      byName.set(name, [...(byName.get(name) ?? []), fields].slice(0, MAX_NAMESAKES))
  }
  // The two forms of a page's one product may name it differently, say with and without its brand.
  const [first, second] = products
  if (products.length !== 2 || !first || !second || !linked.includes(first) || !inline.includes(second))
    return products
  const [one, other] = [keyOf(first.title ?? ''), keyOf(second.title ?? '')]
  return (one.includes(other) || other.includes(one)) && isSame(first, second)
    ? [{ ...second, ...first }]
    : products
}

/** Of two declarations that share a name or a stock number. */
function isSame(one: Fields, other: Fields): boolean {
  const [key, otherKey] = [one, other].map(({ link }) => routedUrl(link ?? '')?.key)
  const isPricedAlike =
    !one.price || !other.price || one.price === other.price || Number(one.price) === Number(other.price)
  if (key !== undefined && otherKey !== undefined) return key === otherKey
  return one.sku && other.sku ? one.sku === other.sku : isPricedAlike
}
