import { type Line, linkShareOf } from '../clean/flow.ts'
import type { Survey } from '../extract/survey.ts'
import { timeIn } from '../facts/times.ts'
import { codeAt } from '../parse/characters.ts'
import type { Leaf } from './groups.ts'
import { type Layout, Mark } from './layout.ts'
import { type Features, share, type Table } from './table.ts'
import { addWords, WordWeights } from './words.ts'

const SAMPLE_CHARS = 240
const MAX_TOPIC_WORDS = 60

interface Page {
  lines: Line[]
  leaves: Leaf[]
  signs: Signs[]
  firsts: Int32Array
  /** The words of the title and the description. */
  topic: WordWeights
  description: string
  url: string
  origin: string
}

const ofLine = (value: (line: Line, page: Page) => number) => (index: number, page: Page) =>
  value(page.lines[index] as Line, page)
const ofLeaf = (value: (leaf: Leaf, page: Page) => number) => (index: number, page: Page) =>
  value(page.leaves[index] as Leaf, page)
const ofSigns = (value: (signs: Signs) => number) => (index: number, page: Page) =>
  value(page.signs[index] as Signs)

const LINE_FEATURES: Features<Page> = {
  links: ofLine(({ links }) => links.length),
  pictures: ofLine(({ pictures }) => pictures.length),
  controls: ofLine(({ controls }) => controls),
  linkShare: ofLine(linkShareOf),
  boldShare: ofLine(({ boldChars, text }) => (boldChars > 0 ? boldChars / text.length : 0)),
  italicShare: ofLine(({ asideChars, text }) => (asideChars > 0 ? asideChars / text.length : 0)),
  isCode: ofLine(({ tag }) => Number(tag === 'pre')),
  breaks: ofLine(({ breaks }) => breaks),
  inDescription: ofLine(({ text }, { description }) =>
    Number(text.length > 30 && description.includes(text.slice(0, 30))),
  ),
  linkKind: ofLine(({ links }, { origin, url }) => {
    const target = links.length > 0 ? links[0]?.url : undefined
    return target === undefined ? 0 : !target.startsWith(origin) ? 1 : target.startsWith(url) ? 3 : 2
  }),
  isRepeat: (index, { firsts }) => Number(firsts[index] !== index),
  stops: ofSigns(({ stops }) => stops),
  commas: ofSigns(({ commas }) => commas),
  digitShare: ofSigns(({ digits, sampled }) => share(digits, sampled)),
  capitalShare: ofSigns(({ capitals, sampled }) => share(capitals, sampled)),
  endsInStop: ofSigns(({ ending }) => ending),
  hasTime: ofSigns(({ hasTime }) => hasTime),
  level: ofLeaf(({ level }) => level),
  titleShare: ofLeaf(({ words }, { topic }) => share(topic.sum(words), words.length)),
  depth: ofLeaf(({ depth }) => depth),
  likeSiblings: ofLeaf(({ likeSiblings }) => likeSiblings),
  'run.length': ofLeaf(({ run }) => run.length),
  'run.place': ofLeaf(({ run }) => run.place),
  'heading.linkShare': ofLeaf(({ heading }, { lines }) =>
    heading < 0 ? -1 : linkShareOf(lines[heading] as Line),
  ),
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
  table.set(LINE_FEATURES, {
    lines,
    leaves,
    signs: lines.map(signsOf),
    firsts,
    topic,
    description,
    url,
    origin,
  })
  table.pick('copies', firsts, counts)
  for (const { name, mark } of MARK_FEATURES) table.flag(name, marks, mark)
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

/** Counted in the first `sampled` characters of a line. */
type Signs = Record<'sampled' | 'hasTime' | 'stops' | 'commas' | 'digits' | 'capitals' | 'ending', number>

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
  const hasTime = Number(digits > 0 && timeIn(text) !== undefined)
  return { sampled, hasTime, stops, commas, digits, capitals, ending }
}

/** -1 if the text is cut short, 1 after a colon, 2 after a full stop or a closing quote, else 0. */
function endingOf(text: string, last: number): number {
  if (last === 0x2026 || last === 0x5d || (last === 0x2e && text.endsWith('...'))) return -1
  if (isStop(last) || last === 0x201d || last === 0x22) return 2
  return last === 0x3a || last === 0xff1a ? 1 : 0
}
