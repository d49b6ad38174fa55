import type { Line } from '../clean/flow.ts'
import { tidyText } from '../clean/line-writer.ts'
import type { Survey } from '../extract/survey.ts'
import type { ParsedPage } from '../parse/parse.ts'
import { type Element, textOf } from '../parse/tree.ts'
import { type CreditLines, isInOtherText } from './credit-lines.ts'
import { dayIn } from './days.ts'
import { typesIn } from './metadata.ts'

const PUBLISHED_NAMES = [
  '#date',
  'article:published_time',
  'datepublished',
  'citation_publication_date',
  'citation_date',
  'dc.date.issued',
  'dcterms.issued',
  'dcterms.created',
  'pubdate',
  'publishdate',
]
const OTHER_PUBLISHED_NAME =
  /publi\w*[-_.:]?(?:date|time|at|on)|pub[-_]?date|date[-_.:]?(?:publi|creat)|created|issued|published$/
/** These may as well be the day of the last change, or of the day that the page was served. */
const VAGUE_NAME = /(?:^|[.:_-])date$/
const MODIFIED_NAME = /modified|updated|revised/

const PUBLISHED_WORD =
  /publi[sceékq]|posted|veröffentlich|erschienen|erstellt|geschrieben|datum\b|date:|geplaatst|pubblicat|опубликов|发布|发表|發[布佈表]|时间[:：]|日期|公開|投稿|입력/i
const MODIFIED_WORD =
  /updated?\b|modifi|edited|revised|aktualis|geändert|änderung|bearbeitet|\bstand\b|mise? à jour|actualiza|atualiza|aggiorna|bijgewerkt|обновл|更新|수정/i
/** The day of a picture, of a visit or of an account, and not of the text. */
const OTHER_DAY_WORD =
  /\b(?:photo|foto|bild|image|retrieved|accessed|abgerufen|joined|registered|registriert|since|seit)\b|注册/i
const URL_DAY = /[/_-]((?:19|20)\d\d)([/-]?)([01]\d)\2([0-3]\d)(?=[/_.-]|$)/
const SCRIPT_DAY =
  /(?:datePublished|(?:first_?)?publi(?:sh(?:ed)?|cation)_?(?:date|time|at)|pub_?date)\\?["']? ?: ?\\?["']([^"'\\]{8,40})/i

/** A longer line is a sentence, whose dates are those of what it tells. */
const MAX_DATELINE_CHARS = 120
const MAX_LABELLED_CHARS = 400
const OPENING_CHARS = 60
const MAX_TIMES = 40
const MAX_SCRIPT_CHARS = 20_000
const DAY_MS = 86_400_000

