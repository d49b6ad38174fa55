import { pictureUrl } from '../../../engine/clean/pictures.ts'
import type { ParsedPage } from '../../../engine/parse/parse.ts'
import { collapseSpace, type Element, findAll } from '../../../engine/parse/tree.ts'
import { type UrlResolver, withoutFragment } from '../../../engine/parse/urls.ts'
import { routeOf } from '../../../origin/crawling/crawl-url.ts'
import type { Fields } from '../peers/messages.ts'
import { askedPrice, classOf, shownText } from './shown-prices.ts'
import { withoutBlanks } from './structured-data.ts'

const MAX_CARD_CHARS = 1200

export interface Card {
  element: Element
  fields: Fields
  /** Its picture and its title link to the same page, which is strong evidence of a product. */
  isSure: boolean
}

/**
 * Finds products in cards: siblings of one kind that each hold a price and a link of their own. The
 * last page of a list may have a single card. That needs a linked picture, unless `isList` says what the page is.
 */
export function findCards(page: ParsedPage, shown: Element[], isList: boolean): Card[] {
  const prices = new Map<Element, Element[]>()
  for (const price of shown) {
    for (let holder: Element | undefined = price; holder; holder = holder.parent) {
      prices.set(holder, prices.get(holder) ?? [])
      prices.get(holder)?.push(price)
    }
  }
  const read = new Map<Element, Card | undefined>()
  const cardOf = (element: Element): Card | undefined => {
    if (!read.has(element)) read.set(element, readCard(element, prices.get(element) ?? [], page.urls))
    return read.get(element)
  }
  const pricedIn = (element: Element): Element[] =>
    element.children.filter((child): child is Element => typeof child !== 'string' && prices.has(child))

  /** The innermost groups win, so the cells of a grid are taken and not its rows. */
  const repeatedIn = (element: Element): Element[] => {
    const children = pricedIn(element)
    const inner = children.map(repeatedIn)
    const linksByTag = new Map<string, Set<string>>()
    for (const child of children.length > 1
      ? children.filter((_, index) => inner[index]?.length === 0)
      : []) {
      const link = cardOf(child)?.fields.link
      if (link !== undefined)
        linksByTag.set(child.tag, (linksByTag.get(child.tag) ?? new Set<string>()).add(link))
    }
    const kinds = new Set(inner.flat().map(kindOf))
    // The last row of a grid may hold a single card.
    const leftOver = (child: Element): Element[] =>
      kinds.has(kindOf(child)) && cardOf(child) ? [child] : pricedIn(child).flatMap(leftOver)
    return children.flatMap((child, index) => {
      if (inner[index]?.length) return inner[index]
      if ((linksByTag.get(child.tag)?.size ?? 0) > 1 && cardOf(child)) return [child]
      return kinds.size > 0 ? leftOver(child) : []
    })
  }
  const loneIn = (element: Element): Element[] => {
    if (element.tag === 'header') return []
    const inner = pricedIn(element).flatMap(loneIn)
    if (inner.length > 0 || /^(?:body|html|#document)$/.test(element.tag)) return inner
    const card = cardOf(element)
    const isNamed = /^(?:li|tr|article)\b|product|item|card|goods/i.test(kindOf(element))
    return card !== undefined && isNamed && (card.isSure || isList) ? [element] : []
  }
  const repeated = repeatedIn(page.root)
  return (repeated.length > 0 ? repeated : loneIn(page.root)).map((card) => cardOf(card) as Card)
}

function kindOf(element: Element): string {
  return `${element.tag}.${classOf(element).trim().split(/\s/, 1)[0]}`
}

function readCard(card: Element, prices: Element[], urls: UrlResolver): Card | undefined {
  if (card.chars > 4 * MAX_CARD_CHARS || shownText(card).length > MAX_CARD_CHARS) return undefined
  const inside = [card, ...findAll(card, () => true)]
  const links = new Map<Element, string>()
  for (const anchor of inside) {
    const href = anchor.tag === 'a' ? anchor.attribute('href') : undefined
    const isRoute = routeOf(href ?? '') !== ''
    const url = !href || (href.startsWith('#') && !isRoute) ? undefined : urls.resolve(href)
    if (url?.startsWith('http')) links.set(anchor, isRoute ? url : withoutFragment(url))
  }
  const anchors = [...links.keys()]
  if (anchors[0] === undefined) return undefined
  const images = inside.filter((element) => element.tag === 'img' && pictureUrl(element, urls))
  // The picture leads to the item's own page, where another link may lead to a brand or a basket.
  const pictured = anchors.find((anchor) => images.some((image) => isWithin(image, anchor)))
  const image = images.find((each) => pictured === undefined || isWithin(each, pictured))
  const isName = (element: Element): boolean =>
    !prices.some((price) => isWithin(price, element)) && /\p{L}/u.test(shownText(element))
  const [longest] = anchors
    .filter(
      (anchor) => isName(anchor) && (pictured === undefined || links.get(anchor) === links.get(pictured)),
    )
    .sort((a, b) => b.chars - a.chars)
  const isTitled = (element: Element): boolean =>
    /title|name/i.test(classOf(element)) && !/brand|shop|seller|vendor/i.test(classOf(element))
  const anchorOf = (name: Element | undefined): Element | undefined =>
    name && anchors.find((anchor) => isWithin(anchor, name) || isWithin(name, anchor))
  const names = [...inside.filter(({ tag }) => /^h[1-6]$/.test(tag)), ...inside.filter(isTitled)].filter(
    isName,
  )
  const heading = names.find(anchorOf) ?? names[0] ?? longest
  const titled = anchorOf(heading)
  const anchor = titled ?? pictured ?? anchors[0]
  const tooltip = collapseSpace(anchor.attribute('title') ?? '')
  const shown = heading ? shownText(heading) : collapseSpace(image?.attribute('alt') || tooltip)
  if (shown === '') return undefined
  // Lists cut long names short, and keep the whole in the link's tooltip.
  const isCut = /(?:\.{3}|…)$/.test(shown) && tooltip.startsWith(shown.replace(/\s?(?:\.{3}|…)$/, ''))
  const fields = {
    title: isCut ? tooltip : shown,
    link: links.get(anchor),
    price: askedPrice(card, prices),
    image: image && pictureUrl(image, urls),
  }
  return {
    element: card,
    fields: withoutBlanks(fields),
    isSure: titled !== undefined && pictured !== undefined && links.get(titled) === links.get(pictured),
  }
}

function isWithin(inner: Element | undefined, outer: Element): boolean {
  return inner !== undefined && (inner === outer || isWithin(inner.parent, outer))
}
