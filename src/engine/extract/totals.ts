import { type Flow, type Line, linkWidthOf, type Range } from '../clean/flow.ts'
import { Sums, sumsOf } from '../clean/sums.ts'
import { Verdict } from '../content/verdict.ts'

const linksOf = ({ links }: Line): number => links.length
const controlsOf = ({ controls }: Line): number => controls

/** What any range of lines holds, each at the cost of a subtraction. */
export class Totals {
  private readonly sums: Record<'main' | 'width' | 'linkWidth' | 'itemWidth' | 'links' | 'controls', Sums>

  constructor({ lines, boxes, widths }: Flow, verdicts: Uint8Array) {
    const mains = new Float64Array(lines.length)
    for (let index = 0; index < lines.length; index++) mains[index] = verdicts[index] === Verdict.main ? 1 : 0
    const itemWidths = new Float64Array(lines.length)
    for (const { item, from, to } of boxes) {
      if (item === undefined) continue
      for (let index = from; index < to; index++) itemWidths[index] = (lines[index] as Line).width
    }
    this.sums = {
      main: new Sums(mains),
      width: widths,
      linkWidth: sumsOf(lines, linkWidthOf),
      itemWidth: new Sums(itemWidths),
      links: sumsOf(lines, linksOf),
      controls: sumsOf(lines, controlsOf),
    }
  }

  /** How many main lines. */
  main({ from, to }: Range): number {
    return this.sums.main.of(from, to)
  }

  width({ from, to }: Range): number {
    return this.sums.width.of(from, to)
  }

  linkWidth({ from, to }: Range): number {
    return this.sums.linkWidth.of(from, to)
  }

  itemWidth({ from, to }: Range): number {
    return this.sums.itemWidth.of(from, to)
  }

  links({ from, to }: Range): number {
    return this.sums.links.of(from, to)
  }

  controls({ from, to }: Range): number {
    return this.sums.controls.of(from, to)
  }
}
