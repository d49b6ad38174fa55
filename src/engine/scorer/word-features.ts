import { Sums } from '../sums.ts'
import { RowWriter, SHAPE_FEATURES, share } from './features.ts'
import type { Group, Layout } from './layout.ts'

/** How much each word, by its hash, speaks for main content: in the names of elements, and in text. */
export interface Lexicon {
  names: Map<number, number>
  text: Map<number, number>
}

/** The names of a group with nearly all the lines, such as `body`, tell no line from another. */
export const isWholePage = ({ from, to }: Group, { leaves }: Layout): boolean =>
  to - from > leaves.length * 0.9

/** A long list of words says no more than a short one. */
export const scaleOf = (words: number[]): number => 1 / Math.sqrt(words.length || 1)

function weigh(words: number[], weights: Map<number, number>): number {
  let sum = 0
  for (const word of words) sum += weights.get(word) ?? 0
  return sum * scaleOf(words)
}

export function addWordFeatures(rows: Float32Array, layout: Layout, lexicon: Lexicon): void {
  const { leaves, groups } = layout
  const above: Array<{ sum: number; worst: number; best: number }> = []
  for (const group of groups) {
    const own = isWholePage(group, layout) ? 0 : weigh(group.names, lexicon.names)
    const { sum = 0, worst = 0, best = 0 } = (group.parent && above[group.parent.index]) ?? {}
    above.push({ sum: sum + own, worst: Math.min(worst, own), best: Math.max(best, own) })
  }
  const own = leaves.map(({ names }) => weigh(names, lexicon.names))
  const names = leaves.map(({ parent, index }) => (above[parent.index]?.sum ?? 0) + (own[index] as number))
  const words = leaves.map((leaf) => weigh(leaf.words, lexicon.text))
  const wordSums = new Sums(leaves.length, (index) => words[index] as number)
  let [width, weighted] = [0, 0]
  for (const leaf of leaves) {
    width += leaf.width
    weighted += leaf.width * (names[leaf.index] as number)
  }
  const meanWords = ({ from, to }: Group): number => share(wordSums.of(from, to), to - from)

  const row = new RowWriter(rows)
  for (const { index, parent, heading } of leaves) {
    const { worst = 0, best = 0 } = above[parent.index] ?? {}
    const name = names[index] as number
    row
      .start(index, SHAPE_FEATURES.length)
      .add(name)
      .add(own[index] as number)
      .add(worst)
      .add(best)
      .add(name - share(weighted, width))
    row
      .add(words[index] as number)
      .add(index > 0 ? (words[index - 1] as number) : 0)
      .add(words[index + 1] ?? 0)
      .add(heading < 0 ? 0 : (words[heading] as number))
    row
      .add(meanWords(parent))
      .add(words[parent.from] as number)
      .add(meanWords(parent.parent ?? parent))
  }
}
