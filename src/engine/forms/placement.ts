import type { LabelKind } from '../../model/snapshot/label.ts'
import { type Box, type Flow, type Line, namesOf, type Range } from '../clean/flow.ts'
import { Verdict } from '../content/verdict.ts'
import { showsPrice } from '../extract/items.ts'
import type { Totals } from '../extract/totals.ts'
import { namedForms } from './spans.ts'

/** Lines that must share a region, since a form cannot be sent in pieces. */
export interface FormPlace {
  lines: Line[]
  /** A card's form has no role of its own: it goes wherever its card does. */
  role: 'main' | 'form' | undefined
  kind: LabelKind | undefined
}

/** One form, or several whose lines overlap. */
interface Cluster extends Range {
  box: Box | undefined
}

/** A form with this share of a page's links is wrapped around the page, as ASP.NET does. */
export const WRAPPER_LINK_SHARE = 0.8
export const MIN_WRAPPER_LINKS = 3

/** What a control counts for, beside text. */
const CONTROL_WIDTH = 40
const MAX_LABEL_WIDTH = 80
const MAX_ROW_LINES = 30
/** A form's own instructions may be this long. More is an article that happens to lie in a form. */
const MAX_INSTRUCTIONS_WIDTH = 3000
/** Controls in this many places of a text belong to it, as in a quiz. */
const MIN_SPREAD = 4
/** With more links than this besides its main content, a form holds a menu. */
const MAX_FORM_LINKS = 20

/**
 * Decides where each form goes. A form that the page is about is main, with all its text. One that lies
 * around an article keeps only its controls and their labels, so that the article is split and read as usual.
 */
export function placeForms(flow: Flow, verdicts: Uint8Array, totals: Totals): FormPlace[] {
  const pageLinks = totals.links(flow.root)
  const isMain = ({ index }: Line): boolean => verdicts[index] === Verdict.main
  return clustersOf(flow).flatMap((cluster): FormPlace | [] => {
    const all = flow.lines.slice(cluster.from, cluster.to)
    const withControls = all.filter(({ controls }) => controls > 0)
    if (withControls.length === 0) return []
    const labelled = linesAtControls(withControls, flow.lines, cluster)
    const own = all.filter((line) => labelled.has(line))
    const rest = all.filter((line) => !labelled.has(line))
    const links = totals.links(cluster)
    const isWrapper = links >= MIN_WRAPPER_LINKS && links >= WRAPPER_LINK_SHARE * pageLinks
    const holdsMenu = sum(rest, (line) => (isMain(line) ? 0 : line.links.length)) >= MAX_FORM_LINKS
    const kind = kindOf(cluster.box, withControls.map(({ html }) => html).join(''))
    if (!all.some(isMain)) {
      const isCard = (all.some(showsPrice) && links > 0) || totals.itemWidth(cluster) > 0
      return { lines: holdsMenu ? own : all, role: isCard && !holdsMenu ? undefined : 'form', kind }
    }
    const formWidth = sum(own.filter(isMain), ({ width, controls }) => width + controls * CONTROL_WIDTH)
    const textWidth = sum(rest.filter(isMain), ({ width }) => width)
    const spread = own.filter(
      (line) => isMain(line) && !labelled.has(flow.lines[line.index - 1] as Line),
    ).length
    const isAboutForm =
      3 * formWidth >= textWidth ||
      (!isWrapper && (textWidth <= MAX_INSTRUCTIONS_WIDTH || spread >= MIN_SPREAD))
    if (!isAboutForm) return { lines: own, role: 'form', kind }
    return { lines: holdsMenu ? own : all, role: 'main', kind }
  })
}

function sum(lines: Line[], amountOf: (line: Line) => number): number {
  return lines.reduce((total, line) => total + amountOf(line), 0)
}

function clustersOf({ root, boxes, lines }: Flow): Cluster[] {
  const ranges: Cluster[] = boxes
    .filter(({ tag }) => tag === 'form')
    .map((box) => ({ from: box.from, to: box.to, box }))
  const detached = new Map<string, Cluster>()
  for (const { html, index } of root.detachedForms?.size ? lines : []) {
    for (const id of namedForms(html)) {
      const from = detached.get(id)?.from ?? Math.max(0, index - Number(isLabel(lines[index - 1])))
      detached.set(id, { from, to: index + 1, box: undefined })
    }
  }
  const clusters: Cluster[] = []
  for (const range of [...ranges, ...detached.values()].sort((a, b) => a.from - b.from)) {
    const last = clusters.at(-1)
    if (last !== undefined && range.from < last.to) last.to = Math.max(last.to, range.to)
    else clusters.push(range)
  }
  return clusters
}

function isLabel(line: Line | undefined): boolean {
  return line?.controls === 0 && line.links.length === 0 && line.width <= MAX_LABEL_WIDTH
}

/** The lines with controls, and those that say what the controls are for. */
function linesAtControls(withControls: Line[], lines: Line[], { from, to }: Range): Set<Line> {
  const found = new Set(withControls)
  for (const line of withControls) {
    const before = lines[line.index - 1]
    if (before !== undefined && isLabel(before)) found.add(before)
    let row: Box | undefined
    for (let box: Box | undefined = line.parent; box && box.to - box.from <= MAX_ROW_LINES; box = box.parent)
      if (box.item !== undefined || /^(?:tr|li|fieldset)$/.test(box.tag)) row = box
    for (const other of row ? lines.slice(row.from, row.to) : []) found.add(other)
  }
  for (const line of lines.slice(from, to)) if (line.html.includes('<label')) found.add(line)
  return found
}

/** What a reader would call a form, given the HTML of the lines that hold its controls. */
function kindOf(form: Box | undefined, html: string): LabelKind | undefined {
  const controls = html.replace(/<input type="hidden"[^>]*>/g, '')
  if (controls.includes('type="password"')) return 'login'
  const names = form === undefined ? '' : `${namesOf(form)} ${form.attributes}`
  if (
    /search|suche|recherche|busca|sousuo|搜/i.test(names + controls) ||
    / name="(?:q|s|query|keywords?|wd)"/.test(controls)
  )
    return 'search'
  if (/comment|reply/i.test(names) && controls.includes('<textarea')) return 'reply'
  if (/newsletter|subscri/i.test(names + controls)) return 'subscribe'
  return undefined
}
