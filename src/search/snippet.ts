import { TUNING } from './text/page-terms.ts'
import { namesIn, type Passage } from './text/passages.ts'
import { wordsIn } from './text/words.ts'

/** In letters. A Chinese character is as wide as two, and says more. */
const WIDTH = 180
export const MAX_SNIPPET_CHARS = WIDTH + 2
export const MAX_ANCHOR_CHARS = 100
/** How much text comes before the first match, where its passage starts too far back. */
const LEAD = 40
/** Words that are worth less than this share of the query's best, such as "the", are not marked. */
const MARKED_SHARE = 0.15

export type Mark = [start: number, end: number]

export interface Snippet {
  snippet: string
  /** Where the query's words are in it, in order and apart. */
  marks: Mark[]
  /** The heading or definition that it starts at. */
  anchor?: string | undefined
}

interface Match {
  start: number
  end: number
  term: number
  gain: number
  passage: { start: number; anchor: string | undefined }
}

/**
 * The stretch of a block that has the most of a query, and how much that is. `termOf` gives a word's place in
 * `worth`, or -1.
 */
export function snippetOf(
  passages: Passage[],
  termOf: (word: string) => number,
  worth: number[],
): Snippet & { score: number } {
  let text = ''
  const matches: Match[] = []
  for (const one of passages) {
    const [passage, names] = [
      { start: text.length, anchor: one.ids.find((id) => id.length <= MAX_ANCHOR_CHARS) },
      namesIn(one),
    ]
    const named = new Map<number, number>()
    for (const [word, name] of names) named.set(termOf(word), Math.max(named.get(termOf(word)) ?? 0, name))
    const add = (term: number, start: number, end: number): void => {
      const isLinked = !named.has(term) && one.links.some(([from, to]) => from <= start && start < to)
      const gain = (worth[term] as number) * (isLinked ? TUNING.link : 1 + (named.get(term) ?? 0))
      matches.push({ start: passage.start + start, end: passage.start + end, term, gain, passage })
    }
    // A name that only the anchor spells out has nothing to mark.
    for (const term of named.keys()) if (term >= 0) add(term, 0, 0)
    for (const { text, start, end } of wordsIn(one.text)) {
      const term = termOf(text)
      if (term >= 0) add(term, start, end)
    }
    text += `${one.text.trimEnd()} `
  }
  text = text.trimEnd()
  matches.sort((a, b) => a.start - b.start)
  const width = /[\u2e80-\ud7ff]{4}/.test(text) ? WIDTH / 2 : WIDTH
  const lead = (LEAD * width) / WIDTH
  const { first, score } = densest(matches, width - lead)
  const isNearStart = first === undefined || first.start - first.passage.start <= lead
  const start = isNearStart ? (first?.passage.start ?? 0) : cutNear(text, first.start - lead, 1)
  const end = start + width >= text.length ? text.length : cutNear(text, start + width, -1)
  const before = isNearStart ? '' : '…'
  const least = MARKED_SHARE * Math.max(...matches.map(({ term }) => worth[term] as number))
  const marks: Mark[] = []
  for (const match of matches) {
    const isShown = match.start >= start && match.end <= end && match.end > match.start
    if (!isShown || (worth[match.term] as number) < least) continue
    const [from, to] = [match.start - start + before.length, match.end - start + before.length]
    const last = marks.at(-1)
    if (last && from <= last[1]) last[1] = Math.max(last[1], to)
    else marks.push([from, to])
  }
  const snippet = `${before}${text.slice(start, end).trimEnd()}${end < text.length ? '…' : ''}`
  const anchor = first?.passage.anchor
  return { snippet, marks, ...(anchor && { anchor }), score }
}

/** The match from which the most worth of different terms lies within `width`. */
function densest(matches: Match[], width: number): { first?: Match; score: number } {
  let best: { first?: Match; score: number } = { score: 0 }
  for (const [index, first] of matches.entries()) {
    const gains = new Map<number, number>()
    let opening = 0
    for (let next = index; (matches[next]?.start ?? Number.POSITIVE_INFINITY) < first.start + width; next++) {
      const { term, gain, end, passage } = matches[next] as Match
      if (passage === first.passage) opening = Math.max(opening, gain)
      if (end <= first.start + width) gains.set(term, Math.max(gains.get(term) ?? 0, gain))
    }
    // Of two stretches with the same words, the one that opens with the weightiest is better.
    const score = [...gains.values()].reduce((sum, gain) => sum + gain, 0.1 * opening)
    // Sums that differ only by the order of adding are equal, and the earlier stretch stays.
    if (score > best.score * 1.0001) best = { first, score }
  }
  return best
}

/** After a space close by, or else between two characters. */
function cutNear(text: string, at: number, step: 1 | -1): number {
  for (let tried = 0; tried < 15; tried++) if (text[at + step * tried - 1] === ' ') return at + step * tried
  return /[\udc00-\udfff]/.test(text[at] ?? '') ? at + step : at
}
