import { escapeText, escapeValue } from '../../model/block/allow-list.ts'

export interface Attribute {
  name: string
  value: string
}

/** Text is a plain string. Comments and doctypes are not kept. */
export type Node = Element | string

export const HTML_NAMESPACE = 'http://www.w3.org/1999/xhtml'

/** A stretch of a page's source. */
export interface Offsets {
  startOffset: number
  endOffset: number
}

/** Where an element and all within it lie in the source. A tag that the repair added is absent. */
export interface SourceLocation extends Offsets {
  startTag?: Offsets
  endTag?: Offsets
}

/** An element of a repaired page. The root's tag is `#document`. */
export class Element {
  readonly tag: string
  readonly attributes: Attribute[]
  readonly namespace: string
  children: Node[] = []
  parent: Element | undefined = undefined
  /** For a control, the form that it submits with, which in broken markup need not be around it. */
  form: Element | undefined = undefined
  /** About how much text it holds, scripts and styles aside. */
  chars = 0
  /** Only in a page that was parsed for rules. */
  location: SourceLocation | undefined = undefined

  constructor(tag: string, attributes: Attribute[] = [], namespace = HTML_NAMESPACE) {
    this.tag = tag
    this.attributes = attributes
    this.namespace = namespace
  }

  attribute(name: string): string | undefined {
    const { attributes } = this
    for (let index = 0; index < attributes.length; index++) {
      const attribute = attributes[index] as Attribute
      if (attribute.name === name) return attribute.value
    }
    return undefined
  }
}

/**
 * The same entries, with no room for more. V8 gives an array 17 places when it first grows, which would double the
 * memory of a tree whose nodes mostly have one or two children.
 */
export const fitted = <Entry>(entries: Entry[]): Entry[] =>
  entries.length > 0 && entries.length < 17 ? entries.slice() : entries

export const tagSet = (tags: string): ReadonlySet<string> => new Set(tags.trim().split(/\s+/))

/** Elements whose text is not for reading. */
export const UNREAD_TAGS = tagSet('script style template title svg iframe noembed noframes')

const RAW_TEXT_TAGS = tagSet('script style xmp iframe noembed noframes plaintext')
const VOID_TAGS = tagSet(
  'area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr',
)

/** An element's text as it stands in the source, without that of scripts and styles inside it. */
export function textOf(element: Element): string {
  let text = ''
  for (const child of element.children) {
    if (typeof child === 'string') text += child
    else if (!UNREAD_TAGS.has(child.tag)) text += textOf(child)
  }
  return text
}

export function collapseSpace(text: string): string {
  return text.replace(/\s+/g, ' ').trim()
}

/** The elements below `root` that pass a test, in the page's order. */
export function findAll(
  root: Element,
  test: (element: Element) => boolean,
  found: Element[] = [],
): Element[] {
  for (const child of root.children) {
    if (typeof child === 'string') continue
    if (test(child)) found.push(child)
    findAll(child, test, found)
  }
  return found
}

/** Repaired HTML, not cleaned: it is not safe to show. */
export function innerHtml({ tag, children, namespace }: Element): string {
  const isRaw = RAW_TEXT_TAGS.has(tag) && namespace === HTML_NAMESPACE
  let html = ''
  for (const child of children) {
    html += typeof child !== 'string' ? outerHtml(child) : isRaw ? child : escapeText(child)
  }
  return html
}

export function outerHtml(element: Element): string {
  const { tag, attributes, namespace } = element
  if (tag.startsWith('#')) return innerHtml(element)
  const start = `<${tag}${attributes.map(({ name, value }) => ` ${name}="${escapeValue(value)}"`).join('')}>`
  return VOID_TAGS.has(tag) && namespace === HTML_NAMESPACE ? start : `${start}${innerHtml(element)}</${tag}>`
}
