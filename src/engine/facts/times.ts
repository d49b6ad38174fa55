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
