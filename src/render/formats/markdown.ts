import type { BlockNode } from '../../model/block/block-tree.ts'
import { type Flow, flowOf } from './flow.ts'
import { takeFootnotes } from './footnotes.ts'
import { writeNode } from './markdown-escape.ts'
import { inlineMarkdown } from './markdown-inline.ts'
import { hang, type Printable, pageFlow, sectionsOf } from './printable.ts'
import { safeTex } from './tex.ts'

/** GitHub-flavoured Markdown, with `$` for maths. */
export function renderMarkdown(page: Printable): string {
  const { shown, hidden } = sectionsOf(page)
  const notes = takeFootnotes(
    shown.map(({ nodes }) => nodes),
    hidden,
    page.head.url,
  )
  const flow = pageFlow(page.head, shown)
  const definitions = notes.map((note, index) => hang(`[^${index + 1}]: `, write(flowOf(note)), 4))
  return `${[write(flow), ...definitions].join('\n\n')}\n`
}

function write(flow: Flow[], isTight = false): string {
  let isSecondList = false
  const parts = flow.map((part, index) => {
    // Two numbered lists in a row would read back as one, unless their markers differ.
    const before = flow[index - 1]
    isSecondList =
      part.kind === 'list' && before?.kind === 'list' && before.start !== undefined && !isSecondList
    return writePart(part, isSecondList)
  })
  return parts.filter(Boolean).join(isTight ? '\n' : '\n\n')
}

function writePart(part: Flow, isSecondList: boolean): string {
  switch (part.kind) {
    case 'paragraph':
      return inlineMarkdown(part.content)
    case 'heading': {
      const text = inlineMarkdown(part.content, { isOneLine: true, within: ['strong'] })
      return text && `${'#'.repeat(part.level)} ${text.replace(/#$/, '\\#')}`
    }
    case 'list': {
      const isTight = part.items.every(isSimpleItem)
      const markerOf = (index: number): string =>
        part.start === undefined ? '- ' : `${part.start + index}${isSecondList ? ')' : '.'} `
      return part.items
        .map((item, index) => hang(markerOf(index), write(item, isTight)))
        .join(isTight ? '\n' : '\n\n')
    }
    case 'quote':
      return write(part.flow).replace(/^/gm, '> ').replace(/^> $/gm, '>')
    case 'code':
      return writeNode({ type: 'code', lang: part.language, value: part.text })
    case 'math':
      return part.tex && `$$\n${safeTex(part.tex)}\n$$`
    case 'table':
      return writeTable(part.rows, part.hasHeader)
    case 'rule':
      return '***'
  }
}

/** One paragraph, and perhaps a list below it. A list that starts past 1 needs a blank line first. */
function isSimpleItem([first, second, third]: Flow[]): boolean {
  if (second === undefined) return true
  return (
    first?.kind === 'paragraph' && second.kind === 'list' && (second.start ?? 1) === 1 && third === undefined
  )
}

function writeTable(rows: Flow[][][], hasHeader: boolean): string {
  const columns = rows.reduce((most, row) => Math.max(most, row.length), 0)
  const cells = rows.map((row, index) =>
    row.map((cell) => {
      const within = hasHeader && index === 0 ? ['strong'] : []
      return inlineMarkdown(linesOf(cell), { isOneLine: true, within }).replaceAll('|', '\\|')
    }),
  )
  // Markdown has no table without a header. Other rows may be short.
  const titles = (hasHeader && cells.shift()) || []
  const header = Array.from({ length: columns }, (_, column) => titles[column] ?? '')
  return [header, header.map(() => '---'), ...cells].map((row) => `| ${row.join(' | ')} |`).join('\n')
}

/** A cell holds one line of Markdown, so its blocks become inline content with breaks between. */
function linesOf(flow: Flow[]): BlockNode[] {
  const element = (tag: string, children: BlockNode[] = [], attributes = {}): BlockNode => ({
    tag,
    attributes,
    children,
  })
  const lineBreak = element('br')
  return flow.flatMap((part): BlockNode[] => {
    switch (part.kind) {
      case 'paragraph':
      case 'heading':
        return [...part.content, lineBreak]
      case 'list':
        return part.items.flatMap((item, index) => [
          part.start === undefined ? '• ' : `${part.start + index}. `,
          ...linesOf(item),
        ])
      case 'quote':
        return linesOf(part.flow)
      case 'code':
        return part.text.split('\n').flatMap((line) => [element('code', [line]), lineBreak])
      case 'math':
        return [element('code', [part.tex], { class: 'language-math' }), lineBreak]
      case 'table':
        return part.rows.flatMap((row) => [
          ...row.flatMap((cell) => [...linesOf(cell).slice(0, -1), ' ']),
          lineBreak,
        ])
      default:
        return []
    }
  })
}
