import { decodeHTML } from 'entities'
import type { ParsedPage } from '../../../engine/parse/parse.ts'
import { collapseSpace, type Element, findAll, textOf } from '../../../engine/parse/tree.ts'
import type { Fields } from '../peers/messages.ts'
import { mergeDeclarations } from './declarations.ts'
import { jsonFrom } from './json-path.ts'
import { textOfValue } from './json-records.ts'
import { groupsThousands } from './price.ts'
import { shownText } from './shown-prices.ts'

/** A schema.org thing, from JSON-LD or from microdata. */
type Thing = Record<string, unknown>

const PRODUCT_TYPE = /^(?:Product|ProductGroup|ProductModel|IndividualProduct|SomeProducts|Vehicle|Car)$/i
const STRUCK_CLASS =
  /(?:old|was|list|compare(?:-at)?)[-_]?price|price[-_]+(?:old|was|list|compare)|line-through|strike/i
const MAX_NESTING = 32
const MAX_DESCRIPTION_CHARS = 2000

/** The products that a page declares in JSON-LD, in microdata or, failing both, in Open Graph tags. */
export function declaredProducts(page: ParsedPage): Fields[] {
  const [linked, inline] = [linkedData(page), microdata(page.root)].map((values) =>
    values.flatMap((value) => thingsIn(value, 0)),
  ) as [Thing[], Thing[]]
  const things = [...linked, ...inline]
  const byId = new Map(
    things.filter((thing) => Object.keys(thing).length > 1).map((thing) => [thing['@id'], thing]),
  )
  const resolve = (value: unknown): Thing[] =>
    [value]
      .flat()
      .filter(isThing)
      .map(
        (thing) =>
          (thing['@id'] !== undefined && Object.keys(thing).length === 1 && byId.get(thing['@id'])) || thing,
      )
  const variants = new Set(things.flatMap(({ hasVariant }) => resolve(hasVariant)))
  // An offer may hold its product, and not the other way round.
  const offersOf = new Map(
    things.flatMap((offer) => resolve(offer.itemOffered).map((product) => [product, offer])),
  )
  const trail = things.find((thing) => hasType(thing, /^BreadcrumbList$/i))
  const productsIn = (declared: Thing[]): Fields[] =>
    declared
      .filter((thing) => hasType(thing, PRODUCT_TYPE) && !variants.has(thing))
      .map((product) => {
        const offers = [product, ...resolve(product.hasVariant)]
          .flatMap((thing) => [...resolve(thing.offers), ...resolve(offersOf.get(thing))])
          .flatMap((offer) =>
            (offer.lowPrice ?? offer.price) === undefined && offer.offers ? resolve(offer.offers) : [offer],
          )
        return fieldsOf(product, offers, resolve(trail?.itemListElement), page)
      })
      .filter(({ title }) => title !== undefined)
  const products = mergeDeclarations(productsIn(linked), productsIn(inline))
  if (products.length > 1) return products
  const [tagged] = openGraph(page)
  return tagged === undefined ? products : [products[0]?.price ? products[0] : { ...tagged, ...products[0] }]
}

