import { type Box, type Flow, isHeading, type Line, type Range } from '../clean/flow.ts'

/** A number, a letter or a sign, as a reference to a note is written. */
const MARK = /^[[(]?(?:\d{1,3}|[*†‡§]{1,3}|[a-z]\]|(?:note|fn|n) ?\d{1,3})[\])]?$/i
const ANCHOR = /<a id="([^"]*)">/g
const MAX_NOTE_LINES = 12
const MAX_HEADING_WIDTH = 30

/** The notes that main lines refer to, each with the heading above it. */
export function endNotesOf({ lines }: Flow, isMain: Uint8Array): Range[] {
  const references = new Map<string, number>()
  for (const { links, index, linkChars, text } of lines) {
    if (!isMain[index] || linkChars === text.length) continue
    for (const link of links) {
      const hash = link.text.length <= 10 && MARK.test(link.text) ? link.url.indexOf('#') : -1
      const id = hash < 0 ? undefined : link.url.slice(hash + 1)
      if (id !== undefined && !references.has(id)) references.set(id, index)
    }
  }
  if (references.size === 0) return []
  const starts = lines.filter(({ html, index }) =>
    Array.from(html.matchAll(ANCHOR)).some(([, id = '']) => (references.get(id) ?? Infinity) < index),
  )
  return starts.map((line, place) => {
    const limit = Math.min(starts[place + 1]?.index ?? Infinity, line.index + MAX_NOTE_LINES)
    let to = line.index + 1
    for (
      let box: Box | undefined = line.parent;
      box?.from === line.index && box.to <= limit;
      box = box.parent
    )
      to = box.to
    return { from: isTitle(lines[line.index - 1]) ? line.index - 1 : line.index, to }
  })
}

const isTitle = (line: Line | undefined): boolean =>
  line !== undefined &&
  line.width <= MAX_HEADING_WIDTH &&
  (isHeading(line) || /notes|references|citations/i.test(line.text))
