import { type ConstructName, type Options, toMarkdown, type Unsafe } from 'mdast-util-to-markdown'

/** The library knows CommonMark. These are special in GitHub's tables, footnotes and strikethrough, or in maths. */
const ALSO_UNSAFE: Unsafe[] = [
  { character: '$' },
  { character: '&', after: '#?\\w{1,40};' },
  { character: '~', inConstruct: 'phrasing' },
  { character: ']', inConstruct: 'phrasing' },
  { character: '^', before: '\\[' },
  { character: ':', before: '\\]' },
  { character: '|', atBreak: true },
  { character: ':', atBreak: true, after: '-' },
  { character: '-', atBreak: true, after: '[:|]' },
]

export function writeNode(node: Parameters<typeof toMarkdown>[0], options?: Options): string {
  return toMarkdown(node, options).replace(/\n$/, '')
}

/** `before` and `after` are the characters next to the text. A line feed stands for the edge of a line. */
export function escapeText(text: string, before: string, after: string): string {
  return escapeIn('phrasing', text, before, after)
}

/** Percent-encodes what would end the address, its table cell or a code span around it. */
export function escapeDestination(url: string): string {
  return escapeIn('destinationRaw', url.replace(/[\s<>`|]/g, encodeURIComponent), '(', ')')
}

function escapeIn(construct: ConstructName, value: string, before: string, after: string): string {
  const text: NonNullable<Options['handlers']>['text'] = (_node, _parent, state) => {
    // The library would escape every `&` before a letter, as in R&D. Only one that starts an entity needs it.
    state.unsafe = state.unsafe.filter((rule) => rule.character !== '&' || ALSO_UNSAFE.includes(rule))
    state.enter(construct)
    return state.safe(value, { before, after })
  }
  return writeNode({ type: 'text', value }, { unsafe: ALSO_UNSAFE, handlers: { text } })
}
