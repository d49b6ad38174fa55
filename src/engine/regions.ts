import type { Role } from '../blocks/outline.ts'
import { Box, type Flow, isHeading, Line } from './flow.ts'
import { shapeOf, widthOf } from './items.ts'
import { Verdict } from './main-content.ts'
import type { Region } from './split.ts'
import { timeIn } from './times.ts'
import { writeHtml } from './write-html.ts'

interface Group {
  role: Role
  label: string
  from: number
  to: number
}

/** Beyond these, sections and forms share one region for each role, so that the outline stays short. */
const MAX_TITLED_SECTIONS = 6
const MAX_FORMS = 3
const MAX_LABEL_WIDTH = 60
const MIN_SECTION_WIDTH = 100
const MAX_FOOTER_WIDTH = 4000

const SHARED_LABELS = {
  navigation: 'Menu',
  list: 'More links',
  aside: 'Also on this page',
  footer: 'About this site',
  form: 'Forms',
}

const COMMENTS_NAME =
  /(?:^|[^a-z])(?:comments?(?:list|area|s?box)?|kommentare?|commentaires|comentarios|disqus|pinglun|replies|responses)(?![a-z])/i
const COMMENTS_HEADING =
  /^(?:\d+ )?(?:comments?|responses?|replies|thoughts on|kommentare?|commentaires?|coment[aá]rios?|commenti|reacties|комментари\S+|التعليقات|댓글|コメント|(?:网友|最新|全部|热门)?[评評][论論]|留言)(?![a-z])/i
const COPYRIGHT = /©|\(c\) ?\d{4}|copyright|all rights reserved|版[权權]所有|ICP[备证]/i

const namesOf = ({ source }: Box): string =>
  `${source.tag} ${source.attribute('role') ?? ''} ${source.attribute('id') ?? ''} ${source.attribute('class') ?? ''}`

/** Gives every line to one of a few regions, in the order in which they start. */
export function findRegions(flow: Flow, verdicts: Uint8Array, title: string): Region[] {
  const finder = new RegionFinder(flow, verdicts, title)
  return finder.groups
    .filter(({ from, to }) => from < to)
    .sort((a, b) => a.from - b.from)
    .map((group) => {
      const has = (line: Line): boolean => finder.groupOf[line.index] === group
      return {
        role: group.role,
        label: group.label,
        html: writeHtml(flow.root, { from: group.from, to: group.to, has }),
      }
    })
    .filter(({ html }) => html.replaceAll('<hr>', '') !== '')
}

class RegionFinder {
  readonly groups: Group[] = []
  readonly groupOf: Array<Group | undefined>
  private readonly lines: Line[]
  private readonly main: Group
  /** Running sums by line. */
  private readonly sums: Record<
    'main' | 'width' | 'linkWidth' | 'links' | 'itemWidth' | 'controls',
    Float64Array
  >
  private titledSections = 0

  constructor({ root, lines, boxes }: Flow, verdicts: Uint8Array, title: string) {
    this.lines = lines
    this.main = this.groupFor('main', title || 'Main content')
    const leftOut: Group = { role: 'main', label: '', from: 0, to: 0 }
    this.groupOf = lines.map(({ index }) => (verdicts[index] === Verdict.leftOut ? leftOut : undefined))
    for (const { index } of lines)
      if (verdicts[index] === Verdict.main) this.claim(index, index + 1, this.main)
    const inItem = new Uint8Array(lines.length)
    for (const box of boxes) if (box.item !== undefined) inItem.fill(1, box.from, box.to)
    const widths = lines.map(({ text }) => widthOf(text))
    const sum = (amount: (line: Line, width: number) => number): Float64Array => {
      const sums = new Float64Array(lines.length + 1)
      for (const line of lines)
        sums[line.index + 1] = (sums[line.index] as number) + amount(line, widths[line.index] as number)
      return sums
    }
    this.sums = {
      main: sum(({ index }) => Number(verdicts[index] === Verdict.main)),
      width: sum((_, width) => width),
      linkWidth: sum(({ linkChars, text }, width) => (width * linkChars) / (text.length || 1)),
      links: sum(({ links }) => links.length),
      itemWidth: sum(({ index }, width) => width * (inItem[index] as number)),
      controls: sum(({ controls }) => controls),
    }
    for (const box of boxes) if (box.tag === 'form') this.claimForm(box)
    this.claimLandmarks(root)
    this.claimUnnamedFooter()
    for (const line of lines) if (this.groupOf[line.index] === undefined) this.claimSection(line)
    this.claimRest(root)
  }

  private total(name: keyof RegionFinder['sums'], { from, to }: { from: number; to: number }): number {
    return (this.sums[name][to] as number) - (this.sums[name][from] as number)
  }

