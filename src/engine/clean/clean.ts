import { type FormWriter, PageForms } from '../forms/form-writer.ts'
import { CONTROL_TAGS, findControls, formsOf } from '../forms/owners.ts'
import { indexPage, isShadowRoot, type PageOptions, type ParsedPage } from '../parse/parse.ts'
import { repairFragment } from '../parse/repair.ts'
import { type Attribute, type Element, fitted, type Node, tagSet } from '../parse/tree.ts'
import { writeHtml } from '../split/write-html.ts'
import { anchorOf, targetsOf } from './anchors.ts'
import { chartLines } from './charts.ts'
import { isCustomBlock } from './custom-elements.ts'
import { Box, type Flow, flowOf, isHeading, Line } from './flow.ts'
import { InlineCleaner, languageAttributes } from './inline.ts'
import { codeCellsOf, isLineNumber, startsWithPre } from './line-numbers.ts'
import { LineWriter, type Place } from './line-writer.ts'
import { emboldenTitle, isNote } from './notes.ts'
import { settleTable, spanAttributes } from './tables.ts'
import { isTabList, panelsOf } from './tabs.ts'
import { Visibility } from './visibility.ts'
import { WhiteSpace } from './white-space.ts'

const DROPPED_TAGS = tagSet(
  'head title style canvas noembed datalist option optgroup colgroup col source track param meta link base',
)
const PRE_TAGS = tagSet('pre xmp listing plaintext')
const BLOCK_TAGS =
  tagSet(`#document #text html body frameset div p section article main nav aside header footer hgroup address center
  search dialog marquee form h1 h2 h3 h4 h5 h6 pre xmp listing plaintext hr blockquote ul ol menu dir li dl dt dd figure
  figcaption details summary fieldset legend table caption thead tbody tfoot tr td th`)
/** Containers that keep their tag anywhere. */
const NESTING_TAGS = tagSet('blockquote ul ol dl figure details fieldset')
/** Containers that keep their tag only in the right parent. */
const PARENTS = new Map(
  Object.entries({
    li: 'ul ol',
    dt: 'dl',
    dd: 'dl',
    figcaption: 'figure',
    summary: 'details',
    legend: 'fieldset',
    caption: 'table',
    thead: 'table',
    tbody: 'table',
    tfoot: 'table',
    tr: 'thead tbody tfoot',
    td: 'tr',
    th: 'tr',
  }).map(([tag, parents]) => [tag, tagSet(parents)]),
)
/** Deeper lists and quotations would leave no room on a phone. */
const MAX_NESTING = 10
const MAX_TAB_LISTS = 500
/** By these an element opens another. */
const isControlAttribute = (name: string): boolean =>
  name === 'aria-controls' || name === 'aria-expanded' || name === 'data-target' || name === 'data-bs-target'

const isBlockElement = ({ tag }: Element): boolean => BLOCK_TAGS.has(tag)

/** What holds for everything inside an element. */
interface Context extends Place {
  /** The nearest container that keeps its tag. */
  container: string
  nesting: number
  language: string
  direction: string
}

export interface PageLanguage {
  language: string
  direction: string
}

/** Passes a page through the allow-list. Languages and directions are marked where they differ from the page's. */
export function cleanPage(
  page: ParsedPage,
  { language, direction }: PageLanguage,
  forms = new PageForms(formsOf(findControls(page.root)), page.root, page),
): Flow {
  const box = new Box(page.root, undefined)
  const context = { box, tag: 'p', attributes: '', container: '', nesting: 0, language, direction }
  new Cleaner(page, context, forms).visit(page.root)
  box.detachedForms = forms.detachedForms()
  return flowOf(box)
}

/** Cleans a fragment, or an element of a repaired page. `url` is what its links are relative to. */
export function cleanHtml(fragment: string | Element, options: PageOptions): string {
  const root = typeof fragment === 'string' ? repairPart(fragment) : fragment
  return cleanParts(indexPage(root, options))
}

/** Cleans a tree that is no whole page. A caller that knows more of its forms may pass them. */
export function cleanParts(parts: ParsedPage, forms?: PageForms): string {
  return writeHtml(cleanPage(parts, { language: '', direction: '' }, forms).root)
}

