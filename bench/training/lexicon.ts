import { isWholePage, scaleOf } from '../../src/engine/scorer/word-features.ts'
import type { Spellings } from '../../src/engine/scorer/words.ts'
import type { Sample } from './samples.ts'

/** A word must be used by this many sites, so that none stands for one site. */
const MIN_SITES = { names: 12, text: 40 }
const MIN_WEIGHT = { names: 0.15, text: 0.25 }
/** Lines differ more than their containers do, so their words learn faster. */
const ERROR_SCALE = { names: 1, text: 3 }
const PASSES = 5
const RATE = 0.25
const DECAY = 0.1

/** A page as a tree of terms: its groups, then its lines. The words of term `t` are from `starts[t]` to `starts[t + 1]`. */
interface Page {
  sample: Sample
  parents: Int32Array
  scales: Float32Array
  starts: Int32Array
  words: Int32Array
  distinct: Int32Array
}

/** Logistic regression from words to main content, by AdaGrad with a page a step. */
export class LexiconLearner {
  private readonly kind: 'names' | 'text'
  private readonly vocabulary: string[] = []
  private readonly pages: Page[]

  constructor(samples: Sample[], kind: 'names' | 'text', spellings: Spellings) {
    const slots = new Map<number, number>()
    const slotOf = (hash: number): number => {
      if (!slots.has(hash)) slots.set(hash, this.vocabulary.push(spellings.get(hash) as string) - 1)
      return slots.get(hash) as number
    }
    this.kind = kind
    // This order is as good as random, and keeps a site's pages together.
    this.pages = samples
      .toSorted((a, b) => (a.site % 1009) - (b.site % 1009) || a.site - b.site)
      .map((sample) => {
        const { groups, leaves } = sample.layout
        const terms = [
          ...groups.map((group) => (kind === 'text' || isWholePage(group, sample.layout) ? [] : group.names)),
          ...leaves.map((leaf) => (kind === 'text' ? leaf.words : leaf.names)),
        ]
        const starts = new Int32Array(terms.length + 1)
        const words: number[] = []
        for (const [index, term] of terms.entries()) {
          for (const hash of term) words.push(slotOf(hash))
          starts[index + 1] = words.length
        }
        const parents = Int32Array.from([...groups, ...leaves], ({ parent }) => parent?.index ?? 0)
        return {
          sample,
          parents,
          scales: Float32Array.from(terms, scaleOf),
          starts,
          words: Int32Array.from(words),
          distinct: Int32Array.from(new Set(words)),
        }
      })
  }

  /** Learns from some of the pages. Gives a list of `word:weight`. */
  learn(used: Set<Sample>): string {
    const { kind, vocabulary } = this
    const pages = this.pages.filter(({ sample }) => used.has(sample))
    const sites = new Int32Array(vocabulary.length)
    const lastSite = new Int32Array(vocabulary.length).fill(-1)
    for (const { distinct, sample } of pages) {
      for (const word of distinct) {
        if (lastSite[word] !== sample.site) sites[word] = (sites[word] as number) + 1
        lastSite[word] = sample.site
      }
    }
    const weights = new Float64Array(vocabulary.length)
    const gradients = new Float64Array(vocabulary.length)
    const squares = new Float64Array(vocabulary.length).fill(0.02)
    for (let pass = 0; pass < PASSES; pass++) {
      for (const page of pages) {
        addGradients(page, weights, gradients)
        for (const word of page.distinct) {
          const weight = weights[word] as number
          const gradient =
            ERROR_SCALE[kind] * (gradients[word] as number) - (DECAY * weight) / (sites[word] as number)
          gradients[word] = 0
          if ((sites[word] as number) < MIN_SITES[kind]) continue
          squares[word] = (squares[word] as number) + gradient * gradient
          weights[word] = weight + (RATE * gradient) / Math.sqrt(squares[word] as number)
        }
      }
    }
    return vocabulary
      .map((word, slot) => ({ word, weight: weights[slot] as number }))
      .filter(({ weight }) => Math.abs(weight) >= MIN_WEIGHT[kind])
      .sort((a, b) => a.weight - b.weight)
      .map(({ word, weight }) => `${word}:${Number(weight.toFixed(1))}`)
      .join(' ')
  }
}

function addGradients(
  { sample, parents, scales, starts, words }: Page,
  weights: Float64Array,
  gradients: Float64Array,
): void {
  const sums = new Float64Array(parents.length)
  for (let term = 1; term < parents.length; term++) {
    let sum = 0
    for (let at = starts[term] as number; at < (starts[term + 1] as number); at++)
      sum += weights[words[at] as number] as number
    sums[term] = (sums[parents[term] as number] as number) + sum * (scales[term] as number)
  }
  const errors = new Float64Array(parents.length)
  for (const { index, width } of sample.layout.leaves) {
    if (sample.weights[index] === 0) continue
    const term = sample.layout.groups.length + index
    // Long lines are mostly main whatever their words, and the words should not get the credit.
    const odds = 0.9 * Math.log((width + 5) / 70) + (sums[term] as number)
    errors[term] =
      ((sample.labels[index] as number) - 1 / (1 + Math.exp(-odds))) * (sample.weights[index] as number)
  }
  for (let term = parents.length - 1; term > 0; term--) {
    const [error, parent] = [errors[term] as number, parents[term] as number]
    errors[parent] = (errors[parent] as number) + error
    for (let at = starts[term] as number; at < (starts[term + 1] as number); at++) {
      gradients[words[at] as number] =
        (gradients[words[at] as number] as number) + error * (scales[term] as number)
    }
  }
}
