import type { Range } from '../clean/flow.ts'
import { Sums } from '../clean/sums.ts'
import type { Survey } from '../extract/survey.ts'
import { typesIn } from '../facts/metadata.ts'
import { layoutOf } from '../scorer/layout.ts'
import { Scorer } from '../scorer/scorer.ts'
import { shapeFeatures } from '../scorer/shape-features.ts'
import { WEIGHTS } from '../scorer/weights.ts'
import { linesOfBody } from './body.ts'
import { endNotesOf } from './end-notes.ts'
import { hiddenMessagesOf } from './hidden-messages.ts'
import { standfirstOf } from './opening.ts'
import { applyPriors } from './priors.ts'
import { doubtedRepliesOf } from './replies.ts'
import { secondCopiesOf } from './second-copy.ts'
import { signaturesOf } from './signatures.ts'
import { type Structure, structureOf } from './structure.ts'
import { Verdict } from './verdict.ts'

const PART_OF_EXPECTED_F1 = 0.5
/** Of the usual chance, what a paragraph in a gap needs. Scores barely move from 0.6 to 1. */
const PART_IN_GAP = 0.6
const MIN_PARAGRAPH_WIDTH = 150
const STEPS = 64
/** Each line's features take over a kilobyte. On a longer page, main is what is not a link. */
const MAX_SCORED_LINES = 50_000
/** A heading or an exhibit is within this many lines of its text. */
const REACH_LINES = 4

const MAX_LINES_TO_PRODUCT = 25

let shipped: Scorer | undefined

function shippedScorer(): Scorer {
  shipped ??= new Scorer(WEIGHTS)
  return shipped
}

/** A verdict for each line. */
export function findMain(survey: Survey, scorer = shippedScorer()): Uint8Array {
  const { lines } = survey.flow
  if (lines.length > MAX_SCORED_LINES) {
    const chances = Float32Array.from(lines, ({ linkChars, text }) =>
      linkChars * 2 > text.length ? 0.1 : 0.9,
    )
    return verdictsOf(chances, survey)
  }
  const layout = layoutOf(survey)
  return verdictsOf(scorer.score(shapeFeatures(survey, layout), layout), survey)
}

/** Turns the scorer's chances into verdicts, by the rules that keep a page readable. */
export function verdictsOf(chances: Float32Array, survey: Survey): Uint8Array {
  const structure = structureOf(survey)
  const verdicts = decide(chances, structure)
  const { flow } = survey
  if (isDiscussion(survey)) {
    for (const index of doubtedRepliesOf(flow, verdicts.map(isMainVerdict), chances))
      if (verdicts[index] === Verdict.other) verdicts[index] = Verdict.main
  } else for (const { from, to } of secondCopiesOf(flow, verdicts)) verdicts.fill(Verdict.other, from, to)
  completeText(verdicts, survey, structure)
  return verdicts
}

/** Adds what the page's structure shows to be part of its text, though the scorer doubted it. */
function completeText(
  verdicts: Uint8Array,
  survey: Survey,
  { priors, headline, repeats, copies }: Structure,
): void {
  const { flow } = survey
  const add = (index: number): void => {
    if (verdicts[index] === Verdict.other) verdicts[index] = Verdict.main
  }
  const isMain = verdicts.map(isMainVerdict)
  if (!isDiscussion(survey))
    for (const index of linesOfBody(flow, { isMain, headline, furniture: priors.frame, repeats })) add(index)
  for (const { from, to } of endNotesOf(flow, isMain)) for (let index = from; index < to; index++) add(index)
  for (const index of signaturesOf(survey, isMain)) add(index)
  const standfirst = standfirstOf(survey)
  if (standfirst !== undefined) add(standfirst.index)
  for (const { from, isTabPanel } of flow.boxes)
    if (isTabPanel && verdicts[from + 1] === Verdict.main) add(from)
  for (const { index } of hiddenMessagesOf(flow, verdicts)) verdicts[index] = Verdict.other
  if (headline < 0 || verdicts.indexOf(Verdict.main) === verdicts.lastIndexOf(Verdict.main)) return
  for (const index of copies) if (verdicts.includes(Verdict.main, index + 1)) verdicts[index] = Verdict.other
}