export function repairPart(fragment: string): Element {
  return repairFragment(inContext(fragment), 'div')
}

/** Rows and list items that were cut from their parent get a new one. */
function inContext(fragment: string): string {
  const first =
    /^(?:\s|<!--(?:(?!-->).){0,1000}-->)*<([a-z]+)[\s>]/is
      .exec(fragment.slice(0, 4000))?.[1]
      ?.toLowerCase() ?? ''
  const parent = /^t(?:r|d|h|body|head)$/.test(first)
    ? 'table'
    : first === 'li'
      ? 'ul'
      : /^d[td]$/.test(first)
        ? 'dl'
        : ''
  return parent ? `<${parent}>${fragment}` : fragment
}

class Cleaner {
  private readonly page: ParsedPage
  private readonly pageContext: Context
  private readonly writer: LineWriter
  private readonly inline: InlineCleaner
  private readonly forms: PageForms
  private readonly targets: Set<string>
  private context: Context
  private readonly visibility: Visibility
  private readonly whiteSpace: WhiteSpace
  private readonly customBlocks = new Set<string>()
  /** By panel. */
  private readonly tabNames = new Map<Element, string>()
  /** The last element that was found to be a note. */
  private note: Element | undefined
  private keepsNewlines = false
  private tablesSeen = 0
  private tabListsSeen = 0

  constructor(page: ParsedPage, context: Context, forms: PageForms) {
    this.page = page
    this.context = this.pageContext = context
    this.writer = new LineWriter(context)
    this.inline = new InlineCleaner(page, context.language, this.writer, this)
    this.forms = forms
    this.targets = targetsOf(page)
    this.visibility = new Visibility(page.root)
    this.whiteSpace = new WhiteSpace(page.root)
  }

  visit(element: Element, isBlock = BLOCK_TAGS.has(element.tag)): void {
    const { tag } = element
    if (DROPPED_TAGS.has(tag) || (tag === 'template' && !isShadowRoot(element))) return
    const { keepsNewlines } = this
    if ((element.attributes.length > 0 || tag === 'dialog') && !this.readAttributes(element)) return
    const owner = this.forms.byControl.get(element)
    const form = this.forms.byHost.get(element)
    if (owner !== undefined) this.writer.control(owner.write(element), element)
    else if (tag === 'svg') this.visitChart(element)
    else if (!isBlock && form === undefined && element !== this.page.root) this.inline.visit(element)
    else if (this.context.tag === 'pre') this.visitInPre(element)
    else if (form === undefined) this.visitBlock(element)
    else this.visitForm(element, form)
    this.keepsNewlines = keepsNewlines
  }

  /** Acts on what an element's attributes say of it. Gives false if there is then nothing more to write of it. */
  private readAttributes(element: Element): boolean {
    const { tag, attributes } = element
    let names = ''
    let role = ''
    let style = ''
    let mayHide = tag === 'dialog'
    let hasId = false
    let hasData = false
    for (let index = 0; index < attributes.length; index++) {
      const { name, value } = attributes[index] as Attribute
      if (name === 'class') names = value
      else if (name === 'href' || name === 'src') continue
      else if (name === 'id' || name === 'name') hasId = true
      else if (name === 'role') role = value
      else if (name === 'style') style = value
      else if (name === 'hidden' || name === 'aria-hidden') mayHide = true
      else if (isControlAttribute(name)) this.visibility.addControl(element, name, value)
      else hasData = true
    }
    if ((mayHide || style !== '') && this.isUnseen(element)) {
      const shown = this.forms.shownIn(element)
      if (shown[0] !== element) {
        for (const form of shown) this.visit(form)
        return false
      }
    }
    const id = hasId ? anchorOf(element, this.targets) : undefined
    if (id !== undefined && !CONTROL_TAGS.has(tag)) this.writer.anchor(id)
    // What follows leaves an element's content out, which must not befall the controls of a form.
    if (this.forms.seen.has(element)) return true
    if (this.context.tag === 'pre' || element.parent?.tag === 'code') return !isLineNumber(element)
    if ((hasData || tag.includes('-')) && this.inline.writeStandIn(element, names)) return false
    if (isTabList(element, names, role) && this.nameTabs(element)) return false
    if (isNote(element, names, role)) this.note = element
    this.keepsNewlines = this.whiteSpace.keepsNewlines(element, names, style, this.keepsNewlines)
    return true
  }

