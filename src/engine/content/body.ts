import { Box, type Flow, isHeading, Line, linkWidthOf, type Range } from '../clean/flow.ts'
import { Sums, sumsOf } from '../clean/sums.ts'
import { tagSet } from '../parse/tree.ts'

/** The elements that a writer's own text is made of. What a template sets into it comes in other wrappers. */
const TEXT_TAGS = tagSet('p pre dl dt dd ul ol li blockquote table thead tbody tr td th h2 h3 h4 h5 h6')
const APART_TAGS = tagSet('nav footer form dialog')
const APART_ROLE = /^(?:navigation|contentinfo|banner|search|complementary)$/
const APART_NAME =
  /(?:^|[\s_-])(?:nav(?:bar|igation|header|footer)?|menu|footer|breadcrumbs?|toc|pagination|pager|comments?|related|share|sharing|social|ads?|advert\w*|promo\w*|sponsor\w*|newsletter|subscribe|signup|cta|feedback|rating|author|byline|meta|tags|widget|sr-only|hidden)(?![a-z])/i

/** The text's body is the innermost box with this much of the main text. */
const BODY_SHARE = 0.9
/** A manual has at least this share of lines that hold code or name a term. */
const MIN_TECHNICAL_SHARE = 0.08

/** A text with this share in links is a list of them. */
const LINKS_SHARE = 0.7

/** Outside a manual, a hole has main lines this near on both sides. */
const REACH_LINES = 3
/** The scorer seldom errs on a longer passage. */
const MAX_HOLE_WIDTH = 500
/** After this much of a manual's text, a list of links into the page is no table of contents. */
const MAX_WIDTH_TO_CONTENTS = 600

const isTechnical = ({ tag, html, parent }: Line): boolean =>
  tag === 'pre' ||
  (parent.tag === 'dt' && html.includes('<a id=')) ||
  html.includes('<code') ||
  html.includes('<kbd')

/** What the lines around the text are known to be, by their index. */
export interface Surroundings {
  isMain: Uint8Array
  /** -1 if there is none. */
  headline: number
  /** Tables of contents, datelines and the like. */
  furniture: Range[]
  /** A page's copies for other screen sizes: the line, then the one that it repeats. */
  repeats: Array<[number, number]>
}

/**
 * The lines that belong to the text because of where they stand, whatever the scorer made of them.
 *
 * In any text, those are the paragraphs, lists and listings that stand between main lines with no wrapper of their
 * own. In a manual it is all that the body holds, but for parts that are marked as menus or are only links.
 */
export function linesOfBody(flow: Flow, surroundings: Surroundings): number[] {
  return new Body(flow, surroundings).lines
}

class Body {
  readonly lines: number[] = []
  private readonly flow: Flow
  private readonly mainWidths: Sums
  private readonly linkWidths: Sums
  private readonly isFurniture: Uint8Array
  private readonly start: number

  constructor(flow: Flow, { isMain, headline, furniture, repeats }: Surroundings) {
    const { lines } = flow
    const widths = new Float64Array(lines.length)
    for (let index = 0; index < lines.length; index++)
      if (isMain[index]) widths[index] = (lines[index] as Line).width
    this.flow = flow
    this.mainWidths = new Sums(widths)
    this.linkWidths = sumsOf(lines, linkWidthOf)
    this.isFurniture = new Uint8Array(lines.length)
    this.start = headline >= 0 && this.mainWidths.shareOf(0, headline) < 0.5 ? headline : isMain.indexOf(1)
    if (this.mainWidths.total === 0) return
    const body = this.innermost(flow.root, headline)
    const isManual = this.isManual(body)
    for (const { from, to } of furniture)
      if (!isManual || this.mainWidths.of(0, from) < MAX_WIDTH_TO_CONTENTS) this.isFurniture.fill(1, from, to)
    if (isManual) this.addManual(body, false)
    else {
      for (const [index] of repeats) this.isFurniture[index] = 1
      this.addBetween(body)
      this.addIntroduction(body)
    }
  }

  private innermost(box: Box, headline: number): Box {
    for (const child of box.children) {
      if (
        child instanceof Line ||
        this.mainWidths.of(child.from, child.to) < this.mainWidths.total * BODY_SHARE
      )
        continue
      const losesHeadline = headline >= box.from && headline < child.from
      const losesSection = box.children.some(
        (other) => other instanceof Box && other.from >= child.to && this.isSectionOfManual(other),
      )
      return losesHeadline || losesSection || child.tag !== '' ? box : this.innermost(child, headline)
    }
    return box
  }

  private isManual({ from, to }: Box): boolean {
    const { lines } = this.flow
    let technical = 0
    let all = 0
    for (let index = from; index < to; index++) {
      if (this.mainWidths.of(index, index + 1) === 0) continue
      const line = lines[index] as Line
      // One large table would outvote the text.
      if (isTechnical(line)) technical++
      else if (line.parent.tag === 'td') continue
      all++
    }
    return technical > 0 && technical >= all * MIN_TECHNICAL_SHARE
  }