/** A thread's posts are no one text. `isThread` alone would also take a manual's page on threads or topics. */
const isDiscussion = ({ isThread, posts, url, meta }: Survey): boolean =>
  isThread &&
  (posts.length > 0 ||
    /forum|bbs|\/questions\/|thread-\d/.test(url) ||
    /Discussion|QAPage/.test(typesIn(meta)))

const isMainVerdict = (verdict: number): number => (verdict === Verdict.main ? 1 : 0)

/** Some line is always main. */
function decide(chances: Float32Array, structure: Structure): Uint8Array {
  const { widths, priors, wholes, headline, price } = structure
  applyPriors(chances, priors, widths)
  for (const { from, to } of wholes) {
    let sum = 0
    let width = 0
    for (let index = from; index < to; index++) {
      sum += (chances[index] as number) * ((widths[index] as number) + 1)
      width += (widths[index] as number) + 1
    }
    chances.fill(sum / (width || 1), from, to)
  }
  const minChance = thresholdOf(chances, widths, headline)
  if (minChance === 0) return new Uint8Array(chances.length).fill(Verdict.main)
  const likely = new Uint8Array(chances.length)
  for (let index = 0; index < chances.length; index++)
    if (widths[index] && (chances[index] as number) >= minChance) likely[index] = Verdict.main

  const verdicts = likely.slice()
  closeGaps(verdicts, chances, minChance, structure)
  if (price >= 0) verdicts[price] = Verdict.main
  if (headline >= 0) verdicts[headline] = Verdict.leftOut
  addCompanions(verdicts, structure)
  addFigures(verdicts, structure)
  addWordless(verdicts, structure)
  for (const { from, to } of wholes) {
    const isMain =
      (chances[from] as number) >= minChance || !verdicts.subarray(from, to).includes(Verdict.other)
    verdicts.fill(isMain ? Verdict.main : Verdict.other, from, to)
  }
  return verdicts.includes(Verdict.main) ? verdicts : likely
}

/** A paragraph that is missing from a story harms more than a stray one, so next to main text it needs less. */
function closeGaps(
  verdicts: Uint8Array,
  chances: Float32Array,
  minChance: number,
  { widths, headline }: Structure,
): void {
  const last = verdicts.lastIndexOf(Verdict.main)
  const first = verdicts.indexOf(Verdict.main)
  const start = headline >= 0 && headline < first ? headline : first
  for (let index = last - 1; index > start; index--) {
    const isParagraph = (widths[index] as number) >= MIN_PARAGRAPH_WIDTH
    if (verdicts[index] || !isParagraph || (chances[index] as number) < minChance * PART_IN_GAP) continue
    if (verdicts.subarray(index + 1, index + 1 + REACH_LINES).includes(Verdict.main))
      verdicts[index] = Verdict.main
  }
}

/** Headings, code and bylines follow the text that they belong to. */
function addCompanions(
  verdicts: Uint8Array,
  { posts, headings, exhibits, inserts, repeats, headline }: Structure,
): void {
  const hasMain = (from: number, to: number): boolean => verdicts.subarray(from, to).includes(Verdict.main)
  for (const [index, first] of repeats)
    if (verdicts[first] === Verdict.main && index !== headline) verdicts[index] = Verdict.other
  const lastMain = verdicts.lastIndexOf(Verdict.main)
  for (const { from, to } of exhibits) {
    const isPresented =
      to <= lastMain ? hasMain(Math.max(0, from - REACH_LINES), from) : verdicts[from - 1] === Verdict.main
    if (isPresented && (headline < from || headline >= to)) verdicts.fill(Verdict.main, from, to)
  }
  for (const { from, to } of inserts) {
    if (verdicts[from - 1] && verdicts[to] && (headline < from || headline >= to))
      verdicts.fill(Verdict.main, from, to)
  }
  const mainPosts = posts.filter(({ from, to }) => hasMain(from, to))
  for (const { byline } of mainPosts.length > 1 ? mainPosts : [])
    for (const index of byline) if (index !== headline) verdicts[index] = Verdict.main
  for (const index of headings) {
    if (verdicts[index + 1] === Verdict.main && index > headline) verdicts[index] = Verdict.main
    else if (!hasMain(index + 1, index + 1 + REACH_LINES)) verdicts[index] = Verdict.other
  }
}

