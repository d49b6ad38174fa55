import { englishLabelOf } from '../../i18n/labels.ts'
import { type BlockNode, parseBlock, textIn } from '../../model/block/block-tree.ts'
import type { Label } from '../../model/snapshot/label.ts'
import type { Head, Role } from '../../model/snapshot/outline.ts'
import { type Flow, flowOf } from './flow.ts'

/** A page to print, by regions rather than blocks, so that no table, list or listing is cut in two. */
export interface Printable {
  head: Head
  regions: Array<Label & { role: Role; html: string }>
  /** Prints the other regions after the main ones, each under its label. */
  all: boolean
}

export interface Section {
  isMain: boolean
  /** The label, where the section needs a heading. */
  heading: string | undefined
  html: string
  nodes: BlockNode[]
}

/** Takes out what could steer a terminal: every control character but the tab and the line feed. */
export function printable(text: string): string {
  return text.replace(/\r\n?|[\f\u2028\u2029]/g, '\n').replace(/[^\P{Cc}\t\n]/gu, '')
}

/** Main content first. A page that has none shows the rest. */
export function sectionsOf({ regions, all }: Printable): { shown: Section[]; hidden: BlockNode[][] } {
  const main = regions.filter(({ role }) => role === 'main')
  const others = regions.filter(({ role }) => role !== 'main')
  const showsOthers = all || main.length === 0
  return {
    shown: [...main, ...(showsOthers ? others : [])].map(sectionOf),
    hidden: showsOthers ? [] : others.map(({ html }) => parseBlock(printable(html))),
  }
}

function sectionOf(region: Printable['regions'][number]): Section {
  const { role, html } = region
  const label = englishLabelOf(region)
  const nodes = parseBlock(printable(html))
  const heading = role === 'main' || startsWithHeading(nodes, label) ? undefined : printable(label)
  return { isMain: role === 'main', heading, html: printable(html), nodes }
}

function startsWithHeading([first]: BlockNode[], label: string): boolean {
  if (first === undefined || typeof first === 'string') return false
  return /^h\d$/.test(first.tag) ? textIn(first).trim() === label : startsWithHeading(first.children, label)
}

export function bylineOf({ author, date }: Head): string {
  return printable([author, date?.slice(0, 10)].filter(Boolean).join(', '))
}

/** The title, the byline and the sections, as one flow. A body that begins with the title does not repeat it. */
export function pageFlow(head: Head, sections: Section[]): Flow[] {
  const title = printable(head.title)
  const byline = bylineOf(head)
  const body = sections.flatMap(sectionFlow)
  const [first] = body
  const isRepeat =
    first !== undefined &&
    'content' in first &&
    first.content.every((node) => typeof node === 'string') &&
    first.content.join('').trim() === title
  const opening: Flow[] = title === '' ? [] : [{ kind: 'heading', level: 1, content: [title] }]
  if (byline !== '') opening.push({ kind: 'paragraph', content: [byline] })
  return opening.concat(body.slice(isRepeat ? 1 : 0))
}

/** Nothing may be left of a section once its footnotes are taken out. */
function sectionFlow({ isMain, heading, nodes }: Section): Flow[] {
  const flow = flowOf(nodes)
  if (isMain || flow.length === 0) return flow
  const label: Flow[] = heading ? [{ kind: 'heading', level: 2, content: [heading] }] : []
  return [{ kind: 'rule' }, ...label, ...flow]
}

/** Puts a marker before the first line, and indents the others below it. */
export function hang(marker: string, text: string, indent = marker.length): string {
  return (marker + text.replace(/\n(?!\n)/g, `\n${' '.repeat(indent)}`)).trimEnd()
}
