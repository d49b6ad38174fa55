import { Sums } from '../sums.ts'
import { CONTEXT_SCOPES } from './features.ts'
import type { Layout, Leaf } from './layout.ts'
import { bestGroup, type Scope, sumByKind } from './scopes.ts'
import { share, type Table, windows } from './table.ts'

const NEIGHBOURS = 6
const FAR_LINES = 999
const STEPS = 32

/** Tells each line what the first forest made of the lines around it, of those like it, and of the page. */
export function addContextFeatures(table: Table, layout: Layout, chances: Float32Array): void {
  const { leaves, groups, widths, paths, pathCount, scopes } = layout
  const count = leaves.length
  const leafAt = (index: number): Leaf => leaves[index] as Leaf
  const chanceAt = (index: number): number => chances[index] as number
  const mainAt = (index: number): number => leafAt(index).width * chanceAt(index)
  const main = new Sums(count, mainAt)
  const chanceOf = (from: number, to: number): number => share(main.of(from, to), widths.of(from, to))
  const core = bestGroup(groups, new Sums(count, (index) => mainAt(index) - 0.4 * leafAt(index).width))
  const sure = nearest(count, (index) => chanceAt(index) > 0.6 && leafAt(index).width > 40)
  const headings = nearest(count, (index) => leafAt(index).level > 0)
  const steps = stepsOf(chances)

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
  table.set('section.chance', (index) =>
    chanceOf(
      leafAt(index).level > 0 ? index : (headings.last[index] as number),
      headings.next[index] as number,
    ),
  )
  table.set('heading.chance', (index) => (leafAt(index).heading < 0 ? -1 : chanceAt(leafAt(index).heading)))
  table.share('mainBefore', windows(count, -count, 0), main, main.total)
  table.share('mainAfter', windows(count, 1, count), main, main.total)
  table.set('linesSinceMain', (index) => Math.min(FAR_LINES, index - (sure.last[index] as number)))
  table.set('linesUntilMain', (index) => Math.min(FAR_LINES, (sure.next[index] as number) - index))
  table.set('inCore', (index) => Number(index >= core.from && index < core.to))
  table.fill('core.chance', chanceOf(core.from, core.to))
  table.fill('page.main', main.total)
  table.fill(
    'page.topChance',
    chances.reduce((a, b) => Math.max(a, b), 0),
  )
  table.fill(
    'page.sureness',
    share(new Sums(count, (index) => mainAt(index) * chanceAt(index)).total, main.total),
  )
  table.pickRatio('likelier.main', steps, likelier(steps, main), main.total)
  table.pick('likelier.width', steps, likelier(steps, widths))
  CONTEXT_SCOPES.forEach((names, place) => {
    table.ratio(names.chance, scopes[place] as Scope, main, widths)
    table.share(names.main, scopes[place] as Scope, main, main.total)
  })
}

/** For each line, the nearest other ones before and after it that pass a test. With none, one far off the page. */
function nearest(count: number, test: (line: number) => boolean): Record<'last' | 'next', Int32Array> {
  const last = new Int32Array(count)
  const next = new Int32Array(count)
  let found = -FAR_LINES
  for (let line = 0; line < count; line++) {
    last[line] = found
    if (!test(line)) continue
    for (let before = Math.max(found, 0); before < line; before++) next[before] = line
    found = line
  }
  next.fill(count + FAR_LINES, Math.max(found, 0))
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
function likelier(steps: Int32Array, amount: Sums): Float64Array {
  const sums = sumByKind(steps, STEPS, amount)
  return new Sums(STEPS, (step) => sums[step] as number).before
}