/** A figure is main, caption and all, where the text runs on after it, or after the figures that follow it. */
function addFigures(verdicts: Uint8Array, { figures, headline }: Structure): void {
  const firstText = verdicts.indexOf(Verdict.main)
  let run: Range[] = []
  for (const figure of figures) {
    if (figure.from <= headline && headline < figure.to) continue
    run = run.at(-1)?.to === figure.from ? run : []
    run.push(figure)
    const { from } = run[0] as Range
    const isLead = from < firstText && from > headline && headline >= 0
    if (verdicts[figure.to] === Verdict.main && (isLead || verdicts[from - 1] === Verdict.main)) {
      verdicts.fill(Verdict.main, isLead ? figure.from : from, figure.to)
    } else if (verdicts.subarray(figure.from, figure.to).includes(Verdict.main))
      verdicts.fill(Verdict.main, figure.from, figure.to)
  }
}

/** A picture or a rule is main between two main lines; a picture also beside one in its own container. */
function addWordless(verdicts: Uint8Array, { wordless, widths, price }: Structure): void {
  const firstText = verdicts.indexOf(Verdict.main)
  let leadingPictures = 0
  let before = -1
  let after = 0
  let previous = -2
  for (const { index, from, to, isContent } of wordless) {
    if (index !== previous + 1) before = index - 1
    after = Math.max(after, index)
    while (widths[after] === 0) after++
    previous = index
    const isAfterMain = Boolean(verdicts[before])
    const isBeforeMain = Boolean(verdicts[after])
    const isBesideMain = (isAfterMain && before >= from) || (isBeforeMain && after < to)
    const isOfProduct =
      isContent && leadingPictures === 0 && price >= 0 && Math.abs(price - index) <= MAX_LINES_TO_PRODUCT
    if (!((isAfterMain && isBeforeMain) || (isContent && isBesideMain) || isOfProduct)) continue
    // A gallery would push the text off the first screen.
    if (index < firstText || isOfProduct ? isContent && leadingPictures++ === 0 : true)
      verdicts[index] = Verdict.main
  }
}

/**
 * F1 is best served by taking each line whose chance is above half of the F1 that can be expected.
 * So a page with a clear story keeps little else, and a doubtful one keeps more.
 */
function thresholdOf(chances: Float32Array, widths: Float64Array, headline: number): number {
  const stepMains = new Float64Array(STEPS + 1)
  const stepWidths = new Float64Array(STEPS + 1)
  let total = 0
  let likeliest = 0
  for (let index = 0; index < chances.length; index++) {
    const chance = chances[index] as number
    const width = widths[index] as number
    if (index === headline || width === 0) continue
    const step = Math.round((1 - chance) * STEPS)
    stepMains[step] = (stepMains[step] as number) + chance * width
    stepWidths[step] = (stepWidths[step] as number) + width
    total += chance * width
    likeliest = Math.max(likeliest, chance)
  }
  const found = new Sums(stepMains)
  const taken = new Sums(stepWidths)
  let best = 0
  for (let step = 1; step <= STEPS + 1; step++)
    best = Math.max(best, (2 * found.of(0, step)) / (taken.of(0, step) + total || 1))
  return Math.min(best * PART_OF_EXPECTED_F1, likeliest)
}
