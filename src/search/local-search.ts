import { hasCode } from '../model/errors.ts'
import type { PageUrl } from '../model/page-url.ts'
import type { Pins } from '../storage/pins/pins.ts'
import { rank } from './index/rank.ts'
import {
  collectionNumberOf,
  type IdRange,
  type IndexedCollection,
  rangeOf,
  type TermIndex,
} from './index/term-index.ts'
import { type Preview, previewOf } from './preview.ts'
import { type Statistics, type Term, worthOf } from './query.ts'
import type { Searchable } from './source.ts'
import { ANALYSER_VERSION, exactKeyOf, keysOf } from './text/page-terms.ts'
import { stemmerFor } from './text/stemmers.ts'

export interface Hit extends Preview {
  /** The collection's ID. */
  collection: string
  url: PageUrl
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
    private readonly denies: (url: PageUrl) => boolean = () => false,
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
      if (!this.pins.has(collection.holder, page.snapshot) || this.denies(page.url)) continue
      const shown = await previewOf(
        index,
        collection,
        page,
        terms.map(({ text }, term) => ({ text, worth: levels[term] ? (worth[term] as number) : 0 })),
      ).catch((error) => {
        if (!hasCode(error, 'not-found')) throw error
      })
      if (shown) hits.set(pageKeyOf(page.url), { collection: collection.id, url: page.url, ...shown, levels })
    }
    return { ...statistics, hits: [...hits.values()], unfinished }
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
