import type { Sums } from '../clean/sums.ts'
import type { Group, Leaf } from './groups.ts'
import { emptySpans, type Spans } from './table.ts'

const WIDE_CHARS = 800
const VAST_SHARE = 0.3

/** One of the containers that each line is seen in. */
export interface Scope extends Spans {
  likeSiblings: Int32Array
}

const outerOf = (group: Group): Group => group.parent ?? group

/** A line's own container, the next one out, and the first with a fair and with a large part of the page. */
export function scopesOf(groups: Group[], leaves: Leaf[], widths: Sums): Scope[] {
  const outer = groups.map(outerOf)
  const wide = firstOfWidth(groups, widths, WIDE_CHARS)
  const vast = firstOfWidth(groups, widths, widths.total * VAST_SHARE)
  return [groups, outer, wide, vast].map((containers) => scopeOf(leaves, containers))
}

function firstOfWidth(groups: Group[], widths: Sums, width: number): Group[] {
  const found: Group[] = []
  for (const group of groups) {
    const { parent, from, to } = group
    found.push(parent === undefined || widths.of(from, to) >= width ? group : (found[parent.index] as Group))
  }
  return found
}

/** `containers` has one for each group. */
export function scopeOf(leaves: Leaf[], containers: Group[]): Scope {
  const { from, to } = emptySpans(leaves.length)
  const likeSiblings = new Int32Array(leaves.length)
  for (let line = 0; line < leaves.length; line++) {
    const container = containers[(leaves[line] as Leaf).parent.index] as Group
    from[line] = container.from
    to[line] = container.to
    likeSiblings[line] = container.likeSiblings
  }
  return { from, to, likeSiblings }
}

/** The total of the lines of each kind. `kinds` has each line's, such as its path. */
export function sumByKind(kinds: Int32Array, kindCount: number, { before }: Sums): Float64Array {
  const sums = new Float64Array(kindCount)
  for (let line = 0; line < kinds.length; line++) {
    const kind = kinds[line] as number
    sums[kind] = (sums[kind] as number) + ((before[line + 1] as number) - (before[line] as number))
  }
  return sums
}

/** The group in which `worth` adds up to the most. */
export function bestGroup(groups: Group[], worth: Sums): Group {
  let best = groups[0] as Group
  for (const group of groups) if (worth.of(group.from, group.to) >= worth.of(best.from, best.to)) best = group
  return best
}
