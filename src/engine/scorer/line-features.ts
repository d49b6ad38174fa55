import { type Line, linkShareOf } from '../clean/flow.ts'
import type { Survey } from '../extract/survey.ts'
import { timeIn } from '../facts/times.ts'
import { codeAt } from '../parse/characters.ts'
import { columnOf } from './features.ts'
import type { Leaf } from './groups.ts'
import { type Layout, Mark } from './layout.ts'
import { share, type Table } from './table.ts'
import { addWords, WordWeights } from './words.ts'

const SAMPLE_CHARS = 240
const MAX_TOPIC_WORDS = 60

const COLUMN = {
  width: columnOf('width'),
  links: columnOf('links'),
  linkShare: columnOf('linkShare'),
  linkKind: columnOf('linkKind'),
  isCode: columnOf('isCode'),
  isParagraph: columnOf('isParagraph'),
  isRepeat: columnOf('isRepeat'),
  headingLinks: columnOf('heading.linkShare'),
  level: columnOf('level'),
  titleShare: columnOf('titleShare'),
  depth: columnOf('depth'),
  likeSiblings: columnOf('likeSiblings'),
  runLength: columnOf('run.length'),
  runPlace: columnOf('run.place'),
  stops: columnOf('stops'),
  commas: columnOf('commas'),
  digitShare: columnOf('digitShare'),
  capitalShare: columnOf('capitalShare'),
  spaceShare: columnOf('spaceShare'),
  endsInStop: columnOf('endsInStop'),
  hasTime: columnOf('hasTime'),
}

const MARK_FEATURES = Object.entries(Mark).map(([name, mark]) => ({
  name: `in${name.replace(/./, (first) => first.toUpperCase())}`,
  mark,
}))

/** What each line is in itself: its markup, its punctuation, and what it shares with the title. */
export function addLineFeatures(
  table: Table,
  { flow: { lines }, meta, headline, url }: Survey,
  { leaves, marks }: Layout,
): void {
  const description = meta.get('description') ?? meta.get('og:description') ?? ''
  const topicWords: number[] = []
  addWords(`${headline.title} ${description}`, MAX_TOPIC_WORDS, topicWords)
  const topic = new WordWeights(new Map(topicWords.map((word) => [word, 1])))
  const origin = url.slice(0, url.indexOf('/', 8))
  const { firsts, counts } = copiesOf(lines)
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] as Line
    const leaf = leaves[index] as Leaf
    addMarkup(table, line, origin, url)
    addSigns(table, line)
    addPlace(table, leaf)
    table.put(COLUMN.isRepeat, index, Number(firsts[index] !== index))
    table.put(COLUMN.titleShare, index, share(topic.sum(leaf.words), leaf.words.length))
    table.put(COLUMN.headingLinks, index, leaf.heading < 0 ? -1 : linkShareOf(lines[leaf.heading] as Line))
  }
  table.pick('copies', firsts, counts)
  for (const { name, mark } of MARK_FEATURES) table.flag(name, marks, mark)
}

function addMarkup(table: Table, line: Line, origin: string, url: string): void {
  const { index, links } = line
  const target = links.length > 0 ? links[0]?.url : undefined
  const linkKind = target === undefined ? 0 : !target.startsWith(origin) ? 1 : target.startsWith(url) ? 3 : 2
  table.put(COLUMN.width, index, line.width)
  table.put(COLUMN.links, index, links.length)
  table.put(COLUMN.linkShare, index, linkShareOf(line))
  table.put(COLUMN.linkKind, index, linkKind)
  table.put(COLUMN.isCode, index, Number(line.tag === 'pre'))
  table.put(COLUMN.isParagraph, index, Number(line.parent.source.tag === 'p'))
}

function addPlace(table: Table, { index, level, depth, likeSiblings, run }: Leaf): void {
  table.put(COLUMN.level, index, level)
  table.put(COLUMN.depth, index, depth)
  table.put(COLUMN.likeSiblings, index, likeSiblings)
  table.put(COLUMN.runLength, index, run.length)
  table.put(COLUMN.runPlace, index, run.place)
}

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

const isStop = (code: number): boolean =>
  code === 0x2e ||
  code === 0x3f ||
  code === 0x21 ||
  code === 0x3002 ||
  code === 0xff01 ||
  code === 0xff1f ||
  code === 0x964

/** Signs are counted in the start of a line only. */
function addSigns(table: Table, { text, index }: Line): void {
  const chars = text.length
  const sampled = Math.min(chars, SAMPLE_CHARS)
  let spaces = 0
  let stops = 0
  let commas = 0
  let digits = 0
  let capitals = 0
  for (let at = 0; at < sampled; at++) {
    const code = codeAt(text, at)
    if (code >= 0x61 && code <= 0x7a) continue
    if (code === 0x20) spaces++
    else if (code >= 0x41 && code <= 0x5a) capitals++
    else if (code >= 0x30 && code <= 0x39) digits++
    else if (code === 0x2c || code === 0xff0c || code === 0x3001 || code === 0x60c) commas++
    else if (isStop(code)) stops++
  }
  table.put(COLUMN.stops, index, stops)
  table.put(COLUMN.commas, index, commas)
  table.put(COLUMN.digitShare, index, share(digits, sampled))
  table.put(COLUMN.capitalShare, index, share(capitals, sampled))
  table.put(COLUMN.spaceShare, index, share(spaces, sampled))
  table.put(COLUMN.endsInStop, index, chars === 0 ? 0 : endingOf(text, codeAt(text, chars - 1)))
  table.put(COLUMN.hasTime, index, Number(digits > 0 && timeIn(text) !== undefined))
}

/** -1 if the text is cut short, 1 after a colon, 2 after a full stop or a closing quote, else 0. */
function endingOf(text: string, last: number): number {
  if (last === 0x2026 || last === 0x5d || (last === 0x2e && text.endsWith('...'))) return -1
  if (isStop(last) || last === 0x201d || last === 0x22) return 2
  return last === 0x3a || last === 0xff1a ? 1 : 0
}
