import { columnOf } from './features.ts'
import type { Table } from './table.ts'

/** A line whose log-odds have fallen this low is shown to no more trees. Most lines of a page soon are. */
const SETTLED_ODDS = -5
const TREES_BETWEEN_CHECKS = 8

/** The lines that the tree of this number must judge. It overwrites `lines`. Training drops the same ones. */
export function unsettled(lines: Int32Array, odds: Float64Array, tree: number): Int32Array {
  if (tree % TREES_BETWEEN_CHECKS > 0) return lines
  let count = 0
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] as number
    if ((odds[line] as number) > SETTLED_ODDS) lines[count++] = line
  }
  return lines.subarray(0, count)
}

/**
 * Boosted decision trees, read from text with one tree a line. A tree is in prefix order: `width<40` is
 * followed by its branch for yes, then that for no, and a plain number is a leaf. Leaves add up to log-odds.
 */
export class Forest {
  private readonly roots: Int32Array
  /** By node: the feature that it tests, or -1 for a leaf. */
  private readonly features: Int16Array
  /** A test's threshold, or a leaf's value. */
  private readonly values: Float32Array
  /** Where a test's branch for no starts. That for yes is the next node. */
  private readonly others: Int32Array

  constructor(text: string) {
    const nodes = text.split(/\s+/).filter(Boolean)
    this.features = new Int16Array(nodes.length)
    this.values = new Float32Array(nodes.length)
    this.others = new Int32Array(nodes.length)
    /** Gives the node after the branch. */
    const read = (node: number): number => {
      const [name = '', threshold] = (nodes[node] as string).split('<')
      const feature = threshold === undefined ? -1 : columnOf(name)
      this.features[node] = feature
      this.values[node] = Number(threshold ?? name)
      if (feature < 0) return node + 1
      this.others[node] = read(node + 1)
      return read(this.others[node] as number)
    }
    const roots: number[] = []
    for (let node = 0; node < nodes.length; node = read(node)) roots.push(node)
    this.roots = Int32Array.from(roots)
  }

  /** The chance of each line of a page's table. Lines that `isSettled` marks are shown to no tree. */
  predict(table: Table, isSettled?: Uint8Array): Float32Array {
    const odds = new Float64Array(table.count)
    let lines: Int32Array = new Int32Array(table.count)
    for (let line = 0; line < lines.length; line++) {
      lines[line] = line
      if (isSettled?.[line] === 1) odds[line] = SETTLED_ODDS
    }
    for (let tree = 0; tree < this.roots.length; tree++) {
      lines = unsettled(lines, odds, tree)
      this.addTree(this.roots[tree] as number, table, lines, odds)
    }
    const chances = new Float32Array(table.count)
    for (let line = 0; line < odds.length; line++) chances[line] = 1 / (1 + Math.exp(-(odds[line] as number)))
    return chances
  }

  /** Neighbouring lines mostly take the same branches, so a tree at a time is what the processor foresees best. */
  private addTree(root: number, { cells, count }: Table, lines: Int32Array, odds: Float64Array): void {
    const { features, values, others } = this
    for (let at = 0; at < lines.length; at++) {
      const line = lines[at] as number
      let node = root
      for (let feature = features[node] as number; feature >= 0; feature = features[node] as number) {
        const isYes = (cells[(Math.imul(feature, count) + line) | 0] as number) < (values[node] as number)
        node = isYes ? node + 1 : (others[node] as number)
      }
      odds[line] = (odds[line] as number) + (values[node] as number)
    }
  }
}
