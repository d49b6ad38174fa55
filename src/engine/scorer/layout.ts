import { Box, isHeading, type Line } from '../clean/flow.ts'
import { Sums } from '../clean/sums.ts'
import type { Survey } from '../extract/survey.ts'
import { type Attribute, type Element, fitted } from '../parse/tree.ts'
import type { Group, Leaf, Run } from './groups.ts'
import { type Kin, kinOf } from './kin.ts'
import { type Scope, scopesOf } from './scopes.ts'
import { addWords, type Spellings } from './words.ts'

/** What the scorer needs of a page's shape. It refers to no element, so training can hold many. */
export interface Layout {
  groups: Group[]
  leaves: Leaf[]
  pathCount: number
  kin: Kin
  /** By line: its path, its group's index, and its marks. */
  paths: Int32Array
  parents: Int32Array
  marks: Int32Array
  widths: Sums
  /** 1 for each line. */
  lineCounts: Sums
  scopes: Scope[]
  /** Its line, or -1. */
  headline: number
}

export const Mark = {
  main: 1,
  article: 2,
  nav: 4,
  aside: 8,
  header: 16,
  footer: 32,
  form: 64,
  list: 128,
  table: 256,
  figure: 512,
  quote: 1024,
  item: 2048,
  hidden: 4096,
  body: 8192,
} as const

const MARKS = new Map(
  Object.entries({
    ...{
      main: Mark.main,
      article: Mark.article,
      nav: Mark.nav,
      aside: Mark.aside,
      header: Mark.header,
      footer: Mark.footer,
    },
    ...{
      navigation: Mark.nav,
      complementary: Mark.aside,
      banner: Mark.header,
      contentinfo: Mark.footer,
      dialog: Mark.hidden,
    },
    ...{ form: Mark.form, li: Mark.list, dl: Mark.list, figure: Mark.figure, blockquote: Mark.quote },
    ...{ articleBody: Mark.body, text: Mark.body, description: Mark.body },
  }),
)

const MAX_NAME_WORDS = 8
const MAX_TEXT_WORDS = 14

export function layoutOf({ flow, headline }: Survey, spellings?: Spellings): Layout {
  const { root, widths } = flow
  const { groups, leaves, pathIds } = new LayoutReader(root, spellings)
  return {
    groups,
    leaves,
    pathCount: pathIds.size + 1,
    kin: kinOf(flow),
    ...columnsOf(leaves),
    widths,
    lineCounts: new Sums(new Float64Array(leaves.length).fill(1)),
    scopes: scopesOf(groups, leaves, widths),
    headline: headline.line?.index ?? -1,
  }
}

function columnsOf(leaves: Leaf[]): Pick<Layout, 'paths' | 'parents' | 'marks'> {
  const paths = new Int32Array(leaves.length)
  const parents = new Int32Array(leaves.length)
  const marks = new Int32Array(leaves.length)
  for (let line = 0; line < leaves.length; line++) {
    const leaf = leaves[line] as Leaf
    paths[line] = leaf.path
    parents[line] = leaf.parent.index
    marks[line] = leaf.marks
  }
  return { paths, parents, marks }
}

class LayoutReader {
  readonly groups: Group[]
  readonly leaves: Leaf[] = []
  /** By a hash of the shapes on the way. */
  readonly pathIds = new Map<number, number>()
  private readonly spellings: Spellings | undefined
  /** Those whose containers have not ended. */
  private readonly headings: Array<{ index: number; until: number }> = []

  constructor(root: Box, spellings: Spellings | undefined) {
    const run = { length: 1, place: 0 }
    const top = {
      run,
      parent: undefined,
      index: 0,
      from: 0,
      to: root.to,
      depth: 0,
      names: [],
      likeSiblings: 1,
      path: 0,
      marks: 0,
    }
    this.groups = [top]
    this.spellings = spellings
    this.visit(root, top, 1, 0, 0)
  }

