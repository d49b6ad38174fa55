import { decodeHTML } from 'entities/decode'
import type { Line } from './flow.ts'
import { tidyText } from './line-writer.ts'
import type { ParsedPage } from './parse.ts'
import { isoDate, timeIn } from './times.ts'
import { textOf } from './tree.ts'

const MAX_VALUE_CHARS = 1000
const MAX_JSON_CHARS = 200_000
const MAX_AUTHOR_CHARS = 100

/**
 * What a page says of itself: its `meta` elements by lower-case name, its `title` as `#title`, and from JSON-LD
 * `#headline`, `#author`, `#date` and `#types`.
 */
export function readMetadata({ elements }: ParsedPage): Map<string, string> {
  const meta = new Map<string, string>()
  const add = (name: string | undefined, value: unknown): void => {
    if (name === undefined || typeof value !== 'string' || meta.has(name)) return
    const text = tidyText(value.slice(0, MAX_VALUE_CHARS))
    if (text !== '') meta.set(name, text.includes('&') ? decodeHTML(text) : text)
  }
  for (const title of elements.title) add('#title', textOf(title))
  for (const element of elements.meta) {
    for (const key of ['property', 'name', 'http-equiv', 'itemprop'])
      add(element.attribute(key)?.toLowerCase(), element.attribute('content'))
  }
  const things = elements.script
    .filter((script) => script.attribute('type') === 'application/ld+json')
    .flatMap((script) => thingsIn(textOf(script)))
  for (const thing of things) {
    add('#headline', thing.headline)
    add('#date', thing.datePublished)
    const authors = [thing.author]
      .flat()
      .slice(0, 5)
      .map((author) => {
        if (!isThing(author)) return author
        return (
          author.name ??
          things.slice(0, 50).find((other) => other['@id'] !== undefined && other['@id'] === author['@id'])
            ?.name
        )
      })
    if (thing['@type'] !== 'Review')
      add('#author', authors.filter((name) => typeof name === 'string').join(', '))
  }
  add(
    '#types',
    things
      .flatMap((thing) => thing['@type'])
      .filter((type) => typeof type === 'string')
      .join(' '),
  )
  return meta
}

type Thing = Record<string, unknown>
const isThing = (value: unknown): value is Thing => typeof value === 'object' && value !== null

function thingsIn(json: string): Thing[] {
  try {
    const tops = json.length > MAX_JSON_CHARS ? [] : [JSON.parse(json)].flat().filter(isThing)
    return tops.flatMap((thing) => [thing, thing['@graph']].flat().filter(isThing))
  } catch {
    return []
  }
}

const AUTHOR_NAMES = [
  '#author',
  'author',
  'citation_author',
  'dc.creator',
  'article:author',
  'parsely-author',
  'byl',
]
const DATE_NAMES = [
  '#date',
  'article:published_time',
  'datepublished',
  'citation_publication_date',
  'dc.date',
  'dcterms.created',
  'pubdate',
  'publishdate',
  'date',
]
/** Addresses, identifiers, a template's own variables, lists of keywords and sentences. */
const NOT_A_NAME = /^[^\p{L}]|^https?:|[@_!{}。，]|\d{3}|^\w+(?:\.\w+){2}|(?:,[^,]*){5}|^admin$/u
const BYLINE =
  /(?:^(?:[Bb]y|BY|Written by|Posted by|Von|Par|Por|Door|Автор:?) (?=\p{Lu})|(?:作者|记者|記者|Author)[:：] ?)(\p{L}[\p{L}.'’-]*(?: (?:and |& )?\p{Lu}[\p{L}.'’-]*(?![\p{L}:]| \d)){0,4})/u

/** `nearby` are the lines around the headline, for a page whose metadata is silent. */
export function authorOf(meta: Map<string, string>, nearby: Line[]): string | undefined {
  const isName = (text: string | undefined): text is string =>
    !!text && text.length <= MAX_AUTHOR_CHARS && !NOT_A_NAME.test(text)
  const isMarked = ({ source }: Line['links'][0]): boolean => source.attribute('rel') === 'author'
  const name =
    AUTHOR_NAMES.map((key) => meta.get(key)).find(isName) ??
    nearby
      .map(
        ({ text, links }) =>
          links.find(isMarked)?.text ?? (text.length < 160 ? BYLINE.exec(text)?.[1] : undefined),
      )
      .find(isName)
  return name?.replace(/^by /i, '').toWellFormed()
}

export function dateOf(
  meta: Map<string, string>,
  { elements }: ParsedPage,
  nearby: Line[],
): string | undefined {
  for (const key of DATE_NAMES) {
    const date = meta.has(key) ? isoDate(meta.get(key) as string) : undefined
    if (date !== undefined) return date
  }
  for (const { text, lead } of nearby) {
    const stamp = elements.time
      .slice(0, 20)
      .find((time) => time === lead || (time.chars > 3 && text.includes(tidyText(textOf(time)))))
    const date = isoDate(stamp?.attribute('datetime')?.slice(0, 100) ?? timeIn(text) ?? '')
    if (date !== undefined) return date
  }
  return undefined
}
