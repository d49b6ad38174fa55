import type { Language } from './languages.ts'
import type * as en from './messages/en.ts'

/** A message has one form, or one for each of the language's plural categories. */
export type Message = string | (Partial<Record<Intl.LDMLPluralRule, string>> & { other: string })

export type Translation<Source> = Record<keyof Source, Message>

export type CommonKey = keyof typeof en.labels | keyof typeof en.common
export type PortalKey = CommonKey | keyof typeof en.portal
export type ReaderKey = CommonKey | keyof typeof en.reader

/** What the words of the portal and those of the browser reader can both do. */
export type CommonWords = Pick<Words<CommonKey>, 'say'> & { has(key: string): boolean }

const SIZE_UNITS = ['byte', 'kilobyte', 'megabyte', 'gigabyte', 'terabyte']

/** In seconds, the longest first. */
const AGE_UNITS = [
  ['year', 365 * 86_400],
  ['month', 30 * 86_400],
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const

/** The messages of one language, and its way of writing numbers and times. */
export class Words<Key extends string = PortalKey> {
  readonly direction: 'ltr' | 'rtl'
  /** An Intl formatter is slow to make and loads its language's data, so each is made once, on first use. */
  readonly #formatters = new Map<string, unknown>()

  constructor(
    readonly language: Language,
    private readonly messages: Record<Key, Message>,
  ) {
    this.direction = language === 'ar' ? 'rtl' : 'ltr'
  }

  has(key: string): boolean {
    return key in this.messages
  }

  /** A message as plain text. Numbers are formatted, and `count` picks the plural form. */
  say(key: Key, values?: Record<string, string | number>): string {
    return this.parts(key, values).join('')
  }

  /** A message whose values may be markup. The `html` tag takes the result, and escapes the text in it. */
  parts<Value>(key: Key, values: Record<string, Value | string | number> = {}): Array<Value | string> {
    return this.#formOf(this.messages[key] as Message, Number(values.count))
      .split(/\{(\w+)\}/)
      .map((text, index) => {
        const value = index % 2 === 0 ? text : (values[text] as Value | string | number)
        return typeof value === 'number' ? this.number(value) : value
      })
  }

  number(value: number): string {
    return this.#numbers('plain', {}).format(value)
  }

  /** `share` is from 0 to 1. */
  percent(share: number): string {
    return this.#numbers('percent', { style: 'percent' }).format(share)
  }

  /** In powers of 1,000, as providers bill them: `1.25 MB`. */
  size(bytes: number): string {
    let power = 0
    while (power < SIZE_UNITS.length - 1 && bytes / 1000 ** power >= 999.5) power++
    const unit = SIZE_UNITS[power] as string
    const unitDisplay = power === 0 ? 'long' : 'short'
    const numbers = this.#numbers(unit, { style: 'unit', unit, unitDisplay, maximumSignificantDigits: 3 })
    return numbers.format(bytes / 1000 ** power)
  }

  /** In the largest unit that fits: `2 hours ago`. */
  ago(ageMs: number): string {
    const seconds = Math.max(1, ageMs / 1000)
    const [unit, length] = AGE_UNITS.find(([, length]) => seconds >= length) ?? (['second', 1] as const)
    const ages = this.#formatter('ago', () => new Intl.RelativeTimeFormat(this.language))
    return ages.format(-Math.floor(seconds / length), unit)
  }

  /** The day of a Unix time in milliseconds, in UTC: a node does not know its reader's time zone. */
  date(time: number): string {
    return this.#times('date', { dateStyle: 'medium' }).format(time)
  }

  /** The day and the time of day, which is marked as UTC. */
  time(time: number): string {
    return `${this.#times('time', { dateStyle: 'medium', timeStyle: 'short' }).format(time)} UTC`
  }

  #formOf(message: Message, count: number): string {
    if (typeof message === 'string') return message
    const rules = this.#formatter('plural', () => new Intl.PluralRules(this.language))
    return message[rules.select(count)] ?? message.other
  }

  #numbers(name: string, options: Intl.NumberFormatOptions): Intl.NumberFormat {
    return this.#formatter(name, () => new Intl.NumberFormat(this.language, options))
  }

  #times(name: string, options: Intl.DateTimeFormatOptions): Intl.DateTimeFormat {
    return this.#formatter(
      name,
      () => new Intl.DateTimeFormat(this.language, { ...options, timeZone: 'UTC' }),
    )
  }

  #formatter<Formatter>(name: string, make: () => Formatter): Formatter {
    if (!this.#formatters.has(name)) this.#formatters.set(name, make())
    return this.#formatters.get(name) as Formatter
  }
}
