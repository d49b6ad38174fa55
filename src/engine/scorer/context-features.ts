import type { Range } from '../clean/flow.ts'
import { Sums } from '../clean/sums.ts'
import { CONTEXT_SCOPES } from './features.ts'
import type { Leaf } from './groups.ts'
import type { Layout } from './layout.ts'
import { bestGroup, type Scope, sumByKind } from './scopes.ts'
import { type Features, largestOf, share, type Table, windows } from './table.ts'

const NEIGHBOURS = 6
const FAR_LINES = 999
const STEPS = 32
/** A story's paragraphs mostly get this chance, and a listing's entries seldom do. */
const STORY_CHANCE = 0.85
/** A line that is not main interrupts by its width and this much more. */
const LINE_COST = 20

/** For each line, the nearest other ones of some kind before and after it. With none, one far off the page. */
type Nearest = Record<'last' | 'next', Int32Array>

interface Page {
  leaves: Leaf[]
  headline: number
  chances: Float32Array
  widths: Sums
  /** The width that is expected to be main, and what is expected to interrupt it. */
  main: Sums
  other: Sums
  sure: Nearest
  headings: Nearest
  /** A story runs on without long gaps, whatever containers it is in. */
  stretch: Range
}

const chanceOf = (from: number, to: number, { main, widths }: Page): number =>
  share(main.of(from, to), widths.of(from, to))

const CONTEXT_FEATURES: Features<Page> = {
  'section.chance': (index, page) => {
    const { leaves, headings } = page
    const from = (leaves[index] as Leaf).level > 0 ? index : (headings.last[index] as number)
    return chanceOf(from, headings.next[index] as number, page)
  },
  'heading.chance': (index, { leaves, chances }) => {
    const { heading } = leaves[index] as Leaf
    return heading < 0 ? -1 : (chances[heading] as number)
  },
  linesSinceMain: (index, { sure }) => Math.min(FAR_LINES, index - (sure.last[index] as number)),
  linesUntilMain: (index, { sure }) => Math.min(FAR_LINES, (sure.next[index] as number) - index),
  'stretch.place': (index, { stretch: { from, to } }) =>
    index < from ? index - from : Math.max(0, index + 1 - to),
  'stretch.gap': (index, { stretch: { from, to }, other }) =>
    index < from ? other.of(index + 1, from) : index < to ? 0 : other.of(to, index),
  mainFromHeadline: (index, { main, headline }) => main.of(headline, index),
  otherFromHeadline: (index, { other, headline }) => other.of(headline, index),
}

/** Amounts of a line, by its chance. */
type Amount = (leaf: Leaf, chance: number) => number
const mainOf: Amount = ({ width }, chance) => width * chance
const surenessOf: Amount = ({ width }, chance) => width * chance * chance
const otherOf: Amount = ({ width }, chance) => (width === 0 ? 0 : (1 - chance) * (width + LINE_COST))
const worthInCore: Amount = ({ width }, chance) => width * (chance - 0.4)
const worthInStretch: Amount = (leaf, chance) => mainOf(leaf, chance) - otherOf(leaf, chance)
const countSure: Amount = ({ width }, chance) => Number(chance > 0.6 && width > 40)
const countHeading: Amount = ({ level }) => Number(level > 0)

function amountsBy(amount: Amount, leaves: Leaf[], chances: Float32Array): Float64Array {
  const amounts = new Float64Array(leaves.length)
  for (let line = 0; line < leaves.length; line++)
    amounts[line] = amount(leaves[line] as Leaf, chances[line] as number)
  return amounts
}

