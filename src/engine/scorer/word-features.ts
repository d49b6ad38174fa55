import { Sums } from '../sums.ts'
import type { Group, Layout, Leaf } from './layout.ts'
import type { Scope } from './scopes.ts'
import { share, type Table } from './table.ts'
import type { WordWeights } from './words.ts'

/** How much each word, by its hash, speaks for main content: in the names of elements, and in text. */
export interface Lexicon {
  names: WordWeights
  text: WordWeights
}

/** The names of a group with nearly all the lines, such as `body`, tell no line from another. */
export const isWholePage = ({ from, to }: Group, { leaves }: Layout): boolean =>
  to - from > leaves.length * 0.9

/** A long list of words says no more than a short one. */
export const scaleOf = (words: number[]): number => 1 / Math.sqrt(words.length || 1)

const weigh = (words: number[], weights: WordWeights): number => weights.sum(words) * scaleOf(words)

/** For each group, the weights of its own names and those of the groups around it: their sum, worst and best. */
function weighGroups(layout: Layout, weights: WordWeights): Record<'sum' | 'worst' | 'best', Float64Array> {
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

export function addWordFeatures(table: Table, layout: Layout, lexicon: Lexicon): void {
  const { leaves, widths, lineCounts, parents, scopes } = layout
  const count = leaves.length
  const above = weighGroups(layout, lexicon.names)
  const own = new Float64Array(count)
  const names = new Float64Array(count)
  const words = new Float64Array(count)
  let allNames = 0
  for (let index = 0; index < count; index++) {
    const leaf = leaves[index] as Leaf
    own[index] = weigh(leaf.names, lexicon.names)
    names[index] = (above.sum[leaf.parent.index] as number) + (own[index] as number)
    words[index] = weigh(leaf.words, lexicon.text)
    allNames += leaf.width * (names[index] as number)
  }
  const usualNames = share(allNames, widths.total)
  const wordSums = new Sums(count, (index) => words[index] as number)
  const near = scopes[0] as Scope
  table.copy('names', names)
  table.copy('names.own', own)
  table.pick('names.worst', parents, above.worst)
  table.pick('names.best', parents, above.best)
  table.set('names.relative', (index) => (names[index] as number) - usualNames)
  table.copy('words', words)
  table.shift('words.before', 'words', -1, 0)
  table.shift('words.after', 'words', 1, 0)
  table.set('words.heading', (index) => {
    const { heading } = leaves[index] as Leaf
    return heading < 0 ? 0 : (words[heading] as number)
  })
  table.ratio('near.words', near, wordSums, lineCounts)
  table.pick('near.firstWords', near.from, words)
  table.ratio('outer.words', scopes[1] as Scope, wordSums, lineCounts)
}
