import { LRUCache } from 'lru-cache'
import { type CollectionRoot, idOf } from '../../model/collection/root.ts'
import { hasCode, messageOf, W2mError } from '../../model/errors.ts'
import { digestOf } from '../../model/snapshot/digest.ts'
import { decodeBody, unpackBody } from '../../model/snapshot/packed-body.ts'
import { unlessAborted, within } from '../../model/waiting.ts'
import type { Network } from '../../p2p/network.ts'
import { MAX_BATCH_IDS, MAX_ROW_BYTES } from '../../replication/messages.ts'
import type { RemoteCollections, WantedBody } from '../body-source.ts'
import type { Catalogue } from './catalogue.ts'
import type { HolderSearch } from './holder-search.ts'
import { bodiesOp } from './messages.ts'

/** After this and the link's own time, the next holder is asked too. */
const HEDGE_MS = 450
const HEDGE_BYTES = 32_000
const WORK_MS = 10_000
const EXTRA_CACHE_BYTES = 1_000_000

/** Reads collections that only peers hold, for a reader who waits. Nothing of them reaches the disk. */
export class PeerCollections implements RemoteCollections {
  /** What holders sent ahead, by digest. */
  readonly #extra = new LRUCache<string, Uint8Array>({
    maxSize: EXTRA_CACHE_BYTES,
    sizeCalculation: (body) => body.length + 200,
  })

  constructor(
    private readonly network: Network,
    private readonly catalogue: Catalogue,
    private readonly search: HolderSearch,
  ) {}

  roots(): CollectionRoot[] {
    const { scores } = this.network
    return this.catalogue.listed().flatMap(({ root, holder }) => (scores.avoids(holder) ? [] : root))
  }

  holders(root: CollectionRoot): string[] {
    return this.catalogue
      .offersOf(idOf(root))
      .filter((offer) => offer.root.version === root.version && this.network.trust.believes(offer.holder))
      .map(({ holder }) => holder)
  }

  async refresh(signal?: AbortSignal): Promise<void> {
    await unlessAborted(Promise.all([this.catalogue.settled(), this.search.forAny()]), signal)
  }

  async bodies(root: CollectionRoot, wanted: WantedBody[], signal?: AbortSignal): Promise<Uint8Array[]> {
    const found = new Map(wanted.map(({ digest }) => [digest, this.#extra.get(digest)]))
    for (;;) {
      const lacking = wanted.filter(({ digest }) => !found.get(digest)).slice(0, MAX_BATCH_IDS)
      if (lacking.length === 0) return wanted.map(({ digest }) => found.get(digest) as Uint8Array)
      for (const [digest, body] of await this.#fromAnyHolder(root, lacking, signal)) found.set(digest, body)
    }
  }

  /** Gives at least one of them. */
  async #fromAnyHolder(
    root: CollectionRoot,
    wanted: WantedBody[],
    signal: AbortSignal | undefined,
  ): Promise<Map<string, Uint8Array>> {
    const done = new AbortController()
    const asked: Promise<Map<string, Uint8Array>>[] = []
    try {
      for (const holder of this.catalogue.holdersOf(root)) {
        asked.push(this.#from(holder, root, wanted, done.signal))
        const hedgeMs = HEDGE_MS + this.network.peerTable.expectedMs(holder, HEDGE_BYTES)
        const first = within(hedgeMs, Promise.any(asked)).catch(() => undefined)
        const bodies = await unlessAborted(first, signal)
        if (bodies) return bodies
      }
      return await unlessAborted(Promise.any(asked), signal)
    } catch (error) {
      if (!(error instanceof AggregateError)) throw error
      const lack = error.errors.find((one) => hasCode(one, 'not-found'))
      const cause = error.errors.length > 0 ? messageOf(error.errors[0]) : 'none is in reach'
      throw lack ?? new W2mError('peer-unreachable', `no peer that holds "${root.name}" gave it: ${cause}`)
    } finally {
      done.abort()
    }
  }

  async #from(
    holder: string,
    root: CollectionRoot,
    wanted: WantedBody[],
    signal: AbortSignal,
  ): Promise<Map<string, Uint8Array>> {
    const request = { collection: idOf(root), ids: wanted.map(({ id }) => id), toward: wanted[0]?.toward }
    const reply = await this.network.rpc.request(holder, bodiesOp, request, { signal, timeoutMs: WORK_MS })
    const found = new Map<string, Uint8Array>()
    try {
      for (const [index, { digest }] of wanted.entries()) {
        const sent = reply.bodies[index]
        if (sent) found.set(digest, unpackBody({ ...sent, digest }, MAX_ROW_BYTES))
      }
      let room = EXTRA_CACHE_BYTES
      for (const sent of reply.extra) {
        if (room <= 0) break
        // A copy, since a view would keep the whole reply in memory.
        const body = Buffer.from(decodeBody({ ...sent, digest: 'sent ahead' }, MAX_ROW_BYTES))
        this.#extra.set(digestOf(body), body)
        room -= body.length
      }
    } catch (error) {
      this.network.scores.blame(holder, error)
      throw error
    }
    if (found.size > 0) return found
    throw new W2mError(
      'not-found',
      `no peer has ${wanted[0]?.id} in "${root.name}": the collection may have been refreshed just now`,
    )
  }
}
