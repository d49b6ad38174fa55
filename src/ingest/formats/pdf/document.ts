import { UrlResolver } from '../../../engine/parse/urls.ts'
import type { Region } from '../../../engine/split/split.ts'
import { escapeText } from '../../../model/block/allow-list.ts'
import { MAX_BLOCK_WEIGHT } from '../../../model/block/budget.ts'
import { MAX_TITLE_CHARS } from '../../../model/snapshot/outline.ts'
import { columnsOf } from './columns.ts'
import { findHeadings, type Headings, sameWords, sizeOf } from './headings.ts'
import { LineJoiner } from './hyphens.ts'
import { htmlOf, type Run, textOf } from './line.ts'
import { type Body, type Line, type Paragraph, paragraphsOf } from './paragraphs.ts'
import { dropRunningHeads } from './running-heads.ts'
import { commonest, readable, type Sheet } from './spans.ts'

/** An entry of a PDF's own outline. */
export interface Bookmark {
  title: string
  /** From 0. */
  level: number
  page: number | undefined
}

export interface Document {
  /** Each of these may be empty. */
  title: string
  author: string
  language: string
  /** A main one with no label takes the title's. */
  regions: Region[]
}

interface Source {
  url: string
  pages: Sheet[][]
  bookmarks: Bookmark[]
  info: Record<string, unknown>
}

/** What programs write where the author gave no title. */
const NO_TITLE =
  /^(?:untitled|unknown|microsoft \w+ - |powerpoint presentation|about:|\(anonymous\))|\.\w{3,4}$/i
const BULLET = /^[•◦▪■●○‣∙] ?/

/** The fragment that opens a page in any PDF viewer (RFC 8118), so that links from elsewhere work here too. */
export const pageAnchor = (page: number): string => `page=${page}`

/** Turns the placed text of a PDF's pages into regions of canonical HTML. */
export function layOut({ url, pages, bookmarks, info }: Source): Document {
  const spans = pages.flat().flatMap((sheet) => sheet.spans)
  const body: Body = {
    size: commonest(spans, ({ size }) => Math.round(size * 2) / 2),
    font: commonest(spans, ({ font }) => font),
    isMono: commonest(spans, ({ isMono }) => isMono),
  }
  dropRunningHeads(pages, body.size)
  const columns = pages.flatMap((sheets, index) =>
    sheets.flatMap(({ spans, isRtl }) => columnsOf(spans).map((rows) => ({ rows, page: index + 1, isRtl }))),
  )
  const paragraphs = paragraphsOf(columns, body)
  const joiner = new LineJoiner(paragraphs.flatMap(linesIn).map(({ text }) => text))
  const wordsOf = (paragraph: Paragraph): string =>
    textOf(joiner.join(linesIn(paragraph).map(({ runs }) => runs)))
  const headings = findHeadings(paragraphs, bookmarks, body)

  const stated = textField(info.Title)
  const [largest, next] = [...headings.levels.keys()].sort((a, b) => sizeOf(b) - sizeOf(a))
  const standsOut =
    largest && largest.page === paragraphs[0]?.page && (!next || sizeOf(largest) > sizeOf(next))
  const title = stated !== '' && !NO_TITLE.test(stated) ? stated : standsOut ? wordsOf(largest) : ''
  // The title is shown above the text anyway.
  const [first, second] = paragraphs
  if (first && second && title !== '' && sameWords(wordsOf(first), title)) paragraphs.shift()

  addAnchors(paragraphs, headings)
  const regions: Region[] = [{ role: 'main', label: '', html: '' }]
  const chapterLevel = Math.min(...new Set(paragraphs.map((each) => headings.levels.get(each) ?? 6)))
  for (const paragraph of paragraphs) {
    const level = headings.levels.get(paragraph)
    // A chapter begins a region, and so a screen, unless that would leave the one before nearly empty.
    if (level === chapterLevel && (regions.at(-1) as Region).html.length > MAX_BLOCK_WEIGHT / 2) {
      regions.push({ role: 'main', label: wordsOf(paragraph), html: '' })
    }
    ;(regions.at(-1) as Region).html += paragraphHtml(paragraph, level, joiner)
  }
  for (const region of regions) region.html = region.html.replaceAll('</ul><ul>', '')
  const kept = new Set(paragraphs)
  const outline = outlineHtml(bookmarks, new UrlResolver(url), (bookmark, index) =>
    kept.has(headings.targets[index] as Paragraph)
      ? sectionAnchor(index)
      : bookmark.page && pageAnchor(bookmark.page),
  )
  if (outline !== '') regions.push({ role: 'list', label: '', kind: 'contents', html: outline })
  const author = textField(info.Author)
  return { title, author: NO_TITLE.test(author) ? '' : author, language: textField(info.Language), regions }
}

