import { type BlockElement, type BlockNode, textIn } from '../../model/block/block-tree.ts'
import { texOf } from './tex.ts'

/** What text and Markdown can say. HTML nests anything in anything; here inline content only sits in leaves. */
export type Flow =
  | { kind: 'paragraph'; content: BlockNode[] }
  | { kind: 'heading'; level: number; content: BlockNode[] }
  | { kind: 'list'; start: number | undefined; items: Flow[][] }
  | { kind: 'quote'; flow: Flow[] }
  | { kind: 'code'; language: string; text: string }
  | { kind: 'math'; tex: string }
  | { kind: 'table'; hasHeader: boolean; rows: Flow[][][] }
  | { kind: 'rule' }

/** Each level indents every line below it, so deeper lists and quotations are laid flat. */
const MAX_NESTING = 16

/** Spans are filled with empty cells in this many columns, so a few bytes cannot ask for millions. */
const MAX_SPANNED_COLUMNS = 40

const tags = (names: string): Set<string> => new Set(names.split(' '))
const BLOCK_TAGS = tags(
  'p h1 h2 h3 h4 h5 h6 pre blockquote hr div ul ol li dl dt dd figure figcaption details summary table caption thead tbody tfoot tr td th form fieldset legend',
)
/** What is typed into these, or chosen in them, is not the page's text. */
const CONTROL_TAGS = tags('input select textarea')
const STYLED_AS: Record<string, string> = {
  dt: 'b',
  th: 'b',
  summary: 'b',
  legend: 'b',
  caption: 'i',
  figcaption: 'i',
}

interface Scope {
  /** Inline elements that are open around blocks, such as a link around a card. Each leaf gets its own. */
  wrappers: BlockElement[]
  nesting: number
}

export function flowOf(
  nodes: BlockNode[],
  scope: Scope = { wrappers: [], nesting: 0 },
  flow: Flow[] = [],
): Flow[] {
  let run: BlockNode[] = []
  const endRun = (): void => {
    if (run.some(isVisible)) flow.push({ kind: 'paragraph', content: wrap(run, scope) })
    run = []
  }
  for (const node of nodes) {
    if (typeof node !== 'string' && holdsBlock(node)) {
      endRun()
      addBlock(node, scope, flow)
    } else if (
      isBreak(node) &&
      isBreak(run.findLast((before) => typeof before !== 'string' || /\S/.test(before)))
    ) {
      // Old pages and forums part their paragraphs with two breaks.
      endRun()
    } else if (typeof node === 'string' || !isControl(node)) run.push(node)
  }
  endRun()
  return flow
}

function addBlock(element: BlockElement, scope: Scope, flow: Flow[]): void {
  const { tag, children, attributes } = element
  const deeper = scope.nesting < MAX_NESTING && { ...scope, nesting: scope.nesting + 1 }
  if (tag === 'hr') flow.push({ kind: 'rule' })
  else if (tag === 'math') flow.push({ kind: 'math', tex: texOf(element) })
  else if (tag === 'pre') addCode(element, flow)
  else if (/^h\d$/.test(tag)) {
    for (const part of flowOf(children, scope)) {
      flow.push(part.kind === 'paragraph' ? { ...part, kind: 'heading', level: Number(tag[1]) } : part)
    }
  } else if (deeper && tag === 'blockquote') {
    const quoted = flowOf(children, deeper)
    if (quoted.length > 0) flow.push({ kind: 'quote', flow: quoted })
  } else if (deeper && (tag === 'ul' || tag === 'ol')) {
    const items = itemsOf(children, deeper)
    const start =
      tag === 'ul' ? undefined : /^\d{1,8}$/.test(attributes.start ?? '') ? Number(attributes.start) : 1
    addList(start, items, flow)
  } else if (deeper && tag === 'table') addTable(element, deeper, flow)
  else {
    const style = STYLED_AS[tag] ?? (BLOCK_TAGS.has(tag) ? undefined : tag)
    const isNew = style !== undefined && scope.wrappers.every((wrapper) => wrapper.tag !== style)
    flowOf(
      children,
      isNew ? { ...scope, wrappers: [...scope.wrappers, { ...element, tag: style }] } : scope,
      flow,
    )
  }
}

/** Editors often end a list and begin another for each item. To a reader they are one. */
function addList(start: number | undefined, items: Flow[][], flow: Flow[]): void {
  const last = flow.at(-1)
  if (
    last?.kind === 'list' &&
    start === (last.start === undefined ? undefined : last.start + last.items.length)
  ) {
    for (const item of items) last.items.push(item)
  } else if (items.length > 0) flow.push({ kind: 'list', start, items })
}

