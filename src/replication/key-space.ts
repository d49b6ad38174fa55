import { COPIES, closest, type Placed } from '../p2p/routing/distance.ts'
import { type KeyName, type KeyRange, widthOf } from '../storage/keys/key-index.ts'

/**
 * Members with nearly the same ID take turns as the closer one, in ever finer stripes. After this many such splits
 * all of them count as possible owners, or a few chosen IDs could cut the key space into millions of segments.
 */
const MAX_FINE_SPLITS = 8
const MAX_BITS = 32

interface Segment<Member> {
  range: KeyRange
  /** More than `COPIES` if they differ within the range. */
  owners: Member[]
}

/** The key space, cut into ranges that have the same owners among some members. */
export class KeySpace<Member extends Placed> {
  readonly #segments: Array<Segment<Member>> = []

  constructor(readonly members: Member[]) {
    this.#cut([0, 0], [], members, 0)
  }

  ownersAt([place]: KeyName): Member[] {
    return closest([Math.floor(place / 2 ** 16), (place % 2 ** 16) * 2 ** 16, 0], this.members, COPIES)
  }

  /** The ranges in which all of these may be owners, in order. */
  sharedBy(...members: Member[]): KeyRange[] {
    return this.#ranges(({ owners }) => members.every((member) => owners.includes(member)))
  }

  /** The ranges in which the member may be no owner, in order. */
  outside(member: Member): KeyRange[] {
    return this.#ranges(({ owners }) => owners.length > COPIES || !owners.includes(member))
  }

  segmentsOf(member: Member): Array<Segment<Member>> {
    return this.#segments.filter(({ owners }) => owners.includes(member))
  }

  /** By XOR, every member on a key's own side of a bit is closer than every one on the other side. */
  #cut(range: KeyRange, chosen: Member[], rest: Member[], fineSplits: number): void {
    const [, bits] = range
    const needed = COPIES - chosen.length
    if (rest.length <= needed || fineSplits > MAX_FINE_SPLITS || bits === MAX_BITS) {
      this.#segments.push({ range, owners: [...chosen, ...rest] })
      return
    }
    for (const [side, half] of partsOf(range, 1).entries()) {
      const near = rest.filter(({ point }) => ((point[0] >>> (31 - bits)) & 1) === side)
      const far = rest.filter((member) => !near.includes(member))
      const splits = fineSplits + Number(Math.min(near.length, far.length) < needed)
      if (near.length >= needed) this.#cut(half, chosen, near, splits)
      else this.#cut(half, [...chosen, ...near], far, splits)
    }
  }

  /** Two halves of one range are joined. */
  #ranges(fits: (segment: Segment<Member>) => boolean): KeyRange[] {
    const ranges: KeyRange[] = []
    for (const segment of this.#segments.filter(fits)) {
      let { range } = segment
      for (let last = ranges.at(-1); last && isLowerHalf(last, range); last = ranges.at(-1)) {
        ranges.pop()
        range = [last[0], last[1] - 1]
      }
      ranges.push(range)
    }
    return ranges
  }
}

function isLowerHalf([start, bits]: KeyRange, upper: KeyRange): boolean {
  return bits === upper[1] && start % widthOf(bits - 1) === 0 && start + widthOf(bits) === upper[0]
}

export function partsOf([start, bits]: KeyRange, moreBits: number): KeyRange[] {
  const finer = bits + moreBits
  return Array.from({ length: 2 ** moreBits }, (_, part) => [start + part * widthOf(finer), finer])
}

/** Both lists are in order. Two ranges are either apart, or one holds the other. */
export function overlap(a: KeyRange[], b: KeyRange[]): KeyRange[] {
  const both: KeyRange[] = []
  const endOf = ([start, bits]: KeyRange): number => start + widthOf(bits)
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    const [x, y] = [a[i] as KeyRange, b[j] as KeyRange]
    if (x[0] < endOf(y) && y[0] < endOf(x)) both.push(x[1] > y[1] ? x : y)
    if (endOf(x) <= endOf(y)) i++
    else j++
  }
  return both
}
