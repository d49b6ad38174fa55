import { addContextFeatures } from '../../src/engine/scorer/context-features.ts'
import { CONTEXT_FEATURES, FEATURES } from '../../src/engine/scorer/features.ts'
import { Forest } from '../../src/engine/scorer/forest.ts'
import { readLexicon, type Weights } from '../../src/engine/scorer/scorer.ts'
import { addWordFeatures } from '../../src/engine/scorer/word-features.ts'
import { WordWeights } from '../../src/engine/scorer/words.ts'
import { boost } from './boosting.ts'
import { Examples } from './examples.ts'
import type { LexiconLearner } from './lexicon.ts'
import type { Sample } from './samples.ts'

const FIRST = { columns: FEATURES.length - CONTEXT_FEATURES.length, trees: 60, leaves: 24, rate: 0.15 }
const SECOND = { columns: FEATURES.length, trees: 110, leaves: 24, rate: 0.08 }
const FOLDS = 3
const WORDLESS_SHARE = 0.1

const foldOf = ({ site }: Sample): number => (site >> 8) % FOLDS

/** Learns all the weights from these pages alone. The same pages give the same weights. */
export function learnWeights(samples: Sample[], learners: Record<'names' | 'text', LexiconLearner>): Weights {
  let seed = 1
  const random = (): number => {
    seed = (Math.imul(seed, 1_664_525) + 1_013_904_223) | 0
    return (seed >>> 0) / 2 ** 32
  }
  const lexiconsOf = (pages: Sample[]) => ({
    names: learners.names.learn(new Set(pages)),
    text: learners.text.learn(new Set(pages)),
  })

  // The trees must see the lexicon as it does on sites that it has not met, or they would trust it too much.
  for (let fold = 0; fold < FOLDS; fold++) {
    const { names, text } = readLexicon(lexiconsOf(samples.filter((sample) => foldOf(sample) !== fold)))
    // Some pages are seen without their words, as a page in another language or with made-up class names is.
    const sometimes = (weights: WordWeights): WordWeights =>
      random() < WORDLESS_SHARE ? new WordWeights(new Map()) : weights
    for (const { table, layout } of samples.filter((sample) => foldOf(sample) === fold))
      addWordFeatures(table, layout, { names: sometimes(names), text: sometimes(text) })
  }
  const examples = new Examples(samples, random)
  examples.read(0, FIRST.columns)
  // So must the second forest see the first.
  for (let fold = 0; fold < FOLDS; fold++) {
    const others = examples.rowsOf((sample) => foldOf(sample) !== fold)
    const forest = new Forest(boost(examples, others, FIRST, random))
    for (const { table, layout } of samples.filter((sample) => foldOf(sample) === fold))
      addContextFeatures(table, layout, forest.predict(table))
  }
  examples.read(FIRST.columns, SECOND.columns)
  const all = examples.rowsOf(() => true)
  return {
    ...lexiconsOf(samples),
    first: boost(examples, all, FIRST, random),
    second: boost(examples, all, SECOND, random),
  }
}
