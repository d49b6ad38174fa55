import { isHiddenByMarkup } from '../../../engine/clean/visibility.ts'
import { collapseSpace, type Element, findAll, tagSet, UNREAD_TAGS } from '../../../engine/parse/tree.ts'
import { FORMER_PRICE_WORD, holdsPrice } from './price.ts'

/** A price stands on its own. One in a longer text is part of a sentence. */
const MAX_PRICE_CHARS = 48

const LEFT_OUT_TAGS = tagSet('del s strike select nav footer')
const PROSE_TAGS = tagSet('p blockquote')
export const PRICE_NAME = /price|preis|prix|precio|prezzo|preco|prijs|cena|jiage/i
const OTHER_PRICE_NAME =
  /(?:^|[\s_-]|price)(?:old|was|origin(?:al)?|regular|compare|list|market|strike|strikethrough|crossed|previous|before|rrp|msrp|unit|save|savings?|shipping)(?:$|[\s_-]|price)/i
const CURRENT_PRICE_NAME =
  /(?:^|[\s_-]|price)(?:sale|current|now|new|special|final|reduced|discounted)(?:$|[\s_-]|price)/i
/** An amount beside such a word is a discount or a filter, not a price. */
const OFFER_WORD = /\b(?:save|off|under|over|up to|refine|[mb]illion)\b|立减|立省|券|최대|적립/i
const MAX_PRICE_WORDS = 3
const MAX_LABEL_CHARS = 20
const MAX_LABELLED_SIBLINGS = 50
/** Most text has no digit, or nothing that could be a sign, and these two tests are cheap. */
const DIGIT = /[\d０-９]/
const MAYBE_SIGN =
  /[^\w\s.,:;()/'"’–-]|[A-Z]{3}|\b(?:kr|Rs|Rp|RM|Ft|TL|[Ll]ei|[Kk]n|din|Tk|K[Ss]h|[Ee]uros?|KD|BD|JD|DT|[Cc]ents?)\b|\d[pc]\b/

/** The smallest elements whose text is a price. Struck-out and hidden ones are left out. */
export function findPrices(root: Element): Element[] {
  const found: Element[] = []
  /** Says whether the element holds a digit. */
  const visit = (element: Element): boolean => {
    const count = found.length
    let hasDigit = false
    let hasOwn = false
    for (const child of element.children) {
      if (typeof child !== 'string')
        hasDigit = (child.chars > 0 && !isLeftOut(child) && visit(child)) || hasDigit
      else if (DIGIT.test(child)) [hasDigit, hasOwn] = [true, hasOwn || isPriceText(child)]
    }
    if (hasDigit && found.length === count && isPrice(element, hasOwn)) found.push(element)
    return hasDigit
  }
  visit(root)
  return found
}

function isPrice(element: Element, hasOwn: boolean): boolean {
  if (hasOwn) return element.chars <= MAX_PRICE_CHARS || !PROSE_TAGS.has(element.tag)
  // A sign, the units and the cents are often three elements, with much white space between.
  if (element.chars > 4 * MAX_PRICE_CHARS) return false
  const isNamed = PRICE_NAME.test(classOf(element))
  if (!isNamed && element.children.length < 2) return false
  const text = shownText(element)
  if (isPriceText(text)) return true
  // A style sheet may supply the sign.
  const { parent } = element
  const hasSignBeside =
    parent !== undefined && parent.chars <= 4 * MAX_PRICE_CHARS && isPriceText(shownText(parent))
  return isNamed && /^[\d０-９][\d０-９.,万 ]*$/.test(text) && !hasSignBeside
}

/** The price that a card asks now. Where that cannot be told it gives them all, which is then reported as ambiguous. */
export function askedPrice(card: Element, prices: Element[]): string {
  const classesAbove = (element: Element): string =>
    element === card || !element.parent ? '' : `${classOf(element)} ${classesAbove(element.parent)}`
  const preferring = (all: Element[], test: (price: Element) => boolean): Element[] =>
    all.some(test) ? all.filter(test) : all
  const unworded = preferring(prices, (price) => !isCalledFormer(price))
  const unnamed = preferring(unworded, (price) => !OTHER_PRICE_NAME.test(classesAbove(price)))
  const current = preferring(unnamed, (price) => CURRENT_PRICE_NAME.test(classOf(price)))
  const named = preferring(current, (price) => PRICE_NAME.test(classesAbove(price)))
  // "$2 a month" and "$2 / kg" stand beside a price that has no words.
  const chosen = preferring(named, (price) => !/\p{L}{4}|\//u.test(ownPrice(price)))
  // The two ends of a range, or a price and its cents, share a small parent.
  const parent = chosen[0]?.parent
  if (
    parent &&
    prices.every((price) => price !== card && price.parent === parent) &&
    chosen.length === prices.length
  ) {
    const around = shownText(parent)
    if (around.length <= MAX_PRICE_CHARS && !/\p{L}/u.test(around) && PRICE_NAME.test(classOf(parent)))
      return around
  }
  return [...new Set(chosen.map(ownPrice))].join(' / ').replace(/ \/ (?=[-–~])/, ' ')
}

/** Whether a price's class says that it is not the one asked: a former price, a saving or a fee. */
export function isNamedOther(price: Element): boolean {
  const names = `${classOf(price)} ${price.parent ? classOf(price.parent) : ''}`.replace(
    /(?<=[a-z])(?=[A-Z])/g,
    '-',
  )
  // Where nothing is reduced, the price that is asked is often named the regular one.
  return OTHER_PRICE_NAME.test(names.replace(/regular/gi, ''))
}

/** The word may stand in the price's own text, or be all of the text just before it. */
export function isCalledFormer(price: Element): boolean {
  const siblings = price.parent?.children ?? []
  const at = siblings.length > MAX_LABELLED_SIBLINGS ? 0 : siblings.indexOf(price)
  const label = siblings
    .slice(Math.max(0, at - 2), at)
    .map((node) =>
      typeof node === 'string' ? node.trim() : node.chars > MAX_PRICE_CHARS ? '…' : shownText(node),
    )
    .findLast(Boolean)
  const text = ownPrice(price)
  const isLabelled = label !== undefined && label.length <= MAX_LABEL_CHARS && !DIGIT.test(label)
  return (
    (FORMER_PRICE_WORD.test(text) && !/\d\D+\s\D*\d/.test(text)) ||
    (isLabelled && FORMER_PRICE_WORD.test(label) && !endsInStruck(siblings, at))
  )
}

/** In "Was <del>$9</del> $7" the word is the struck-out price's. */
function endsInStruck(siblings: Element['children'], at: number): boolean {
  return siblings.slice(Math.max(0, at - 2), at).some((node) => typeof node !== 'string' && isLeftOut(node))
}

/** In a table layout, the price is often bare text in the cell that also holds the title. */
export function ownPrice(price: Element): string {
  const text = shownText(price)
  const hasMore = text.length > MAX_PRICE_CHARS || findAll(price, ({ tag }) => tag === 'a').length > 0
  const own = price.children.filter((child) => typeof child === 'string' && isPriceText(child))
  return hasMore && own.length > 0 ? collapseSpace(own.join(' ')) : text
}

export function classOf(element: Element): string {
  return element.attribute('class') ?? ''
}

/** An element's text on one line, without what is hidden or struck out. */
export function shownText(element: Element): string {
  return collapseSpace(textIn(element))
}

function textIn({ children }: Element): string {
  const texts = children.map((child, index) => {
    if (typeof child === 'string') return child
    if (isLeftOut(child)) return ' '
    const text = textIn(child)
    // Raised cents stand with no mark before them.
    const isCents =
      /^\d\d$/.test(text) && (child.tag === 'sup' || /cents|fraction|decimal/i.test(classOf(child)))
    if (isCents) return `\u2009.${text}`
    if (/^(?:br|p|div|td|li|h\d)$/.test(child.tag)) return ` ${text} `
    // A brand and a name are often two spans, which only the style sheet sets apart.
    const startsWord = /^\p{Lu}/u.test(text) && [children[index - 1], child].every(isStyledSpan)
    return startsWord ? ` ${text}` : text
  })
  return texts.join('').replace(/[.,]? ?\u2009\./g, (marks) => (marks.startsWith(',') ? ',' : '.'))
}

function isStyledSpan(node: Element | string | undefined): boolean {
  return typeof node === 'object' && node.tag === 'span' && node.chars > 1 && classOf(node) !== ''
}

function isPriceText(text: string): boolean {
  const trimmed = text.trim()
  if (trimmed.length > MAX_PRICE_CHARS || !MAYBE_SIGN.test(trimmed) || OFFER_WORD.test(trimmed)) return false
  return (trimmed.match(/\p{L}{4,}/gu)?.length ?? 0) <= MAX_PRICE_WORDS && holdsPrice(trimmed)
}

export function isLeftOut(element: Element): boolean {
  if (UNREAD_TAGS.has(element.tag) || LEFT_OUT_TAGS.has(element.tag)) return true
  return (
    element.attributes.length > 0 &&
    (isHiddenByMarkup(element) || /line-through/.test(`${element.attribute('style')} ${classOf(element)}`))
  )
}
