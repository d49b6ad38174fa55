import { allowsAttribute, escapeText, escapeValue } from '../../model/block/allow-list.ts'
import { CONTROL_TAGS } from '../forms/owners.ts'
import type { ParsedPage } from '../parse/parse.ts'
import { type Element, tagSet, textOf } from '../parse/tree.ts'
import { isAccordionTitle, isInSentence } from './buttons.ts'
import { encodedEmail, plainHref } from './email.ts'
import { EMBED_TAGS, embedLink, playerLink } from './embeds.ts'
import { isHeading } from './flow.ts'
import { type LineWriter, tidyText } from './line-writer.ts'
import { mathHtml } from './maths.ts'
import { backgroundUrl, pictureUrl, pixelsOf } from './pictures.ts'

/** Inline elements that are kept, and the tag that each is written as. */
const MARKS = new Map([
  ...Array.from(
    tagSet('b strong i em u s del ins mark small sub sup code kbd samp var q cite time bdi ruby rt rp'),
    (tag) => [tag, tag] as const,
  ),
  ...Object.entries({ tt: 'code', strike: 's', dfn: 'i' }),
])
const MAX_ALT_CHARS = 200
/** A longer button is a question or a heading that opens its answer, not a command. */
const MAX_COMMAND_CHARS = 24

const primaryOf = (language: string): string => language.toLowerCase().split(/[-_]/)[0] as string

export function languageAttributes(
  language: string | undefined,
  pageLanguage: string,
  direction: string | undefined,
): string {
  const isForeign =
    language !== undefined &&
    /^[a-z]{2,3}(?:-\w{1,8}){0,2}$/i.test(language) &&
    primaryOf(language) !== primaryOf(pageLanguage)
  return (
    (isForeign ? ` lang="${language}"` : '') +
    (direction === 'ltr' || direction === 'rtl' ? ` dir="${direction}"` : '')
  )
}

const shortText = (text = ''): string => tidyText(text).slice(0, MAX_ALT_CHARS).toWellFormed().trim()

/** An empty element that a style sheet draws, or a word that an icon font does. */
function isIcon(element: Element): boolean {
  const names = element.attribute('class')
  if (names === undefined || element.children.length > 1 || element.tag === 'wbr') return false
  const text = element.children.length === 0 ? '' : element.children[0]
  return (
    text === '' ||
    (typeof text === 'string' && /material-(?:icons|symbols)/.test(names) && /^\s*[a-z\d_]+\s*$/.test(text))
  )
}

/** Editors and highlighters cut words and numbers into such elements, and a browser shows no gap between them. */
function onlyStylesText(element: Element): boolean {
  if (element.tag === 'font' || element.tag === 'wbr' || element.parent?.tag === 'code') return true
  const style = element.attribute('style')
  if (style === undefined || element.attribute('class') !== undefined) return false
  return /font|color/i.test(style) && !/float|margin|padding|display|position/i.test(style)
}

interface Walker {
  visitChildren(element: Element): void
}

/** Cleans what stands inside lines: marks, links, pictures, controls, maths and embeds. */
export class InlineCleaner {
  private readonly page: ParsedPage
  private readonly language: string
  private readonly writer: LineWriter
  private readonly walker: Walker
  private lastPicture = { url: '', count: -1, inNoscript: false }
  private countAtMath = -1
  private noscriptDepth = 0

  constructor(page: ParsedPage, language: string, writer: LineWriter, walker: Walker) {
    this.page = page
    this.language = language
    this.writer = writer
    this.walker = walker
  }

  visit(element: Element): void {
    const { tag } = element
    if (tag === 'a') this.visitLink(element)
    else if (tag === 'br') this.writer.lineBreak()
    else if (tag === 'img' || tag === 'amp-img') this.visitPicture(element)
    else if (tag === 'script') this.visitScript(element)
    else if (tag === 'math') this.visitMath(element)
    else if (tag === 'area')
      this.writeLink(
        this.page.urls.resolve(element.attribute('href')),
        shortText(element.attribute('alt')),
        element,
      )
    else if (CONTROL_TAGS.has(tag)) this.visitControl(element)
    else if (EMBED_TAGS.has(tag)) this.visitEmbed(element)
    else if (tag === 'noscript') {
      this.noscriptDepth++
      this.walker.visitChildren(element)
      this.noscriptDepth--
    } else if (tag !== 'noframes') this.visitMark(element)
  }

