import { getDomain } from 'tldts'
import { type Survey, surveyPage } from '../../src/engine/extract/survey.ts'
import { hashOf } from '../../src/engine/parse/characters.ts'
import { type ParsedPage, parsePage } from '../../src/engine/parse/parse.ts'
import { type Layout, layoutOf } from '../../src/engine/scorer/layout.ts'
import { shapeFeatures } from '../../src/engine/scorer/shape-features.ts'
import type { Table } from '../../src/engine/scorer/table.ts'
import type { Spellings } from '../../src/engine/scorer/words.ts'
import { type CorpusPage, readCorpus } from '../corpus.ts'
import { collapse, countsOf } from '../engine-scores.ts'
import { labelLines, tokenise } from './labels.ts'

interface Labels {
  /** By line, the share of it that is main. */
  labels: number[]
  /** About how much each line can move its page's F1. */
  weights: number[]
}

/** A labelled page, reduced to what training needs. */
export interface Sample extends Labels {
  page: CorpusPage
  set: string
  /** Pages of one site always fall in the same fold. */
  site: number
  layout: Layout
  table: Table
}

/** The small sets would be drowned. CleanEval's labels keep much that we would not call main. */
export const SET_WEIGHTS = {
  wcxb: 1,
  aeb: 3,
  chinese: 4,
  cleaneval: 0.6,
  magic: 2,
  fundus: 3,
  trafilatura: 1,
}
/** Of a line that holds one of the few passages that a page is labelled with. */
const PASSAGE_WEIGHT = 0.04

export function readSamples(folder: string, spellings: Spellings): Sample[] {
  return Object.entries(SET_WEIGHTS).flatMap(([set, setWeight]) =>
    readCorpus(folder, set).map((page) => {
      const parsed = parsePage(page.bytes(), page)
      const survey = surveyPage(parsed)
      const layout = layoutOf(survey, spellings)
      const table = shapeFeatures(survey, layout)
      return { page, set, site: siteOf(parsed), layout, table, ...labelsOf(page, survey, setWeight) }
    }),
  )
}

export function labelsOf(page: CorpusPage, { flow, headline }: Survey, setWeight: number): Labels {
  const texts = flow.lines.map(({ text }) => text)
  const { labels, weights } = page.with ? labelByPassages(texts, page) : labelByText(texts, page.text ?? '')
  return {
    labels,
    weights: weights.map((weight, line) => (line === headline.line?.index ? 0 : weight * setWeight)),
  }
}

function labelByText(texts: string[], labelled: string): Labels {
  const tokens = texts.map(tokenise)
  const labels = labelLines(tokens, labelled)
  const found = tokens.reduce((sum, line, index) => sum + line.length * (labels[index] as number), 0)
  const wanted = tokenise(labelled).length
  const all = tokens.reduce((sum, line) => sum + line.length, 0)
  // Where most of the label is not in the page at all, the page teaches nothing.
  const scale = found < wanted * 0.3 || wanted === 0 ? 0 : 1 / (wanted + 0.2 * all + 50)
  return { labels, weights: tokens.map(({ length }) => (length === 0 ? 0 : (length + 1) * scale)) }
}

/** Only the lines that hold a passage are known. Of a wanted passage that the page repeats, no copy is. */
function labelByPassages(texts: string[], page: CorpusPage): Labels {
  const lines = texts.map(collapse)
  const labels = lines.map(() => 0)
  const weights = lines.map(() => 0)
  const holders = (passage: string): number[] =>
    lines.flatMap((line, index) => (line.includes(passage) ? [index] : []))
  for (const found of (page.without ?? []).map(collapse).map(holders))
    for (const line of found) weights[line] = PASSAGE_WEIGHT / found.length
  for (const [line, other] of (page.with ?? []).map(collapse).map(holders)) {
    if (line === undefined || other !== undefined) continue
    labels[line] = 1
    weights[line] = PASSAGE_WEIGHT
  }
  return { labels, weights }
}

/** Where a set withholds the address, the site is the one that the page links to most. */
export function siteOf({ url, elements }: ParsedPage): number {
  const site = getDomain(url)
  if (site !== 'example.com') return hashOf(site ?? url)
  const links = elements.a.map((link) => link.attribute('href') ?? '')
  const counts = countsOf(
    links.filter((link) => /^(?:https?:)?\/\//.test(link)).map((link) => getDomain(link)),
  )
  return hashOf([...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? url)
}
