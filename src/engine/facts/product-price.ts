import { escapeText } from '../../model/block/allow-list.ts'
import { isHeading, isInItem, type Line } from '../clean/flow.ts'
import { showsPrice } from '../extract/items.ts'
import type { Survey } from '../extract/survey.ts'
import { findAll } from '../parse/tree.ts'

/** A price for a reader to see: as text, and as the markup that says which amount is struck out. */
export type Price = Pick<Line, 'text' | 'html'>

// Lines from the headline. Tuned on half of the shops in wcxb and in Scrapinghub's product-extraction-benchmark.
const LINES_TO_SURE_PRICE = 4
const LINES_TO_PRICE = 12
const LINES_TO_NAMED_PRICE = 60
const LINES_TO_DECLARED_PRICE = 200
const MAX_PRICE_CHARS = 60
const LIST_PRICES = 10

const NOT_A_PRICE =
  /\b(?:shipping|delivery|versand(?:kosten)?|livraison|orders?|save|off|up to|under|financing|used|open box)\b|^(?:\+|was\b|list\b|rrp|msrp|uvp|statt)/i

/**
 * The first price below the headline, or else the first that the markup calls a price. So near that it `isSure`, it goes
 * before another that the page declares. `isMarked` says that microdata calls it the price.
 */
export function priceUnderHeadline({
  flow,
  headline,
}: Survey): (Price & { isSure: boolean; isMarked: boolean }) | undefined {
  if (headline.line === undefined) return undefined
  const { index } = headline.line
  const below = flow.lines.slice(index + 1, index + 1 + LINES_TO_NAMED_PRICE).filter(isPriceLine)
  const [first] = below
  if (first === undefined) return undefined
  const line = first.index <= index + LINES_TO_PRICE ? first : below.find(isNamedPrice)
  if (
    line === undefined ||
    /filter|facet|refine/i.test(namesAround(line)) ||
    isOneOfMany(line, index, flow.lines)
  )
    return undefined
  // Of two prices in a row, only a style sheet may say which is the former one, so the reader gets both.
  const prices = flow.lines.slice(line.index, line.index + 2).filter(isPriceLine)
  const parts = prices.filter((each) => each === line || each.text !== line.text).map(priceOf)
  return {
    text: parts.map(({ text }) => text).join(' '),
    html: parts.map(({ html }) => html).join('<br>'),
    isMarked: /itemprop=price\b/.test(namesAround(line)),
    isSure: line.index <= index + LINES_TO_SURE_PRICE,
  }
}

/** Of the first lines that show a known amount, the one that says least else. */
export function shownPrice({ flow, headline }: Survey, amount: number): Price | undefined {
  const index = headline.line?.index ?? 0
  const [first, ...others] = flow.lines
    .slice(Math.max(0, index - LINES_TO_SURE_PRICE), index + LINES_TO_DECLARED_PRICE)
    .filter((line) => line !== headline.line && isPriceLine(line) && amountsIn(line.text).includes(amount))
  if (first === undefined) return undefined
  return priceOf(first.controls > 0 || first.linkChars > 0 ? (others[0] ?? first) : first)
}

/** By JSON-LD, Open Graph or microdata. A shop may leave it to a script to show. */
export function declaredPrice(meta: Map<string, string>): (Price & { amount: number }) | undefined {
  const written =
    meta.get('#price') ?? meta.get('product:price:amount') ?? meta.get('og:price:amount') ?? meta.get('price')
  if (written === undefined || written.length > MAX_PRICE_CHARS) return undefined
  const currency =
    meta.get('#currency') ??
    meta.get('product:price:currency') ??
    meta.get('og:price:currency') ??
    meta.get('pricecurrency') ??
    ''
  const isPlain = /^\d{1,12}(?:\.\d+)?$/.test(written)
  const [amount = 0] = isPlain ? [Number(written)] : amountsIn(written)
  if (amount === 0 || !/^[A-Z]{3}$/.test(currency)) return undefined
  // 17.0 and 17.0000 are both 17.00.
  const digits = isPlain ? written.replace(/\.\d$/, '$&0').replace(/(?<=\.\d\d)0+$/, '') : written
  return { amount, ...plainPrice(`${digits} ${currency}`) }
}

function isPriceLine(line: Line): boolean {
  const { text, html } = line
  if (text.length > MAX_PRICE_CHARS || !showsPrice(line) || isInItem(line)) return false
  // A heading such as "A home gym for $500" is not a price.
  if (isHeading(line) && /\p{L}{3} .*\p{L}{3} /u.test(text)) return false
  return !NOT_A_PRICE.test(text) && /\d/.test(html.replace(/<(del|s)>.*?<\/\1>|<[^>]*>/g, ''))
}

function isNamedPrice(line: Line): boolean {
  const names = namesAround(line)
  return (
    /price|preis|prix|precio|prezzo/i.test(names) && !/old|was|list-?price|strike|saving|ship/i.test(names)
  )
}

/** The names of the elements in and close around a line. */
function namesAround({ lead, parent: { source } }: Line): string {
  const inner = source.chars > 4 * MAX_PRICE_CHARS ? [] : findAll(source, ({ chars }) => chars > 0)
  return [lead, lead?.parent, source, source.parent, ...inner]
    .flatMap((element) =>
      ['class', 'id', 'itemprop'].map((name) =>
        element?.attribute(name) ? `${name}=${element.attribute(name)}` : '',
      ),
    )
    .join(' ')
}

/** On a list of goods, the smallest box that holds the headline and a price holds many more. */
function isOneOfMany(price: Line, headline: number, lines: Line[]): boolean {
  let box = price.parent
  while (box.from > headline && box.parent !== undefined) box = box.parent
  const texts = lines
    .slice(headline, Math.min(box.to, headline + LINES_TO_DECLARED_PRICE))
    .filter(showsPrice)
    .map(({ text }) => text)
  return price.index > headline + LINES_TO_SURE_PRICE && new Set(texts).size >= LIST_PRICES
}

/** Enough to tell whether a line shows a known amount: a mark with one or two digits after it is the decimal one. */
function amountsIn(text: string): number[] {
  return [...text.matchAll(/(\d+(?:[.,'\s]\d{3}(?!\d))*)(?:[.,](\d\d?))?/g)].map(
    ([, units = '', cents = '0']) => Number(`${units.replace(/\D/g, '')}.${cents}`),
  )
}

/** A control, a picture or an anchor must not be on the page twice. */
function priceOf({ text, html, controls, tag }: Line): Price {
  return controls > 0 || tag === 'pre' || /<(?:a|img|label|input|button)\b/.test(html)
    ? plainPrice(text)
    : { text, html }
}

const plainPrice = (text: string): Price => ({ text, html: escapeText(text) })
