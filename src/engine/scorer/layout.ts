import { Box, type Flow, isHeading, type Line } from '../flow.ts'
import { shapeOf } from '../items.ts'
import type { Element } from '../tree.ts'
import { addWords, hashOf, type Spellings } from './words.ts'

interface Run {
  length: number
  place: number
}

/** A box with more than one line, standing also for the wrappers around it that hold nothing else. */
export interface Group {
  parent: Group | undefined
  index: number
  from: number
  to: number
  depth: number
  /** The words of its tags, classes, IDs and roles. */
  names: number[]
  /** How many siblings are made like it. */
  likeSiblings: number
  /** The length of the longest run of like groups that it is in, such as a thread's posts, and its place there. */
  run: Run
  /** Equal for groups that are reached through like elements. */
  path: number
  /** The landmarks that it is, or is in. */
  marks: number
}

/** A line, with the wrappers around it. */
export interface Leaf extends Omit<Group, 'from' | 'to' | 'parent'> {
  parent: Group
  width: number
  /** Its first words. */
  words: number[]
  /** 1 to 6 for a heading. */
  level: number
  /** The last heading before it whose container it is in, or -1. */
  heading: number
}

/** What the scorer needs of a page's shape. It refers to no element, so training can hold many. */
export interface Layout {
  groups: Group[]
  leaves: Leaf[]
  pathCount: number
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

export function layoutOf({ root }: Flow, spellings?: Spellings): Layout {
  const top: Group = {
    parent: undefined,
    index: 0,
    from: 0,
    to: root.to,
    depth: 0,
    names: [],
    likeSiblings: 1,
    run: { length: 1, place: 0 },
    path: 0,
    marks: 0,
  }
  const layout: Layout = { groups: [top], leaves: [], pathCount: 1 }
  const paths = new Map<number, number>()
  const headings: Array<{ index: number; until: number }> = []

  const addNames = ({ tag, attributes }: Element, names: number[]): number => {
    let marks = tag === 'div' ? 0 : (MARKS.get(tag) ?? 0)
    if (tag !== 'div') addWords(tag, 2, names, spellings)
    for (const { name, value } of attributes) {
      if (name === 'role' || name === 'itemprop') marks |= MARKS.get(value) ?? 0
      else if (name === 'hidden' || (name === 'aria-hidden' && value === 'true')) marks |= Mark.hidden
      if (
        name === 'class' ||
        name === 'id' ||
        name === 'role' ||
        name === 'itemprop' ||
        name === 'data-testid' ||
        name === 'aria-label'
      ) {
        addWords(value, MAX_NAME_WORDS, names, spellings)
      }
    }
    return marks
  }

  const visit = (
    start: Box | Line,
    parent: Group,
    likeSiblings: number,
    place: number,
    shape: string,
  ): void => {
    const names: number[] = []
    let { marks } = parent
    let node = start
    for (; node instanceof Box; node = node.children[0] as Box | Line) {
      if (node.from === node.to) return
      marks |=
        addNames(node.source, names) | (node.item ? Mark.item : 0) | (node.tag === 'table' ? Mark.table : 0)
      if (node.children.length > 1) break
    }
    const depth = parent.depth + 1
    const key = (Math.imul(parent.path, 1_000_003) + hashOf(shape)) & 0x3fffffff
    const path = paths.get(key) ?? layout.pathCount++
    paths.set(key, path)
    if (node instanceof Box) {
      const run = likeSiblings > parent.run.length ? { length: likeSiblings, place } : parent.run
      const group = {
        run,
        parent,
        index: layout.groups.length,
        from: node.from,
        to: node.to,
        depth,
        names,
        likeSiblings,
        path,
        marks,
      }
      layout.groups.push(group)
      const shapes = node.children.map((child) => (child instanceof Box ? shapeOf(child) : ''))
      const counts = new Map<string, number>()
      const places = shapes.map((shape) => {
        const place = counts.get(shape) ?? 0
        counts.set(shape, place + 1)
        return place
      })
      for (const [index, shape] of shapes.entries())
        visit(
          node.children[index] as Box | Line,
          group,
          counts.get(shape) as number,
          places[index] as number,
          shape,
        )
      return
    }
    const { lead, text, index } = node
    if (lead !== undefined && lead !== node.parent.source && lead.chars * 2 > text.length)
      addNames(lead, names)
    const words: number[] = []
    addWords(text, MAX_TEXT_WORDS, words, spellings)
    const level = isHeading(node) ? Number(node.tag[1]) : 0
    while ((headings.at(-1)?.until ?? Infinity) <= index) headings.pop()
    if (level > 0)
      headings.push({ index, until: parent.to - index > 2 ? parent.to : (parent.parent ?? parent).to })
    const heading = headings.at(-1)?.index ?? -1
    layout.leaves.push({
      run: parent.run,
      parent,
      index,
      depth,
      names,
      likeSiblings,
      path,
      marks,
      width: node.width,
      words,
      level,
      heading,
    })
  }
  visit(root, top, 1, 0, '')
  return layout
}