/** Tells each line what the first forest made of the lines around it, of those like it, and of the page. */
export function addContextFeatures(table: Table, layout: Layout, chances: Float32Array): void {
  const { leaves, groups, widths, paths, pathCount, scopes, headline } = layout
  const count = leaves.length
  const byLine = (amount: Amount): Float64Array => amountsBy(amount, leaves, chances)
  const main = new Sums(byLine(mainOf))
  const other = new Sums(byLine(otherOf))
  const sure = nearest(byLine(countSure))
  const headings = nearest(byLine(countHeading))
  const stretch = bestStretch(byLine(worthInStretch))
  const page = { leaves, headline, chances, widths, main, other, sure, headings, stretch }
  const core = bestGroup(groups, new Sums(byLine(worthInCore)))
  const steps = stepsOf(chances)

  table.set(CONTEXT_FEATURES, page)
  table.copy('chance', chances)
  table.ratio('before.chance', windows(count, -1, 0), main, widths)
  table.ratio('after.chance', windows(count, 1, 2), main, widths)
  table.ratio('behind.chance', windows(count, -NEIGHBOURS, 0), main, widths)
  table.ratio('ahead.chance', windows(count, 1, 1 + NEIGHBOURS), main, widths)
  table.pickRatio(
    'path.chance',
    paths,
    sumByKind(paths, pathCount, main),
    sumByKind(paths, pathCount, widths),
  )
  table.share('mainBefore', windows(count, -count, 0), main, main.total)
  table.step('inCore', core, 0, 1, 0)
  table.fill('core.chance', chanceOf(core.from, core.to, page))
  table.fill('stretch.main', main.shareOf(stretch.from, stretch.to))
  table.fill('page.main', main.total)
  table.fill('page.topChance', largestOf(chances))
  table.fill('page.sureness', share(new Sums(byLine(surenessOf)).total, main.total))
  table.pickRatio('likelier.main', steps, likelier(steps, main), main.total)
  table.pick('likelier.width', steps, likelier(steps, widths))
  addKinChances(table, layout, chances, main)
  table.step('core.place', core, -1, 0, 1)
  const inItems = table.shareWhere('item.role', 1, main)
  table.fill('page.mainInItems', inItems)
  table.fill('page.story', main.total * table.shareWhere('chance', STORY_CHANCE, main) * (1 - inItems))
  CONTEXT_SCOPES.forEach((names, place) => {
    table.ratio(names.chance, scopes[place] as Scope, main, widths)
    table.share(names.main, scopes[place] as Scope, main, main.total)
  })
}

function addKinChances(table: Table, { kin, widths }: Layout, chances: Float32Array, main: Sums): void {
  const { ids, count, holders } = kin
  const mains = sumByKind(ids, count, main)
  const tops = new Float64Array(count)
  let boxes = 0
  for (let line = 0; line < ids.length; line++) {
    const id = ids[line] as number
    tops[id] = Math.max(tops[id] as number, chances[line] as number)
    boxes = Math.max(boxes, (holders[line] as number) + 1)
  }
  table.pickRatio('kin.chance', ids, mains, sumByKind(ids, count, widths))
  table.pickRatio('kin.main', ids, mains, main.total)
  table.pick('kin.topChance', ids, tops)
  table.pickRatio(
    'holder.chance',
    holders,
    sumByKind(holders, boxes, main),
    sumByKind(holders, boxes, widths),
  )
}

/** The run of lines whose worths add up to the most. */
function bestStretch(worths: Float64Array): Range {
  const best = { from: 0, to: 0 }
  let bestSum = 0
  for (let line = 0, from = 0, sum = 0; line < worths.length; line++) {
    sum += worths[line] as number
    if (sum <= 0) {
      from = line + 1
      sum = 0
    } else if (sum > bestSum) {
      bestSum = sum
      best.from = from
      best.to = line + 1
    }
  }
  return best
}

function nearest(isOfKind: Float64Array): Nearest {
  const count = isOfKind.length
  const last = new Int32Array(count)
  const next = new Int32Array(count)
  for (let line = 0, found = -FAR_LINES; line < count; line++) {
    last[line] = found
    if (isOfKind[line] === 1) found = line
  }
  for (let line = count - 1, found = count + FAR_LINES; line >= 0; line--) {
    next[line] = found
    if (isOfKind[line] === 1) found = line
  }
  return { last, next }
}

/** Sorts the lines into steps, the likeliest first. */
function stepsOf(chances: Float32Array): Int32Array {
  const steps = new Int32Array(chances.length)
  for (let line = 0; line < chances.length; line++)
    steps[line] = Math.min(STEPS - 1, Math.floor((1 - Math.sqrt(chances[line] as number)) * STEPS))
  return steps
}

/** For each step, the total of the lines in the steps before it. */
const likelier = (steps: Int32Array, amount: Sums): Float64Array =>
  new Sums(sumByKind(steps, STEPS, amount)).before
