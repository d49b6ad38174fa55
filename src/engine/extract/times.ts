const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ')
const MONTH = `(?:${MONTHS.join('|')})[a-z]{0,6}\\.?`
const CLOCK = '(?:,? (?:at )?\\d\\d?:\\d\\d(?::\\d\\d)?(?: ?[ap]m)?)?'

const TIME = new RegExp(
  `(?:${[
    '(?<!\\d)(?:19|20)\\d\\d ?[-/.年년] ?\\d\\d? ?[-/.月월] ?\\d\\d?[日일]?',
    '(?<![\\d.])\\d\\d?[-/.]\\d\\d?[-/.](?:19|20)\\d\\d',
    '(?<![\\d/])[0-3]?\\d/[0-3]?\\d/\\d\\d(?![\\d/])',
    '(?<!\\d)\\d\\d?月\\d\\d?日',
    '(?<![\\d-])[01]\\d-[0-3]\\d(?![\\d-])',
    `\\b${MONTH} \\d\\d?(?:st|nd|rd|th)?\\b(?:,? \\d{4})?`,
    `\\b\\d\\d?(?:st|nd|rd|th|\\.)? ${MONTH},? \\d{4}`,
    '\\b\\d{1,3} ?(?:second|minute|min|hour|day|week|month|year|[mhdwy])s? ago',
    '(?<!\\d)\\d{1,3} ?(?:分钟|小时|天|分|時間|日)前',
  ].join('|')})${CLOCK}`,
  'i',
)

/** A date or time in a short text, as it is written. */
export function timeIn(text: string): string | undefined {
  return text.length < 160 && /\d/.test(text) ? TIME.exec(text)?.[0] : undefined
}

/** ISO 8601, if the text names a day beyond doubt. `Date.parse` is not used, as it depends on the time zone. */
export function isoDate(text: string): string | undefined {
  const iso = /^\d{4}-[01]\d-[0-3]\d(?:T\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:Z|[+-]\d\d:?\d\d)?)?$/.exec(
    text.trim(),
  )
  if (iso) return /^(?:19|20)/.test(iso[0]) ? iso[0] : undefined
  const numeric = /((?:19|20)\d\d) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)/.exec(text)
  if (numeric) return dayOf(numeric[1], Number(numeric[2]), numeric[3])
  const dotted = /\b(\d\d?)\.(\d\d?)\.((?:19|20)\d\d)/.exec(text)
  if (dotted) return dayOf(dotted[3], Number(dotted[2]), dotted[1])
  const named = new RegExp(
    `(?:\\b(\\d\\d?)\\S{0,2} )?\\b(${MONTH})(?: (\\d\\d?)(?:st|nd|rd|th)?)?,? ((?:19|20)\\d\\d)`,
    'i',
  ).exec(text)
  return named
    ? dayOf(named[4], MONTHS.indexOf(named[2]?.slice(0, 3).toLowerCase() ?? '') + 1, named[3] ?? named[1])
    : undefined
}

function dayOf(year: string | undefined, month: number, day = ''): string | undefined {
  if (month < 1 || month > 12 || Number(day) < 1 || Number(day) > 31) return undefined
  return `${year}-${String(month).padStart(2, '0')}-${day.padStart(2, '0')}`
}
