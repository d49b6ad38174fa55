import { codeAt, hashOf, mix } from '../parse/characters.ts'
import type { Element } from '../parse/tree.ts'
import { type Sums, sumsOf } from './sums.ts'

/** A cleaned page: boxes within boxes, whose leaves are lines. */
export interface Flow {
  root: Box
  /** In the page's order. */
  lines: Line[]
  /** Each before those inside it. */
  boxes: Box[]
  /** Of the lines. */
  widths: Sums
}

/** The lines from `from` up to, but without, `to`. */
export interface Range {
  from: number
  to: number
}

/** A container. Most only group lines, and leave no tag in a block. */
export class Box {
  readonly source: Element
  parent: Box | undefined
  /** The element that it is written as, or empty. */
  tag = ''
  /** Written after the tag's name. */
  attributes = ''
  /** Of a form: what follows its last shown control. */
  formEnd: { html: string; isSeen: boolean } | undefined = undefined
  /** Of the root: by ID, the forms that are written after their controls, not around them. */
  detachedForms: Map<string, string> | undefined = undefined
  children: Array<Box | Line> = []
  /** Its place in `Flow.boxes`. */
  index = 0
  /** The range of its lines. */
  from = 0
  to = 0
  /** Equal for siblings that are made from one template. Set once the page is clean. */
  shape = 0
  /** A rule is written between posts, which would otherwise run together. */
  isPost = false
  /** A warning, a tip or the like. It is written as a quotation, which shows where it ends. */
  isNote = false
  /** Its first line is the name of its tab. */
  isTabPanel = false
  /** Set on each entry of a title list. */
  item: Item | undefined = undefined

  constructor(source: Element, parent: Box | undefined) {
    this.source = source
    this.parent = parent
  }

  /** Most boxes have one child, and `push` would make room for 17. */
  add(child: Box | Line): void {
    if (this.children.length === 0) this.children = [child]
    else this.children.push(child)
  }
}

export interface Link {
  url: string
  text: string
  source: Element
}

export interface Picture {
  url: string
  html: string
  width: number | undefined
}

/** A paragraph, a heading, or any other run of text between two block boundaries. */
export class Line {
  parent: Box
  /** `p`, `h1` to `h6`, `pre` or `hr`. */
  tag = 'p'
  attributes = ''
  /** What stands between its tags, clean. */
  html = ''
  text = ''
  /** See `widthOf`. Set once the page is clean. */
  width = 0
  /** Its place in `Flow.lines`. */
  index = 0
  links: Link[] = []
  pictures: Picture[] = []
  controls = 0
  breaks = 0
  linkChars = 0
  boldChars = 0
  /** The element around its first text, often a `span` whose class says what the line is. */
  lead: Element | undefined = undefined

  constructor(parent: Box) {
    this.parent = parent
  }
}

/** An entry of a title list, or a card. */
export interface Item {
  box: Box
  /** The line that holds the title. */
  titleLine: Line
  link: Link
  picture: Picture | undefined
  summary: Line | undefined
  /** As the page writes it. */
  time: string | undefined
}

/** A text's length, with Chinese, Japanese and Korean characters counting as the Latin letters that they are worth. */
export function widthOf(text: string): number {
  const { length } = text
  if (!/[\u2e80-\ud7af]/.test(text)) return length
  let width = length
  for (let index = 0; index < length; index++) if (codeAt(text, index) >= 0x2e80) width += 1.5
  // A whole number, or V8 would lay out every line again at the first Chinese page.
  return Math.round(width)
}

export const rangeOf = ({ from, to }: Range): Range => ({ from, to })

export const rangeOfLine = ({ index }: Line): Range => ({ from: index, to: index + 1 })

export const widthOfLine = ({ width }: Line): number => width

const addChars = (sum: number, { text }: Line): number => sum + text.length

export const charsOf = (lines: Line[]): number => lines.reduce(addChars, 0)

export const linkShareOf = ({ linkChars, text }: Line): number =>
  linkChars > 0 ? linkChars / text.length : 0

export const linkWidthOf = (line: Line): number => line.width * linkShareOf(line)

export const isHeading = ({ tag }: { tag: string }): boolean =>
  tag === 'h1' || tag === 'h2' || tag === 'h3' || tag === 'h4' || tag === 'h5' || tag === 'h6'

/** A box's tag, role, ID and classes, with a space between each. */
export function namesOf({ source }: Box): string {
  return `${source.tag} ${source.attribute('role') ?? ''} ${source.attribute('id') ?? ''} ${source.attribute('class') ?? ''}`
}

export function isInItem(line: Line): boolean {
  for (let box: Box | undefined = line.parent; box; box = box.parent) if (box.item) return true
  return false
}

const isBox = (node: Box | Line): node is Box => node instanceof Box

export const boxesIn = ({ children }: Box): Box[] => children.filter(isBox)

/** Sorts boxes into runs that are made alike, in the order in which each run starts. */
export function byShape(boxes: Box[]): Box[][] {
  const runs = new Map<number, Box[]>()
  for (const box of boxes) if (runs.get(box.shape)?.push(box) === undefined) runs.set(box.shape, [box])
  return [...runs.values()]
}

export function linesIn(box: Box, found: Line[] = []): Line[] {
  for (const child of box.children) {
    if (child instanceof Line) found.push(child)
    else linesIn(child, found)
  }
  return found
}

/** Numbers the boxes and lines of a finished tree. */
export function flowOf(root: Box): Flow {
  const lines: Line[] = []
  const boxes: Box[] = []
  addToFlow(root, lines, boxes)
  return { root, lines, boxes, widths: sumsOf(lines, widthOfLine) }
}

function addToFlow(box: Box, lines: Line[], boxes: Box[]): void {
  const { children } = box
  box.index = boxes.push(box) - 1
  box.from = lines.length
  box.shape = shapeOf(box.source)
  for (let index = 0; index < children.length; index++) {
    const child = children[index] as Box | Line
    child.parent = box
    if (child instanceof Box) addToFlow(child, lines, boxes)
    else {
      child.index = lines.push(child) - 1
      child.width = widthOf(child.text)
    }
  }
  box.to = lines.length
}

/** A hash of the tag and the first class, up to a digit. Rows and list items are alike whatever their class. */
function shapeOf(element: Element): number {
  const { tag } = element
  const names = tag === 'li' || tag === 'tr' ? '' : (element.attribute('class') ?? '')
  let hash = hashOf(tag)
  let isInName = false
  for (let index = 0, { length } = names; index < length; index++) {
    const code = codeAt(names, index)
    const isGap = code <= 0x20 || (code >= 0x30 && code <= 0x39)
    if (isGap && isInName) break
    if (isGap) continue
    hash = mix(isInName ? hash : mix(hash, 0x20), code)
    isInName = true
  }
  return hash
}

/** The lines to write, and the range that they all lie in. */
export interface Selection {
  from: number
  to: number
  has(line: Line): boolean
}
