import type { Element } from './tree.ts'

/** A cleaned page: boxes within boxes, whose leaves are lines. */
export interface Flow {
  root: Box
  /** In the page's order. */
  lines: Line[]
  /** Each before those inside it. */
  boxes: Box[]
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
  /** A form's hidden fields, written wherever its controls are. */
  hiddenFields = ''
  children: Array<Box | Line> = []
  /** Its place in `Flow.boxes`. */
  index = 0
  /** The range of its lines. */
  from = 0
  to = 0
  /** A rule is written between posts, which would otherwise run together. */
  isPost = false
  /** Set on each entry of a title list. */
  item: Item | undefined = undefined

  constructor(source: Element, parent: Box | undefined) {
    this.source = source
    this.parent = parent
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
  /** Of text in italics or small print. */
  asideChars = 0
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
  if (!/[\u2e80-\ud7af]/.test(text)) return text.length
  let width = text.length
  for (let index = 0; index < text.length; index++) if (text.charCodeAt(index) >= 0x2e80) width += 1.5
  // A whole number, or V8 would lay out every line again at the first Chinese page.
  return Math.round(width)
}

export const isHeading = ({ tag }: { tag: string }): boolean => tag.length === 2 && tag >= 'h1' && tag <= 'h6'

/** A box's tag, role, ID and classes, with a space between each. */
export function namesOf({ source }: Box): string {
  return `${source.tag} ${source.attribute('role') ?? ''} ${source.attribute('id') ?? ''} ${source.attribute('class') ?? ''}`
}

export function isInItem(line: Line): boolean {
  for (let box: Box | undefined = line.parent; box; box = box.parent) if (box.item) return true
  return false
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
  const flow: Flow = { root, lines: [], boxes: [] }
  const visit = (box: Box): void => {
    box.index = flow.boxes.push(box) - 1
    box.from = flow.lines.length
    for (const child of box.children) {
      child.parent = box
      if (child instanceof Box) visit(child)
      else {
        child.index = flow.lines.push(child) - 1
        child.width = widthOf(child.text)
      }
    }
    box.to = flow.lines.length
  }
  visit(root)
  return flow
}
