import { hashOf } from '../parse/characters.ts'
import { addContextFeatures } from './context-features.ts'
import { Forest } from './forest.ts'
import type { Layout } from './layout.ts'
import type { Table } from './table.ts'
import { TRANSLATIONS } from './translations.ts'
import { addWordFeatures, type Lexicon } from './word-features.ts'
import { WordWeights } from './words.ts'

/** What training writes. The lexicons are lists of `word:weight`; for the forests see `Forest`. */
export interface Weights {
  names: string
  text: string
  first: string
  second: string
}

function readWeights(list: string): Map<number, number> {
  const entries = list
    .split(/\s+/)
    .filter(Boolean)
    .map((entry) => entry.split(':'))
  return new Map(entries.map(([word = '', weight]) => [hashOf(word), Number(weight)]))
}

export function readLexicon({ names, text }: Pick<Weights, 'names' | 'text'>): Lexicon {
  const words = readWeights(text)
  for (const [english, others] of Object.entries(TRANSLATIONS)) {
    const weight = words.get(hashOf(english))
    if (weight !== undefined) for (const word of others.split(' ')) words.set(hashOf(word), weight)
  }
  return { names: new WordWeights(readWeights(names)), text: new WordWeights(words) }
}

/** Judges each line alone, then again knowing how its neighbours were judged. */
export class Scorer {
  private readonly lexicon: Lexicon
  private readonly first: Forest
  private readonly second: Forest

  constructor({ names, text, first, second }: Weights) {
    this.lexicon = readLexicon({ names, text })
    this.first = new Forest(first)
    this.second = new Forest(second)
  }

  /** The chance that each line is main content. `table` comes from `shapeFeatures`. */
  score(table: Table, layout: Layout): Float32Array {
    addWordFeatures(table, layout, this.lexicon)
    addContextFeatures(table, layout, this.first.predict(table))
    return this.second.predict(table, hopelessLines(table))
  }
}

const HOPELESS_CHANCE = 0.015
const HOPELESS_COMPANY = 0.04

/** Lines such as a menu's, which have no chance and neither likely kin nor likely neighbours. A second look would change nothing. */
function hopelessLines(table: Table): Uint8Array {
  const [own, kin, near] = [table.column('chance'), table.column('kin.chance'), table.column('outer.chance')]
  const isHopeless = new Uint8Array(table.count)
  for (let line = 0; line < isHopeless.length; line++) {
    const company = Math.max(kin[line] as number, near[line] as number)
    if ((own[line] as number) < HOPELESS_CHANCE && company < HOPELESS_COMPANY) isHopeless[line] = 1
  }
  return isHopeless
}
