import { type Run, textOf, UNSPACED } from './line.ts'

const WORD = /\p{L}+(?:-\p{L}+)*/gu
const MAX_WORD_CHARS = 60

/** Joins lines. The document's own words tell a hyphen that breaks a word from one that belongs to it. */
export class LineJoiner {
  readonly #words = new Set<string>()
  /** Whether the document breaks words at all. Word processors seldom do. */
  readonly #breaksWords: boolean

  constructor(lines: string[]) {
    const broken: string[] = []
    lines.forEach((line, index) => {
      const words = line.toLowerCase().match(WORD) ?? []
      const start = startOfBroken(lines[index - 1] ?? '')
      if (start) broken.push(start + words.shift())
      if (startOfBroken(line)) words.pop()
      for (const word of words) this.#words.add(word)
    })
    this.#breaksWords = broken.some((word) => this.#words.has(word))
  }

  join(lines: Run[][]): Run[] {
    const runs: Run[] = []
    lines.forEach((line, index) => {
      const last = runs.at(-1)
      const [before, after] = [textOf(lines[index - 1] ?? []), textOf(line)]
      if (last && this.#isBreak(before, after)) last.text = last.text.slice(0, -1)
      else if (last && needsSpace(before, after)) {
        runs.push({ text: ' ', href: last.href === line[0]?.href ? last.href : undefined })
      }
      for (const run of line) runs.push({ ...run })
    })
    return runs
  }

  #isBreak(before: string, after: string): boolean {
    const start = startOfBroken(before)
    const end = /^\p{L}+/u.exec(after)?.[0].toLowerCase()
    if (!start || !end) return false
    if (this.#words.has(`${start}-${end}`)) return false
    if (this.#words.has(start + end)) return true
    if (!/^\p{Ll}/u.test(after) || start.includes('-')) return false
    return this.#breaksWords || !(this.#words.has(start) && this.#words.has(end))
  }
}

/** What stands before a hyphen at the end of a line, in lower case. */
function startOfBroken(line: string): string | undefined {
  if (!/\p{L}[-\u00ad\u2010]$/u.test(line.slice(-3))) return undefined
  return line.slice(-MAX_WORD_CHARS).toLowerCase().match(WORD)?.at(-1)
}

function needsSpace(before: string, after: string): boolean {
  const meeting = `${[...before.slice(-2)].at(-1)}${[...after.slice(0, 2)][0]}`
  return !/\S[-\u2010/—]$/.test(before.slice(-2)) && !UNSPACED.test(meeting)
}
