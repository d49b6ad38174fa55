import { parse } from 'csv-parse/sync'
import { W2mError } from '../../model/errors.ts'

/** In order of preference. A space stands for any run of white space. */
const SEPARATORS = ['\t', ';', ',', '|', ' '] as const
type Separator = (typeof SEPARATORS)[number]

const END = '(?: ?(?:url|id|page|node|node ?id|address|host))?'
const FROM_COLUMN = new RegExp(
  `^(?:(?:from|source|src|origin|referr?er|parent|start)${END}|(?:node|id|page|url) ?[1a])$`,
)
const TO_COLUMN = new RegExp(
  `^(?:(?:to|target|dst|dest|destination|child|end)${END}|(?:node|id|page|url) ?[2b])$`,
)

/** What is left when a line is cut at the wrong separator: two addresses, or a link and a weight. */
const TWO_NAMES = /[\s,;|]https?:\/\/|^\d+ +\d+ +\d+$/

/** A header, and any titles above it, are looked for in this many lines. */
const MAX_HEAD_LINES = 10

/** How the lines of one edge list are written. */
export interface Layout {
  separator: Separator
  /** How many of the lines are titles or the header. */
  headLines: number
  from: number
  to: number
  /** How many columns its header, or else most of its lines, have. */
  columns: number
  hasHeader: boolean
}

/** Comments (`#N/A` is none), blank lines, code fences, rows that are empty or only dashes, and a spreadsheet's `sep=` line. */
export function isSkipped(line: string): boolean {
  return /^\s*(?:"?[#%](?!N\/A|[A-Z/0]+[!?])|```|\/\/\s|sep=.\s*$|[\s,;|"-]*$)/.test(line)
}

/** The label of a line such as `Total,,1204`, which a spreadsheet puts under its rows. */
export function totalsLabelOf(line: string): string | undefined {
  return /^[\s,;|"]*((?:grand )?totals?|sum|[合总總][计計])[\s\d.,:：;|"]*$/i.exec(line)?.[1]
}

/** Works out the layout from a file's first lines, none of them skipped. */
export function findLayout(lines: string[]): Layout {
  const separator = findSeparator(lines)
  const rows = splitLines(lines, separator)
  for (const [index, row] of rows.slice(0, MAX_HEAD_LINES).entries()) {
    const titles = row.map((title) => title.toLowerCase().replace(/[\s_.:-]+/g, ' '))
    const from = titles.findIndex((title) => FROM_COLUMN.test(title))
    const to = titles.findIndex((title) => TO_COLUMN.test(title))
    // A first link from a page `start` to a page `end` looks like a header, but its names come up again.
    const isPage = (other: string[]): boolean => other.includes(row[from]!) !== other.includes(row[to]!)
    if (from === -1 || to === -1 || rows.some(isPage)) continue
    return { separator, headLines: index + 1, from, to, columns: row.length, hasHeader: true }
  }
  const headLines = countHeadLines(rows)
  const lengths = rows.slice(headLines).map((row) => row.length)
  const columns = lengths.sort((a, b) => a - b)[lengths.length >> 1] ?? 2
  return { separator, headLines, from: 0, to: 1, columns, hasHeader: false }
}

/** Gives the two ends of a line's link. The caller puts the file's name and line before any message. */
export function readEdge(line: string, split: string[], layout: Layout): [from: string, to: string] {
  if (line.startsWith('{"')) return readJsonEdge(line)
  const fields = split.length === 1 ? splitAlone(line) : split
  const [from, to] = [fields[layout.from], fields[layout.to]]
  if (!from || !to) throw wrongLine(line, 'a link needs two pages, "from" and "to"')
  if (fields.length > 2 && !layout.hasHeader) checkExtraFields(line, fields, layout)
  if (fields.length > layout.columns && layout.hasHeader && !fields[layout.columns]!.startsWith('#')) {
    throw wrongLine(
      line,
      `it has ${fields.length} columns, the header ${layout.columns}; put names in quotes`,
    )
  }
  return [from, to]
}

