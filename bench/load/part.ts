import type { Cell } from '../../src/render/report.ts'

export interface Options {
  corpus: string
  seconds: number
  rounds: number
  pages: number
  slowPages: number
}

export interface Stoppable {
  stop(): Promise<unknown>
}

/** Waits for a server to start, and sees that it stops when the part ends. */
export type Own = <Thing extends Stoppable>(starting: Promise<Thing>) => Promise<Thing>

export interface Finding {
  title: string
  target?: string
  holds?: boolean
  columns: string[]
  rows: Cell[][]
}

export type Part = (options: Options, own: Own) => Promise<Finding>

export function quantile(values: number[], share: number): number {
  const sorted = values.toSorted((one, other) => one - other)
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * share))] ?? Number.NaN
}

export function median(values: number[]): number {
  return quantile(values, 0.5)
}

export function round(value: number, decimals = 0): number {
  return Number(value.toFixed(decimals))
}
