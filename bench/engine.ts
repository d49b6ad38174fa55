/**
 * The engine beside Readability on linkedom, in one run: CPU, then quality, words kept and failures.
 *
 *   npm run build && npx tsx bench/engine.ts CORPUS [--only cpu|quality] [SET...]
 *
 * The scorer was trained on these sets, so its F1 here is too kind: see bench/training/train.ts --check.
 */
import { parseArgs } from 'node:util'
import { parse, serialize } from 'parse5'
import { decodePage } from '../src/engine/parse/decode.ts'
import { MAX_BLOCK_WEIGHT, weightOf } from '../src/model/block/budget.ts'
import { contentsOf } from '../src/model/snapshot/contents.ts'
import { type CorpusPage, readCorpus } from './corpus.ts'
import { adaptPage, cpuMsOf } from './engine-built.ts'
import { readability, readabilityText } from './engine-peer.ts'
import { mean, scorePage, summarise, wordsOf } from './engine-scores.ts'
import { blockText, visibleWords } from './engine-visible.ts'

const SETS = [
  'wcxb',
  'aeb',
  'chinese',
  'cleaneval',
  'magic',
  'fundus',
  'trafilatura',
  'readability',
  'unlabelled',
]
const TIMED_SETS = ['aeb', 'wcxb']
/** Spread evenly over a set. */
const MAX_TIMED_PAGES = 61
/** In later passes over `wcxb` Readability slows severalfold, which would flatter us. */
const PASSES = 4

const { values, positionals } = parseArgs({ options: { only: { type: 'string' } }, allowPositionals: true })
const [folder = '', ...chosen] = positionals
if (folder === '') {
  console.error('usage: engine.ts CORPUS [--only cpu|quality] [SET...]')
  process.exit(2)
}

/**
 * Each side makes its passes in a row, so that it pays for its own garbage. Readability is given decoded text.
 * The first pass is mostly the compiler's work, so the target is judged on the others.
 */
function timeSet(set: string): void {
  const all = readCorpus(folder, set)
  const pages = all
    .filter((_, index) => index % Math.ceil(all.length / MAX_TIMED_PAGES) === 0)
    .map((page) => ({ page, bytes: page.bytes(), html: decodePage(page.bytes(), page.contentType).text }))
  const passesOf = (work: (input: (typeof pages)[number]) => unknown): number[] =>
    Array.from({ length: PASSES }, () => {
      const { ms } = cpuMsOf(() => {
        for (const input of pages) work(input)
      })
      return ms / pages.length
    })
  const ours = passesOf(({ bytes, page }) => adaptPage(bytes, page))
  const theirs = passesOf(({ html }) => readability(html))
  const row = (pass: string, from: number, to: number) => {
    const [w2m = 0, peer = 0] = [ours, theirs].map((passes) => mean(passes.slice(from, to)))
    return { pass, w2m: w2m.toFixed(1), Readability: peer.toFixed(1), ratio: (w2m / peer).toFixed(2) }
  }
  console.log(`${set}: CPU ms a page, ${pages.length} pages`)
  console.table([
    ...ours.map((_, pass) => row(`${pass + 1}`, pass, pass + 1)),
    row('all but the first', 1, PASSES),
  ])
}

function judgePage(set: string, page: CorpusPage) {
  const bytes = page.bytes()
  const document = parse(decodePage(bytes, page.contentType).text)
  const article = readability(serialize(document))
  const { snapshot } = adaptPage(bytes, page)
  const { head, leaves } = contentsOf(snapshot)
  const bodies = new Map(snapshot.rows.map(({ id, body }) => [id, Buffer.from(body).toString()]))
  const blocks = leaves.map(({ id, role }) => ({ role, html: bodies.get(id) ?? '' }))
  const main = blocks
    .filter(({ role }) => role === 'main')
    .map(({ html }) => blockText(html))
    .join('\n')
  const text = `${head.title}\n${blocks.map(({ html }) => blockText(html)).join('\n')}`.toLowerCase()
  const held = new Set(wordsOf(text))
  const visible = [...visibleWords(document)]
  const shareOf = (isKept: (word: string) => boolean): number =>
    visible.length === 0 ? 1 : visible.filter(isKept).length / visible.length
  return {
    set,
    type: page.type,
    kept: shareOf((word) => held.has(word) || text.includes(word)),
    keptWhole: shareOf((word) => held.has(word)),
    // A form is never cut, so its block may pass the budget.
    failed:
      (visible.length > 0 && main.trim() === '') ||
      blocks.some(({ html }) => weightOf(html) > MAX_BLOCK_WEIGHT && !html.includes('<form')),
    isLabelled: (page.text ?? page.with) !== undefined,
    ours: scorePage(set, main, page),
    theirs: scorePage(set, readabilityText(article), page),
  }
}

function judgeSets(sets: string[]): void {
  const results = sets.map((set) => readCorpus(folder, set).map((page) => judgePage(set, page)))
  console.table(
    results.map((pages) => ({
      set: pages[0]?.set,
      pages: pages.length,
      'words kept %': (100 * mean(pages.map(({ kept }) => kept))).toFixed(2),
      'as whole words %': (100 * mean(pages.map(({ keptWhole }) => keptWhole))).toFixed(2),
      'pages under 95%': pages.filter(({ kept }) => kept < 0.95).length,
      'empty or over budget': pages.filter(({ failed }) => failed).length,
    })),
  )
  const labelled = results.flat().filter(({ isLabelled }) => isLabelled)
  const f1Of = (side: 'ours' | 'theirs') =>
    summarise(labelled.map((page) => ({ ...page, score: page[side] })))
  const theirs = f1Of('theirs')
  console.table(
    Array.from(f1Of('ours'), ([set, f1]) => ({
      set,
      'F1, trained on': f1.toFixed(3),
      Readability: theirs.get(set)?.toFixed(3),
    })),
  )
}

if (values.only !== 'quality') for (const set of chosen.length > 0 ? chosen : TIMED_SETS) timeSet(set)
if (values.only !== 'cpu') judgeSets(chosen.length > 0 ? chosen : SETS)
