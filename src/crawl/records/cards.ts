import type { ParsedPage } from '../../engine/parse.ts'
import { pictureUrl } from '../../engine/pictures.ts'
import { collapseSpace, type Element, findAll, tagSet, UNREAD_TAGS } from '../../engine/tree.ts'
import { withoutFragment } from '../../engine/urls.ts'
import { isHiddenByMarkup } from '../../engine/visibility.ts'
import type { Fields } from '../messages.ts'
import { holdsPrice } from './price.ts'
import { withoutBlanks } from './structured-data.ts'

/** A price stands on its own. One in a longer text is part of a sentence. */
const MAX_PRICE_CHARS = 48
const MAX_CARD_CHARS = 1200

const STRUCK_TAGS = tagSet('del s strike')
const PRICE_NAME = /price|preis|prix|precio|jiage/i
const OTHER_PRICE_NAME =
  /(?:^|[\s_-])(?:old|was|original|regular|compare|list|market|strike|rrp|msrp|unit|save|saving|shipping)(?:$|[\s_-]|price)/i
const TITLE_NAME = /title|name/i
const PROSE_TAGS = tagSet('p blockquote nav footer select')

/**
 * Finds products in cards: siblings of one kind that each hold a price and a link of their own.
 * With `isList` the page is known to be a list, so a lone card with a picture counts too.
 */
