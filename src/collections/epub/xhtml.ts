import { escapeText } from '../../model/block/allow-list.ts'
import { type BlockElement, type BlockNode, textIn } from '../../model/block/block-tree.ts'
import { mathOf } from './mathml.ts'
import { type Attributes, element, languageTagOf } from './xml.ts'

/** What a page's names become in the book. Undefined leaves a link's text, a picture's alt text, or no anchor. */
export interface Targets {
  link(href: string): string | undefined
  picture(src: string): string | undefined
  anchor(id: string): string | undefined
}

interface Context {
  /** Only phrasing content may stand here. */
  isInline?: boolean
  inLink?: boolean
  /** In a term, a header cell or a caption, where headings or tables may not stand. */
  inLabel?: boolean
}

const set = (text: string): Set<string> => new Set(text.split(' '))
const INLINE = set('b strong i em u s mark small sub sup kbd samp var q cite abbr span bdi code del ins')
const AS_SPAN = set('time label bdo ruby rt rp')
const HOLDS_INLINE = set('p h1 h2 h3 h4 h5 h6 pre')
const CONTROLS = set('input button select textarea optgroup option')
const CAPTIONS = set('figcaption summary legend caption')
const SECTIONS = set('thead tbody tfoot')

/**
 * Writes blocks as XHTML that fits EPUB's schema. Blocks come from real pages and from peers, and nest as no
 * schema allows, so an element that may not stand where it is becomes a `div` or `span`. No text is lost but
 * that of form controls, which a book cannot use.
 */
export class XhtmlWriter {
  hasMath = false

  constructor(private readonly targets: Targets) {}

