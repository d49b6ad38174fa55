import { getDomain } from 'tldts'
import { type Structure, structureOf } from '../../src/engine/content/structure.ts'
import { surveyPage } from '../../src/engine/extract/survey.ts'
import { hashOf } from '../../src/engine/parse/characters.ts'
import { parsePage } from '../../src/engine/parse/parse.ts'
import { type Layout, layoutOf } from '../../src/engine/scorer/layout.ts'
import { shapeFeatures } from '../../src/engine/scorer/shape-features.ts'
import type { Table } from '../../src/engine/scorer/table.ts'
import type { Spellings } from '../../src/engine/scorer/words.ts'
import { readCorpus } from '../corpus.ts'
import { labelLines, tokenise } from './labels.ts'

/** A labelled page, reduced to what training needs. */
export interface Sample {
  id: string
  set: string
  type: string
  /** Pages of one site always fall in the same fold. */
  site: number
  layout: Layout
  structure: Structure
  table: Table
  texts: string[]
  labelled: string
  labels: number[]
  /** About how much each line can move its page's F1. */
  weights: number[]
}

/** The small sets would be drowned. CleanEval's labels keep much that we would not call main. */
const SET_WEIGHTS = { wcxb: 1, aeb: 3, chinese: 5, cleaneval: 0.6 }

export function readSamples(folder: string, spellings: Spellings): Sample[] {
  return Object.entries(SET_WEIGHTS).flatMap(([set, setWeight]) =>
    readCorpus(folder, set).map((page) => {
      const parsed = parsePage(page.bytes(), page)
      const survey = surveyPage(parsed)
      const layout = layoutOf(survey, spellings)
      // A copy, as slices of the page would keep all of it in memory.
      const texts = structuredClone(survey.flow.lines.map(({ text }) => text))
      const tokens = texts.map(tokenise)
      const labelled = page.text ?? ''
      const labels = labelLines(tokens, labelled)
      const found = tokens.reduce((sum, line, index) => sum + line.length * (labels[index] as number), 0)
      const wanted = tokenise(labelled).length
      // Where most of the label is not in the page at all, the page teaches nothing.
      const trust = found < wanted * 0.3 || wanted === 0 ? 0 : setWeight
      const scale = trust / (wanted + 0.2 * tokens.flat().length + 50)
      const headline = survey.headline.line?.index
      return {
        id: page.id,
        set,
        type: page.type,
        site: siteOf(
          page.url,
          parsed.elements.a.map((link) => link.attribute('href') ?? ''),
        ),
        layout,
        structure: structureOf(survey),
        table: shapeFeatures(survey, layout),
        texts,
        labelled,
        labels,
        weights: tokens.map(({ length }, index) =>
          length === 0 || index === headline ? 0 : (length + 1) * scale,
        ),
      }
    }),
  )
}

/** Where a set withholds the address, the site is the one that the page links to most. */
function siteOf(url: string, links: string[]): number {
  let site = getDomain(url)
  if (site === 'example.com') {
    const sites = links.filter((link) => /^(?:https?:)?\/\//.test(link)).map((link) => getDomain(link))
    const countOf = (name: string | null): number => sites.filter((other) => other === name).length
    site = [...new Set(sites)].sort((a, b) => countOf(b) - countOf(a))[0] ?? url
  }
  return hashOf(site ?? url)
}
