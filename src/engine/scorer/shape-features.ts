import type { Line } from '../flow.ts'
import { showsPrice } from '../items.ts'
import { THREAD_URL } from '../posts.ts'
import { Sums } from '../sums.ts'
import type { Survey } from '../survey.ts'
import { byLine, FEATURES, SCOPES, setColumns, share, shifted, valuesOf } from './features.ts'
import { type Group, type Layout, type Leaf, Mark } from './layout.ts'
import { addLineFeatures } from './line-features.ts'
import { bestGroup, scopesOf, sumByPath } from './scopes.ts'

/** What a line must exceed to count as running text. */
const LINE_COST = 25
const NEIGHBOURS = 4

/** An amount for each line, and its running sums. */
interface Amount {
  at: (line: number) => number
  sums: Sums
}

type Amounts = Record<'width' | 'link' | 'prose' | 'text' | 'price', Amount>

/** Makes a page's table, and fills in the features that hold in any language. */
export function shapeFeatures(survey: Survey, layout: Layout): Float32Array {
  const { lines } = survey.flow
  const count = lines.length
  const lineAt = (index: number): Line => lines[index] as Line
  const amountOf = (value: (line: number) => number): Amount => {
    const at = valuesOf(byLine(count, value))
    return { at, sums: new Sums(count, at) }
  }
  const widths = byLine(count, (index) => lineAt(index).width)
  const linkShares = byLine(count, (index) => share(lineAt(index).linkChars, lineAt(index).text.length))
  const width = amountOf(valuesOf(widths))
  const link = amountOf((index) => (widths[index] as number) * (linkShares[index] as number))
  const prose = amountOf((index) => Math.max(0, width.at(index) - link.at(index) - LINE_COST))
  const text = amountOf((index) => Math.max(0, width.at(index) - LINE_COST))
  const price = amountOf((index) => Number(showsPrice(lineAt(index).text)))
  const best = bestGroup(layout, new Sums(count, (index) => prose.at(index) - link.at(index) - 8))
  const around = ({ sums }: Amount, index: number): number =>
    sums.of(index - NEIGHBOURS, index + NEIGHBOURS + 1)

  const table = new Float32Array(count * FEATURES.length)
  setColumns(table, {
    width: width.at,
    linkShare: valuesOf(linkShares),
    hasPrice: price.at,
    place: (index) => index / count,
    proseBefore: (index) => prose.sums.shareOf(0, index),
    'before.width': shifted(widths, -1, 0),
    'before.linkShare': shifted(linkShares, -1, 1),
    'after.width': shifted(widths, 1, 0),
    'after.linkShare': shifted(linkShares, 1, 1),
    'around.width': (index) => around(width, index),
    'around.linkShare': (index) => share(around(link, index), around(width, index)),
    inBest: (index) => (index < best.from ? -1 : Number(index < best.to)),
    'best.prose': prose.sums.shareOf(best.from, best.to),
  })
  const amounts = { width, link, prose, text, price }
  addLineFeatures(table, survey, layout)
  for (const add of [addHeadlineFeatures, addPathFeatures, addPageFeatures, addScopeFeatures])
    add(table, layout, amounts, survey)
  return table
}

function addHeadlineFeatures(
  table: Float32Array,
  { groups, leaves }: Layout,
  { width, prose }: Amounts,
  survey: Survey,
): void {
  const headline = survey.headline.line?.index
  if (headline === undefined) {
    setColumns(table, {
      linesFromHeadline: -9999,
      proseFromHeadline: -9,
      headlineScope: 2,
      headlineScopeDepth: -1,
    })
    return
  }
  // The smallest group that holds both the headline and each group.
  const shared: Group[] = []
  for (const group of groups) {
    const holdsHeadline = group.from <= headline && headline < group.to
    shared.push(holdsHeadline || group.parent === undefined ? group : (shared[group.parent.index] as Group))
  }
  const sharedAt = (index: number): Group => shared[(leaves[index] as Leaf).parent.index] as Group
  const { depth } = leaves[headline] as Leaf
  setColumns(table, {
    linesFromHeadline: (index) => index - headline,
    proseFromHeadline: (index) => prose.sums.shareOf(headline, index),
    headlineScope: (index) => width.sums.shareOf(sharedAt(index).from, sharedAt(index).to),
    headlineScopeDepth: (index) => depth - sharedAt(index).depth,
  })
}

