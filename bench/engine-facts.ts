/**
 * How often title, author, date and price are right, on two halves of the labelled sites.
 *
 *   npx tsx bench/engine-facts.ts CORPUS [--sets a,b] [--every N] [--misses tuned|other]
 *
 * Rules are tuned on the misses of the first half only, so the other half shows how they do on unseen sites.
 */
import { createHash } from 'node:crypto'
import { parseArgs } from 'node:util'
import { Categories } from '../src/apps/crawl/records/categories.ts'
import { findProducts } from '../src/apps/crawl/records/find-products.ts'
import { productOf } from '../src/apps/crawl/records/product.ts'
import { segmentPage } from '../src/engine/adapt.ts'
import { parsePage } from '../src/engine/parse/parse.ts'
import { parsePageUrl } from '../src/model/page-url.ts'
import { type CorpusPage, readCorpus } from './corpus.ts'

type LabelledPage = CorpusPage & {
  author?: string | string[]
  date?: string
  prices?: Array<string | number>
}

interface Result {
  fact: string
  isRight: boolean
  wanted: unknown
  found: unknown
}

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: {
    sets: { type: 'string', default: 'fundus,trafilatura,readability,wcxb,products' },
    every: { type: 'string', default: '1' },
    misses: { type: 'string' },
  },
})
const [folder] = positionals
if (folder === undefined) {
  console.error('usage: engine-facts.ts CORPUS [--sets a,b] [--every N] [--misses tuned|other]')
  process.exit(2)
}

const keyOf = (text = ''): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '')

function halfOf({ url, id }: CorpusPage): 'tuned' | 'other' {
  const host = new URL(url).hostname.replace(/^www\./, '')
  // Pages whose address is unknown all have a made-up host.
  const site = /^(?:fakehost|example\.com)$/.test(host) ? id.replace(/-\d+$/, '') : host
  return createHash('sha256').update(site).digest().readUInt8() % 2 === 0 ? 'tuned' : 'other'
}

function factsOf(page: LabelledPage): Result[] {
  const { head } = segmentPage(page.bytes(), { url: parsePageUrl(page.url), contentType: page.contentType })
  const authors = [page.author ?? []].flat()
  return [
    {
      fact: 'title',
      wanted: page.title,
      found: head.title,
      isRight: keyOf(head.title) === keyOf(page.title),
    },
    {
      fact: 'author',
      wanted: authors.join('; '),
      found: head.author,
      isRight: authors.every((name) => keyOf(head.author).includes(keyOf(name))),
    },
    {
      fact: 'date',
      wanted: page.date,
      found: head.date,
      isRight: head.date?.slice(0, 10) === page.date?.slice(0, 10),
    },
  ].filter(({ wanted }) => wanted)
}

/** The price of the first record that a crawl with no rules takes from the page, which is its own product's. */
function priceOf(page: LabelledPage): Result {
  const parsed = parsePage(page.bytes(), { url: parsePageUrl(page.url), contentType: page.contentType })
  const { own, others } = findProducts(parsed, 'page')
  const place = { url: page.url, language: parsed.elements.html[0]?.attribute('lang') ?? null }
  const { price, priceText } = productOf(
    own ?? others[0] ?? {},
    place,
    { start: page.url },
    new Categories({}),
  )
  const wanted = page.prices?.map(Number) ?? []
  const isRight = price === undefined ? wanted.length === 0 : wanted.includes(price)
  return { fact: 'price', wanted, found: priceText, isRight }
}

/** Whether the first 300 characters of a product's text show a right price, and have a picture among them. */
function openingOf(page: LabelledPage): Result[] {
  const { regions } = segmentPage(page.bytes(), {
    url: parsePageUrl(page.url),
    contentType: page.contentType,
  })
  const html = regions.find(({ role }) => role === 'main')?.html ?? ''
  const found = html
    .replace(/<img[^>]*>/g, ' \ufffc ')
    .replace(/<\/(?:p|li|td|h\d)>|<br>/g, '|')
    .replace(/<[^>]*>/g, '')
    .slice(0, 300)
  // Shops differ in their marks, so digits alone are compared.
  const shown =
    found.match(/\d+(?:[.,\s]\d{3}(?!\d))*(?:[.,]\d\d?)?/g)?.map((text) => text.replace(/\D/g, '')) ?? []
  const wanted = page.prices?.map(Number) ?? []
  const isRight = wanted.some((price) =>
    [`${price}`, price.toFixed(2)].some((text) => shown.includes(text.replace('.', ''))),
  )
  return [
    { fact: 'opens with price', wanted, found, isRight },
    { fact: 'opens with picture', wanted: true, found, isRight: found.includes('\ufffc') },
  ]
}

function resultsOf(page: LabelledPage): Result[] {
  if (page.prices === undefined) return factsOf(page)
  return [priceOf(page), ...(page.prices.length > 0 ? openingOf(page) : [])]
}

const tallies = new Map<string, Record<'tuned' | 'other', boolean[]>>()
for (const set of values.sets.split(',')) {
  const pages: LabelledPage[] = readCorpus(folder, set).filter(
    (_, index) => index % Number(values.every) === 0,
  )
  for (const page of pages) {
    const half = halfOf(page)
    for (const { fact, isRight, wanted, found } of resultsOf(page)) {
      const row = `${fact}, ${set}`
      if (!tallies.has(row)) tallies.set(row, { tuned: [], other: [] })
      tallies.get(row)?.[half].push(isRight)
      if (!isRight && values.misses === half)
        console.log(fact, set, page.id, JSON.stringify({ wanted, found }))
    }
  }
}

const shareOf = (results: boolean[]): string =>
  `${((100 * results.filter(Boolean).length) / results.length).toFixed(1)}% of ${results.length}`
console.table(
  Object.fromEntries(
    [...tallies.entries()]
      .sort(([a], [b]) => a.localeCompare(b))
      .map(([row, { tuned, other }]) => [
        row,
        { tuned: shareOf(tuned), other: shareOf(other), both: shareOf([...tuned, ...other]) },
      ]),
  ),
)
