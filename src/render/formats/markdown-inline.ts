import { type BlockElement, type BlockNode, textIn } from '../../model/block/block-tree.ts'
import { isControl, languageOf } from './flow.ts'
import { REFERENCE_TAG } from './footnotes.ts'
import { escapeDestination, escapeText, writeNode } from './markdown-escape.ts'
import { safeTex, texOf } from './tex.ts'

/** Markup and text stay apart until a whole line is known, since what is safe depends on the neighbours. */
type Token =
  | { kind: 'text' | 'markup' | 'code' | 'math'; text: string }
  | { kind: 'break' }
  | { kind: 'open' | 'close'; style: Style }

type Style = 'strong' | 'em' | 'del'

const DELIMITERS = { strong: '**', em: '*', del: '~~' }
const STYLES: Record<string, Style> = {
  b: 'strong',
  strong: 'strong',
  i: 'em',
  em: 'em',
  del: 'del',
  s: 'del',
}
const CODE_TAGS = new Set(['code', 'kbd', 'samp'])

export interface InlineOptions {
  /** In a heading or a cell, where a line cannot end. */
  isOneLine?: boolean
  /** Styles that the place already has. */
  within?: string[]
}

/** Writes inline content as GitHub-flavoured Markdown in which all text reads back as text. */
export function inlineMarkdown(
  content: BlockNode[],
  { isOneLine = false, within = [] }: InlineOptions = {},
): string {
  const tokens: Token[] = []
  for (const node of content) addTokens(node, within, tokens)
  const tidy = tidied(tokens)
  const startsWithLink = tidy[0]?.kind === 'markup' && tidy[0].text === '['
  const parts = tidy.map((token, index) => {
    if (token.kind === 'break') return isOneLine ? '<br>' : '\\\n'
    if (token.kind === 'code') {
      // Cells and link definitions are found before code spans are, and a span can escape nothing.
      const needsTag = isOneLine ? token.text.includes('\\|') : startsWithLink && token.text.includes(']:')
      return needsTag
        ? `<code>${escapeText(token.text, '>', '<')}</code>`
        : writeNode({ type: 'inlineCode', value: token.text })
    }
    if (token.kind === 'math') return `$${token.text}$`
    if (token.kind === 'markup') return token.text
    if (token.kind !== 'text') return ''
    const [before, after] = [tidy[index - 1], tidy[index + 1]].map((next) => {
      if (next === undefined || next.kind === 'break') return isOneLine ? '|' : '\n'
      return next.kind === 'markup' ? next.text : '<'
    }) as [string, string]
    return escapeText(token.text, before.slice(-1), after.slice(0, 1))
  })
  writeStyles(tidy, parts)
  return parts.join('')
}

function addTokens(node: BlockNode, within: string[], tokens: Token[]): void {
  if (typeof node === 'string') return void tokens.push({ kind: 'text', text: node })
  const { tag, attributes, children } = node
  const style = STYLES[tag]
  const enclose = (before: Token, after: Token, name: string): void => {
    const start = tokens.push(before)
    for (const child of children) addTokens(child, [...within, name], tokens)
    if (tokens.slice(start).some(isVisible)) tokens.push(after)
    else tokens.splice(start - 1, 1)
  }
  const markup = (text: string): Token => ({ kind: 'markup', text })

  if (tag === 'br') tokens.push({ kind: 'break' })
  else if (tag === REFERENCE_TAG) tokens.push(markup(`[^${textIn(node)}]`))
  else if (tag === 'math') tokens.push(mathToken(texOf(node)))
  else if (tag === 'img' && attributes.src) {
    const alt = escapeText((attributes.alt ?? '').replace(/\s+/g, ' ').trim(), '[', ']')
    tokens.push(markup(`![${alt}](${escapeDestination(attributes.src)})`))
  } else if (CODE_TAGS.has(tag) && !holds(node, 'a') && !holds(node, 'img')) {
    const text = textIn(node).replace(/\s+/g, ' ')
    const code: Token = languageOf(node) === 'math' ? mathToken(text) : { kind: 'code', text: text.trim() }
    tokens.push({ kind: 'text', text: /^ ?/.exec(text)?.[0] ?? '' }, code, {
      kind: 'text',
      text: text.endsWith(' ') ? ' ' : '',
    })
  } else if (tag === 'a' && attributes.href && !within.includes(tag) && !holds(node, REFERENCE_TAG)) {
    const target = escapeDestination(attributes.href)
    const isBare = children.length === 1 && children[0] === target && target === attributes.href
    if (isBare) tokens.push(markup(`<${target}>`))
    else enclose(markup('['), markup(`](${target})`), tag)
  } else if (style && !within.includes(style))
    enclose({ kind: 'open', style }, { kind: 'close', style }, style)
  else if (tag === 'sup' && holds(node, REFERENCE_TAG)) {
    // The brackets and commas around marks belong to the page's way of writing them.
    for (const child of children)
      if (typeof child !== 'string' || /[^\s[\](),]/.test(child)) addTokens(child, within, tokens)
  } else if ((tag === 'sup' || tag === 'sub') && !within.includes(tag))
    enclose(markup(`<${tag}>`), markup(`</${tag}>`), tag)
  else if (!isControl(node)) {
    const [before = '', after = ''] = tag === 'q' ? '“”' : tag === 'rt' ? '()' : tag === 'button' ? '  ' : ''
    if (tag !== 'rp') for (const child of [before, ...children, after]) addTokens(child, within, tokens)
  }
}

