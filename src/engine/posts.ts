import { Box, type Flow, type Range } from './flow.ts'
import { timeIn } from './times.ts'

/** A post of a thread, or a comment. */
export interface Post extends Range {
  /** Its place in `Flow.boxes`. */
  box: number
  /** The lines that say who wrote it and when. */
  byline: number[]
}

export const THREAD_URL = /forum|thread|topic|discuss|communit|\/questions\/|\/t\/|bbs/

/** A post's byline is among its first lines. */
const MAX_BYLINE_LINES = 12
const MAX_BYLINE_CHARS = 80

/** Finds like siblings that each begin with a date, and marks their boxes as posts. */
export function findPosts({ lines, boxes }: Flow): Post[] {
  const posts: Post[] = []
  const isTaken = new Uint8Array(lines.length)
  for (const { children, from, to } of boxes) {
    if (children.length < 2 || to - from < 4 || isTaken[from]) continue
    const runs = new Map<number, Post[]>()
    for (const child of children) {
      if (
        !(child instanceof Box) ||
        child.item !== undefined ||
        child.tag.startsWith('t') ||
        child.to - child.from < 2
      )
        continue
      const start = lines
        .slice(child.from, Math.min(child.to, child.from + MAX_BYLINE_LINES))
        .filter(({ text }) => text.length > 2 && text.length < MAX_BYLINE_CHARS)
      const dated = start.filter(({ text }) => timeIn(text) !== undefined)
      // A profile beside the post may give a date of its own, before the post's.
      const when = dated.find(({ lead }) => lead?.tag === 'time') ?? dated.at(-1)
      if (when === undefined) continue
      const who = start.find(
        (line) =>
          !dated.includes(line) &&
          line.links.length === 1 &&
          /\p{L}{2}/u.test(line.text) &&
          line.text.length < 30,
      )
      const post = {
        box: child.index,
        from: child.from,
        to: child.to,
        byline: who === undefined || who.index > when.index + 2 ? [when.index] : [who.index, when.index],
      }
      if (runs.get(child.shape)?.push(post) === undefined) runs.set(child.shape, [post])
    }
    for (const run of runs.values()) {
      for (const post of run.length >= 2 ? run : []) {
        const box = boxes[post.box] as Box
        box.isPost = true
        posts.push(post)
        isTaken.fill(1, post.from, post.to)
      }
    }
  }
  return posts
}
