import { addContextFeatures } from '../../src/engine/scorer/context-features.ts'
import { CONTEXT_FEATURES, FEATURES } from '../../src/engine/scorer/features.ts'
import { Forest } from '../../src/engine/scorer/forest.ts'
import { readLexicon, type Weights } from '../../src/engine/scorer/scorer.ts'
import { addWordFeatures } from '../../src/engine/scorer/word-features.ts'
import { type Spellings, WordWeights } from '../../src/engine/scorer/words.ts'
import { boost, type Example } from './boosting.ts'
import { LexiconLearner } from './lexicon.ts'
import type { Sample } from './samples.ts'

const FIRST = { columns: FEATURES.length - CONTEXT_FEATURES.length, trees: 50, leaves: 24, rate: 0.22 }
const SECOND = { columns: FEATURES.length, trees: 80, leaves: 24, rate: 0.12 }
const FOLDS = 3
const WORDLESS_SHARE = 0.1
/** Lighter lines are sampled, and count for this much when taken. */
const MIN_LINE_WEIGHT = 0.008

const foldOf = ({ site }: Sample): number => (site >> 8) % FOLDS

/** Learns all the weights from these pages alone. The same pages give the same weights. */
export function learnWeights(samples: Sample[], spellings: Spellings): Weights {
  let seed = 1
  const random = (): number => {
    seed = (seed * 48271) % 0x7fffffff
    return seed / 0x7fffffff
  }
  const learners = {
    names: new LexiconLearner(samples, 'names', spellings),
    text: new LexiconLearner(samples, 'text', spellings),
  }
  const lexiconsOf = (isUsed: (sample: Sample) => boolean) => ({
    names: learners.names.learn(isUsed),
    text: learners.text.learn(isUsed),
  })

  // The trees must see the lexicon as it does on sites that it has not met, or they would trust it too much.
  for (let fold = 0; fold < FOLDS; fold++) {
    const isHeld = (sample: Sample): boolean => foldOf(sample) === fold
    const { names, text } = readLexicon(lexiconsOf((sample) => !isHeld(sample)))
    // Some pages are seen without their words, as a page in another language or with made-up class names is.
    const sometimes = (weights: WordWeights): WordWeights =>
      random() < WORDLESS_SHARE ? new WordWeights(new Map()) : weights
    for (const { table, layout } of samples.filter(isHeld))
      addWordFeatures(table, layout, { names: sometimes(names), text: sometimes(text) })
  }
  const draw = (pages: Sample[]): Example[] =>
    pages.flatMap(({ table, labels, weights }) =>
      weights.flatMap((weight, line) => {
        if (random() * MIN_LINE_WEIGHT >= weight) return []
        const row = new Float32Array(FEATURES.length).map(
          (_, column) => table.cells[column * weights.length + line] as number,
        )
        return [{ row, label: labels[line] as number, weight: Math.max(weight, MIN_LINE_WEIGHT) }]
      }),
    )
  // So must the second forest see the first.
  for (let fold = 0; fold < FOLDS; fold++) {
    const forest = new Forest(boost(draw(samples.filter((sample) => foldOf(sample) !== fold)), FIRST, random))
    for (const { table, layout } of samples.filter((sample) => foldOf(sample) === fold))
      addContextFeatures(table, layout, forest.predict(table))
  }
  const first = boost(draw(samples), FIRST, random)
  return { ...lexiconsOf(() => true), first, second: boost(draw(samples), SECOND, random) }
}
