import { currencyOf, isSign, type ShopHints, SIGN_PATTERN } from './currency.ts'

export interface PriceHints extends ShopHints {
  /** The shop's decimal mark, where the job gives it. */
  decimal?: '.' | ',' | undefined
}

export interface Price {
  /** The lower end of a range. */
  amount: number
  /** The upper end of a range. */
  max?: number
  currency: string | undefined
}

/** A price, or the reason why the text could mean more than one. */
export type PriceReading = Price | { ambiguous: string }

/** Longer text is a description that happens to hold a number. */
const MAX_PRICE_CHARS = 200

const POWERS: Record<string, number> = {
  百: 2,
  千: 3,
  천: 3,
  k: 3,
  K: 3,
  万: 4,
  萬: 4,
  만: 4,
  亿: 8,
  億: 8,
  억: 8,
}
const UNIT = '(?:[百千천万萬만亿億억]|[kK](?![\\p{L}]))'
const NUMBER = "(?:\\d{1,3}(?:[ ']\\d{3}(?!\\d))+(?:[.,]\\d+)?|\\d+(?:[.,]\\d+)*|(?<![\\p{L}\\d.])\\.\\d+)"
const AMOUNT = `${NUMBER}(?: ?${UNIT}+(?:\\d+${UNIT}*)*)?`
const TOKEN = new RegExp(`(?<amount>${AMOUNT})(?<percent> ?[%折])?|(?<sign>${SIGN_PATTERN})`, 'gu')
const PART = new RegExp(`(${NUMBER}) ?(${UNIT}*)`, 'gu')
const RANGE_MARK = /^ ?(?:[-‐–—~〜]+|to|through|bis|à|a|至|到|до) ?$/u
const TOUCHING = /^[.:]? ?$/

/** Where these are spent, no one writes a decimal comma. */
const DECIMAL_POINT_CURRENCIES = new Set(
  'USD GBP CNY JPY INR KRW HKD TWD SGD AUD NZD THB PHP MYR MXN ILS'.split(' '),
)
/** These have no smaller unit in use. */
const WHOLE_CURRENCIES = new Set('JPY KRW VND IDR CLP ISK HUF'.split(' '))
/** These have a thousand of their smaller unit, so their prices have three decimals. */
const THOUSANDTHS_CURRENCIES = new Set('KWD BHD OMR JOD TND LYD'.split(' '))

/** What shops call a price that they no longer ask. */
export const FORMER_PRICE_WORD =
  /\b(?:was|original(?:ly)?|regular|reg|compare|list(?: price)?|retail|rrp|msrp|uvp|statt|vorher|antes|avant)\b|原[价價]|市[场場][价價]|定[价價]/i
/** An amount in cents or pence. A bare letter counts only after two digits at most, as "720p" is no price. */
const SMALL_CHANGE =
  /(?<![\w.,$£€-])(?:(\d{1,3}(?:\.\d)?) ?(¢|[Cc]ents?\b)|(\d\d?)([pc])\b(?![.-]\w))|¢ ?(\d\d?)(?![\d.,])/g

interface Token {
  text: string
  start: number
  end: number
}

interface Amount extends Token {
  sign?: string
}

/**
 * Reads a price as a shop writes it: `¥1,299.00`, `1.299,00 €`, `1.2万`, `１２９元`, `$10 – $20`.
 * Gives undefined for text with no amount in it.
 */
export function readPrice(written: string, hints: PriceHints = {}): PriceReading | undefined {
  if (written.length > MAX_PRICE_CHARS) return { ambiguous: 'the text is too long to be one price' }
  const text = plain(written, hints)
  const { amounts, signs } = tokensOf(text)
  const spans = spansOf(text, amounts)
  const marked = spans.filter((span) => span.some(({ sign }) => sign !== undefined))
  const asked = marked.filter(([amount], index) => {
    const before = text.slice(marked[index - 1]?.at(-1)?.end, amount?.start)
    return !FORMER_PRICE_WORD.test(before)
  })
  const readings = ([asked, marked].find(({ length }) => length > 0) ?? spans).map((span) =>
    readSpan(span, signs, hints),
  )
  const [first] = readings
  if (readings.some((reading) => JSON.stringify(reading) !== JSON.stringify(first))) {
    return { ambiguous: 'it holds more than one price' }
  }
  const isNegative = /^(?:[-−] ?\D{0,3}|\D{1,3}[-−])$/.test(text.slice(0, amounts[0]?.start))
  return first && isNegative ? { ambiguous: 'it is below zero' } : first
}

