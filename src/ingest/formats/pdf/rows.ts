import type { Span } from './spans.ts'

/** The spans on one baseline, with their indices and exponents, from the start of the line. */
export interface Row {
  spans: Span[]
  y: number
  size: number
  left: number
  right: number
}

/** A gap of this many ems is more than a space between words. */
const CELL_GAP = 1

/** From the top down. */
export function rowsOf(spans: Span[]): Row[] {
  const groups: Array<{ spans: Span[]; widest: Span }> = []
  for (const span of spans.toSorted((a, b) => a.y - b.y)) {
    const last = groups.at(-1)
    if (last === undefined || !sharesLine(last.widest, span)) groups.push({ spans: [span], widest: span })
    else {
      last.spans.push(span)
      if (outweighs(span, last.widest)) last.widest = span
    }
  }
  return groups.map(({ spans, widest }) => {
    const sorted = spans
      .sort((a, b) => a.left - b.left)
      .filter((span, at) => !isOverprint(span, spans[at - 1]))
    return rowOf(sorted, widest)
  })
}

/** A row's parts between wide gaps. */
export function cellsOf(row: Row, gap = CELL_GAP): Row[] {
  const cells: Span[][] = []
  let right = Number.NEGATIVE_INFINITY
  for (const span of row.spans) {
    if (span.left - right > gap * row.size) cells.push([])
    cells.at(-1)?.push(span)
    right = Math.max(right, span.right)
  }
  return cells.map((spans) => rowOf(spans, row))
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0
}

function rowOf(spans: Span[], { y, size }: Pick<Row, 'y' | 'size'>): Row {
  const right = spans.reduce((most, span) => Math.max(most, span.right), Number.NEGATIVE_INFINITY)
  return { spans, y, size, left: (spans[0] as Span).left, right }
}

/** A line is measured by its text, not by a long index or a large initial. */
function outweighs(a: Span, b: Span): boolean {
  const isIndexOf = (small: Span, large: Span): boolean =>
    small.size < 0.85 * large.size &&
    small.size > 0.55 * large.size &&
    Math.abs(small.y - large.y) > 0.1 * large.size
  return isIndexOf(b, a) || (!isIndexOf(a, b) && a.right - a.left > b.right - b.left)
}

function sharesLine(a: Span, b: Span): boolean {
  return Math.abs(a.y - b.y) < Math.min(0.6 * Math.max(a.size, b.size), 0.85 * Math.min(a.size, b.size))
}

/** Bold type and shadows are made by printing the same text twice. */
function isOverprint(span: Span, before: Span | undefined): boolean {
  return before?.text === span.text && span.left - before.left < 0.15 * span.size
}
