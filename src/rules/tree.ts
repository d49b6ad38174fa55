// How rules see the engine's tree: as a script sees the DOM, in which a template has no children.

import { repairFragment } from '../engine/parse/repair.ts'
import { collapseSpace, type Element, type Node, tagSet } from '../engine/parse/tree.ts'
import type { Span } from './markers.ts'

const UNREAD = tagSet('script style template')
const INLINE = tagSet(
  'a abbr b bdi bdo big cite code del em font i ins kbd mark nobr q s small span strike strong sub sup time tt u wbr',
)

/** Repairs text that a rule has cut out or changed. */
export function parsePart(source: string): Element {
  return repairFragment(source, undefined, { locates: true })
}

/** False for text, and for the root of a page or part. */
export function isElement(node: Node): node is Element {
  return typeof node !== 'string' && node.tag !== '#document'
}

export function childrenOf(node: Node): Node[] {
  return typeof node === 'string' || node.tag === 'template' ? [] : node.children
}

export function parentElement({ parent }: Element): Element | undefined {
  return parent && isElement(parent) ? parent : undefined
}

/** The elements below `root` in the page's order. Those for which `enters` is false are not entered. */
export function elementsBelow(root: Element, enters: (element: Element) => boolean = () => true): Element[] {
  const found: Element[] = []
  const visit = (element: Element): void => {
    for (const child of childrenOf(element)) {
      if (typeof child === 'string') continue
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
    if (typeof node === 'string') text += node
    for (const child of childrenOf(node)) {
      if (isElement(child) && UNREAD.has(child.tag)) continue
      const gap = isElement(child) && !INLINE.has(child.tag) ? ' ' : ''
      text += gap
      visit(child)
      text += gap
    }
  }
  visit(root)
  return collapseSpace(text)
}

/** Where an element lies in the source. A root has no span of its own. */
export function spanOf(element: Element): Span | undefined {
  const { location } = element
  if (location === undefined || !isElement(element)) return undefined
  return { start: location.startOffset, end: Math.max(location.startOffset, location.endOffset) }
}
