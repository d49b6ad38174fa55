import type { Element } from '../parse/tree.ts'
import { type Box, boxesIn, charsOf, isHeading, Line, linesIn } from './flow.ts'

/** Without header cells, a table with a longer cell is taken for layout. */
const MAX_PLAIN_CELL_CHARS = 400
const MAX_HEADED_CELL_CHARS = 3000
/** A layout row of short cells, such as a title and its date, reads best as one line. */
const MAX_JOINED_ROW_CHARS = 200

export function spanAttributes(cell: Element): string {
  let html = ''
  for (const { name, value } of cell.attributes) {
    if ((name === 'colspan' || name === 'rowspan') && /^(?:[2-9]|[1-9]\d\d?)$/.test(value))
      html += ` ${name}="${value}"`
  }
  return html
}

/** Leaves a finished table as it is if it holds data, and unfolds it into the flow if it is layout. */
export function settleTable(table: Box, holdsTable: boolean): void {
  const sections = boxesIn(table)
  const rows = sections.filter(({ tag }) => tag !== 'caption').flatMap(boxesIn)
  if (!holdsTable && holdsData(table, rows)) return
  for (const box of [table, ...sections, ...rows, ...rows.flatMap(boxesIn)]) {
    if (box.tag !== 'form') [box.tag, box.attributes] = ['', '']
  }
  if (!holdsTable) for (const row of rows) joinShortCells(row)
}

function holdsData(table: Box, rows: Box[]): boolean {
  if (/^(?:presentation|none)$/.test(table.source.attribute('role') ?? '')) return false
  const isHeaded =
    boxesIn(table).some(({ tag }) => tag === 'caption' || tag === 'thead') ||
    rows.some((row) => boxesIn(row).some(({ tag }) => tag === 'th'))
  let fullRows = 0
  let chars = 0
  let linkChars = 0
  for (const row of rows) {
    if (row.tag !== 'tr') return false
    let filledCells = 0
    for (const cell of boxesIn(row)) {
      const lines = linesIn(cell)
      const cellChars = charsOf(lines)
      if (cellChars > (isHeaded ? MAX_HEADED_CELL_CHARS : MAX_PLAIN_CELL_CHARS)) return false
      if (
        !isHeaded &&
        (lines.length > 4 || lines.some((line) => line.controls > 0 || line.breaks > 6 || isHeading(line)))
      )
        return false
      if (cellChars > 1 || /[\p{L}\d]/u.test(lines[0]?.text ?? '') || (isHeaded && lines.length > 0))
        filledCells++
      chars += cellChars
      for (const line of lines) linkChars += line.linkChars
    }
    if (filledCells > 1) fullRows++
  }
  if (isHeaded) return fullRows > 0
  return fullRows > 1 && fullRows >= rows.length / 2 && linkChars < chars * 0.55
}

function joinShortCells(row: Box): void {
  const cells = boxesIn(row).filter(({ children }) => children.length > 0)
  const lines = cells.map(({ children }) => children[0]).filter((child) => child instanceof Line)
  const [first, ...rest] = lines
  if (first === undefined || lines.length < cells.length || cells.some(({ children }) => children.length > 1))
    return
  if (
    lines.some(({ tag, breaks, attributes }) => tag !== 'p' || breaks > 0 || attributes !== first.attributes)
  )
    return
  if (charsOf(lines) > MAX_JOINED_ROW_CHARS || rest.length === 0) return
  for (const line of rest) {
    first.html += ` ${line.html}`
    first.text = `${first.text} ${line.text}`.trim()
    for (const link of line.links) first.links.push(link)
    for (const picture of line.pictures) first.pictures.push(picture)
    for (const count of ['controls', 'linkChars', 'boldChars'] as const) first[count] += line[count]
  }
  row.children = [first]
}
