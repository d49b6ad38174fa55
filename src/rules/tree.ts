import { defaultTreeAdapter, parse, parseFragment, type DefaultTreeAdapterTypes as Tree } from 'parse5'
import { W2mError } from '../model/errors.ts'
import type { Span } from './markers.ts'

export type Node = Tree.Node
export type Element = Tree.Element
export type Parent = Tree.ParentNode

/** The parser's time grows with the square of the depth, and browsers flatten past this. */
const MAX_LEVELS = 512

const UNREAD = new Set(['script', 'style', 'template'])
const INLINE = new Set(
  'a abbr b bdi bdo big cite code del em font i ins kbd mark nobr q s small span strike strong sub sup time tt u wbr'.split(
    ' ',
  ),
)

/** Repairs a whole page. Every node knows where in `source` it came from. */
export function parseDocument(source: string): Parent {
  return parse(source, parserOptions())
}

export function parsePart(source: string): Parent {
  return parseFragment(source, parserOptions())
}

function parserOptions() {
  let levels = 0
  const treeAdapter: typeof defaultTreeAdapter = {
    ...defaultTreeAdapter,
    onItemPush() {
      if (++levels > MAX_LEVELS) {
        throw new W2mError('too-large', `rules cannot read a page nested more than ${MAX_LEVELS} levels deep`)
      }
    },
    onItemPop: () => void levels--,
  }
  return { sourceCodeLocationInfo: true, scriptingEnabled: false, treeAdapter }
}

export function isElement(node: Node): node is Element {
  return 'tagName' in node
}

export function childrenOf(node: Node): Node[] {
  return 'childNodes' in node ? node.childNodes : []
}

export function parentElement(node: Node): Element | undefined {
  return 'parentNode' in node && node.parentNode && isElement(node.parentNode) ? node.parentNode : undefined
}

export function attributeOf(element: Element, name: string): string | undefined {
  return element.attrs.find((attribute) => attribute.name === name)?.value
}

/** The elements below `root` in the page's order. Those for which `enters` is false are not entered. */
export function elementsBelow(root: Node, enters: (element: Element) => boolean = () => true): Element[] {
  const found: Element[] = []
  const visit = (node: Node): void => {
    for (const child of childrenOf(node)) {
      if (!isElement(child)) continue
      found.push(child)
      if (enters(child)) visit(child)
    }
  }
  visit(root)
  return found
}

/** The text that a person sees, on one line. Of a script itself, its code. */
export function textOf(root: Node): string {
  let text = ''
  const visit = (node: Node): void => {
    if ('value' in node) text += node.value
    for (const child of childrenOf(node)) {
      if (isElement(child) && UNREAD.has(child.tagName)) continue
      const gap = isElement(child) && !INLINE.has(child.tagName) ? ' ' : ''
      text += gap
      visit(child)
      text += gap
    }
  }
  visit(root)
  return text.replace(/\s+/g, ' ').trim()
}

/** Where a node lies in the source. One that the repair added, such as `tbody`, lies where its children do. */
export function spanOf(node: Node): Span | undefined {
  const start = startOf(node)
  return start === undefined ? undefined : { start, end: Math.max(start, endOf(node)) }
}

export function startOf(node: Node): number | undefined {
  const [first] = childrenOf(node)
  return node.sourceCodeLocation?.startOffset ?? (first && startOf(first))
}

function endOf(node: Node): number {
  const last = childrenOf(node).at(-1)
  return Math.max(node.sourceCodeLocation?.endOffset ?? 0, last ? endOf(last) : 0)
}
