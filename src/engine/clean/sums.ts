/** Running sums by line, so that the total of any range of lines costs one subtraction. */
export class Sums {
  /** At each index, the sum of the amounts before it. */
  readonly before: Float64Array

  constructor(amounts: Float64Array) {
    const before = new Float64Array(amounts.length + 1)
    for (let index = 0; index < amounts.length; index++)
      before[index + 1] = (before[index] as number) + (amounts[index] as number)
    this.before = before
  }

  get total(): number {
    return this.before[this.before.length - 1] as number
  }

  /** The range may run past either end. */
  of(from: number, to: number): number {
    const { before } = this
    return (before[Math.min(to, before.length - 1)] as number) - (before[Math.max(from, 0)] as number)
  }

  /** A range's share of the total. */
  shareOf(from: number, to: number): number {
    const { total } = this
    return total > 0 ? this.of(from, to) / total : 0
  }
}

export function amountsOf<Entry>(entries: Entry[], amount: (entry: Entry) => number): Float64Array {
  const amounts = new Float64Array(entries.length)
  for (let index = 0; index < entries.length; index++) amounts[index] = amount(entries[index] as Entry)
  return amounts
}

export const sumsOf = <Entry>(entries: Entry[], amount: (entry: Entry) => number): Sums =>
  new Sums(amountsOf(entries, amount))
