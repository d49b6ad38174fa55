import { html as htmlNames, Parser, Token } from 'parse5'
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

/**
 * The weight at which a page's first part is full, and each later one. An element weighs 1, which costs about a
 * kilobyte by the last stage. Nearly all real pages are far lighter than one part.
 */
const PART_WEIGHTS = { first: 100_000, later: 20_000 }
const ATTRIBUTE_WEIGHT = 1 / 8
const TAG_WEIGHT = 1 / 16
/** A full part waits for a good place to end, up to this much more weight. */
const MAX_OVERWEIGHT = 10_000
const GOOD_START = /<(?:p|li|dt|tr|h[1-6]|div|section|article|table|pre)[\s>]/iy
/** Of the elements that are open where a part ends, the next part opens this many again. */
const MAX_REOPENED = 64

const rawTexts = new WeakMap<Element, RawTexts>()

/** The scripts and styles of a page that `repairPage` gave. */
export const rawTextsOf = (root: Element): RawTexts =>
  rawTexts.get(root) ?? { scripts: [], styles: [], decode: String }

class TreeBuilder extends Parser<TreeTypes> {
  readonly streamed = new StreamedParts()
  /** Unclosed formatting tags are opened again in every paragraph, which a page can make quadratic. */
  reopeningsLeft = 0
  protected scanner: Tokenizer | undefined
  weight = 0

  override _attachElementToTree(
    ...[element, tag, place]: Parameters<Parser<TreeTypes>['_attachElementToTree']>
  ): void {
    super._attachElementToTree(element, tag, place)
    this.weight += 1 + element.attributes.length * ATTRIBUTE_WEIGHT
  }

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

/**
 * As `repairPage`, but a very heavy page comes as several trees, each built when it is asked for. What is open
 * where one ends is open again in the next, so lists and tables go on.
 */
export function* repairInParts(html: Source, isXhtml = false): Generator<{ root: Element; isLast: boolean }> {
  let builder = new TreeBuilder(OPTIONS)
  builder.reopeningsLeft = 1000 + html.length / 8
  const scanner = new Tokenizer(html, builder, isXhtml)
  const { streamed } = builder
  let open: Array<Pick<Element, 'tag' | 'attributes'>> = []
  let maxWeight = PART_WEIGHTS.first
  const endsBefore = (text: string, at: number): boolean => {
    builder.weight += TAG_WEIGHT
    if (builder.weight < maxWeight) return false
    GOOD_START.lastIndex = at
    const isGood = builder.formElement === null && GOOD_START.test(text)
    if (!isGood && builder.weight < maxWeight + MAX_OVERWEIGHT) return false
    const { items, stackTop } = builder.openElements
    open = (items.slice(0, Math.min(stackTop + 1, MAX_REOPENED)) as Element[]).map(continuationOf)
    return true
  }
  for (;;) {
    scanner.run(endsBefore)
    const { document: root, reopeningsLeft } = builder
    rawTexts.set(root, scanner.rawTexts)
    builder.streamed.settle(root)
    if (builder.streamed !== streamed) streamed.reveal(root)
    measure(root, 0)
    yield { root, isLast: scanner.isAtEnd }
    if (scanner.isAtEnd) return
    builder = Object.assign(new TreeBuilder(OPTIONS), { reopeningsLeft })
    for (const { tag, attributes } of open) {
      const flags = { selfClosing: false, ackSelfClosing: false, location: null }
      const names = { tagName: tag, tagID: htmlNames.getTagID(tag) }
      builder.onStartTag({ type: Token.TokenType.START_TAG, ...names, ...flags, attrs: attributes })
    }
    scanner.goOnWith(builder)
    maxWeight = PART_WEIGHTS.later
  }
}

/** An ID stays with an element's first part, and a numbered list counts on. */
function continuationOf(element: Element): Pick<Element, 'tag' | 'attributes'> {
  const { tag, children } = element
  const attributes = element.attributes.filter(({ name }) => name !== 'id' && name !== 'start')
  if (tag === 'ol' && element.attribute('reversed') === undefined) {
    const items = children.filter((child) => typeof child !== 'string' && child.children.length > 0).length
    attributes.push({ name: 'start', value: `${Number(element.attribute('start') ?? 1) + items}` })
  }
  return { tag, attributes }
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
