/**
 * The features of a line. A page's table holds a column of each, in this order. Widths are in characters, and shares
 * run from 0 to 1. "Prose" is text outside links, less a fixed cost for each line; "text" counts links too.
 */
const names = (text: string): string[] => text.trim().split(/\s+/)
const forEachScope = (text: string): string[] =>
  SCOPES.flatMap((scope) => names(text).map((name) => `${scope}.${name}`))

/** The containers that a line is seen in: its own, the next one out, and the first with a fair and a large part of the page. */
export const SCOPES = ['near', 'outer', 'wide', 'vast'] as const

export const SHAPE_FEATURES = [
  ...names(`width linkShare links pictures controls boldShare italicShare level isCode breaks
    stops commas digitShare capitalShare endsInStop hasPrice hasTime isRepeat copies titleShare inDescription linkKind
    depth likeSiblings run.length run.place inMain inArticle inNav inAside inHeader inFooter inForm inList inTable inFigure inQuote inItem inHidden inBody
    place proseBefore linesFromHeadline proseFromHeadline headlineScope headlineScopeDepth
    before.width before.linkShare after.width after.linkShare around.width around.linkShare
    path.text path.lineWidth path.prose path.linkShare path.lines inBest best.prose
    page.width page.topPath page.prose page.linkShare page.itemShare page.prices page.hasMain page.isArticle page.isShop page.isThread page.tables page.isModern page.wideShare`),
  ...forEachScope('prose text linkShare lineWidth likeSiblings place prices pictures'),
]

export const WORD_FEATURES = names(`names names.own names.worst names.best names.relative
  words words.before words.after words.heading near.words near.firstWords outer.words`)

/** From the first forest's chances, for the second. */
export const CONTEXT_FEATURES = [
  ...names(`chance before.chance after.chance behind.chance ahead.chance path.chance section.chance heading.chance
    mainBefore mainAfter linesSinceMain linesUntilMain inCore core.chance page.main page.topChance page.sureness likelier.main likelier.width`),
  ...forEachScope('chance main'),
]

export const FEATURES = [...SHAPE_FEATURES, ...WORD_FEATURES, ...CONTEXT_FEATURES]

const COLUMNS = new Map(FEATURES.map((name, column) => [name, column]))

export function columnOf(name: string): number {
  const column = COLUMNS.get(name)
  if (column === undefined) throw new RangeError(`${name} is not a feature: if one was renamed, train again`)
  return column
}

/** A feature's value: the same for the whole page, or by a line's index. */
type Value = number | ((line: number) => number)

/**
 * Writes features a column at a time. Many small functions cost V8 far less to compile than one large loop,
 * which matters for a worker's first hundred pages.
 */
export function setColumns(table: Float32Array, columns: Record<string, Value>, prefix = ''): void {
  for (const name in columns) setColumn(table, columnOf(prefix + name), columns[name] as Value)
}

function setColumn(table: Float32Array, column: number, value: Value): void {
  const count = table.length / FEATURES.length
  const start = column * count
  if (typeof value === 'number') table.fill(value, start, start + count)
  else for (let line = 0; line < count; line++) table[start + line] = value(line)
}

/** A value for each line. */
export function byLine(count: number, value: (line: number) => number): Float64Array {
  const values = new Float64Array(count)
  for (let line = 0; line < count; line++) values[line] = value(line)
  return values
}

/** The value of the line `offset` away from each, or `beyond` past either end of the page. */
export function shifted(values: Float64Array, offset: number, beyond: number): (line: number) => number {
  return (line) =>
    line + offset >= 0 && line + offset < values.length ? (values[line + offset] as number) : beyond
}

export const valuesOf = (values: Float64Array): ((line: number) => number) => shifted(values, 0, 0)

export const share = (part: number, whole: number): number => (whole > 0 ? part / whole : 0)