  private hasMain({ from, to }: Range): boolean {
    return this.mainWidths.of(from, to) > 0
  }

  private isOfLinks({ from, to }: Range): boolean {
    return this.linkWidths.of(from, to) * 2 > this.flow.widths.of(from, to)
  }

  private add({ index, controls }: Line): void {
    if (index > this.start && controls === 0 && !this.isFurniture[index]) this.lines.push(index)
  }

  /** `isInText` says that the box is a part of the text, so that only what is marked as a menu is left out of it. */
  private addManual(box: Box, isInText: boolean): void {
    const shapes = new Map<number, number>()
    let holdsParagraph = false
    for (const child of box.children) {
      if (child instanceof Line || !this.hasMain(child)) continue
      shapes.set(child.shape, (shapes.get(child.shape) ?? 0) + 1)
      holdsParagraph ||= TEXT_TAGS.has(child.source.tag)
    }
    const holdsText = isInText || (holdsParagraph && box.source.tag === 'section')
    for (const child of box.children) {
      if (child instanceof Line) this.add(child)
      else {
        const { source, shape, from, to } = child
        const mainWidth = this.mainWidths.of(from, to)
        const others = (shapes.get(shape) ?? 0) - (mainWidth > 0 ? 1 : 0)
        const isLikeText = others > 0 && source.attribute('class') !== undefined
        const isText =
          holdsText ||
          isLikeText ||
          child.isNote ||
          TEXT_TAGS.has(source.tag) ||
          this.isCode(child) ||
          this.isSection(child)
        const isAmid =
          (holdsParagraph || this.hasMain({ from: to, to: this.flow.lines.length })) && !this.isOfLinks(child)
        const isKept =
          !box.tag.startsWith('t') && isApart(child, holdsText)
            ? mainWidth * 2 > this.flow.widths.of(from, to)
            : isText || isAmid || mainWidth > 0
        if (isKept) this.addManual(child, isText || mainWidth === 0)
      }
    }
  }

  /** A heading that can be linked to, and text below it. */
  private isSection(box: Box): boolean {
    const first = this.flow.lines[box.from]
    return first !== undefined && isHeading(first) && first.html.includes('<a id=') && !this.isOfLinks(box)
  }

  private isSectionOfManual(box: Box): boolean {
    return (
      this.isSection(box) && !isApart(box, false) && this.flow.lines.slice(box.from, box.to).some(isTechnical)
    )
  }

  private isCode({ from, to }: Box): boolean {
    return to - from <= 3 && this.flow.lines[to - 1]?.tag === 'pre'
  }

  private addAll({ from, to }: Range): void {
    for (let index = from; index < to; index++) this.add(this.flow.lines[index] as Line)
  }

  private addBetween(box: Box): void {
    // A term is of no use without its description.
    if (box.tag === 'dl' && this.mainWidths.of(box.from, box.to) * 2 > this.flow.widths.of(box.from, box.to))
      this.addAll(box)
    for (const child of box.children) {
      if (child instanceof Line) continue
      if (this.hasMain(child)) this.addBetween(child)
      else {
        const before = { from: Math.max(box.from, child.from - REACH_LINES), to: child.from }
        const after = { from: child.to, to: Math.min(box.to, child.to + REACH_LINES) }
        if (this.hasMain(before) && (child.isNote || this.hasMain(after))) this.addPlain(child)
      }
    }
  }

  private addPlain(box: Box): void {
    const { source, isNote, from, to } = box
    const isPlain = TEXT_TAGS.has(source.tag) && !isHeading(source) && source.attribute('class') === undefined
    const isFigure = source.attribute('class') === 'figure' && to - from <= REACH_LINES
    if (
      !isNote &&
      !isFigure &&
      (!isPlain || this.isOfLinks(box) || this.flow.widths.of(from, to) > MAX_HOLE_WIDTH)
    )
      return
    this.addAll(box)
  }

  /** Where the main text is a list of links, such as a chapter's contents, the paragraphs beside it introduce it. */
  private addIntroduction(body: Box): void {
    let mainLinks = 0
    for (let index = body.from; index < body.to; index++)
      if (this.mainWidths.of(index, index + 1) > 0) mainLinks += this.linkWidths.of(index, index + 1)
    if (mainLinks < this.mainWidths.total * LINKS_SHARE) return
    for (const child of body.children)
      if (
        child instanceof Box &&
        child.source.tag === 'p' &&
        child.source.attributes.length === 0 &&
        !this.isOfLinks(child)
      )
        this.addAll(child)
  }
}

/** An ID counts only on a plain wrapper, since a manual makes the IDs of its sections from their headings. */
function isApart({ source, isNote }: Box, isInText: boolean): boolean {
  if (isNote) return false
  if (APART_TAGS.has(source.tag) || APART_ROLE.test(source.attribute('role') ?? '')) return true
  const id = source.tag === 'div' && source.attribute('class') === undefined ? source.attribute('id') : ''
  const names = `${source.tag} ${source.attribute('class')} ${id}`
  return APART_NAME.test(names) || (!isInText && /aside|sidebar/i.test(names))
}
