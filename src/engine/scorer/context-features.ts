import { Sums } from '../sums.ts'
import { byLine, SCOPES, setColumns, share, valuesOf } from './features.ts'
import type { Layout, Leaf } from './layout.ts'
import { bestGroup, scopesOf, sumByPath } from './scopes.ts'

const NEIGHBOURS = 6
const FAR_LINES = 999
const STEPS = 32

/** Tells each line what the first forest made of the lines around it, of those like it, and of the page. */
export function addContextFeatures(table: Float32Array, layout: Layout, chances: Float32Array): void {
  const count = layout.leaves.length
  const leafAt = (index: number): Leaf => layout.leaves[index] as Leaf
  const chanceAt = (index: number): number => chances[index] as number
  const widthAt = valuesOf(byLine(count, (index) => leafAt(index).width))
  const mainAt = valuesOf(byLine(count, (index) => widthAt(index) * chanceAt(index)))
  const widths = new Sums(count, widthAt)
  const main = new Sums(count, mainAt)
  const chanceOf = (from: number, to: number): number => share(main.of(from, to), widths.of(from, to))
  const chanceNear = (from: number, to: number) => (index: number) => chanceOf(index + from, index + to)
  const core = bestGroup(layout, new Sums(count, (index) => mainAt(index) - 0.4 * widthAt(index)))
  const pathMain = valuesOf(sumByPath(layout, mainAt))
  const pathWidth = valuesOf(sumByPath(layout, widthAt))
  const isSure = (index: number): boolean => chanceAt(index) > 0.6 && widthAt(index) > 40
  const isHeading = (index: number): boolean => leafAt(index).level > 0
  const [lastSure, nextSure] = [nearest(count, isSure, -1), nearest(count, isSure, 1)]
  const [lastHeading, nextHeading] = [nearest(count, isHeading, -1), nearest(count, isHeading, 1)]
  const likelierMain = likelier(chances, mainAt)

  setColumns(table, {
    chance: chanceAt,
    'before.chance': chanceNear(-1, 0),
    'after.chance': chanceNear(1, 2),
    'behind.chance': chanceNear(-NEIGHBOURS, 0),
    'ahead.chance': chanceNear(1, 1 + NEIGHBOURS),
    'path.chance': (index) => share(pathMain(index), pathWidth(index)),
    'section.chance': (index) => chanceOf(isHeading(index) ? index : lastHeading(index), nextHeading(index)),
    'heading.chance': (index) => (leafAt(index).heading < 0 ? -1 : chanceAt(leafAt(index).heading)),
    mainBefore: (index) => main.shareOf(0, index),
    mainAfter: (index) => main.shareOf(index + 1, count),
    linesSinceMain: (index) => Math.min(FAR_LINES, index - lastSure(index)),
    linesUntilMain: (index) => Math.min(FAR_LINES, nextSure(index) - index),
    inCore: (index) => Number(index >= core.from && index < core.to),
    'core.chance': chanceOf(core.from, core.to),
    'page.main': main.total,
    'page.topChance': chances.reduce((a, b) => Math.max(a, b), 0),
    'page.sureness': share(new Sums(count, (index) => mainAt(index) * chanceAt(index)).total, main.total),
    'likelier.main': (index) => share(likelierMain(index), main.total),
    'likelier.width': likelier(chances, widthAt),
  })
  for (const [place, scope] of scopesOf(layout).entries()) {
    setColumns(
      table,
      { chance: scope.ratio(main, widths), main: scope.ratio(main, main.total) },
      `${SCOPES[place]}.`,
    )
  }
}

/** For each line, the nearest other one that passes a test, looking back (-1) or ahead (1). With none, one far off the page. */
function nearest(
  count: number,
  test: (line: number) => boolean,
  direction: 1 | -1,
): (line: number) => number {
  const found = new Float64Array(count)
  let last = direction < 0 ? -FAR_LINES : count + FAR_LINES
  for (let step = 0; step < count; step++) {
    const line = direction < 0 ? step : count - 1 - step
    found[line] = last
    if (test(line)) last = line
  }
  return valuesOf(found)
}

/** For each line, the total of the lines that are a step or more likelier. */
function likelier(chances: Float32Array, amount: (line: number) => number): (line: number) => number {
  const stepOf = (line: number): number =>
    Math.min(STEPS - 1, Math.floor((1 - Math.sqrt(chances[line] as number)) * STEPS))
  const steps = new Float64Array(STEPS)
  for (let line = 0; line < chances.length; line++)
    steps[stepOf(line)] = (steps[stepOf(line)] as number) + amount(line)
  const sums = new Sums(STEPS, valuesOf(steps))
  return (line) => sums.of(0, stepOf(line))
}
