import { escapeText, escapeValue } from '../../model/block/allow-list.ts'
import { codeAt } from '../parse/characters.ts'
import type { Element } from '../parse/tree.ts'
import { type Box, isHeading, Line, type Link, type Picture } from './flow.ts'

/** An inline element that is open. Its tag is written only once it has content, and again in each line. */
interface Mark {
  tag: string
  start: string
  link: Omit<Link, 'text'> | undefined
  timesWritten: number
}

/** Where lines go, and what they become. */
export interface Place {
  box: Box
  tag: string
  attributes: string
}

const isLink = ({ link }: Mark): boolean => link !== undefined

const isReading = ({ tag }: Mark): boolean => tag === 'rt' || tag === 'rp'
/** In these a space changes the meaning, and a style sheet adds none. */
const isVerbatim = ({ tag }: Mark): boolean =>
  tag === 'code' || tag === 'kbd' || tag === 'samp' || tag === 'var' || tag === 'sup' || tag === 'sub'

const MAX_MARKS = 6
/** A link around a whole card is repeated in its first lines only, so that output stays linear. */
const MAX_LINES_OF_A_LINK = 4
/** A longer "heading" is a paragraph whose heading tag was never closed. */
const MAX_HEADING_CHARS = 400
const MAX_WAITING_ANCHORS = 32
/** Of blank space in preformatted text. */
const MAX_GAP_CHARS = 1000
/** Generators of manuals and highlighters cut a name or a signature into elements with these classes. */
const CODE_CLASS = /(?:^|\s)(?:pre|sig|token|hljs|desc(?:class)?name|signature|mono|code)(?![a-z])/

// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is being removed
const CONTROLS = /[\0-\x08\x0b\x0e-\x1f\x7f-\x9f]/g
// biome-ignore lint/suspicious/noControlCharactersInRegex: as above
const UNTIDY = /[\0-\x1f\x7f-\x9f]|\s\s/

// biome-ignore lint/suspicious/noControlCharactersInRegex: as above
const NEEDS_WORK = /[\0-\x1f\x7f-\x9f&<>]|\s\s/

/** Digits, and scripts without capitals, show no sign of where one field ends and the next begins. */
const ENDS_FIELD = /[\d\p{Lo}]$/u
const STARTS_FIELD = /^[\d\p{Lo}]/u

/** Collapses white space as a browser would, and also runs of the no-break spaces that pages indent with. */
export function tidyText(text: string): string {
  return UNTIDY.test(text)
    ? text
        .replace(CONTROLS, '')
        .replace(/\s{2,}|[\t\n\f\r]/g, ' ')
        .trim()
    : text.trim()
}

/** Gathers inline content into lines of canonical HTML: no empty element, and spaces outside the tags. */
export class LineWriter {
  place: Place
  /** How many texts and pictures have been written. */
  count = 0
  private line: Line | undefined
  private readonly marks: Mark[] = []
  /** The marks that are open in the line. */
  private written: Mark[] = []
  /** The white space or break that is owed before more content. */
  private gap = ''
  private anchors: string[] = []
  private link: Link | undefined
  private lastText = ''
  private seam: 'none' | 'element' | 'link' | 'fields' = 'none'
  /** The class of the element that has just ended, if one has. */
  private endedClass: string | undefined

  constructor(place: Place) {
    this.place = place
  }

  get isInLine(): boolean {
    return this.line !== undefined
  }

  get isInLink(): boolean {
    return this.marks.some(isLink)
  }

  text(source: string, parent: Element): void {
    if (this.place.tag === 'pre')
      return void this.preformatted(source.replace(CONTROLS, '').replaceAll('\r', '\n'), parent)
    const trimmed = source.trim()
    if (trimmed === '') return void (source !== '' && this.space())
    // Editors keep an empty paragraph open with a zero-width space.
    if (trimmed === '\u200b' && this.line === undefined) return
    const isPadded = trimmed.length < source.length
    const isPlain = !NEEDS_WORK.test(trimmed)
    const text = isPlain ? trimmed : tidyText(trimmed)
    if (isPadded && (text === '' || codeAt(source, 0) !== codeAt(trimmed, 0))) this.space()
    if (text === '') return
    if (this.gap === '' && this.seam !== 'none' && this.needsSpaceBefore(text) && !this.isInCode(parent))
      this.space()
    this.write(isPlain ? text : escapeText(text), text, parent)
    if (isPadded && codeAt(source, source.length - 1) !== codeAt(trimmed, trimmed.length - 1)) this.space()
  }

  private preformatted(source: string, parent: Element): void {
    const text = source.trim()
    const start = text === '' ? source.length : source.length - source.trimStart().length
    if (this.gap.length < MAX_GAP_CHARS) this.gap += source.slice(0, start)
    if (text === '') return
    this.write(escapeText(text), text, parent)
    this.gap = source.slice(start + text.length)
  }

  /** Style sheets set neighbouring elements apart. Without them, "Home" and "News" would run together. */
  private needsSpaceBefore(text: string): boolean {
    const startsLink = this.isInLink && this.link === undefined
    if (/^[[\]).,;:]/.test(text) || /[[(]$/.test(this.lastText)) return false
    if (startsLink && (this.seam === 'link' || (/\w$/.test(this.lastText) && /^\p{L}/u.test(text))))
      return true
    if (this.seam === 'fields' && ENDS_FIELD.test(this.lastText) && STARTS_FIELD.test(text)) return true
    if (/^[$€£¥￥]/.test(text)) return /[\p{L}\d]$/u.test(this.lastText)
    // One letter before the seam is a drop cap, and one sign is a currency's.
    if (/^\d/.test(text)) return /\S[\p{L}\d:]$/u.test(this.lastText)
    return /^\p{Lu}/u.test(text) && /\S[\p{L}\d.:!?)]$/u.test(this.lastText)
  }

