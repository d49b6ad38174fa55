import type { Flow, Line, Range } from '../clean/flow.ts'
import { Verdict } from './verdict.ts'

const MIN_PARAGRAPH_WIDTH = 80
/** Less may be steps that a writer means twice, such as for each of two systems. */
const MIN_COPY_WIDTH = 2000

/** Where a page holds its main text again, line for line, for another screen size. A style sheet would show only one. */
export function secondCopiesOf({ lines, widths }: Flow, verdicts: Uint8Array): Range[] {
  const firsts = new Map<string, number>()
  const copies: Range[] = []
  let end = 0
  for (let index = 0; index < lines.length; index++) {
    const { text, width, parent } = lines[index] as Line
    if (width < MIN_PARAGRAPH_WIDTH || verdicts[index] !== Verdict.main) continue
    const first = firsts.get(text)
    if (first === undefined) firsts.set(text, index)
    if (first === undefined || index < end || parent.parent?.tag === 'blockquote') continue
    const distance = index - first
    let [from, to] = [index, index + 1]
    while (to < Math.min(lines.length, index + distance) && repeats(to, distance, lines, verdicts)) to++
    while (from > Math.max(to - distance, distance, end) && repeats(from - 1, distance, lines, verdicts))
      from--
    if (widths.of(from, to) >= MIN_COPY_WIDTH) copies.push({ from, to })
    end = to
  }
  return copies
}

/** Whether a line says what the one so far before it does, and the main text loses nothing without it. */
function repeats(index: number, distance: number, lines: Line[], verdicts: Uint8Array): boolean {
  const [line, first] = [lines[index] as Line, lines[index - distance] as Line]
  return (
    line.text === first.text &&
    line.pictures[0]?.url === first.pictures[0]?.url &&
    line.controls === 0 &&
    (verdicts[index] === Verdict.other || verdicts[index] === verdicts[first.index])
  )
}
