import { escapeText } from '../../model/block/allow-list.ts'
import { type BlockElement, type BlockNode, textIn } from '../../model/block/block-tree.ts'
import { element } from './xml.ts'

const TOKENS = new Set(['mi', 'mn', 'mo', 'ms', 'mtext'])
const ROWS = new Set(['mrow', 'msqrt', 'mstyle', 'merror', 'mpadded', 'mphantom', 'menclose'])
const ARITY: Record<string, number> = {
  ...{ mfrac: 2, mroot: 2, msub: 2, msup: 2, mover: 2, munder: 2 },
  ...{ msubsup: 3, munderover: 3 },
}

/** The attributes that change a formula's meaning: where each may stand, and its values. */
const ATTRIBUTES: Record<string, [tags: RegExp, values: RegExp]> = {
  display: [/^math$/, /^(?:block|inline)$/],
  mathvariant: [
    /^m(?:[ino]|text|style)$/,
    /^(?:normal|bold|italic|bold-italic|double-struck|script|fraktur|sans-serif|monospace)$/,
  ],
  stretchy: [/^mo$/, /^(?:true|false)$/],
  accent: [/^mover$/, /^(?:true|false)$/],
  linethickness: [/^mfrac$/, /^\d+(?:px|pt|em)?$/],
  notation: [/^menclose$/, /^[a-z ]+$/],
}

/** Browsers draw any MathML, but a book's must fit the schema. What does not becomes a plain row. */
export function mathOf(math: BlockElement): string {
  const attributes = { xmlns: 'http://www.w3.org/1998/Math/MathML', ...attributesOf(math) }
  return element('math', attributes, partsOf(math).map(write).join(''))
}

function write(node: BlockNode): string {
  if (typeof node === 'string') return element('mtext', {}, escapeText(node))
  const { tag } = node
  if (TOKENS.has(tag)) return element(tag, attributesOf(node), escapeText(textIn(node)))
  if (tag === 'mspace' && node.children.length === 0) return '<mspace width="0.2em"/>'
  const parts = partsOf(node)
  if (tag === 'mtable') {
    const cellsOf = (row: BlockNode): string =>
      inside(row, 'mtr')
        .map((cell) => element('mtd', {}, inside(cell, 'mtd').map(write).join('')))
        .join('')
    return element(tag, {}, parts.map((row) => element('mtr', {}, cellsOf(row))).join(''))
  }
  const mark = parts.findIndex(
    (part) => typeof part !== 'string' && part.tag === 'mprescripts' && part.children.length === 0,
  )
  if (
    tag === 'mmultiscripts' &&
    (mark < 0 ? parts.length % 2 === 1 : mark % 2 === 1 && parts.length % 2 === 0)
  )
    return element(
      tag,
      {},
      parts.map((part, index) => (index === mark ? '<mprescripts/>' : write(part))).join(''),
    )
  const inner = parts.map(write).join('')
  return ROWS.has(tag) || ARITY[tag] === parts.length
    ? element(tag, attributesOf(node), inner)
    : element('mrow', {}, inner)
}

function inside(node: BlockNode, tag: string): BlockNode[] {
  return typeof node !== 'string' && node.tag === tag ? partsOf(node) : [node]
}

function partsOf({ children }: BlockElement): BlockNode[] {
  return children.filter((child) => typeof child !== 'string' || child.trim() !== '')
}

function attributesOf({ tag, attributes }: BlockElement): Record<string, string> {
  return Object.fromEntries(
    Object.entries(attributes).filter(
      ([name, value]) => ATTRIBUTES[name]?.[0].test(tag) && ATTRIBUTES[name][1].test(value),
    ),
  )
}