  private isUnseen(element: Element): boolean {
    if (element === this.page.root || this.tabNames.has(element)) return false
    return this.visibility.isUnseen(element)
  }

  /** With no script, every panel shows, so each takes its tab's name and the row of tabs goes. */
  private nameTabs(list: Element): boolean {
    const panels = this.tabListsSeen++ < MAX_TAB_LISTS ? panelsOf(list) : undefined
    if (panels === undefined || ![...panels.keys()].every(isBlockElement)) return false
    for (const [panel, name] of panels) this.tabNames.set(panel, name)
    return true
  }

  visitChildren(element: Element): void {
    const { children } = element
    for (let index = 0; index < children.length; index++) {
      const child = children[index] as Node
      if (typeof child !== 'string') {
        const { tag } = child
        this.visit(
          child,
          BLOCK_TAGS.has(tag) || (tag.includes('-') && isCustomBlock(element, index, this.customBlocks)),
        )
      } else if (this.keepsNewlines && this.context.tag !== 'pre') this.writer.textWithBreaks(child, element)
      else this.writer.text(child, element)
    }
  }

  private visitChart(svg: Element): void {
    const lines = this.context.tag === 'p' && !this.writer.isInLink ? chartLines(svg) : []
    if (lines.length === 0) return
    const box = Object.assign(new Box(svg, this.context.box), { tag: 'figure' })
    const outer = this.enter({ ...this.context, box })
    this.writer.textWithBreaks(lines.join('\n'), svg)
    this.leave(outer)
  }

  /** A table that only sets line numbers beside code is written as one listing. */
  private visitListing(table: Element, cells: Element[]): void {
    const outer = this.enter({ ...this.context, box: new Box(table, this.context.box), tag: 'pre' })
    const [first] = cells as [Element]
    if (cells.length === 1 && startsWithPre(first)) {
      this.enter({ ...this.context, tag: outer.tag })
      this.visitChildren(first)
    } else {
      for (const cell of cells) {
        this.visitChildren(cell)
        if (cell.chars > 0) this.writer.freshLine()
        else if (cell.children.length === 0) this.writer.lineBreak()
      }
    }
    this.leave(outer)
  }

  private visitInPre(element: Element): void {
    this.writer.freshLine()
    this.visitChildren(element)
    this.writer.freshLine()
  }

  private visitForm(host: Element, form: FormWriter): void {
    const { element, attributes } = form
    const box = Object.assign(new Box(element, this.context.box), { tag: 'form', attributes })
    const outer = this.enter({ ...this.context, box, container: 'form' })
    this.visitBlock(host)
    box.formEnd = form.end()
    this.leave(outer)
  }

  private visitBlock(element: Element): void {
    const codeCells = element.tag === 'table' ? codeCellsOf(element) : undefined
    if (codeCells !== undefined) return void this.visitListing(element, codeCells)
    const outer = this.enter(this.contextOf(element))
    const { box } = this.context
    if (this.tabNames.size > 0) this.writeTabName(box)
    const tablesBefore = element.tag === 'table' ? ++this.tablesSeen : 0
    if (element.tag === 'hr') box.children.push(Object.assign(new Line(box), { tag: 'hr' }))
    else if (!BLOCK_TAGS.has(element.tag) && !this.customBlocks.has(element.tag)) this.inline.visit(element)
    else {
      const language = this.context.tag === 'pre' ? codeLanguage(element) : undefined
      const isCode = language !== undefined && this.writer.open('code', ` class="language-${language}"`)
      if (element.chars === 0) this.inline.writeBackground(element)
      this.visitChildren(element)
      if (isCode) this.writer.close()
    }
    this.leave(outer)
    if (box.tag === 'table') settleTable(box, this.tablesSeen > tablesBefore)
    else if (box.isNote) emboldenTitle(box)
  }

  private writeTabName(panel: Box): void {
    const name = this.tabNames.get(panel.source)
    if (!name) return
    const outer = this.enter({ ...this.context, tag: 'p' })
    const isOpen = this.writer.open('b')
    this.writer.text(name, panel.source)
    if (isOpen) this.writer.close()
    this.enter(outer)
    panel.isTabPanel = true
  }

