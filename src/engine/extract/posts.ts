import { type Box, boxesIn, byShape, type Flow, type Line, type Range } from '../clean/flow.ts'
import { typesIn } from '../facts/metadata.ts'
import { timeIn } from '../facts/times.ts'

/** A post of a thread, or a comment. */
export interface Post extends Range {
  /** Its place in `Flow.boxes`. */
  box: number
  /** The lines that say who wrote it and when. */
  byline: number[]
}

/** `/topics/12` is a thread, where `/topics/gardens` is a part of a site. */
const THREAD_URL =
  /forum|thread|topic(?!s\b|-)|topics\/\d|discuss|communit|\/questions?[/?]|\/comments\/|\/t\/|bbs/i

export function isThreadPage(meta: Map<string, string>, url: string): boolean {
  return /Discussion|QAPage/.test(typesIn(meta)) || THREAD_URL.test(url)
}

/** A post's byline is among its first lines. */
const MAX_BYLINE_LINES = 12
const MAX_BYLINE_CHARS = 80
const MIN_UNDATED_POSTS = 3

/** Finds like siblings that each begin with a date, or in a thread have the same commands, and marks them as posts. */
export function findPosts({ lines, boxes }: Flow, isThread: boolean): Post[] {
  const posts: Post[] = []
  /** By line, how many posts its run has. A page's columns can pass for two posts, and hold the real ones. */
  const runLengths = new Int32Array(lines.length)
  for (const box of boxes) {
    const toBeat = runLengths[box.from] ?? 0
    if (box.children.length <= Math.max(1, toBeat) || box.to - box.from < 4) continue
    for (const run of byShape(boxesIn(box).filter(mayBePost)).filter(isSeveral)) {
      const dated = datedPosts(run, lines)
      const found = dated.length === 0 && isThread ? undatedPosts(run, lines) : dated
      for (const post of found.length > toBeat ? found : []) {
        ;(boxes[post.box] as Box).isPost = true
        posts.push(post)
        runLengths.fill(found.length, post.from, post.to)
      }
    }
  }
  return posts
}

const isSeveral = ({ length }: unknown[]): boolean => length >= 2

const mayBePost = ({ item, tag, from, to }: Box): boolean =>
  item === undefined && !tag.startsWith('t') && to - from >= 2

function datedPosts(run: Box[], lines: Line[]): Post[] {
  const posts: Post[] = []
  for (const { index, from, to } of run) {
    const byline = bylineAmong(lines.slice(from, Math.min(to, from + MAX_BYLINE_LINES)).filter(isShort))
    if (byline !== undefined) posts.push({ box: index, from, to, byline })
  }
  return isSeveral(posts) ? posts : []
}

/** Posts end alike: "Reply", "Quote", "Report". Their first short line names who wrote them. */
function undatedPosts(run: Box[], lines: Line[]): Post[] {
  const parts = run.map(({ from, to }) => lines.slice(from, to))
  const commands = new Set(parts[1]?.filter(isCommand).map(({ text }) => text))
  const isPost = (part: Line[]): boolean => part.some(({ text }) => commands.has(text))
  if (parts.filter(isPost).length < Math.max(MIN_UNDATED_POSTS, parts.length * 0.8)) return []
  return run.map(({ index, from, to }, place) => {
    const first = parts[place]?.find(({ text }) => text !== '')
    return { box: index, from, to, byline: first && isCommand(first) ? [first.index] : [] }
  })
}

const isCommand = ({ text }: Line): boolean => text.length > 2 && text.length < 40
const isShort = ({ text }: Line): boolean => text.length > 2 && text.length < MAX_BYLINE_CHARS
const isDated = ({ text }: Line): boolean => timeIn(text) !== undefined
const isName = (line: Line): boolean =>
  line.links.length === 1 && line.text.length < 30 && /\p{L}{2}/u.test(line.text) && !isDated(line)

function bylineAmong(start: Line[]): number[] | undefined {
  const dated = start.filter(isDated)
  if (dated.length === 0) return undefined
  // A profile beside the post may give a date of its own, before the post's.
  const when = dated.find(({ lead }) => lead?.tag === 'time') ?? (dated.at(-1) as Line)
  const who = start.find(isName)
  return who === undefined || who.index > when.index + 2 ? [when.index] : [who.index, when.index]
}
