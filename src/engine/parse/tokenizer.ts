import { decodeHTML, decodeHTMLAttribute } from 'entities/decode'
import { html as htmlNames, InsertionMode, type Parser, Token, TokenizerMode } from 'parse5'
import { W2mError } from '../../model/errors.ts'
import { codeAt } from './characters.ts'
import { type Attribute, fitted } from './tree.ts'
import type { TreeTypes } from './tree-adapter.ts'

const { TokenType } = Token
const SLASH = 0x2f
const EQUALS = 0x3d
const GREATER = 0x3e

/** Later attributes are dropped, so that looking one up by name stays cheap. */
const MAX_ATTRIBUTES = 128
/** This bounds the time that a page takes. The largest real pages have a few tens of thousands. */
const MAX_ELEMENTS = 1_000_000

const isSpace = (code: number): boolean => code === 0x20 || (code >= 0x09 && code <= 0x0d && code !== 0x0b)
const isLetter = (code: number): boolean => (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a
const withLineFeeds = (text: string): string => (text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text)

/**
 * Text, or valid UTF-8. One curly quote would double the size of a page's string and slow every search in it,
 * so bytes are decoded a token at a time, and of their scripts and styles only those that hold data are kept.
 */
export type Source = string | Buffer

/** A page's scripts and styles as they stand in its source. Few pages need them read, so they are not yet decoded. */
export interface RawTexts {
  scripts: string[]
  styles: string[]
  decode(text: string): string
}

/** The comments that mark a streamed part are shorter. The text of others is not kept. */
const MAX_MARK_CHARS = 80

const fromUtf8 = (text: string): string =>
  BEYOND_ASCII.test(text) ? Buffer.from(text, 'latin1').toString() : text

/** In XHTML, `<script/>` is whole. To an HTML parser it would swallow the page. */
const CLOSED_IN_XHTML = /^(?:script|title|textarea|iframe|style|a)$/
const COMMENT_END = /--!?>/g
const BEYOND_ASCII = /[\x80-\xff]/
const NEEDS_DECODING = /[&\r\x80-\xff]/g
const isDataType = ({ name, value }: Attribute): boolean => name === 'type' && /json|tex\b/i.test(value)

/** Names seen lately, by a hash. Reusing a string saves its allocation, and makes comparing it quick. */
const NAME_SLOTS = 2048
const knownNames = new Array<string>(NAME_SLOTS).fill('')

/**
 * The tokenizer of the HTML standard, for a whole page at once. It feeds parse5's tree builder, and is
 * several times quicker than parse5's own because it jumps over text, values and scripts with `indexOf`.
 */
export class Tokenizer {
  readonly rawTexts: RawTexts
  private readonly html: string
  private parser: Parser<TreeTypes>
  /** Where the text or tag that the tree builder is taking starts. */
  tokenStart = 0
  private position = 0
  private elements = 0
  /** Remembered, or many scripts with an open comment would each search the rest of the page. */
  private nextCommentEnd = 0
  private nextToDecode = -1

  /** Whether `html` holds a byte of UTF-8 in each character. */
  private readonly isBytes: boolean

  constructor(
    source: Source,
    parser: Parser<TreeTypes>,
    private readonly isXhtml = false,
  ) {
    const html = typeof source === 'string' ? source : source.toString('latin1')
    this.isBytes = typeof source !== 'string'
    this.html = html.includes('\0') ? html.replaceAll('\0', '') : html
    this.parser = parser
    this.rawTexts = { scripts: [], styles: [], decode: this.isBytes ? fromUtf8 : String }
  }

  get isAtEnd(): boolean {
    return this.position >= this.html.length
  }

  /** Has the next `run` feed another tree builder. */
  goOnWith(parser: Parser<TreeTypes>): void {
    this.parser = parser
  }

  /** Reads to the page's end, or to the first tag that `endsBefore` picks. */
  run(endsBefore?: (html: string, at: number) => boolean): void {
    const { html } = this
    let textStart = this.position
    for (let at = html.indexOf('<', textStart); at >= 0; at = html.indexOf('<', this.position)) {
      const next = html.charCodeAt(at + 1)
      this.position = at + 1
      const isMarkup =
        isLetter(next) || next === 0x21 || next === 0x3f || (next === SLASH && at + 2 < html.length)
      if (!isMarkup) continue
      this.emitText(textStart, at, true)
      if (endsBefore?.(html, at)) return void this.endAt(at)
      this.tokenStart = at
      if (isLetter(next)) this.readStartTag()
      else if (next === SLASH && isLetter(html.charCodeAt(at + 2))) this.readEndTag()
      else this.readDeclaration(at)
      textStart = this.position
    }
    this.emitText(textStart, html.length, true)
    this.endAt(html.length)
  }

  private endAt(position: number): void {
    this.tokenStart = this.position = position
    const end: Token.EOFToken = { type: TokenType.EOF, location: this.location() }
    // Elements that are still open end here, and not at the last tag.
    Object.assign(this.parser, { currentToken: end })
    this.parser.onEof(end)
  }

  /** Of the token that was just read, if the tree builder keeps locations. Lines and columns are not counted. */
  private location(): Token.Location | null {
    if (!this.parser.options.sourceCodeLocationInfo) return null
    return { startOffset: this.tokenStart, endOffset: this.position } as Token.Location
  }

  /** For stretches in the page's order, so that one search serves all up to what it finds. */
  private needsDecoding(from: number, to: number): boolean {
    if (this.nextToDecode < from) {
      NEEDS_DECODING.lastIndex = from
      this.nextToDecode = NEEDS_DECODING.test(this.html) ? NEEDS_DECODING.lastIndex - 1 : this.html.length
    }
    return this.nextToDecode < to
  }

  private decoded(text: string): string {
    return this.isBytes ? fromUtf8(text) : text
  }

  private emitText(from: number, to: number, hasEntities: boolean): void {
    if (to <= from) return
    const { parser } = this
    this.tokenStart = from
    let chars = this.html.slice(from, to)
    if (this.needsDecoding(from, to)) {
      chars = withLineFeeds(this.decoded(chars))
      if (hasEntities && chars.includes('&')) chars = decodeHTML(chars)
    }
    const { length } = chars
    let spaces = 0
    while (spaces < length && isSpace(codeAt(chars, spaces))) spaces++
    // Only some modes treat the white space that leads a text differently from the rest of it.
    const isWhole = parser.insertionMode === InsertionMode.IN_BODY && !parser.skipNextNewLine
    if (spaces === length || (spaces > 0 && !isWhole)) {
      const type = TokenType.WHITESPACE_CHARACTER
      parser.onWhitespaceCharacter({
        type,
        chars: spaces === length ? chars : chars.slice(0, spaces),
        location: null,
      })
      if (spaces === length) return
      chars = chars.slice(spaces)
    }
    parser.onCharacter({ type: TokenType.CHARACTER, chars, location: null })
  }

  private readStartTag(): void {
    const token = this.readTag(TokenType.START_TAG)
    if (token === undefined) return
    if (++this.elements > MAX_ELEMENTS)
      throw new W2mError('too-large', `the page has more than ${MAX_ELEMENTS} elements`)
    const { tagName } = token
    const { tokenizer } = this.parser
    this.parser.onStartTag(token)
    const { state } = tokenizer
    tokenizer.state = TokenizerMode.DATA
    if (this.isXhtml && token.selfClosing && !token.ackSelfClosing && CLOSED_IN_XHTML.test(tagName)) {
      this.tokenStart = this.position
      this.parser.onEndTag({ ...token, type: TokenType.END_TAG, location: this.location() })
      return
    }
    if (state === TokenizerMode.DATA) return
    const start = this.position
    if (state === TokenizerMode.PLAINTEXT) this.position = this.html.length
    else if (state === TokenizerMode.SCRIPT_DATA) this.position = this.scriptEnd()
    else this.position = this.rawTextEnd(tagName)
    if (tagName !== 'script' && tagName !== 'style')
      this.emitText(start, this.position, state === TokenizerMode.RCDATA)
    else if (this.position > start) {
      const raw = this.html.slice(start, this.position)
      this.rawTexts[tagName === 'script' ? 'scripts' : 'styles'].push(raw)
      if (!this.isBytes || token.attrs.some(isDataType))
        this.parser.onCharacter({ type: TokenType.CHARACTER, chars: this.decoded(raw), location: null })
    }
  }

  private rawTextEnd(tag: string): number {
    const { html } = this
    for (let at = html.indexOf('</', this.position); at >= 0; at = html.indexOf('</', at + 2))
      if (this.isTagAt(at + 2, tag)) return at
    return html.length
  }

  /** Whether a tag's name stands here, in any case, and ends. */
  private isTagAt(start: number, tag: string): boolean {
    const { html } = this
    const end = start + tag.length
    if (end >= html.length) return false
    for (let at = start; at < end; at++)
      if ((html.charCodeAt(at) | 0x20) !== codeAt(tag, at - start)) return false
    const next = html.charCodeAt(end)
    return next === GREATER || next === SLASH || isSpace(next)
  }

  private readEndTag(): void {
    this.position++
    const token = this.readTag(TokenType.END_TAG)
    if (token !== undefined) this.parser.onEndTag(token)
  }

  /** Inside `<!--`, a `<script>` hides the next `</script>`. */
  private scriptEnd(): number {
    const { html } = this
    let commentEnd = -1
    let isHidden = false
    for (
      let at = html.indexOf('<', this.position);
      at >= 0 && at + 1 < html.length;
      at = html.indexOf('<', at + 1)
    ) {
      const next = html.charCodeAt(at + 1)
      const isInComment = at < commentEnd
      isHidden &&= isInComment
      if (next === SLASH && this.isTagAt(at + 2, 'script')) {
        if (!isHidden) return at
        isHidden = false
      } else if (isInComment) isHidden ||= this.isTagAt(at + 1, 'script')
      else if (next === 0x21 && html.startsWith('--', at + 2)) {
        if (this.nextCommentEnd < at + 5) this.nextCommentEnd = this.after('-->', at + 2)
        commentEnd = this.nextCommentEnd
      }
    }
    return html.length
  }

  /** Gives nothing for a tag that the page's end cuts off. */
  private readTag(type: Token.TagToken['type']): Token.TagToken | undefined {
    const { html } = this
    const tagName = this.readName(false)
    const attrs: Attribute[] = []
    let selfClosing = false
    while (this.position < html.length) {
      const code = html.charCodeAt(this.position)
      if (code === GREATER) {
        this.position++
        const tagID = htmlNames.getTagID(tagName)
        const location = this.location()
        return { type, tagName, tagID, selfClosing, ackSelfClosing: false, attrs: fitted(attrs), location }
      }
      selfClosing = code === SLASH
      if (selfClosing || isSpace(code)) this.position++
      else addAttribute(attrs, this.readName(true), this.readValue())
    }
    return undefined
  }

  private readName(isAttribute: boolean): string {
    const { html } = this
    const start = this.position
    let hash = html.charCodeAt(start)
    let end = start + 1
    for (; end < html.length; end++) {
      const code = html.charCodeAt(end)
      if (
        code <= GREATER &&
        (code === GREATER || code === SLASH || isSpace(code) || (code === EQUALS && isAttribute))
      )
        break
      hash = (hash * 31 + code) & 0xffffff
    }
    this.position = end
    const known = knownNames[hash % NAME_SLOTS] as string
    if (known.length === end - start && html.startsWith(known, start)) return known
    const name = this.decoded(html.slice(start, end)).replace(/[A-Z]+/g, (letters) => letters.toLowerCase())
    if (name.length > 40 || /[^ -~]/.test(name)) return name
    // A property key is a shared copy, where a slice would keep the whole page in memory.
    const [shared = name] = Object.keys({ [name]: true })
    knownNames[hash % NAME_SLOTS] = shared
    return shared
  }

  private readValue(): string {
    const { html } = this
    let start = this.position
    while (start < html.length && isSpace(html.charCodeAt(start))) start++
    if (html.charCodeAt(start) !== EQUALS) return ''
    do start++
    while (start < html.length && isSpace(html.charCodeAt(start)))
    const quote = html.charCodeAt(start)
    let end = start
    if (quote === 0x22 || quote === 0x27) {
      this.position = this.after(quote === 0x22 ? '"' : "'", ++start)
      end = this.position - 1
    } else {
      while (end < html.length && html.charCodeAt(end) !== GREATER && !isSpace(html.charCodeAt(end))) end++
      this.position = end
    }
    const value = html.slice(start, end)
    return this.needsDecoding(start, end) ? decodeHTMLAttribute(this.decoded(value)) : value
  }

  /** A comment, a doctype, CDATA, or something that is read as a comment. */
  private readDeclaration(at: number): void {
    const { html, parser } = this
    if (html.startsWith('<![CDATA[', at) && parser.tokenizer.inForeignNode) {
      const end = html.indexOf(']]>', at + 9)
      this.position = end < 0 ? html.length : end + 3
      this.emitText(at + 9, end < 0 ? html.length : end, false)
      return
    }
    if (html.startsWith('<!--', at) && !html.startsWith('>', at + 4) && !html.startsWith('->', at + 4)) {
      COMMENT_END.lastIndex = at + 4
      const end = COMMENT_END.exec(html)
      this.position = end === null ? html.length : end.index + end[0].length
    } else this.position = this.after('>', at + 2)
    if (!html.startsWith('<!-', at) && html.slice(at, at + 9).toLowerCase() === '<!doctype')
      parser.onDoctype(readDoctype(html.slice(at + 9, this.position)))
    else if (!html.startsWith('</>', at)) {
      const data =
        this.position - at > MAX_MARK_CHARS
          ? ''
          : html.slice(at + '<!--'.length, this.position - '-->'.length)
      parser.onComment({ type: TokenType.COMMENT, data, location: null })
    }
  }

  private after(text: string, from: number): number {
    const index = this.html.indexOf(text, from)
    return index < 0 ? this.html.length : index + text.length
  }
}

function addAttribute(attributes: Attribute[], name: string, value: string): void {
  if (attributes.length >= MAX_ATTRIBUTES) return
  for (let index = 0; index < attributes.length; index++) if (attributes[index]?.name === name) return
  attributes.push({ name, value })
}

/** The doctype decides only whether a table closes an open paragraph. */
function readDoctype(text: string): Token.DoctypeToken {
  const [, name, keyword = '', , first = null, , second = null] =
    /^\s*([^\s>]*)\s*(?:(public|system)\s*(["'])(.*?)\3\s*(?:(["'])(.*?)\5)?)?/is.exec(text.slice(0, 500)) ??
    []
  const [publicId, systemId] = keyword.toLowerCase() === 'public' ? [first, second] : [null, first]
  return {
    type: TokenType.DOCTYPE,
    name: name?.toLowerCase() ?? null,
    forceQuirks: false,
    publicId,
    systemId,
    location: null,
  }
}
