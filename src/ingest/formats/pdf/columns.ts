import { cellsOf, median, type Row, rowsOf } from './rows.ts'
import type { Span } from './spans.ts'

// Lengths are in ems.
const MIN_GUTTER = 0.6
/** A narrow newspaper's column is about 12 wide. */
const MIN_PROSE_WIDTH = 10
const MIN_COLUMN_WIDTH = 5
const MIN_COLUMN_ROWS = 3
const MAX_EDGES_TRIED = 12
const MAX_DEPTH = 8

/** Cuts a sheet into stretches that each read from top to bottom, and gives them in reading order. */
export function columnsOf(spans: Span[], depth = 0): Row[][] {
  if (spans.length === 0) return []
  const rows = rowsOf(spans)
  let best: { edge: number; run: Row[] } | undefined
  for (const edge of depth < MAX_DEPTH ? commonEdges(rows) : []) {
    for (const run of runsBeside(rows, edge)) {
      if (run.length > (best?.run.length ?? 0) && areColumns(run, edge)) best = { edge, run }
    }
  }
  if (best === undefined) return [rows]
  const { edge, run } = best
  const start = rows.indexOf(run[0] as Row)
  const parts = [rows.slice(0, start), ...sidesOf(run, edge), rows.slice(start + run.length)]
  return parts.flatMap((part) =>
    columnsOf(
      part.flatMap((row) => row.spans),
      depth + 1,
    ),
  )
}

/** Where text often starts, other than at the margin: a later column may begin there. */
function commonEdges(rows: Row[]): number[] {
  const margin = rows.reduce((least, { left }) => Math.min(least, left), Number.POSITIVE_INFINITY)
  const counts = new Map<number, number>()
  for (const { left, size } of rows.flatMap((row) => cellsOf(row, MIN_GUTTER))) {
    const edge = Math.floor(left) - 1
    if (left > margin + MIN_COLUMN_WIDTH * size) counts.set(edge, (counts.get(edge) ?? 0) + 1)
  }
  const common = [...counts].filter(([, count]) => count > 1).sort((a, b) => b[1] - a[1])
  return common.slice(0, MAX_EDGES_TRIED).map(([edge]) => edge)
}

/** The runs of rows in which nothing crosses the gutter before `edge`. */
function runsBeside(rows: Row[], edge: number): Row[][] {
  const runs: Row[][] = [[]]
  for (const row of rows) {
    const crosses = row.spans.some(
      ({ left, right, size }) => left < edge && right > edge + 2 - MIN_GUTTER * size,
    )
    if (crosses) runs.push([])
    else runs.at(-1)?.push(row)
  }
  return runs
    .map((run, index) => (index < runs.length - 1 ? withoutNextHeading(run, edge) : run))
    .filter((run) => run.length >= MIN_COLUMN_ROWS)
}

/** The short heading of the wide text below crosses no gutter, yet is no part of the first column. */
function withoutNextHeading(run: Row[], edge: number): Row[] {
  const [before, last] = run.slice(-2)
  return before && last && last.right < edge && last.y - before.y > 1.8 * before.size ? run.slice(0, -1) : run
}

function sidesOf(run: Row[], edge: number): Row[][] {
  return [true, false].map((isFirst) =>
    run
      .map((row) => ({ ...row, spans: row.spans.filter(({ left }) => left < edge === isFirst) }))
      .filter(({ spans }) => spans.length > 0),
  )
}

/** A table has gutters too. But it is drawn row by row, and its cells are not filled with running text. */
function areColumns(run: Row[], edge: number): boolean {
  const [first = [], second = []] = sidesOf(run, edge)
  if (first.length < MIN_COLUMN_ROWS || second.length < 2) return false
  const widthOf = (cell: Row | undefined): number => (cell ? (cell.right - cell.left) / cell.size : 0)
  const beside = [
    first.map((row) => widthOf(cellsOf(row, 2).at(-1))),
    second.map((row) => widthOf(cellsOf(row, 2)[0])),
  ]
  if (beside.every(isProse)) return true
  const drawn = run.flatMap(({ spans }) => spans).sort((a, b) => a.index - b.index)
  const switches = drawn.filter(
    (span, at) => at > 0 && span.left < edge !== (drawn[at - 1] as Span).left < edge,
  )
  const isWide = (side: Row[]): boolean =>
    median(side.map(({ spans, size }) => ((spans.at(-1) as Span).right - (spans[0] as Span).left) / size)) >=
    MIN_COLUMN_WIDTH
  return switches.length <= Math.max(1, run.length / 10) && isWide(first) && isWide(second)
}

/** Most lines of running text are nearly as long as the longest. */
function isProse(widths: number[]): boolean {
  const usual = median(widths)
  return (
    usual >= MIN_PROSE_WIDTH && widths.filter((width) => usual < 0.8 * width).length <= widths.length / 10
  )
}