  private isInCode(parent: Element): boolean {
    if (this.marks.some(isVerbatim)) return true
    const isDotted = /\w\.$|::$/.test(this.lastText)
    if (isDotted && (this.place.box.tag === 'dt' || isHeading(this.place)) && !/\d\.$/.test(this.lastText))
      return true
    return CODE_CLASS.test(parent.attribute('class') ?? '')
  }

  /** Text whose newlines a browser shows. */
  textWithBreaks(source: string, parent: Element): void {
    for (const [index, part] of source.split('\n').entries()) {
      if (index > 0) this.lineBreak()
      this.text(part, parent)
    }
  }

  /** Notes the start of an element that leaves no tag. Two with classes in a row are fields, unless they are like letters. */
  startElement(element: Element): void {
    if (this.seam === 'none') this.seam = 'element'
    if (this.seam !== 'element' || this.endedClass === undefined) return
    const ownClass = element.attribute('class') ?? ''
    if (ownClass !== this.endedClass || (ownClass !== '' && element.chars > 1)) this.seam = 'fields'
  }

  /** Notes an icon, which is left out. */
  icon(): void {
    if (this.seam !== 'link') this.seam = 'fields'
  }

  endElement(element: Element): void {
    if (this.seam === 'none') this.seam = 'element'
    if (element.chars > 0) this.endedClass = element.attribute('class') ?? ''
  }

  space(): void {
    if (this.gap === '' && (this.place.tag !== 'pre' || this.line !== undefined)) this.gap = ' '
  }

  /** Two in a row end the paragraph. */
  lineBreak(): void {
    if (this.place.tag === 'pre') this.gap = `${this.gap.slice(-MAX_GAP_CHARS)}\n`
    else if (this.gap === '<br>') this.endLine()
    else this.gap = '<br>'
  }

  /** The edge of a block inside preformatted text. */
  freshLine(): void {
    if (!this.gap.includes('\n')) this.gap = '\n'
  }

  picture(picture: Picture, parent: Element): void {
    this.write(picture.html, '', parent).pictures.push(picture)
  }

  control(html: string, parent: Element): void {
    this.write(html, '', parent).controls++
  }

  /** Adds finished HTML, whose text is `text`. */
  write(html: string, text: string, parent: Element): Line {
    const line = this.startContent()
    line.html += html
    this.count++
    this.seam = 'none'
    this.endedClass = undefined
    this.lastText = text.length > 1 ? text.slice(-2) : text === '' ? '' : this.lastText.slice(-1) + text
    // A reading above a word is shown, but is no part of the line's text, which may become the title.
    if (text === '' || (line.text !== '' && this.marks.some(isReading))) return line
    line.text += text
    line.lead ??= parent
    if (this.link !== undefined) this.link.text += text
    for (const { tag, link } of this.marks) {
      if (link !== undefined) line.linkChars += text.length
      else if (tag === 'b' || tag === 'strong') line.boldChars += text.length
    }
    return line
  }

  private startContent(): Line {
    let { line, gap } = this
    if (line === undefined) {
      line = this.line = new Line(this.place.box)
      gap = this.place.tag === 'pre' ? gap.slice(gap.lastIndexOf('\n') + 1) : ''
    }
    if (gap !== '') {
      const text = gap === '<br>' ? ' ' : gap
      if (gap === '<br>') line.breaks++
      line.html += gap
      if (line.text !== '') line.text += text
      if (this.link?.text) this.link.text += text
    }
    this.gap = ''
    if (this.anchors.length > 0 && this.link === undefined) line.html += this.anchors.splice(0).join('')
    for (let index = this.written.length; index < this.marks.length; index++) {
      const mark = this.marks[index] as Mark
      this.written.push(mark)
      if (mark.link !== undefined && ++mark.timesWritten > MAX_LINES_OF_A_LINK) mark.start = ''
      line.html += mark.start
      if (mark.link === undefined || mark.start === '') continue
      this.link = { url: mark.link.url, text: '', source: mark.link.source }
      if (line.links.length === 0) line.links = [this.link]
      else line.links.push(this.link)
    }
    return line
  }

  /** Gives false, and needs no `close`, if the element would add nothing. */
  open(tag: string, attributes = '', link?: Mark['link']): boolean {
    const start = `<${tag}${attributes}>`
    if (link === undefined && this.marks.length >= MAX_MARKS) return false
    for (const mark of this.marks)
      if (mark.start === start || (mark.tag === tag && (tag === 'a' || tag === 'code'))) return false
    this.marks.push({ tag, start, link, timesWritten: 0 })
    return true
  }

  close(): void {
    if (this.written.length === this.marks.length) this.closeWritten()
    this.marks.pop()
  }

  private closeWritten(): void {
    const { tag, start, link } = this.written.pop() as Mark
    if (start === '' || this.line === undefined) return
    this.line.html += `</${tag}>`
    if (link === undefined) return
    this.link = undefined
    this.seam = 'link'
  }

  /** Marks the next content as a place that links may lead to. */
  anchor(id: string): void {
    const html = `<a id="${escapeValue(id)}"></a>`
    if (this.anchors.length < MAX_WAITING_ANCHORS && !this.anchors.includes(html)) this.anchors.push(html)
  }

  endLine(): void {
    const { line, place } = this
    this.gap = ''
    if (line === undefined) return
    while (this.written.length > 0) this.closeWritten()
    line.tag = place.tag !== 'pre' && line.text.length > MAX_HEADING_CHARS ? 'p' : place.tag
    line.attributes = place.attributes
    line.text = line.text.trimEnd()
    place.box.add(line)
    this.line = undefined
    this.lastText = ''
    this.seam = 'none'
  }
}
