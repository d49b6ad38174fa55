import { type BlockNode, textIn } from '../../model/block/block-tree.ts'
import { type Flow, isControl } from './flow.ts'
import { hang, type Printable, pageFlow, sectionsOf } from './printable.ts'
import { texOf } from './tex.ts'

/** Plain text: a paragraph a line, a blank line between them, and tabs between a table's cells. */
export function renderText(page: Printable): string {
  return `${write(pageFlow(page.head, sectionsOf(page).shown), '\n\n')}\n`
}

function write(flow: Flow[], between: string): string {
  return flow.map(writePart).filter(Boolean).join(between)
}

function writePart(part: Flow): string {
  switch (part.kind) {
    case 'paragraph':
    case 'heading':
      return part.content
        .map(inlineText)
        .join('')
        .replace(/ +/g, ' ')
        .replace(/ ?\n ?/g, '\n')
        .trim()
    case 'list':
      return part.items
        .map((item) => write(item, '\n'))
        .map((text, index) => text && hang(part.start === undefined ? '- ' : `${part.start + index}. `, text))
        .filter(Boolean)
        .join('\n')
    case 'quote':
      return write(part.flow, '\n\n').replace(/^(?=.)/gm, '> ')
    case 'code':
      return part.text
    case 'math':
      return part.tex
    case 'table':
      return part.rows
        .map((row) =>
          row
            .map((cell) => write(cell, ' ').replace(/\s+/g, ' '))
            .join('\t')
            .trimEnd(),
        )
        .join('\n')
    case 'rule':
      return '* * *'
  }
}

function inlineText(node: BlockNode): string {
  if (typeof node === 'string') return node.replace(/\s+/g, ' ')
  const { tag, attributes, children } = node
  if (tag === 'br') return textIn(node)
  if (tag === 'math') return texOf(node)
  if (tag === 'img') return attributes.alt?.trim() ? ` [${inlineText(attributes.alt.trim())}] ` : ' '
  if (tag === 'rp' || isControl(node)) return ''
  const text = children.map(inlineText).join('')
  // Without a sign, 10² would read as 102.
  if (tag === 'sup' && /^[-−+]?\d+$/.test(text)) return `^${text}`
  return tag === 'rt' ? `(${text})` : tag === 'q' ? `“${text}”` : tag === 'button' ? ` ${text} ` : text
}