  private groupFor(role: Role, label = SHARED_LABELS[role as keyof typeof SHARED_LABELS]): Group {
    let group = this.groups.find((other) => other.role === role && other.label === label)
    if (group === undefined) {
      group = { role, label, from: Infinity, to: 0 }
      this.groups.push(group)
    }
    return group
  }

  /** Takes the lines of a range that no group has yet. */
  private claim(from: number, to: number, group: Group): void {
    for (let index = from; index < to; index++) {
      if (this.groupOf[index] !== undefined) continue
      this.groupOf[index] = group
      group.from = Math.min(group.from, index)
      group.to = Math.max(group.to, index + 1)
    }
  }

  /** A form around a whole page keeps only the stretch that has its controls. */
  private claimForm(box: Box): void {
    const lines = this.lines
      .slice(box.from, box.to)
      .filter(({ controls, index }) => controls > 0 && this.groupOf[index] === undefined)
    if (lines.length === 0) return
    const hasRoom = this.groups.filter(({ role }) => role === 'form').length < MAX_FORMS
    const label = formLabel(box, lines.map(({ html }) => html).join(''))
    const group = this.groupFor(
      'form',
      hasRoom || this.groups.some((other) => other.label === label) ? label : undefined,
    )
    if (this.total('main', box) === 0 && this.total('links', box) < 20) this.claim(box.from, box.to, group)
    else for (const { index } of lines) this.claim(index, index + 1, group)
  }

  private claimLandmarks(box: Box): void {
    const mainLines = this.total('main', box)
    if (mainLines === box.to - box.from || box.item !== undefined) return
    const group = mainLines === 0 ? this.landmarkOf(box) : undefined
    if (group !== undefined) this.claim(box.from, box.to, group)
    else if (!box.tag.startsWith('t'))
      for (const child of box.children) if (child instanceof Box) this.claimLandmarks(child)
  }

  private landmarkOf(box: Box): Group | undefined {
    const names = namesOf(box)
    const width = this.total('width', box)
    const linkShare = this.total('linkWidth', box) / (width || 1)
    const isAfterMain = box.from >= this.main.to
    if (box.from > this.main.from && linkShare < 0.6 && width > 60) {
      const isNamed =
        COMMENTS_NAME.test(names) || COMMENTS_HEADING.test(this.lines[box.from]?.text.slice(0, 30) ?? '')
      const count = isNamed ? this.countComments(box) : isAfterMain ? this.datedPosts(box) : 0
      if (count > 0 || (isNamed && width > 300 && this.total('controls', box) === 0))
        return this.commentsGroup(count)
    }
    if (
      isAfterMain &&
      /foot|contentinfo|copyright/i.test(names) &&
      !/(?:entry|post|article|card)[-_]*foot/i.test(names)
    )
      return this.groupFor('footer')
    const isMenu =
      /^nav |navigation|navbar|menu|breadcrumb/i.test(names) ||
      (box.to <= this.main.from && /^header |banner|masthead/.test(names))
    return isMenu && (linkShare > 0.5 || names.startsWith('nav ')) ? this.groupFor('navigation') : undefined
  }

  private commentsGroup(count: number): Group {
    const group = this.groups.find(({ role }) => role === 'comments') ?? this.groupFor('comments', 'Comments')
    const total = count + Number(/\d+/.exec(group.label)?.[0] ?? 0)
    if (total > 0) group.label = `Comments (${total})`
    return group
  }

  /** Boxes that are named as one comment each, or else dated lines, or else like siblings. */
  private countComments(root: Box): number {
    let named = 0
    let alike = 0
    const visit = (box: Box, isInComment: boolean): void => {
      const isComment = /(?:^| )comment(?:[-_]?item)?(?: |$)/i.test(box.source.attribute('class') ?? '')
      const isWrapper = isComment && isInComment && box.parent?.children.length === 1
      if (isComment && !isWrapper && box !== root) named++
      if (box.tag === 'ol' || box.tag === 'ul')
        alike = Math.max(alike, this.total('width', box) > 40 * box.children.length ? box.children.length : 0)
      for (const child of box.children) if (child instanceof Box) visit(child, isComment)
    }
    visit(root, false)
    const dated = this.lines
      .slice(root.from, root.to)
      .filter(({ text }) => text.length < 80 && timeIn(text) !== undefined).length
    return (dated > 0 && named >= 2 * dated ? dated : named) || dated || alike
  }

  /** In any language, comments are like siblings that each have a date and some text that is not a link. */
  private datedPosts({ children }: Box): number {
    const last = children.at(-1)
    if (children.length < 3 || !(last instanceof Box)) return 0
    const isPost = (child: Box | Line): boolean =>
      child instanceof Box &&
      child.item === undefined &&
      child.to - child.from > 1 &&
      child.to - child.from < 40 &&
      shapeOf(child) === shapeOf(last) &&
      this.total('linkWidth', child) < this.total('width', child) / 2 &&
      this.lines.slice(child.from, child.to).some(({ text }) => timeIn(text) !== undefined)
    const count = children.filter(isPost).length
    return count >= Math.max(3, children.length * 0.7) ? count : 0
  }

