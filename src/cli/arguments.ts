import { InvalidArgumentError } from 'commander'

/** A parser for an option, as in `.option('--depth <N>', '…', wholeNumber(0))`. */
export function wholeNumber(least: number, most: number = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    const number = /^\d+$/.test(text.trim()) ? Number(text) : Number.NaN
    if (number >= least && number <= most) return number
    const range = most === Number.MAX_SAFE_INTEGER ? `of ${least} or more` : `from ${least} to ${most}`
    throw new InvalidArgumentError(`It must be a whole number ${range}.`)
  }
}

/** The parser for an option that may be given several times. */
export const repeatable = (value: string, earlier: string[] = []): string[] => [...earlier, value]
