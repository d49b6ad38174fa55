import { digestOf } from '../../model/snapshot/digest.ts'

const MAX_PATH_SEGMENTS = 32
const MAX_QUERY_PAIRS = 32
/** A relative link on a server that answers every path repeats its folder without end. */
const MAX_REPEATS = 3

/** Pages with one path and one text, whose links are followed. */
const MAX_COPIES = 5
/** A calendar is left after this many pages whose words were all seen before, or this many in all. */
const MAX_BARE_CALENDAR_PAGES = 24
const MAX_CALENDAR_PAGES = 500
/** Past this depth, a page must have new words for its links to be followed. */
const MAX_BARE_DEPTH = 1000

const DATE = String.raw`(?:1[89]|2\d)\d\d(?:[-/_.]\d\d?){1,2}|(?:19|2[01])\d\d(?:0[1-9]|1[0-2])(?:[0-3]\d)?`
const DATED = new RegExp(String.raw`[/=](?:${DATE})(?:/|\.html?)?(?:$|[?&])`)
const CALENDAR_WORD =
  /\/(?:[ck]alend[ae]r\w*|calendrier|cal)(?:$|[/.?])|[?&]\w*(?:year|month|week|day|(?<![a-z])date)=|[?&]yr?=\d{4}\b/i
/** What an unknown kind of session ID looks like, in an address or in the text. */
const TOKEN = /\b(?:(?=[a-z]{0,64}\d)[a-z\d]{16,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\b/gi

/** Two digests of a page. */
export interface Marks {
  /** Equal for copies of a page that differ only in their query or in a token. */
  copy: string
  /** Equal for pages that differ only in their numbers. */
  words: string
}

/** Adds to a named count that outlives the process, and gives the new count. */
export type Tally = (name: string, amount: number) => number

export function marksOf(url: string, text: string, links: string[]): Marks {
  const whole = text.replace(TOKEN, '')
  const words = whole.replace(/[\d\s-]+/g, '')
  const paths = [url, ...links].map((address) => address.split('?', 1)[0]).join(' ')
  return {
    copy: digestOf(`${paths.replace(TOKEN, '')} ${reissuesValue(url, links) ? words : whole}`),
    words: digestOf(`${new URL(url).host} ${words}`),
  }
}

/**
 * Whether the page hands out one new value for a parameter of its own, on links to several paths. That is
 * how a session ID under any name behaves, and then a visit counter or a clock does not make a page new.
 */
function reissuesValue(url: string, links: string[]): boolean {
  const { origin, searchParams } = new URL(url)
  if (searchParams.size === 0) return false
  const queried = links
    .filter((link) => link.startsWith(`${origin}/`) && link.includes('?'))
    .map((link) => new URL(link))
  return [...searchParams].slice(0, MAX_QUERY_PAIRS).some(([name, value]) => {
    const carriers = queried.filter((link) => link.searchParams.has(name))
    const values = new Set(carriers.map((link) => link.searchParams.get(name)))
    return (
      values.size === 1 && !values.has(value) && new Set(carriers.map(({ pathname }) => pathname)).size > 1
    )
  })
}

/** Says why an address alone looks like a trap, if it does. */
export function trapIn(url: string): string | undefined {
  const [path = '', query] = url.split('?', 2)
  const segments = path.split('/').slice(3)
  const pairs = query?.split('&') ?? []
  if (segments.length > MAX_PATH_SEGMENTS || pairs.length > MAX_QUERY_PAIRS)
    return 'its address keeps growing'
  const named = segments.filter((segment) => !/^\d+$/.test(segment))
  return repeats(named) || repeats(pairs) ? 'its address repeats itself' : undefined
}

function repeats(parts: string[]): boolean {
  return (
    parts.length > MAX_REPEATS &&
    parts.some((part) => parts.filter((other) => other === part).length > MAX_REPEATS)
  )
}

/** Counts a fetched page, and gives the test for its links: why one is not to be followed, if it is not. */
export function trapsFrom(
  page: { url: string; depth: number },
  marks: Marks,
  tally: Tally,
): (link: string) => string | undefined {
  if (tally(marks.copy, 1) > MAX_COPIES) return () => 'only copies of another page link to it'
  const calendar = calendarOf(page.url)
  if (calendar === undefined && page.depth <= MAX_BARE_DEPTH) return trapIn
  const isBare = tally(marks.words, 1) > 1
  if (calendar === undefined) return isBare ? () => 'it lies in an endless series' : trapIn
  const barePages = tally(`bare ${calendar}`, Number(isBare))
  if (tally(calendar, 1) <= MAX_CALENDAR_PAGES && barePages <= MAX_BARE_CALENDAR_PAGES) return trapIn
  return (link) => (calendarOf(link) === calendar ? 'it lies in an endless calendar' : trapIn(link))
}

/** Names the calendar that an address is a page of. A story under a date, `/2024/05/title`, is in none. */
function calendarOf(url: string): string | undefined {
  const pathStart = url.indexOf('/', 8)
  const rest = url.slice(pathStart)
  if (!DATED.test(rest) && !CALENDAR_WORD.test(rest)) return undefined
  return url.slice(0, pathStart) + (/^\/[^/?\d]*/.exec(rest)?.[0] ?? '')
}
