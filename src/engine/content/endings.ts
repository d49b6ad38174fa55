import { type Flow, isHeading, type Line, type Range } from '../clean/flow.ts'
import { opensComments } from '../extract/comments.ts'

/** What publishers put under each of their stories. */
const LEGAL_NOTICE =
  /^[【[(（]?(?:disclaimer|(?:legal|copyright) notice|haftungsausschluss|aviso legal|.{0,4}(?:免[责責]|版[权權]|侵[权權]|[转轉][载載]|特[别別]).{0,5}(?:[声聲]明|公告|[说說]明))\s*(?:[:：】\])）]|$)/i
const MAX_NOTICE_LINES = 12
/** With less between it and the headline, a line ends no story. */
const MIN_STORY_WIDTH = 600

/** The parts that follow a story without belonging to it, told by their first line: comments, and legal notices. */
export function endingsOf({ lines, widths }: Flow, headline: number): Range[] {
  const endings: Range[] = []
  for (let from = headline + 1; from < lines.length; from++) {
    const line = lines[from] as Line
    const isComments = isHeading(line) && opensComments(line)
    if (!(isComments || LEGAL_NOTICE.test(line.text)) || widths.of(headline + 1, from) < MIN_STORY_WIDTH)
      continue
    const to = endOfSection(line, lines, isComments ? lines.length : from + MAX_NOTICE_LINES + 1)
    endings.push({ from, to: isComments || to - from <= MAX_NOTICE_LINES ? to : from + 1 })
    from = (endings.at(-1) as Range).to - 1
  }
  return endings
}

/** The end of the nearest container that goes on after the line, or the next heading of its rank. It looks up to `limit`. */
function endOfSection(line: Line, lines: Line[], limit: number): number {
  const { index, tag } = line
  if (!isHeading(line) && line.width > 40) return index + 1
  let box = line.parent
  while (box.to === index + 1 && box.parent !== undefined) box = box.parent
  let to = index + 1
  while (to < Math.min(box.to, limit) && !(isHeading(lines[to] as Line) && (lines[to] as Line).tag <= tag))
    to++
  return to
}
