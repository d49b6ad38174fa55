import { type Element, tagSet } from '../parse/tree.ts'
import { type Box, Line } from './flow.ts'

const NOTE_TAGS = tagSet('div aside section p')
const KIND = '(?:note|tip|hint|info|important|warning|caution|danger|attention)'
const NOTE_CLASS = new RegExp(
  `(?:^|\\s)(?:admonition(?:block)?|theme-admonition|callout|notecard|markdown-alert|starlight-aside|see-?also|note|tip|important|warning|caution|danger|(?:[a-z]+-)?(?:alert|notice|callout|hint|box|macro)(?:--?|_)${KIND}|${KIND}[-_]?(?:box|block))(?!\\S)`,
  'i',
)
const MIN_NOTE_CHARS = 12
const MAX_NOTE_CHARS = 5000
const MAX_TITLE_CHARS = 60

/** Whether an element is a warning, a tip or a like box that a writer set into the text. */
export function isNote({ tag, chars }: Element, names: string, role: string): boolean {
  if (chars < MIN_NOTE_CHARS || chars > MAX_NOTE_CHARS || !NOTE_TAGS.has(tag)) return false
  if (role === 'note') return !names.includes('footnote') && !names.includes('citation')
  return role === 'doc-tip' || role === 'doc-notice' || (names !== '' && NOTE_CLASS.test(names))
}

/** A style sheet made the note's title stand out. */
export function emboldenTitle(note: Box): void {
  let first = note.children[0]
  while (first !== undefined && !(first instanceof Line)) first = first.children[0]
  if (first?.tag !== 'p' || first.text.length > MAX_TITLE_CHARS || first.boldChars > 0) return
  if (first.text !== '' && /title|heading|header|label/i.test(first.parent.source.attribute('class') ?? ''))
    first.html = `<b>${first.html}</b>`
}
