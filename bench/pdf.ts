// Compares the text of each PDF in a folder with what Poppler's `pdftotext` finds.
// Usage: npx tsx bench/pdf.ts FOLDER

import { spawnSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { readInChildProcess } from '../src/ingest/formats/pdf/run.ts'
import { parsePageUrl } from '../src/model/page-url.ts'
import { renderText } from '../src/render/formats/text.ts'

const folder = process.argv[2]
if (folder === undefined) throw new Error('name a folder of PDFs: npx tsx bench/pdf.ts FOLDER')

const wordsOf = (text: string): string[] =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .match(/\p{sc=Han}|[^\P{L}\p{sc=Han}]+|\p{N}+/gu) ?? []
const pairsOf = (words: string[]): string[] => words.slice(1).map((word, at) => `${words[at]} ${word}`)
const percent = (share: number): string => `${(100 * share).toFixed(1)}%`

/** The share of `wanted` that is in `found`. What is wanted twice must be found twice. */
function recall(wanted: string[], found: string[]): number {
  const left = new Map<string, number>()
  for (const each of found) left.set(each, (left.get(each) ?? 0) + 1)
  const kept = wanted.filter((each) => (left.set(each, (left.get(each) ?? 0) - 1).get(each) as number) >= 0)
  return kept.length / wanted.length
}

function pdftotext(path: string, ...flags: string[]): string[] {
  const { stdout, error } = spawnSync('pdftotext', [...flags, path, '-'], {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  })
  if (error) throw error
  return wordsOf(stdout)
}

const rows: Record<string, object> = {}
const totals = { words: 0, kept: 0, inOrder: 0, asDrawn: 0 }
for (const name of readdirSync(folder).filter((file) => file.endsWith('.pdf'))) {
  const path = join(folder, name)
  const bytes = readFileSync(path)
  const url = parsePageUrl(`https://example.com/${name}`)
  // The text is measured here, not the machine, so there is all the time that it takes.
  const { document, problem = '' } = await readInChildProcess({ bytes, url }, { timeoutMs: 600_000 })
  const head = {
    url,
    engine: '',
    kind: 'page',
    title: document?.title ?? '',
    language: '',
    direction: 'ltr',
  } as const
  const wanted = pdftotext(path)
  const found = document ? wordsOf(renderText({ head, regions: document.regions, all: false })) : []
  rows[name] = { problem, words: wanted.length }
  if (wanted.length < 2) continue
  // `pdftotext` reads a table down its columns. With `-raw` it follows the order of drawing, which is by rows.
  const shares = {
    kept: recall(wanted, found),
    inOrder: recall(pairsOf(wanted), pairsOf(found)),
    asDrawn: recall(pairsOf(pdftotext(path, '-raw')), pairsOf(found)),
  }
  totals.words += wanted.length
  for (const key of ['kept', 'inOrder', 'asDrawn'] as const) {
    totals[key] += shares[key] * wanted.length
    Object.assign(rows[name], { [key]: percent(shares[key]) })
  }
}
const { words, ...sums } = totals
rows.all = {
  words,
  ...Object.fromEntries(Object.entries(sums).map(([key, sum]) => [key, percent(sum / words)])),
}
console.table(rows)
