/**
 * Trains the scorer that picks main content.
 *
 *   npx tsx bench/training/train.ts CORPUS           writes src/engine/scorer/weights.ts
 *   npx tsx bench/training/train.ts CORPUS --check   prints F1, cross-validated by site
 */
import { writeFileSync } from 'node:fs'
import { parseArgs } from 'node:util'
import { decide } from '../../src/engine/content/main-content.ts'
import { Verdict } from '../../src/engine/content/verdict.ts'
import { Scorer } from '../../src/engine/scorer/scorer.ts'
import { scorePage, summarise } from '../engine-scores.ts'
import { learnWeights } from './learn.ts'
import { readSamples } from './samples.ts'

const FOLDS = 5

const CREDIT = `/**
 * Written by bench/training/train.ts. Learned from the labels of:
 * - web-content-extraction-benchmark (dev split), Murrough Foley, CC BY 4.0
 * - article-extraction-benchmark, Scrapinghub, MIT
 * - Chinese-Web-Content-Extraction-Dataset, Elwin, MIT
 * - the CleanEval 2007 final set
 */`

const { values, positionals } = parseArgs({ options: { check: { type: 'boolean' } }, allowPositionals: true })
const [folder] = positionals
if (folder === undefined) {
  console.error('usage: train.ts CORPUS [--check]')
  process.exit(2)
}
const spellings = new Map<number, string>()
const samples = readSamples(folder, spellings)

if (values.check) {
  const results = Array.from({ length: FOLDS }, (_, fold) => {
    console.error(`fold ${fold + 1} of ${FOLDS}`)
    const scorer = new Scorer(
      learnWeights(
        samples.filter(({ site }) => site % FOLDS !== fold),
        spellings,
      ),
    )
    return samples
      .filter(({ site }) => site % FOLDS === fold)
      .map(({ set, type, table, layout, structure, texts, labelled }) => {
        const verdicts = decide(scorer.score(table, layout), structure)
        return {
          set,
          type,
          score: scorePage(
            set,
            texts.filter((_, line) => verdicts[line] === Verdict.main).join('\n'),
            labelled,
          ),
        }
      })
  })
  for (const [name, f1] of summarise(results.flat())) console.log(`${name.padEnd(20)} ${f1.toFixed(3)}`)
} else {
  const { names, text, first, second } = learnWeights(samples, spellings)
  const wrap = (list: string): string => list.replace(/(.{1,108})(?: |$)/g, '$1\n').trim()
  const fields = Object.entries({ names: wrap(names), text: wrap(text), first, second }).map(
    ([name, value]) => `  ${name}: \`\n${value}\`,\n`,
  )
  const source = `import type { Weights } from './scorer.ts'\n\n${CREDIT}\nexport const WEIGHTS: Weights = {\n${fields.join('')}}\n`
  writeFileSync(new URL('../../src/engine/scorer/weights.ts', import.meta.url), source)
}
