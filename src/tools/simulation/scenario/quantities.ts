import { z } from 'zod'
import { formatCell, formatShare } from '../../../render/report.ts'
import { formatBytes } from '../../../usage/units.ts'

/** Times are milliseconds, shares run from 0 to 1, and rates are bytes a second. */
export type Unit = 'count' | 'time' | 'share' | 'bytes' | 'rate'

const UNITS: Record<Unit, { factors: Record<string, number>; example: string }> = {
  count: { factors: { '': 1 }, example: 'a number' },
  time: {
    factors: { ms: 1, s: 1000, min: 60_000, h: 3_600_000 },
    example: 'a time with its unit, such as 150ms, 5s or 2min',
  },
  share: { factors: { '': 1, '%': 0.01 }, example: 'a share, such as 99.9% or 0.999' },
  bytes: { factors: { '': 1, b: 1, kb: 1e3, mb: 1e6, gb: 1e9 }, example: 'a size, such as 14kB or 2MB' },
  rate: {
    factors: { kbit: 125, 'kbit/s': 125, kbps: 125, mbit: 125e3, 'mbit/s': 125e3, mbps: 125e3 },
    example: 'a rate with its unit, such as 256kbit or 2Mbit',
  },
}

/** Reads `5s`, `99.9%` or `14 kB`. Zero needs no unit. */
export function quantity(unit: Unit, most = unit === 'share' ? 1 : Number.MAX_VALUE): z.ZodType<number> {
  const { factors, example } = UNITS[unit]
  return z.unknown().transform((value, context) => {
    const text = typeof value === 'string' || typeof value === 'number' ? String(value) : ''
    const [, digits, suffix = ''] =
      /^(\d+(?:\.\d+)?|\.\d+) *([a-z%/]*)$/.exec(text.normalize('NFKC').trim().toLowerCase()) ?? []
    const factor = Object.hasOwn(factors, suffix) ? factors[suffix] : undefined
    // Rounding keeps 99.9% equal to 0.999.
    const amount = Number(digits) === 0 ? 0 : Number((Number(digits) * Number(factor)).toPrecision(12))
    if (amount <= most) return amount
    const wanted = amount > most ? `at most ${formatQuantity(most, unit)}` : example
    const message = value === undefined ? 'is missing' : `must be ${wanted}, not ${JSON.stringify(value)}`
    context.addIssue({ code: 'custom', message })
    return z.NEVER
  })
}

export function formatQuantity(amount: number, unit: Unit): string {
  switch (unit) {
    case 'count':
      return formatCell(Number(amount.toFixed(2)))
    case 'share':
      return formatShare(amount)
    case 'bytes':
      return formatBytes(amount)
    case 'rate':
      return `${formatCell(amount / 125)} kbit/s`
    case 'time':
      if (amount >= 1000) return `${formatCell(Number((amount / 1000).toFixed(2)))} s`
      return `${Number(amount.toFixed(amount < 10 ? 1 : 0))} ms`
  }
}

/** By nearest rank, so it is one of the values. */
export function percentile(values: number[], share: number): number | undefined {
  return values.toSorted((a, b) => a - b)[Math.max(0, Math.ceil(share * values.length) - 1)]
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0)
}

export function mean(values: number[]): number | undefined {
  return values.length === 0 ? undefined : sum(values) / values.length
}
