import type { Box, Flow } from './flow.ts'
import { widthOf } from './items.ts'
import { Verdict } from './regions.ts'

/** Takes the container in which running text most outweighs links and short lines. */
export function findMain({ lines, boxes, root }: Flow): Uint8Array {
  const sums = [0]
  for (const { text, linkChars, index } of lines)
    sums.push((sums[index] as number) + widthOf(text) - 2 * linkChars - 10)
  const worth = ({ from, to }: Box): number => (sums[to] as number) - (sums[from] as number)
  const best = boxes.reduce((a, b) => (worth(b) > Math.max(0, worth(a)) && b.tag === '' ? b : a), root)
  return new Uint8Array(lines.length).fill(Verdict.main, best.from, best.to)
}
