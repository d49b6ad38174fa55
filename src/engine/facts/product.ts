import { escapeValue } from '../../model/block/allow-list.ts'
import { isInItem, type Picture } from '../clean/flow.ts'
import type { Survey } from '../extract/survey.ts'
import type { ParsedPage } from '../parse/parse.ts'
import { isBuyControl } from './buy-controls.ts'
import { declaredPrice, type Price, priceUnderHeadline, shownPrice } from './product-price.ts'
import { wordOverlap } from './titles.ts'

/** What a reader wants to see first of the one thing that a page sells. */
export interface Product {
  price: Price | undefined
  /** The pictures that show it, the best first. */
  pictures: Array<Pick<Picture, 'url' | 'html'>>
}

// Tuned on half of the shops in wcxb and in Scrapinghub's product-extraction-benchmark.
const LINES_TO_PICTURE = 80
const MIN_PICTURE_PIXELS = 150

const NOT_A_PRODUCT_PICTURE = /logo|icon|sprite|badge|placeholder|default|\.svg(?:$|\?)/i

/** The product that a page is about: by its metadata, or by a price under its headline and a button to buy with. */
export function findProduct(page: ParsedPage, survey: Survey): Product | undefined {
  const { meta } = survey
  const near = priceUnderHeadline(survey)
  const declared = declaredPrice(meta)
  if (declared === undefined && near === undefined) return undefined
  const isDeclared = declaresProduct(page, survey)
  const isShown =
    near !== undefined &&
    (near.isMarked || (near.isSure && /\bProduct\b/.test(meta.get('#types') ?? '')) || hasBuyControl(page))
  if (!isDeclared && !isShown) return undefined
  const price =
    (declared && shownPrice(survey, declared.amount)) ??
    (near?.isSure || declared === undefined || !isDeclared ? near : declared)
  return { price, pictures: picturesOf(page, survey) }
}

function declaresProduct({ elements }: ParsedPage, { meta, headline: { title } }: Survey): boolean {
  if (/^(?:og:)?product(?:\.item)?$/i.test(meta.get('og:type') ?? '')) return true
  // A review or a list may declare a product too, but is not named for it.
  if (/article|posting/i.test(meta.get('#types') ?? '')) return false
  const name = meta.get('#product')
  if (name === undefined)
    return elements.meta.filter((each) => each.attribute('itemprop') === 'price').length === 1
  return name === title || Math.min(wordOverlap(name, title), wordOverlap(title, name)) >= 0.4
}

const hasBuyControl = ({ elements: { button, input, a } }: ParsedPage): boolean =>
  button.some(isBuyControl) || input.some(isBuyControl) || a.some(isBuyControl)

/** Those near the headline that have the declared picture's file name or the product's name, and then the declared one. */
function picturesOf({ urls }: ParsedPage, { meta, flow, headline }: Survey): Product['pictures'] {
  const start = headline.line?.index ?? 0
  const declared = [meta.get('#image'), meta.get('og:image')]
    .map((address) => urls.resolve(address, 'src'))
    .filter((url): url is string => !!url?.startsWith('http') && !NOT_A_PRODUCT_PICTURE.test(fileOf(url)))
  const stems = declared.map((url) => fileOf(url).replace(/\..*/, '')).filter(({ length }) => length > 5)
  const near = flow.lines
    .slice(Math.max(0, start - LINES_TO_PICTURE), start + LINES_TO_PICTURE)
    .filter((line) => !isInItem(line))
    .flatMap(({ pictures }) => pictures)
    .filter(
      ({ url, width = Infinity }) => width >= MIN_PICTURE_PIXELS && !NOT_A_PRODUCT_PICTURE.test(fileOf(url)),
    )
  const same = near.filter(({ url }) => stems.some((stem) => url.includes(stem)))
  const named = near.filter(
    ({ html }) => wordOverlap(headline.title, /alt="([^"]*)/.exec(html)?.[1] ?? '') >= 0.6,
  )
  // The declared one goes before a picture of unknown size, which may be a thumbnail.
  const sized = [...same, ...named].filter(({ width }) => width !== undefined)
  const written = declared.map((url) => ({ url, html: `<img src="${escapeValue(url)}" alt="">` }))
  return [...sized.filter((picture) => same.includes(picture)), ...written, ...sized, ...same, ...named]
}

const fileOf = (url: string): string => url.replace(/\?.*/, '').split('/').at(-1) ?? ''
