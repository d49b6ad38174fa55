/** Running sums by line, so that the total of any range of lines costs one subtraction. */
export class Sums {
  private readonly sums: Float64Array

  constructor(count: number, amount: (index: number) => number) {
    const sums = new Float64Array(count + 1)
    let sum = 0
    for (let index = 0; index < count; index++) {
      sum += amount(index)
      sums[index + 1] = sum
    }
    this.sums = sums
  }

  get total(): number {
    return this.sums[this.sums.length - 1] as number
  }

  /** The range may run past either end. */
  of(from: number, to: number): number {
    const { sums } = this
    return (sums[Math.min(to, sums.length - 1)] as number) - (sums[Math.max(from, 0)] as number)
  }

  /** A range's share of the total. */
  shareOf(from: number, to: number): number {
    const { total } = this
    return total > 0 ? this.of(from, to) / total : 0
  }
}
