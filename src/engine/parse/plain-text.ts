import { Element } from './tree.ts'
import { treeAdapter } from './tree-adapter.ts'

/** Columns, rules and drawings, which would be ruined by reflowing. */
const ALIGNED = /\S(?: {3}|\t)|[-=+|_*#]{4}|[{};]$/m
/** A shorter line was ended by its writer, not by the margin. */
const MIN_WRAPPED_CHARS = 50

/** A text with more lines and links than this is read in parts of about `PART_CHARS`. */
const MAX_MARKS = 50_000
const PART_CHARS = 60_000

/** As `plainTextTree`, but a very long text comes as several trees, each built when it is asked for. */
export function* plainTextInParts(text: string): Generator<{ root: Element; isLast: boolean }> {
  const mark = /\r\n?|[\n\f]|:\/\//g
  let marks = 0
  while (marks <= MAX_MARKS && mark.test(text)) marks++
  const partChars = marks > MAX_MARKS ? PART_CHARS : text.length
  for (let start = 0, isLast = false; !isLast; ) {
    let part = text.slice(start, start + partChars)
    isLast = start + partChars >= text.length
    if (!isLast) {
      const ends = ['\n\n', '\n\r\n', '\n', '\r', ' '].map((gap) => part.lastIndexOf(gap))
      part = part
        .slice(
          0,
          ends.find((end) => end > partChars / 2),
        )
        .replace(/[\ud800-\udbff]$/, '')
    }
    start += part.length
    yield { root: plainTextTree(part), isLast }
  }
}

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