  private visitMark(element: Element): void {
    const { writer } = this
    if (isIcon(element)) return void writer.icon()
    let tag = MARKS.get(element.tag)
    let attributes = ''
    if (element.tag === 'label') {
      writer.space()
      const target = element.attribute('for') ?? ''
      tag = 'label'
      attributes = /^[\w:.$-]{1,60}$/.test(target) ? ` for="${target}"` : ''
    } else if (tag === 'code' && allowsAttribute(tag, 'class', element.attribute('class') ?? ''))
      attributes = ` class="${element.attribute('class')}"`
    else if (element.attributes.length > 0) {
      attributes = languageAttributes(
        element.attribute('lang'),
        this.language,
        element.attribute('dir')?.toLowerCase(),
      )
      if (attributes !== '') tag ??= element.tag === 'bdo' ? 'bdo' : 'span'
    }
    const isOpen = tag !== undefined && writer.open(tag, attributes)
    const isSetApart = tag === undefined && !onlyStylesText(element)
    if (isSetApart) writer.startElement(element)
    this.walker.visitChildren(element)
    if (isSetApart) writer.endElement(element)
    if (isOpen) writer.close()
  }

  private visitLink(element: Element): void {
    const { writer } = this
    const href = plainHref(element)
    // A link to "#" is a script's button, and a lone sign beside a heading only gives its address.
    const isJump = href?.startsWith('#') === true
    if (isJump && element.chars <= 1 && /^\s*[#¶§🔗\u200b]\s*$/u.test(textOf(element))) return
    const isInHeading = isHeading(writer.place) && element.chars < (element.parent?.chars ?? 0)
    if (isJump && isInHeading && /anchor|permalink|header-?link/i.test(element.attribute('class') ?? ''))
      return
    const url = href === '#' ? undefined : this.page.urls.resolve(href)
    const isOpen =
      url !== undefined && writer.open('a', ` href="${escapeValue(url)}"`, { url, source: element })
    const before = writer.count
    const isSetApart = !isOpen && element.chars > 0
    if (isSetApart) writer.startElement(element)
    if (element.chars === 0) this.writeBackground(element)
    this.walker.visitChildren(element)
    if (isSetApart) writer.endElement(element)
    if (!isOpen) return
    // An icon is named by its label. A long label amid other content describes a swatch or the like.
    const label =
      writer.count === before && !isJump
        ? shortText(element.attribute('aria-label') ?? element.attribute('title'))
        : ''
    if (label !== '' && (label.length <= MAX_COMMAND_CHARS || !writer.isInLine)) writer.text(label, element)
    writer.close()
  }

  private writeLink(url: string | undefined, text: string, source: Element): void {
    if (url === undefined || text === '') return
    const { writer } = this
    writer.space()
    const isOpen = writer.open('a', ` href="${escapeValue(url)}"`, { url, source })
    writer.text(text, source)
    if (isOpen) writer.close()
    writer.space()
  }

  /** Writes what a script would make of an element, if it is a player or an encoded e-mail address. */
  writeStandIn(element: Element, names: string): boolean {
    const address = encodedEmail(element)
    if (address !== undefined) {
      const url = this.page.urls.resolve(`mailto:${address}`)
      const isOpen =
        url !== undefined && this.writer.open('a', ` href="${escapeValue(url)}"`, { url, source: element })
      this.writer.text(address, element)
      if (isOpen) this.writer.close()
      return true
    }
    const link =
      EMBED_TAGS.has(element.tag) || element.tag === 'a' || element.tag === 'img'
        ? undefined
        : playerLink(element, names, this.page.urls)
    if (link !== undefined) this.writeLink(link.url, link.text, element)
    return link !== undefined
  }

  private visitEmbed(element: Element): void {
    const link = embedLink(element, this.page.urls)
    if (element.tag === 'frame') this.writer.endLine()
    if (link !== undefined) this.writeLink(link.url, link.text, element)
    else if (element.tag === 'object') this.walker.visitChildren(element)
  }

  private visitPicture(image: Element): void {
    if (this.countAtMath === this.writer.count && image.attribute('aria-hidden') === 'true') return
    const width = pixelsOf(image, 'width')
    const height = pixelsOf(image, 'height')
    const alt = shortText(image.attribute('alt'))
    const url = pictureUrl(image, this.page.urls)
    const isTiny = (width ?? 3) < 3 || (height ?? 3) < 3
    // A lazy image may be sized for its placeholder. Any other that small is a spacer or a counter.
    if (isTiny && (url === undefined || !image.attributes.some(({ name }) => /^data-.*src/.test(name))))
      return
    if (alt.charCodeAt(0) > 0x7f && /^\p{Extended_Pictographic}[^\p{L}\d]{0,10}$/u.test(alt))
      this.writer.text(alt, image)
    else if (url !== undefined) {
      const size = width && height && !isTiny ? ` width="${width}" height="${height}"` : ''
      this.writePicture(url, ` alt="${escapeValue(alt)}"${size}`, size ? width : undefined, image)
    } else if (
      image.attribute('src')?.startsWith('data:') &&
      (image.attribute('src') as string).length > 1000
    )
      this.writer.text(alt, image)
  }

  writeBackground(element: Element): void {
    const url = element.attributes.length > 0 ? backgroundUrl(element, this.page.urls) : undefined
    if (url !== undefined && element.children.every((child) => typeof child === 'string'))
      this.writePicture(url, ' alt=""', undefined, element)
  }

  private writePicture(url: string, attributes: string, width: number | undefined, source: Element): void {
    const { writer, lastPicture } = this
    const inNoscript = this.noscriptDepth > 0
    // A lazy image and its `noscript` twin are one picture, as are the copies for each screen size.
    const isTwin =
      lastPicture.count === writer.count && (lastPicture.url === url || inNoscript !== lastPicture.inNoscript)
    if (isTwin) {
      lastPicture.inNoscript = false
      return
    }
    if (inNoscript && !/\.(?:jpe?g|png|webp|avif)/i.test(url) && attributes === ' alt=""') return
    writer.picture({ url, html: `<img src="${escapeValue(url)}"${attributes}>`, width }, source)
    this.lastPicture = { url, count: writer.count, inNoscript }
  }

  private visitMath(element: Element): void {
    const html = mathHtml(element)
    const text = html.replace(/<[^>]*>/g, '')
    if (text !== '') this.writer.write(html, text, element)
    this.countAtMath = this.writer.count
  }

  /** MathJax keeps its formulas in scripts. */
  private visitScript(script: Element): void {
    if (!script.attribute('type')?.startsWith('math/tex')) return
    const formula = tidyText(textOf(script))
    const isOpen = this.writer.open('code', ' class="language-math"')
    if (formula !== '') this.writer.write(escapeText(formula), formula, script)
    if (isOpen) this.writer.close()
  }

  /** A control that no form shows. It needs a script, so only what it says may stay. */
  private visitControl(control: Element): void {
    const { writer } = this
    if (control.tag === 'button') {
      const isTitle =
        (isHeading(writer.place) &&
          control.chars * 2 > (control.parent?.chars ?? 0) &&
          writer.place.tag !== 'h1') ||
        writer.isInLink ||
        writer.place.box.tag === 'dt' ||
        writer.place.box.tag === 'th'
      if (isTitle || control.chars > MAX_COMMAND_CHARS || control.chars === 0) this.visitMark(control)
      else if (isInSentence(control, writer.isInLine) || isAccordionTitle(control)) this.visitMark(control)
    } else if (control.attribute('type') === 'checkbox' && control.attribute('disabled') !== undefined) {
      writer.text(control.attribute('checked') === undefined ? '☐' : '☑', control)
    }
  }
}
