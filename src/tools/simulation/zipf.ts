import { pickWeighted, type Random } from '../../model/random.ts'

/** Picks the item of rank k with a chance in proportion to k^-exponent. With 0, all are as likely. */
export function zipfPicker<Item>(items: readonly Item[], exponent: number): (random: Random) => Item {
  let total = 0
  const totals = items.map((_, index) => {
    total += (index + 1) ** -exponent
    return total
  })
  return (random) => items[pickWeighted(totals, random)] as Item
}
