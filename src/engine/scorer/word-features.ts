import { Sums } from '../sums.ts'
import { byLine, setColumns, share, shifted, valuesOf } from './features.ts'
import type { Group, Layout, Leaf } from './layout.ts'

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

/** For each group, the weights of its own names and those of the groups around it: their sum, worst and best. */
function weighGroups(
  layout: Layout,
  weights: Map<number, number>,
): Record<'sum' | 'worst' | 'best', Float64Array> {
  const column = (): Float64Array => new Float64Array(layout.groups.length)
  const { sum, worst, best } = { sum: column(), worst: column(), best: column() }
  for (const group of layout.groups) {
    const own = isWholePage(group, layout) ? 0 : weigh(group.names, weights)
    const outer = (group.parent ?? group).index
    sum[group.index] = (sum[outer] as number) + own
    worst[group.index] = Math.min(worst[outer] as number, own)
    best[group.index] = Math.max(best[outer] as number, own)
  }
  return { sum, worst, best }
}

export function addWordFeatures(table: Float32Array, layout: Layout, lexicon: Lexicon): void {
  const count = layout.leaves.length
  const leafAt = (index: number): Leaf => layout.leaves[index] as Leaf
  const above = weighGroups(layout, lexicon.names)
  const ofParent = (values: Float64Array) => (index: number) => values[leafAt(index).parent.index] as number
  const own = valuesOf(byLine(count, (index) => weigh(leafAt(index).names, lexicon.names)))
  const inherited = ofParent(above.sum)
  const names = (index: number): number => inherited(index) + own(index)
  const widths = new Sums(count, (index) => leafAt(index).width)
  const usualNames = share(new Sums(count, (index) => leafAt(index).width * names(index)).total, widths.total)
  const words = byLine(count, (index) => weigh(leafAt(index).words, lexicon.text))
  const wordsAt = valuesOf(words)
  const wordSums = new Sums(count, wordsAt)
  const meanWords = ({ from, to }: Group): number => share(wordSums.of(from, to), to - from)
  setColumns(table, {
    names,
    'names.own': own,
    'names.worst': ofParent(above.worst),
    'names.best': ofParent(above.best),
    'names.relative': (index) => names(index) - usualNames,
    words: wordsAt,
    'words.before': shifted(words, -1, 0),
    'words.after': shifted(words, 1, 0),
    'words.heading': (index) => wordsAt(leafAt(index).heading),
    'near.words': (index) => meanWords(leafAt(index).parent),
    'near.firstWords': (index) => wordsAt(leafAt(index).parent.from),
    'outer.words': (index) => meanWords(leafAt(index).parent.parent ?? leafAt(index).parent),
  })
}
