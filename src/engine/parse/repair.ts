import { Parser, type Token } from 'parse5'
import { StreamedParts } from './streamed.ts'
import { type RawTexts, type Source, Tokenizer } from './tokenizer.ts'
import { Element, HTML_NAMESPACE, type Node, UNREAD_TAGS } from './tree.ts'
import { type TreeTypes, treeAdapter } from './tree-adapter.ts'

/** Deeper elements become siblings, as in browsers. Every walk of the tree may therefore recurse. */
export const MAX_DEPTH = 512

/** We read as a browser with scripts off, which shows what `noscript` holds. */
const OPTIONS = { treeAdapter, scriptingEnabled: false }

const rawTexts = new WeakMap<Element, RawTexts>()

/** The scripts and styles of a page that `repairPage` gave. */
export const rawTextsOf = (root: Element): RawTexts =>
  rawTexts.get(root) ?? { scripts: [], styles: [], decode: String }

class TreeBuilder extends Parser<TreeTypes> {
  readonly streamed = new StreamedParts()
  /** Unclosed formatting tags are opened again in every paragraph, which a page can make quadratic. */
  reopeningsLeft = 0

  override _reconstructActiveFormattingElements(): void {
    if (this.reopeningsLeft <= 0) return
    const before = this.openElements.stackTop
    super._reconstructActiveFormattingElements()
    this.reopeningsLeft -= this.openElements.stackTop - before
  }

  /** Our text nodes are strings, which cannot be detached one by one. */
  override _adoptNodes(donor: Element, recipient: Element): void {
    for (const child of donor.children.splice(0)) treeAdapter.appendChild(recipient, child)
  }

  override _insertTemplate(token: Token.TagToken): void {
    super._insertTemplate(token)
    this.streamed.addTemplate(this.openElements.current as Element)
  }

  override onComment(token: Token.CommentToken): void {
    super.onComment(token)
    this.streamed.addComment(token.data, this.openElements.current as Element)
  }

  read(html: Source): RawTexts {
    this.reopeningsLeft = 1000 + html.length / 8
    const tokenizer = new Tokenizer(html, this)
    tokenizer.run()
    return tokenizer.rawTexts
  }
}

/** Builds the tree that a browser would, whatever tags are missing or misnested. */
export function repairPage(html: Source): Element {
  const builder = new TreeBuilder(OPTIONS)
  rawTexts.set(builder.document, builder.read(html))
  builder.streamed.settle(builder.document)
  measure(builder.document, 0)
  return builder.document
}

/** Parses a part of a page. With no `context` tag any start is taken, so bare table rows survive. */
export function repairFragment(html: string, context?: string): Element {
  const builder = TreeBuilder.getFragmentParser<TreeTypes>(
    context ? new Element(context) : null,
    OPTIONS,
  ) as TreeBuilder
  builder.read(html.toWellFormed())
  const root = builder.getFragment()
  measure(root, 0)
  return root
}

function measure(element: Element, depth: number): void {
  if (depth === MAX_DEPTH) flatten(element)
  let chars = 0
  const { children } = element
  for (let index = 0; index < children.length; index++) {
    const child = children[index] as Node
    if (typeof child === 'string') chars += child.trim().length
    else if ((child.tag !== 'script' && child.tag !== 'style') || child.namespace !== HTML_NAMESPACE) {
      measure(child, depth + 1)
      if (child.chars > 0 && !UNREAD_TAGS.has(child.tag)) chars += child.chars
    }
  }
  element.chars = chars
}

/** Makes each text below `root` the only child of a copy of its parent, in the page's order. */
function flatten(root: Element): void {
  const pending = root.children.map((node): [Node, Element] => [node, root]).reverse()
  root.children = []
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    const [node, parent] = next
    if (typeof node === 'string' && parent !== root) {
      const copy = new Element(parent.tag, parent.attributes, parent.namespace)
      copy.children = [node]
      treeAdapter.appendChild(root, copy)
    } else if (typeof node === 'string' || node.children.length === 0) treeAdapter.appendChild(root, node)
    else if (!UNREAD_TAGS.has(node.tag)) {
      for (const child of node.children.toReversed()) pending.push([child, node])
    }
  }
}
