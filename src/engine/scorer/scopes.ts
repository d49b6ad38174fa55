import { Sums } from '../sums.ts'
import type { Group, Layout } from './layout.ts'

const WIDE_CHARS = 800
const VAST_SHARE = 0.3

/** For each group, by its index, the four containers that its lines are seen in. See `SCOPES`. */
export function scopesOf({ groups, leaves }: Layout): Group[][] {
  const widths = new Sums(leaves.length, (index) => leaves[index]?.width ?? 0)
  const scopes: Group[][] = []
  for (const group of groups) {
    const width = widths.of(group.from, group.to)
    const [, , wide = group, vast = group] =
      group.parent === undefined ? [] : (scopes[group.parent.index] as Group[])
    scopes.push([
      group,
      group.parent ?? group,
      width >= WIDE_CHARS ? group : wide,
      width >= widths.total * VAST_SHARE ? group : vast,
    ])
  }
  return scopes
}

/** Totals for the lines that are reached through like elements, as the paragraphs of a story or the posts of a thread are. */
export function sumByPath({ leaves, pathCount }: Layout, amount: (index: number) => number): Float64Array {
  const sums = new Float64Array(pathCount)
  for (const { path, index } of leaves) sums[path] = (sums[path] as number) + amount(index)
  return sums
}

/** The group in which `worth` adds up to the most. */
export function bestGroup({ groups }: Layout, worth: Sums): Group {
  return groups.reduce((best, group) =>
    worth.of(group.from, group.to) >= worth.of(best.from, best.to) ? group : best,
  )
}
