import { decodeHTML } from 'entities/decode'
import { tidyText } from '../clean/line-writer.ts'
import type { ParsedPage } from '../parse/parse.ts'
import { type Element, textOf } from '../parse/tree.ts'

const MAX_VALUE_CHARS = 1000
const MAX_JSON_CHARS = 200_000

/**
 * What a page says of itself: its `meta` elements by lower-case name, its `title` as `#title`, and from JSON-LD
 * `#headline`, `#author`, `#publisher`, `#date`, `#modified` and `#types`. A page's only product gives `#product`,
 * `#image`, `#price` and `#currency`.
 */
export function readMetadata({ elements }: ParsedPage): Map<string, string> {
  const meta = new Map<string, string>()
  for (const title of elements.title) add(meta, '#title', textOf(title))
  for (const element of elements.meta) addMeta(meta, element)
  const things = elements.script.filter(isLinkedData).map(textOf).flatMap(thingsIn)
  for (const thing of things) addThing(meta, thing, things)
  add(meta, '#types', things.flatMap(typesOf).filter(isString).join(' '))
  const [product, ...others] = things.filter(isOffered)
  if (product !== undefined && others.every(({ name }) => name === product.name)) addProduct(meta, product)
  return meta
}

/** The page's types by Open Graph and then by schema.org, with a space between each. */
export const typesIn = (meta: Map<string, string>): string => `${meta.get('og:type')} ${meta.get('#types')}`

const NAMING_ATTRIBUTES = ['property', 'name', 'http-equiv', 'itemprop']

const isString = (value: unknown): value is string => typeof value === 'string'
const isLinkedData = (script: Element): boolean => script.attribute('type') === 'application/ld+json'
const typesOf = (thing: Thing): unknown => thing['@type']

function add(meta: Map<string, string>, name: string, value: unknown): void {
  if (!isString(value) || meta.has(name)) return
  const text = tidyText(value.slice(0, MAX_VALUE_CHARS))
  if (text !== '') meta.set(name, text.includes('&') ? decodeHTML(text) : text)
}

function addMeta(meta: Map<string, string>, element: Element): void {
  for (const key of NAMING_ATTRIBUTES) {
    const name = element.attribute(key)
    if (name !== undefined) add(meta, name.toLowerCase(), element.attribute('content'))
  }
}

function addThing(meta: Map<string, string>, thing: Thing, things: Thing[]): void {
  add(meta, '#headline', thing.headline)
  if (thing['@type'] === 'Review' || thing['@type'] === 'Comment') return
  add(meta, '#date', thing.datePublished ?? thing.dateCreated ?? thing.uploadDate)
  add(meta, '#modified', thing.dateModified)
  if (isThing(thing.publisher)) add(meta, '#publisher', thing.publisher.name)
  if (thing.author === undefined) return
  const isSame = (author: Thing) => (other: Thing) =>
    other['@id'] !== undefined && other['@id'] === author['@id']
  const authors = [thing.author]
    .flat()
    .slice(0, 5)
    .map((author) =>
      isThing(author) ? (author.name ?? things.slice(0, 50).find(isSame(author))?.name) : author,
    )
  add(meta, '#author', authors.filter(isString).join(', '))
}

const isOffered = (thing: Thing): boolean =>
  [typesOf(thing)].flat().some((type) => type === 'Product' || type === 'ProductGroup') &&
  (thing.offers ?? thing.hasVariant) !== undefined
const thingsOf = (value: unknown): Thing[] => [value].flat().filter(isThing)

function addProduct(meta: Map<string, string>, product: Thing): void {
  const [variant = product] = thingsOf(product.hasVariant)
  const [offer = {}] = thingsOf(product.offers ?? variant.offers)
  // A specification with a type is a list price, or the like.
  const [terms = offer] = thingsOf(offer.priceSpecification).filter(
    ({ priceType }) => priceType === undefined,
  )
  const price = offer.price ?? offer.lowPrice ?? terms.price
  const [image] = [product.image ?? variant.image].flat()
  add(meta, '#product', product.name)
  add(meta, '#image', isThing(image) ? (image.url ?? image.contentUrl) : image)
  add(meta, '#price', typeof price === 'number' ? `${price}` : price)
  add(meta, '#currency', offer.priceCurrency ?? terms.priceCurrency)
}

type Thing = Record<string, unknown>
const isThing = (value: unknown): value is Thing => typeof value === 'object' && value !== null

function thingsIn(json: string): Thing[] {
  try {
    const tops = json.length > MAX_JSON_CHARS ? [] : [parseLoosely(json)].flat().filter(isThing)
    return tops.flatMap((thing) => [thing, thing['@graph'], thing.mainEntity].flat().filter(isThing))
  } catch {
    return []
  }
}

/** Sites leave line breaks in strings, and comment marks or a semicolon around the whole. */
function parseLoosely(json: string): unknown {
  try {
    return JSON.parse(json)
  } catch {
    return JSON.parse(json.slice(json.indexOf('{'), json.lastIndexOf('}') + 1).replace(/[\t\n\r]/g, ' '))
  }
}
