import { W2mError } from '../model/errors.ts'
import { type WordKind, wholeOf, wordsIn } from './text/words.ts'

export const MAX_QUERY_CHARS = 1000
export const MAX_TERMS = 200
export const MAX_RESULTS = 100

/** What a match counts for. A pair or a compound comes on top of its characters or words. Tuned on bench/search.ts. */
const KIND_WEIGHTS: Record<WordKind, number> = {
  word: 1,
  character: 1,
  compound: 1,
  piece: 0.5,
  pair: 0.2,
  hump: 0,
}

/**
 * These count for little, whatever the index says: "how" and "I" are rare in a manual, and "the" on a node that holds
 * mostly Chinese. They are of the portal's languages, less those that mean something in another, such as "son".
 */
const FUNCTION_WORDS = new Set(
  `a an and are as at be by can could did do does for from has have how i if in is it me my of on or should that the
  their there this to was we were what when where which who why will with would you your
  como cómo con cuál cuando cuándo de donde dónde el en es la las los para por puedo que qué se su un una y
  à au aux ce d dans du est et il je l le les mon où peut pourquoi qu quel quelle qui sur une
  的 了 吗 呢 么 怎 怎么 什 什么 为什 如何 怎样 在 是
  أين إلى على عن في كيف لماذا ما ماذا من هل هو هي`.split(/\s+/),
)
const FUNCTION_WORD_WEIGHT = 0.1
const WHOLE_TITLE_WEIGHT = 0.7

export interface Term {
  text: string
  weight: number
}

/** How rare each term of a query is. */
export interface Statistics {
  pages: number
  /** For each term, the pages that have it. */
  frequencies: number[]
}

/** No sign has a meaning, and no word is required. Of too many terms, the pairs and then the last are left out. */
export function parseQuery(query: string): Term[] {
  if (query.length > MAX_QUERY_CHARS) {
    throw new W2mError(
      'bad-request',
      `the query has over ${MAX_QUERY_CHARS} characters: search for fewer words`,
    )
  }
  const weights = new Map<string, number>()
  const words = wordsIn(query.replace(/[\u00ad\u2060]/g, ''))
  const whole = wholeOf(words)
  if (whole) weights.set(whole, WHOLE_TITLE_WEIGHT)
  for (const { text, kind, share } of words) {
    // The words of `os.path.join` together count for as much as the whole.
    const weight =
      KIND_WEIGHTS[kind] *
      (kind === 'word' ? share : 1) *
      (FUNCTION_WORDS.has(text) ? FUNCTION_WORD_WEIGHT : 1)
    if (weight > (weights.get(text) ?? 0)) weights.set(text, weight)
  }
  return Array.from(weights, ([text, weight]) => ({ text, weight }))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MAX_TERMS)
}

/** Each term's weight times BM25's inverse document frequency. One that no page has is worth nothing. */
export function worthOf(terms: Term[], { pages, frequencies }: Statistics): number[] {
  return terms.map(({ weight }, index) => {
    const frequency = Math.min(frequencies[index] ?? 0, pages)
    return frequency === 0 ? 0 : weight * Math.log(1 + (pages - frequency + 0.5) / (frequency + 0.5))
  })
}

/** `covered` is the worth of the terms that the page has: one with all the words beats one that is much about a few. */
export function scoreOf(sum: number, covered: number): number {
  return sum * covered
}

/** Weights are kept as steps of 12%, from 1 to `MAX_LEVEL`. Level 0 is a term that the page lacks. */
export const MAX_LEVEL = 35
const LEVELS_PER_DOUBLING = 6
const LEVEL_OF_1 = 20

export function levelOf(weight: number): number {
  return Math.min(MAX_LEVEL, Math.max(1, Math.round(LEVEL_OF_1 + LEVELS_PER_DOUBLING * Math.log2(weight))))
}

export function weightOf(level: number): number {
  return level === 0 ? 0 : 2 ** ((level - LEVEL_OF_1) / LEVELS_PER_DOUBLING)
}
