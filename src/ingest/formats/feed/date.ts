/** Month names of other languages that do not begin as the English ones do. */
const MONTHS = Object.entries({
  Jan: 'ene gen',
  Feb: 'fev fév',
  Mar: 'mär mrz mrt',
  Apr: 'abr avr',
  May: 'mai mag mei',
  Jun: 'giu juin',
  Jul: 'lug juil',
  Aug: 'ago aoû',
  Sep: 'set',
  Oct: 'out okt ott',
  Dec: 'dez dic déc',
}).map(
  ([month, starts]) => [new RegExp(` (?:${starts.replaceAll(' ', '|')})\\S*`, 'i'), ` ${month}`] as const,
)

/** Zones that `Date` does not know, and that have one meaning. */
const ZONES: Record<string, string> = {
  CET: '+0100',
  CEST: '+0200',
  EET: '+0200',
  EEST: '+0300',
  BST: '+0100',
  MSK: '+0300',
  JST: '+0900',
  KST: '+0900',
}

/**
 * Reads RFC 822 and ISO 8601 as feeds write them, and gives ISO 8601 in UTC. A time with no known zone gives only
 * its day, so that every node makes the same of it.
 */
export function parseFeedDate(written: string | undefined): string | undefined {
  // The weekday adds nothing, and may be in any language.
  let text = (written ?? '')
    .slice(0, 60)
    .trim()
    .replace(/^\p{L}+\.?, */u, '')
  text = text.replace(/\b[A-Z]{3,4}$/, (zone) => ZONES[zone] ?? zone)
  for (const [name, month] of MONTHS) text = text.replace(name, month)
  const hasZone = /:\d\d(?:\.\d+)? ?(?:Z|UTC?|GMT|[ECMP][SD]T|(?:GMT)?[+-]\d\d:?\d\d)$/.test(text)
  const day = /^\d{4}-\d\d-\d\d|^\d\d? [a-z]+ \d{2,4}|^[a-z]+ \d\d?,? \d{4}/i.exec(text)?.[0]
  const time = day === undefined ? Number.NaN : Date.parse(hasZone ? text : `${day} 00:00 UTC`)
  if (Number.isNaN(time)) return undefined
  const iso = new Date(time).toISOString()
  return hasZone ? `${iso.slice(0, 16)}Z` : iso.slice(0, 10)
}
