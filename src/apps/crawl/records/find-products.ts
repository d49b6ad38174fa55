import { keyOf } from '../../../engine/facts/titles.ts'
import type { ParsedPage } from '../../../engine/parse/parse.ts'
import { findAll, textOf } from '../../../engine/parse/tree.ts'
import { routedUrl } from '../../../origin/crawling/crawl-url.ts'
import type { Kind } from '../database/database.ts'
import type { Fields } from '../peers/messages.ts'
import { type Card, findCards } from './cards.ts'
import { findPrices } from './shown-prices.ts'
import { type Claim, shownProduct } from './shown-product.ts'
import { declaredProducts } from './structured-data.ts'

const PICTURE_URL = /\.(?:jpe?g|png|webp|gif|avif)(?:$|\?)/i

const linkKey = (link: string | undefined): string | undefined => routedUrl(link ?? '')?.key

/** What a page sells, with no rules: the product that it is about, if any, and those that it lists. */
export function findProducts(page: ParsedPage, kind: Kind): { own: Fields | undefined; others: Fields[] } {
  const declared = declaredProducts(page)
  const named = ownProduct(declared, page, kind)
  const isPriced = /[1-9]/.test(named?.price ?? '')
  if (named !== undefined) named.link ??= page.url
  if (kind === 'item' && isPriced) return { own: named, others: [] }

  const prices = findPrices(page.root)
  const cards = findCards(page, prices, kind === 'list' && named === undefined)
  // On a product's page, its own boxes pass for cards: a price beside a link to the terms, or to a larger picture.
  const pictured = cards.filter(
    ({ fields: { image, link = '' } }) =>
      image && !PICTURE_URL.test(link) && linkKey(link) !== linkKey(page.url),
  )
  const claim = claimOf(named, declared, kind)
  const shown =
    isPriced || (named === undefined && kind === 'list')
      ? undefined
      : shownProduct(page, prices, new Set(pictured.map(({ element }) => element)), claim)
  const own =
    shown && Object.assign(named ?? {}, { link: page.url, ...shown, ...named, price: shown.price as string })
  const all = withCards(declared, shown ? pictured : cards, page)
  return { own: own ?? named, others: all.filter((fields) => fields !== named) }
}

function claimOf(named: Fields | undefined, declared: Fields[], kind: Kind): Claim {
  if (named?.price !== undefined) return 'free product'
  if (named !== undefined || kind === 'item') return 'product'
  return declared.length > 1 ? 'list' : 'none'
}

/** The declared product that the page is about, as against those that it lists. */
function ownProduct(
  declared: Fields[],
  { url, urls, elements, root }: ParsedPage,
  kind: Kind,
): Fields | undefined {
  const canonical = elements.link.find((link) => link.attribute('rel') === 'canonical')?.attribute('href')
  const keys = [linkKey(url), linkKey(urls.resolve(canonical))]
  const here = declared.filter(({ link }) => link === undefined || keys.includes(linkKey(link)))
  if (kind === 'item') return here[0] ?? declared[0]
  if (here.length === 1) return here[0]
  // The address of a colour or a size differs from its product's, but the page's title or heading still names that.
  if (kind === 'list') return undefined
  const title = keyOf(elements.title[0] ? textOf(elements.title[0]) : '')
  const titled = declared.filter((fields) => title.includes(keyOf(fields.title ?? '') || ' '))
  if (titled.length === 1) return titled[0]
  const headings = new Set(findAll(root, ({ tag }) => tag === 'h1').map((heading) => keyOf(textOf(heading))))
  const headed = declared.filter((fields) => headings.has(keyOf(fields.title ?? '')))
  return headed.length === 1 ? headed[0] : undefined
}

/** What a page declares wins. Its cards fill the gaps, and add the products that it leaves out. */
function withCards(declared: Fields[], cards: Card[], page: ParsedPage): Fields[] {
  const byName = new Map(declared.map((fields) => [linkKey(fields.link) ?? fields.title, fields]))
  const others = cards
    .map(({ fields }) => fields)
    .filter((card) => {
      const same = byName.get(linkKey(card.link)) ?? byName.get(card.title)
      if (same !== undefined) Object.assign(same, { ...card, ...same })
      return same === undefined
    })
  // Products that all give the list's own address have no address.
  const here = declared.filter(({ link }) => linkKey(link) === linkKey(page.url))
  if (here.length > 1) for (const fields of here) delete fields.link
  return [...declared, ...others]
}
