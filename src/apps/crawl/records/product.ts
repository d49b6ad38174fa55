import { crawlUrl, routedUrl } from '../../../origin/crawling/crawl-url.ts'
import type { Fields } from '../peers/messages.ts'
import type { Source } from '../source.ts'
import type { Categories } from './categories.ts'
import { currencyOf, isCurrencyCode } from './currency.ts'
import { readPrice } from './price.ts'

/** A record in the form that all shops share. */
export interface Product {
  shop: string
  url: string
  title: string | undefined
  price: number | undefined
  priceMax: number | undefined
  currency: string | undefined
  priceText: string | undefined
  /** Why `priceText` gave no number. */
  priceDoubt: string | undefined
  image: string | undefined
  category: string[]
  fields: Fields
  /** Why it is not kept, such as `no price`. */
  dropped: string | undefined
}

/** Interprets the text that was taken from `page`. */
export function productOf(
  taken: Fields,
  page: { url: string; language: string | null },
  source: Source,
  categories: Categories,
): Product {
  const { title, link, price: priceText, currency: sign, image, category: ownCategory, ...fields } = taken
  const { host, site } = crawlUrl(page.url) ?? { host: '', site: '' }
  const shopHints = { currency: source.currency, language: page.language ?? undefined, host }
  const named =
    sign !== undefined && isCurrencyCode(sign.toUpperCase())
      ? sign.toUpperCase()
      : currencyOf(sign, shopHints)
  const reading =
    priceText === undefined
      ? undefined
      : readPrice(priceText, { ...shopHints, currency: named, decimal: source.decimal })
  const price = reading !== undefined && 'amount' in reading ? reading : undefined
  const priceDoubt = reading !== undefined && 'ambiguous' in reading ? reading.ambiguous : undefined

  const [own, given] = [ownCategory, source.category].map((name) =>
    name === undefined ? undefined : categories.place(name),
  )
  // The category that the job gives a source holds for all its records, unless a rule takes one for each.
  const isRuled = [source.records, source.json, source.itemPage].some(
    (rule) => rule?.fields?.category !== undefined,
  )
  const category = (isRuled ? (own ?? given) : (given ?? own)) ?? []
  if (ownCategory !== undefined && category !== own) fields.category = ownCategory

  const url = link === undefined ? undefined : routedUrl(link)?.url
  const picture = image === undefined ? undefined : crawlUrl(image)?.url
  const present = {
    ...fields,
    title,
    link: url,
    url,
    price,
    currency: price?.currency,
    image: picture,
    category: category[0],
  }
  const lacking = source.require?.find(
    (name) => !Object.hasOwn(present, name) || present[name as 'title'] === undefined,
  )
  return {
    shop: source.shop ?? site,
    url: url ?? page.url,
    title,
    price: price?.amount,
    priceMax: price?.max,
    currency: price?.currency,
    priceText,
    priceDoubt,
    image: picture,
    category,
    fields,
    dropped: lacking === 'price' && priceDoubt !== undefined ? 'ambiguous price' : lacking && `no ${lacking}`,
  }
}
