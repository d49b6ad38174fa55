import type { Chart } from './charts.ts'

/** A number is written with thousands separators and at most four significant decimals. */
export type Cell = string | number

/** All text is plain text: whoever renders it escapes it. */
export type ReportPart =
  | { text: string }
  | { facts: Array<readonly [name: string, value: Cell]> }
  | { table: { columns: string[]; rows: Cell[][] } }
  | { charts: Chart[] }

/** What a command found. `report-page.ts` makes a web page of it, and `reportText` terminal output. */
export interface Report {
  title: string
  summary?: string
  sections: Array<{ heading: string; parts: ReportPart[] }>
}

const large = new Intl.NumberFormat('en', { maximumFractionDigits: 2 })
const small = new Intl.NumberFormat('en', { maximumSignificantDigits: 4 })

export function formatCell(cell: Cell): string {
  if (typeof cell === 'string') return cell
  return (Math.abs(cell) < 100 ? small : large).format(cell)
}

/** Rounds towards zero, so that nothing short of the whole reads as 100%. */
export function formatShare(share: number): string {
  return `${Math.trunc(share * 10_000 + 1e-9) / 100}%`
}

/** For each column, whether it holds quantities, which line up on the right. */
export function quantityColumns(columns: string[], rows: Cell[][]): boolean[] {
  const isQuantity = (cell: Cell | undefined): boolean =>
    typeof cell !== 'string' || /^(?:-?\d[\d,]*(?:\.\d+)?(?:%| \S{1,4})?|-|)$/.test(cell)
  return columns.map((_, column) => rows.every((row) => isQuantity(row[column])))
}

/** A report for a terminal, without its charts. */
export function reportText({ title, summary, sections }: Report): string {
  const blocks = [[title, ...(summary === undefined ? [] : [summary])].map(printable).join('\n')]
  for (const { heading, parts } of sections) {
    const paragraphs = parts.map(linesOf).filter((lines) => lines.length > 0)
    if (paragraphs.length === 0) continue
    const body = paragraphs.map((lines) => lines.map((line) => `  ${line}`.trimEnd()).join('\n'))
    blocks.push(`${printable(heading)}\n${body.join('\n\n')}`)
  }
  return `${blocks.join('\n\n')}\n`
}

function linesOf(part: ReportPart): string[] {
  if ('text' in part) return printable(part.text).match(/\S.{0,94}(?=\s|$)|\S+/g) ?? []
  if ('facts' in part) return align(part.facts, [false, false])
  if ('charts' in part) return []
  const { columns, rows } = part.table
  return rows.length === 0 ? [] : align([columns, ...rows], quantityColumns(columns, rows))
}

function align(rows: ReadonlyArray<readonly Cell[]>, toRight: boolean[]): string[] {
  const texts = rows.map((row) => row.map((cell) => printable(formatCell(cell))))
  const widths = toRight.map((_, column) =>
    texts.reduce((widest, row) => Math.max(widest, widthOf(row[column] ?? '')), 0),
  )
  const pad = (text: string, column: number): string => {
    const gap = ' '.repeat((widths[column] ?? widthOf(text)) - widthOf(text))
    return toRight[column] ? gap + text : text + gap
  }
  return texts.map((row) => row.map(pad).join('  '))
}

/** East Asian characters take two cells of a terminal. */
function widthOf(text: string): number {
  return text.length + (text.match(/[\u2e80-\ua4cf\uac00-\ud7a3\uff01-\uff60]/g)?.length ?? 0)
}

/** Names come from pages and files, and a control character in one could drive the terminal. */
function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, ' ')
}
