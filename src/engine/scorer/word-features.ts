import { Sums } from '../clean/sums.ts'
import type { Group, Leaf } from './groups.ts'
import type { Layout } from './layout.ts'
import { type Scope, sumByKind } from './scopes.ts'
import { type Features, share, type Table, windows } from './table.ts'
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

interface Page {
  leaves: Leaf[]
  /** By line, the weight of its own names, of those and all around it, and of its words. */
  own: Float64Array
  names: Float64Array
  words: Float64Array
  usualNames: number
}

const WORD_FEATURES: Features<Page> = {
  'names.relative': (index, { names, usualNames }) => (names[index] as number) - usualNames,
  'words.heading': (index, { leaves, words }) => {
    const { heading } = leaves[index] as Leaf
    return heading < 0 ? 0 : (words[heading] as number)
  },
}

function weighLines({ leaves, widths }: Layout, lexicon: Lexicon, byGroup: Float64Array): Page {
  const own = new Float64Array(leaves.length)
  const names = new Float64Array(leaves.length)
  const words = new Float64Array(leaves.length)
  let allNames = 0
  for (let index = 0; index < leaves.length; index++) {
    const leaf = leaves[index] as Leaf
    own[index] = weigh(leaf.names, lexicon.names)
    names[index] = (byGroup[leaf.parent.index] as number) + (own[index] as number)
    words[index] = weigh(leaf.words, lexicon.text)
    allNames += leaf.width * (names[index] as number)
  }
  return { leaves, own, names, words, usualNames: share(allNames, widths.total) }
}

export function addWordFeatures(table: Table, layout: Layout, lexicon: Lexicon): void {
  const { lineCounts, parents, scopes } = layout
  const above = weighGroups(layout, lexicon.names)
  const page = weighLines(layout, lexicon, above.sum)
  const wordSums = new Sums(page.words)
  const near = scopes[0] as Scope
  table.set(WORD_FEATURES, page)
  table.copy('names', page.names)
  table.copy('names.own', page.own)
  table.pick('names.worst', parents, above.worst)
  table.pick('names.best', parents, above.best)
  table.copy('words', page.words)
  table.shift('words.after', 'words', 1, 0)
  table.ratio('near.words', near, wordSums, lineCounts)
  table.ratio('wide.words', scopes[2] as Scope, wordSums, lineCounts)
  table.pick('wide.firstWords', (scopes[2] as Scope).from, page.words)
  table.ratio('around.words', windows(table.count, -3, 4), wordSums, lineCounts)
  const { ids, count } = layout.kin
  table.pickRatio('kin.words', ids, sumByKind(ids, count, wordSums), sumByKind(ids, count, lineCounts))
  table.ratio('outer.words', scopes[1] as Scope, wordSums, lineCounts)
}
