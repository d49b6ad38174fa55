import { compile, type Options } from 'css-select'
import type { Element, Node } from '../engine/parse/tree.ts'
import { messageOf, W2mError } from '../model/errors.ts'
import { childrenOf, elementsBelow, isElement, textOf } from './tree.ts'

/** A few seconds of work. A plain selector takes under ten steps for each element of the page. */
const MAX_STEPS = 50_000_000
/** Passing a sibling, or a character of text, costs about this share of a step. */
const LIGHT_STEP = 1 / 16

const parentOf = (node: Node): Node | null => (typeof node === 'string' ? null : (node.parent ?? null))

/** Lets css-select walk the tree, and counts its steps: nested `:has()` can take longer than any page is worth. */
function countingAdapter(selector: string): NonNullable<Options<Node, Element>['adapter']> {
  let steps = 0
  const counted = <T>(value: T, cost = 1): T => {
    steps += cost
    if (steps <= MAX_STEPS) return value
    throw new W2mError('too-large', `the selector takes too long on this page: ${selector}`)
  }
  const scanned = <T extends { length: number }>(value: T): T => counted(value, 1 + value.length * LIGHT_STEP)
  return {
    isTag: isElement,
    getAttributeValue: (element, name) => element.attribute(name),
    getChildren: (node) => scanned(childrenOf(node)),
    getName: (element) => counted(element.tag),
    getParent: (node) => counted(parentOf(node)),
    getSiblings: (node) => scanned(childrenOf(parentOf(node) ?? node)),
    getText: (node) => scanned(textOf(node)),
    hasAttrib: (element, name) => element.attribute(name) !== undefined,
    removeSubsets: (nodes) => nodes,
  }
}

/** A CSS selector. One that starts with `>` looks only at the children of what it is applied to. */
export class Selector {
  readonly #test: (node: Node) => boolean
  #scope: Element | undefined

  constructor(text: string) {
    const scoped = text.trim().replace(/^>/, ':scope >')
    try {
      if (scoped === '' || /[>+~,]$/.test(scoped)) throw new Error('it is incomplete')
      this.#test = compile<Node, Element>(scoped, {
        adapter: countingAdapter(text),
        relativeSelector: false,
        cacheResults: !scoped.includes(':scope'),
        pseudos: { scope: (element) => element === this.#scope },
      })
    } catch (error) {
      throw new W2mError('bad-file', `"${text}" is not a CSS selector: ${messageOf(error).trim()}`)
    }
  }

  /** The matches below `scope`, in the page's order, less those that lie inside another. */
  within(scope: Element): Element[] {
    this.#scope = scope
    const matches: Element[] = []
    elementsBelow(scope, (element) => !(this.#test(element) && matches.push(element)))
    return matches
  }

  matches(element: Element): boolean {
    this.#scope = element
    return this.#test(element)
  }
}
