import { LEADER, type Run, runsOf, textOf, UNSPACED } from './line.ts'
import { median, type Row } from './rows.ts'
import { commonest } from './spans.ts'
import { LIST_MARK, tablesIn } from './tables.ts'

/** A stretch of a page that reads from top to bottom. */
export interface Column {
  rows: Row[]
  page: number
  isRtl: boolean
}

export interface Line extends Row {
  runs: Run[]
  text: string
  page: number
  /** The font of the whole line, if it has only one. */
  font: string | undefined
  isCode: boolean
  /** How far it starts from its column's edge, and how much room it leaves at its end. */
  indent: number
  room: number
}

export type Paragraph = { page: number } & ({ lines: Line[] } | { cells: Run[][][]; hasHeader: boolean })

/** What most of a document's text is set in. */
export interface Body {
  size: number
  font: string
  isMono: boolean
}

const SENTENCE_END = /[.!?:。！？：؟]["'”’)）」]?$/

/** Gathers lines into paragraphs and tables. A paragraph may go on in the next column, or on the next page. */
export function paragraphsOf(columns: Column[], body: Body): Paragraph[] {
  const paragraphs: Paragraph[] = []
  const usualLeading = leadingOf(columns.map(({ rows }) => rows))
  for (const column of columns) {
    const { rows, page, isRtl } = column
    const tables = tablesIn(rows)
    const lines = linesOf(column, body)
    const leading = rows.length > 8 ? leadingOf([rows]) : usualLeading
    for (let index = 0; index < rows.length; index += tables.get(rows[index] as Row)?.length ?? 1) {
      const [table, line, last] = [tables.get(rows[index] as Row), lines[index] as Line, paragraphs.at(-1)]
      const open = last && 'lines' in last ? last.lines : undefined
      if (table) {
        const runsIn = (cell: Row[]): Run[] =>
          cell.flatMap((part, at) => [...(at > 0 ? [{ text: ' ' }] : []), ...runsOf(part, isRtl)])
        const [headFont, rowFont] = [line.font, lines[index + 1]?.font]
        const hasHeader = headFont !== undefined && headFont !== rowFont && headFont !== body.font
        paragraphs.push({ page, hasHeader, cells: table.map((row) => row.map(runsIn)) })
      } else if (open && goesOn(open, line, body, index > 0 ? leading : undefined)) open.push(line)
      else paragraphs.push({ page, lines: [line] })
    }
  }
  return paragraphs
}

/** The usual distance between baselines, in ems. Wider gaps part paragraphs, so a low quantile is taken. */
function leadingOf(columns: Row[][]): number {
  const gaps = columns.flatMap((rows) =>
    rows.slice(1).map((row, at) => (row.y - (rows[at] as Row).y) / row.size),
  )
  const plausible = gaps.filter((gap) => gap >= 1 && gap < 2.5)
  const middle = median(plausible)
  return median(plausible.filter((gap) => gap <= middle)) || 1.2
}

function linesOf({ rows, page, isRtl }: Column, body: Body): Line[] {
  // A few lines may stick out of the column.
  const outliers = Math.floor(rows.length / 8)
  const left = rows.map((row) => row.left).sort((a, b) => a - b)[outliers] as number
  const right = rows.map((row) => row.right).sort((a, b) => b - a)[outliers] as number
  return rows.map((row) => {
    const runs = runsOf(row, isRtl)
    const font = commonest(row.spans, (span) => span.font)
    const text = textOf(runs)
    return {
      ...{ ...row, runs, text, page, indent: row.left - left, room: right - row.right },
      font: row.spans.every((span) => span.font === font) ? font : undefined,
      // Chinese and Japanese fonts all have one width.
      isCode: !body.isMono && row.spans.every(({ isMono }) => isMono) && !UNSPACED.test(text),
    }
  })
}

/** Whether `line` belongs to the paragraph before it. At the top of a column there is no `leading`. */
function goesOn(lines: Line[], line: Line, body: Body, leading: number | undefined): boolean {
  const last = lines.at(-1) as Line
  const { size, text } = line
  if (Math.abs(size - last.size) > 0.08 * size) return false
  const gap = leading === undefined ? undefined : (line.y - last.y) / size / leading
  if (last.isCode && line.isCode) return gap === undefined || gap < 2.5
  if ((gap ?? 0) > 1.25 || LEADER.test(last.text) || (LEADER.test(text) && /\d$/.test(last.text)))
    return false
  if (/\p{L}-$/u.test(last.text.slice(-3)) && /^\p{Ll}/u.test(text)) return true
  if (size > 1.15 * body.size) return gap !== undefined && last.font === line.font && !/^\d/.test(text)
  if (
    LIST_MARK.test(text) &&
    (!/^[\w(]/.test(text) || SENTENCE_END.test(last.text) || LIST_MARK.test(lines[0]?.text ?? ''))
  )
    return false

  // A line that had room for the next word was ended by its writer.
  const wordChars = UNSPACED.test(text.charAt(0)) ? 1 : text.search(/ |$/)
  const wordWidth = ((line.right - line.left) * wordChars) / text.length
  const isMidSentence = !SENTENCE_END.test(last.text) && /^\p{Ll}/u.test(text)
  if (last.room > wordWidth + (isMidSentence ? 8 : 1.5) * size) return false
  if (!isMidSentence && last.font && line.font && last.font !== line.font) return false
  if (gap === undefined)
    return isMidSentence || (!SENTENCE_END.test(last.text) && last.text.length > 15 && line.indent < size / 2)
  const isHanging = lines.length === 1 && (LIST_MARK.test(last.text) || !SENTENCE_END.test(last.text))
  return isMidSentence || isHanging || line.indent - last.indent < 0.7 * size
}
