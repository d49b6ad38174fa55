import { cleanPage } from '../../../engine/clean/clean.ts'
import { languageOf } from '../../../engine/extract/language.ts'
import { isBuyControl } from '../../../engine/facts/buy-controls.ts'
import { findHeadline } from '../../../engine/facts/headline.ts'
import { readMetadata } from '../../../engine/facts/metadata.ts'
import type { ParsedPage } from '../../../engine/parse/parse.ts'
import type { Element } from '../../../engine/parse/tree.ts'
import type { Fields } from '../peers/messages.ts'
import { ancestry, isUnderHeading, likeliestPrice } from './own-price.ts'
import { withoutBlanks } from './structured-data.ts'

/** What a page's structured data, or the job, makes of it. A price of zero is as often one that was not filled in. */
export type Claim = 'product' | 'free product' | 'list' | 'none'

/** A product may have a button for each screen size. More are those of a list of goods. */
const MAX_BUY_CONTROLS = 3
/** Only the first prices of a page are tried as a sign that it sells something. */
const MAX_FIRST_PRICES = 50

/**
 * The product of a page that declares no price: its headline, and the price that it shows by that. A page counts as a
 * product's if it says so, if it has a button to buy with outside its cards, or if a price stands right by its headline.
 */
export function shownProduct(
  page: ParsedPage,
  prices: Element[],
  cards: Set<Element>,
  claim: Claim,
): Fields | undefined {
  const isOwn = (element: Element): boolean => !ancestry(element).some((each) => cards.has(each))
  const own = prices.filter(isOwn)
  if (own.length === 0) return undefined
  const meta = readMetadata(page)
  const { button, input, a } = page.elements
  const buttons = [...button, ...input, ...a].filter(isBuyControl).filter(isOwn)
  const hasOwnButton = buttons.length > 0 && buttons.length <= MAX_BUY_CONTROLS
  const isSold =
    claim.endsWith('product') ||
    /^(?:og:)?product(?:\.item)?$/.test(meta.get('og:type') ?? '') ||
    hasOwnButton ||
    (buttons.length > 0 && claim === 'none')
  const possible = isSold
    ? own
    : claim === 'list'
      ? []
      : own.slice(0, MAX_FIRST_PRICES).filter(isUnderHeading)
  if (possible.length === 0) return undefined
  const { title, line } = findHeadline(cleanPage(page, languageOf(page, meta)), meta, page.url)
  // The buttons on a free product's page buy its extras.
  const name = line?.lead ?? (claim === 'free product' ? undefined : buttons[0])
  const price =
    name && title !== ''
      ? likeliestPrice(possible, hasOwnButton ? undefined : prices, name, page.root)
      : undefined
  return price === undefined
    ? undefined
    : withoutBlanks({ title, price, image: page.urls.resolve(meta.get('og:image'), 'src') })
}