/** Pages often put a sub-list beside its item instead of inside it. */
function itemsOf(children: BlockNode[], scope: Scope): Flow[][] {
  const items: Flow[][] = []
  for (const child of children) {
    const last = typeof child !== 'string' && child.tag === 'li' ? undefined : items.at(-1)
    const item = flowOf([child], scope, last)
    if (item !== last && item.length > 0) items.push(item)
  }
  return items
}

function addCode(pre: BlockElement, flow: Flow[]): void {
  const text = linesIn(pre)
    .replace(/^(?:[ \t]*\n)+/, '')
    .trimEnd()
  const code = pre.children.find((child) => typeof child !== 'string' && child.tag === 'code')
  const language = languageOf((code as BlockElement | undefined) ?? pre)
  if (text !== '')
    flow.push(language === 'math' ? { kind: 'math', tex: text } : { kind: 'code', language, text })
}

/** Highlighters often give each line an element of its own. */
function linesIn(node: BlockNode): string {
  if (typeof node === 'string' || node.tag === 'br') return textIn(node)
  const text = node.children.map(linesIn).join('')
  return BLOCK_TAGS.has(node.tag) && node.tag !== 'td' && !text.endsWith('\n') ? `${text}\n` : text
}

export function languageOf({ attributes }: BlockElement): string {
  return /^language-([\w+#.-]+)$/.exec(attributes.class ?? '')?.[1] ?? ''
}

function addTable(table: BlockElement, scope: Scope, flow: Flow[]): void {
  const rows: Flow[][][] = []
  let hasHeader = false
  /** For each column, how many more rows a cell from above covers. */
  const covered: number[] = []
  const addRow = (cells: BlockElement[], isHead: boolean): void => {
    const row: Flow[][] = []
    for (const cell of cells) {
      while ((covered[row.length] ?? 0) > 0) row.push([])
      const end = Math.min(row.length + spanOf(cell.attributes.colspan), MAX_SPANNED_COLUMNS)
      for (let column = row.length; column < end; column++) covered[column] = spanOf(cell.attributes.rowspan)
      row.push(flowOf([cell], scope))
      while (row.length < end) row.push([])
    }
    covered.forEach((count, column) => {
      covered[column] = count - 1
    })
    if (row.every((cell) => cell.length === 0)) return
    const isTitle = (cell: BlockElement): boolean => cell.tag === 'th' || !isVisible(cell)
    if (rows.length === 0) hasHeader = isHead || cells.every(isTitle)
    rows.push(row)
  }
  const visit = ({ tag, children }: BlockElement): void => {
    for (const child of children) {
      if (typeof child === 'string' || !['thead', 'tbody', 'tfoot', 'tr'].includes(child.tag))
        flowOf([child], scope, flow)
      else if (child.tag !== 'tr') visit(child)
      else
        addRow(
          child.children.filter((cell) => typeof cell !== 'string'),
          tag === 'thead',
        )
    }
  }
  visit(table)
  if (rows.length > 0) flow.push({ kind: 'table', hasHeader, rows })
}

function spanOf(text: string | undefined): number {
  return Math.max(1, Number.parseInt(text ?? '', 10) || 1)
}

function wrap(content: BlockNode[], { wrappers }: Scope): BlockNode[] {
  return wrappers.reduceRight((children, wrapper) => [{ ...wrapper, children }], content)
}

/** Asked at every level of a deep tree, so each answer is kept. */
const blockHolders = new WeakMap<BlockElement, boolean>()

function holdsBlock(element: BlockElement): boolean {
  if (element.tag === 'math') return element.attributes.display === 'block'
  if (BLOCK_TAGS.has(element.tag)) return true
  const holds =
    blockHolders.get(element) ??
    element.children.some((child) => typeof child !== 'string' && holdsBlock(child))
  blockHolders.set(element, holds)
  return holds
}

function isBreak(node: BlockNode | undefined): boolean {
  return typeof node === 'object' && node.tag === 'br'
}

function isVisible(node: BlockNode): boolean {
  return typeof node === 'string' ? /\S/.test(node) : node.tag === 'img' || node.children.some(isVisible)
}

export function isControl({ tag }: BlockElement): boolean {
  return CONTROL_TAGS.has(tag)
}
