/**
 * Trains the scorer that picks main content.
 *
 *   npx tsx bench/training/train.ts CORPUS           writes src/engine/scorer/weights.ts
 *   npx tsx bench/training/train.ts CORPUS --check   prints F1, cross-validated by site
 */
import { writeFileSync } from 'node:fs'
import { parseArgs } from 'node:util'
import { segmentPage } from '../../src/engine/adapt.ts'
import { Scorer } from '../../src/engine/scorer/scorer.ts'
import { scorePage, summarise } from '../engine-scores.ts'
import { blockText } from '../engine-visible.ts'
import { learnWeights } from './learn.ts'
import { LexiconLearner } from './lexicon.ts'
import { readSamples, type Sample } from './samples.ts'

const FOLDS = 5

const CREDIT = `/**
 * Written by bench/training/train.ts. Learned from the labels of:
 * - web-content-extraction-benchmark (dev split), Murrough Foley, CC BY 4.0
 * - article-extraction-benchmark, Scrapinghub, MIT
 * - Chinese-Web-Content-Extraction-Dataset, Elwin, MIT
 * - the CleanEval 2007 final set
 * - the magic-html benchmark, OpenDataLab, Apache-2.0
 * - the test pages of Fundus, flairNLP, MIT
 * - the evaluation set of Trafilatura, Adrien Barbaresi, Apache-2.0
 */`

const { values, positionals } = parseArgs({ options: { check: { type: 'boolean' } }, allowPositionals: true })
const [folder] = positionals
if (folder === undefined) {
  console.error('usage: train.ts CORPUS [--check]')
  process.exit(2)
}
const spellings = new Map<number, string>()
const samples = readSamples(folder, spellings)
const learners = {
  names: new LexiconLearner(samples, 'names', spellings),
  text: new LexiconLearner(samples, 'text', spellings),
}

/** The page goes through the whole engine, so every rule counts. */
function judge({ page, set }: Sample, scorer: Scorer) {
  const { regions } = segmentPage(page.bytes(), { ...page, scorer })
  const main = regions.filter(({ role }) => role === 'main').map(({ html }) => blockText(html))
  return { set, type: page.type, score: scorePage(set, main.join('\n'), page) }
}

if (values.check) {
  const results = Array.from({ length: FOLDS }, (_, fold) => {
    console.error(`fold ${fold + 1} of ${FOLDS}`)
    const others = samples.filter(({ site }) => site % FOLDS !== fold)
    const scorer = new Scorer(learnWeights(others, learners))
    return samples.filter(({ site }) => site % FOLDS === fold).map((sample) => judge(sample, scorer))
  })
  for (const [name, f1] of summarise(results.flat())) console.log(`${name.padEnd(20)} ${f1.toFixed(3)}`)
} else {
  const { names, text, first, second } = learnWeights(samples, learners)
  const wrap = (list: string): string => list.replace(/(.{1,108})(?: |$)/g, '$1\n').trim()
  const fields = Object.entries({ names: wrap(names), text: wrap(text), first, second }).map(
    ([name, value]) => `  ${name}: \`\n${value}\`,\n`,
  )
  const source = `import type { Weights } from './scorer.ts'\n\n${CREDIT}\nexport const WEIGHTS: Weights = {\n${fields.join('')}}\n`
  writeFileSync(new URL('../../src/engine/scorer/weights.ts', import.meta.url), source)
}
