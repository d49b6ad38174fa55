import { Element } from './tree.ts'
import { treeAdapter } from './tree-adapter.ts'

/** Columns, rules and drawings, which would be ruined by reflowing. */
const ALIGNED = /\S(?: {3}|\t)|[-=+|_*#]{4}|[{};]$/m
/** A shorter line was ended by its writer, not by the margin. */
const MIN_WRAPPED_CHARS = 50

/** Turns plain text into paragraphs that reflow on a narrow screen, with live links. */
export function plainTextTree(text: string): Element {
  const root = new Element('#text')
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colour codes start with one
  const uncoloured = text.replace(/\x1b\[[\d;]{0,20}m/g, '')
  const paragraphs = uncoloured.replace(/\r\n?|\f/g, '\n').split(/\n[ \t]*(?=\n)/)
  for (const paragraph of paragraphs) {
    const lines = paragraph.split('\n').filter((line) => line !== '')
    if (lines.length === 0) continue
    const element = new Element(lines.length > 1 && ALIGNED.test(paragraph) ? 'pre' : 'p')
    treeAdapter.appendChild(root, element)
    lines.forEach((line, index) => {
      appendLinked(element, line)
      const isWrapped =
        line.length >= MIN_WRAPPED_CHARS &&
        line.length <= 100 &&
        !/^\s*(?:[-*•>[]|\d+[.):-])/.test(lines[index + 1] ?? '')
      treeAdapter.appendChild(element, element.tag === 'pre' || isWrapped ? '\n' : new Element('br'))
    })
  }
  root.chars = text.length
  return root
}

export const isPlainText = (root: Element): boolean => root.tag === '#text'

function appendLinked(parent: Element, line: string): void {
  line.split(/(https?:\/\/[^\s<>"]{0,2000}[\w/])/).forEach((part, index) => {
    const holder = index % 2 === 0 ? parent : new Element('a', [{ name: 'href', value: part }])
    treeAdapter.appendChild(holder, part)
    if (holder !== parent) treeAdapter.appendChild(parent, holder)
  })
}
