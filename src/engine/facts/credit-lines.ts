import { type Box, isInItem, type Line } from '../clean/flow.ts'
import { Verdict } from '../content/verdict.ts'
import type { Survey } from '../extract/survey.ts'

/** The lines where a page says who wrote it and when, the likeliest first. */
export interface CreditLines {
  /** Around the headline, and at the start of the text. */
  opening: Line[]
  /** Around the end of the text. */
  closing: Line[]
}

// Tuned on half of the sites in the evaluation sets of Fundus and Trafilatura.
const AFTER_HEADLINE = 10
const BEFORE_HEADLINE = 5
const AROUND_START = 3
const BEFORE_END = 3
const AFTER_END = 12

/** Parts whose names and dates are those of other texts. */
const OTHER_TEXT_NAME =
  /(?:^|\s)(?:related|recommend|comment-?(?:list|meta|body)|comments(?:-area)?(?!\S)|sidebar(?!\S))|ticker/i

export function findCreditLines({ flow: { lines }, headline }: Survey, verdicts: Uint8Array): CreditLines {
  const [first, last] = [verdicts.indexOf(Verdict.main), verdicts.lastIndexOf(Verdict.main)]
  const start = headline.line?.index ?? Math.max(0, first)
  const after = (index: number, count: number): Line[] => lines.slice(index, index + count)
  const before = (index: number, count: number): Line[] =>
    lines.slice(Math.max(0, index - count), Math.max(0, index)).reverse()
  const isOwn = (line: Line): boolean =>
    line !== headline.line && line.tag !== 'pre' && !isInItem(line) && !isInOtherText(line, start)
  const opening = new Set([
    ...after(start, 4),
    ...before(start, 2),
    ...after(start, AFTER_HEADLINE),
    ...before(start, BEFORE_HEADLINE),
    ...before(first + AROUND_START, 2 * AROUND_START),
  ])
  const closing = last < 0 ? [] : [...before(last + 1, BEFORE_END), ...after(last + 1, AFTER_END)]
  return {
    opening: [...opening].filter(isOwn),
    closing: closing.filter(isOwn),
  }
}

/** Whether a line is in a menu, a comment or a teaser. `start` is the line where the page's own text starts. */
export function isInOtherText({ parent }: Line, start: number): boolean {
  for (let box: Box | undefined = parent; box && (box.from > start || box.to <= start); box = box.parent) {
    if (box.source.tag === 'nav' || OTHER_TEXT_NAME.test(box.source.attribute('class') ?? '')) return true
  }
  return false
}
