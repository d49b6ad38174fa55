import { type Label, type LabelKind, labelIn } from '../../model/snapshot/label.ts'
import type { Role } from '../../model/snapshot/outline.ts'
import { Box, type Flow, isHeading, Line, namesOf, type Range, type Selection } from '../clean/flow.ts'
import { Verdict } from '../content/verdict.ts'
import { countComments } from '../extract/comments.ts'
import { Totals } from '../extract/totals.ts'
import { type FormPlace, placeForms } from '../forms/placement.ts'
import type { Region } from './split.ts'
import { writeHtml } from './write-html.ts'

interface Group extends Range, Label {
  role: Role
}

/** Beyond this many, sections share one region for each role, so that the outline stays short. */
const MAX_TITLED_SECTIONS = 6
const MIN_REGION_WIDTH = 60
const MAX_SECTION_LINES = 400
const MAX_LABEL_WIDTH = 60
const MIN_SECTION_WIDTH = 100
const MAX_FOOTER_WIDTH = 4000

const COPYRIGHT = /©|\(c\) ?\d{4}|copyright|all rights reserved|版[权權]所有|ICP[备证]/i

/** Gives every line to one of a few regions, in the order in which they start. */
export function findRegions(flow: Flow, verdicts: Uint8Array, title: string): Region[] {
  const finder = new RegionFinder(flow, verdicts, title)
  return finder.groups
    .filter(({ from, to }) => from < to)
    .sort((a, b) => a.from - b.from)
    .map((group) => {
      const html = writeHtml(flow.root, new LinesOf(group, finder.groupOf))
      return { role: group.role, ...labelIn(group), html }
    })
    .filter(({ html }) => !/^(?:<hr>)*$/.test(html))
}

class LinesOf implements Selection {
  readonly from: number
  readonly to: number
  private readonly group: Group
  private readonly groupOf: Array<Group | undefined>

  constructor(group: Group, groupOf: Array<Group | undefined>) {
    this.from = group.from
    this.to = group.to
    this.group = group
    this.groupOf = groupOf
  }

  has(line: Line): boolean {
    return this.groupOf[line.index] === this.group
  }
}

class RegionFinder {
  readonly groups: Group[] = []
  readonly groupOf: Array<Group | undefined>
  private readonly lines: Line[]
  private readonly main: Group
  private readonly totals: Totals
  /** The headline, or else the first main line. */
  private readonly start: number
  private titledSections = 0

  constructor(flow: Flow, verdicts: Uint8Array, title: string) {
    const { root, lines } = flow
    this.lines = lines
    this.main = this.groupFor('main', title)
    const leftOut: Group = { role: 'main', label: '', from: 0, to: 0 }
    this.groupOf = new Array<Group | undefined>(lines.length).fill(undefined)
    const headline = verdicts.indexOf(Verdict.leftOut)
    if (headline >= 0) this.groupOf[headline] = leftOut
    this.totals = new Totals(flow, verdicts)
    const forms = placeForms(flow, verdicts, this.totals)
    for (const form of forms) this.claimForm(form)
    this.claimMain(verdicts)
    this.start = verdicts.findIndex(Boolean)
    this.claimLandmarks(root)
    this.claimUnnamedFooter()
    this.claimSections()
    this.claimRest(root)
    this.foldCrumbs()
    for (const form of forms) this.uniteForm(form)
  }

