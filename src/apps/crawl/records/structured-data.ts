import { decodeHTML } from 'entities'
import type { ParsedPage } from '../../../engine/parse/parse.ts'
import { collapseSpace, type Element, findAll, textOf } from '../../../engine/parse/tree.ts'
import type { Fields } from '../peers/messages.ts'
import { jsonFrom } from './json-path.ts'
import { textOfValue } from './json-records.ts'

/** A schema.org thing, from JSON-LD or from microdata. */
type Thing = Record<string, unknown>

const PRODUCT_TYPE = /^(?:Product|ProductGroup|ProductModel|IndividualProduct|SomeProducts|Vehicle|Car)$/i
const MAX_NESTING = 32
const MAX_DESCRIPTION_CHARS = 2000

/** The products that a page declares in JSON-LD, in microdata or, failing both, in Open Graph tags. */
export function declaredProducts(page: ParsedPage): Fields[] {
  const things = [...linkedData(page), ...microdata(page.root)].flatMap((value) => thingsIn(value, 0))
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
  const products = things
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
  return products.length > 0 ? products : openGraph(page)
}

function fieldsOf(product: Thing, offers: Thing[], trail: Thing[], { urls }: ParsedPage): Fields {
  const [offer = product] = offers
  const terms = (offers.length > 0 ? offers : [product]).map((each) =>
    (each.price ?? each.lowPrice) === undefined
      ? ([each.priceSpecification].flat().find(isThing) ?? each)
      : each,
  )
  const currency = terms.map(({ priceCurrency }) => plain(priceCurrency)).find(Boolean)
  const prices = terms
    .filter(({ priceCurrency }) => (plain(priceCurrency) ?? currency) === currency)
    .flatMap(({ price, lowPrice, highPrice }) =>
      [lowPrice ?? price, highPrice].flatMap((value) => plain(value, 'price') ?? []),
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
        owner[name] ??= []
        ;(owner[name] as unknown[]).push(scope ?? propertyOf(child, name))
      }
    } else if (scope !== undefined) items.push(scope)
    microdata(child, scope ?? owner, items)
  }
  return items
}

function propertyOf(element: Element, name: string): string {
  const given = element.attribute('content') ?? element.attribute('value')
  if (given !== undefined) return given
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
    elements.meta.find((meta) => pattern.test(meta.attribute('property') ?? ''))?.attribute('content')
  const price = tag(/^(?:og|product):price:amount$/)
  const title = price && tag(/^og:title$/)
  if (!title) return []
  const currency = tag(/^(?:og|product):price:currency$/)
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
