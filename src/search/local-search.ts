import { hasCode } from '../model/errors.ts'
import type { PageUrl } from '../model/page-url.ts'
import type { Entry } from '../model/snapshot/contents.ts'
import type { BlockId } from '../model/snapshot/ids.ts'
import type { Pins } from '../storage/pins/pins.ts'
import { rank } from './index/rank.ts'
import {
  collectionNumberOf,
  type IdRange,
  type IndexedCollection,
  type IndexedPage,
  rangeOf,
  type TermIndex,
} from './index/term-index.ts'
import { type Statistics, type Term, worthOf } from './query.ts'
import { type Snippet, snippetOf } from './snippet.ts'
import type { Searchable } from './source.ts'
import { ANALYSER_VERSION, exactKeyOf, keysOf, NAMED } from './text/page-terms.ts'
import { passagesIn, searchedBlocks } from './text/passages.ts'
import { stemmerFor } from './text/stemmers.ts'

/** Of a page's terms, those that choose its block. */
const BLOCK_TERMS = 6
/** Of its likeliest blocks, those that are read. */
const READ_BLOCKS = 3

export interface Hit extends Snippet {
  /** The collection's ID. */
  collection: string
  url: PageUrl
  title: string
  language: string
  blockId: BlockId
  /** The page's level for each term. With these, whoever merges the hits of several nodes scores them all alike. */
  levels: number[]
}

export interface Hits extends Statistics {
  hits: Hit[]
  /** The IDs of the collections that were searched only in part, or not at all. */
  unfinished: string[]
}

/** Searches collections that this node holds. */
export class LocalSearch {
  constructor(
    private readonly index: TermIndex,
    private readonly pins: Pins,
  ) {}

  async search(terms: Term[], collections: Searchable[], limit: number, budget?: number): Promise<Hits> {
    const { index } = this
    const languages = new Set(index.collections().flatMap(({ languages }) => languages.split(' ')))
    const stemmers = await Promise.all([...languages].map(stemmerFor))
    // From here to the ranking nothing waits, so the index stands still.
    const all = index.collections()
    const searched = new Map<number, Searchable>()
    const unfinished = collections.flatMap((collection) => {
      const indexed = all.find(({ id, analyser }) => id === collection.id && analyser === ANALYSER_VERSION)
      if (indexed) searched.set(indexed.number, collection)
      return indexed?.version === collection.root.version ? [] : collection.id
    })
    const found = terms.map(({ text }) => {
      const byLanguage = stemmers.map((stemmer) => keysOf(text, stemmer))
      const segments = new Map(
        [exactKeyOf(text), ...byLanguage.flat()].map((key) => [key, index.segmentsOf(key)]),
      )
      const pagesOf = (key: string): number =>
        segments.get(key)?.reduce((sum, { pages }) => sum + pages, 0) ?? 0
      // A page has one language, but may have both stems of a word.
      const commonest = byLanguage.map((keys) => keys.reduce((a, b) => (pagesOf(b) > pagesOf(a) ? b : a)))
      const frequency = [...new Set(commonest)].reduce((sum, key) => sum + pagesOf(key), 0)
      return { segments: [...segments.values()].flat(), frequency }
    })
    const pages = all.reduce((sum, one) => sum + one.pages, 0)
    const statistics = { pages, frequencies: found.map(({ frequency }) => Math.min(frequency, pages)) }
    const worth = worthOf(terms, statistics)
    const weighed = found.map(({ segments }, term) => ({ segments, worth: worth[term] as number }))
    // Some will be one page twice, or of the version before.
    const ranked = rank(index, weighed, rangesOf(all, searched), 3 * limit, budget)

    const hits = new Map<string, Hit>()
    for (const { id, levels } of ranked) {
      if (hits.size === limit) break
      const [page, collection] = [index.page(id), searched.get(collectionNumberOf(id))]
      if (!page || !collection || hits.has(pageKeyOf(page.url))) continue
      if (!this.pins.has(collection.holder, page.snapshot)) continue
      const worthHere = worth.map((value, term) => (levels[term] ? value : 0))
      const shown = await this.#show(collection, page, terms, worthHere, worth).catch((error) => {
        if (!hasCode(error, 'not-found')) throw error
      })
      if (shown) hits.set(pageKeyOf(page.url), { collection: collection.id, url: page.url, ...shown, levels })
    }
    return { ...statistics, hits: [...hits.values()], unfinished }
  }

  async #show(
    collection: Searchable,
    page: IndexedPage,
    terms: Term[],
    worthHere: number[],
    worth: number[],
  ): Promise<Omit<Hit, 'collection' | 'url' | 'levels'>> {
    const contents = await collection.contents(page.snapshot)
    const { title, language } = contents.head
    const stemmer = await stemmerFor(language || collection.root.language)
    const keys = terms.map(({ text }) => keysOf(text, stemmer))
    const termOfKey = new Map(keys.flatMap((some, term) => some.map((key) => [key, term] as const)))
    const known = new Map<string, number>()
    const termOf = (word: string): number => {
      const term =
        known.get(word) ?? Math.max(...keysOf(word, stemmer).map((key) => termOfKey.get(key) ?? -1))
      known.set(word, term)
      return term
    }
    const blocks = searchedBlocks(contents)
    const likeliest =
      page.blocks === 0 ? blocks : this.#likeliest(page, keys, worthHere).flatMap((at) => blocks[at] ?? [])
    let best = {
      snippet: '',
      marks: [],
      score: -1,
      blockId: contents.leaves[0]?.id ?? contents.snapshot,
    } as Snippet & { score: number; blockId: BlockId }
    for (const { id, role } of (likeliest.length > 0 ? likeliest : blocks.slice(0, 1)) as Entry[]) {
      const [block] = await collection.blocks(contents, [id])
      const snippet = snippetOf(passagesIn(block as Uint8Array, role), termOf, worth)
      if (snippet.score > best.score * 1.0001) best = { ...snippet, blockId: id }
    }
    const { score: _, ...shown } = best
    return { title, language, ...shown }
  }

  /** The blocks that have the most of the query, in the page's order. A heading counts double. */
  #likeliest(page: IndexedPage, keys: string[][], worth: number[]): number[] {
    const scores = new Map<number, number>()
    const chosen = [...worth.entries()].filter(([, value]) => value > 0).sort((a, b) => b[1] - a[1])
    for (const [term, value] of chosen.slice(0, BLOCK_TERMS)) {
      const plain = keys[term] as string[]
      for (const wanted of [plain, plain.map((key) => key + NAMED)])
        for (const at of this.index.blocksWith(page, wanted)) scores.set(at, (scores.get(at) ?? 0) + value)
    }
    const best = [...scores].sort((a, b) => b[1] - a[1] || a[0] - b[0]).slice(0, READ_BLOCKS)
    return best.flatMap(([at, score]) => (score >= 0.8 * (best[0]?.[1] ?? 0) ? at : [])).sort((a, b) => a - b)
  }
}

/** Addresses that are one page have one key. */
export function pageKeyOf(url: string): string {
  return url.replace(/^https?:/, '').replace(/\/(?:index\.html?)?$/, '')
}

/** Neighbours make one range, since each range costs a query for each segment. */
function rangesOf(all: IndexedCollection[], searched: Map<number, unknown>): IdRange[] {
  const ranges: IdRange[] = []
  let isOpen = false
  for (const collection of all) {
    const [first, last] = rangeOf(collection)
    if (searched.has(collection.number)) ranges.push([isOpen ? (ranges.pop() as IdRange)[0] : first, last])
    isOpen = searched.has(collection.number)
  }
  return ranges
}
