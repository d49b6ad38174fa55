import { Sums } from '../sums.ts'
import { RowWriter, SHAPE_FEATURES, share, WORD_FEATURES } from './features.ts'
import type { Group, Layout } from './layout.ts'
import { bestGroup, scopesOf, sumByPath } from './scopes.ts'

const NEIGHBOURS = 6
const FAR_LINES = 999
const STEPS = 32

/** Tells each line what the first forest made of the lines around it, of those like it, and of the page. */
export function addContextFeatures(rows: Float32Array, layout: Layout, chances: Float32Array): void {
  const { leaves } = layout
  const count = leaves.length
  const widthAt = (index: number): number => leaves[index]?.width ?? 0
  const mainAt = (index: number): number => widthAt(index) * (chances[index] as number)
  const widths = new Sums(count, widthAt)
  const main = new Sums(count, mainAt)
  const chanceOf = (from: number, to: number): number => share(main.of(from, to), widths.of(from, to))
  const core = bestGroup(layout, new Sums(count, (index) => mainAt(index) - 0.4 * widthAt(index)))
  const [pathMain, pathWidths] = [sumByPath(layout, mainAt), sumByPath(layout, widthAt)]
  const scopes = scopesOf(layout)
  const isSure = (index: number): boolean => (chances[index] as number) > 0.6 && widthAt(index) > 40

  const untilMain = new Int32Array(count + 1).fill(FAR_LINES)
  const sectionEnds = new Int32Array(count + 1).fill(count)
  let topChance = 0
  for (let index = count - 1; index >= 0; index--) {
    topChance = Math.max(topChance, chances[index] as number)
    if (index === count - 1) continue
    untilMain[index] = isSure(index + 1) ? 1 : Math.min(FAR_LINES, (untilMain[index + 1] as number) + 1)
    sectionEnds[index] = leaves[index + 1]?.level ? index + 1 : (sectionEnds[index + 1] as number)
  }

  // By steps of chance, from the top: how much of the page is at least that likely.
  const stepOf = (index: number): number =>
    Math.min(STEPS - 1, Math.floor((1 - Math.sqrt(chances[index] as number)) * STEPS))
  const [stepMain, stepWidths] = [new Float64Array(STEPS), new Float64Array(STEPS)]
  let sure = 0
  for (let index = 0; index < count; index++) {
    const step = stepOf(index)
    stepMain[step] = (stepMain[step] as number) + mainAt(index)
    stepWidths[step] = (stepWidths[step] as number) + widthAt(index)
    sure += mainAt(index) * (chances[index] as number)
  }
  const likelierMain = new Sums(STEPS, (step) => stepMain[step] as number)
  const likelierWidths = new Sums(STEPS, (step) => stepWidths[step] as number)

  const row = new RowWriter(rows)
  let sinceMain = FAR_LINES
  let sectionStart = 0
  for (const { index, parent, path, level, heading } of leaves) {
    if (level > 0) sectionStart = index
    row.start(index, SHAPE_FEATURES.length + WORD_FEATURES.length).add(chances[index] as number)
    row
      .add(chanceOf(index - 1, index))
      .add(chanceOf(index + 1, index + 2))
      .add(chanceOf(index - NEIGHBOURS, index))
      .add(chanceOf(index + 1, index + 1 + NEIGHBOURS))
    row.add(share(pathMain[path] as number, pathWidths[path] as number))
    row
      .add(chanceOf(sectionStart, sectionEnds[index] as number))
      .add(heading < 0 ? -1 : (chances[heading] as number))
    row
      .add(share(main.of(0, index), main.total))
      .add(share(main.of(index + 1, count), main.total))
      .add(sinceMain)
      .add(untilMain[index] as number)
    row
      .flag(index >= core.from && index < core.to)
      .add(chanceOf(core.from, core.to))
      .add(main.total)
      .add(topChance)
    row
      .add(share(sure, main.total))
      .add(share(likelierMain.of(0, stepOf(index)), main.total))
      .add(likelierWidths.of(0, stepOf(index)))
    for (const { from, to } of scopes[parent.index] as Group[])
      row.add(chanceOf(from, to)).add(share(main.of(from, to), main.total))
    sinceMain = isSure(index) ? 1 : Math.min(FAR_LINES, sinceMain + 1)
  }
}
