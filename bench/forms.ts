/**
 * Compares what Chromium, with scripts off, would submit from real pages and from their blocks.
 *
 *   npx tsx bench/forms.ts CORPUS [PAGES] [OFFSET]
 *
 * It takes PAGES pages (200 by default) at even steps from those that have a form, starting at OFFSET.
 */
import { adaptPage } from '../src/engine/adapt.ts'
import { launchBrowser } from '../test/support/browser.ts'
import { type Difference, differences, openFormReader } from '../test/support/submissions.ts'
import { readCorpus } from './corpus.ts'

const SETS = [
  'wcxb',
  'aeb',
  'chinese',
  'cleaneval',
  'magic',
  'fundus',
  'trafilatura',
  'products',
  'readability',
]

const [folder, count = '200', offset = '0'] = process.argv.slice(2)
if (folder === undefined)
  throw new Error('name the folder of the corpus: bench/forms.ts CORPUS [PAGES] [OFFSET]')

const pages = SETS.flatMap((set) => readCorpus(folder, set).map((page) => ({ ...page, set })))
const step = Math.max(1, Math.floor(pages.length / Number(count)))
const sample = []
for (let start = Number(offset); start < pages.length && sample.length < Number(count); start += step) {
  const page = pages
    .slice(start, start + step)
    .find(({ bytes }) => /<form\b/i.test(bytes().toString('latin1')))
  if (page !== undefined) sample.push(page)
}

/** The first submission that ours lacks, and ours, from where they part. */
function describe({ kind, form, ours }: Difference): string {
  if (kind === 'not editable') return form.editable.filter((name) => !ours?.editable.includes(name)).join(' ')
  const wanted = form.submissions.find((one) => !ours?.submissions.includes(one)) as string
  const got = ours?.submissions[0] ?? ''
  const from = Math.max(0, wanted.split('').findIndex((sign, index) => sign !== got[index]) - 40)
  return `${wanted.slice(from, from + 200)}${got && `\n    ours: ${got.slice(from, from + 200)}`}`
}

const browser = await launchBrowser()
const totals = { forms: 0, dropped: 0, differs: 0, 'charset only': 0, 'not editable': 0 }
try {
  const reader = await openFormReader(browser)
  for (const { set, id, url: address, contentType, bytes } of sample) {
    // The page is shown under a name that is no real host's.
    const { pathname, search } = new URL(address)
    const url = `http://www.example.test${pathname}${search}`
    const originals = await reader.inPage(url, bytes(), contentType)
    const ours = await reader.inSnapshot(adaptPage(bytes(), { url, contentType }).snapshot)
    totals.forms += originals.length
    for (const difference of differences(originals, ours)) {
      totals[difference.kind]++
      console.log(`${set}/${id} ${difference.kind}: ${describe(difference)}`)
    }
  }
} finally {
  await browser.close()
}
const equal = totals.forms - totals.dropped - totals.differs - totals['charset only'] - totals['not editable']
console.log({
  pages: sample.length,
  ...totals,
  equal,
  share: `${((100 * equal) / totals.forms).toFixed(1)}%`,
})
