import { VOID_ELEMENTS } from '../../model/block/allow-list.ts'
import { MAX_BLOCK_WEIGHT, weightOf } from '../../model/block/budget.ts'
import type { Label } from '../../model/snapshot/label.ts'
import type { Role } from '../../model/snapshot/outline.ts'
import type { Piece } from '../../model/snapshot/snapshot.ts'
import { formSpans, withoutHugeForms } from '../forms/spans.ts'
import { tagSet } from '../parse/tree.ts'
import { labelBlocks } from './block-labels.ts'

/** A part of a page with one role, in canonical HTML of any length. */
export interface Region extends Label {
  role: Role
  html: string
}

/** An element that is open at some point of a region. Each is fixed once made, so a point is cheap to keep. */
interface Open {
  outer: Open | undefined
  tag: string
  start: string
  /** What a later block repeats after the start tag: a table's header. */
  repeat: string
  /** The weight of the end tags of this and all outer elements. */
  endWeight: number
  /** Of a list: the items that have ended. Of a table: its rows. */
  count: number
  /** What it costs the reader to have this and all outer elements cut in two. */
  harm: number
  position: number
}

/** A place where a block could end. */
interface Cut {
  position: number
  open: Open | undefined
  score: number
}

const HARMS = new Map(
  Object.entries({
    ul: 1,
    ol: 1,
    dl: 1,
    table: 2,
    tbody: 0,
    blockquote: 1,
    details: 2,
    li: 2,
    dd: 2,
    p: 4,
    pre: 3,
    tr: 6,
    thead: 8,
    figure: 6,
    a: 6,
    math: 8,
  }),
)
const DEFAULT_HARM = 3
const LEADING_TAGS = tagSet('h1 h2 h3 h4 h5 h6 dt summary caption legend thead')
/** Heavier headers are not repeated. */
const MAX_REPEAT_WEIGHT = MAX_BLOCK_WEIGHT / 4
const MAX_REOPEN_WEIGHT = MAX_BLOCK_WEIGHT / 2

/** Splits a region into blocks that read on their own. Each fits the budget, unless it holds a form that does not. */
export function splitRegion({ role, html, ...label }: Region): Piece {
  if (html.length <= MAX_BLOCK_WEIGHT && weightOf(html) <= MAX_BLOCK_WEIGHT)
    return { role, ...label, body: html }
  const bodies = cutIntoBlocks(withoutHugeForms(html))
  if (bodies.length === 1) return { role, ...label, body: bodies[0] as string }
  const labels = labelBlocks(label, bodies, role === 'main')
  return {
    role,
    ...label,
    children: bodies.map((body, index) => ({ role, ...(labels[index] as Label), body })),
  }
}

function cutIntoBlocks(html: string): string[] {
  const formEnds = new Map(formSpans(html).map(({ start, end }) => [start, end]))
  const bodies: string[] = []
  for (let start: Cut = { position: 0, open: undefined, score: 0 }; start.position < html.length; ) {
    let { open } = start
    let opening = reopen(open, true)
    if (weightOf(opening) + (open?.endWeight ?? 0) > MAX_REOPEN_WEIGHT) opening = reopen(open, false)
    const end = bestCut(html, start, weightOf(opening), formEnds)
    let closing = ''
    for (open = end.open; open !== undefined; open = open.outer) closing += `</${open.tag}>`
    bodies.push(opening + html.slice(start.position, end.position) + closing)
    start = end
  }
  return bodies
}

/** The start tags that a block needs to go on where the last one ended. Without `isFull`, only their names. */
function reopen(open: Open | undefined, isFull: boolean): string {
  if (open === undefined) return ''
  let start = isFull ? open.start + open.repeat : `<${open.tag}>`
  if (open.tag === 'ol' && isFull && !start.includes(' reversed')) {
    const first = Number(/ start="(-?\d+)"/.exec(start)?.[1] ?? 1)
    start = `<ol start="${first + open.count}"${start.slice('<ol'.length).replace(/ start="[^"]*"/, '')}`
  }
  return reopen(open.outer, isFull) + start
}

/**
 * Reads on until the block is full, and gives the place that best trades fullness against harm. A form is
 * read as one token: `formEnds` gives its end by its start.
 */
