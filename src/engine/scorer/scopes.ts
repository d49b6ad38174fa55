import { Sums } from '../sums.ts'
import { byLine, share } from './features.ts'
import type { Group, Layout, Leaf } from './layout.ts'

const WIDE_CHARS = 800
const VAST_SHARE = 0.3

/** One of the containers that each line is seen in. Its methods give a feature, by a line's index. */
export class Scope {
  private readonly groups: Group[]

  /** Takes the container of each line. */
  constructor(groups: Group[]) {
    this.groups = groups
  }

  at(line: number): Group {
    return this.groups[line] as Group
  }

  /** The container's sum of `part`, over its sum of `whole` or over a number. */
  ratio(part: Sums, whole: Sums | number): (line: number) => number {
    return (line) => {
      const { from, to } = this.at(line)
      return share(part.of(from, to), typeof whole === 'number' ? whole : whole.of(from, to))
    }
  }

  mean(sums: Sums): (line: number) => number {
    return (line) => {
      const { from, to } = this.at(line)
      return share(sums.of(from, to), to - from)
    }
  }
}

/** In the order of `SCOPES`. */
export function scopesOf({ groups, leaves }: Layout): Scope[] {
  const widths = new Sums(leaves.length, (index) => (leaves[index] as Leaf).width)
  const firstOfWidth = (width: number): ((group: Group) => Group) => {
    const found: Group[] = []
    for (const group of groups) {
      found.push(
        group.parent === undefined || widths.of(group.from, group.to) >= width
          ? group
          : (found[group.parent.index] as Group),
      )
    }
    return ({ index }) => found[index] as Group
  }
  const ways = [
    (group: Group) => group,
    (group: Group) => group.parent ?? group,
    firstOfWidth(WIDE_CHARS),
    firstOfWidth(widths.total * VAST_SHARE),
  ]
  return ways.map((way) => new Scope(leaves.map(({ parent }) => way(parent))))
}

/** For each line, the total of all that are reached through like elements, as a story's paragraphs or a thread's posts are. */
export function sumByPath({ leaves, pathCount }: Layout, amount: (index: number) => number): Float64Array {
  const sums = new Float64Array(pathCount)
  for (const { path, index } of leaves) sums[path] = (sums[path] as number) + amount(index)
  return byLine(leaves.length, (index) => sums[(leaves[index] as Leaf).path] as number)
}

/** The group in which `worth` adds up to the most. */
export function bestGroup({ groups }: Layout, worth: Sums): Group {
  return groups.reduce((best, group) =>
    worth.of(group.from, group.to) >= worth.of(best.from, best.to) ? group : best,
  )
}