/** Further columns are weights, dates or comments, unless a name was cut at a separator inside it. */
function checkExtraFields(line: string, fields: string[], { separator, columns }: Layout): void {
  if (/^(?:[-+]?[\d.,:e/-]+$|[#{])/i.test(fields[2]!)) return
  if (separator !== ' ' && fields.length <= columns) return
  throw wrongLine(
    line,
    'it has more than two names; put each in quotes, or add a header with "from" and "to"',
  )
}

function readJsonEdge(line: string): [from: string, to: string] {
  try {
    const { from, to } = JSON.parse(line)
    if ([from, to].every((end) => /^(?:string|number)$/.test(typeof end))) return [String(from), String(to)]
  } catch {
    // The same message serves.
  }
  throw wrongLine(line, 'a line of JSON must be one object with "from" and "to"')
}

/** The separator that most often gives two whole names. Addresses hold commas, and names hold spaces. */
function findSeparator(lines: string[]): Separator {
  const scoreOf = (fields: string[]): number => {
    if (fields.length < 2) return 0
    return fields.slice(0, 2).some((name) => TWO_NAMES.test(name)) ? 1 : 2
  }
  const scores = SEPARATORS.map((separator) =>
    splitLines(lines, separator).reduce((score, fields) => score + scoreOf(fields), 0),
  )
  return SEPARATORS[scores.indexOf(Math.max(...scores))]!
}

/** For a line that lacks the file's separator: lists that were joined together change it midway. */
function splitAlone(line: string): string[] {
  return splitLines([line], findSeparator([line]))[0]!
}

/**
 * Counts the headings of a list whose header has no known words. Where pages are numbers or addresses, they
 * are the first lines that hold neither. In other lists, they are the first lines that have only one cell.
 */
function countHeadLines(rows: string[][]): number {
  for (const kind of [/^\p{Nd}+(?:\.0+|e\+\d+)?$/iu, /^https?:\/\/|^\//i]) {
    const isOfKind = (row: string[]): boolean =>
      (row.length === 1 ? splitAlone(row[0]!) : row).slice(0, 2).every((name) => kind.test(name))
    const count = rows.findIndex(
      (row) => isOfKind(row) || (row.length > 1 && (kind.test(row[0]!) || kind.test(row[1]!))),
    )
    if (count !== -1 && count <= MAX_HEAD_LINES && rows.slice(count).every(isOfKind)) return count
  }
  const count = rows.findIndex((row) => row.length > 1)
  return count > 0 && count <= MAX_HEAD_LINES && rows.slice(count).every((row) => row.length > 1) ? count : 0
}

/** The fields of each line, trimmed. Empty ones at the end of a line are dropped. */
export function splitLines(lines: string[], separator: Separator): string[][] {
  const isQuoted = (line: string): boolean => line.includes('"') && !line.startsWith('{"')
  // Large lists seldom have quotes, and a plain split takes half of the parser's time.
  const parsed = parseQuoted(lines.filter(isQuoted), separator).values()
  return lines.map((line) => {
    const given = (isQuoted(line) && parsed.next().value) || line.split(separator === ' ' ? /\s+/ : separator)
    const fields = given.map((field) => field.trim())
    while (fields.at(-1) === '') fields.pop()
    return separator === ' ' ? fields.filter(Boolean) : fields
  })
}

/** Gives `undefined` for a line that is not CSV, such as `"Heroes" (film),2`: its quotes belong to a name. */
function parseQuoted(lines: string[], separator: Separator): Array<string[] | undefined> {
  const cut = separator === ' ' ? { delimiter: [' ', '\t'] } : { delimiter: separator, trim: true }
  try {
    const rows = parse(lines.join('\n'), { ...cut, relax_quotes: true, relax_column_count: true })
    if (rows.length === lines.length) return rows
  } catch {
    // The line at fault is found below.
  }
  return lines.length === 1 ? [undefined] : lines.flatMap((line) => parseQuoted([line], separator))
}

function wrongLine(line: string, cause: string): W2mError {
  return new W2mError('bad-file', `${JSON.stringify(line.slice(0, 120))}: ${cause}`)
}