/** When a page was published or, where it tells only that, when it was last changed. ISO 8601. */
export function dateOf(
  page: ParsedPage,
  { flow, meta, language: own }: Survey,
  credits: CreditLines,
): string | undefined {
  const tag = page.elements.html[0]?.attribute('lang') ?? ''
  const language = tag.startsWith(own) ? tag : own
  const read = (text = ''): string | undefined => dayIn(text, language)
  const named = (pattern: RegExp): string | undefined =>
    firstOf(meta.keys(), (name) => (pattern.test(name) ? read(meta.get(name)) : undefined))
  const times = page.elements.time.slice(0, MAX_TIMES)
  const shownIn = (lines: Line[], isModified: boolean): string | undefined =>
    firstOf(lines, (line) => dayOfLine(line, times, isModified, read))

  const inUrl = read(
    URL_DAY.exec(new URL(page.url).pathname.replace(/^.*\/https?:\//, ''))
      ?.slice(1)
      .filter((part) => part.length > 1)
      .join('-'),
  )
  const declared = firstOf(PUBLISHED_NAMES, (name) => read(meta.get(name))) ?? named(OTHER_PUBLISHED_NAME)
  // A timestamp in UTC may fall on another day than the publisher's own, which its address shows.
  if (declared !== undefined && inUrl !== undefined && isDayBeside(inUrl, declared)) return inUrl
  const shown = shownIn(credits.opening, false)
  // Where the metadata gives several days, the page shows which of them it goes by.
  const day = shown?.slice(0, 10)
  if (
    day !== undefined &&
    !declared?.startsWith(day) &&
    [...meta.values()].some((value) => value.startsWith(day))
  )
    return shown
  return (
    declared ??
    shown ??
    inUrl ??
    firstOf(times, (time) => (isMarkedPublished(time) ? read(time.attribute('datetime')) : undefined)) ??
    named(VAGUE_NAME) ??
    shownIn(credits.closing, false) ??
    firstOf(page.elements.script, (script) => read(dayInScript(script))) ??
    firstOf(credits.opening.slice(0, 4), ({ text }) => read(text.slice(0, OPENING_CHARS))) ??
    shownIn([...credits.opening, ...credits.closing], true) ??
    named(MODIFIED_NAME) ??
    // On a product's page, that would be the day of a review.
    (/product/i.test(typesIn(meta)) ? undefined : soleDay(flow.lines, read))
  )
}

function dayOfLine(
  { text, lead }: Line,
  times: Element[],
  isModified: boolean,
  read: (text?: string) => string | undefined,
): string | undefined {
  if (text.length > MAX_LABELLED_CHARS || !/\d/.test(text)) return undefined
  const [published, modified] = [text.search(PUBLISHED_WORD), text.search(MODIFIED_WORD)]
  const label = isModified ? modified : published
  if (label < 0 && (isModified || text.length > MAX_DATELINE_CHARS || OTHER_DAY_WORD.test(text)))
    return undefined
  const from = Math.max(0, label)
  const end = !isModified && modified >= from ? modified : text.length
  const part = text.slice(from, label < 0 ? end : Math.min(end, from + OPENING_CHARS))
  const stamp = times.find(
    (time) =>
      (time === lead && from === 0 && end > 0) || (time.chars > 3 && part.includes(tidyText(textOf(time)))),
  )
  const day = read(stamp?.attribute('datetime')?.slice(0, 100)) ?? read(part)
  // "3 May 2024, posted in News"
  return (
    day ??
    (isModified || from === 0 || from > OPENING_CHARS || (modified >= 0 && modified < from)
      ? undefined
      : read(text.slice(0, from)))
  )
}

/** The day in lines that say little else, if the page has only one such day. */
function soleDay(lines: Line[], read: (text: string) => string | undefined): string | undefined {
  let sole: string | undefined
  for (const line of lines) {
    const { text } = line
    const day =
      text.length > OPENING_CHARS || line.linkChars > 0 || line.tag === 'pre' ? undefined : read(text)
    if (day === undefined || OTHER_DAY_WORD.test(text) || isInOtherText(line, 0)) continue
    if (sole !== undefined && day !== sole) return undefined
    sole = day
  }
  return sole
}

function isMarkedPublished(time: Element): boolean {
  return time.attribute('itemprop') === 'datePublished' || time.attribute('pubdate') !== undefined
}

/** A page's data for its scripts may say when it was published. Larger data holds other pages' dates too. */
function dayInScript(script: Element): string | undefined {
  const source = script.attribute('type')?.endsWith('json') ? script.children[0] : undefined
  return typeof source === 'string' && source.length < MAX_SCRIPT_CHARS
    ? SCRIPT_DAY.exec(source)?.[1]
    : undefined
}

function isDayBeside(day: string, other: string): boolean {
  return Math.abs(Date.parse(day) - Date.parse(other.slice(0, 10))) === DAY_MS
}

function firstOf<Item>(items: Iterable<Item>, read: (item: Item) => string | undefined): string | undefined {
  for (const item of items) {
    const day = read(item)
    if (day !== undefined) return day
  }
  return undefined
}