  private contextOf(element: Element): Context {
    const outer = this.context
    const box = new Box(element, outer.box)
    let { tag, attributes, container, nesting, language, direction } = outer
    box.isNote = element === this.note && container !== 'blockquote' && tag === 'p'
    const name = box.isNote
      ? 'blockquote'
      : element.tag === 'menu' || element.tag === 'dir'
        ? 'ul'
        : element.tag
    if (
      NESTING_TAGS.has(name) ? nesting++ < MAX_NESTING : name === 'table' || PARENTS.get(name)?.has(container)
    ) {
      box.tag = container = name
      box.attributes = ownAttributes(element)
    }
    if (isHeading(element)) tag = name
    else if (PRE_TAGS.has(name)) tag = 'pre'
    const isRoot = name === 'html' || name === 'body'
    const ownLanguage = isRoot ? undefined : element.attribute('lang')
    const ownDirection = isRoot ? undefined : element.attribute('dir')
    if (ownLanguage !== undefined || ownDirection !== undefined) {
      language = ownLanguage ?? language
      direction = /^(?:ltr|rtl)$/i.test(ownDirection ?? '')
        ? (ownDirection as string).toLowerCase()
        : direction
      const page = this.pageContext
      attributes = languageAttributes(
        language,
        page.language,
        direction === page.direction ? undefined : direction,
      )
    }
    if (direction !== this.pageContext.direction && /^(?:table|ul|ol)$/.test(box.tag))
      box.attributes += ` dir="${direction}"`
    return { box, tag, attributes, container, nesting, language, direction }
  }

  private enter(context: Context): Context {
    const outer = this.context
    this.writer.endLine()
    this.writer.place = this.context = context
    return outer
  }

  private leave(outer: Context): void {
    const { box } = this.enter(outer)
    const isCell = box.tag === 'td' || box.tag === 'th'
    const isEmpty =
      box.tag === 'tr'
        ? box.children.every((cell) => cell instanceof Box && cell.children.length === 0)
        : box.children.length === 0
    if (isEmpty && !isCell) return
    if (box.children.length > 1) box.children = fitted(box.children)
    outer.box.add(box)
  }
}

function ownAttributes(element: Element): string {
  const { tag } = element
  if (tag === 'td' || tag === 'th') return spanAttributes(element)
  if (tag === 'details') return element.attribute('open') === undefined ? '' : ' open=""'
  if (tag !== 'ol') return ''
  const [start = '', type = ''] = [element.attribute('start'), element.attribute('type')]
  return (
    (/^-?\d{1,9}$/.test(start) ? ` start="${start}"` : '') +
    (/^[aAiI]$/.test(type) ? ` type="${type}"` : '') +
    (element.attribute('reversed') === undefined ? '' : ' reversed=""')
  )
}

const KNOWN_LANGUAGE =
  /(?:^|[\s-])(bash|cpp|csharp|css|go|html|java|javascript|js|json|jsx|kotlin|php|python|ruby|rust|shell|sql|swift|tsx?|typescript|xml|yaml)(?!\S)/

/** Highlighters name the language on the `code`, the `pre`, or a wrapper. */
function codeLanguage(pre: Element): string | undefined {
  const [only, other] = pre.children.filter((child) => typeof child !== 'string' || child.trim() !== '')
  const code = other === undefined && typeof only === 'object' && only.tag === 'code' ? only : undefined
  for (const element of [code, pre, pre.parent, pre.parent?.parent]) {
    const named = /(?:^|\s)(?:lang(?:uage)?-|highlight-(?:source-)?|brush: ?)([\w+#.-]{1,24})(?![^\s;])/.exec(
      element?.attribute('class') ?? '',
    )
    const known =
      element === code || element === pre ? KNOWN_LANGUAGE.exec(element?.attribute('class') ?? '') : null
    const language =
      named?.[1] ?? known?.[1] ?? element?.attribute('data-lang') ?? element?.attribute('data-language') ?? ''
    if (/^[\w+#.-]{1,24}$/.test(language)) return language
  }
  return undefined
}
