import type { Line } from '../flow.ts'
import { showsPrice } from '../items.ts'
import { THREAD_URL } from '../posts.ts'
import { Sums } from '../sums.ts'
import type { Survey } from '../survey.ts'
import { timeIn } from '../times.ts'
import { FEATURES, RowWriter, share } from './features.ts'
import { type Group, type Layout, type Leaf, Mark } from './layout.ts'
import { bestGroup, scopesOf, sumByPath } from './scopes.ts'
import { addWords } from './words.ts'

/** What a line must exceed to count as running text. */
const LINE_COST = 25
const SAMPLE_CHARS = 240
const MARKS = Object.values(Mark)

/** Makes the rows of a page's lines, and fills in the features that hold in any language. */
export function shapeFeatures(survey: Survey, layout: Layout): Float32Array {
  const { lines, boxes } = survey.flow
  const { leaves, groups } = layout
  const count = lines.length
  const rows = new Float32Array(count * FEATURES.length)
  const row = new RowWriter(rows)
  const widthAt = (index: number): number => leaves[index]?.width ?? 0
  const linkShares = lines.map(({ linkChars, text }) => share(linkChars, text.length))
  const linkWidthAt = (index: number): number => widthAt(index) * (linkShares[index] as number)
  const proseAt = (index: number): number => Math.max(0, widthAt(index) - linkWidthAt(index) - LINE_COST)
  const widths = new Sums(count, widthAt)
  const linkWidths = new Sums(count, linkWidthAt)
  const prose = new Sums(count, proseAt)
  const best = bestGroup(layout, new Sums(count, (index) => proseAt(index) - linkWidthAt(index) - 8))
  const textAt = (index: number): number => Math.max(0, widthAt(index) - LINE_COST)
  const texts = new Sums(count, textAt)
  const pictures = new Sums(count, (index) => Math.min(1, (lines[index] as Line).pictures.length))
  const pathProse = sumByPath(layout, proseAt)
  const pathText = sumByPath(layout, textAt)
  const pathWidths = sumByPath(layout, widthAt)
  const pathLinks = sumByPath(layout, linkWidthAt)
  const pathLines = sumByPath(layout, () => 1)
  const scopes = scopesOf(layout)

  const copies = new Map<string, number>()
  const isRepeat = lines.map(({ text }) => {
    const before = copies.get(text) ?? 0
    copies.set(text, before + 1)
    return before > 0
  })
  const description = survey.meta.get('description') ?? survey.meta.get('og:description') ?? ''
  const titleWords: number[] = []
  addWords(`${survey.headline.title} ${description}`, 60, titleWords)
  const topic = new Set(titleWords)
  const headline = survey.headline.line?.index
  // The smallest group that holds both the headline and the lines of each group.
  const shared: Group[] = []
  for (const group of groups) {
    const holdsHeadline = headline !== undefined && group.from <= headline && headline < group.to
    shared.push(holdsHeadline || group.parent === undefined ? group : (shared[group.parent.index] as Group))
  }
  const headlineDepth = headline === undefined ? 0 : (leaves[headline] as Leaf).depth

  const hasPrice = lines.map(({ text }) => showsPrice(text))
  const types = `${survey.meta.get('og:type')} ${survey.meta.get('#types')}`
  const prices = new Sums(count, (index) => Number(hasPrice[index]))
  const pageValues = [
    widths.total,
    pathProse.reduce((a, b) => Math.max(a, b), 0),
    prose.total,
    share(linkWidths.total, widths.total),
    share(
      leaves.reduce((sum, leaf) => sum + (leaf.marks & Mark.item ? leaf.width : 0), 0),
      widths.total,
    ),
    prices.total,
    Number(leaves.some(({ marks }) => marks & Mark.main)),
    Number(/article|BlogPosting/i.test(types)),
    /product/i.test(types)
      ? 2
      : Number(
          /ItemList|CollectionPage/.test(types) || /\/(?:collections?|category|shop|c)\//.test(survey.url),
        ),
    Number(/Discussion|QAPage/.test(types) || THREAD_URL.test(survey.url)),
    share(boxes.filter(({ source }) => source.tag === 'td').length, boxes.length),
    Number(survey.meta.has('viewport')) + Number(survey.meta.has('og:title')),
    1 -
      share(
        lines.reduce((sum, { text }) => sum + text.length, 0),
        widths.total,
      ),
  ]
  const origin = survey.url.slice(0, survey.url.indexOf('/', 8))

  for (const line of lines) {
    const { index, text } = line
    const leaf = leaves[index] as Leaf
    row
      .start(index, 0)
      .add(leaf.width)
      .add(linkShares[index] as number)
      .add(line.links.length)
      .add(line.pictures.length)
      .add(line.controls)
    row
      .add(share(line.boldChars, text.length))
      .add(share(line.asideChars, text.length))
      .add(leaf.level)
      .flag(line.tag === 'pre')
      .add(line.breaks)
    addSigns(row, text)
    row
      .flag(hasPrice[index] as boolean)
      .flag(timeIn(text) !== undefined)
      .flag(isRepeat[index] as boolean)
      .add(copies.get(text) as number)
    let onTopic = 0
    for (const word of leaf.words) if (topic.has(word)) onTopic++
    row
      .add(share(onTopic, leaf.words.length))
      .flag(text.length > 30 && description.includes(text.slice(0, 30)))
    const url = line.links[0]?.url
    row
      .add(url === undefined ? 0 : !url.startsWith(origin) ? 1 : url.startsWith(survey.url) ? 3 : 2)
      .add(leaf.depth)
      .add(leaf.likeSiblings)
      .add(leaf.run.length)
      .add(leaf.run.place)
    for (const mark of MARKS) row.flag(leaf.marks & mark)

    row.add(index / count).add(share(prose.of(0, index), prose.total))
    const scope = shared[leaf.parent.index] as Group
    if (headline === undefined) row.add(-9999).add(-9).add(2).add(-1)
    else {
      row.add(index - headline).add(share(prose.of(headline, index), prose.total))
      row.add(share(widths.of(scope.from, scope.to), widths.total)).add(headlineDepth - scope.depth)
    }
    row
      .add(widthAt(index - 1))
      .add(linkShares[index - 1] ?? 1)
      .add(widthAt(index + 1))
      .add(linkShares[index + 1] ?? 1)
    row
      .add(widths.of(index - 4, index + 5))
      .add(share(linkWidths.of(index - 4, index + 5), widths.of(index - 4, index + 5)))
    const { path } = leaf
    const [pathWidth, linesOnPath] = [pathWidths[path] as number, pathLines[path] as number]
    row.add(share(pathText[path] as number, texts.total)).add(pathWidth / linesOnPath)
    row
      .add(share(pathProse[path] as number, prose.total))
      .add(share(pathLinks[path] as number, pathWidth))
      .add(linesOnPath)
    row
      .add(index < best.from ? -1 : index < best.to ? 1 : 0)
      .add(share(prose.of(best.from, best.to), prose.total))
    for (const value of pageValues) row.add(value)
    for (const { from, to, likeSiblings } of scopes[leaf.parent.index] as Group[]) {
      const width = widths.of(from, to)
      row
        .add(share(prose.of(from, to), prose.total))
        .add(share(texts.of(from, to), texts.total))
        .add(share(linkWidths.of(from, to), width))
        .add(share(width, to - from))
      row.add(likeSiblings).add(share(widths.of(from, index), width))
      row.add(share(prices.of(from, to), to - from)).add(share(pictures.of(from, to), to - from))
    }
  }
  return rows
}

