import { type Line, linkWidthOf } from '../clean/flow.ts'
import { Sums, sumsOf } from '../clean/sums.ts'
import { showsPrice } from '../extract/items.ts'
import type { Survey } from '../extract/survey.ts'
import { SHAPE_SCOPES } from './features.ts'
import { addHeadlineFeatures } from './headline-features.ts'
import { addEntryFeatures, addKinFeatures } from './kin-features.ts'
import type { Layout } from './layout.ts'
import { addLineFeatures } from './line-features.ts'
import { type Amounts, addPageFeatures } from './page-features.ts'
import { bestGroup, type Scope, sumByKind } from './scopes.ts'
import { largestOf, Table, windows } from './table.ts'

/** What a line must exceed to count as running text. */
const LINE_COST = 25
const NEIGHBOURS = 4

const proseOf = (line: Line): number => Math.max(0, line.width - linkWidthOf(line) - LINE_COST)
const textOf = ({ width }: Line): number => Math.max(0, width - LINE_COST)
const worthOf = (line: Line): number => proseOf(line) - linkWidthOf(line) - 8
const countPrice = (line: Line): number => Number(showsPrice(line))
const countPicture = ({ pictures }: Line): number => Math.min(1, pictures.length)

/** Makes a page's table, and fills in the features that hold in any language. */
export function shapeFeatures(survey: Survey, layout: Layout): Table {
  const { lines } = survey.flow
  const count = lines.length
  const link = sumsOf(lines, linkWidthOf)
  const prose = sumsOf(lines, proseOf)
  const text = sumsOf(lines, textOf)
  const price = sumsOf(lines, countPrice)
  const best = bestGroup(layout.groups, sumsOf(lines, worthOf))
  const around = windows(count, -NEIGHBOURS, NEIGHBOURS + 1)
  const earlier = windows(count, -count, 0)

  const table = new Table(count)
  addLineFeatures(table, survey, layout)
  table.share('place', earlier, layout.lineCounts, count)
  table.share('proseBefore', earlier, prose, prose.total)
  table.shift('after.width', 'width', 1, 0)
  table.share('around.width', around, layout.widths, 1)
  table.ratio('around.linkShare', around, link, layout.widths)
  table.step('inBest', best, -1, 1, 0)
  table.fill('best.prose', prose.shareOf(best.from, best.to))
  const amounts = { link, prose, text, price }
  addKinFeatures(table, layout, prose, link)
  addEntryFeatures(table, survey, prose)
  addScopeMeans(table, layout)
  addHeadlineFeatures(table, layout, prose, lines)
  for (const add of [addPathFeatures, addPageFeatures, addScopeFeatures]) add(table, layout, amounts, survey)
  return table
}

function addPathFeatures(table: Table, layout: Layout, { link, prose, text }: Amounts): void {
  const { paths, pathCount } = layout
  const byPath = (amount: Sums): Float64Array => sumByKind(paths, pathCount, amount)
  const proses = byPath(prose)
  const widths = byPath(layout.widths)
  const lines = byPath(layout.lineCounts)
  table.pickRatio('path.text', paths, byPath(text), text.total)
  table.pickRatio('path.lineWidth', paths, widths, lines)
  table.pickRatio('path.prose', paths, proses, prose.total)
  table.pickRatio('path.linkShare', paths, byPath(link), widths)
  table.pick('path.lines', paths, lines)
  table.fill('page.topPath', largestOf(proses))
}

function addScopeFeatures(
  table: Table,
  { scopes, widths, lineCounts }: Layout,
  { link, prose, text, price }: Amounts,
  { flow: { lines } }: Survey,
): void {
  const pictures = sumsOf(lines, countPicture)
  SHAPE_SCOPES.forEach((names, place) => {
    const scope = scopes[place] as Scope
    table.share(names.prose, scope, prose, prose.total)
    table.share(names.text, scope, text, text.total)
    table.ratio(names.linkShare, scope, link, widths)
    table.ratio(names.lineWidth, scope, widths, lineCounts)
    table.copy(names.likeSiblings, scope.likeSiblings)
    table.ratio(names.prices, scope, price, lineCounts)
    table.ratio(names.pictures, scope, pictures, lineCounts)
  })
}

/** Each feature here is the mean of a line's own, over one of its scopes. */
const SCOPE_MEANS = [
  { own: 'titleShare', near: 'near.titleShare', wide: 'wide.titleShare' },
  { own: 'endsInStop', near: 'near.endsInStop', wide: 'wide.endsInStop' },
  { own: 'isRepeat', near: 'near.isRepeat', wide: 'wide.isRepeat' },
  { own: 'hasTime', near: undefined, wide: 'wide.hasTime' },
]

function addScopeMeans(table: Table, { scopes, lineCounts }: Layout): void {
  for (const { own, near, wide } of SCOPE_MEANS) {
    const sums = new Sums(new Float64Array(table.column(own)))
    if (near !== undefined) table.ratio(near, scopes[0] as Scope, sums, lineCounts)
    table.ratio(wide, scopes[2] as Scope, sums, lineCounts)
  }
}