  private claimUnnamedFooter(): void {
    const line = this.lines
      .slice(Math.max(this.main.to, this.lines.length - 15))
      .find(({ text }) => text.length < 400 && COPYRIGHT.test(text))
    if (line === undefined) return
    let from = line.index
    for (let box: Box | undefined = line.parent; box && box.from >= this.main.to; box = box.parent) {
      if (this.total('width', box) < MAX_FOOTER_WIDTH && this.total('itemWidth', box) === 0) from = box.from
    }
    this.claim(from, this.lines.length, this.groupFor('footer'))
  }

  /** A heading, or a short line just before a title list, names all that follows it in its container. */
  private claimSection(line: Line): void {
    const { index, text } = line
    const isBeforeItems =
      index + 1 < this.lines.length &&
      this.total('itemWidth', { from: index + 1, to: Math.min(index + 3, this.lines.length) }) > 0
    if (
      !(isHeading(line) || (isBeforeItems && line.links.length <= 2)) ||
      this.titledSections >= MAX_TITLED_SECTIONS
    )
      return
    if (
      widthOf(text) > MAX_LABEL_WIDTH ||
      !/\p{L}.*\p{L}/u.test(text) ||
      this.total('itemWidth', { from: index, to: index + 1 }) > 0
    )
      return
    let box = line.parent
    while (box.to <= index + 2 && box.parent !== undefined && box.from >= index - 1) box = box.parent
    let to = index + 1
    for (; to < box.to && (this.groupOf[to] === undefined || this.groupOf[to]?.role === 'form'); to++) {
      const next = this.lines[to] as Line
      if (next.tag === line.tag && isHeading(next) && this.total('itemWidth', { from: to, to: to + 1 }) === 0)
        break
    }
    // An item is never cut in two.
    for (let at: Box | undefined = this.lines[to - 1]?.parent; at && at.from > index; at = at.parent)
      if (at.item) to = Math.max(to, at.to)
    const range = { from: index + 1, to }
    const role = this.roleOf(range)
    if (role === 'navigation' || this.total('width', range) < MIN_SECTION_WIDTH * (role === 'aside' ? 2 : 1))
      return
    this.titledSections++
    this.claim(
      index,
      to,
      this.groupFor(role, text.replace(/\s*(?:[:：]|(?:更多|more) ?[>»]+|更多)$/i, '') || text),
    )
  }

  private roleOf(range: { from: number; to: number }): 'list' | 'navigation' | 'aside' {
    const [width, links, linkWidth] = [
      this.total('width', range),
      this.total('links', range),
      this.total('linkWidth', range),
    ]
    if (this.total('itemWidth', range) > width / 2) return 'list'
    if (links === 0 || linkWidth < width / 2) return 'aside'
    return linkWidth / links >= 28 && links > 1 ? 'list' : 'navigation'
  }

  private claimRest(node: Box | Line): void {
    const range = node instanceof Line ? { from: node.index, to: node.index + 1 } : node
    const width = this.total('width', range)
    const itemWidth = this.total('itemWidth', range)
    const linkShare = this.total('linkWidth', range) / (width || 1)
    const isOfAPiece =
      itemWidth === 0
        ? linkShare > 0.75 || linkShare < 0.1 || width < MIN_SECTION_WIDTH
        : itemWidth > width * 0.85
    const isWhole =
      node instanceof Line ||
      node.item !== undefined ||
      node.tag === 'table' ||
      (isOfAPiece && this.total('main', range) === 0)
    if (!isWhole) for (const child of node.children) this.claimRest(child)
    else if (this.groupOf.slice(range.from, range.to).includes(undefined))
      this.claim(range.from, range.to, this.groupFor(this.roleOf(range)))
  }
}

function formLabel(form: Box, controls: string): string {
  if (controls.includes('type="password"')) return 'Log in'
  const names = `${namesOf(form)} ${form.attributes}`
  if (
    /search|suche|recherche|busca|sousuo|搜/i.test(names + controls) ||
    / name="(?:q|s|query|keywords?|wd)"/.test(controls)
  )
    return 'Search'
  if (/comment|reply/i.test(names) && controls.includes('<textarea')) return 'Write a comment'
  if (/newsletter|subscri|sign-?up/i.test(names + controls)) return 'Subscribe'
  const button = /<button[^>]*>([^<&]{2,30})<|type="submit"[^>]* value="([^"&]{2,30})"/.exec(controls)
  return button ? `Form: ${button[1] ?? button[2]}` : 'Form'
}
