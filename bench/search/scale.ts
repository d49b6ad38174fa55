import { monitorEventLoopDelay } from 'node:perf_hooks'
import { pickWeighted, seededRandom } from '../../src/model/random.ts'
import { buildSnapshot } from '../../src/model/snapshot/snapshot.ts'
import type { RunningNode } from '../../src/node/compose.ts'
import { type AnalysedPage, TermIndex } from '../../src/search/index/term-index.ts'
import { LocalSearch } from '../../src/search/local-search.ts'
import { parseQuery } from '../../src/search/query.ts'
import { PageTerms } from '../../src/search/text/page-terms.ts'
import { stemmerFor } from '../../src/search/text/stemmers.ts'
import { formatBytes } from '../../src/usage/units.ts'
import { urlOf } from '../../test/collections/support.ts'
import { ask, mean, nodeOn, quantile } from './support.ts'

const VOCABULARY = 100_000
const QUERIES = 50
const BATCH = 1000

const syllables = [...'bdfgkmnprtvz'].flatMap((first) => [...'aiou'].map((vowel) => first + vowel))
const wordOf = (rank: number): string =>
  syllables[rank % syllables.length] +
  (rank < syllables.length ? '' : wordOf(Math.floor(rank / syllables.length)))
const words = Array.from({ length: VOCABULARY }, (_, rank) => wordOf(rank))
/** By Zipf's law, so that the commonest word is on nearly every page. */
const totals: number[] = []
for (let rank = 1; rank <= VOCABULARY; rank++) totals.push((totals.at(-1) ?? 0) + 1 / rank)

function textOf(length: number, random: () => number): string {
  return Array.from({ length }, () => words[pickWeighted(totals, random)]).join(' ')
}

/** The time of an answer among `pages` generated pages, of 50 to 250 words. */
export async function scale(data: string, pages: number, copies: number): Promise<void> {
  const node = await nodeOn(data)
  const isNew = !node.collections.find('generated')
  if (isNew) await generate(node, pages / copies)
  // Packing would run beside the queries. A collection that is added by a command has it done by now.
  node.packer.stop()
  const [cpuBefore, bytesBefore, delays] = [
    process.cpuUsage(),
    node.store.usedBytes(),
    monitorEventLoopDelay(),
  ]
  delays.enable()
  await node.indexer.catchUp()
  console.log(
    `Indexing: ${(cpuMsSince(cpuBefore) / 1000).toFixed(0)} s of CPU, ${formatBytes(node.store.usedBytes() - bytesBefore)};`,
    `the longest stall was ${(delays.max / 1e6).toFixed(0)} ms`,
  )
  if (isNew && copies > 1) await multiply(node, copies)
  const random = seededRandom(2)
  const common = (): string => words[Math.floor(10 * random())]
  const kinds: Record<string, () => string> = {
    'one rare word': () => words[1000 + Math.floor(20_000 * random())],
    'one of the 10 commonest': common,
    'three of the 10 commonest': () => [common(), common(), common()].join(' '),
    'three words of running text': () => textOf(3, random),
    'twelve words of running text': () => textOf(12, random),
  }
  const local = new LocalSearch(new TermIndex(node.store.db), node.store.pins)
  const rows: Record<string, object> = {}
  for (const [kind, make] of Object.entries(kinds)) {
    const [times, cpu, shares]: number[][] = [[], [], []]
    for (let count = 0; count < QUERIES; count++) {
      const [query, startedAt, used] = [make(), performance.now(), process.cpuUsage()]
      const results = await ask(node, query)
      times.push(performance.now() - startedAt)
      cpu.push(cpuMsSince(used))
      if (count % 5 !== 0) continue
      const { hits } = await local.search(parseQuery(query), node.collections.held(), 10, 1e9)
      if (hits.length > 0)
        shares.push(mean(hits.map((hit) => Number(results.some(({ url }) => url === hit.url)))))
    }
    const ms = (values: number[], share: number): number => Math.round(quantile(values, share))
    rows[kind] = {
      'median ms': ms(times, 0.5),
      '95% ms': ms(times, 0.95),
      'median CPU ms': ms(cpu, 0.5),
      'same as without a budget': `${Math.round(100 * mean(shares))}%`,
    }
  }
  console.table(rows)
  await node.stop()
}

async function generate(node: RunningNode, pages: number): Promise<void> {
  const [draft, random] = [node.collections.draft('generated'), seededRandom(1)]
  for (let done = 0; done < pages; done += BATCH) {
    node.store.db.transaction(() => {
      for (let number = done; number < Math.min(pages, done + BATCH); number++) {
        const [url, title] = [urlOf(`/${number}`), textOf(3, random)]
        const body = `<h1>${title}</h1><p>${textOf(50 + Math.floor(200 * random()), random)}</p>`
        const head = { url, engine: '1', kind: 'page', title, language: 'en', direction: 'ltr' } as const
        draft.keep(
          { kind: 'page', url, savedAt: 0 },
          buildSnapshot(head, [{ role: 'main', label: '', body }]),
        )
      }
    })
  }
  await draft.publish({ title: 'Generated', start: urlOf('/0') }, { packs: false })
  draft.close()
}

/** Gives the index its full size in a tenth of the time, but with fewer rare words and many equal scores. */
async function multiply({ collections, store }: RunningNode, copies: number): Promise<void> {
  const [collection, index, stemmer] = [
    collections.get('generated'),
    new TermIndex(store.db),
    await stemmerFor('en'),
  ]
  const pages: AnalysedPage[] = []
  for await (const { url, snapshot } of collection.entries()) {
    const contents = await collection.contents(snapshot)
    const terms = new PageTerms(contents.head.title, stemmer)
    for (const block of await collection.blocks(contents, [contents.leaves[0].id])) terms.add(block, 'main')
    pages.push({ url, snapshot, language: 'en', weights: terms.weights(), blocks: [] })
  }
  for (let copy = 1; copy < copies; copy++) {
    const renamed = pages.map((page) => ({ ...page, url: `${page.url}?${copy}` }))
    store.db.transaction(() => index.add(index.collections()[0], renamed))
  }
  store.db.transaction(() => [...index.compact()])
}

function cpuMsSince(before: NodeJS.CpuUsage): number {
  const { user, system } = process.cpuUsage(before)
  return (user + system) / 1000
}
