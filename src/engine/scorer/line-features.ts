import type { Line } from '../flow.ts'
import type { Survey } from '../survey.ts'
import { timeIn } from '../times.ts'
import { setColumns, share, valuesOf } from './features.ts'
import { type Layout, type Leaf, Mark } from './layout.ts'
import { addWords } from './words.ts'

const SAMPLE_CHARS = 240
const MAX_TOPIC_WORDS = 60

/** What each line is in itself: its markup, its punctuation, and what it shares with the title. */
export function addLineFeatures(
  table: Float32Array,
  { flow: { lines }, meta, headline, url }: Survey,
  { leaves }: Layout,
): void {
  const lineAt = (index: number): Line => lines[index] as Line
  const leafAt = (index: number): Leaf => leaves[index] as Leaf
  const description = meta.get('description') ?? meta.get('og:description') ?? ''
  const topicWords: number[] = []
  addWords(`${headline.title} ${description}`, MAX_TOPIC_WORDS, topicWords)
  const topic = new Set(topicWords)
  const origin = url.slice(0, url.indexOf('/', 8))
  const signs = countSigns(lines)
  const copies = new Map<string, number>()
  setColumns(table, {
    links: (index) => lineAt(index).links.length,
    pictures: (index) => lineAt(index).pictures.length,
    controls: (index) => lineAt(index).controls,
    boldShare: (index) => share(lineAt(index).boldChars, lineAt(index).text.length),
    italicShare: (index) => share(lineAt(index).asideChars, lineAt(index).text.length),
    level: (index) => leafAt(index).level,
    isCode: (index) => Number(lineAt(index).tag === 'pre'),
    breaks: (index) => lineAt(index).breaks,
    stops: valuesOf(signs.stops),
    commas: valuesOf(signs.commas),
    digitShare: valuesOf(signs.digits),
    capitalShare: valuesOf(signs.capitals),
    endsInStop: (index) => endingOf(lineAt(index).text),
    hasTime: (index) => Number(timeIn(lineAt(index).text) !== undefined),
    // This counts the copies, for the next.
    isRepeat: (index) => {
      const before = copies.get(lineAt(index).text) ?? 0
      copies.set(lineAt(index).text, before + 1)
      return Number(before > 0)
    },
    copies: (index) => copies.get(lineAt(index).text) as number,
    titleShare: (index) => shareAmong(leafAt(index).words, topic),
    inDescription: (index) =>
      Number(lineAt(index).text.length > 30 && description.includes(lineAt(index).text.slice(0, 30))),
    linkKind: (index) => {
      const { links } = lineAt(index)
      const target = links.length > 0 ? links[0]?.url : undefined
      return target === undefined ? 0 : !target.startsWith(origin) ? 1 : target.startsWith(url) ? 3 : 2
    },
    depth: (index) => leafAt(index).depth,
    likeSiblings: (index) => leafAt(index).likeSiblings,
    'run.length': (index) => leafAt(index).run.length,
    'run.place': (index) => leafAt(index).run.place,
  })
  const isIn = (mark: number) => (index: number) => Number((leafAt(index).marks & mark) > 0)
  setColumns(table, Object.fromEntries(MARK_FEATURES.map(({ name, mark }) => [name, isIn(mark)])))
}

const MARK_FEATURES = Object.entries(Mark).map(([name, mark]) => ({
  name: `in${name.replace(/./, (first) => first.toUpperCase())}`,
  mark,
}))

function shareAmong(words: number[], others: Set<number>): number {
  let count = 0
  for (const word of words) if (others.has(word)) count++
  return share(count, words.length)
}

const isStop = (code: number): boolean =>
  code === 0x2e ||
  code === 0x3f ||
  code === 0x21 ||
  code === 0x3002 ||
  code === 0xff01 ||
  code === 0xff1f ||
  code === 0x964

function countSigns(lines: Line[]): Record<'stops' | 'commas' | 'digits' | 'capitals', Float64Array> {
  const column = (): Float64Array => new Float64Array(lines.length)
  const signs = { stops: column(), commas: column(), digits: column(), capitals: column() }
  for (const line of lines) addSigns(line, signs)
  return signs
}

function addSigns({ text, index }: Line, signs: ReturnType<typeof countSigns>): void {
  const length = Math.min(text.length, SAMPLE_CHARS)
  let stops = 0
  let commas = 0
  let digits = 0
  let capitals = 0
  for (let at = 0; at < length; at++) {
    const code = text.charCodeAt(at)
    if (code >= 0x61 && code <= 0x7a) continue
    if (code >= 0x41 && code <= 0x5a) capitals++
    else if (code >= 0x30 && code <= 0x39) digits++
    else if (code === 0x2c || code === 0xff0c || code === 0x3001 || code === 0x60c) commas++
    else if (isStop(code)) stops++
  }
  signs.stops[index] = stops
  signs.commas[index] = commas
  signs.digits[index] = share(digits, length)
  signs.capitals[index] = share(capitals, length)
}

/** -1 if the text is cut short, 1 after a colon, 2 after a full stop or a closing quote, else 0. */
function endingOf(text: string): number {
  const last = text === '' ? 0 : text.charCodeAt(text.length - 1)
  if (last === 0x2026 || last === 0x5d || text.endsWith('...')) return -1
  if (isStop(last) || last === 0x201d || last === 0x22) return 2
  return last === 0x3a || last === 0xff1a ? 1 : 0
}
