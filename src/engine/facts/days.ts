/**
 * How each month's name begins, and its short forms, in the Germanic and Romance languages, Polish, Czech, Russian,
 * Ukrainian, Turkish, Finnish and Indonesian.
 */
const MONTHS = [
  'jan|jän|ene|gen|janu.*|janv.*|jänner|janeiro|enero|gener|gennaio|ian.*|stycz.*|ledna|янв.*|січ.*|ocak|tammik.*',
  'feb|fév|fev|f[eé][bv]r.*|fevereiro|febbraio|lut(?:y|ego)|února|фев.*|лют.*|şubat|helmik.*',
  'mar|mär|mrz|mrt|march|mä?e?rz|maerz|mars|marts?|marzo|março?|maart|maret|martie|marca|března|мар(?:та?)?|берез.*|maalisk.*',
  'apr|avr|abr|a[pvb]ril.*|kwie.*|dubna|апр.*|квіт.*|nisan|huhtik.*',
  'ma[yij]|mayo|mai[og]|maggio|mag|mei|maja|května|ма[йя]|трав.*|mayıs|toukok.*',
  'jun[eiy]?|juin|junio|junho|giu|giugno|iunie|czerw.*|června|июн.*|черв.*|haziran|kesäk.*',
  'jul[iy]?|juil.*|julio|julho|juliol|lug|luglio|iulie|lip(?:ca|iec)|července|июл.*|лип.*|temmuz|heinäk.*',
  'aug|ago|august.*|ao[uû]t|agost.*|agustus|sierp.*|srpna|авг.*|серп.*|ağustos|elok.*',
  'sept?|set|se[pt]?t[ie]+mb.*|wrze.*|září|сен.*|верес.*|eylül|syysk.*',
  'o[ck]t|ott|out|o[cktu]t[ou]m?b.*|paźdz.*|října|окт.*|жовт.*|ekim|lokak.*',
  'nov|no[vi]+emb.*|listopad.*|ноя.*|листоп.*|kasım|marrask.*',
  'de[czs]|déc|dic|d[eéi][czs]i?emb.*|grud.*|prosince|дек.*|груд.*|aralık|jouluk.*',
]
const MONTH = new RegExp(`^(?:${MONTHS.map((names) => `(${names})`).join('|')})$`)

const YEAR = '((?:19|20)\\d\\d)(?!\\d)'
const NAME = '([A-Za-zÀ-žА-яіІ]{3,12})\\.?'
const TIMESTAMP = /^(?:19|20)\d\d-\d\d-\d\d(?:T\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:Z|[+-]\d\d:?\d\d)?)?$/
const YEAR_FIRST = new RegExp(`(?<!\\d)${YEAR} ?[-/.年년] ?(\\d\\d?) ?[-/.月월] ?(\\d\\d?)`)
const YEAR_LAST = new RegExp(`(?<![\\d.])(\\d\\d?) ?([-/.|]) ?(\\d\\d?) ?\\2 ?${YEAR}`)
/** With a short year, both other parts need two digits, or it could be a version number. */
const SHORT_YEAR = /(?<![\w./])(\d\d)([./])(\d\d)\2([0-3]\d)(?![\w/]|\.\d)/
const DAY_AND_NAME = new RegExp(
  `(?<!\\d)(\\d\\d?)(?:st|nd|rd|th|er|º|\\.)?(?: de | of |[ /-])?${NAME}(?: del?|,)?[ /-]${YEAR}`,
  'gi',
)
const NAME_AND_DAY = new RegExp(`(?<![A-Za-z])${NAME} (\\d\\d?)(?:st|nd|rd|th)?(?: ?, ?| )${YEAR}`, 'gi')
const COMPACT = /^((?:19|20)\d\d)(\d\d)(\d\d)(?:T?\d{4,6}Z?)?$/

/**
 * The day that a text names, as ISO 8601. A timestamp that is in that form already is kept whole. `Date.parse` is
 * not used, as it depends on the time zone. `language` settles whether 03/04/2024 is in March or April.
 */
export function dayIn(text: string, language: string): string | undefined {
  if (!/\d\d/.test(text)) return undefined
  const ordered = YEAR_FIRST.exec(text) ?? COMPACT.exec(text)
  const day = ordered && dayOf(ordered[1], ordered[2], ordered[3])
  if (day) return TIMESTAMP.test(text) ? text : day
  for (const [, day, name, year] of text.matchAll(DAY_AND_NAME))
    if (monthOf(name) > 0) return dayOf(year, monthOf(name), day)
  for (const [, name, day, year] of text.matchAll(NAME_AND_DAY))
    if (monthOf(name) > 0) return dayOf(year, monthOf(name), day)
  const [, first, mark, second, written] = YEAR_LAST.exec(text) ?? SHORT_YEAR.exec(text) ?? []
  if (written === undefined) return undefined
  const year = written.padStart(4, '20')
  const [dayFirst, monthFirst] = [dayOf(year, second, first), dayOf(year, first, second)]
  if (mark === '.' || dayFirst === monthFirst) return dayFirst
  if (dayFirst === undefined || monthFirst === undefined) return dayFirst ?? monthFirst
  if (/^en-us$/i.test(language)) return monthFirst
  // English is written both ways, so a page that names no country leaves it open.
  return /^(?:en|und|)$/i.test(language) ? undefined : dayFirst
}

/** From 1, or -1. */
function monthOf(name = ''): number {
  return MONTH.exec(name.toLowerCase())?.findIndex((group, index) => index > 0 && group !== undefined) ?? -1
}

function dayOf(year = '', month: string | number = '', day = ''): string | undefined {
  const date = new Date(Date.UTC(Number(year), Number(month) - 1, Number(day)))
  const exists = date.getUTCMonth() === Number(month) - 1 && date.getUTCDate() === Number(day)
  return exists ? date.toISOString().slice(0, 10) : undefined
}
