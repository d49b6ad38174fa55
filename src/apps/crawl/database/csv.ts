import { stringify } from 'csv-stringify/sync'

// CSV that opens right in a spreadsheet, whatever text a page put in it.

/** Without it, Excel reads UTF-8 in the system's own code page. */
const BYTE_ORDER_MARK = '\ufeff'

export function csvHeader(names: string[]): string {
  return BYTE_ORDER_MARK + csvLines([names])
}

export function csvLines(rows: unknown[][]): string {
  // Semicolons are quoted too, since many locales' spreadsheets would start a new cell, and a formula, there.
  return stringify(
    rows.map((row) => row.map(inert)),
    { record_delimiter: 'windows', quoted_match: /[\r\n;\t]/ },
  )
}

/** Text that a spreadsheet would run as a formula gets an apostrophe in front. Numbers stay numbers. */
function inert(cell: unknown): unknown {
  return typeof cell === 'string'
    ? cell.replace(/^(?=[\t\r\n]|\s*[=+\-@＝＋－＠])/, "'").replace(/([;\t\r\n]"?)(?=[=@])/g, "$1'")
    : cell
}
