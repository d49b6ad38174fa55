import { cleanPage } from '../../../engine/clean/clean.ts'
import { languageOf } from '../../../engine/extract/language.ts'
import { isBuyControl } from '../../../engine/facts/buy-controls.ts'
import { findHeadline } from '../../../engine/facts/headline.ts'
import { readMetadata } from '../../../engine/facts/metadata.ts'
import type { ParsedPage } from '../../../engine/parse/parse.ts'
import { type Element, findAll } from '../../../engine/parse/tree.ts'
import type { Fields } from '../peers/messages.ts'
import { readPrice } from './price.ts'
import { isCalledFormer, isNamedOther, ownPrice, PRICE_NAME } from './shown-prices.ts'
import { withoutBlanks } from './structured-data.ts'

/** Only the prices nearest to the product's name are weighed. */
const MAX_PRICES = 200
const ASKED_NAME = /sale|sell|current|now|new|special|final|deal|offer|our|main|buy|product/i
const OTHER_PART =
  /related|recommend|similar|upsell|cross-?sell|accessor|carousel|mini-?cart|deliver|shipping|review|coupon|instal?lment/i
const TAX_NAME = /tax|vat/i
const NAMING_ATTRIBUTE = /^(?:class|id|itemprop|property|data-(?:test|qa|aut)[\w-]*)$/
const NAMED_LEVELS = 3

/**
 * The product of a page that declares no price: its headline, and the price that it shows by that. A page counts as a
 * product's if it says so, or if it has a button to buy with outside its cards.
 */
export function shownProduct(
  page: ParsedPage,
  prices: Element[],
  cards: Set<Element>,
  isDeclared: boolean,
): Fields | undefined {
  const isOwn = (element: Element): boolean => !ancestry(element).some((each) => cards.has(each))
  const own = prices.filter(isOwn)
  if (own.length === 0) return undefined
  const meta = readMetadata(page)
  const { button, input, a } = page.elements
  const buttons = [...button, ...input, ...a].filter(isBuyControl).filter(isOwn)
  if (!isDeclared && buttons.length === 0 && !/^(?:og:)?product(?:\.item)?$/.test(meta.get('og:type') ?? ''))
    return undefined
  const { title, line } = findHeadline(cleanPage(page, languageOf(page, meta)), meta, page.url)
  const name = line?.lead ?? buttons[0]
  const price = name && title !== '' ? likeliestPrice(own, name, page.root) : undefined
  return price === undefined
    ? undefined
    : withoutBlanks({ title, price, image: page.urls.resolve(meta.get('og:image'), 'src') })
}

/** The weights were set on half of the shops in Scrapinghub's product-extraction-benchmark. */
function likeliestPrice(prices: Element[], name: Element, root: Element): string | undefined {
  const wanted = new Set([name, ...prices])
  const inOrder = findAll(root, (element) => wanted.has(element))
  const start = inOrder.indexOf(name)
  const around = new Set(ancestry(name))
  const near = inOrder.slice(Math.max(0, start - MAX_PRICES / 2), start + MAX_PRICES / 2)
  const candidates = near
    .filter((element) => element !== name || prices.includes(name))
    .map((element) => {
      const text = ownPrice(element)
      const reading = readPrice(text)
      const amount = reading !== undefined && 'amount' in reading ? reading.amount : text
      // What the price and the name both lie in says nothing of the price.
      const path = ancestry(element).filter((each) => !around.has(each))
      return { element, text, amount, path, place: near.indexOf(element) - near.indexOf(name) }
    })
    .filter(
      ({ element, amount, path }) => amount !== 0 && !isCalledFormer(element) && !path.some(isOtherPart),
    )
  const isAlone = (price: Element): boolean =>
    !/save|saving|unit|shipping/i.test(namesOf(price)) &&
    !candidates.some(
      ({ element }) =>
        element !== price &&
        (element.parent === price.parent ||
          (element.parent?.parent === price.parent?.parent &&
            !TAX_NAME.test(element.parent ? namesOf(element.parent) : ''))),
    )
  const scored = candidates.map(({ element, text, amount, path, place }, index) => {
    const names = path.slice(0, NAMED_LEVELS).map(namesOf).join(' ')
    const rank = place > 0 ? index - candidates.findIndex((each) => each.place > 0) : 1 - place
    const repeats = candidates.filter((each) => each.amount === amount).length - 1
    const score =
      (PRICE_NAME.test(names) ? 2 + Number(ASKED_NAME.test(names)) : 0) +
      Math.min(repeats, 2) / 2 -
      Number(/\p{L}{4}|[/+(]/u.test(text)) -
      // Some templates name a price the old one even where there is no new one.
      (isNamedOther(element) ? (isAlone(element) ? 1 : 10) : 0) -
      2 * Number(path.some(({ tag }) => tag === 'a')) -
      1.5 * Math.log2(1 + rank)
    return { text, score }
  })
  return scored.sort((a, b) => b.score - a.score).find(({ score }) => score >= -1)?.text
}

const namesOf = (element: Element): string =>
  element.attributes.flatMap(({ name, value }) => (NAMING_ATTRIBUTE.test(name) ? value : [])).join(' ')
const isOtherPart = (element: Element): boolean =>
  element.tag === 'header' || OTHER_PART.test(namesOf(element))

function ancestry(element: Element): Element[] {
  const path: Element[] = []
  for (let each: Element | undefined = element; each; each = each.parent) path.push(each)
  return path
}
