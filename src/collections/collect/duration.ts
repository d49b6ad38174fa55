import { W2mError } from '../../model/errors.ts'

const UNITS: Array<[RegExp, number]> = [
  [/^ms$/, 1],
  [/^s(?:ec(?:ond)?s?)?$/, 1000],
  [/^m(?:in(?:ute)?s?)?$/, 60_000],
  [/^h(?:(?:ou)?rs?)?$/, 3_600_000],
  [/^d(?:ays?)?$/, 86_400_000],
  [/^w(?:eeks?)?$/, 604_800_000],
]
const WORDS: Record<string, string> = { hourly: 'h', daily: 'd', weekly: 'w' }

const [LEAST_MS, MOST_MS] = [1000, 366 * 86_400_000]

/** Reads `30min`, `1h30m`, `2 days` or `daily` as milliseconds. A bare number in text could mean anything. */
export function parseEvery(given: string | number): number {
  const ms = typeof given === 'number' ? given : millisecondsOf(given)
  if (ms >= LEAST_MS && ms <= MOST_MS) return Math.round(ms)
  const wanted = Number.isNaN(ms) ? 'a time with its unit, such as 30min, 12h or 7d' : 'from 1s to 366d'
  throw new W2mError('bad-request', `--every must be ${wanted}, not ${JSON.stringify(given).slice(0, 60)}`)
}

function millisecondsOf(typed: string): number {
  const text = typed.slice(0, 100).normalize('NFKC').trim().toLowerCase()
  const parts = (Object.hasOwn(WORDS, text) ? (WORDS[text] as string) : text).split(/(?<=[a-z]) *(?=\d)/)
  return parts.reduce((sum, part) => {
    const [, amount = '1', unit = ''] = /^(\d+(?:[.,]\d\d?)?)? *([a-z]+)$/.exec(part) ?? []
    const factor = UNITS.find(([name]) => name.test(unit))?.[1] ?? Number.NaN
    return sum + Number(amount.replace(',', '.')) * factor
  }, 0)
}
