import { compile, type Options } from 'css-select'
import { messageOf, W2mError } from '../blocks/errors.ts'
import { attributeOf, childrenOf, type Element, elementsBelow, isElement, type Node, textOf } from './tree.ts'

const parentOf = (node: Node): Node | null => ('parentNode' in node ? node.parentNode : null)

const adapter: NonNullable<Options<Node, Element>['adapter']> = {
  isTag: isElement,
  getAttributeValue: attributeOf,
  getChildren: childrenOf,
  getName: (element) => element.tagName,
  getParent: parentOf,
  getSiblings: (node) => childrenOf(parentOf(node) ?? node),
  getText: textOf,
  hasAttrib: (element, name) => attributeOf(element, name) !== undefined,
  removeSubsets: (nodes) => nodes,
}

/** A CSS selector. One that starts with `>` looks only at the children of what it is applied to. */
export class Selector {
  readonly #test: (node: Node) => boolean
  #scope: Node | undefined

  constructor(text: string) {
    const scoped = text.trim().replace(/^>/, ':scope >')
    try {
      if (scoped === '' || /[>+~,]$/.test(scoped)) throw new Error('it is incomplete')
      this.#test = compile<Node, Element>(scoped, {
        adapter,
        relativeSelector: false,
        cacheResults: !scoped.includes(':scope'),
        pseudos: { scope: (element) => element === this.#scope },
      })
    } catch (error) {
      throw new W2mError('bad-file', `"${text}" is not a CSS selector: ${messageOf(error).trim()}`)
    }
  }

  /** The matches below `scope`, in the page's order, less those that lie inside another. */
  within(scope: Node): Element[] {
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
