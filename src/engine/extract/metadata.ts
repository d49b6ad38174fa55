import { decodeHTML } from 'entities/decode'
import type { Line } from '../clean/flow.ts'
import { tidyText } from '../clean/line-writer.ts'
import type { ParsedPage } from '../parse/parse.ts'
import { type Element, textOf } from '../parse/tree.ts'
import { isoDate, timeIn } from './times.ts'

const MAX_VALUE_CHARS = 1000
const MAX_JSON_CHARS = 200_000
const MAX_AUTHOR_CHARS = 100

/**
 * What a page says of itself: its `meta` elements by lower-case name, its `title` as `#title`, and from JSON-LD
 * `#headline`, `#author`, `#date` and `#types`.
 */
export function readMetadata({ elements }: ParsedPage): Map<string, string> {
  const meta = new Map<string, string>()
  for (const title of elements.title) add(meta, '#title', textOf(title))
  for (const element of elements.meta) addMeta(meta, element)
  const things = elements.script.filter(isLinkedData).map(textOf).flatMap(thingsIn)
  for (const thing of things) addThing(meta, thing, things)
  add(meta, '#types', things.flatMap(typesOf).filter(isString).join(' '))
  return meta
}

/** The page's types by Open Graph and then by schema.org, with a space between each. */
export const typesIn = (meta: Map<string, string>): string => `${meta.get('og:type')} ${meta.get('#types')}`

const NAMING_ATTRIBUTES = ['property', 'name', 'http-equiv', 'itemprop']

const isString = (value: unknown): value is string => typeof value === 'string'
const isLinkedData = (script: Element): boolean => script.attribute('type') === 'application/ld+json'
const typesOf = (thing: Thing): unknown => thing['@type']

function add(meta: Map<string, string>, name: string, value: unknown): void {
  if (!isString(value) || meta.has(name)) return
  const text = tidyText(value.slice(0, MAX_VALUE_CHARS))
  if (text !== '') meta.set(name, text.includes('&') ? decodeHTML(text) : text)
}

function addMeta(meta: Map<string, string>, element: Element): void {
  for (const key of NAMING_ATTRIBUTES) {
    const name = element.attribute(key)
    if (name !== undefined) add(meta, name.toLowerCase(), element.attribute('content'))
  }
}

function addThing(meta: Map<string, string>, thing: Thing, things: Thing[]): void {
  add(meta, '#headline', thing.headline)
  add(meta, '#date', thing.datePublished)
  if (thing.author === undefined || thing['@type'] === 'Review') return
  const isSame = (author: Thing) => (other: Thing) =>
    other['@id'] !== undefined && other['@id'] === author['@id']
  const authors = [thing.author]
    .flat()
    .slice(0, 5)
    .map((author) =>
      isThing(author) ? (author.name ?? things.slice(0, 50).find(isSame(author))?.name) : author,
    )
  add(meta, '#author', authors.filter(isString).join(', '))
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
const NOT_A_NAME =
  /^[^\p{L}]|^\p{sc=Han}{13}|^https?:|[@_!{}。，]|\d{3}|^\w+(?:\.\w+){2}|(?:,[^,]*){5}|^admin$/u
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
