import { type Box, charsOf, type Line, linkWidthOf } from '../clean/flow.ts'
import { type Sums, sumsOf } from '../clean/sums.ts'
import { showsPrice } from '../extract/items.ts'
import type { Survey } from '../extract/survey.ts'
import { typesIn } from '../facts/metadata.ts'
import { SHAPE_SCOPES } from './features.ts'
import type { Leaf } from './groups.ts'
import { addHeadlineFeatures } from './headline-features.ts'
import { type Layout, Mark } from './layout.ts'
import { addLineFeatures } from './line-features.ts'
import { bestGroup, type Scope, sumByKind } from './scopes.ts'
import { largestOf, share, Table, windows } from './table.ts'

/** What a line must exceed to count as running text. */
const LINE_COST = 25
const NEIGHBOURS = 4

type Amounts = Record<'link' | 'prose' | 'text' | 'price', Sums>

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
  const own = windows(count, 0, 1)
  const around = windows(count, -NEIGHBOURS, NEIGHBOURS + 1)
  const earlier = windows(count, -count, 0)

  const table = new Table(count)
  addLineFeatures(table, survey, layout)
  table.share('width', own, layout.widths, 1)
  table.share('hasPrice', own, price, 1)
  table.share('place', earlier, layout.lineCounts, count)
  table.share('proseBefore', earlier, prose, prose.total)
  table.shift('before.width', 'width', -1, 0)
  table.shift('before.linkShare', 'linkShare', -1, 1)
  table.shift('after.width', 'width', 1, 0)
  table.shift('after.linkShare', 'linkShare', 1, 1)
  table.share('around.width', around, layout.widths, 1)
  table.ratio('around.linkShare', around, link, layout.widths)
  table.step('inBest', best, -1, 1, 0)
  table.fill('best.prose', prose.shareOf(best.from, best.to))
  const amounts = { link, prose, text, price }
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

const addItemWidth = (sum: number, { marks, width }: Leaf): number => sum + (marks & Mark.item ? width : 0)
const isInMain = ({ marks }: Leaf): boolean => (marks & Mark.main) > 0
const isCell = ({ source }: Box): boolean => source.tag === 'td'

function addPageFeatures(
  table: Table,
  { leaves, widths: { total } }: Layout,
  { link, prose, price }: Amounts,
  { flow, meta, url, isThread }: Survey,
): void {
  const types = typesIn(meta)
  const isCollection =
    /ItemList|CollectionPage/.test(types) || /\/(?:collections?|category|shop|c)\//.test(url)
  const itemWidth = leaves.reduce(addItemWidth, 0)
  const chars = charsOf(flow.lines)
  const cells = flow.boxes.filter(isCell)
  table.fill('page.width', total)
  table.fill('page.prose', prose.total)
  table.fill('page.linkShare', share(link.total, total))
  table.fill('page.itemShare', share(itemWidth, total))
  table.fill('page.prices', price.total)
  table.fill('page.hasMain', Number(leaves.some(isInMain)))
  table.fill('page.isArticle', Number(/article|BlogPosting/i.test(types)))
  table.fill('page.isShop', /product/i.test(types) ? 2 : Number(isCollection))
  table.fill('page.isThread', Number(isThread))
  table.fill('page.tables', share(cells.length, flow.boxes.length))
  table.fill('page.isModern', Number(meta.has('viewport')) + Number(meta.has('og:title')))
  table.fill('page.wideShare', 1 - share(chars, total))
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
    table.place(names.place, scope, widths)
    table.ratio(names.prices, scope, price, lineCounts)
    table.ratio(names.pictures, scope, pictures, lineCounts)
  })
}
