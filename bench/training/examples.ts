import { FEATURES } from '../../src/engine/scorer/features.ts'
import type { Sample } from './samples.ts'

export const BINS = 32
/** Lighter lines are sampled, and count for this much when taken. */
const MIN_LINE_WEIGHT = 0.008
const QUANTILE_STEP = 11

/** The lines that the trees learn from, with each feature reduced to one of a few bins. */
export class Examples {
  readonly labels: Float32Array
  /** Their mean is 1. */
  readonly weights: Float32Array
  /** A row of `FEATURES.length` for each example. */
  readonly bins: Uint8Array
  /** By feature, the values at which the next bin starts. */
  readonly edges: Float32Array[] = []
  private readonly drawn: Array<{ sample: Sample; line: number }> = []

  constructor(samples: Sample[], random: () => number) {
    for (const sample of samples)
      for (const [line, weight] of sample.weights.entries())
        if (random() * MIN_LINE_WEIGHT < weight) this.drawn.push({ sample, line })
    const { drawn } = this
    const weights = Float32Array.from(drawn, ({ sample, line }) =>
      Math.max(sample.weights[line] as number, MIN_LINE_WEIGHT),
    )
    const mean = weights.reduce((sum, weight) => sum + weight, 0) / drawn.length
    this.weights = weights.map((weight) => weight / mean)
    this.labels = Float32Array.from(drawn, ({ sample, line }) => sample.labels[line] as number)
    this.bins = new Uint8Array(drawn.length * FEATURES.length)
  }

  /** The examples that come from the pages that pass a test. */
  rowsOf(isUsed: (sample: Sample) => boolean): Int32Array {
    return Int32Array.from(this.drawn.keys()).filter((row) => isUsed(this.drawn[row]?.sample as Sample))
  }

  /** Reads the features from `from` up to `to` out of the pages' tables. */
  read(from: number, to: number): void {
    const { drawn, bins, edges } = this
    for (let column = from; column < to; column++) edges[column] = this.quantilesOf(column)
    drawn.forEach(({ sample: { table }, line }, row) => {
      for (let column = from; column < to; column++)
        bins[row * FEATURES.length + column] = binOf(
          table.cells[column * table.count + line] as number,
          edges[column] as Float32Array,
        )
    })
  }

  /** Rounded, so that the weights are short to write. */
  private quantilesOf(column: number): Float32Array {
    const values = new Float32Array(Math.floor(this.drawn.length / QUANTILE_STEP))
    for (let at = 0; at < values.length; at++) {
      const { sample, line } = this.drawn[at * QUANTILE_STEP] as (typeof this.drawn)[number]
      values[at] = sample.table.cells[column * sample.table.count + line] as number
    }
    values.sort()
    const quantiles = Array.from({ length: BINS - 1 }, (_, index) =>
      Number(values[Math.floor(((index + 1) * (values.length - 1)) / (BINS - 1))]?.toPrecision(2)),
    )
    return Float32Array.from(new Set(quantiles))
  }
}

function binOf(value: number, edges: Float32Array): number {
  let low = 0
  for (let high = edges.length; low < high; ) {
    const middle = (low + high) >> 1
    if (value >= (edges[middle] as number)) low = middle + 1
    else high = middle
  }
  return low
}
