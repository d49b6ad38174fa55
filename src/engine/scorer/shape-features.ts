import type { Line } from '../flow.ts'
import { showsPrice } from '../items.ts'
import { THREAD_URL } from '../posts.ts'
import { Sums } from '../sums.ts'
import type { Survey } from '../survey.ts'
import { SHAPE_SCOPES } from './features.ts'
import { type Group, type Layout, type Leaf, Mark } from './layout.ts'
import { addLineFeatures } from './line-features.ts'
import { bestGroup, type Scope, scopeOf, sumByKind } from './scopes.ts'
import { share, Table, windows } from './table.ts'

/** What a line must exceed to count as running text. */
const LINE_COST = 25
const NEIGHBOURS = 4

type Amounts = Record<'link' | 'prose' | 'text' | 'price', Sums>

const linkShareOf = ({ linkChars, text }: Line): number => share(linkChars, text.length)
const linkWidthOf = (line: Line): number => line.width * linkShareOf(line)
const proseOf = (line: Line): number => Math.max(0, line.width - linkWidthOf(line) - LINE_COST)

/** Makes a page's table, and fills in the features that hold in any language. */
export function shapeFeatures(survey: Survey, layout: Layout): Table {
  const { lines } = survey.flow
  const count = lines.length
  const lineAt = (index: number): Line => lines[index] as Line
  const link = new Sums(count, (index) => linkWidthOf(lineAt(index)))
  const prose = new Sums(count, (index) => proseOf(lineAt(index)))
  const text = new Sums(count, (index) => Math.max(0, lineAt(index).width - LINE_COST))
  const price = new Sums(count, (index) => Number(showsPrice(lineAt(index).text)))
  const worth = new Sums(count, (index) => proseOf(lineAt(index)) - linkWidthOf(lineAt(index)) - 8)
  const best = bestGroup(layout.groups, worth)
  const own = windows(count, 0, 1)
  const around = windows(count, -NEIGHBOURS, NEIGHBOURS + 1)
  const earlier = windows(count, -count, 0)

  const table = new Table(count)
  table.share('width', own, layout.widths, 1)
  table.set('linkShare', (index) => linkShareOf(lineAt(index)))
  table.share('hasPrice', own, price, 1)
  table.share('place', earlier, layout.lineCounts, count)
  table.share('proseBefore', earlier, prose, prose.total)
  table.shift('before.width', 'width', -1, 0)
  table.shift('before.linkShare', 'linkShare', -1, 1)
  table.shift('after.width', 'width', 1, 0)
  table.shift('after.linkShare', 'linkShare', 1, 1)
  table.share('around.width', around, layout.widths, 1)
  table.ratio('around.linkShare', around, link, layout.widths)
  table.set('inBest', (index) => (index < best.from ? -1 : Number(index < best.to)))
  table.fill('best.prose', prose.shareOf(best.from, best.to))
  const amounts = { link, prose, text, price }
  addLineFeatures(table, survey, layout)
  for (const add of [addHeadlineFeatures, addPathFeatures, addPageFeatures, addScopeFeatures])
    add(table, layout, amounts, survey)
  return table
}

function addHeadlineFeatures(
  table: Table,
  { groups, leaves, widths }: Layout,
  { prose }: Amounts,
  survey: Survey,
): void {
  const headline = survey.headline.line?.index
  if (headline === undefined) {
    table.fill('linesFromHeadline', -9999)
    table.fill('proseFromHeadline', -9)
    table.fill('headlineScope', 2)
    table.fill('headlineScopeDepth', -1)
    return
  }
  const shared = groupsAround(headline, groups)
  const { depth } = leaves[headline] as Leaf
  table.set('linesFromHeadline', (index) => index - headline)
  table.set('proseFromHeadline', (index) => prose.shareOf(headline, index))
  table.share('headlineScope', scopeOf(leaves, shared), widths, widths.total)
  table.set(
    'headlineScopeDepth',
    (index) => depth - (shared[(leaves[index] as Leaf).parent.index] as Group).depth,
  )
}

/** For each group, the smallest that holds both it and a line. */
function groupsAround(line: number, groups: Group[]): Group[] {
  const shared: Group[] = []
  for (const group of groups) {
    const { from, to, parent } = group
    shared.push((from <= line && line < to) || parent === undefined ? group : (shared[parent.index] as Group))
  }
  return shared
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
  table.fill(
    'page.topPath',
    proses.reduce((a, b) => Math.max(a, b), 0),
  )
}

function addPageFeatures(
  table: Table,
  { leaves, widths: { total } }: Layout,
  { link, prose, price }: Amounts,
  { flow, meta, url }: Survey,
): void {
  const types = `${meta.get('og:type')} ${meta.get('#types')}`
  const isCollection =
    /ItemList|CollectionPage/.test(types) || /\/(?:collections?|category|shop|c)\//.test(url)
  const itemWidth = leaves.reduce((sum, leaf) => sum + (leaf.marks & Mark.item ? leaf.width : 0), 0)
  const chars = flow.lines.reduce((sum, { text }) => sum + text.length, 0)
  const cells = flow.boxes.filter(({ source }) => source.tag === 'td')
  table.fill('page.width', total)
  table.fill('page.prose', prose.total)
  table.fill('page.linkShare', share(link.total, total))
  table.fill('page.itemShare', share(itemWidth, total))
  table.fill('page.prices', price.total)
  table.fill('page.hasMain', Number(leaves.some(({ marks }) => marks & Mark.main)))
  table.fill('page.isArticle', Number(/article|BlogPosting/i.test(types)))
  table.fill('page.isShop', /product/i.test(types) ? 2 : Number(isCollection))
  table.fill('page.isThread', Number(/Discussion|QAPage/.test(types) || THREAD_URL.test(url)))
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
  const pictures = new Sums(lines.length, (index) => Math.min(1, (lines[index] as Line).pictures.length))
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
