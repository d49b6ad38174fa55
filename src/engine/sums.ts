/** Running sums by line, so that the total of any range of lines costs one subtraction. */
export class Sums {
  /** At each index, the sum of the amounts before it. */
  readonly before: Float64Array

  constructor(count: number, amount: (index: number) => number) {
    const before = new Float64Array(count + 1)
    let sum = 0
    for (let index = 0; index < count; index++) {
      sum += amount(index)
      before[index + 1] = sum
    }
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
