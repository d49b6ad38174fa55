import { z } from 'zod'
import { defineCommand } from '../model/command.ts'

export interface SearchOptions {
  /** Searches only this one: `NAME` or `NAME@PUBLISHER`. */
  collection?: string | undefined
  /** 10 by default, and 100 at most. */
  limit?: number | undefined
}

export interface SearchResult {
  /** The page's address at its origin. */
  url: string
  title: string
  /** Plain text. */
  snippet: string
  /** The start and end of each of the query's words in `snippet`, in UTF-16 units. */
  marks: [start: number, end: number][]
  /** The block that holds the words. */
  blockId: string
  /** The heading or definition in that block where the snippet starts, if it has an anchor. */
  anchor?: string | undefined
  /** `NAME`, or `NAME@PUBLISHER` where the name alone means another. */
  collection: string
  /** The page's BCP 47 tag, or empty. */
  language: string
}

/** What `/api/search`, `search --json` and the library give. */
export interface SearchAnswer {
  /** The best first, and one for each page. */
  results: SearchResult[]
  /** Collections that no holder answered for, and those whose index is not whole yet. */
  leftOut: { collection: string; reason: 'no-answer' | 'indexing' }[]
}

const Progress = z.object({ step: z.literal('indexing'), done: z.number(), total: z.number() })

/** Unlike a reader's search, it waits until this node's index is whole. */
export const searchCollections = defineCommand({
  name: 'search-query',
  input: z.object({ query: z.string(), collection: z.string().optional(), limit: z.number().optional() }),
  output: z.custom<SearchAnswer>(),
  progress: Progress,
})

export const rebuildIndex = defineCommand({
  name: 'search-rebuild',
  input: z.object({ collection: z.string().optional() }),
  output: z.object({ pages: z.number() }),
  progress: Progress,
})
