/**
 * The features of a line, in the order in which they stand in its row. Widths are in characters, and shares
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

/** Fills one line's row after another. */
export class RowWriter {
  private readonly rows: Float32Array
  private position = 0

  constructor(rows: Float32Array) {
    this.rows = rows
  }

  start(line: number, column: number): this {
    this.position = line * FEATURES.length + column
    return this
  }

  add(value: number): this {
    this.rows[this.position++] = value
    return this
  }

  flag(value: boolean | number): this {
    return this.add(value ? 1 : 0)
  }
}

export const share = (part: number, whole: number): number => (whole > 0 ? part / whole : 0)
