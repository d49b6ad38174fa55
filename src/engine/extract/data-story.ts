import { MAX_TITLE_CHARS } from '../../model/snapshot/outline.ts'
import { cleanHtml } from '../clean/clean.ts'
import { type Line, widthOf } from '../clean/flow.ts'
import { tidyText } from '../clean/line-writer.ts'
import { Verdict } from '../content/verdict.ts'
import { keyOf } from '../facts/titles.ts'
import type { ParsedPage } from '../parse/parse.ts'
import { bodyHtml, isHtml } from './rich-text.ts'
import { dataOf, parseJson } from './script-data.ts'
import type { Survey } from './survey.ts'

const BODY_KEY =
  /^(?:(?:article|story|post|main|full)_?)?(?:body|content|text|html|blocks|paragraphs|markdown|content_elements|rich_?text)(?:_?(?:html|text|raw))?$/i
/** A page that shows more prose than this has its story, so its data is not read. */
const MAX_SHOWN_WIDTH = 600
/** The same for text of any kind, such as a list of goods. */
const MAX_MAIN_WIDTH = 1000
const MIN_PROSE_WIDTH = 60
const MIN_STORY_WIDTH = 200
const MAX_DEPTH = 40
const MAX_CANDIDATES = 20

interface Candidate {
  body: unknown
  /** Of the nearest object around it that has one. */
  title: string | undefined
}

export interface DataStory {
  title: string | undefined
  /** Clean. */
  html: string
}

const isProse = ({ width, linkChars, text }: Line): boolean =>
  width >= MIN_PROSE_WIDTH && linkChars * 2 < text.length
const textIn = (html: string): string => html.replace(/<[^>]*>/g, ' ')

/**
 * The story of a page that holds it only as data, for a script to show. If there is one, the lines that were main
 * for want of anything better lose their verdict.
 */
export function takeDataStory(page: ParsedPage, survey: Survey, verdicts: Uint8Array): DataStory | undefined {
  const { lines } = survey.flow
  let shown = 0
  let mainWidth = 0
  for (const line of lines) {
    if (verdicts[line.index] !== Verdict.main) continue
    mainWidth += line.width
    if (isProse(line)) shown += line.width
    if (shown > MAX_SHOWN_WIDTH || mainWidth > MAX_MAIN_WIDTH) return undefined
  }
  const isListing = survey.lists.some(({ box }) => verdicts[box.from] === Verdict.main)
  if (isListing && shown > 0) return undefined

  const search = new Search(survey)
  for (const value of dataOf(page)) search.visit(value, undefined, 0)
  if (search.isPaid || search.candidates.length === 0) return undefined
  const pageKey = keyOf(lines.map(({ text }) => text).join(''))
  let best: (DataStory & { width: number }) | undefined
  for (const { body, title } of search.candidates) {
    const html = cleanHtml(bodyHtml(body), { url: page.url })
    const text = textIn(html)
    const width = widthOf(text)
    if (width < Math.max(MIN_STORY_WIDTH, shown * 1.5, best?.width ?? 0)) continue
    const isShown = pageKey.includes(keyOf(text).slice(-40))
    if (!isShown && (title !== undefined || speaksOf(text, survey.headline.title)))
      best = { title: title && tidyText(title).slice(0, MAX_TITLE_CHARS), html, width }
  }
  if (best === undefined) return undefined

  const storyKey = keyOf(textIn(best.html))
  for (const line of lines) {
    if (verdicts[line.index] !== Verdict.main) continue
    const isKept = line.text === '' || (isProse(line) && !storyKey.includes(keyOf(line.text).slice(0, 40)))
    if (!isKept) verdicts[line.index] = Verdict.other
  }
  return best
}

/** A text with no title of its own may be the site's terms, or its help. The page's own has the title's words. */
function speaksOf(text: string, title: string): boolean {
  const words = title.toLowerCase().match(/[\p{sc=Han}]{2}|\p{L}{4,5}/gu) ?? []
  const lower = text.toLowerCase()
  return words.length > 0 && words.filter((word) => lower.includes(word)).length * 3 >= words.length
}

/** Walks a page's data for bodies of text that may be this page's. */
class Search {
  readonly candidates: Candidate[] = []
  /** The publisher says that the story is for subscribers, so we show no more than its page does. */
  isPaid = false
  private readonly titleKey: string
  private readonly path: string[]

  constructor({ meta, headline, url }: Survey) {
    this.titleKey = keyOf(`${headline.title} ${meta.get('#title') ?? ''} ${meta.get('og:title') ?? ''}`)
    this.path = new URL(url).pathname.split('/').filter(Boolean)
  }

  /** `title` is `null` inside an object that is about another page. */
  visit(value: unknown, title: string | null | undefined, depth: number): void {
    if (depth > MAX_DEPTH) return
    if (typeof value === 'string') {
      if (value.length < MIN_STORY_WIDTH / 2) return
      if (/^[[{]["[{]/.test(value)) this.visit(parseJson(value), title, depth + 1)
      else if (title === undefined && value.split(/<\/p>/i, 3).length > 2) this.add(value, title)
    } else if (Array.isArray(value)) {
      if (value[0] === '$' && (value[1] === 'article' || value[1] === 'main')) this.add(value, title)
      else for (const part of value) this.visit(part, title, depth + 1)
    } else if (typeof value === 'object' && value !== null)
      this.visitObject(value as Record<string, unknown>, title, depth)
  }

  private visitObject(
    fields: Record<string, unknown>,
    outer: string | null | undefined,
    depth: number,
  ): void {
    if (fields.isAccessibleForFree === false || /^false$/i.test(stringIn(fields.isAccessibleForFree) ?? ''))
      this.isPaid = true
    const own = stringIn(fields.headline ?? fields.headlines ?? fields.title)
    const title = own === undefined ? outer : this.isOurs(own, fields.slug) ? own : null
    for (const [key, value] of Object.entries(fields)) {
      const isText = typeof value === 'string' && value.length >= MIN_STORY_WIDTH / 3 && !/^[[{]/.test(value)
      const isBody =
        BODY_KEY.test(key) && (isText || (typeof value === 'object' && typeof title === 'string'))
      if (isBody && (title !== undefined || key === 'articleBody' || isHtml(value as string)))
        this.add(value, title)
      if (!isBody || (!isText && title === null)) this.visit(value, title, depth + 1)
    }
  }

  private isOurs(title: string, slug: unknown): boolean {
    const key = keyOf(title)
    return (
      (key.length > 3 && this.titleKey.includes(key)) || (slug !== undefined && slug === this.path.at(-1))
    )
  }

  private add(body: unknown, title: string | null | undefined): void {
    if (title !== null && this.candidates.length < MAX_CANDIDATES) this.candidates.push({ body, title })
  }
}

/** Some systems wrap a title: `{ rendered }`, `{ basic }`. */
function stringIn(value: unknown): string | undefined {
  const text = typeof value === 'object' && value !== null ? Object.values(value)[0] : value
  return typeof text === 'string' ? text : undefined
}
