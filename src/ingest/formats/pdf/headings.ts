import { LEADER } from './line.ts'
import type { Body, Line, Paragraph } from './paragraphs.ts'

const MAX_HEADING_CHARS = 200
const MAX_HEADING_LINES = 4
/** Text this much larger than the body is a heading. */
const MIN_HEADING_SIZE = 1.15
/** `2.1 Scope`, `IV. Results`. */
const NUMBERED = /^(?:\d{1,2}(?:\.\d{1,2})*\.?|[IVX]{1,4}\.|[A-Z](?:\.\d{1,2})+) \p{L}/u

export interface Headings {
  /** From 2, since the title is the page's `h1`. */
  levels: Map<Paragraph, number>
  /** For each bookmark, the paragraph that it names, if that was found. */
  targets: Array<Paragraph | undefined>
}

/** A heading is a short paragraph that a bookmark names, that is set large, or that is numbered and in its own font. */
export function findHeadings(
  paragraphs: Paragraph[],
  bookmarks: Array<{ title: string; level: number; page: number | undefined }>,
  body: Body,
): Headings {
  const short = paragraphs.flatMap((paragraph) => {
    if (!('lines' in paragraph) || paragraph.lines.length > MAX_HEADING_LINES) return []
    const text = paragraph.lines.map((line) => line.text).join(' ')
    const { size, font } = paragraph.lines[0] as Line
    const fits = text.length <= MAX_HEADING_CHARS && /\p{L}{2}/u.test(text) && !LEADER.test(text)
    return fits ? [{ paragraph, text, size: Math.round(size), font }] : []
  })
  const large = short.filter(({ size, text }) => size >= MIN_HEADING_SIZE * body.size && !/[,;]$/.test(text))
  const sizes = [...new Set(large.map(({ size }) => size))].sort((a, b) => b - a)
  // Sizes that occur once are mostly on the title page, and must not push the chapters down.
  const ranked = sizes.filter((size) => large.filter((each) => each.size === size).length > 1)
  const levelOf = (size: number): number => Math.min(5, 2 + ranked.filter((other) => other > size).length)

  const levels = new Map(large.map(({ paragraph, size }) => [paragraph as Paragraph, levelOf(size)]))
  // An author's name or a date is a little larger too, but has no text under it.
  paragraphs.forEach((paragraph, at) => {
    const [size, next] = [sizeOf(paragraph), paragraphs[at + 1]]
    if (size < 1.3 * body.size && next && levels.has(next) && sizeOf(next) >= size) levels.delete(paragraph)
  })
  for (const { paragraph, text, size, font } of short) {
    const standsOut = font !== undefined && font !== body.font && size >= body.size - 1
    if (standsOut && NUMBERED.test(text) && !/[.\d]$/.test(text)) levels.set(paragraph, levelOf(size))
  }
  const unnamed = new Set(short)
  const targets = bookmarks.map(({ title, level, page }) => {
    const near = [...unnamed].filter(({ paragraph }) => paragraph.page === page)
    const found =
      near.find(({ text }) => sameWords(text, title)) ??
      near.find(({ text }) => sameWords(unnumbered(text), unnumbered(title)))
    if (found) unnamed.delete(found)
    if (found) levels.set(found.paragraph, 2 + level)
    return found?.paragraph
  })
  return { levels, targets }
}

export function sameWords(a: string, b: string): boolean {
  const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')
  return lettersOf(a) === lettersOf(b)
}

const unnumbered = (text: string): string => text.replace(/^(?:[\d.]+|[A-Z][\d.]*) /, '')

export const sizeOf = (paragraph: Paragraph): number =>
  'lines' in paragraph ? (paragraph.lines[0] as Line).size : 0
