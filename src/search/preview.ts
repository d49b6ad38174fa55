import type { Entry } from '../model/snapshot/contents.ts'
import type { BlockId } from '../model/snapshot/ids.ts'
import type { IndexedPage, TermIndex } from './index/term-index.ts'
import { type Snippet, snippetOf } from './snippet.ts'
import type { Searchable } from './source.ts'
import { blockKeyOf, keysOf, NAMED } from './text/page-terms.ts'
import { passagesIn, searchedBlocks } from './text/passages.ts'
import { stemmerFor } from './text/stemmers.ts'

/** Of a query's terms, those that choose the block. */
const BLOCK_TERMS = 6
/** Of the blocks that have nearly as much of the query as the best, those that are read. */
const READ_BLOCKS = 3
const NEARLY = 0.8

export interface Preview extends Snippet {
  title: string
  language: string
  blockId: BlockId
}

/** Finds the block of a page that has the most of a query, and its snippet. A term that the page lacks has no worth. */
export async function previewOf(
  index: TermIndex,
  collection: Searchable,
  page: IndexedPage,
  terms: { text: string; worth: number }[],
): Promise<Preview> {
  const contents = await collection.contents(page.snapshot)
  const { title, language } = contents.head
  const stemmer = await stemmerFor(language || collection.root.language)
  const keyed = terms.map(({ text, worth }) => ({ keys: keysOf(text, stemmer), worth }))
  const worth = terms.map((term) => term.worth)
  const termOfKey = new Map(keyed.flatMap(({ keys }, term) => keys.map((key) => [key, term] as const)))
  const known = new Map<string, number>()
  const termOf = (word: string): number => {
    const term = known.get(word) ?? Math.max(...keysOf(word, stemmer).map((key) => termOfKey.get(key) ?? -1))
    known.set(word, term)
    return term
  }
  const blocks = searchedBlocks(contents)
  const likeliest = page.blocks === 0 ? blocks : likeliestOf(index, page, blocks, keyed)
  let best: Preview = {
    title,
    language,
    snippet: '',
    marks: [],
    blockId: contents.leaves[0]?.id ?? contents.snapshot,
  }
  let bestScore = -1
  // Where only the title has the words, the page opens at its start.
  for (const entry of likeliest.length > 0 ? likeliest : blocks.slice(0, 1)) {
    const [block] = await collection.blocks(contents, [entry.id])
    const { score, ...snippet } = snippetOf(passagesIn(block as Uint8Array, entry.role), termOf, worth)
    if (score * standingOf(entry) <= bestScore * 1.0001) continue
    best = { title, language, ...snippet, blockId: entry.id }
    bestScore = score * standingOf(entry)
  }
  return best
}

/** In the page's order. A word in a heading counts double. */
function likeliestOf(
  index: TermIndex,
  page: IndexedPage,
  blocks: Entry[],
  terms: { keys: string[]; worth: number }[],
): Entry[] {
  const scores = blocks.map((entry, at) => ({ entry, at, score: 0 }))
  const chosen = terms.filter(({ worth }) => worth > 0).sort((a, b) => b.worth - a.worth)
  for (const { keys, worth } of chosen.slice(0, BLOCK_TERMS)) {
    const plain = keys.map(blockKeyOf)
    for (const at of [plain, plain.map((key) => key + NAMED)].flatMap((some) =>
      index.blocksWith(page, some),
    )) {
      const block = scores[at]
      if (block) block.score += worth * standingOf(block.entry)
    }
  }
  const best = scores.sort((a, b) => b.score - a.score).slice(0, READ_BLOCKS)
  const near = best.filter(({ score }) => score > 0 && score >= NEARLY * (best[0]?.score ?? 0))
  return near.sort((a, b) => a.at - b.at).map(({ entry }) => entry)
}

/** A list beside an article may repeat its title, but the reader came for the article. */
function standingOf({ role }: Entry): number {
  return role === 'main' ? 1 : 0.5
}