const sectionAnchor = (index: number): string => `section-${index + 1}`

const linesIn = (paragraph: Paragraph): Line[] => ('lines' in paragraph ? paragraph.lines : [])

function textField(value: unknown): string {
  return typeof value === 'string' ? readable(value.slice(0, MAX_TITLE_CHARS)).trim() : ''
}

/** Marks where each page and each bookmarked section begins. A page with no text begins where the next does. */
function addAnchors(paragraphs: Paragraph[], { targets }: Headings): void {
  const startsOf = (paragraph: Paragraph): Array<{ page: number; runs: Run[] }> =>
    'lines' in paragraph ? paragraph.lines : [{ page: paragraph.page, runs: paragraph.cells[0]?.[0] ?? [] }]
  targets.forEach((target, index) => {
    if (target) startsOf(target)[0]?.runs.unshift({ text: '', anchor: sectionAnchor(index) })
  })
  let marked = 0
  for (const { page, runs } of paragraphs.flatMap(startsOf)) {
    while (marked < page) runs.unshift({ text: '', anchor: pageAnchor(++marked) })
  }
}

function paragraphHtml(paragraph: Paragraph, level: number | undefined, joiner: LineJoiner): string {
  if ('cells' in paragraph) {
    const rows = paragraph.cells.map((row, index) => {
      const tag = index === 0 && paragraph.hasHeader ? 'th' : 'td'
      return `<tr>${row.map((cell) => `<${tag}>${htmlOf(cell)}</${tag}>`).join('')}</tr>`
    })
    return `<table><tbody>${rows.join('')}</tbody></table>`
  }
  const { lines } = paragraph
  if (level === undefined && lines.every(({ isCode }) => isCode)) return codeHtml(lines)
  const runs = joiner.join(lines.map((line) => line.runs))
  if (level !== undefined) return `<h${level}>${htmlOf(runs)}</h${level}>`
  const first = runs.find(({ text }) => text !== '')
  if (!first || !BULLET.test(first.text)) return `<p>${htmlOf(runs)}</p>`
  first.text = first.text.replace(BULLET, '')
  return `<ul><li>${htmlOf(runs).trim()}</li></ul>`
}

/** A letter of a typewriter font is about 0.6 em wide. */
function codeHtml(lines: Line[]): string {
  const margin = lines.reduce((least, { indent }) => Math.min(least, indent), Number.POSITIVE_INFINITY)
  const indented = lines.map(
    ({ indent, size, runs }) =>
      ' '.repeat(Math.min(40, Math.round((indent - margin) / (0.6 * size)))) + htmlOf(runs),
  )
  return `<pre>${indented.join('\n')}</pre>`
}

function outlineHtml(
  bookmarks: Bookmark[],
  urls: UrlResolver,
  anchorOf: (bookmark: Bookmark, index: number) => string | 0 | undefined,
): string {
  const items = bookmarks.map((bookmark, index) => {
    const [before, after] = [bookmarks[index - 1]?.level ?? -1, bookmarks[index + 1]?.level ?? -1]
    const [anchor, text] = [anchorOf(bookmark, index), textField(bookmark.title)]
    const entry = anchor ? htmlOf([{ text, href: urls.resolve(`#${anchor}`) }]) : escapeText(text)
    const ends =
      after > bookmark.level
        ? ''
        : `${'</li></ul>'.repeat(bookmark.level - after)}${after < 0 ? '' : '</li>'}`
    return `${bookmark.level > before ? '<ul>' : ''}<li>${entry}${ends}`
  })
  return items.join('')
}
