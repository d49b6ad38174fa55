/** A stretch of a text, from `start` up to but not including `end`. */
export interface Span {
  start: number
  end: number
}

/** White space beside a tag or at the end of a YAML block scalar is not meant as part of the marker. */
const LOOSE_ENDS = /^\s+(?=<)|(?<=>)\s+$|(?<=\S)[ \t]*[\r\n]\s*$/g

/**
 * Makes an expression that finds a marker literally, but for white space: any run matches any
 * other, and between two tags there may be some or none. It has no choices to go back on.
 */
export function markerExpression(marker: string): RegExp {
  const source = marker
    .replace(LOOSE_ENDS, '')
    .replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
    .replace(/>\s*</g, '>\\s*<')
    // A leading run takes only the last space of the page's, or a long run would be scanned from each.
    .replace(/\s+/g, (_, offset: number) => (offset === 0 ? '\\s' : '\\s+'))
  return new RegExp(source, 'g')
}

export function findMarker(marker: RegExp, text: string, from = 0): Span | undefined {
  marker.lastIndex = from
  const match = marker.exec(text)
  return match === null ? undefined : { start: match.index, end: marker.lastIndex }
}

/** What lies between the first `before` and the next `after`, or which of the two is not there. */
export function findBetween(
  before: RegExp,
  after: RegExp,
  text: string,
  from = 0,
): (Span & { markedAt: number }) | 'before' | 'after' {
  const opening = findMarker(before, text, from)
  if (opening === undefined) return 'before'
  const closing = findMarker(after, text, opening.end)
  return closing === undefined ? 'after' : { start: opening.end, end: closing.start, markedAt: opening.start }
}
