import type { Range } from '../clean/flow.ts'
import type { Sums } from '../clean/sums.ts'
import { columnOf, FEATURES } from './features.ts'

/** For each line of a page, a range of lines: its container's, say, or its neighbours'. */
export interface Spans {
  from: Int32Array
  to: Int32Array
}

/** A line's value, from its index and what is known of the page. */
type Feature<Page> = (line: number, page: Page) => number
export type Features<Page> = Record<string, Feature<Page>>

export const share = (part: number, whole: number): number => (whole > 0 ? part / whole : 0)

export function largestOf(values: Float32Array | Float64Array): number {
  let largest = 0
  for (let index = 0; index < values.length; index++) largest = Math.max(largest, values[index] as number)
  return largest
}

export const emptySpans = (count: number): Spans => ({
  from: new Int32Array(count),
  to: new Int32Array(count),
})

/** The lines from `from` after each up to `to` after it, as far as the page has them. */
export function windows(count: number, from: number, to: number): Spans {
  const spans = emptySpans(count)
  for (let line = 0; line < count; line++) {
    spans.from[line] = Math.max(0, Math.min(count, line + from))
    spans.to[line] = Math.max(0, Math.min(count, line + to))
  }
  return spans
}

/**
 * The features of a page's lines, a column of each. Most are written by the few loops here, which V8 compiles
 * once and early. One large loop would cost a worker's first hundred pages far more.
 */
export class Table {
  /** How many lines. */
  readonly count: number
  readonly cells: Float32Array

  constructor(count: number) {
    this.count = count
    this.cells = new Float32Array(count * FEATURES.length)
  }

  /** Works out each of these features for each line. */
  set<Page>(features: Features<Page>, page: Page): void {
    for (const feature in features)
      this.setColumn(columnOf(feature), features[feature] as Feature<Page>, page)
  }

  private setColumn<Page>(column: number, feature: Feature<Page>, page: Page): void {
    const { cells, count } = this
    for (let line = 0; line < count; line++) cells[column * count + line] = feature(line, page)
  }

  /** One line's value, in a column that `columnOf` gave. */
  put(column: number, line: number, value: number): void {
    this.cells[column * this.count + line] = value
  }

  copy(feature: string, values: Float32Array | Float64Array | Int32Array): void {
    this.cells.set(values, columnOf(feature) * this.count)
  }

  /** The values of a feature that is already set. */
  column(feature: string): Float32Array {
    const start = columnOf(feature) * this.count
    return this.cells.subarray(start, start + this.count)
  }

  /** The share of an amount that is in the lines where a feature is at least `least`. */
  shareWhere(feature: string, least: number, amount: Sums): number {
    const values = this.column(feature)
    let sum = 0
    for (let line = 0; line < values.length; line++)
      if ((values[line] as number) >= least) sum += amount.of(line, line + 1)
    return share(sum, amount.total)
  }

  /** The same value for the whole page. */
  fill(feature: string, value: number): void {
    const start = columnOf(feature) * this.count
    this.cells.fill(value, start, start + this.count)
  }

  /** 1 for the lines that have this bit. */
  flag(feature: string, bits: Int32Array, bit: number): void {
    const { cells, count } = this
    const start = columnOf(feature) * count
    for (let line = 0; line < count; line++) if ((bits[line] as number) & bit) cells[start + line] = 1
  }

  /** One value for a range of lines, and others for those before and after it. */
  step(feature: string, { from, to }: Range, before: number, inside: number, after: number): void {
    const start = columnOf(feature) * this.count
    this.cells
      .fill(before, start, start + from)
      .fill(inside, start + from, start + to)
      .fill(after, start + to, start + this.count)
  }

  /** Another feature of the line before (-1) or after (1), or `beyond` at that end of the page. */
  shift(feature: string, other: string, offset: 1 | -1, beyond: number): void {
    const { cells, count } = this
    const start = columnOf(feature) * count
    const source = columnOf(other) * count + offset
    for (let line = 0; line < count; line++)
      cells[start + line] =
        line + offset < 0 || line + offset === count ? beyond : (cells[source + line] as number)
  }

  /** Each line takes the value at its place among `values`, such as that of its group. */
  pick(feature: string, places: Int32Array, values: Float64Array): void {
    const { cells, count } = this
    const start = columnOf(feature) * count
    for (let line = 0; line < count; line++) cells[start + line] = values[places[line] as number] as number
  }

  /** As `pick`, divided by `wholes`, or by the value at the same place among them. */
  pickRatio(feature: string, places: Int32Array, parts: Float64Array, wholes: Float64Array | number): void {
    const { cells, count } = this
    const start = columnOf(feature) * count
    for (let line = 0; line < count; line++) {
      const place = places[line] as number
      const whole = typeof wholes === 'number' ? wholes : (wholes[place] as number)
      cells[start + line] = share(parts[place] as number, whole)
    }
  }

  /** The sum of an amount over each line's span, divided by `whole`. */
  share(feature: string, { from, to }: Spans, { before }: Sums, whole: number): void {
    const { cells, count } = this
    const start = columnOf(feature) * count
    for (let line = 0; line < count; line++) {
      const sum = (before[to[line] as number] as number) - (before[from[line] as number] as number)
      cells[start + line] = share(sum, whole)
    }
  }

  /** The sum of `part` over each line's span, divided by that of `whole`. */
  ratio(feature: string, spans: Spans, { before: part }: Sums, { before: whole }: Sums): void {
    const { cells, count } = this
    const start = columnOf(feature) * count
    for (let line = 0; line < count; line++) {
      const from = spans.from[line] as number
      const to = spans.to[line] as number
      cells[start + line] = share(
        (part[to] as number) - (part[from] as number),
        (whole[to] as number) - (whole[from] as number),
      )
    }
  }
}