  private visit(start: Box | Line, parent: Group, likeSiblings: number, place: number, shape: number): void {
    const names: number[] = []
    let { marks } = parent
    let node = start
    for (; node instanceof Box; node = node.children[0] as Box | Line) {
      if (node.from === node.to) return
      marks |= this.addNames(node.source, names)
      if (node.item !== undefined) marks |= Mark.item
      if (node.tag === 'table') marks |= Mark.table
      if (node.children.length > 1) break
    }
    const depth = parent.depth + 1
    const path = this.pathOf(parent, shape)
    if (node instanceof Box) {
      const run = likeSiblings > parent.run.length ? { length: likeSiblings, place } : parent.run
      const { from, to } = node
      const group = {
        run,
        parent,
        index: this.groups.length,
        from,
        to,
        depth,
        names: fitted(names),
        likeSiblings,
        path,
        marks,
      }
      this.groups.push(group)
      this.visitChildren(node, group)
      return
    }
    const { lead, text, index, width } = node
    if (lead !== undefined && lead !== node.parent.source && lead.chars * 2 > text.length)
      this.addNames(lead, names)
    const words: number[] = []
    addWords(text, MAX_TEXT_WORDS, words, this.spellings)
    const level = isHeading(node) ? Number(node.tag[1]) : 0
    const heading = this.headingOf(index, level, parent)
    const { run } = parent
    this.leaves.push({
      run,
      parent,
      index,
      depth,
      names: fitted(names),
      likeSiblings,
      path,
      marks,
      width,
      words: fitted(words),
      level,
      heading,
    })
  }

  private visitChildren({ children }: Box, group: Group): void {
    const runs = new Map<number, Run>()
    for (let index = 0; index < children.length; index++) {
      const shape = shapeOf(children[index] as Box | Line)
      const run = runs.get(shape)
      if (run === undefined) runs.set(shape, { length: 1, place: 0 })
      else run.length++
    }
    for (let index = 0; index < children.length; index++) {
      const child = children[index] as Box | Line
      const run = runs.get(shapeOf(child)) as Run
      this.visit(child, group, run.length, run.place++, shapeOf(child))
    }
  }

  private pathOf(parent: Group, shape: number): number {
    const key = (Math.imul(parent.path, 1_000_003) + shape) & 0x3fffffff
    const known = this.pathIds.get(key)
    return known ?? this.pathIds.set(key, this.pathIds.size + 1).size
  }

  private headingOf(index: number, level: number, parent: Group): number {
    const { headings } = this
    while (headings.length > 0 && (headings[headings.length - 1]?.until as number) <= index) headings.pop()
    if (level > 0)
      headings.push({ index, until: parent.to - index > 2 ? parent.to : (parent.parent ?? parent).to })
    return headings.length > 0 ? (headings[headings.length - 1]?.index as number) : -1
  }

  /** Gives the landmarks that the element is. */
  private addNames({ tag, attributes }: Element, names: number[]): number {
    let marks = tag === 'div' ? 0 : (MARKS.get(tag) ?? 0)
    if (tag !== 'div') addWords(tag, 2, names, this.spellings)
    for (let index = 0; index < attributes.length; index++) {
      const { name, value } = attributes[index] as Attribute
      if (name === 'role' || name === 'itemprop') marks |= MARKS.get(value) ?? 0
      else if (name === 'hidden' || (name === 'aria-hidden' && value === 'true')) marks |= Mark.hidden
      if (isNaming(name)) addWords(value, MAX_NAME_WORDS, names, this.spellings)
    }
    return marks
  }
}

const shapeOf = (node: Box | Line): number => (node instanceof Box ? node.shape : 0)

const isNaming = (attribute: string): boolean =>
  attribute === 'class' ||
  attribute === 'id' ||
  attribute === 'role' ||
  attribute === 'itemprop' ||
  attribute === 'data-testid' ||
  attribute === 'aria-label'
