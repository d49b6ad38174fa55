import type { Flow, Line, Range } from './flow.ts'
import { Verdict } from './main-content.ts'
import { Sums } from './sums.ts'

/** What any range of lines holds, each at the cost of a subtraction. `main` counts lines. */
export type Totals = Record<
  'main' | 'width' | 'linkWidth' | 'itemWidth' | 'links' | 'controls',
  (range: Range) => number
>

export function totalsOf({ lines, boxes }: Flow, verdicts: Uint8Array): Totals {
  const inItem = new Uint8Array(lines.length)
  for (const box of boxes) if (box.item !== undefined) inItem.fill(1, box.from, box.to)
  const widths = lines.map(({ width }) => width)
  const total = (amount: (line: Line, width: number) => number) => {
    const sums = new Sums(lines.length, (index) => amount(lines[index] as Line, widths[index] as number))
    return ({ from, to }: Range): number => sums.of(from, to)
  }
  return {
    main: total(({ index }) => Number(verdicts[index] === Verdict.main)),
    width: total((_, width) => width),
    linkWidth: total(({ linkChars, text }, width) => (width * linkChars) / (text.length || 1)),
    itemWidth: total(({ index }, width) => width * (inItem[index] as number)),
    links: total(({ links }) => links.length),
    controls: total(({ controls }) => controls),
  }
}
