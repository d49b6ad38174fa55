import type { Box, Line } from '../clean/flow.ts'
import { tidyText } from '../clean/line-writer.ts'
import type { Survey } from '../extract/survey.ts'
import { type Element, findAll, textOf } from '../parse/tree.ts'
import type { CreditLines } from './credit-lines.ts'
import { bylineIn, isName, namesAtStart, signatureIn, sourceIn } from './names.ts'
import { keyOf } from './titles.ts'

const AUTHOR_NAMES = [
  '#author',
  'author',
  'citation_author',
  'dc.creator',
  'dcterms.creator',
  'article:author',
  'parsely-author',
  'byl',
]
const OTHER_AUTHOR_NAME = /author(?:s|[-_]?name)?$/
const AUTHOR_MARK =
  /author(?!i[tsz])|(?<![a-z])aut(?:or|eur|ore)(?:en|es|s)?(?![a-z])|by-?line|writer|journalist|contributor|creator|(?:user|account|nick)-?name|verfasser/i
/** Parts of a box about the author that are not the name. */
const OTHER_MARK =
  /avatar|photo|image|caption|credit|date(?!d)|time|desc|[-_](?:job|role|position|label|follow|social|share)|comment[-_]/i
const PROFILE_URL =
  /\/(?:authors?|aut(?:or|eur|ore)(?:en|es|s)?|profiles?|profil|users?|members?|staff|journalists?|contributors?|by)\/[^/]/i
const OTHER_PERSON = /\b(?:last|latest) (?:post|reply|edited)\b|^(?:photos?|fotos?|images?|bild)\b|最后/i

const MAX_BYLINE_CHARS = 200
/** A box about the author has a few lines. A larger one with such a class is the article, named for who wrote it. */
const MAX_BOX_LINES = 6

/** Who wrote a page. Many name their site in the metadata, so a person in the byline comes before that. */
export function authorOf({ meta, url }: Survey, { opening, closing }: CreditLines): string | undefined {
  const siteKeys = [meta.get('og:site_name'), meta.get('#publisher'), new URL(url).hostname.split('.').at(-2)]
    .map((name) => keyOf(name ?? ''))
    .filter((key) => key.length > 2)
  const isSite = (name: string): boolean => {
    const key = keyOf(name)
    return siteKeys.some((site) => key.includes(site) || site.includes(key))
  }
  const declared = [...AUTHOR_NAMES, ...[...meta.keys()].filter((name) => OTHER_AUTHOR_NAME.test(name))]
    .map((name) => meta.get(name)?.replace(/^(?:by|von|par|por) (?=\p{Lu})/iu, ''))
    .filter(isName)
  // One word is as often an account as a name.
  const person = declared.find((name) => name.includes(' ') && !isSite(name))
  if (person !== undefined) {
    const fuller = declared.find((name) => name.startsWith(`${person}, `) && !isSite(name))
    return (fuller ?? person).toWellFormed()
  }
  const shown = [...opening, ...closing].filter(({ text }) => text.length <= MAX_BYLINE_CHARS)
  const names = shown.map((line) => nameIn(line, url)).filter(isName)
  const name =
    names.find((each) => !isSite(each)) ??
    declared.find((each) => !isSite(each)) ??
    shown.map(({ text }) => sourceIn(text)).find(isName) ??
    declared[0] ??
    names[0]
  return name?.toWellFormed()
}

function nameIn(line: Line, pageUrl: string): string | undefined {
  const { text, links } = line
  if (text === '' || line.controls > 0 || OTHER_PERSON.test(text)) return undefined
  const isProfile = (url: string): boolean =>
    PROFILE_URL.test(url) && URL.parse(url)?.host === new URL(pageUrl).host
  const byline = bylineIn(text)
  const linked = links
    .filter(({ source, url }) => /\bauthor\b/.test(source.attribute('rel') ?? '') || isProfile(url))
    .map((link) => wholeNames(link.text))
    .filter(isName)
  if (linked.length > 0 && !linked.every((name) => byline?.includes(name)))
    return [...new Set(linked)].join(', ')
  if (byline !== undefined) return byline
  const marked = markedText(line)
  return marked === undefined ? signatureIn(text) : wholeNames(marked)
}

/** Markup vouches for a name only loosely, so a single word counts only where no other word follows it. */
function wholeNames(text: string): string | undefined {
  const names = namesAtStart(text)
  if (names === undefined || names.includes(' ')) return names
  return /^ \p{L}{3}/u.test(text.slice(text.indexOf(names) + names.length)) ? undefined : names
}

/** The part of a line that the markup calls its author. */
function markedText({ text, parent, lead }: Line): string | undefined {
  const inner = parent.to - parent.from > MAX_BOX_LINES ? [] : findAll(parent.source, isMarked)
  for (let element = lead; element !== undefined && element !== parent.source; element = element.parent)
    if (isMarked(element)) inner.push(element)
  const [smallest] = inner
    .filter(({ chars }) => chars > 1 && chars < 2 * MAX_BYLINE_CHARS)
    .map((element) => tidyText(textOf(element)))
    .filter((part) => text.includes(part) && wholeNames(part) !== undefined)
    .sort((a, b) => a.length - b.length)
  if (smallest !== undefined) return smallest
  if (lead !== undefined && OTHER_MARK.test(marksOf(lead))) return undefined
  for (let box: Box | undefined = parent; box && box.to - box.from <= MAX_BOX_LINES; box = box.parent) {
    if (isMarked(box.source)) return text
    if (OTHER_MARK.test(marksOf(box.source))) break
  }
  return undefined
}

function marksOf(element: Element): string {
  return `${element.attribute('class') ?? ''} ${element.attribute('itemprop') ?? ''} ${element.attribute('id') ?? ''}`
}

function isMarked(element: Element): boolean {
  if (element.attributes.length === 0) return false
  const marks = marksOf(element)
  return AUTHOR_MARK.test(marks) && !OTHER_MARK.test(marks)
}
