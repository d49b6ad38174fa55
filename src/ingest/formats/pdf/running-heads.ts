import { type Row, rowsOf } from './rows.ts'
import type { Sheet } from './spans.ts'

/** The share of a page's height, at the top and at the bottom, in which running heads and feet lie. */
const MARGIN = 0.18
const MAX_HEAD_ROWS = 3
const PAGE_NUMBER = /^[-–—\s]*(?:\d{1,4}|[ivx]{1,6})[-–—\s]*$/

/**
 * Takes running heads, feet and page numbers out of each page's fullest sheet. They stand apart at its edge, and
 * either come again at that height on other pages, or hold a number that counts along with the pages.
 */
export function dropRunningHeads(pages: Sheet[][], bodySize: number): void {
  const candidates = pages.flatMap(([sheet], page) => {
    const rows = sheet ? edgeRows(sheet).filter(({ size }) => size <= 1.15 * bodySize) : []
    return rows.map((row) => {
      const text = row.spans.map((span) => span.text).join(' ')
      const numbers = [/^\d+\b/, /\b\d+$/].flatMap((end) => end.exec(text) ?? [])
      const marks = [text.replace(/\d+|\s/g, ''), ...numbers.map((number) => Number(number) - page)]
      const keys = new Set(marks.map((mark) => `${Math.round(row.y / 4)} ${mark}`))
      return { sheet: sheet as Sheet, row, text, keys: [...keys] }
    })
  })
  const counts = new Map<string, number>()
  for (const key of candidates.flatMap(({ keys }) => keys)) counts.set(key, (counts.get(key) ?? 0) + 1)
  const enough = pages.length > 4 ? 3 : 2
  for (const { sheet, row, text, keys } of candidates) {
    if (!PAGE_NUMBER.test(text) && keys.every((key) => (counts.get(key) as number) < enough)) continue
    const dropped = new Set(row.spans)
    sheet.spans = sheet.spans.filter((span) => !dropped.has(span))
  }
}

/** The few rows in each margin that a blank line parts from the rest. */
function edgeRows({ spans, top, bottom }: Sheet): Row[] {
  const rows = rowsOf(spans)
  const found = [top, bottom].flatMap((edge) => {
    const inward = edge === top ? rows : rows.toReversed()
    const gap = inward.findIndex((row, at) => Math.abs((inward[at + 1] ?? row).y - row.y) > 1.8 * row.size)
    const apart = gap < MAX_HEAD_ROWS ? inward.slice(0, gap + 1) : []
    return apart.filter(({ y }) => Math.abs(y - edge) < MARGIN * (bottom - top))
  })
  // Where nothing else is on the page, this is its text.
  return found.length < rows.length ? found : found.filter(({ y }) => y > (top + bottom) / 2)
}