function holds(element: BlockElement, tag: string): boolean {
  return element.children.some(
    (child) => typeof child !== 'string' && (child.tag === tag || holds(child, tag)),
  )
}

function isVisible(token: Token): boolean {
  return 'text' in token && /\S/.test(token.text)
}

function mathToken(tex: string): Token {
  return { kind: 'math', text: safeTex(tex) }
}

/** Collapses white space as a browser does, moves it out of styles and links, and joins what touches. */
function tidied(tokens: Token[]): Token[] {
  const tidy: Token[] = []
  let gap: '' | 'space' | 'break' = ''
  let opening: Token[] = []
  const push = (token: Token): void => {
    const last = tidy.at(-1)
    const isJoinable = token.kind === 'text' || token.kind === 'code' || token.kind === 'math'
    if (isJoinable && last?.kind === token.kind)
      last.text += token.kind === 'math' ? ` ${token.text}` : token.text
    else if (token.kind === 'open' && last?.kind === 'close' && last.style === token.style) tidy.pop()
    else tidy.push({ ...token })
  }
  const pushVisible = (token: Token): void => {
    if (gap !== '' && tidy.length > 0) push(gap === 'break' ? { kind: 'break' } : { kind: 'text', text: ' ' })
    for (const each of [...opening, token]) push(each)
    gap = ''
    opening = []
  }
  for (const token of tokens) {
    if (token.kind === 'break') gap = 'break'
    else if (token.kind === 'open' || (token.kind === 'markup' && /^(?:\[|<su.>)$/.test(token.text)))
      opening.push(token)
    else if (token.kind === 'close' || (token.kind === 'markup' && /^(?:\]|<\/)/.test(token.text)))
      push(token)
    else if (token.kind === 'text') {
      const text = token.text.replace(/\s+/g, ' ')
      if (text.startsWith(' ')) gap ||= 'space'
      if (text.trim() !== '') pushVisible({ kind: 'text', text: text.trim() })
      if (text.endsWith(' ')) gap ||= 'space'
    } else if (isVisible(token)) pushVisible(token)
  }
  return tidy
}

/**
 * CommonMark reads asterisks as a style only where they "flank" a word, which fails next to Chinese
 * punctuation. There an HTML tag is written, since the library's way is to turn letters into `&#x5C0F;`.
 */
function writeStyles(tokens: Token[], parts: string[]): void {
  const isWord = (text: string): boolean => /[^\s\p{P}\p{S}]/u.test(text)
  const lastOf = (index: number): string => (parts[index] ?? '').slice(-1)
  const firstOf = (index: number): string => (parts[index] ?? '').slice(0, 1)
  // Parsers differ on symbols beyond ASCII, so one is taken for whichever would be the worse.
  const isClear = (text: string): boolean => /^$|[\s\p{P}$+<=>^`|]/u.test(text)
  const isLetter = (text: string): boolean => isWord(text) && !/[\ud800-\udfff]/.test(text)
  const open: number[] = []
  tokens.forEach((token, end) => {
    if (token.kind === 'open') open.push(end)
    if (token.kind !== 'close') return
    const start = open.pop() as number
    const touchesStyle = [start - 1, start + 1, end - 1, end + 1].some((at) => 'style' in (tokens[at] ?? {}))
    const opens = isClear(lastOf(start - 1)) || (isLetter(firstOf(start + 1)) && open.length === 0)
    const closes = isClear(firstOf(end + 1)) || (isLetter(lastOf(end - 1)) && open.length === 0)
    const isPlain = !touchesStyle && opens && closes
    parts[start] = isPlain ? DELIMITERS[token.style] : `<${token.style}>`
    parts[end] = isPlain ? DELIMITERS[token.style] : `</${token.style}>`
  })
}