  write(nodes: BlockNode[], context: Context = {}): string {
    return nodes
      .map((node) => (typeof node === 'string' ? escapeText(node) : this.#element(node, context)))
      .join('')
  }

  #element(node: BlockElement, context: Context): string {
    const { tag, attributes, children } = node
    const inline = { ...context, isInline: true }
    if (CONTROLS.has(tag)) return ''
    if (tag === 'br' || (tag === 'hr' && context.isInline)) return '<br/>'
    if (tag === 'hr') return '<hr/>'
    if (tag === 'img') return this.#picture(node)
    if (tag === 'math') {
      this.hasMath = true
      return mathOf(node)
    }
    if (tag === 'a') {
      if (context.inLink) return this.#wrap('span', node, children, inline)
      const href = attributes.href === undefined ? undefined : this.targets.link(attributes.href)
      return this.#wrap('a', node, children, { ...context, inLink: true }, { href })
    }
    if (tag === 'ruby' && children.some((child) => is(child, 'rt'))) return this.#ruby(node)
    if (tag === 'bdo' && /^(?:ltr|rtl)$/.test(attributes.dir ?? ''))
      return this.#wrap(tag, node, children, inline)
    if (INLINE.has(tag) || AS_SPAN.has(tag))
      return this.#wrap(INLINE.has(tag) ? tag : 'span', node, children, inline)
    if (context.isInline) return this.#wrap('span', node, children, context, { class: 'block' })

    if (tag.startsWith('h') && context.inLabel) return this.#wrap('div', node, children, context)
    if (HOLDS_INLINE.has(tag)) return this.#wrap(tag, node, children, inline)
    if (tag === 'ul' || tag === 'ol') return this.#list(node, context)
    if (tag === 'dl') return this.#definitions(node, context)
    if (tag === 'table' && !context.inLabel) return this.#table(node, context)
    if (tag === 'blockquote' || tag === 'figure') return this.#wrap(tag, node, children, context)
    // Most e-readers cannot open `details`, so they are written open.
    return this.#wrap('div', node, children, context, { class: CAPTIONS.has(tag) ? 'caption' : undefined })
  }

  #wrap(tag: string, node: BlockNode, children: BlockNode[], context: Context, own: Attributes = {}): string {
    return element(tag, { ...this.#common(node), ...own }, this.write(children, context))
  }

  #common(node: BlockNode): Attributes {
    if (typeof node === 'string') return {}
    const { id, lang, dir } = node.attributes
    const language = lang === undefined ? undefined : languageTagOf(lang)
    return {
      id: id === undefined ? undefined : this.targets.anchor(id),
      lang: language,
      'xml:lang': language,
      dir: matching(dir, /^(?:ltr|rtl|auto)$/),
    }
  }

  #picture(node: BlockElement): string {
    const { src, alt = '', width } = node.attributes
    const path = src === undefined ? undefined : this.targets.picture(src)
    if (path === undefined) return alt && `[${escapeText(alt)}]`
    return element('img', { ...this.#common(node), src: path, alt, width: matching(width, /^[1-9]\d{0,3}$/) })
  }

  #ruby(node: BlockElement): string {
    let [pairs, base] = ['', '']
    for (const child of node.children) {
      if (is(child, 'rt')) {
        pairs += `${base || '<span></span>'}${element('rt', {}, escapeText(textIn(child)))}`
        base = ''
      } else if (!is(child, 'rp')) base += element('span', {}, escapeText(textIn(child)))
    }
    return element('ruby', this.#common(node), pairs) + base
  }

  /** Writes a child of a list or a row as the part that must stand there. A stray child is wrapped in one. */
  #part(tag: string, child: BlockNode, context: Context, own?: Attributes): string {
    return is(child, tag)
      ? this.#wrap(tag, child, child.children, context, own)
      : this.#wrap(tag, '', [child], context)
  }

  #list(node: BlockElement, context: Context): string {
    const { start, type, reversed } = node.attributes
    const own = {
      start: matching(start, /^-?\d{1,9}$/),
      type: matching(type, /^[1aAiI]$/),
      reversed: reversed === undefined ? undefined : 'reversed',
    }
    const items = partsOf(node).map((child) => this.#part('li', child, context))
    return element(node.tag, { ...this.#common(node), ...own }, items.join(''))
  }

  #definitions(node: BlockElement, context: Context): string {
    const parts = partsOf(node).flatMap((child) => (is(child, 'div') ? partsOf(child) : [child]))
    const written = parts.map((child) =>
      is(child, 'dt')
        ? this.#part('dt', child, { ...context, inLabel: true })
        : this.#part('dd', child, context),
    )
    // A long list is cut between blocks, even between a term and its definition.
    if (written[0]?.startsWith('<dd')) written.unshift('<dt></dt>')
    if (written.at(-1)?.startsWith('<dt')) written.push('<dd></dd>')
    return element('dl', this.#common(node), written.join(''))
  }

  #table(node: BlockElement, context: Context): string {
    const parts = partsOf(node).flatMap((child) =>
      typeof child !== 'string' && SECTIONS.has(child.tag) ? partsOf(child) : [child],
    )
    const label = { ...context, inLabel: true }
    const caption = is(parts[0], 'caption') ? this.#part('caption', parts.shift() as BlockNode, label) : ''
    const rows = parts.map((row) => {
      const cells = (is(row, 'tr') ? partsOf(row) : [row]).map((cell) => {
        const { colspan, rowspan } = typeof cell === 'string' ? ({} as Attributes) : cell.attributes
        const spans = {
          colspan: matching(colspan, /^[1-9]\d{0,2}$/),
          rowspan: matching(rowspan, /^[1-9]\d{0,3}$/),
        }
        return is(cell, 'th') ? this.#part('th', cell, label, spans) : this.#part('td', cell, context, spans)
      })
      return element('tr', is(row, 'tr') ? this.#common(row) : {}, cells.join(''))
    })
    return element('table', this.#common(node), caption + element('tbody', {}, rows.join('')))
  }
}

function is<Tag extends string>(node: BlockNode | undefined, tag: Tag): node is BlockElement & { tag: Tag } {
  return typeof node === 'object' && node.tag === tag
}

function partsOf({ children }: BlockElement): BlockNode[] {
  return children.filter((child) => typeof child !== 'string' || child.trim() !== '')
}

function matching(value: string | undefined, pattern: RegExp): string | undefined {
  return value !== undefined && pattern.test(value) ? value : undefined
}
