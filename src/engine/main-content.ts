import { type Box, isHeading, type Line } from './flow.ts'
import { showsPrice, widthOf } from './items.ts'
import { layoutOf } from './scorer/layout.ts'
import { Scorer } from './scorer/scorer.ts'
import { shapeFeatures } from './scorer/shape-features.ts'
import { WEIGHTS } from './scorer/weights.ts'
import type { Survey } from './survey.ts'

/** What becomes of a line. The headline is left out of the blocks, as the title holds it. */
export const Verdict = { other: 0, main: 1, leftOut: 2 } as const

/** What deciding needs of a page, besides its lines' chances. */
export interface Structure {
  widths: number[]
  /** Ranges of lines that go to one region together: a data table, an item, a small form, a plain list. */
  wholes: Array<{ from: number; to: number }>
  /** Lines with no text, which the scorer cannot judge, and the nearest container that has some. */
  wordless: Array<{ index: number; from: number; to: number; isContent: boolean }>
  /** -1 if there is none, or if it must stay in its block. */
  headline: number
  /** The line with a product's price, or -1. */
  price: number
  /** Subheadings and code, which a reader must not find missing from between two main lines. */
  joints: number[]
}

/** Tuned by cross-validation. In theory it is a half. */
const PART_OF_EXPECTED_F1 = 0.5
const STEPS = 64
/** A price this near below a product's name is the product's own. */
const MAX_LINES_TO_PRICE = 12
const MAX_WHOLE_LIST_LINES = 40
const MAX_WHOLE_FORM_LINES = 60
const MAX_WHOLE_FORM_CHARS = 600
const MIN_CONTENT_PIXELS = 100

let scorer: Scorer | undefined

/** A verdict for each line. */
export function findMain(survey: Survey): Uint8Array {
  scorer ??= new Scorer(WEIGHTS)
  const layout = layoutOf(survey.flow)
  return decide(scorer.score(shapeFeatures(survey, layout), layout), structureOf(survey))
}

export function structureOf({ flow: { lines, boxes }, headline, meta }: Survey): Structure {
  const structure: Structure = {
    widths: lines.map(({ text }) => widthOf(text)),
    wholes: [],
    wordless: [],
    headline: -1,
    price: -1,
    joints: lines
      .filter((line) => line.tag === 'pre' || (isHeading(line) && line.linkChars === 0))
      .map(({ index }) => index),
  }
  let end = 0
  for (const box of boxes) {
    const { from, to } = box
    const isSmallForm =
      box.tag === 'form' &&
      to - from <= MAX_WHOLE_FORM_LINES &&
      lines.slice(from, to).reduce((sum, { text }) => sum + text.length, 0) <= MAX_WHOLE_FORM_CHARS
    const isPlainList =
      (box.tag === 'ul' || box.tag === 'ol') &&
      to - from <= MAX_WHOLE_LIST_LINES &&
      to - from === box.children.length
    if (from < end || !(box.item !== undefined || box.tag === 'table' || isSmallForm || isPlainList)) continue
    structure.wholes.push({ from, to })
    end = to
  }
  const textsBefore = [0]
  for (const { text, index } of lines)
    textsBefore.push((textsBefore[index] as number) + (text === '' ? 0 : 1))
  for (const line of lines) {
    if (line.text !== '') continue
    let box = line.parent
    while (box.parent !== undefined && textsBefore[box.from] === textsBefore[box.to]) box = box.parent
    structure.wordless.push({ index: line.index, from: box.from, to: box.to, isContent: showsContent(line) })
  }
  if (headline.line !== undefined && canLeaveOut(headline.line)) structure.headline = headline.line.index
  if (headline.line !== undefined && /product/i.test(`${meta.get('og:type')} ${meta.get('#types')}`)) {
    const { index } = headline.line
    structure.price =
      lines.slice(index + 1, index + MAX_LINES_TO_PRICE).find(({ text }) => showsPrice(text))?.index ?? -1
  }
  return structure
}

/** Whether a line shows a picture for its own sake: not an icon, and not the face of a link to another page. */
function showsContent({ pictures, links }: Line): boolean {
  const isPicture = ({ url, width = Infinity }: Line['pictures'][0]): boolean =>
    width >= MIN_CONTENT_PIXELS && !/logo|icon|avatar|sprite|badge|\.svg/i.test(url)
  return pictures.some(isPicture) && links.every(({ url }) => /\.(?:jpe?g|png|webp|gif)\b/i.test(url))
}

function canLeaveOut(line: Line): boolean {
  for (let box: Box | undefined = line.parent; box; box = box.parent)
    if (box.item || box.tag === 'tr') return false
  return line.pictures.length === 0
}

/** Turns chances into verdicts. Some line is always main. */
export function decide(
  chances: Float32Array,
  { widths, wholes, wordless, headline, price, joints }: Structure,
): Uint8Array {
  const count = chances.length
  for (const { from, to } of wholes) {
    let [sum, width] = [0, 0]
    for (let index = from; index < to; index++) {
      sum += (chances[index] as number) * (widths[index] as number)
      width += widths[index] as number
    }
    chances.fill(sum / (width || 1), from, to)
  }
  const minChance = thresholdOf(chances, widths, headline)
  if (minChance === 0) return new Uint8Array(count).fill(Verdict.main)
  const verdicts = new Uint8Array(count)
  for (let index = 0; index < count; index++)
    if (widths[index] && (chances[index] as number) >= minChance) verdicts[index] = Verdict.main
  if (price >= 0) verdicts[price] = Verdict.main
  if (headline >= 0) verdicts[headline] = Verdict.leftOut
  for (const index of joints)
    if (verdicts[index - 1] && verdicts[index + 1] && index !== headline) verdicts[index] = Verdict.main

  let [before, after] = [-1, 0]
  let previous = -2
  for (const { index, from, to, isContent } of wordless) {
    if (index !== previous + 1) before = index - 1
    for (after = Math.max(after, index); after < count && widths[after] === 0; ) after++
    previous = index
    const [isAfterMain, isBeforeMain] = [Boolean(verdicts[before]), Boolean(verdicts[after])]
    const isBesideMain = (isAfterMain && before >= from) || (isBeforeMain && after < to)
    if ((isAfterMain && isBeforeMain) || (isContent && isBesideMain)) verdicts[index] = Verdict.main
  }
  for (const { from, to } of wholes)
    verdicts.fill((chances[from] as number) >= minChance ? Verdict.main : Verdict.other, from, to)
  return verdicts
}

/**
 * F1 is best served by taking each line whose chance is above half of the F1 that can be expected.
 * So a page with a clear story keeps little else, and a doubtful one keeps more.
 */
function thresholdOf(chances: Float32Array, widths: number[], headline: number): number {
  const steps = Array.from({ length: STEPS + 1 }, () => ({ main: 0, width: 0 }))
  let [total, likeliest] = [0, 0]
  for (let index = 0; index < chances.length; index++) {
    const [chance, width] = [chances[index] as number, widths[index] as number]
    if (index === headline || width === 0) continue
    const step = steps[Math.round((1 - chance) * STEPS)] as (typeof steps)[number]
    step.main += chance * width
    step.width += width
    total += chance * width
    likeliest = Math.max(likeliest, chance)
  }
  let [found, taken, best] = [0, 0, 0]
  for (const { main, width } of steps) {
    found += main
    taken += width
    best = Math.max(best, (2 * found) / (taken + total || 1))
  }
  return Math.min(best * PART_OF_EXPECTED_F1, likeliest)
}
