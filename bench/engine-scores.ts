/** The measures of extraction quality, each as its data set defines it. */

export interface Score {
  precision: number
  recall: number
  f1: number
}

export const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}_]+/gu) ?? []

export function tokensOf(set: string, text: string): string[] {
  if (set === 'chinese') return text.toLowerCase().match(/[\p{L}\p{N}]/gu) ?? []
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

const f1Of = (precision: number, recall: number): number =>
  (2 * precision * recall) / (precision + recall || 1)

export function scorePage(set: string, found: string, labelled: string): Score {
  const [ours, theirs] = [tokensOf(set, found), tokensOf(set, labelled)]
  if (ours.length + theirs.length === 0) return { precision: 1, recall: 1, f1: 1 }
  const wanted = countsOf(theirs)
  let shared = 0
  for (const [token, count] of countsOf(ours)) shared += Math.min(count, wanted.get(token) ?? 0)
  const [precision, recall] = [shared / (ours.length || 1), shared / (theirs.length || 1)]
  return { precision, recall, f1: f1Of(precision, recall) }
}

export const mean = (values: number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length

export function scoreSet(set: string, scores: Score[]): number {
  if (set !== 'aeb') return mean(scores.map(({ f1 }) => f1))
  return f1Of(mean(scores.map(({ precision }) => precision)), mean(scores.map(({ recall }) => recall)))
}

/** F1 for each set, and for each type of page in a set that has several. */
export function summarise(pages: Array<{ set: string; type: string; score: Score }>): Map<string, number> {
  const rows = new Map<string, number>()
  for (const set of new Set(pages.map((page) => page.set))) {
    const inSet = pages.filter((page) => page.set === set)
    const types = [...new Set(inSet.map(({ type }) => type))].sort()
    rows.set(
      set,
      scoreSet(
        set,
        inSet.map(({ score }) => score),
      ),
    )
    for (const type of types.length > 1 ? types : []) {
      rows.set(
        `${set} ${type}`,
        scoreSet(
          set,
          inSet.filter((page) => page.type === type).map(({ score }) => score),
        ),
      )
    }
  }
  return rows
}
