import { isHeading, type Line } from '../clean/flow.ts'
import { tidyText } from '../clean/line-writer.ts'
import { type Element, tagSet, textOf } from '../parse/tree.ts'

const PART_TAGS = tagSet('span small div p time strong')
const ASIDE_NAME =
  /kicker|overline|(?:roof|top|sub|tag|strap)-?line|dachzeile|eyebrow|(?:sub|sur|super|pre)[-_]?(?:tit|head)|antetitulo|(?:^|[\s_-])(?:label|badge|prefix|count|sr-only|visually-?hidden)/i
const WORD = /[\p{L}\p{N}]/u
const EDGE_MARKS = /^[\s:|·–—-]+|[\s:|·–—-]+$/g

/**
 * Parts a heading from the kicker or subtitle inside it. Only a style sheet sets these apart, so without one they
 * read as a single garbled sentence. `isTitle` tells whether a text is what the page calls itself.
 */
export function splitHeading(
  line: Line,
  isTitle: (text: string) => boolean,
): { title: string; asides?: string[] } {
  const whole = { title: line.text }
  const parts = isHeading(line) ? partsOf(headingOf(line)) : []
  if (parts.length < 2 || parts.length > 4) return whole
  const unnamed = parts.filter(({ isAside }) => !isAside)
  const own = parts.find(({ text }) => isTitle(text)) ?? (unnamed.length === 1 ? unnamed[0] : undefined)
  const at = own === undefined ? -1 : line.text.indexOf(own.text)
  // A word or two that the title repeats is rather a name within the heading.
  if (own === undefined || at < 0 || own.text.length * 3 < line.text.length) return whole
  const asides = [line.text.slice(0, at), line.text.slice(at + own.text.length)]
    .map((text) => text.replace(EDGE_MARKS, ''))
    .filter((text) => WORD.test(text))
  return { title: own.text, asides }
}

function headingOf({ lead }: Line): Element | undefined {
  let element = lead
  while (element !== undefined && !isHeading(element)) element = element.parent
  return element
}

interface Part {
  text: string
  isAside: boolean
}

function partsOf(element: Element | undefined): Part[] {
  const nodes =
    element?.children.filter((node) => WORD.test(typeof node === 'string' ? node : textOf(node))) ?? []
  const [only] = nodes
  if (nodes.length === 1 && typeof only !== 'string') return partsOf(only)
  // Emphasis, code and links stand within a sentence.
  if (nodes.some((node) => typeof node !== 'string' && !PART_TAGS.has(node.tag) && !isAside(node))) return []
  return nodes.map((node) =>
    typeof node === 'string'
      ? { text: tidyText(node), isAside: false }
      : { text: tidyText(textOf(node)), isAside: isAside(node) },
  )
}

const isAside = (element: Element): boolean => ASIDE_NAME.test(element.attribute('class') ?? '')
