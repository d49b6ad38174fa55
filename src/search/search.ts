import { W2mError } from '../model/errors.ts'
import { within } from '../model/waiting.ts'
import type { SearchAnswer, SearchOptions, SearchResult } from './commands.ts'
import type { Indexer } from './index/indexer.ts'
import { type Hit, type Hits, type LocalSearch, pageKeyOf } from './local-search.ts'
import type { PeerSearch } from './peer-search.ts'
import { MAX_RESULTS, parseQuery, scoreOf, type Term, weightOf, worthOf } from './query.ts'
import type { Searchable, SearchSource } from './source.ts'

const DEFAULT_RESULTS = 10
/** For an index that is behind, and for peers' lists of collections that are on their way. */
const CATCH_UP_MS = 1000

/** One ranked list from this node's collections and its peers'. */
export class Search {
  constructor(
    private readonly source: SearchSource,
    private readonly indexer: Indexer,
    private readonly local: LocalSearch,
    private readonly peers: PeerSearch,
  ) {}

  async search(query: string, options: SearchOptions, signal: AbortSignal): Promise<SearchAnswer> {
    const { source } = this
    const { collection, limit: asked = DEFAULT_RESULTS } = options
    if (!Number.isInteger(asked) || asked < 1)
      throw new W2mError('bad-request', `the limit must be a whole number from 1 to ${MAX_RESULTS}`)
    const [terms, limit] = [parseQuery(query), Math.min(asked, MAX_RESULTS)]
    const only = collection ? [await source.open(collection, signal)] : undefined
    if (terms.length === 0) return { results: [], leftOut: [] }
    const known = only ?? (await within(CATCH_UP_MS, source.catalogue(signal))) ?? source.known()
    const [held, remote] = [known.filter(({ isHeld }) => isHeld), known.filter(({ isHeld }) => !isHeld)]
    const [{ answers, unanswered }, own] = await Promise.all([
      this.peers.search(terms, remote, limit, signal),
      this.#searchHeld(terms, held, limit),
    ])
    const all = [own, ...answers]
    const refs = new Map(known.map(({ id, root }) => [id, () => source.refOf(root)]))
    const refOf = (id: string): string => refs.get(id)?.() ?? id
    const resultOf = ({ levels: _, ...hit }: Hit): SearchResult => ({
      ...hit,
      collection: refOf(hit.collection),
    })
    const unfinished = new Set(all.flatMap((answer) => answer.unfinished))
    return {
      results: merge(terms, all).slice(0, limit).map(resultOf),
      leftOut: [
        ...unanswered.map((id) => ({ collection: refOf(id), reason: 'no-answer' as const })),
        ...Array.from(unfinished, (id) => ({ collection: refOf(id), reason: 'indexing' as const })),
      ],
    }
  }

  async #searchHeld(terms: Term[], held: Searchable[], limit: number): Promise<Hits> {
    const hits = await this.local.search(terms, held, limit)
    if (hits.unfinished.length === 0) return hits
    // This is also how an index that a salvage has emptied is noticed.
    await within(CATCH_UP_MS, this.indexer.catchUp())
    return this.local.search(terms, held, limit)
  }
}

/** Scores every hit by how rare the words are on all the nodes together, as one index of everything would. */
function merge(terms: Term[], answers: Hits[]): Hit[] {
  const total = (count: (answer: Hits) => number): number =>
    answers.reduce((sum, answer) => sum + count(answer), 0)
  const worth = worthOf(terms, {
    pages: total(({ pages }) => pages),
    frequencies: terms.map((_, term) =>
      total(({ pages, frequencies }) => Math.min(pages, frequencies[term] ?? 0)),
    ),
  })
  const scored = answers
    .flatMap(({ hits }) => hits)
    .map((hit) => {
      const sum = worth.reduce((sum, value, term) => sum + value * weightOf(hit.levels[term] ?? 0), 0)
      const covered = worth.reduce((sum, value, term) => sum + (hit.levels[term] ? value : 0), 0)
      return { hit, score: scoreOf(sum, covered) }
    })
  const best = new Map<string, Hit>()
  // The sort is stable, so of equal copies this node's own is shown.
  for (const { hit } of scored.sort((a, b) => b.score - a.score))
    if (!best.has(pageKeyOf(hit.url))) best.set(pageKeyOf(hit.url), hit)
  return [...best.values()]
}
