import { type Element, findAll } from '../../../engine/parse/tree.ts'
import { readPrice } from './price.ts'
import { isCalledFormer, isNamedOther, ownPrice, PRICE_NAME } from './shown-prices.ts'

const ASKED_NAME = /sale|sell|current|now|new|special|final|deal|offer|our|main|buy|product/i
const OTHER_PART =
  /related|recommend|similar|upsell|cross-?sell|accessor|carousel|mini-?cart|deliver|shipping|review|coupon|instal?lment|filter|facet|refine/i
const NAMING_ATTRIBUTE = /^(?:class|id|itemprop|property|data-(?:test|qa|aut)[\w-]*)$/
/** Only the prices nearest to the product's name are weighed. */
const MAX_PRICES = 200
const NAMED_LEVELS = 3

// These and the weights were set on half of the shops in wcxb and in Scrapinghub's product-extraction-benchmark.
const MIN_SCORE = -1
/** Where the name stands with this many prices, it is the name of a list, unless one price has a sure score. */
const LIST_PRICES = 10
const SURE_SCORE = 3
/** In a larger box, a price and a name may have nothing to do with each other. */
const NEAR_CHARS = 2000

interface Candidate {
  element: Element
  text: string
  amount: number | string
  /** The price and its ancestors. Those that also hold the product's name say nothing of the price, and are left out. */
  path: Element[]
  isAfterName: boolean
}

/** Of `prices`, the one that belongs to the product of this `name`. Where the page may be a list, `rivals` are all that it shows. */
export function likeliestPrice(
  prices: Element[],
  rivals: Element[] | undefined,
  name: Element,
  root: Element,
): string | undefined {
  const candidates = candidatesOf(prices, name, root)
  const firstAfter = candidates.filter(({ isAfterName }) => !isAfterName).length
  const [best] = candidates
    .map((candidate, index) => {
      const rank = candidate.isAfterName ? index - firstAfter : 1 + firstAfter - index
      return { ...candidate, score: scoreOf(candidate, candidates) - 1.5 * Math.log2(1 + rank) }
    })
    .sort((a, b) => b.score - a.score)
  if (best === undefined || best.score < MIN_SCORE) return undefined
  if (rivals === undefined) return best.text
  const box = best.path.at(-1)?.parent ?? best.element
  const beside = new Set(rivals.filter((price) => ancestry(price).includes(box)).map(ownPrice))
  const needed =
    beside.size >= LIST_PRICES ? SURE_SCORE : box.chars > NEAR_CHARS ? MIN_SCORE + 1.5 : MIN_SCORE
  return best.score >= needed ? best.text : undefined
}

function candidatesOf(prices: Element[], name: Element, root: Element): Candidate[] {
  const wanted = new Set([name, ...prices])
  const inOrder = findAll(root, (element) => wanted.has(element))
  const start = inOrder.indexOf(name)
  const from = Math.max(0, start - MAX_PRICES / 2)
  const around = new Set(ancestry(name))
  return inOrder
    .slice(from, start + MAX_PRICES / 2)
    .map((element, index) => {
      const text = ownPrice(element)
      const reading = readPrice(text)
      const amount = reading !== undefined && 'amount' in reading ? reading.amount : text
      const path = ancestry(element).filter((each) => !around.has(each))
      return { element, text, amount, path, isAfterName: from + index > start }
    })
    .filter(({ element }) => element !== name || prices.includes(name))
    .filter(
      ({ element, amount, path }) => amount !== 0 && !isCalledFormer(element) && !path.some(isOtherPart),
    )
}

function scoreOf({ element, text, amount, path }: Candidate, candidates: Candidate[]): number {
  const names = path.slice(0, NAMED_LEVELS).map(namesOf).join(' ')
  const repeats = candidates.filter((each) => each.amount === amount).length - 1
  const words = text.match(/\p{L}{4,}|[/+(]/gu)?.length ?? 0
  const isOther = isNamedOther(element)
  if (isOther && !isSolePrice(element, candidates)) return -Infinity
  return (
    (PRICE_NAME.test(names) ? 2 + Number(ASKED_NAME.test(names)) : 0) +
    Math.min(repeats, 2) / 2 -
    Math.min(words, 1) -
    Number(words > 2) -
    Number(isOther) -
    2 * Number(path.some(({ tag }) => tag === 'a'))
  )
}

/** Some templates name a price the old one even where there is no new one. The same without tax may stand beside it. */
function isSolePrice(price: Element, candidates: Candidate[]): boolean {
  const isBeside = ({ element }: Candidate): boolean =>
    element !== price && element.parent?.parent === price.parent?.parent && !/tax|vat/i.test(namesOf(element))
  return !/sav[ei]|unit|shipping/i.test(namesOf(price)) && !candidates.some(isBeside)
}

/** Whether a price is marked as one, and stands in a small box with an `h1`. */
export function isUnderHeading(price: Element): boolean {
  const path = ancestry(price).slice(0, 2 * NAMED_LEVELS)
  const names = path.map(namesOf)
  if (!PRICE_NAME.test(names.slice(0, NAMED_LEVELS).join()) || /plan|pricing|banner/i.test(names.join()))
    return false
  const box = path.findLast(({ chars }) => chars <= NEAR_CHARS)
  return box !== undefined && findAll(box, ({ tag }) => tag === 'h1').length > 0
}

const namesOf = (element: Element): string =>
  element.attributes.flatMap(({ name, value }) => (NAMING_ATTRIBUTE.test(name) ? value : [])).join(' ')
const isOtherPart = (element: Element): boolean =>
  element.tag === 'header' || OTHER_PART.test(namesOf(element))

export function ancestry(element: Element): Element[] {
  const path: Element[] = []
  for (let each: Element | undefined = element; each; each = each.parent) path.push(each)
  return path
}
