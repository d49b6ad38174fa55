import { type Box, type Flow, isHeading, type Line } from '../clean/flow.ts'
import { mix } from '../parse/characters.ts'

/**
 * Lines are kin when the nearest box with a class around each is made alike. A thread's posts are kin however long
 * each is and however deeply its replies nest, and so are the prices of a listing.
 */
export interface Kin {
  /** By line, the number of its kin. */
  ids: Int32Array
  count: number
  /** By line, the index of that nearest box. */
  holders: Int32Array
}

export function kinOf({ lines, boxes }: Flow): Kin {
  const nearest = new Int32Array(boxes.length)
  for (let index = 1; index < boxes.length; index++) {
    const { source, parent } = boxes[index] as Box
    nearest[index] = source.attribute('class') ? index : (nearest[(parent as Box).index] as number)
  }
  const known = new Map<number, number>()
  const ids = new Int32Array(lines.length)
  const holders = new Int32Array(lines.length)
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] as Line
    const holder = boxes[nearest[line.parent.index] as number] as Box
    const key = mix(holder.shape, Number(isHeading(line)))
    if (!known.has(key)) known.set(key, known.size)
    ids[index] = known.get(key) as number
    holders[index] = holder.index
  }
  return { ids, count: known.size, holders }
}
