/**
 * The engine beside Readability on linkedom, in one run: quality, words kept, failures and CPU.
 *
 *   npm run build && npx tsx bench/engine.ts CORPUS [--every N] [SET...]
 *
 * The scorer was trained on these sets, so its F1 here is too kind: see bench/training/train.ts --check.
 */
import { parseArgs } from 'node:util'
import { Readability } from '@mozilla/readability'
import { parseHTML } from 'linkedom'
import { MAX_BLOCK_WEIGHT, weightOf } from '../src/blocks/budget.ts'
import { contentsOf } from '../src/blocks/contents.ts'
import { decodePage } from '../src/engine/decode.ts'
import { type CorpusPage, readCorpus } from './corpus.ts'
import { adaptPage, cpuMsOf } from './engine-built.ts'
import { mean, type Score, scorePage, summarise, wordsOf } from './engine-scores.ts'
import { blockText, visibleWords } from './engine-visible.ts'

const SETS = ['wcxb', 'aeb', 'chinese', 'cleaneval', 'readability', 'unlabelled']
const WARM_UP_PAGES = 120
/** Each side runs a batch at a time, so that it mostly pays for its own garbage, and both meet the same load. */
const BATCH_PAGES = 30

const { values, positionals } = parseArgs({
  options: { every: { type: 'string', default: '1' } },
  allowPositionals: true,
})
const [folder, ...chosen] = positionals
if (folder === undefined) {
  console.error('usage: engine.ts CORPUS [--every N] [SET...]')
  process.exit(2)
}

/** Readability is given decoded text, so only we pay for decoding. */
function readability(html: string): { title: string; html: string } {
  try {
    const article = new Readability(parseHTML(html).document).parse()
    return { title: article?.title ?? '', html: article?.content ?? '' }
  } catch {
    return { title: '', html: '' }
  }
}

function readabilityText(html: string): string {
  const spaced = html.replace(
    /<\/?(?:p|div|li|t[dhr]|h[1-6]|br|pre|blockquote|d[dt]|section|figcaption)\b/gi,
    '\n$&',
  )
  return parseHTML(`<html><body>${spaced}</body></html>`).document.body.textContent ?? ''
}

function load(page: CorpusPage) {
  const bytes = page.bytes()
  return { page, bytes, html: decodePage(bytes, page.contentType).text }
}

for (const { page, bytes, html } of readCorpus(folder, 'wcxb').slice(-WARM_UP_PAGES).map(load)) {
  adaptPage(bytes, page)
  readability(html)
}

const scores: Record<'ours' | 'theirs', Array<{ set: string; type: string; score: Score }>> = {
  ours: [],
  theirs: [],
}
const table: Record<string, Record<string, string | number>> = {}
for (const set of chosen.length > 0 ? chosen : SETS) {
  const pages = readCorpus(folder, set).filter((_, index) => index % Number(values.every) === 0)
  const totals = { ourMs: 0, theirMs: 0, failures: 0, ourTitles: 0, theirTitles: 0 }
  const kept: number[] = []
  for (let start = 0; start < pages.length; start += BATCH_PAGES) {
    const batch = pages.slice(start, start + BATCH_PAGES).map(load)
    const ours = cpuMsOf(() => batch.map(({ page, bytes }) => adaptPage(bytes, page).snapshot))
    const theirs = cpuMsOf(() => batch.map(({ html }) => readability(html)))
    totals.ourMs += ours.ms
    totals.theirMs += theirs.ms
    for (const [index, { page, html }] of batch.entries()) {
      const [snapshot, article] = [ours.result[index], theirs.result[index]]
      if (snapshot === undefined || article === undefined) continue
      const { head, leaves } = contentsOf(snapshot)
      const bodies = new Map(snapshot.rows.map(({ id, body }) => [id, Buffer.from(body).toString()]))
      const blocks = leaves.map(({ id, role }) => ({ role, html: bodies.get(id) ?? '' }))
      const main = blocks
        .filter(({ role }) => role === 'main')
        .map(({ html }) => blockText(html))
        .join('\n')
      const text = `${head.title}\n${blocks.map(({ html }) => blockText(html)).join('\n')}`.toLowerCase()
      const held = new Set(wordsOf(text))
      const visible = [...visibleWords(html)]
      kept.push(
        visible.length === 0
          ? 1
          : visible.filter((word) => held.has(word) || text.includes(word)).length / visible.length,
      )
      if (
        (visible.length > 0 && main.trim() === '') ||
        blocks.some(({ html }) => weightOf(html) > MAX_BLOCK_WEIGHT)
      )
        totals.failures++
      totals.ourTitles += Number(head.title === page.title)
      totals.theirTitles += Number(article.title === page.title)
      if (page.text === undefined) continue
      scores.ours.push({ set, type: page.type, score: scorePage(set, main, page.text) })
      scores.theirs.push({
        set,
        type: page.type,
        score: scorePage(set, readabilityText(article.html), page.text),
      })
    }
  }
  table[set] = {
    pages: pages.length,
    'words kept %': Number((100 * mean(kept)).toFixed(2)),
    'pages under 95%': kept.filter((share) => share < 0.95).length,
    'empty or over budget': totals.failures,
    'exact titles': `${totals.ourTitles} to ${totals.theirTitles}`,
    'CPU ms': Number((totals.ourMs / pages.length).toFixed(1)),
    'Readability ms': Number((totals.theirMs / pages.length).toFixed(1)),
    ratio: Number((totals.ourMs / totals.theirMs).toFixed(2)),
  }
}
console.table(table)
const theirs = summarise(scores.theirs)
console.table(
  Object.fromEntries(
    Array.from(summarise(scores.ours), ([name, f1]) => [
      name,
      { 'F1, trained on': Number(f1.toFixed(3)), Readability: Number(theirs.get(name)?.toFixed(3)) },
    ]),
  ),
)
