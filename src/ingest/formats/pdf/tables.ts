import { cellsOf, median, type Row } from './rows.ts'

const MAX_COLUMNS = 40

/** Rows of cells. A cell holds the pieces of text that lie in its column. */
export type Table = Row[][][]

/** What marks an entry of a list: a bullet, or a number or letter with its bracket or stop. */
export const LIST_MARK = /^(?:[•◦▪■●○‣∙]|[-–*](?= |$)|\(?(?:\d{1,3}|[a-z]|[ivx]{1,4})[.)](?= |$))/

/** Finds the runs of rows whose wide gaps line up. Each is given by its first row. */
export function tablesIn(rows: Row[]): Map<Row, Table> {
  const runs: Row[][] = [[]]
  for (const row of rows) {
    const cells = cellsOf(row)
    const isListEntry =
      cells.length === 2 && LIST_MARK.exec(row.spans[0]?.text ?? '')?.[0] === row.spans[0]?.text
    if (cells.length > 1 && !isListEntry && !row.spans.every(({ isMono }) => isMono)) runs.at(-1)?.push(row)
    else if (runs.at(-1)?.length) runs.push([])
  }
  const tables = new Map<Row, Table>()
  for (const run of runs) {
    const cells = run.map((row) => cellsOf(row))
    const columns = columnsIn(cells)
    if (columns.length < 2 || columns.length > MAX_COLUMNS || run.length < (columns.length > 2 ? 2 : 3))
      continue
    tables.set(
      run[0] as Row,
      cells.map((row) => intoColumns(row, columns)),
    )
  }
  return tables
}

type Column = Pick<Row, 'left' | 'right'>

/** Rows with fewer cells than most are left out, since one of theirs may span two columns. */
function columnsIn(rows: Row[][]): Column[] {
  const usual = median(rows.map((cells) => cells.length))
  const full = rows.filter((cells) => cells.length >= usual)
  const columns: Column[] = []
  for (const { left, right } of full.length < 2 ? [] : full.flat().sort((a, b) => a.left - b.left)) {
    const last = columns.at(-1)
    if (last && left < last.right) last.right = Math.max(last.right, right)
    else columns.push({ left, right })
  }
  // A heading that is aligned otherwise than its cells seems to be a column of its own.
  const taken = full.map((cells) => intoColumns(cells, columns.slice(0, 2 * MAX_COLUMNS)))
  const isApart = (at: number): boolean => taken.some((row) => row[at]?.length && row[at - 1]?.length)
  return columns.reduce<Column[]>((merged, column, at) => {
    const last = merged.at(-1)
    if (last && !isApart(at)) last.right = column.right
    else merged.push(column)
    return merged
  }, [])
}

function intoColumns(cells: Row[], columns: Column[]): Row[][] {
  const row = columns.map((): Row[] => [])
  for (const cell of cells) {
    const overlaps = columns.map(({ left, right }) => Math.min(right, cell.right) - Math.max(left, cell.left))
    row[overlaps.indexOf(Math.max(...overlaps))]?.push(cell)
  }
  return row
}
