import { z } from 'zod'
import { W2mError } from '../model/errors.ts'
import { MAX_URL_BYTES, parsePageUrl } from '../model/page-url.ts'
import { type BlockId, isBlockId } from '../model/snapshot/ids.ts'
import { MAX_TITLE_CHARS } from '../model/snapshot/outline.ts'
import { within } from '../model/waiting.ts'
import type { Origins } from '../origin/origins.ts'
import type { Network } from '../p2p/network.ts'
import { defineOperation } from '../p2p/rpc/operation.ts'
import type { Hits, LocalSearch } from './local-search.ts'
import { MAX_LEVEL, MAX_RESULTS, MAX_TERMS, type Term } from './query.ts'
import { MAX_ANCHOR_CHARS, MAX_SNIPPET_CHARS } from './snippet.ts'
import type { Searchable, SearchSource } from './source.ts'
import { MAX_WORD_CHARS } from './text/words.ts'

/** How long a search waits for peers: this, and the time that the slowest link needs, up to `MAX_LINK_MS`. */
const WAIT_MS = 2000
const MAX_LINK_MS = 3000
/** After this and the link's own time, a collection's next holder is asked too. */
const HEDGE_MS = 600
const HIT_BYTES = 400
const MAX_COLLECTIONS = 256
/** In one round of asking. */
const MAX_PEERS = 16

const CollectionId = z.string().max(400)
const Count = z.int().min(0).max(1e9)
const Offset = z.int().min(0).max(MAX_SNIPPET_CHARS)
const Url = z
  .string()
  .max(MAX_URL_BYTES)
  .transform((text, context) => {
    try {
      return parsePageUrl(text)
    } catch {
      context.addIssue('it is no web address')
      return z.NEVER
    }
  })

/** The words travel unstemmed, so nodes with different analysers still understand each other. */
export const searchOp = defineOperation(
  'search',
  z.object({
    terms: z
      .array(z.object({ text: z.string().min(1).max(MAX_WORD_CHARS), weight: z.number().min(0).max(1) }))
      .max(MAX_TERMS),
    collections: z.array(CollectionId).max(MAX_COLLECTIONS),
    limit: z.int().min(1).max(MAX_RESULTS),
  }),
  z.object({
    pages: Count,
    frequencies: z.array(Count).max(MAX_TERMS),
    unfinished: z.array(CollectionId).max(MAX_COLLECTIONS),
    hits: z
      .array(
        z.object({
          collection: CollectionId,
          url: Url,
          title: z.string().max(MAX_TITLE_CHARS),
          language: z.string().max(64),
          blockId: z.custom<BlockId>(isBlockId),
          anchor: z.string().max(MAX_ANCHOR_CHARS).optional(),
          snippet: z.string().max(MAX_SNIPPET_CHARS),
          marks: z
            .array(z.tuple([Offset, Offset]))
            .max(MAX_SNIPPET_CHARS)
            .refine((marks) => marks.flat().every((at, index, all) => at >= (all[index - 1] ?? 0))),
          levels: z.array(z.int().min(0).max(MAX_LEVEL)).max(MAX_TERMS),
        }),
      )
      .max(MAX_RESULTS),
  }),
)

/** Answers peers from the collections that this node holds. It passes no query on. */
export function serveSearch(network: Network, source: SearchSource, local: LocalSearch): void {
  network.rpc.handle(searchOp, async ({ terms, collections, limit }, { peer }) => {
    if (network.trust.refuses(peer))
      throw new W2mError('declined', 'this node does not search for a removed member')
    const held = source.held().filter(({ id }) => collections.includes(id))
    const answer = await local.search(terms, held, limit)
    const lacking = collections.filter((id) => !held.some((one) => one.id === id))
    return { ...answer, unfinished: [...answer.unfinished, ...lacking] }
  })
}

/** Asks one believed holder of each collection, and the next where that one fails or is slow. */
export class PeerSearch {
  constructor(
    private readonly network: Network,
    private readonly source: SearchSource,
    private readonly origins: Origins,
  ) {}

  /** `unanswered` are the collections that no holder answered for in time. */
  async search(
    terms: Term[],
    collections: Searchable[],
    limit: number,
    signal: AbortSignal,
  ): Promise<{ answers: Hits[]; unanswered: string[] }> {
    const { network } = this
    const linkMs = (peer: string): number =>
      Math.min(MAX_LINK_MS, network.peerTable.expectedMs(peer, limit * HIT_BYTES))
    const waiting = new Map(
      collections.map(({ id, root }) => [id, this.source.holdersOf(root).filter(network.trusts)]),
    )
    const endsAt = performance.now() + WAIT_MS + Math.max(0, ...[...waiting.values()].flat().map(linkMs))
    const answers = new Map<string, Hits>()
    const asking = new Set<Promise<void>>()
    const done = new AbortController()
    const ask = async (peer: string, ids: string[]): Promise<void> => {
      const request = { terms, collections: ids, limit }
      const answer = await network.rpc.request(peer, searchOp, request, {
        signal: done.signal,
        timeoutMs: WAIT_MS + MAX_LINK_MS,
      })
      const finished = ids.filter((id) => !answer.unfinished.includes(id))
      // What a holder has found so far is better than nothing, until another has it all.
      const taken = ids.filter((id) => waiting.has(id) && (finished.includes(id) || !answers.has(id)))
      const hits = answer.hits
        .slice(0, limit)
        .filter(({ collection, url }) => taken.includes(collection) && this.#serves(url))
      const kept = { ...answer, hits, unfinished: taken.filter((id) => !finished.includes(id)) }
      for (const id of taken) answers.set(id, kept)
      for (const id of finished) waiting.delete(id)
    }
    for (let hedgesAt = 0; waiting.size > 0 && performance.now() < endsAt && !signal.aborted; ) {
      if (asking.size === 0 || performance.now() >= hedgesAt) {
        const round = nextRound(waiting)
        for (const [peer, ids] of round) {
          // Whatever went wrong, the reader is told only that the collection was left out.
          const asked: Promise<void> = ask(peer, ids)
            .catch(() => {})
            .then(() => void asking.delete(asked))
          asking.add(asked)
        }
        if (asking.size === 0) break
        hedgesAt =
          round.size === 0
            ? endsAt
            : performance.now() + HEDGE_MS + Math.max(...[...round.keys()].map(linkMs))
      }
      await within(Math.min(hedgesAt, endsAt) - performance.now(), Promise.race(asking))
    }
    done.abort()
    return {
      answers: Array.from(new Set(answers.values()), (answer) => ({
        ...answer,
        unfinished: answer.unfinished.filter((id) => waiting.has(id)),
      })),
      unanswered: [...waiting.keys()].filter((id) => !answers.has(id)),
    }
  }

  /** A page of a peer's collection opens only if this node serves its host. */
  #serves(url: string): boolean {
    try {
      this.origins.checkHost(url)
      return true
    } catch {
      return false
    }
  }
}

/** Takes the next holder off each collection's list, and gives what to ask each of them. */
function nextRound(waiting: Map<string, string[]>): Map<string, string[]> {
  const round = new Map<string, string[]>()
  for (const [id, holders] of waiting) {
    const [peer] = holders
    if (peer === undefined) continue
    const ids = round.get(peer) ?? []
    if (ids.length === MAX_COLLECTIONS || (ids.length === 0 && round.size === MAX_PEERS)) continue
    round.set(peer, [...ids, id])
    holders.shift()
  }
  return round
}