function addPathFeatures(table: Float32Array, layout: Layout, { width, link, prose, text }: Amounts): void {
  const pathProse = sumByPath(layout, prose.at)
  const [texts, widths, links, lines] = [text.at, width.at, link.at, () => 1].map((amount) =>
    sumByPath(layout, amount),
  ) as [Float64Array, Float64Array, Float64Array, Float64Array]
  const ratio = (parts: Float64Array, wholes: Float64Array | number) => (index: number) =>
    share(parts[index] as number, typeof wholes === 'number' ? wholes : (wholes[index] as number))
  setColumns(table, {
    'path.text': ratio(texts, text.sums.total),
    'path.lineWidth': ratio(widths, lines),
    'path.prose': ratio(pathProse, prose.sums.total),
    'path.linkShare': ratio(links, widths),
    'path.lines': valuesOf(lines),
    'page.topPath': pathProse.reduce((a, b) => Math.max(a, b), 0),
  })
}

function addPageFeatures(
  table: Float32Array,
  { leaves }: Layout,
  { width, link, prose, price }: Amounts,
  { flow, meta, url }: Survey,
): void {
  const types = `${meta.get('og:type')} ${meta.get('#types')}`
  const isCollection =
    /ItemList|CollectionPage/.test(types) || /\/(?:collections?|category|shop|c)\//.test(url)
  const itemWidth = leaves.reduce((sum, leaf) => sum + (leaf.marks & Mark.item ? leaf.width : 0), 0)
  const chars = flow.lines.reduce((sum, { text }) => sum + text.length, 0)
  const { total } = width.sums
  const features = {
    width: total,
    prose: prose.sums.total,
    linkShare: share(link.sums.total, total),
    itemShare: share(itemWidth, total),
    prices: price.sums.total,
    hasMain: Number(leaves.some(({ marks }) => marks & Mark.main)),
    isArticle: Number(/article|BlogPosting/i.test(types)),
    isShop: /product/i.test(types) ? 2 : Number(isCollection),
    isThread: Number(/Discussion|QAPage/.test(types) || THREAD_URL.test(url)),
    tables: share(flow.boxes.filter(({ source }) => source.tag === 'td').length, flow.boxes.length),
    isModern: Number(meta.has('viewport')) + Number(meta.has('og:title')),
    wideShare: 1 - share(chars, total),
  }
  setColumns(table, features, 'page.')
}

function addScopeFeatures(
  table: Float32Array,
  layout: Layout,
  { width, link, prose, text, price }: Amounts,
  { flow: { lines } }: Survey,
): void {
  const pictures = new Sums(lines.length, (index) => Math.min(1, (lines[index] as Line).pictures.length))
  for (const [place, scope] of scopesOf(layout).entries()) {
    const features = {
      prose: scope.ratio(prose.sums, prose.sums.total),
      text: scope.ratio(text.sums, text.sums.total),
      linkShare: scope.ratio(link.sums, width.sums),
      lineWidth: scope.mean(width.sums),
      likeSiblings: (index: number) => scope.at(index).likeSiblings,
      place: (index: number) =>
        share(
          width.sums.of(scope.at(index).from, index),
          width.sums.of(scope.at(index).from, scope.at(index).to),
        ),
      prices: scope.mean(price.sums),
      pictures: scope.mean(pictures),
    }
    setColumns(table, features, `${SCOPES[place]}.`)
  }
}