function bestCut(html: string, start: Cut, openingWeight: number, formEnds: Map<number, number>): Cut {
  let { position, open } = start
  let weight = openingWeight
  let best: Cut | undefined
  let hasContent = false
  const offer = (at: number, weightThere: number, harm: number): void => {
    // A block of twice the length is worth cutting a list or a quotation, but not a paragraph.
    const score = (6 * weightThere) / MAX_BLOCK_WEIGHT - harm - (weightThere < MAX_BLOCK_WEIGHT / 4 ? 6 : 0)
    if (best === undefined || score >= best.score) best = { position: at, open, score }
  }
  while (position < html.length) {
    const isTag = html[position] === '<'
    const formEnd = formEnds.get(position)
    const found = isTag
      ? (formEnd ?? html.indexOf('>', position) + 1)
      : html.slice(position, position + MAX_BLOCK_WEIGHT + 8).indexOf('<') + position
    const end = found > position ? found : Math.min(html.length, position + MAX_BLOCK_WEIGHT + 8)
    const token = html.slice(position, end)
    const after = isTag ? stepOver(open, html, position, end) : open
    const tokenWeight = token.length < 8 && isTag ? token.length : weightOf(token)
    const room = MAX_BLOCK_WEIGHT - weight - (after?.endWeight ?? 0)
    if (tokenWeight > room && formEnd !== undefined) return best ?? afterEndTags(html, end, after)
    if (tokenWeight > room) {
      if (!isTag)
        for (const { length, harm } of textCuts(token, room))
          offer(
            position + length,
            MAX_BLOCK_WEIGHT - room + Buffer.byteLength(token.slice(0, length)),
            (open?.harm ?? 0) + harm,
          )
      return (
        best ??
        (position > start.position ? { position, open, score: 0 } : { position: end, open: after, score: 0 })
      )
    }
    const closed = formEnd !== undefined ? 'form' : token[1] === '/' && isTag ? open?.tag : undefined
    hasContent ||= !isTag || formEnd !== undefined || VOID_ELEMENTS.has(nameOf(token, 1))
    weight += tokenWeight
    position = end
    const isStart = isTag && closed === undefined && after !== undefined && after.position === end
    open = after
    if (!hasContent || isStart || html.startsWith('</', end)) continue
    const isBeforeHeading = html[end + 1] === 'h' && html[end] === '<' && html[end + 2] !== 'r'
    const harm =
      closed !== undefined && LEADING_TAGS.has(closed)
        ? 6
        : isBeforeHeading
          ? -1.5
          : token === '<br>'
            ? -2
            : closed === undefined || open?.tag === 'p'
              ? 1
              : 0
    offer(end, weight, (open?.harm ?? 0) + harm)
  }
  return { position, open: undefined, score: 0 }
}

/** The first place from `position` on where no end tag follows, so that the next block starts with content. */
function afterEndTags(html: string, position: number, open: Open | undefined): Cut {
  let end = position
  while (html.startsWith('</', end)) end = html.indexOf('>', end) + 1 || html.length
  return { position: end, open: stepOver(open, html, position, end), score: 0 }
}

/** What is open after all the tags in a stretch. */
function stepOver(before: Open | undefined, html: string, from: number, to: number): Open | undefined {
  let open = before
  for (let at = from; at >= 0 && at < to; ) {
    const end = html.indexOf('>', at) + 1 || html.length
    open = step(open, html.slice(at, end), html, end)
    at = end < to ? html.indexOf('<', end) : to
  }
  return open
}

function nameOf(tag: string, from: number): string {
  const space = tag.indexOf(' ')
  return tag.slice(from, space < 0 ? -1 : space)
}

/** What is open after a tag, which ends at `end`. */
function step(open: Open | undefined, token: string, html: string, end: number): Open | undefined {
  if (token[1] !== '/') {
    const tag = nameOf(token, 1)
    if (VOID_ELEMENTS.has(tag)) return open
    const harm = (open?.harm ?? 0) + (HARMS.get(tag) ?? DEFAULT_HARM)
    return {
      outer: open,
      tag,
      start: token,
      repeat: '',
      endWeight: (open?.endWeight ?? 0) + tag.length + 3,
      count: 0,
      harm,
      position: end,
    }
  }
  const outer = open?.outer
  if (open === undefined || outer === undefined) return undefined
  if (open.tag === 'thead') return withRepeat(outer, `<thead>${html.slice(open.position, end)}`)
  if (open.tag === 'tr' && outer.tag === 'tbody' && outer.count === 0 && outer.outer?.repeat === '') {
    const row = html.slice(open.position, end)
    const isHeader = row.length < MAX_REPEAT_WEIGHT && row.includes('<th') && !/<td[^>]*>(?!<\/td>)/.test(row)
    if (isHeader) return { ...outer, count: 1, outer: withRepeat(outer.outer, `<thead><tr>${row}</thead>`) }
  }
  return outer.tag === 'ol' || (outer.tag === 'tbody' && outer.count === 0)
    ? { ...outer, count: outer.count + 1 }
    : outer
}

function withRepeat(open: Open, repeat: string): Open {
  const fits = repeat.length <= MAX_REPEAT_WEIGHT && weightOf(repeat) <= MAX_REPEAT_WEIGHT
  // A second copy of a control would be sent twice, or without its form.
  return fits && !/<(?:input|select|textarea|button)\b/.test(repeat) ? { ...open, repeat } : open
}

/** The last places in a text that fit `room` bytes: after a line or a sentence, after a word, and anywhere. */
function textCuts(text: string, room: number): Array<{ length: number; harm: number }> {
  let length = new TextEncoder().encodeInto(text, new Uint8Array(Math.max(room, 0))).read
  while (length > 0 && weightOf(text.slice(0, length)) > room) length >>= 1
  const fitting = text.slice(0, length).replace(/&[a-z]{0,4}$|[\ud800-\udbff]$/, '')
  const after = (...marks: string[]): number =>
    Math.max(...marks.map((mark) => (fitting.includes(mark) ? fitting.lastIndexOf(mark) + mark.length : 0)))
  return [
    { length: after('\n'), harm: -1 },
    { length: after('. ', '! ', '? ', '。', '！', '？', '। ', '؟ '), harm: 0 },
    { length: after(' ', '，', '、'), harm: 1.5 },
    { length: fitting.length, harm: 8 },
  ].filter((cut) => cut.length > 0)
}
