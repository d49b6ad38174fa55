/** The measures of extraction quality, each as its data set defines it. */
import type { CorpusPage } from './corpus.ts'

/** How many tokens or passages were found, how many are wanted, and how many are both. */
export interface Score {
  found: number
  wanted: number
  shared: number
}

export const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}_]+/gu) ?? []

export function tokensOf(set: string, text: string): string[] {
  if (set === 'chinese') return text.toLowerCase().match(/[\p{L}\p{N}]/gu) ?? []
  if (set === 'magic' || set === 'fundus')
    return wordsOf(text.toLowerCase().replace(/[\u3040-\u30ff\u3400-\u9fff]/g, ' $& '))
  if (set !== 'aeb') return wordsOf(text.toLowerCase())
  const words = wordsOf(text)
  return words
    .slice(0, Math.max(1, words.length - 3))
    .map((_, index) => words.slice(index, index + 4).join(' '))
}

export function countsOf<Key>(keys: Key[]): Map<Key, number> {
  const counts = new Map<Key, number>()
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1)
  return counts
}

export const collapse = (text: string): string => text.replace(/\s+/g, ' ').trim()

export function scorePage(set: string, main: string, page: CorpusPage): Score {
  if (page.with !== undefined) {
    const text = collapse(main)
    const countFound = (passages: string[] = []): number =>
      passages.filter((passage) => text.includes(collapse(passage))).length
    const shared = countFound(page.with)
    return { found: shared + countFound(page.without), wanted: page.with.length, shared }
  }
  const [ours, theirs] = [tokensOf(set, main), tokensOf(set, page.text ?? '')]
  const wanted = countsOf(theirs)
  let shared = 0
  for (const [token, count] of countsOf(ours)) shared += Math.min(count, wanted.get(token) ?? 0)
  return { found: ours.length, wanted: theirs.length, shared }
}

export const mean = (values: number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length

export function scoreSet(set: string, scores: Score[]): number {
  const meanOf = (value: (score: Score) => number): number => mean(scores.map(value))
  if (set === 'trafilatura')
    return (2 * meanOf(({ shared }) => shared)) / meanOf(({ found, wanted }) => found + wanted)
  if (set !== 'aeb')
    return meanOf(({ found, wanted, shared }) => (found + wanted === 0 ? 1 : (2 * shared) / (found + wanted)))
  const precision = meanOf(({ shared, found }) => shared / (found || 1))
  const recall = meanOf(({ shared, wanted }) => shared / (wanted || 1))
  return (2 * precision * recall) / (precision + recall || 1)
}

/** F1 for each set, and for each type of page in a set that has several. */
export function summarise(pages: Array<{ set: string; type: string; score: Score }>): Map<string, number> {
  const rows = new Map<string, number>()
  const add = (name: string, set: string, chosen: typeof pages): void => {
    const scores = chosen.map(({ score }) => score)
    rows.set(name, scoreSet(set, scores))
  }
  for (const set of new Set(pages.map((page) => page.set))) {
    const inSet = pages.filter((page) => page.set === set)
    const types = [...new Set(inSet.map(({ type }) => type))].sort()
    add(set, set, inSet)
    for (const type of types.length > 1 ? types : []) {
      const ofType = inSet.filter((page) => page.type === type)
      add(`${set} ${type}`, set, ofType)
    }
  }
  return rows
}
