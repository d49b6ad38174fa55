import { hasCode, W2mError } from '../../model/errors.ts'
import { findLayout, isSkipped, type Layout, readEdge, splitLines, totalsLabelOf } from './edge-layout.ts'
import { type Graph, GraphBuilder } from './graph.ts'
import { streamText } from './text-stream.ts'
import { MAX_PAGES, type ReadWeb } from './web.ts'

const LAYOUT_SAMPLE_LINES = 200
const BATCH_LINES = 2000
const MAX_LINE_CHARS = 65_536

interface Line {
  text: string
  number: number
}

/** Reads one link a line. The file is streamed: only names and numbered links stay in memory. */
export async function readEdgeList(path: string): Promise<ReadWeb> {
  const pages = new PageNumbers()
  const builder = new GraphBuilder()
  const notes: string[] = []
  let layout: Layout | undefined
  let source: { name?: string; number: number } = { number: 0 }

  for await (const { lines, isLast } of batchesOfLines(path)) {
    const label = isLast && totalsLabelOf(lines.at(-1)?.text ?? '')
    // A page may be called Total too, and then other lines name it.
    if (
      label &&
      !pages.names.includes(label) &&
      !lines.slice(0, -1).some(({ text }) => text.split(/[\s,;|"]/).includes(label))
    ) {
      notes.push(noteOn(lines.pop()!, 'a row of totals'))
    }
    if (layout === undefined) {
      layout = findLayout(lines.slice(0, LAYOUT_SAMPLE_LINES).map(({ text }) => text))
      const head = lines.splice(0, layout.headLines)
      // A header that names its columns needs no remark. What was only guessed to be one does.
      for (const line of layout.hasHeader ? head.slice(0, -1) : head) notes.push(noteOn(line, 'a heading'))
    }
    const rows = splitLines(
      lines.map(({ text }) => text),
      layout.separator,
    )
    for (const [index, { text, number }] of lines.entries()) {
      try {
        const [from, to] = readEdge(text, rows[index]!, layout)
        // Most lists give a page's links together, and a look-up is the dearest step of reading.
        if (from !== source.name) source = { name: from, number: pages.numberOf(from) }
        builder.add(source.number, pages.numberOf(to))
      } catch (error) {
        if (!hasCode(error, 'bad-file', 'too-large')) throw error
        throw new W2mError(error.code, `${path}:${number}: ${error.message}`)
      }
    }
  }
  const graph = builder.build(pages.names.length)
  if (layout?.headLines === 0) notes.push(...doubtsOnFirstLink(pages.names, graph))
  notes.push(...doubtsOnNames(pages.names))
  const { selfLinks, repeatedLinks } = builder
  return { names: pages.names, graph, selfLinks, repeatedLinks, notes }
}

function noteOn({ text, number }: Line, takenAs: string): string {
  return `Line ${number}, ${JSON.stringify(text.slice(0, 80))}, was taken as ${takenAs}.`
}

/** A header of unknown words is read as a link. It gives itself away: no other link touches its two pages. */
function doubtsOnFirstLink([from, to]: string[], { starts, targets }: Graph): string[] {
  const isAlone = starts[2] === 1 && targets[0] === 1 && targets.lastIndexOf(1) === 0 && !targets.includes(0)
  if (!isAlone || targets.length === 1 || /\d|\//.test(`${from}${to}`)) return []
  return [
    `The first line, ${JSON.stringify(from)} to ${JSON.stringify(to)}, was taken as a link. If it is a header, make it "from" and "to".`,
  ]
}

/** Among numbers or addresses, another name is most likely a spreadsheet's `NaN`, `#N/A` or `1.5E+03`. */
function doubtsOnNames(names: string[]): string[] {
  const kinds = { numbers: /^\d+$/, addresses: /^https?:\/\// }
  return Object.entries(kinds).flatMap(([kind, pattern]) => {
    const others = names.filter((name) => !pattern.test(name))
    if (others.length === 0 || others.length > names.length / 2) return []
    const example = JSON.stringify(others[0]!.slice(0, 80))
    return [
      `Most names are ${kind}. The other ${others.length}, such as ${example}, were taken as pages too.`,
    ]
  })
}

/** Gives the lines that are not skipped. Each batch but the last has enough of them to show the layout. */
async function* batchesOfLines(path: string): AsyncGenerator<{ lines: Line[]; isLast: boolean }> {
  const batch: Line[] = []
  let number = 0
  let rest = ''
  /** A line whose quoted field, such as a link's text, goes on in the next. */
  let open: Line | undefined
  const checkLength = ({ text, number }: Line): void => {
    if (text.length <= MAX_LINE_CHARS) return
    const cause = open ? 'a quote is never closed' : `the line is longer than ${MAX_LINE_CHARS} characters`
    throw new W2mError('bad-file', `${path}:${number}: ${cause}`)
  }
  const take = (text: string): void => {
    number++
    if (open === undefined && isSkipped(text)) return
    const line = open ? { text: `${open.text} ${text}`, number: open.number } : { text, number }
    checkLength(line)
    open = endsInsideQuotes(line.text) ? line : undefined
    if (open === undefined) batch.push(line)
  }

  for await (const chunk of streamText(path)) {
    // A carriage return at the very end waits: its line feed may open the next chunk.
    const texts = (rest + chunk).split(/\r*\n|\r(?!\r*$)/)
    rest = texts.pop()!
    texts.forEach(take)
    checkLength({ text: rest, number: number + 1 })
    // One line is held back, so that the file's last line is always in the last batch. Small batches die
    // young, which spares the garbage collector.
    while (batch.length > BATCH_LINES) yield { lines: batch.splice(0, BATCH_LINES), isLast: false }
  }
  take(rest)
  if (open) throw new W2mError('bad-file', `${path}:${open.number}: a quote is never closed`)
  yield { lines: batch, isLast: true }
}

function endsInsideQuotes(line: string): boolean {
  if (!line.includes('"') || line.startsWith('{"')) return false
  return line.split('"').length % 2 === 0 && /(?:^|[\t,;|])"(?:[^"]|"")*$/.test(line)
}

/** Numbers pages in the order that they are met. Spellings of one page get one number. */
class PageNumbers {
  readonly names: string[] = []
  readonly #numbers = new Map<string, number>()

  numberOf(spelling: string): number {
    return this.#numbers.get(spelling) ?? this.#add(spelling)
  }

  #add(slice: string): number {
    if (this.#numbers.size >= MAX_PAGES) {
      throw new W2mError('too-large', `the file names more than the limit of ${MAX_PAGES} pages`)
    }
    // A slice of a string keeps the whole of it alive: here, a chunk of the file.
    const spelling = structuredClone(slice)
    const name = usualSpelling(spelling)
    let number = this.#numbers.get(name)
    if (number === undefined) {
      number = this.names.push(name) - 1
      this.#numbers.set(name, number)
    }
    this.#numbers.set(spelling, number)
    return number
  }
}

/**
 * Writes an address in WHATWG form without its fragment, and a whole number in plain digits: data frames
 * add `.0`, and R writes `1e+05`. `1.000` stays as it is, since it may mean a thousand.
 */
function usualSpelling(spelling: string): string {
  const text = spelling
    .normalize()
    .replace(/^[０-９]+$/, (digits) => digits.normalize('NFKC'))
    .replace(/^[1-9]e\+0\d$/i, (power) => String(Number(power)))
  const href = /^https?:\/\//i.test(text) ? URL.parse(text)?.href : undefined
  const name =
    href?.replace(/#.*/, '') ??
    text.replaceAll('\u00a0', ' ').replace(/^(?![1-9]\d{0,2}\.000$)(\d+)\.0+$/, '$1')
  return name === spelling ? spelling : name
}
