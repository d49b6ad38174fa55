import { Box, isHeading, type Line, namesOf } from '../clean/flow.ts'
import { timeIn } from '../facts/times.ts'
import type { Totals } from './totals.ts'

const COMMENTS_NAME =
  /(?:^|[^a-z])(?:comments?(?:list|area|s?box)?|kommentare?|commentaires|comentarios|disqus|pinglun|replies|responses)(?![a-z])/i
const COMMENTS_HEADING =
  /^(?:\d+ )?(?:comments?|responses?|replies|thoughts on|kommentare?|commentaires?|coment[aá]rios?|commenti|reacties|комментари\S+|التعليقات|댓글|コメント|(?:网友|最新|全部|热门)?[评評][论論]|留言)(?![a-z])/i
/** A count of comments, in a heading or alone on its line. */
const COMMENTS_COUNT =
  /(?:\d|one) (?:comments?|responses?|replies|thoughts? on|kommentare?|commentaires?|coment[aá]rios?|comment[io]|reacties?|комментари)|\d ?[条條篇件个则則]\S{0,2}(?:[评評][论論]|留言|コメント)/i
const MAX_HEADING_CHARS = 160
/** A box that is named for comments but holds less is a count or an invitation. */
const MIN_UNCOUNTED_WIDTH = 300

/** Whether a line reads as the heading of a comments section. */
export function opensComments(line: Line): boolean {
  const { text, linkChars } = line
  if (text.length > (isHeading(line) ? MAX_HEADING_CHARS : 30) || linkChars === text.length) return false
  return COMMENTS_HEADING.test(text) || COMMENTS_COUNT.test(text)
}

/** How many comments a box holds: 0 if they cannot be counted, and nothing if it is not a comments section. */
export function countComments(
  box: Box,
  lines: Line[],
  totals: Totals,
  isAfterMain: boolean,
): number | undefined {
  const isNamed =
    COMMENTS_NAME.test(namesOf(box)) || COMMENTS_HEADING.test(lines[box.from]?.text.slice(0, 30) ?? '')
  const count = isNamed
    ? countEntries(box, lines, totals)
    : isAfterMain
      ? countDatedPosts(box, lines, totals)
      : 0
  return count > 0 || (isNamed && totals.width(box) > MIN_UNCOUNTED_WIDTH && totals.controls(box) === 0)
    ? count
    : undefined
}

/** Boxes that are named as one comment each, or else dated lines, or else like siblings. */
function countEntries(root: Box, lines: Line[], totals: Totals): number {
  let named = 0
  let alike = 0
  const visit = (box: Box, isInComment: boolean): void => {
    const isComment = /(?:^| )comment(?:[-_]?item)?(?: |$)/i.test(box.source.attribute('class') ?? '')
    const isWrapper = isComment && isInComment && box.parent?.children.length === 1
    if (isComment && !isWrapper && box !== root) named++
    if (box.tag === 'ol' || box.tag === 'ul')
      alike = Math.max(alike, totals.width(box) > 40 * box.children.length ? box.children.length : 0)
    for (const child of box.children) if (child instanceof Box) visit(child, isComment)
  }
  visit(root, false)
  const dated = lines
    .slice(root.from, root.to)
    .filter(({ text }) => text.length < 80 && timeIn(text) !== undefined).length
  return (dated > 0 && named >= 2 * dated ? dated : named) || dated || alike
}

/** In any language, comments are like siblings that each have a date and some text that is not a link. */
function countDatedPosts({ children }: Box, lines: Line[], totals: Totals): number {
  const last = children.at(-1)
  if (children.length < 3 || !(last instanceof Box)) return 0
  const isPost = (child: Box | Line): boolean =>
    child instanceof Box &&
    child.item === undefined &&
    child.to - child.from > 1 &&
    child.to - child.from < 40 &&
    child.shape === last.shape &&
    totals.linkWidth(child) < totals.width(child) / 2 &&
    lines.slice(child.from, child.to).some(({ text }) => timeIn(text) !== undefined)
  const count = children.filter(isPost).length
  return count >= Math.max(3, children.length * 0.7) ? count : 0
}
