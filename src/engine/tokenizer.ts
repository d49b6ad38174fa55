import { decodeHTML, decodeHTMLAttribute } from 'entities/decode'
import { html as htmlNames, InsertionMode, type Parser, Token, TokenizerMode } from 'parse5'
import { W2mError } from '../blocks/errors.ts'
import type { Attribute } from './tree.ts'
import type { TreeTypes } from './tree-adapter.ts'

const { TokenType } = Token
const SLASH = 0x2f
const EQUALS = 0x3d
const GREATER = 0x3e

/** Later attributes are dropped, so that looking one up by name stays cheap. */
const MAX_ATTRIBUTES = 128
/** Each may cost 2 KB by the last stage. The largest real pages have a few tens of thousands. */
const MAX_ELEMENTS = 1_000_000

const isSpace = (code: number): boolean => code === 0x20 || (code >= 0x09 && code <= 0x0d && code !== 0x0b)
const isLetter = (code: number): boolean => (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a
const withLineFeeds = (text: string): string => (text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text)

/**
 * Text, or valid UTF-8. One curly quote would double the size of a page's string and slow every search in it,
 * so bytes are decoded a token at a time, and of their scripts and styles only those that hold data are kept.
 */
export type Source = string | Buffer

const BEYOND_ASCII = /[\x80-\xff]/
const isDataType = ({ name, value }: Attribute): boolean => name === 'type' && /json|tex\b/i.test(value)

/** Names seen lately, by a hash. Reusing a string saves its allocation, and makes comparing it quick. */
const NAME_SLOTS = 2048
const knownNames = new Array<string>(NAME_SLOTS).fill('')

/**
 * The tokenizer of the HTML standard, for a whole page at once. It feeds parse5's tree builder, and is
 * several times quicker than parse5's own because it jumps over text, values and scripts with `indexOf`.
 */
export class Tokenizer {
  private readonly html: string
  private readonly parser: Parser<TreeTypes>
  private position = 0
  private elements = 0
  /** Remembered, or many scripts with an open comment would each search the rest of the page. */
  private nextCommentEnd = 0

  /** Whether `html` holds a byte of UTF-8 in each character. */
  private readonly isBytes: boolean

  constructor(source: Source, parser: Parser<TreeTypes>) {
    const html = typeof source === 'string' ? source : source.toString('latin1')
    this.isBytes = typeof source !== 'string'
    this.html = /\0/.test(html) ? html.replaceAll('\0', '') : html
    this.parser = parser
  }

  run(): void {
    const { html } = this
    let textStart = 0
    for (let at = html.indexOf('<'); at >= 0; at = html.indexOf('<', this.position)) {
      const next = html.charCodeAt(at + 1)
      this.position = at + 1
      const isMarkup =
        isLetter(next) || next === 0x21 || next === 0x3f || (next === SLASH && at + 2 < html.length)
      if (!isMarkup) continue
      if (at > textStart) this.emitText(html.slice(textStart, at), true)
      if (isLetter(next)) this.readStartTag()
      else if (next === SLASH && isLetter(html.charCodeAt(at + 2))) this.readEndTag()
      else this.readDeclaration(at)
      textStart = this.position
    }
    this.emitText(html.slice(textStart), true)
    this.parser.onEof({ type: TokenType.EOF, location: null })
  }

  private decoded(text: string): string {
    return this.isBytes && BEYOND_ASCII.test(text) ? Buffer.from(text, 'latin1').toString() : text
  }

  private emitText(source: string, hasEntities: boolean): void {
    if (source === '') return
    const { parser } = this
    let chars = withLineFeeds(this.decoded(source))
    if (hasEntities && chars.includes('&')) chars = decodeHTML(chars)
    let spaces = 0
    while (spaces < chars.length && isSpace(chars.charCodeAt(spaces))) spaces++
    // Only some modes treat the white space that leads a text differently from the rest of it.
    const isWhole = parser.insertionMode === InsertionMode.IN_BODY && !parser.skipNextNewLine
    if (spaces === chars.length || (spaces > 0 && !isWhole)) {
      const type = TokenType.WHITESPACE_CHARACTER
      parser.onWhitespaceCharacter({ type, chars: chars.slice(0, spaces), location: null })
      chars = chars.slice(spaces)
    }
    if (chars !== '') parser.onCharacter({ type: TokenType.CHARACTER, chars, location: null })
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
    if (state === TokenizerMode.DATA) return
    tokenizer.state = TokenizerMode.DATA
    const start = this.position
    if (state === TokenizerMode.PLAINTEXT) this.position = this.html.length
    else if (state === TokenizerMode.SCRIPT_DATA) this.position = this.scriptEnd()
    else
      this.position =
        this.search(new RegExp(`</${tagName}[\\t\\n\\f\\r />]`, 'gi'), start)?.index ?? this.html.length
    const text = this.html.slice(start, this.position)
    if (tagName !== 'script' && tagName !== 'style') this.emitText(text, state === TokenizerMode.RCDATA)
    else if (text !== '' && (!this.isBytes || token.attrs.some(isDataType))) {
      this.parser.onCharacter({ type: TokenType.CHARACTER, chars: this.decoded(text), location: null })
    }
  }

  private readEndTag(): void {
    this.position++
    const token = this.readTag(TokenType.END_TAG)
    if (token !== undefined) this.parser.onEndTag(token)
  }

  /** Inside `<!--`, a `<script>` hides the next `</script>`. */
  private scriptEnd(): number {
    const mark = /<(?:!(?=--)|\/?script[\t\n\f\r />])/gi
    let commentEnd = -1
    let isHidden = false
    for (let found = this.search(mark, this.position); found !== null; found = mark.exec(this.html)) {
      const isInComment = found.index < commentEnd
      isHidden &&= isInComment
      if (found[0][1] === '/') {
        if (!isHidden) return found.index
        isHidden = false
      } else if (found[0] !== '<!') isHidden = isInComment
      else if (!isInComment) {
        if (this.nextCommentEnd < found.index + 5) this.nextCommentEnd = this.after('-->', found.index + 2)
        commentEnd = this.nextCommentEnd
      }
    }
    return this.html.length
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
        return { type, tagName, tagID, selfClosing, ackSelfClosing: false, attrs, location: null }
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
    const value = this.decoded(html.slice(start, end))
    return value.includes('&') ? decodeHTMLAttribute(value) : value
  }

  /** A comment, a doctype, CDATA, or something that is read as a comment. */
  private readDeclaration(at: number): void {
    const { html, parser } = this
    if (html.startsWith('<![CDATA[', at) && parser.tokenizer.inForeignNode) {
      this.position = this.after(']]>', at + 9)
      this.emitText(html.slice(at + 9, this.position).replace(/]]>$/, ''), false)
      return
    }
    if (html.startsWith('<!--', at) && !html.startsWith('>', at + 4) && !html.startsWith('->', at + 4)) {
      const end = this.search(/--!?>/g, at + 4)
      this.position = end === null ? html.length : end.index + end[0].length
    } else this.position = this.after('>', at + 2)
    if (html.slice(at, at + 9).toLowerCase() === '<!doctype')
      parser.onDoctype(readDoctype(html.slice(at + 9, this.position)))
    else if (!html.startsWith('</>', at))
      parser.onComment({ type: TokenType.COMMENT, data: '', location: null })
  }

  private after(text: string, from: number): number {
    const index = this.html.indexOf(text, from)
    return index < 0 ? this.html.length : index + text.length
  }

  private search(pattern: RegExp, from: number): RegExpExecArray | null {
    pattern.lastIndex = from
    return pattern.exec(this.html)
  }
}

function addAttribute(attributes: Attribute[], name: string, value: string): void {
  if (attributes.length >= MAX_ATTRIBUTES) return
  for (const attribute of attributes) if (attribute.name === name) return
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
