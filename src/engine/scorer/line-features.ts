import { codeAt } from '../characters.ts'
import type { Line } from '../flow.ts'
import type { Survey } from '../survey.ts'
import { timeIn } from '../times.ts'
import { type Layout, type Leaf, Mark } from './layout.ts'
import { share, type Table } from './table.ts'
import { addWords, WordWeights } from './words.ts'

const SAMPLE_CHARS = 240
const MAX_TOPIC_WORDS = 60

/** What each line is in itself: its markup, its punctuation, and what it shares with the title. */
export function addLineFeatures(
  table: Table,
  { flow: { lines }, meta, headline, url }: Survey,
  { leaves }: Layout,
): void {
  const lineAt = (index: number): Line => lines[index] as Line
  const leafAt = (index: number): Leaf => leaves[index] as Leaf
  const description = meta.get('description') ?? meta.get('og:description') ?? ''
  const topicWords: number[] = []
  addWords(`${headline.title} ${description}`, MAX_TOPIC_WORDS, topicWords)
  const topic = new WordWeights(new Map(topicWords.map((word) => [word, 1])))
  const origin = url.slice(0, url.indexOf('/', 8))
  const signs = lines.map(signsOf)
  const signsAt = (index: number): Signs => signs[index] as Signs
  const { firsts, counts } = copiesOf(lines)
  table.set('links', (index) => lineAt(index).links.length)
  table.set('pictures', (index) => lineAt(index).pictures.length)
  table.set('controls', (index) => lineAt(index).controls)
  table.set('boldShare', (index) => share(lineAt(index).boldChars, signsAt(index).chars))
  table.set('italicShare', (index) => share(lineAt(index).asideChars, signsAt(index).chars))
  table.set('level', (index) => leafAt(index).level)
  table.set('isCode', (index) => Number(lineAt(index).tag === 'pre'))
  table.set('breaks', (index) => lineAt(index).breaks)
  table.set('stops', (index) => signsAt(index).stops)
  table.set('commas', (index) => signsAt(index).commas)
  table.set('digitShare', (index) => share(signsAt(index).digits, signsAt(index).sampled))
  table.set('capitalShare', (index) => share(signsAt(index).capitals, signsAt(index).sampled))
  table.set('endsInStop', (index) => signsAt(index).ending)
  table.set('hasTime', (index) =>
    Number(signsAt(index).digits > 0 && timeIn(lineAt(index).text) !== undefined),
  )
  table.set('isRepeat', (index) => Number(firsts[index] !== index))
  table.pick('copies', firsts, counts)
  table.set('titleShare', (index) => shareAmong(leafAt(index).words, topic))
  table.set('inDescription', (index) =>
    Number(signsAt(index).chars > 30 && description.includes(lineAt(index).text.slice(0, 30))),
  )
  table.set('linkKind', (index) => {
    const { links } = lineAt(index)
    const target = links.length > 0 ? links[0]?.url : undefined
    return target === undefined ? 0 : !target.startsWith(origin) ? 1 : target.startsWith(url) ? 3 : 2
  })
  table.set('depth', (index) => leafAt(index).depth)
  table.set('likeSiblings', (index) => leafAt(index).likeSiblings)
  table.set('run.length', (index) => leafAt(index).run.length)
  table.set('run.place', (index) => leafAt(index).run.place)
  for (const { name, mark } of MARK_FEATURES) table.set(name, (index) => (leafAt(index).marks & mark ? 1 : 0))
}

const MARK_FEATURES = Object.entries(Mark).map(([name, mark]) => ({
  name: `in${name.replace(/./, (first) => first.toUpperCase())}`,
  mark,
}))

/** For each line, the first with the same text; and for each first, how many have it. */
function copiesOf(lines: Line[]): { firsts: Int32Array; counts: Float64Array } {
  const seen = new Map<string, number>()
  const firsts = new Int32Array(lines.length)
  const counts = new Float64Array(lines.length)
  for (let index = 0; index < lines.length; index++) {
    const { text } = lines[index] as Line
    const first = seen.get(text) ?? index
    if (first === index) seen.set(text, index)
    firsts[index] = first
    counts[first] = (counts[first] as number) + 1
  }
  return { firsts, counts }
}

function shareAmong(words: number[], others: WordWeights): number {
  return share(others.sum(words), words.length)
}

const isStop = (code: number): boolean =>
  code === 0x2e ||
  code === 0x3f ||
  code === 0x21 ||
  code === 0x3002 ||
  code === 0xff01 ||
  code === 0xff1f ||
  code === 0x964

/** Counted in the first `sampled` of a line's `chars`. */
type Signs = Record<'chars' | 'sampled' | 'stops' | 'commas' | 'digits' | 'capitals' | 'ending', number>

function signsOf({ text }: Line): Signs {
  const chars = text.length
  const sampled = Math.min(chars, SAMPLE_CHARS)
  let stops = 0
  let commas = 0
  let digits = 0
  let capitals = 0
  for (let at = 0; at < sampled; at++) {
    const code = codeAt(text, at)
    if ((code >= 0x61 && code <= 0x7a) || code === 0x20) continue
    if (code >= 0x41 && code <= 0x5a) capitals++
    else if (code >= 0x30 && code <= 0x39) digits++
    else if (code === 0x2c || code === 0xff0c || code === 0x3001 || code === 0x60c) commas++
    else if (isStop(code)) stops++
  }
  const ending = chars === 0 ? 0 : endingOf(text, codeAt(text, chars - 1))
  return { chars, sampled, stops, commas, digits, capitals, ending }
}

/** -1 if the text is cut short, 1 after a colon, 2 after a full stop or a closing quote, else 0. */
function endingOf(text: string, last: number): number {
  if (last === 0x2026 || last === 0x5d || (last === 0x2e && text.endsWith('...'))) return -1
  if (isStop(last) || last === 0x201d || last === 0x22) return 2
  return last === 0x3a || last === 0xff1a ? 1 : 0
}