const isStop = (code: number): boolean =>
  code === 0x2e ||
  code === 0x3f ||
  code === 0x21 ||
  code === 0x3002 ||
  code === 0xff01 ||
  code === 0xff1f ||
  code === 0x964

function addSigns(row: RowWriter, text: string): void {
  const length = Math.min(text.length, SAMPLE_CHARS)
  let stops = 0
  let commas = 0
  let digits = 0
  let capitals = 0
  for (let index = 0; index < length; index++) {
    const code = text.charCodeAt(index)
    if (code >= 0x61 && code <= 0x7a) continue
    if (code >= 0x41 && code <= 0x5a) capitals++
    else if (code >= 0x30 && code <= 0x39) digits++
    else if (code === 0x2c || code === 0xff0c || code === 0x3001 || code === 0x60c) commas++
    else if (isStop(code)) stops++
  }
  const last = text === '' ? 0 : text.charCodeAt(text.length - 1)
  const isCutShort = last === 0x2026 || last === 0x5d || text.endsWith('...')
  row.add(stops).add(commas).add(share(digits, length)).add(share(capitals, length))
  row.add(
    isCutShort
      ? -1
      : isStop(last) || last === 0x201d || last === 0x22
        ? 2
        : last === 0x3a || last === 0xff1a
          ? 1
          : 0,
  )
}
