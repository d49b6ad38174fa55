import { Parser, type Token } from 'parse5'
import { StreamedParts } from './streamed.ts'
import { type RawTexts, type Source, Tokenizer } from './tokenizer.ts'
import { Element, HTML_NAMESPACE, type Node, UNREAD_TAGS } from './tree.ts'
import { type TreeTypes, treeAdapter } from './tree-adapter.ts'

/** Deeper elements become siblings, as in browsers. Every walk of the tree may therefore recurse. */
export const MAX_DEPTH = 512

/** We read as a browser with scripts off, which shows what `noscript` holds. */
const OPTIONS = { treeAdapter, scriptingEnabled: false }
const LOCATING = { ...OPTIONS, sourceCodeLocationInfo: true }

export interface RepairOptions {
  /** Gives each element its `location`. The source must be text, with no NUL in it. */
  locates?: boolean | undefined
  isXhtml?: boolean
}

const rawTexts = new WeakMap<Element, RawTexts>()

/** The scripts and styles of a page that `repairPage` gave. */
export const rawTextsOf = (root: Element): RawTexts =>
  rawTexts.get(root) ?? { scripts: [], styles: [], decode: String }

class TreeBuilder extends Parser<TreeTypes> {
  readonly streamed = new StreamedParts()
  /** Unclosed formatting tags are opened again in every paragraph, which a page can make quadratic. */
  reopeningsLeft = 0
  protected scanner: Tokenizer | undefined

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

  read(html: Source, isXhtml?: boolean): RawTexts {
    this.reopeningsLeft = 1000 + html.length / 8
    this.scanner = new Tokenizer(html, this, isXhtml)
    this.scanner.run()
    return this.scanner.rawTexts
  }
}

/** parse5 locates the elements that have a start tag. This also locates those that the repair adds. */
class LocatingTreeBuilder extends TreeBuilder {
  override _attachElementToTree(
    ...[element, tag, place]: Parameters<TreeBuilder['_attachElementToTree']>
  ): void {
    super._attachElementToTree(element, tag, place)
    const offset = this.scanner?.tokenStart ?? 0
    element.location ??= { startOffset: offset, endOffset: offset }
  }

  /** Text before any tag closes the added `head`, and then there is no closing token. */
  override _setEndLocation(element: Element, closing: Token.Token | null): void {
    if (closing !== null) super._setEndLocation(element, closing)
  }

  override _adoptNodes(donor: Element, recipient: Element): void {
    super._adoptNodes(donor, recipient)
    const startOffset = donor.location?.startTag?.endOffset
    if (startOffset !== undefined)
      recipient.location = { startOffset, endOffset: this.scanner?.tokenStart ?? 0 }
  }

  override read(html: Source, isXhtml?: boolean): RawTexts {
    const texts = super.read(html, isXhtml)
    // Broken markup can put an element's content after its end tag. The depth is not yet bounded, so this does not recurse.
    const elements = [this.document]
    for (const { children } of elements)
      for (const child of children) if (typeof child !== 'string') elements.push(child)
    for (const element of elements.reverse()) {
      const { tag, parent } = element
      if ((tag === 'html' || tag === 'body') && element.location?.startTag === undefined) {
        // Where the page left out the start tag, an end tag bounds nothing.
        const startOffset = tag === 'html' ? 0 : (element.location?.startOffset ?? 0)
        element.location = { startOffset, endOffset: html.length }
      }
      const { location } = element
      if (location === undefined || parent === undefined) continue
      if (tag === 'html' || tag === 'body') location.endOffset = html.length
      parent.location ??= { startOffset: location.startOffset, endOffset: 0 }
      parent.location.endOffset = Math.max(parent.location.endOffset, location.endOffset)
    }
    return texts
  }
}

/** Builds the tree that a browser would, whatever tags are missing or misnested. */
export function repairPage(html: Source, { locates, isXhtml }: RepairOptions = {}): Element {
  const builder = locates ? new LocatingTreeBuilder(LOCATING) : new TreeBuilder(OPTIONS)
  rawTexts.set(builder.document, builder.read(html, isXhtml))
  builder.streamed.settle(builder.document)
  measure(builder.document, 0)
  return builder.document
}

/** Parses a part of a page. With no `context` tag any start is taken, so bare table rows survive. */
export function repairFragment(html: string, context?: string, { locates }: RepairOptions = {}): Element {
  const builder = (locates ? LocatingTreeBuilder : TreeBuilder).getFragmentParser<TreeTypes>(
    context ? new Element(context) : null,
    locates ? LOCATING : OPTIONS,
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