export function cardProducts(page: ParsedPage, isList: boolean): Fields[] {
  const prices = new Map<Element, Element[]>()
  for (const price of pricesIn(page.root)) {
    for (let holder: Element | undefined = price; holder; holder = holder.parent) {
      prices.set(holder, prices.get(holder) ?? [])
      prices.get(holder)?.push(price)
    }
  }
  if (prices.size === 0) return []
  const read = new Map<Element, Fields | undefined>()
  const fieldsOf = (card: Element): Fields | undefined => {
    if (!read.has(card)) read.set(card, readCard(card, prices.get(card) ?? [], page))
    return read.get(card)
  }
  const pricedIn = (element: Element): Element[] =>
    element.children.filter((child): child is Element => typeof child !== 'string' && prices.has(child))

  /** The innermost groups win, so the cells of a grid are taken and not its rows. */
  const cardsIn = (element: Element): Element[] => {
    const children = pricedIn(element)
    const inner = children.map(cardsIn)
    const free = children.filter((_, index) => inner[index]?.length === 0)
    const kinds = new Set(inner.flat().map(kindOf))
    // The last row of a grid may hold a single card.
    const leftOver = (child: Element): Element[] =>
      kinds.has(kindOf(child)) && fieldsOf(child) ? [child] : pricedIn(child).flatMap(leftOver)
    const links = new Set(free.length > 1 ? free.flatMap((child) => fieldsOf(child)?.link ?? []) : [])
    const tags = free.filter((child) => links.size > 1 && fieldsOf(child)).map(({ tag }) => tag)
    const repeated = new Set([...new Set(tags)].filter((tag) => tags.indexOf(tag) !== tags.lastIndexOf(tag)))
    return children.flatMap((child, index) => {
      if (inner[index]?.length) return inner[index]
      return repeated.has(child.tag) && fieldsOf(child) ? [child] : kinds.size > 0 ? leftOver(child) : []
    })
  }
  const lone = (element: Element): Element[] => {
    const inner = pricedIn(element).flatMap(lone)
    const isCard = () =>
      fieldsOf(element)?.image !== undefined ||
      (fieldsOf(element) && /^(?:li|tr|article)$|product|item|card|goods/i.test(kindOf(element)))
    return inner.length === 0 && !/^(?:body|html|header|#document)$/.test(element.tag) && isCard()
      ? [element]
      : inner
  }
  const cards = cardsIn(page.root)
  return (cards.length === 0 && isList ? lone(page.root) : cards).map((card) => fieldsOf(card) as Fields)
}

function kindOf(element: Element): string {
  const [name] = element.attribute('class')?.trim().split(/\s+/) ?? []
  return name ? `${element.tag}.${name}` : element.tag
}

function namesOf(element: Element): string {
  return element.attribute('class') ?? ''
}

/** The smallest elements whose text is a price. Struck-out and hidden ones are left out. */
function pricesIn(element: Element, found: Element[] = []): Element[] {
  const count = found.length
  let hasOwn = false
  for (const child of element.children) {
    if (typeof child === 'string') hasOwn ||= isPriceText(child)
    else if (child.chars > 0 && !isLeftOut(child) && child.tag !== 'nav' && child.tag !== 'footer')
      pricesIn(child, found)
  }
  if (found.length > count) return found
  // A sign, the units and the cents are often three elements, with white space between.
  if (hasOwn && (element.chars <= MAX_PRICE_CHARS || !PROSE_TAGS.has(element.tag))) found.push(element)
  else if (
    element.chars <= 4 * MAX_PRICE_CHARS &&
    (element.children.length > 1 || PRICE_NAME.test(namesOf(element)))
  ) {
    const text = collapseSpace(shownText(element))
    const isBare =
      /^[\d０-９][\d０-９.,万 ]*$/.test(text) &&
      PRICE_NAME.test(namesOf(element)) &&
      !(element.parent && isPriceText(collapseSpace(shownText(element.parent))))
    if (isBare || isPriceText(text)) found.push(element)
  }
  return found
}

function isPriceText(text: string): boolean {
  // Most text has no digit, or nothing that could be a sign, and these two tests are cheap.
  if (
    !/[\d０-９]/.test(text) ||
    !/[^\w\s.,:;()/'"’–-]|[A-Z]{3}|\b(?:kr|Rs|Rp|RM|Ft|TL|lei|[Ee]uros?)\b/.test(text)
  )
    return false
  const trimmed = text.trim()
  return trimmed.length <= MAX_PRICE_CHARS && holdsPrice(trimmed)
}

function isLeftOut(element: Element): boolean {
  if (UNREAD_TAGS.has(element.tag) || STRUCK_TAGS.has(element.tag) || element.tag === 'select') return true
  return (
    element.attributes.length > 0 &&
    (isHiddenByMarkup(element) || /line-through/.test(element.attribute('style') ?? ''))
  )
}

function shownText(element: Element): string {
  return element.children
    .map((child) => {
      if (typeof child === 'string') return child
      if (isLeftOut(child)) return ' '
      const text = shownText(child)
      // Raised cents stand with no mark before them.
      if (child.tag === 'sup' && /^\d\d$/.test(text)) return `.${text}`
      return /^(?:br|p|div|td|li|h\d)$/.test(child.tag) ? ` ${text} ` : text
    })
    .join('')
}

function readCard(card: Element, prices: Element[], { urls }: ParsedPage): Fields | undefined {
  if (card.chars > 4 * MAX_CARD_CHARS || collapseSpace(shownText(card)).length > MAX_CARD_CHARS)
    return undefined
  const inside = [card, ...findAll(card, () => true)]
  const linkOf = (element: Element): string | undefined => {
    const href = element.tag === 'a' ? element.attribute('href') : undefined
    const url = href?.startsWith('#') ? undefined : urls.resolve(href)
    return url?.startsWith('http') ? withoutFragment(url) : undefined
  }
  const anchors = inside.filter(linkOf)
  if (anchors.length === 0) return undefined
  const image = inside.find((element) => element.tag === 'img' && pictureUrl(element, urls))
  const holdsNoPrice = (element: Element): boolean => !prices.some((price) => isWithin(price, element))
  const nameOf = (element: Element): string => collapseSpace(shownText(element))
  const named = (test: (element: Element) => boolean): Element | undefined =>
    inside.find((element) => test(element) && holdsNoPrice(element) && /\p{L}/u.test(nameOf(element)))
  // The picture leads to the item's own page, where another link may lead to a brand or a basket.
  const pictured = anchors.find((anchor) => image !== undefined && isWithin(image, anchor))
  const own = anchors.filter(
    (anchor) => holdsNoPrice(anchor) && (!pictured || linkOf(anchor) === linkOf(pictured)),
  )
  const longest = own.toSorted((a, b) => nameOf(b).length - nameOf(a).length)[0]
  const heading =
    named(({ tag }) => /^h[1-6]$/.test(tag)) ??
    named(
      (element) => TITLE_NAME.test(namesOf(element)) && !/brand|shop|seller|vendor/i.test(namesOf(element)),
    ) ??
    named((element) => element === longest)
  const title = heading
    ? nameOf(heading)
    : collapseSpace(image?.attribute('alt') || anchors[0]?.attribute('title') || '')
  const anchor =
    anchors.find((each) => heading && (isWithin(each, heading) || isWithin(heading, each))) ??
    pictured ??
    (anchors[0] as Element)
  if (title === '') return undefined
  // Lists cut long names short, and keep the whole in the link's tooltip.
  const whole = anchor.attribute('title')?.trim()
  return withoutBlanks({
    title: whole?.startsWith(title.replace(/\s?(?:\.{3}|…)$/, '')) ? whole : title,
    link: linkOf(anchor),
    price: priceOf(card, prices),
    image: image && pictureUrl(image, urls),
  })
}

/** The price that is asked now. Where that cannot be told, all of them, which is then reported as ambiguous. */
function priceOf(card: Element, prices: Element[]): string {
  const namesAbove = (element: Element): string =>
    element === card || !element.parent ? '' : `${namesOf(element)} ${namesAbove(element.parent)}`
  const narrowed = (all: Element[], test: (price: Element) => boolean): Element[] =>
    all.some(test) ? all.filter(test) : all
  const current = narrowed(prices, (price) => !OTHER_PRICE_NAME.test(namesAbove(price)))
  const chosen = narrowed(current, (price) => PRICE_NAME.test(namesAbove(price)))
  const [first] = chosen
  // The two ends of a range, or a price and its cents, share a small parent.
  const around =
    first?.parent && first !== card && first.parent !== card ? collapseSpace(shownText(first.parent)) : ''
  const isWhole = chosen.length === prices.length && chosen.every(({ parent }) => parent === first?.parent)
  if (
    isWhole &&
    around.length <= MAX_PRICE_CHARS &&
    /^[^\p{L}]+$/u.test(around) &&
    PRICE_NAME.test(namesOf(first?.parent as Element))
  )
    return around
  return chosen
    .map((price) => {
      const text = collapseSpace(shownText(price))
      const hasMore = text.length > MAX_PRICE_CHARS || findAll(price, ({ tag }) => tag === 'a').length > 0
      const own = price.children.filter((child) => typeof child === 'string' && isPriceText(child))
      return hasMore && own.length > 0 ? collapseSpace(own.join(' ')) : text
    })
    .join(' / ')
}

function isWithin(inner: Element | undefined, outer: Element): boolean {
  return inner !== undefined && (inner === outer || isWithin(inner.parent, outer))
}