/** Whether the text holds an amount with a currency beside it. */
export function holdsPrice(written: string): boolean {
  return tokensOf(plain(written)).amounts.some(({ sign }) => sign !== undefined)
}

function plain(written: string, hints: PriceHints = {}): string {
  const text = written
    .replace(/[⁰¹²³⁴-⁹]{2}/, '.$&')
    .normalize('NFKC')
    .replace(/[\u0660-\u0669\u06f0-\u06f9]/g, (digit) => String(digit.charCodeAt(0) & 15))
    .replace(/[\u200b-\u200f\u202a-\u202e\u2066-\u2069]/g, '')
    .replaceAll('\u066b', '.')
    .replace(/[’\u066c]/g, "'")
    .replace(/\s+/g, ' ')
    .replace(/(\d) ?([.,]) ?(\d\d)(?![\d.,]| ?[%\p{Ll}]{3})/u, '$1$2$3')
    .replace(/(\d[.,]) ?[-–—]+(?! ?\d)/g, (_, units) => `${units}00`)
    .replace(/(\d)€(\d\d)(?![\d.,€])/, '$1,$2€')
    .replace(/(\d)[元块](\d)(?:[角毛]|$)/, '$1.$2元')
    .trim()
  return text.replace(SMALL_CHANGE, (whole, cents, word, pence, letter, led, at: number) => {
    // Beside a price in whole units, "21¢/oz" is a unit price and "6p" is something else.
    const isAside = letter !== undefined || /^ ?(?:\/|per\b)/.test(text.slice(at + whole.length))
    if (isAside && /[$£€] ?\d|\d ?€/.test(text) && !/[-–] ?[$£€]|\b(?:was|now)\b/i.test(text)) return whole
    if (
      letter !== undefined &&
      /\p{L}{3}/u.test(text.replace(/\b(?:each|now|was|only|from|price|per \w+)\b/gi, ''))
    )
      return whole
    const isEuro = hints.currency === 'EUR' || (word === 'Cent' && hints.currency === undefined)
    const sign = letter === 'p' ? '£' : isEuro ? '€' : '$'
    return `${sign}${(Number(cents ?? pence ?? led) / 100).toFixed(4)}`
  })
}

/** Finds the amounts, and gives each sign to the amount that it touches. */
function tokensOf(text: string): { amounts: Amount[]; signs: Token[] } {
  const amounts: Amount[] = []
  const signs: Token[] = []
  for (const { 0: whole, index: start, groups } of text.matchAll(TOKEN)) {
    const token = { text: whole, start, end: start + whole.length }
    if (groups?.amount === undefined) {
      if (isSign(whole)) signs.push(token)
    } else if (groups.percent === undefined) amounts.push(token)
  }
  const touch = (left: Token, right: Token): boolean =>
    left.end <= right.start && TOUCHING.test(text.slice(left.end, right.start))
  for (const sign of signs) {
    const before = amounts.find((amount) => touch(amount, sign))
    const after = amounts.find((amount) => touch(sign, amount))
    // In "2 $5" the sign is the 5's. In "5 € 2" it could be either's, and most such shops write it last.
    const leads =
      after !== undefined &&
      (before === undefined ||
        before.sign !== undefined ||
        (after.start === sign.end && before.end !== sign.start))
    const owner = leads ? after : before
    if (owner === undefined) continue
    if (owner.sign === undefined || /^[A-Z]{3}$/.test(sign.text)) owner.sign = sign.text
    owner.start = Math.min(owner.start, sign.start)
    owner.end = Math.max(owner.end, sign.end)
  }
  return { amounts, signs }
}

/** Joins the two ends of each range. */
function spansOf(text: string, amounts: Amount[]): Amount[][] {
  const spans: Amount[][] = []
  for (const amount of amounts) {
    const last = spans.at(-1)
    if (last?.length === 1 && RANGE_MARK.test(text.slice(last[0]?.end, amount.start))) last.push(amount)
    else spans.push([amount])
  }
  return spans
}