function fieldsOf(product: Thing, offers: Thing[], trail: Thing[], { urls, elements }: ParsedPage): Fields {
  const [offer = product] = offers
  const all = (offers.length > 0 ? offers : [product]).map(askedTerms)
  const terms = all.every(isListPrice) ? all : all.filter((each) => !isListPrice(each))
  const currency = [...terms, ...offers].map(({ priceCurrency }) => plain(priceCurrency)).find(Boolean)
  const language = elements.html[0]?.attribute('lang')
  const prices = terms
    .filter(({ priceCurrency }) => (plain(priceCurrency) ?? currency) === currency)
    .flatMap(({ price, lowPrice, highPrice }) =>
      [lowPrice ?? price, highPrice].flatMap((value) => priceText(value, currency, language) ?? []),
    )
    .sort((a, b) => Number(a) - Number(b))
  const title = plain(product.name)
  const steps = trail
    .flatMap((step) => plain(step.name) ?? plain(step.item) ?? [])
    .filter((name) => name !== title)
  return withoutBlanks({
    title,
    link: urls.resolve(plain(product.url ?? offer.url, 'link')),
    price: [...new Set([prices[0], prices.at(-1)])].join(' - '),
    currency,
    image: urls.resolve(plain(product.image, 'image'), 'src'),
    // A trail starts at the home page, which is no category.
    category: plain(product.category) ?? steps.slice(1).join(' > '),
    sku: plain(product.sku),
    gtin: plain(product.gtin ?? product.gtin13 ?? product.gtin12 ?? product.gtin14 ?? product.gtin8),
    brand: plain(product.brand),
    availability: plain(offer.availability)?.replace(/^.*\//, ''),
    description: plain(product.description)?.slice(0, MAX_DESCRIPTION_CHARS),
  })
}

/** An offer, or the one of its price specifications that anyone pays now. */
function askedTerms(offer: Thing): Thing {
  const specifications = [offer.priceSpecification].flat().filter(isThing)
  const open = specifications.filter((each) => each.validForMemberTier === undefined)
  const sale = open.find(({ priceType }) => /SalePrice/i.test(plain(priceType, 'link') ?? ''))
  if (sale !== undefined) return sale
  if ((offer.price ?? offer.lowPrice) !== undefined) return offer
  const asked = open.filter((each) => !isListPrice(each))
  return (
    asked.find(({ referenceQuantity }) => referenceQuantity === undefined) ??
    asked[0] ??
    specifications[0] ??
    offer
  )
}

function isListPrice({ priceType }: Thing): boolean {
  return /list|strike|srp|rrp|regular|advertised|invoice/i.test(plain(priceType, 'link') ?? '')
}

/**
 * In data, a point is the decimal mark, which a fourth decimal puts beyond doubt. Shops break that rule where their
 * currency has no decimals, and in microdata whose text is also what the page shows.
 */
function priceText(value: unknown, currency: string | undefined, language?: string): string | undefined {
  const text = plain(value, 'price')
  const isShown = [value].flat().some((each) => isThing(each) && each.isShown === true)
  if (text === undefined || groupsThousands('.', { currency, language: isShown ? language : undefined }))
    return text
  return text.replace(/^\d+\.\d{3}$/, '$&0')
}

/** The text of a property, which may be a list, or a thing that has a name or an address. */
function plain(value: unknown, field = '', nesting = 0): string | undefined {
  const first = Array.isArray(value) ? value[0] : value
  const isAddress = field === 'link' || field === 'image'
  if (isThing(first)) {
    const inner = isAddress
      ? (first.url ?? first.contentUrl ?? first['@id'])
      : (first.name ?? first['@value'])
    return nesting < 2 ? plain(inner, field, nesting + 1) : undefined
  }
  const text = textOfValue(first, field)
  return text === undefined || isAddress ? text : collapseSpace(decodeHTML(text))
}

function linkedData({ elements }: ParsedPage): unknown[] {
  return elements.script.flatMap((script) => {
    if (!/^\s*application\/ld\+json/i.test(script.attribute('type') ?? '')) return []
    const source = script.children.join('')
    if (!/Product|Vehicle|Car|Offer|Breadcrumb/i.test(source)) return []
    try {
      // Comment marks may stand around it.
      return [JSON.parse(jsonFrom(source, source.search(/(?<!CDATA)\[\s*\{|\{/)))]
    } catch {
      return []
    }
  })
}

/** Gives the outermost items, as the HTML standard's conversion to JSON would. */
function microdata(element: Element, owner?: Thing, items: Thing[] = []): Thing[] {
  for (const child of element.children) {
    if (typeof child === 'string') continue
    const names = child.attribute('itemprop')
    const scope =
      child.attribute('itemscope') === undefined
        ? undefined
        : { '@type': child.attribute('itemtype')?.trim().split(/\s+/) }
    if (names !== undefined && owner !== undefined) {
      for (const name of names.trim().split(/\s+/)) {
        if (name in Object.prototype || name.startsWith('@')) continue
        if (name === 'price' && scope === undefined && isStruck(child)) continue
        owner[name] ??= []
        ;(owner[name] as unknown[]).push(scope ?? propertyOf(child, name))
      }
    } else if (scope !== undefined) items.push(scope)
    microdata(child, scope ?? owner, items)
  }
  return items
}

function isStruck(price: Element): boolean {
  return [price, price.parent].some(
    (each) =>
      each !== undefined &&
      (/^(?:del|s|strike)$/.test(each.tag) || STRUCK_CLASS.test(each.attribute('class') ?? '')),
  )
}

function propertyOf(element: Element, name: string): string | Thing {
  const given = element.attribute('content') ?? element.attribute('value')
  if (given !== undefined) return given
  if (/price$/i.test(name)) return { '@value': shownText(element), isShown: true }
  // Shops put `name` on the link, where the standard would give its address.
  const isAddress = /^(?:url|image|contentUrl|availability)$/.test(name)
  const holder = isAddress ? [element, ...findAll(element, ({ tag }) => tag === 'img')] : []
  const address = holder
    .map((each) => each.attribute('data-src') ?? each.attribute('src') ?? each.attribute('href'))
    .find(Boolean)
  return address ?? textOf(element)
}

function openGraph({ elements, urls }: ParsedPage): Fields[] {
  const tag = (pattern: RegExp): string | undefined =>
    elements.meta
      .find((meta) => pattern.test(meta.attribute('property') ?? meta.attribute('name') ?? ''))
      ?.attribute('content')
  const currency = tag(/^(?:og|product):(?:sale_)?price:currency$/)
  const amounts = [tag(/^(?:og|product):sale_price:amount$/), tag(/^(?:og|product):price(?::amount)?$/)]
  const price = priceText(
    amounts.find((amount) => /[1-9]/.test(amount ?? '')),
    currency,
  )
  const title = price && tag(/^og:title$/)
  if (!title) return []
  return [withoutBlanks({ title, price, currency, image: urls.resolve(tag(/^og:image$/), 'src') })]
}

function thingsIn(value: unknown, nesting: number): Thing[] {
  if (typeof value !== 'object' || value === null || nesting > MAX_NESTING) return []
  // What a review is about repeats the product, with none of its facts.
  const inner = Object.entries(value).flatMap(([name, member]) =>
    name === 'itemReviewed' ? [] : thingsIn(member, nesting + 1),
  )
  return isThing(value) ? [value, ...inner] : inner
}

function isThing(value: unknown): value is Thing {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

function hasType(thing: Thing, pattern: RegExp): boolean {
  return [thing['@type']]
    .flat()
    .some((type) => typeof type === 'string' && pattern.test(type.split(/[/:]/).at(-1) ?? ''))
}

export function withoutBlanks(fields: Record<string, string | undefined>): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value)) as Fields
}