  private groupFor(role: Role, label = '', kind?: LabelKind): Group {
    let group = this.groups.find(
      (other) => other.role === role && other.label === label && other.kind === kind,
    )
    if (group === undefined) {
      group = { role, label, kind, from: this.lines.length, to: 0 }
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

  private claimMain(verdicts: Uint8Array): void {
    for (let index = 0; index < verdicts.length; index++)
      if (verdicts[index] === Verdict.main) this.claim(index, index + 1, this.main)
  }

  private claimSections(): void {
    for (const line of this.lines) if (this.groupOf[line.index] === undefined) this.claimSection(line)
  }

  private claimForm({ lines, role, kind }: FormPlace): void {
    if (role === undefined) return
    const group = role === 'main' ? this.main : this.groupFor(role, '', kind)
    for (const { index } of lines) this.claim(index, index + 1, group)
  }

  /** Whatever was claimed since, all of a form's controls end up with its first. */
  private uniteForm({ lines }: FormPlace): void {
    const withControls = lines.filter(({ controls }) => controls > 0)
    const group = this.groupOf[(withControls[0] as Line).index] as Group
    for (const { index } of withControls) {
      this.groupOf[index] = undefined
      this.claim(index, index + 1, group)
    }
  }

  /** A few words do not earn an entry in the outline: they join the menu or the footer. */
  private foldCrumbs(): void {
    const widths = new Map<Group | undefined, number>()
    for (const { index, width, pictures, controls } of this.lines) {
      widths.set(
        this.groupOf[index],
        (widths.get(this.groupOf[index]) ?? 0) +
          width +
          ((pictures.length + controls) * MIN_REGION_WIDTH) / 3,
      )
    }
    const hosts = this.groups.filter(
      ({ role, from, to }) => (role === 'navigation' || role === 'footer') && from < to,
    )
    for (const crumb of this.groups) {
      if ((crumb.role !== 'list' && crumb.role !== 'aside') || (widths.get(crumb) ?? 0) >= MIN_REGION_WIDTH)
        continue
      const host = hosts.find(({ role }) => (role === 'footer') === crumb.from >= this.main.to) ?? hosts[0]
      if (host === undefined) return
      for (let index = crumb.from; index < crumb.to; index++)
        if (this.groupOf[index] === crumb) this.groupOf[index] = undefined
      this.claim(crumb.from, crumb.to, host)
      crumb.to = 0
    }
  }

  private claimLandmarks(box: Box): void {
    const mainLines = this.totals.main(box)
    if (mainLines === box.to - box.from || box.item !== undefined) return
    const group = mainLines === 0 ? this.landmarkOf(box) : undefined
    if (group !== undefined) this.claim(box.from, box.to, group)
    else if (!box.tag.startsWith('t'))
      for (const child of box.children) if (child instanceof Box) this.claimLandmarks(child)
  }

  private landmarkOf(box: Box): Group | undefined {
    const names = namesOf(box)
    const width = this.totals.width(box)
    const linkShare = this.totals.linkWidth(box) / (width || 1)
    // A stray main line or two may come later.
    const isAfterMain =
      this.totals.main({ from: box.from, to: this.main.to }) <= this.totals.main(this.main) / 10
    if (box.from > this.main.from && linkShare < 0.6 && width > 60) {
      const count = countComments(box, this.lines, this.totals, isAfterMain)
      if (count !== undefined) return this.commentsGroup(count)
    }
    if (
      isAfterMain &&
      /foot|contentinfo|copyright| bottom $/i.test(names) &&
      !/(?:entry|post|article|card)[-_]*foot/i.test(names)
    )
      return this.groupFor('footer')
    const isMenu =
      /^nav |navigation|navbar|menu|breadcrumb/i.test(names) ||
      (box.to <= this.main.from && /^header |banner|masthead/.test(names))
    return isMenu && (linkShare > 0.5 || names.startsWith('nav ')) ? this.groupFor('navigation') : undefined
  }

  private commentsGroup(count: number): Group {
    const group = this.groupFor('comments')
    group.count = (group.count ?? 0) + count
    return group
  }

  private claimUnnamedFooter(): void {
    const line = this.lines
      .slice(Math.max(this.main.to, this.lines.length - 15))
      .find(({ text }) => text.length < 400 && COPYRIGHT.test(text))
    if (line === undefined) return
    let from = line.index
    for (let box: Box | undefined = line.parent; box && box.from >= this.main.to; box = box.parent) {
      if (this.totals.width(box) < MAX_FOOTER_WIDTH && this.totals.itemWidth(box) === 0) from = box.from
    }
    this.claim(from, this.lines.length, this.groupFor('footer'))
  }

  /** A heading, or a short line just before a title list, names all that follows it in its container. */
  private claimSection(line: Line): void {
    const { index, text } = line
    const isBeforeItems =
      index + 1 < this.lines.length &&
      this.totals.itemWidth({ from: index + 1, to: Math.min(index + 3, this.lines.length) }) > 0
    if (
      !(isHeading(line) || (isBeforeItems && line.links.length <= 2)) ||
      this.titledSections >= MAX_TITLED_SECTIONS
    )
      return
    const isPlainTitle = isHeading(line) && line.linkChars === 0
    if (
      text.startsWith('▶') ||
      line.width > (isPlainTitle ? MAX_LABEL_WIDTH : MAX_LABEL_WIDTH / 2) ||
      !/\p{L}.*\p{L}/u.test(text) ||
      this.totals.itemWidth({ from: index, to: index + 1 }) > 0
    )
      return
    let box = line.parent
    while (box.to <= index + 2 && box.parent !== undefined && box.from >= index - 1) box = box.parent
    let to = index + 1
    let width = 0
    for (
      ;
      to < Math.min(box.to, index + MAX_SECTION_LINES) &&
      (this.groupOf[to] === undefined || this.groupOf[to]?.role === 'form');
      to++
    ) {
      const next = this.lines[to] as Line
      if (this.groupOf[to] === undefined) width += next.width
      if (next.tag === line.tag && isHeading(next) && this.totals.itemWidth({ from: to, to: to + 1 }) === 0)
        break
    }
    // An item is never cut in two.
    for (let at: Box | undefined = this.lines[to - 1]?.parent; at && at.from > index; at = at.parent)
      if (at.item) to = Math.max(to, at.to)
    const range = { from: index + 1, to }
    const role = this.roleOf(range)
    if (role === 'navigation' || width < MIN_SECTION_WIDTH * (role === 'aside' ? 2 : 1)) return
    this.titledSections++
    this.claim(
      index,
      to,
      this.groupFor(role, text.replace(/\s*(?:[:：]|(?:更多|more) ?[>»]+|更多)$/i, '') || text),
    )
  }

  private roleOf(range: Range): 'list' | 'navigation' | 'aside' {
    const [width, links, linkWidth] = [
      this.totals.width(range),
      this.totals.links(range),
      this.totals.linkWidth(range),
    ]
    if (this.totals.itemWidth(range) > width / 2) return 'list'
    // A logo, a motto or a greeting above the content is part of the site's header.
    if (links === 0 || linkWidth < width / 2)
      return range.to <= this.start && width < MIN_SECTION_WIDTH ? 'navigation' : 'aside'
    return linkWidth / links >= 28 && links > 1 ? 'list' : 'navigation'
  }

  private claimRest(node: Box | Line): void {
    const range = node instanceof Line ? { from: node.index, to: node.index + 1 } : node
    const width = this.totals.width(range)
    const itemWidth = this.totals.itemWidth(range)
    const linkShare = this.totals.linkWidth(range) / (width || 1)
    const isOfAPiece =
      itemWidth === 0
        ? linkShare > 0.75 || linkShare < 0.1 || width < MIN_SECTION_WIDTH
        : itemWidth > width * 0.85
    const isWhole =
      node instanceof Line ||
      node.item !== undefined ||
      node.tag === 'table' ||
      (isOfAPiece && this.totals.main(range) === 0)
    if (!isWhole) for (const child of node.children) this.claimRest(child)
    else if (this.groupOf.slice(range.from, range.to).includes(undefined))
      this.claim(range.from, range.to, this.groupFor(this.roleOf(range)))
  }
}