function readSpan(span: Amount[], signs: Token[], hints: PriceHints): PriceReading {
  const own = span.flatMap(({ sign }) => sign ?? [])
  const named = own.length > 0 ? own : signs.map(({ text }) => text)
  const currency = currencyOf(named[0], hints)
  if (named.some((sign) => currencyOf(sign, hints) !== currency))
    return { ambiguous: 'it names two currencies' }
  const [low, high] = span.map(({ text }) => readAmount(text, { ...hints, currency }))
  if (typeof low !== 'number') return { ambiguous: low as string }
  if (typeof high === 'string') return { ambiguous: high }
  if (high === undefined || high === low) return { amount: low, currency }
  // In "1.2-1.5万" both ends are in ten thousands.
  const sharedUnit = /\d$/.test(span[0]?.text ?? '') ? /\D+$/.exec(span[1]?.text ?? '')?.[0] : undefined
  const scaled = sharedUnit === undefined ? low : scale(low, powerOf(sharedUnit))
  const amount = scaled <= high ? scaled : low
  return amount <= high ? { amount, max: high, currency } : { ambiguous: 'its range runs backwards' }
}

/** Gives the number, or why there is none. */
function readAmount(text: string, hints: PriceHints): number | string {
  let total = 0
  let lastPower = 0
  for (const [, digits = '', unit = ''] of text.matchAll(PART)) {
    const value = readNumber(digits, /[万萬만亿億억]/.test(unit) ? { ...hints, decimal: '.' } : hints)
    if (typeof value === 'string') return value
    // "1万2" is said for 12,000.
    const power = unit === '' && digits.length === 1 ? Math.max(lastPower - 1, 0) : powerOf(unit)
    // In "2千5百万" the last unit applies to all before it.
    const outer = powerOf(unit.slice(-1))
    total = (outer > lastPower ? scale(total, outer) : total) + scale(value, power)
    lastPower = power
  }
  return total < 1e15 ? total : 'it is too large'
}

function powerOf(unit: string): number {
  return [...unit].reduce((sum, character) => sum + (POWERS[character] ?? 0), 0)
}

/** Multiplying would make 1.1万 into 11000.000000000002. */
function scale(value: number, power: number): number {
  return Number((value * 10 ** power).toPrecision(15))
}

function readNumber(digits: string, hints: PriceHints): number | string {
  const marks: string[] = digits.match(/\D/g) ?? []
  const last = marks.at(-1)
  if (last === undefined) return Number(digits)
  let isDecimal = /[.,]/.test(last) && marks.indexOf(last) === marks.length - 1
  if (isDecimal && /^[1-9]\d{0,2}[.,]\d{3}$/.test(digits)) {
    if (hints.decimal !== undefined) isDecimal = last === hints.decimal
    else if (THOUSANDTHS_CURRENCIES.has(hints.currency ?? ''))
      isDecimal = last === '.' || hints.currency === 'TND'
    else if (groupsThousands(last, hints)) isDecimal = false
    else
      return `its ${last === '.' ? 'point' : 'comma'} may mark thousands or decimals: set "decimal" in the source`
  }
  const cut = isDecimal ? digits.lastIndexOf(last) : digits.length
  const whole = digits.slice(0, cut)
  // India groups by two above the first thousand.
  if (!/^(?:\d*|\d{1,3}(\D)(?:\d{3}\1)*\d{3}|\d{1,2},(?:\d\d,)+\d{3})$/.test(whole)) {
    return 'its digits are grouped in no known way'
  }
  return Number(`${whole.replace(/\D/g, '') || 0}.${digits.slice(cut + 1) || 0}`)
}

/** A price with three decimals is rare, so only evidence for thousands counts. */
export function groupsThousands(mark: string, { currency = '', language }: PriceHints): boolean {
  if (WHOLE_CURRENCIES.has(currency) || (mark === ',' && DECIMAL_POINT_CURRENCIES.has(currency))) return true
  try {
    const [locale] = Intl.NumberFormat.supportedLocalesOf(language || [])
    return locale !== undefined && (1_000_000).toLocaleString(locale).includes(mark)
  } catch {
    return false // The page's language tag is malformed.
  }
}
