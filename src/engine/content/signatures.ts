import { type Box, boxesIn, byShape, type Line, type Range } from '../clean/flow.ts'
import type { Survey } from '../extract/survey.ts'
import type { Element } from '../parse/tree.ts'

const NAME_CLASS =
  /user-?_?name|nick|author|poster|creator|display-?name|(?:^|[\s_-])(?:user|name|fn)(?:\s|$)/i
const PROFILE_URL = /\/(?:members?|users?|u|profiles?|people)[/.]|[?&](?:u|uid|user)=|space-uid/
const MAX_NAME_CHARS = 40
/** A name is among a post's first lines, or its last. */
const MAX_LINES_TO_NAME = 12

/** The lines that say who wrote each post of a thread whose text is main. */
export function signaturesOf(
  { flow: { lines, boxes }, posts, isThread }: Survey,
  isMain: Uint8Array,
): number[] {
  const hasMain = ({ from, to }: Range): boolean => isMain.subarray(from, to).includes(1)
  const signed = (run: Range[]): number[] => {
    const names = run.filter(hasMain).flatMap((post) => nameIn(post, lines) ?? [])
    return names.length > 1 ? names : []
  }
  if (posts.length > 0 || !isThread) return signed(posts)
  // Posts with neither dates nor commands are still like siblings that each have a name.
  return boxes.flatMap((box) =>
    box.children.length < 2 ? [] : byShape(boxesIn(box).filter(mayBePost)).flatMap(signed),
  )
}

const mayBePost = ({ from, to, item }: Box): boolean => to - from >= 2 && item === undefined

function nameIn({ from, to }: Range, lines: Line[]): number | undefined {
  const middle = Math.min(to, from + MAX_LINES_TO_NAME)
  const ends = [...lines.slice(from, middle), ...lines.slice(Math.max(middle, to - MAX_LINES_TO_NAME), to)]
  return ends.find(isName)?.index
}

function isName({ text, lead, links, parent }: Line): boolean {
  if (text.length < 2 || text.length > 3 * MAX_NAME_CHARS || parent.parent?.tag === 'blockquote') return false
  if (links.some((link) => link.text.length > 1 && !link.text.startsWith('@') && PROFILE_URL.test(link.url)))
    return true
  return text.length <= MAX_NAME_CHARS && [lead, lead?.parent, lead?.parent?.parent].some(isNamedForWriter)
}

const isNamedForWriter = (element: Element | undefined): boolean =>
  element !== undefined &&
  element.chars <= 4 * MAX_NAME_CHARS &&
  NAME_CLASS.test(`${element.attribute('class') ?? ''} ${element.attribute('itemprop') ?? ''}`)
